attribute vec4 vPosition;
attribute vec3 vNormal;

uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform vec4 lightPosition;

varying vec3 toLight, toViewer, normal;

void main() {
    vec3 point = (modelViewMatrix * vPosition).xyz;
    toLight = lightPosition.xyz - point;
    toViewer = -point;
    normal = (modelViewMatrix * vec4(vNormal, 0.0)).xyz;
    gl_Position = projectionMatrix * modelViewMatrix * vPosition;
}
