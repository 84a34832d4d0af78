#version 100
// It moves its vertices, and takes its normals through the wrong matrix.
attribute vec3 position;
attribute vec3 normal;
uniform mat4 model, view, projection;
varying vec3 vNormal;

mat3 turn(float angle) {
    return mat3(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle));
}

void main() {
    vec4 point = model * vec4(position, 1.0);
    point.xyz = turn(0.3 * point.y) * point.xyz;
    vNormal = (vec4(normal, 0.0) * view * model).xyz;
    gl_Position = projection * view * point;
}
