// One shader is in a template, and the other in an array of lines.
export const vertexSource = `
attribute vec3 position, normal;
uniform mat4 model, viewProjection;
varying vec3 vNormal;
void main() {
    vNormal = vec3(model * vec4(normal, 0.0));
    gl_Position = viewProjection * model * vec4(position, 1.0);
}
`;

export const fragmentSource = [
  "precision mediump float;",
  "uniform vec3 toLight, color;",
  "varying vec3 vNormal;",
  "void main() {",
  "    float cosine = dot(normalize(vNormal), normalize(toLight));",
  "    gl_FragColor = vec4(color * (0.2 + max(cosine, 0.0)), 1.0);",
  "}",
].join("\n");
