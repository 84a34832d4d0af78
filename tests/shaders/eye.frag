precision mediump float;

uniform vec4 ambientProduct, diffuseProduct, specularProduct;
uniform float shininess;

varying vec3 toLight, toViewer, normal;

void main() {
    vec3 N = normalize(normal);
    vec3 L = normalize(toLight);
    vec3 V = normalize(toViewer);
    vec3 H = normalize(L + V);
    float facing = max(dot(N, L), 0.0);
    float highlight = facing > 0.0 ? pow(max(dot(N, H), 0.0), shininess) : 0.0;
    vec4 color = ambientProduct + facing * diffuseProduct + highlight * specularProduct;
    gl_FragColor = vec4(color.rgb, 1.0);
}
