#version 330 core
in vec3 worldPosition;
in vec3 normal;

uniform vec3 lightPos;
uniform vec3 viewPos;
uniform vec3 lightColor;
uniform vec3 objectColor;
uniform float shininess;

out vec4 fragColor;

void main() {
    vec3 N = normalize(normal);
    vec3 L = normalize(lightPos - worldPosition);
    vec3 V = normalize(viewPos - worldPosition);
    vec3 R = reflect(-L, N);
    vec3 ambient = 0.1 * lightColor;
    vec3 diffuse = max(dot(N, L), 0.0) * lightColor;
    vec3 specular = pow(max(dot(R, V), 0.0), shininess) * lightColor;
    vec3 color = (ambient + diffuse) * objectColor + specular;
    fragColor = vec4(color, 1.0);
}
