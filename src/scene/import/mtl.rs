//! An OBJ's material libraries.

use std::collections::HashMap;

use bevy::math::{Affine2, Vec2, Vec3};

use super::text::{keyword_and_rest, statements, text_of, words};
use super::{Import, companions::locate};
use crate::base::{Diagnostic, Result, Source, msg};
use crate::optics::{TexturedMaterial, lighting::Material};

/// The material for each material number; 0 is the default.
pub fn materials(libraries: &[String], used: &HashMap<String, usize>, import: &mut Import) -> Vec<TexturedMaterial> {
    let model = import.file.clone();
    let mut defined: HashMap<String, (tobj::Material, Source)> = HashMap::new();
    let mut all_read = true;
    for library in libraries.iter().flat_map(|written| library_files(&model, written)) {
        let materials = import.optional(&library, |bytes, _| parse(bytes));
        all_read &= materials.is_some();
        defined.extend(materials.into_iter().flatten().map(|found| (found.name.clone(), (found, library.clone()))));
    }
    let mut materials = vec![TexturedMaterial::default(); used.len() + 1];
    let mut used: Vec<(&String, &usize)> = used.iter().collect();
    used.sort();
    for (name, &number) in used {
        match defined.get(name) {
            Some((material, library)) => materials[number] = convert(material, library, import),
            None if all_read => import.warn(msg!("material-undefined", name = name)),
            None => {}
        }
    }
    materials
}

/// One name with spaces in it, or several names.
fn library_files(model: &Source, written: &str) -> Vec<Source> {
    let whole = locate(model, written);
    if !whole.exists() && words(written).all(|name| name.to_lowercase().ends_with(".mtl")) {
        return words(written).map(|name| locate(model, name)).collect();
    }
    vec![whole]
}

fn parse(bytes: &[u8]) -> Result<Vec<tobj::Material>> {
    let text = text_of(bytes);
    let mut plain = String::new();
    for (line, statement) in statements(&text) {
        let (keyword, rest) = keyword_and_rest(&statement);
        let keyword = keyword.to_lowercase().replacen("k", "K", 1).replace("ns", "Ns");
        let numbers = || -> Option<Vec<f32>> {
            words(rest).map(|word| word.parse().ok().filter(|number: &f32| number.is_finite())).collect()
        };
        plain += &match (keyword.as_str(), numbers().as_deref()) {
            ("Ka" | "Kd" | "Ks" | "Ke", Some(&[grey])) => format!("{keyword} {grey} {grey} {grey}\n"),
            ("Ka" | "Kd" | "Ks" | "Ke", Some(&[red, green, blue, ..])) => format!("{keyword} {red} {green} {blue}\n"),
            ("Ns" | "d" | "tr", Some(&[number, ..])) => format!("{keyword} {number}\n"),
            ("Ka" | "Kd" | "Ks" | "Ke", _) if rest.starts_with("spectral") || rest.starts_with("xyz") => {
                "spectral 1\n".into()
            }
            ("Ka" | "Kd" | "Ks" | "Ke" | "Ns", _) => {
                return Err(
                    Diagnostic::from(msg!("line-unreadable", detail = msg!("expected-number"))).at_line(&text, line)
                );
            }
            ("newmtl", _) if rest.is_empty() => "newmtl (null)\n".into(),
            ("d" | "illum", _) => continue,
            _ if rest.is_empty() => continue,
            _ => format!("{keyword} {rest}\n"),
        };
    }
    let (materials, _) = tobj::load_mtl_buf(&mut plain.as_bytes()).map_err(super::damaged)?;
    if materials.is_empty() { Err(msg!("library-without-materials").into()) } else { Ok(materials) }
}

fn convert(material: &tobj::Material, library: &Source, import: &mut Import) -> TexturedMaterial {
    let other = |key: &str| material.unknown_param.get(key);
    let mut load = |statement: Option<&String>| import.texture(library, map_statement(statement?).0);
    let texture = load(material.diffuse_texture.as_ref());
    let (specular_map, emission_map) = (load(material.specular_texture.as_ref()), load(other("map_Ke")));
    // A map without its colour is meant to show as it is.
    let color = |stated: Option<[f32; 3]>, mapped: bool, default: Vec3| {
        stated.map_or(if mapped { Vec3::ONE } else { default }, Vec3::from)
    };
    let default = Material::default();
    // Exporters often leave map_d out, so wholly clear texels beside solid ones count as holes too.
    let has_alpha = |wanted: &dyn Fn(u8) -> bool| {
        texture.as_ref().is_some_and(|texture| texture.levels[0].pixels().any(|texel| wanted(texel[3])))
    };
    let clear = if material.dissolve_texture.is_some() { 127 } else { 0 };
    let cut_out = has_alpha(&|alpha| alpha <= clear) && has_alpha(&|alpha| alpha > 250);

    let see_through = material.dissolve.is_some_and(|opacity| opacity < 1.0)
        || other("tr").is_some_and(|transparency| !["0", "1"].contains(&transparency.as_str()));
    let own_ambient_map = material.ambient_texture.is_some() && material.ambient_texture != material.diffuse_texture;
    let known = [
        ("d, Tr", see_through),
        ("map_d", material.dissolve_texture.is_some() && !cut_out),
        ("map_Ka", own_ambient_map),
        ("map_Ns", material.shininess_texture.is_some()),
        ("bump", material.normal_texture.is_some()),
        ("-clamp", material.diffuse_texture.as_ref().is_some_and(|map| map.contains("-clamp on"))),
    ];
    let unknown = ["norm", "disp", "decal", "refl", "map_refl", "spectral", "map_pr", "map_pm"];
    for (feature, present) in known.into_iter().chain(unknown.map(|key| (key, other(key).is_some()))) {
        if present {
            import.ignore(feature);
        }
    }
    TexturedMaterial {
        base: Material {
            ambient: color(material.ambient, false, default.ambient),
            diffuse: color(material.diffuse, texture.is_some(), default.diffuse),
            specular: color(material.specular, specular_map.is_some(), default.specular),
            emission: color(material.emissive, emission_map.is_some(), default.emission),
            shininess: material.shininess.unwrap_or(default.shininess).max(0.0),
        },
        traced: Default::default(),
        lit: true,
        image_from_uv: material.diffuse_texture.as_ref().map_or(Affine2::IDENTITY, |map| map_statement(map).1),
        alpha_cutoff: if cut_out { 0.5 } else { 0.0 },
        texture,
        specular_map,
        emission_map,
    }
}

/// Splits `-s 2 2 -bm 0.5 my texture.png` into the path, and what `-s` and `-o` do.
fn map_statement(statement: &str) -> (&str, Affine2) {
    let (mut rest, mut scale, mut offset) = (statement, Vec2::ONE, Vec2::ZERO);
    loop {
        let (option, mut after) = keyword_and_rest(rest);
        match option {
            "-s" | "-o" | "-t" | "-mm" => {
                let mut numbers = Vec::new();
                while let (word, more) = keyword_and_rest(after)
                    && let Some(number) = word.parse::<f32>().ok().filter(|number| number.is_finite())
                {
                    numbers.push(number);
                    after = more;
                }
                let target = if option == "-s" { Some(&mut scale) } else { (option == "-o").then_some(&mut offset) };
                target.into_iter().flat_map(AsMut::<[f32; 2]>::as_mut).zip(numbers).for_each(|(old, new)| *old = new);
            }
            "-bm" | "-blendu" | "-blendv" | "-boost" | "-cc" | "-clamp" | "-imfchan" | "-texres" | "-type" => {
                after = keyword_and_rest(after).1;
            }
            _ => return (rest, Affine2::from_scale_angle_translation(scale, 0.0, offset)),
        }
        rest = after;
    }
}
