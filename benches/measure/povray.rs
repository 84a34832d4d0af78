//! The CPU renderer beside POV-Ray, on one scene written for each.

use std::fs;

use crate::{measure::agreement, process::costs, report};

const OURS: &str = "camera = { position = [0, 9, 17], look_at = [0, 0, 0], fov = 53.130102, clipping = 'none' }
render = { antialias = false, background = [0.1, 0.1, 0.2] }
shadows.mode = 'ray-traced'
lighting.ambient = [0.1, 0.1, 0.1]
light = [
    { position = [10, 20, 10], diffuse = [0.7, 0.7, 0.7], specular = [0.7, 0.7, 0.7] },
    { position = [-14, 12, 6], diffuse = [0.4, 0.4, 0.4], specular = [0.4, 0.4, 0.4] },
]
material.floor = { ambient = [0.7, 0.7, 0.7], diffuse = [0.7, 0.7, 0.7] }
[[object]]
shape = 'plane'
material = 'floor'
";

const THEIRS: &str = "#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 9, 17> right -x * 4 / 3 look_at 0 }
background { rgb <0.1, 0.1, 0.2> }
light_source { <10, 20, 10> rgb 0.7 }
light_source { <-14, 12, 6> rgb 0.4 }
plane { y, 0 pigment { rgb 0.7 } finish { ambient 0.1 diffuse 1 } }
";

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let mut ours = OURS.to_owned();
    let mut theirs = THEIRS.to_owned();
    for index in 0..100 {
        let [across, along] = [index % 10, index / 10].map(f64::from);
        let place = format!("{}, 0.8, {}", 2.0 * across - 9.0, 2.0 * along - 9.0);
        let color = format!("{}, {}, 0.4", 0.1 + across / 12.0, 0.1 + along / 12.0);
        ours += &format!(
            "[[object]]\nshape = 'sphere'\nexact = true\nradius = 0.8\nposition = [{place}]\nmaterial = 'm{index}'\n\
             [material.m{index}]\nambient = [{color}]\ndiffuse = [{color}]\nspecular = [0.5, 0.5, 0.5]\nshininess = 40\n"
        );
        theirs += &format!(
            "sphere {{ <{place}>, 0.8 pigment {{ rgb <{color}> }} \
             finish {{ ambient 0.1 diffuse 1 specular 0.5 roughness 0.025 }} }}\n"
        );
    }
    fs::write(folder.path().join("a.toml"), ours).unwrap();
    fs::write(folder.path().join("a.pov"), theirs).unwrap();
    let lines = [
        "phong-lab render a.toml --size 1600x1200 -o ours.png",
        "povray a.pov +W1600 +H1200 -A -D File_Gamma=1 +Otheirs.png",
    ];
    let [ours, theirs] = costs(folder.path(), 7, 0, lines).map(|cost| cost.processor_seconds);
    let [one, other] =
        ["ours.png", "theirs.png"].map(|name| image::open(folder.path().join(name)).unwrap().into_rgb8());
    assert_eq!(agreement(&one, &other), Ok(()));
    report("Phong Lab, processor time", ours, "s");
    report("POV-Ray, processor time", theirs, "s");
    report("ratio", ours / theirs, "");
}
