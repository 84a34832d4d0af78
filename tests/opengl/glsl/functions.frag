#version 330
// Each column of the picture shows three of the built-in functions.
in vec3 vPoint;
in vec3 vNormal;
out vec4 color;

vec3 column(int number, vec3 n, vec3 face) {
    float x = gl_FragCoord.y / 240.0, y = 4.0 * x - 2.0;
    if (number == 0) return vec3(sin(y), cos(y), tan(x)) * 0.4 + 0.4;
    if (number == 1) return vec3(asin(x), acos(x), atan(y, -0.5) / 4.0 + 0.8) * 0.6;
    if (number == 2) return vec3(exp(-x), log(1.0 + x), exp2(x) - log2(2.0 + x));
    if (number == 3) return vec3(sqrt(x), inversesqrt(1.0 + x), pow(x, 2.5));
    if (number == 4) return vec3(fract(y), mod(y, 0.7), floor(y) / 4.0 + 0.5);
    if (number == 5) return vec3(ceil(y), trunc(y), round(y) + sign(y)) / 6.0 + 0.5;
    if (number == 6) return vec3(step(0.4, x), smoothstep(0.2, 0.7, x), clamp(y, 0.2, 0.8));
    if (number == 7) return mix(min(abs(n), 0.6), max(n, vec3(0.1, 0.2, 0.3)), x);
    if (number == 8) return vec3(radians(40.0 * x), degrees(x) / 60.0, tanh(y) * 0.5 + 0.5);
    if (number == 9) return vec3(length(vPoint), distance(vPoint.xy, n.xy), dot(n, n.zxy) + 1.0) / 4.0;
    if (number == 10) return cross(n, vec3(0.3, 0.4, 0.1)) + 0.5;
    if (number == 11) return refract(vec3(0.0, -0.6, -0.8), n, 0.7) * 0.5 + 0.5;
    if (number == 12) return faceforward(n, vec3(1.0, 0.1, 0.0), n) * 0.5 + 0.5;
    if (number == 13) return mix(vec3(0.2), abs(n), greaterThan(n, vec3(0.3)));
    return face * 0.5 + 0.5;
}

void main() {
    vec3 face = normalize(cross(dFdx(vPoint), dFdy(vPoint)));
    color = vec4(column(int(gl_FragCoord.x) / 10 % 16, normalize(vNormal), face), 1.0);
}
