//! Figures, strips, animations, hand-outs and courses.

use std::io::{BufReader, Write};
use std::{fs, path::Path};

use image::{AnimationDecoder, ImageFormat, RgbImage, codecs::gif::GifDecoder, imageops::crop_imm};

use crate::{folder, measure::share_off, program};

/// Its exit status, and what it said of problems.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let output = program(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[track_caller]
fn render(folder: &Path, arguments: &str) -> RgbImage {
    assert_eq!(run(folder, &format!("render {arguments} --renderer cpu -o out.png")), (0, String::new()));
    image::open(folder.join("out.png")).unwrap().into_rgb8()
}

#[test]
fn the_format_follows_the_extension_and_one_that_we_cannot_write_is_warned_of() {
    let folder = folder();
    use ImageFormat::*;
    for (name, format) in
        [("a.gif", Gif), ("a.JPG", Jpeg), ("a.webp", WebP), ("a.bmp", Bmp), ("a.ppm", Pnm), ("a", Png)]
    {
        assert_eq!(run(folder.path(), &format!("render blank --size 40x30 --renderer cpu -o {name}")).0, 0);
        assert_eq!(image::guess_format(&fs::read(folder.path().join(name)).unwrap()).unwrap(), format);
    }
    let (status, said) = run(folder.path(), "render blank --size 40x30 --renderer cpu -o a.svg");
    assert!(status == 0 && said.starts_with("warning") && said.contains("a.svg") && said.contains("PNG"), "{said}");
}

#[test]
fn a_sweep_is_each_values_picture_with_a_label_at_its_foot() {
    let folder = folder();
    for (sweep, middle) in [
        ("material.n2.shininess=2..8:3", "--set material.n2.shininess=5"),
        ("object.0.slices=3..6:3", "--set object.0.slices=5"),
        ("light.0.direction=[-1,0,-1]..[1,-1,-1]:3", "--set light.0.direction=[0,-0.5,-1]"),
    ] {
        let strip = render(folder.path(), &format!("lesson-shininess --size 240x180 --sweep {sweep}"));
        let single = render(folder.path(), &format!("lesson-shininess --size 240x180 {middle}"));
        let same = |top, height| {
            crop_imm(&strip, 240, top, 240, height).to_image() == crop_imm(&single, 0, top, 240, height).to_image()
        };
        assert!(strip.dimensions() == (720, 180) && same(0, 140) && !same(140, 40), "{sweep}");
    }
    for (sweep, cause) in
        [("camera.fov=1..2", "KEY=A..B:N"), ("camera.fov=60..300:3", "179"), ("camera.fog=1..2:2", "fov")]
    {
        let (status, said) = run(folder.path(), &format!("render blank -o never.png --sweep {sweep}"));
        assert!(status == 2 && said.contains(cause) && !folder.path().join("never.png").exists(), "{said}");
    }
}

#[test]
fn a_figures_marks_come_only_when_asked_for_and_grow_with_it() {
    let folder = folder();
    let marked = |size: &str, marks: &str| {
        let plain = format!("lesson-terms --set render.antialias=false --size {size}");
        let [plain, marked] =
            [plain.clone(), format!("{plain} {marks}")].map(|arguments| render(folder.path(), &arguments));
        plain.pixels().zip(marked.pixels()).filter(|(one, other)| one != other).count() as f64
            / plain.pixels().len() as f64
    };
    let labels = marked("800x600", "--labels");
    assert!(labels > 0.005 && (marked("1600x1200", "--labels") / labels - 1.0).abs() < 0.15);
    assert!(marked("800x600", "--probe 660,240") > 0.002 && marked("800x600", "--compare linear") > 0.03);
    assert!(marked("800x600", "--labels --language zh-CN") != labels);
}

fn zip(path: &Path, files: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_hand_out_draws_the_same_picture_once_the_files_that_it_was_made_from_are_gone() {
    let home = folder();
    let away = folder();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        fs::write(home.path().join(name), text).unwrap();
    };
    write("shared/红.ppm", "P3 1 1 255 250 20 20 ");
    write("elsewhere/a.ppm", "P3 1 1 255 128 170 248 ");
    write("week/a.ppm", "P3 1 1 255 20 20 250 ");
    write(
        "week/models/a.obj",
        "mtllib a.mtl\nusemtl a\nv -9 0 0\nv 0 0 0\nv 0 9 0\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3\n",
    );
    write(
        "week/models/a.mtl",
        &format!("newmtl a\nmap_Kd ../../shared/红.ppm\nmap_Bump {}", home.path().join("elsewhere/a.ppm").display()),
    );
    write(
        "week/a.toml",
        "# Week one\nlight = [{ position = [0, 9, 5] }]\nmaterial.a = { texture = 'a.ppm', specular_map = 'builtin:textures/wall.jpg' }\n\
         object = [{ shape = 'mesh', file = 'models/a.obj' }, { shape = 'sphere', material = 'a', position = [3, 0, 0] }]",
    );
    let before = render(home.path(), "week/a.toml --size 80x60");
    assert!(share_off(&before, &render(home.path(), "week/a.toml --size 80x60 --set render.textures=false"), 8) > 0.03);
    assert_eq!(run(home.path(), "pack week/a.toml -o a.zip"), (0, String::new()));
    fs::copy(home.path().join("a.zip"), away.path().join("a.zip")).unwrap();
    drop(home);
    for step in ["check a.zip", "pack a.zip -o again.zip", "convert a.zip -o saved.toml"] {
        assert_eq!(run(away.path(), step), (0, String::new()), "{step}");
    }
    for file in ["a.zip", "again.zip", "saved.toml"] {
        assert!(render(away.path(), &format!("{file} --size 80x60")) == before, "{file}");
    }
    assert!(fs::read_to_string(away.path().join("saved.toml")).unwrap().starts_with("# Week one"));
}

#[test]
fn a_bad_hand_out_is_refused_by_name_and_cannot_read_other_files() {
    let folder = folder();
    let path = folder.path().join("a.zip");
    let private = folder.path().join("private.ppm");
    fs::write(&private, "P3 1 1 255 1 2 3 ").unwrap();
    let naming = |file: &str| format!("material.a.texture = '{file}'").into_bytes();
    for (name, bytes, cause) in [
        ("scene.toml", naming("../private.ppm"), "there is no file"),
        ("scene.toml", naming(private.to_str().unwrap()), "there is no file"),
        ("scene.toml", vec![b' '; 17 << 20], "larger than the limit"),
        ("scene.toml", b"camera.fov = 0".into(), "scene.toml:1:"),
        ("../scene.toml", b"format = 1".into(), "no scene"),
    ] {
        zip(&path, &[(name, &bytes)]);
        let (status, said) = run(folder.path(), "check a.zip");
        assert!(status == 2 && said.contains("a.zip") && said.contains(cause), "{said}");
    }
    fs::write(&path, &fs::read(&path).unwrap()[..40]).unwrap();
    assert!(run(folder.path(), "check a.zip").1.contains("cannot be read"));
}

#[test]
fn a_zipped_folder_of_lessons_opens_at_the_first_by_number() {
    let folder = folder();
    let lesson = |level: u8| format!("lesson.title = 'a'\nrender.background = {}", f32::from(level) / 255.0);
    let files =
        [("week/10 last.toml", lesson(10)), ("week/2 first.toml", lesson(2)), ("week/1.toml", "format = 1".into())];
    let mut files = files.each_ref().map(|(name, text)| (*name, text.as_bytes())).to_vec();
    files.push(("__MACOSX/._week", b"?"));
    zip(&folder.path().join("a.zip"), &files);
    assert_eq!(render(folder.path(), "a.zip --size 2x2")[(0, 0)].0, [2; 3]);
}

mod gpu {
    use super::*;

    #[test]
    fn a_gif_of_the_spin_takes_as_long_as_the_spin() {
        let folder = folder();
        assert_eq!(run(folder.path(), "render globe-room --size 80x60 --spin 4 -o a.gif"), (0, String::new()));
        let decoder = GifDecoder::new(BufReader::new(fs::File::open(folder.path().join("a.gif")).unwrap())).unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms()).collect::<Vec<_>>(), [(1500, 1); 4]);
        assert!(frames.windows(2).all(|pair| pair[0].buffer() != pair[1].buffer()));
    }
}
