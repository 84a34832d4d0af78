//! The classic materials of OpenGL's teapots demonstration.

use bevy::math::Vec3;

use crate::optics::lighting::Material;

const fn preset(ambient: [f32; 3], diffuse: [f32; 3], specular: [f32; 3], shininess: f32) -> Material {
    Material {
        ambient: Vec3::from_array(ambient),
        diffuse: Vec3::from_array(diffuse),
        specular: Vec3::from_array(specular),
        emission: Vec3::ZERO,
        shininess,
        roughness: Material::ROUGHNESS,
    }
}

/// Each row has a name, the ambient, diffuse and specular colours, and the shininess. The published tables give the
/// shininess as a fraction of 128, and here it has been multiplied by 128.
#[rustfmt::skip]
pub const PRESETS: [(&str, Material); 24] = [
    ("emerald", preset([0.0215, 0.1745, 0.0215], [0.07568, 0.61424, 0.07568], [0.633, 0.727811, 0.633], 76.8)),
    ("jade", preset([0.135, 0.2225, 0.1575], [0.54, 0.89, 0.63], [0.316228; 3], 12.8)),
    ("obsidian", preset([0.05375, 0.05, 0.06625], [0.18275, 0.17, 0.22525], [0.332741, 0.328634, 0.346435], 38.4)),
    ("pearl", preset([0.25, 0.20725, 0.20725], [1.0, 0.829, 0.829], [0.296648; 3], 11.264)),
    ("ruby", preset([0.1745, 0.01175, 0.01175], [0.61424, 0.04136, 0.04136], [0.727811, 0.626959, 0.626959], 76.8)),
    ("turquoise", preset([0.1, 0.18725, 0.1745], [0.396, 0.74151, 0.69102], [0.297254, 0.30829, 0.306678], 12.8)),
    ("brass", preset([0.329412, 0.223529, 0.027451], [0.780392, 0.568627, 0.113725],
        [0.992157, 0.941176, 0.807843], 27.8974)),
    ("bronze", preset([0.2125, 0.1275, 0.054], [0.714, 0.4284, 0.18144], [0.393548, 0.271906, 0.166721], 25.6)),
    ("chrome", preset([0.25; 3], [0.4; 3], [0.774597; 3], 76.8)),
    ("copper", preset([0.19125, 0.0735, 0.0225], [0.7038, 0.27048, 0.0828], [0.256777, 0.137622, 0.086014], 12.8)),
    ("gold", preset([0.24725, 0.1995, 0.0745], [0.75164, 0.60648, 0.22648], [0.628281, 0.555802, 0.366065], 51.2)),
    ("silver", preset([0.19225; 3], [0.50754; 3], [0.508273; 3], 51.2)),
    ("black-plastic", preset([0.0; 3], [0.01; 3], [0.5; 3], 32.0)),
    ("cyan-plastic", preset([0.0, 0.1, 0.06], [0.0, 0.509804, 0.509804], [0.501961; 3], 32.0)),
    ("green-plastic", preset([0.0; 3], [0.1, 0.35, 0.1], [0.45, 0.55, 0.45], 32.0)),
    ("red-plastic", preset([0.0; 3], [0.5, 0.0, 0.0], [0.7, 0.6, 0.6], 32.0)),
    ("white-plastic", preset([0.0; 3], [0.55; 3], [0.7; 3], 32.0)),
    ("yellow-plastic", preset([0.0; 3], [0.5, 0.5, 0.0], [0.6, 0.6, 0.5], 32.0)),
    ("black-rubber", preset([0.02; 3], [0.01; 3], [0.4; 3], 10.0)),
    ("cyan-rubber", preset([0.0, 0.05, 0.05], [0.4, 0.5, 0.5], [0.04, 0.7, 0.7], 10.0)),
    ("green-rubber", preset([0.0, 0.05, 0.0], [0.4, 0.5, 0.4], [0.04, 0.7, 0.04], 10.0)),
    ("red-rubber", preset([0.05, 0.0, 0.0], [0.5, 0.4, 0.4], [0.7, 0.04, 0.04], 10.0)),
    ("white-rubber", preset([0.05; 3], [0.5; 3], [0.7; 3], 10.0)),
    ("yellow-rubber", preset([0.05, 0.05, 0.0], [0.5, 0.5, 0.4], [0.7, 0.7, 0.04], 10.0)),
];
