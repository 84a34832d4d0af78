//! Both renderers against the pictures that OpenGL drew.

use std::{fs, path::Path};

use crate::{folder, measure::agreement, program};

fn assert_all_cases_agree(renderer: &str, environment: &[(&str, &str)]) {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/opengl/cases")).unwrap();
    let scenes: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .collect();
    assert_eq!(scenes.len(), 22);
    let folder = folder();
    for scene in scenes {
        let output = program(folder.path())
            .envs(environment.iter().copied())
            .arg("render")
            .arg(&scene)
            .args(["-o", "out.png", "--renderer", renderer])
            .output()
            .unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{scene:?}");
        let [reference, picture] = [scene.with_extension("png"), folder.path().join("out.png")]
            .map(|path| image::open(path).unwrap().into_rgb8());
        assert_eq!(agreement(&reference, &picture), Ok(()), "{scene:?}");
    }
}

#[test]
fn the_cpu_draws_what_opengl_does() {
    assert_all_cases_agree("cpu", &[]);
}

#[test]
fn the_measure_notices_three_levels() {
    let grey =
        |level| image::RgbImage::from_fn(40, 40, |x, y| image::Rgb([if x < 5 && y < 5 { level } else { 100 }; 3]));
    assert!(agreement(&grey(100), &grey(102)).is_ok() && agreement(&grey(100), &grey(103)).is_err());
}

mod gpu {
    use super::*;

    #[test]
    fn the_gpu_draws_what_opengl_does() {
        assert_all_cases_agree("gpu", &[]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_gpu_draws_the_same_through_opengl_where_there_is_no_vulkan() {
        assert_all_cases_agree("gpu", &crate::NO_VULKAN);
    }

    /// With this, Mesa's OpenGL names itself as a real GPU does, while its Vulkan is still seen to be software.
    #[cfg(target_os = "linux")]
    const POSE_AS_HARDWARE: (&str, &str) = ("force_gl_renderer", "Some GPU");

    #[test]
    #[cfg(target_os = "linux")]
    fn the_code_that_only_real_gpus_take_draws_the_same() {
        // Mesa would print a note that it is posing, and our own output must be empty.
        assert_all_cases_agree("gpu", &[POSE_AS_HARDWARE, ("WGPU_BACKEND", "gl"), ("MESA_DEBUG", "silent")]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_real_gpu_with_only_opengl_is_chosen_over_a_software_vulkan() {
        let uses_opengl = |environment: &[(&str, &str)]| {
            let folder = folder();
            let mut command = program(folder.path());
            // Mesa writes each of OpenGL's programs into this folder.
            command.env("MESA_SHADER_CAPTURE_PATH", folder.path()).envs(environment.iter().copied());
            assert!(command.args(["render", "globe-room", "-o", "out.png"]).status().unwrap().success());
            fs::read_dir(folder.path()).unwrap().count() > 1
        };
        assert!(uses_opengl(&[POSE_AS_HARDWARE]));
        assert!(!uses_opengl(&[]));
    }
}
