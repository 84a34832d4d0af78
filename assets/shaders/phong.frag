#version 330 core
in vec3 worldPosition;
in vec3 normal;

uniform vec3 lightPosition;
uniform vec3 cameraPosition;
uniform vec3 globalAmbient;
uniform vec3 materialDiffuse;
uniform vec3 materialSpecular;
uniform float shininess;

out vec4 fragColor;

void main() {
    vec3 N = normalize(normal);
    vec3 L = normalize(lightPosition - worldPosition);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 R = reflect(-L, N);

    float diffuse = max(dot(N, L), 0.0);
    float specular = pow(max(dot(R, V), 0.0), shininess);

    vec3 color = (globalAmbient + diffuse) * materialDiffuse;
    color += specular * materialSpecular;
    fragColor = vec4(color, 1.0);
}
