//! What OpenGL and three.js declare for a shader. A name is declared when a shader first uses it.

use super::source::Stage;

const MATERIAL: &str =
    "uniform struct gl_MaterialParameters { vec4 emission, ambient, diffuse, specular; float shininess; }";
const LIGHT: &str = "uniform struct gl_LightSourceParameters { vec4 ambient, diffuse, specular, position, halfVector; \
    vec3 spotDirection; float spotExponent, spotCutoff, spotCosCutoff; \
    float constantAttenuation, linearAttenuation, quadraticAttenuation; }";

/// The GLSL that declares a name: the words before the name, and those after it.
type Declaration = (&'static str, &'static str);

/// The declaration of one of OpenGL's own variables or functions.
pub fn of_opengl(name: &str, stage: Stage) -> Option<Declaration> {
    let of_stage = match stage {
        Stage::Vertex => of_vertex_stage(name),
        Stage::Fragment => of_fragment_stage(name),
    };
    of_stage.or_else(|| of_both_stages(name))
}

fn of_vertex_stage(name: &str) -> Option<Declaration> {
    Some(match name {
        "gl_Position" | "gl_FrontColor" | "gl_BackColor" | "gl_FrontSecondaryColor" | "gl_ClipVertex" => {
            ("out vec4", ";")
        }
        "gl_PointSize" | "gl_FogFragCoord" => ("out float", ";"),
        "gl_ClipDistance" => ("out float", "[8];"),
        "gl_TexCoord" => ("out vec4", "[4];"),
        "gl_Vertex" => ("in vec4", ";"),
        "gl_Normal" => ("in vec3", ";"),
        "gl_VertexID" | "gl_InstanceID" | "gl_VertexIndex" | "gl_InstanceIndex" => ("in int", ";"),
        _ if name.starts_with("gl_MultiTexCoord") => ("in vec4", ";"),
        "ftransform" => ("vec4", "() { return gl_ModelViewProjectionMatrix * gl_Vertex; }"),
        _ => return None,
    })
}

fn of_fragment_stage(name: &str) -> Option<Declaration> {
    Some(match name {
        "gl_FragColor" => ("out vec4", ";"),
        "gl_FragData" => ("out vec4", "[4];"),
        "gl_FragDepth" => ("out float", ";"),
        "gl_FragCoord" => ("in vec4", ";"),
        "gl_FrontFacing" => ("in bool", ";"),
        "gl_PointCoord" => ("in vec2", ";"),
        "gl_FogFragCoord" => ("in float", ";"),
        "gl_TexCoord" => ("in vec4", "[4];"),
        _ => return None,
    })
}

fn of_both_stages(name: &str) -> Option<Declaration> {
    Some(match name {
        "gl_Color" | "gl_SecondaryColor" => ("in vec4", ";"),
        "gl_NormalMatrix" => ("uniform mat3", ";"),
        "gl_TextureMatrix" => ("uniform mat4", "[8];"),
        _ if is_fixed_function_matrix(name) => ("uniform mat4", ";"),
        "gl_MaxLights" => ("const int", " = 8;"),
        "gl_LightSource" => (LIGHT, "[8];"),
        "gl_FrontLightProduct" | "gl_BackLightProduct" => {
            ("uniform struct { vec4 ambient, diffuse, specular; }", "[8];")
        }
        "gl_FrontMaterial" | "gl_BackMaterial" => (MATERIAL, ";"),
        "gl_LightModel" => ("uniform struct { vec4 ambient; }", ";"),
        "gl_FrontLightModelProduct" | "gl_BackLightModelProduct" => ("uniform struct { vec4 sceneColor; }", ";"),
        "gl_Fog" => ("uniform struct { vec4 color; float density, start, end, scale; }", ";"),
        "gl_DepthRange" => ("uniform struct { float near, far, diff; }", ";"),
        _ => return None,
    })
}

/// The variable whose declaration also declares one of OpenGL's struct types.
pub fn variable_of_type(name: &str) -> Option<&'static str> {
    match name {
        "gl_LightSourceParameters" => Some("gl_LightSource"),
        "gl_MaterialParameters" => Some("gl_FrontMaterial"),
        _ => None,
    }
}

fn is_fixed_function_matrix(name: &str) -> bool {
    let matrix = name.trim_end_matches("Transpose").trim_end_matches("Inverse");
    matches!(matrix, "gl_ModelViewMatrix" | "gl_ProjectionMatrix" | "gl_ModelViewProjectionMatrix")
}

/// The declaration that three.js puts before the shaders of a `ShaderMaterial`, or has in a common `#include`.
pub fn of_three_js(name: &str, stage: Stage) -> Option<Declaration> {
    let is_vertex = stage == Stage::Vertex;
    Some(match name {
        "modelMatrix" | "modelViewMatrix" | "projectionMatrix" if is_vertex => ("uniform mat4", ";"),
        "normalMatrix" if is_vertex => ("uniform mat3", ";"),
        "position" | "normal" | "color" if is_vertex => ("in vec3", ";"),
        "uv" if is_vertex => ("in vec2", ";"),
        "viewMatrix" => ("uniform mat4", ";"),
        "cameraPosition" | "ambientLightColor" => ("uniform vec3", ";"),
        "pc_fragColor" if !is_vertex => ("out vec4", ";"),
        "pointLights" => ("uniform struct PointLight { vec3 position, color; float distance, decay; }", "[1];"),
        "directionalLights" => ("uniform struct DirectionalLight { vec3 direction, color; }", "[1];"),
        "PI" => ("const float", " = 3.141592653589793;"),
        _ => return None,
    })
}

/// Whether a name that nothing defines looks like a number of lights, which three.js and other hosts fill in.
pub fn is_count_from_host(name: &str) -> bool {
    name.ends_with("_LIGHTS") && name.split('_').any(|word| matches!(word, "NUM" | "MAX" | "NR" | "N"))
}
