// One shader is in a raw string, and the other in one string for each line.
const char *vertexSource = R"glsl(
attribute vec3 position, normal;
uniform mat4 model, viewProjection;
varying vec3 vNormal;
void main() {
    vNormal = vec3(model * vec4(normal, 0.0));
    gl_Position = viewProjection * model * vec4(position, 1.0);
}
)glsl";

const char *fragmentSource =
    "uniform vec3 toLight, color;\n"
    "varying vec3 vNormal;\n"
    "void main() {\n"
    "    float cosine = dot(normalize(vNormal), normalize(toLight));\n"
    "    gl_FragColor = vec4(color * (0.2 + max(cosine, 0.0)), 1.0);\n"
    "}\n";
