uniform sampler2D image;

void main() {
    gl_FragColor = gl_Color * texture2D(image, gl_TexCoord[0].st);
}
