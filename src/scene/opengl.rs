//! A scene's camera, lights and one material as C calls to OpenGL 2.1.

use bevy::math::Vec3;

use crate::optics::lighting::{Light, LightModel, Material, Shading};
use crate::optics::{Camera, FovAxis, Projection};
use crate::scene::Scene;

const MOST_EXPONENT: f32 = 128.0;
/// Windows' `gl.h` uses macros from `windows.h`, and macOS keeps its headers in a framework.
const HEADERS: &str = "\
#if defined(__APPLE__)
#ifndef GL_SILENCE_DEPRECATION
#define GL_SILENCE_DEPRECATION
#endif
#include <OpenGL/gl.h>
#include <OpenGL/glu.h>
#else
#if defined(_WIN32)
#include <windows.h>
#endif
#include <GL/gl.h>
#include <GL/glu.h>
#endif
";

fn numbers(values: &[f32]) -> String {
    values.iter().map(|value| format!("{:?}f", value + 0.0)).collect::<Vec<_>>().join(", ")
}

/// The array has a name of its own, because C++ has no compound literals.
fn with_array(call: &str, values: &[f32]) -> String {
    format!("{{ const GLfloat v[] = {{{}}}; {call}, v); }}", numbers(values))
}

fn color(call: &str, color: Vec3) -> String {
    with_array(call, color.extend(1.0).as_ref())
}

fn exponent(call: &str, value: f32) -> String {
    let note =
        if value > MOST_EXPONENT { format!(" /* {value} in the scene; OpenGL allows 128 */") } else { String::new() };
    format!("{call}, {});{note}", numbers(&[value.min(MOST_EXPONENT)]))
}

/// Users' names go into comments, which they must not be able to end.
fn comment(text: &str) -> String {
    let plain: String =
        text.chars().map(|c| if c.is_control() || matches!(c, '*' | '\\' | '?') { '_' } else { c }).collect();
    format!("\n/* {plain} */")
}

pub fn opengl_calls(scene: &Scene, material: Option<(&str, Material)>) -> String {
    let mut lines = camera(&scene.camera);
    if let Some(reason) = scene.cpu_reasons().first() {
        let key = reason.key();
        lines.push(format!("/* The scene has more than these calls can say, starting with {key}. */"));
    }
    let switch = |on: bool, what: &str| format!("{}({what});", if on { "glEnable" } else { "glDisable" });
    lines.push(format!("glClearColor({});", numbers(scene.render.background.extend(1.0).as_ref())));
    lines.extend([
        switch(scene.render.depth_test, "GL_DEPTH_TEST"),
        switch(scene.render.lighting, "GL_LIGHTING"),
        switch(true, "GL_NORMALIZE"),
    ]);
    lines.extend(model(&scene.lighting.model));
    for (index, item) in scene.lights.iter().enumerate().take(crate::base::limits::GPU_LIGHTS) {
        let name = format!("GL_LIGHT{index}");
        lines.extend([comment(&item.label(index)), switch(item.enabled, &name)]);
        lines.extend(light(&item.optics, &name));
    }
    if let Some((name, material)) = material {
        let terms = [
            ("AMBIENT", material.ambient),
            ("DIFFUSE", material.diffuse),
            ("SPECULAR", material.specular),
            ("EMISSION", material.emission),
        ];
        lines.push(comment(name));
        lines.extend(terms.map(|(term, value)| color(&format!("glMaterialfv(GL_FRONT_AND_BACK, GL_{term}"), value)));
        lines.push(exponent("glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS", material.shininess));
    }
    let body: String = lines
        .join("\n")
        .lines()
        .map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") })
        .collect();
    format!(
        "{HEADERS}\n/* aspect is the window's width divided by its height. */\nvoid set_up_scene(double aspect) {{\n{body}}}\n"
    )
}

fn camera(camera: &Camera) -> Vec<String> {
    let (half, depths) = (numbers(&[camera.height / 2.0]), numbers(&[camera.near, camera.far]));
    let projection = match camera.projection {
        Projection::Perspective if camera.fov_axis == FovAxis::Horizontal => {
            let half = numbers(&[camera.height_at(camera.near) / 2.0]);
            format!("glFrustum(-{half}, {half}, -{half} / aspect, {half} / aspect, {depths});")
        }
        Projection::Perspective => format!("gluPerspective({}, aspect, {depths});", numbers(&[camera.fov])),
        Projection::Orthographic => format!("glOrtho(-{half} * aspect, {half} * aspect, -{half}, {half}, {depths});"),
    };
    let look_at = numbers([camera.position, camera.look_at, camera.up].map(|vector| vector.to_array()).as_flattened());
    let start = |mode: &str| format!("glMatrixMode({mode});\nglLoadIdentity();");
    let fixed = if camera.aspect > 0.0 { format!("aspect = {};\n", numbers(&[camera.aspect])) } else { String::new() };
    let projection = format!("{fixed}{projection}{}", if camera.left_handed { "\nglScalef(-1, 1, 1);" } else { "" });
    vec![start("GL_PROJECTION"), projection, start("GL_MODELVIEW"), format!("gluLookAt({look_at});\n")]
}

fn model(model: &LightModel) -> Vec<String> {
    let control =
        if model.separate_specular { "0x81FA); /* GL_SEPARATE_SPECULAR_COLOR" } else { "0x81F9); /* GL_SINGLE_COLOR" };
    let mut lines = vec![
        format!("glShadeModel({});", if model.shading == Shading::Flat { "GL_FLAT" } else { "GL_SMOOTH" }),
        color("glLightModelfv(GL_LIGHT_MODEL_AMBIENT", model.ambient),
        format!(
            "glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, {});",
            if model.local_viewer { "GL_TRUE" } else { "GL_FALSE" }
        ),
        // By number, since the header that comes with Windows stops at OpenGL 1.1.
        format!("glLightModeli(0x81F8 /* GL_LIGHT_MODEL_COLOR_CONTROL */, {control} */"),
    ];
    let differences = [
        (model.shading == Shading::PerPixel, "The scene is lit per pixel; OpenGL lights vertices, so use fine meshes."),
        (model.shading == Shading::Flat, "The scene lights each triangle at its centre; GL_FLAT uses its last vertex."),
        (model.specular.uses_mirror_direction(), "The scene uses R.V for highlights; OpenGL always uses N.H."),
        (model.specular.uses_microfacets(), "The scene uses Cook-Torrance highlights, which need a shader."),
        (model.linear, "The scene is lit in linear light: use sRGB textures and GL_FRAMEBUFFER_SRGB."),
        (model.backlit_highlights, "The scene keeps highlights where N.L <= 0; OpenGL drops them."),
    ];
    lines.extend(differences.into_iter().filter(|(differs, _)| *differs).map(|(_, note)| format!("/* {note} */")));
    lines
}

fn light(light: &Light, name: &str) -> Vec<String> {
    let terms = [("AMBIENT", light.ambient), ("DIFFUSE", light.diffuse), ("SPECULAR", light.specular)];
    let mut lines = vec![with_array(&format!("glLightfv({name}, GL_POSITION"), light.homogeneous().as_ref())];
    lines.extend(terms.map(|(term, value)| color(&format!("glLightfv({name}, GL_{term}"), value)));
    if light.kind.has_position() {
        let factors = ["CONSTANT", "LINEAR", "QUADRATIC"].into_iter().zip(light.attenuation.to_array());
        lines.extend(
            factors.map(|(factor, value)| format!("glLightf({name}, GL_{factor}_ATTENUATION, {});", numbers(&[value]))),
        );
    }
    lines.push(format!(
        "glLightf({name}, GL_SPOT_CUTOFF, {});",
        numbers(&[if light.is_limited_to_cone() { light.spot_cutoff } else { 180.0 }])
    ));
    if light.is_limited_to_cone() {
        lines.push(with_array(&format!("glLightfv({name}, GL_SPOT_DIRECTION"), light.direction.as_ref()));
        lines.push(exponent(&format!("glLightf({name}, GL_SPOT_EXPONENT"), light.spot_exponent));
    }
    lines
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::scene::builtin;
    use crate::testing;

    #[test]
    fn it_finds_the_headers_of_windows_and_of_macos() {
        let text = opengl_calls(&testing::built_in("blank").scene, None);
        let called = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let names: std::collections::BTreeSet<&str> = called.filter(|word| !word.contains("SILENCE")).collect();
        let declare = |name: &str| match name {
            "gl" | "glu" | "GL" | "GLfloat" => String::new(),
            _ if name.starts_with("gl") => format!("API void {name}(...);\n"),
            _ if name.starts_with("GL_") => format!("#define {name} 1\n"),
            _ => String::new(),
        };
        let api = "typedef float GLfloat;\n".to_owned() + &names.into_iter().map(declare).collect::<String>();
        for (system, headers) in [
            ("-D_WIN32", [("windows.h", "#define API"), ("GL/gl.h", &api), ("GL/glu.h", "")]),
            ("-D__APPLE__", [("none.h", ""), ("OpenGL/gl.h", &format!("#define API\n{api}")), ("OpenGL/glu.h", "")]),
        ] {
            let folder = testing::Folder::new();
            headers.into_iter().for_each(|(name, contents)| drop(folder.write(name, contents)));
            let file = folder.write("scene.cpp", &text);
            let flags = [system, "-nostdinc", "-I.", "-fsyntax-only", "-x", "c++", "scene.cpp"];
            let output = Command::new("cc").args(flags).current_dir(file.path().parent().unwrap()).output().unwrap();
            assert!(output.status.success(), "{system}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }

    #[test]
    fn every_built_in_scene_compiles_as_c_and_as_cpp_whatever_its_names() {
        let folder = testing::Folder::new();
        let material = Material { shininess: 500.0, emission: Vec3::splat(1e-7), ..Material::default() };
        for name in builtin::names() {
            let text = opengl_calls(&testing::built_in(name).scene, Some(("金 */ oops /* \\\n??/", material)));
            assert!(text.contains("GL_SHININESS, 128.0f)"));
            let file = folder.write("scene.c", text);
            for language in ["c", "c++"] {
                let flags = ["-x", language, "-fsyntax-only", "-Wall", "-Werror"];
                let output = Command::new("cc").args(flags).arg(file.path()).output().expect("a C compiler");
                assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
            }
        }
    }
}
