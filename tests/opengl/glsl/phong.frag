#version 330
in vec3 vPoint;
in vec3 vNormal;
uniform vec3 lightPosition, cameraPosition, globalAmbient, materialDiffuse, materialSpecular;
uniform float shininess;
out vec4 color;

void main() {
    vec3 N = normalize(vNormal), L = normalize(lightPosition - vPoint), V = normalize(cameraPosition - vPoint);
    float highlight = pow(max(dot(reflect(-L, N), V), 0.0), shininess);
    color = vec4((globalAmbient + max(dot(N, L), 0.0)) * materialDiffuse + highlight * materialSpecular, 1.0);
}
