#version 330 core
#define MAX_LIGHTS 4

struct Lamp {
    vec3 position;
    vec3 diffuse;
    vec3 specular;
    float linear;
    float quadratic;
};

struct Material {
    vec3 diffuse;
    vec3 specular;
    float shininess;
};

in vec3 worldPosition;
in vec3 normal;

uniform Lamp lamps[MAX_LIGHTS];
uniform int lampCount;
uniform vec3 sunDirection;
uniform vec3 sunColor;
uniform vec3 globalAmbient;
uniform Material material;
uniform vec3 cameraPosition;

out vec4 fragColor;

vec3 shade(Lamp lamp, vec3 N, vec3 V) {
    vec3 offset = lamp.position - worldPosition;
    float d = length(offset);
    vec3 L = offset / d;
    float attenuation = 1.0 / (1.0 + lamp.linear * d + lamp.quadratic * d * d);
    vec3 diffuse = lamp.diffuse * material.diffuse * max(dot(N, L), 0.0);
    vec3 specular = lamp.specular * material.specular * pow(max(dot(reflect(-L, N), V), 0.0), material.shininess);
    return (diffuse + specular) * attenuation;
}

void main() {
    vec3 N = normalize(normal);
    vec3 V = normalize(cameraPosition - worldPosition);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < lampCount; i++) {
        sum += shade(lamps[i], N, V);
    }
    vec3 sun = sunColor * material.diffuse * max(dot(N, -normalize(sunDirection)), 0.0);
    fragColor = vec4(globalAmbient * material.diffuse + sun + sum, 1.0);
}
