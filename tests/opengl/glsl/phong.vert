#version 330
in vec3 position;
in vec3 normal;
in vec2 uv;
uniform mat4 model, view, projection;
out vec3 vPoint;
out vec3 vNormal;
out vec2 vUv;

void main() {
    vPoint = (model * vec4(position, 1.0)).xyz;
    vNormal = transpose(inverse(mat3(model))) * normal;
    vUv = uv;
    gl_Position = projection * view * vec4(vPoint, 1.0);
}
