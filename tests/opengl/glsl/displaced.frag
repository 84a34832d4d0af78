#version 100
precision highp float;
varying vec3 vNormal;

void main() {
    if (mod(floor(gl_FragCoord.y / 16.0), 4.0) == 0.0 && gl_FragCoord.x < 200.0) discard;
    vec3 color = 0.5 + 0.3 * vNormal;
    gl_FragColor = vec4(gl_FrontFacing ? color : color.bgr * gl_FragCoord.w * 4.0, 1.0);
}
