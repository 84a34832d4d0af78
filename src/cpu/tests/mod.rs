mod awkward;
mod topics;

use proptest::prelude::*;

use super::*;
use crate::base::Choice;
use crate::scene::{Scene, View};
use crate::testing::{FULL, any_scene, assemble, built_in, measure::agreement, on_gpu, parse, room, seeded};
use bevy::math::Vec3;

const HALF: UVec2 = UVec2::new(400, 300);

#[track_caller]
fn assert_renderers_agree(resolved: &std::sync::Arc<ResolvedScene>, size: UVec2, what: &str) {
    assert_eq!(
        agreement(&Tracer::new(resolved, 30.0, size).picture(), &on_gpu(resolved, 30.0, size)),
        Ok(()),
        "{what}"
    );
}

#[test]
fn the_chart_follows_the_integer_formula() {
    let resolved = built_in("sphere-chart").resolved().into();
    let (gpu, cpu) = (on_gpu(&resolved, 0.0, FULL), Tracer::new(&resolved, 0.0, FULL).picture());
    let kd = [[1.0, 1.0, 1.0], [0.8, 0.6, 0.4], [0.6, 0.8, 1.0], [0.4, 0.4, 0.4], [0.2, 0.4, 0.6], [0.0, 0.0, 0.0]];
    let l = bevy::math::DVec3::new(-0.5, -0.5, 0.5f64.sqrt());
    let h = (l + bevy::math::DVec3::Z).normalize();
    let disc =
        || (-47..=47).flat_map(|dx| (-47..=47).map(move |dy| (dx, dy))).filter(|(dx, dy)| dx * dx + dy * dy <= 47 * 47);
    for (row, shininess) in [1, 5, 10, 20, 40].into_iter().enumerate() {
        for (column, (dx, dy)) in (0..6).flat_map(|column| disc().map(move |offset| (column, offset))) {
            let n = bevy::math::DVec3::new(dx.into(), dy.into(), f64::from(2500 - dx * dx - dy * dy).sqrt()) / 50.0;
            let pixel = ((100 + 120 * column as i32 + dx) as u32, (60 + 120 * row as i32 + dy) as u32);
            let highlight = 125.0 * 0.2 * column as f64 * n.dot(h).max(0.0).powi(shininess);
            for (channel, kd) in kd[column].into_iter().enumerate() {
                let wanted = (55.0 + 100.0 * kd * n.dot(l).max(0.0) + highlight) as u8;
                assert!(
                    cpu[pixel][channel].abs_diff(wanted) <= 1 && gpu[pixel][channel].abs_diff(wanted) <= 2,
                    "{pixel:?}"
                );
            }
        }
    }
}

#[test]
fn the_renderers_agree_under_every_switch_and_view() {
    let switches = ["antialias=true", "lighting=false", "textures=false", "depth_test=false"]
        .map(|switch| format!("render.{switch}"));
    let views = View::ALL[1..].iter().map(|view| format!("render.view={}", view.name()));
    let coarse = ["render.antialias=false", "object.globe.slices=20", "object.globe.stacks=10"];
    let plain = on_gpu(&room(&coarse), 30.0, FULL);
    assert!(on_gpu(&room(&coarse), 30.0, FULL) == plain, "only a switch changes the picture");
    for setting in switches.into_iter().chain(views).chain(["shadows.mode=off".into()]) {
        let resolved = room(&[&coarse[..], &[&setting]].concat());
        assert_renderers_agree(&resolved, FULL, &setting);
        assert!(on_gpu(&resolved, 30.0, FULL) != plain, "{setting} does nothing");
    }
}

#[test]
fn shadows_hold_in_awkward_places() {
    let floor_shadowed = |resolved: &ResolvedScene| {
        let tracer = Tracer::new(resolved, 30.0, HALF);
        let pixels = (0..HALF.x).step_by(3).flat_map(|x| (0..HALF.y).map(move |y| UVec2::new(x, y)));
        pixels
            .filter_map(|pixel| tracer.probe(pixel).surface)
            .any(|surface| surface.object == "floor" && !surface.shadows.is_empty())
    };
    for (what, settings, shadowed) in [
        ("caster out of view", &["camera.look_at=[0,-2,3]", "camera.fov=15"][..], true),
        (
            "far camera",
            &["camera.position=[900,600,2000]", "camera.far=5000", "camera.near=100", "camera.fov=0.6"],
            true,
        ),
        ("grazing camera", &["camera.position=[0,-1.8,9]"], true),
        ("light inside the caster", &["light.0.position=[0.3,2.2,0]"], true),
        ("light on the floor", &["light.0.position=[4,-2,3]", "object.lamp.frame=false"], false),
        ("caster beside the light", &["light.0.position=[2.5,2,0]"], true),
        ("caster through the floor", &["object.globe.steered=false", "object.globe.position=[4,-2,0]"], true),
    ] {
        let resolved = room(&[&["render.textures=false"], settings].concat());
        assert_renderers_agree(&resolved, HALF, what);
        assert_eq!(floor_shadowed(&resolved), shadowed, "{what}");
    }
}

#[test]
fn more_receivers_than_a_stencil_can_number_all_get_their_shadows() {
    let mut text = "camera.position = [0, 14, 14]\nlight = [{ position = [0, 6, 0] }]\n[[object]]\nshape = 'torus'\nradius = 3\ntube_radius = 1\nposition = [0, 3, 0]\n".to_owned();
    for (x, z) in (-10..10).flat_map(|x| (-10..10).map(move |z| (x, z))) {
        let corners = "[[0, 0, 1], [1, 0, 1], [1, 0, 0], [0, 0, 0]]";
        text += &format!(
            "[[object]]\nshape = 'quad'\ncorners = {corners}\nposition = [{x}, {}, {z}]\n",
            f64::from(x + z) * 0.01
        );
    }
    assert_renderers_agree(&assemble(parse(&text), &[]), HALF, "400 tiles");
}

#[test]
fn the_three_terms_add_up_to_the_picture() {
    let color = |view: &str| {
        let resolved = room(&[
            "render.textures=false",
            "material.earth.ambient=[0.1,0.1,0.1]",
            "material.earth.diffuse=[0.2,0.1,0.1]",
            view,
        ]);
        Tracer::new(&resolved, 0.0, FULL).probe(UVec2::new(390, 262)).color.map(i32::from)
    };
    let terms = ["render.view=ambient", "render.view=diffuse", "render.view=specular"].map(color);
    assert!(terms.iter().all(|term| term[0] > 0));
    assert!((terms.iter().map(|term| term[0]).sum::<i32>() - color("render.view=lit")[0]).abs() <= 1);
}

#[test]
fn a_ray_traced_shadow_falls_on_a_sphere_and_leaves_its_ambient() {
    let text = "camera = { position = [0, 3, 6], look_at = [0, 1, 0] }\nlight = [{ position = [0, 10, 0] }]\n\
        object = [{ shape = 'sphere' }, { shape = 'box', name = 'roof', position = [0, 5, 0] }]";
    let top = |mode: &str| Tracer::new(&assemble(parse(text), &[mode]), 0.0, FULL).probe(UVec2::new(400, 305));
    assert!(top("shadows.mode=planar").color[0] > 150);
    let probe = top("shadows.mode=ray-traced");
    assert_eq!((probe.color, &*probe.surface.unwrap().shadows[0].caster), ([10; 3], "roof"));
}

#[test]
fn the_probe_of_a_shadow_gives_the_matrix_that_lands_the_caster_there() {
    let resolved = room(&[]);
    let surface = Tracer::new(&resolved, 0.0, FULL).probe(UVec2::new(420, 448)).surface.unwrap();
    let shadow = &surface.shadows[0];
    assert_eq!([&*surface.object, &shadow.caster, &surface.lights[shadow.light].name], ["floor", "globe", "bulb"]);
    assert!(shadow.planar.unwrap().matrix.project_point3(shadow.point).abs_diff_eq(surface.point, 1e-3));
}

#[test]
fn a_gouraud_probe_has_three_weighted_vertices() {
    let resolved = room(&["lighting.shading=gouraud"]);
    let log = Tracer::new(&resolved, 0.0, FULL).probe(UVec2::new(300, 200)).surface.unwrap().log;
    assert_eq!(log.points.len(), 3);
    assert!(log.points.iter().map(|point| point.primary * point.weight).sum::<Vec3>().abs_diff_eq(log.primary, 1e-6));
}

#[test]
fn the_probe_goes_with_its_point() {
    let opened = built_in("globe-room");
    let mut moved = (*opened.scene).clone();
    moved.objects[0].position.x = 3.0;
    let (before, after) = (opened.resolved(), ResolvedScene::new(moved.into(), &opened.assets, None));
    let (tracer, pixel) = (Tracer::new(&before, 0.0, FULL), UVec2::new(400, 300));
    let point = tracer.probe(pixel).surface.unwrap().point + Vec3::X * 3.0;
    let later = Tracer::new(&after, 0.0, FULL);
    let followed = later.follow(&tracer.anchor(pixel).unwrap()).unwrap();
    assert_eq!(followed.pixel, later.lens.project(point).unwrap().as_uvec2());
    assert_eq!(followed.to_json(), later.probe(followed.pixel).to_json());
}

#[test]
fn kept_hits_shade_as_fresh_ones_under_any_mistake_that_moves_no_ray() {
    let (resolved, size) = (room(&["render.antialias=false"]), UVec2::new(40, 30));
    let pixels: Vec<UVec2> = (0..1200).map(|index| UVec2::new(index % 40, index / 40)).collect();
    let mut tracer = Tracer::new(&resolved, 0.0, size);
    let hit_cache = tracer.cache_hits(&pixels);
    let reused = crate::scene::Mistake::all().filter(|&mistake| {
        tracer.make_mistakes([mistake].into());
        let agrees = |(kept, fresh): (&Vec3, &image::Rgb<u8>)| kept.abs_diff_eq(fresh.0.map(f32::from).into(), 0.501);
        tracer
            .levels(&hit_cache)
            .inspect(|kept| assert!(kept.iter().zip(tracer.picture().pixels()).all(agrees), "{mistake:?}"))
            .is_some()
    });
    assert!(reused.count() > 10);
}

const AHEAD: &str = "camera = { position = [0, 0, 5], look_at = [0, 0, 0] }\nlighting.ambient = [0, 0, 0]\n";

fn middle(text: &str, settings: &[&str]) -> Probe {
    let resolved = assemble(parse(&format!("{AHEAD}{text}")), &[&["render.antialias=false"], settings].concat());
    Tracer::new(&resolved, 0.0, UVec2::splat(9)).probe(UVec2::splat(4))
}

#[test]
fn glass_bends_a_ray_by_snells_law_and_is_not_shaded_on_the_way_out() {
    let slab = "render.background = [0, 0, 1]\nmaterial.glass = { transmission = [0.6, 0.6, 0.6], emission = [0.2, 0, 0] }\n\
        object = [{ shape = 'box', exact = true, size = [9, 9, 1], material = 'glass', axis = [0, 2, 0], angle = 45 }]";
    let (probe, face) = (middle(slab, &[]), Vec3::new(1.0, 0.0, 1.0).normalize());
    let bounces = probe.surface.unwrap().bounces;
    assert!((bounces[0].direction.cross(face).length() * 1.5 - 45f32.to_radians().sin()).abs() < 1e-5);
    assert!(bounces[1].direction.abs_diff_eq(Vec3::NEG_Z, 1e-5) && bounces.len() == 2);
    assert_eq!(probe.color, [51, 0, 153]);
    // Into a thinner medium at this angle, there is no way through.
    let mirrored = middle(slab, &["material.glass.refractive_index=0.5"]).surface.unwrap().bounces;
    assert!(mirrored[0].direction.abs_diff_eq(Vec3::X, 1e-5));
}

#[test]
fn mirrors_add_up_to_their_depth_and_clamp_where_they_are_told_to() {
    let hall = "material.near = { reflection = [0.5, 0.5, 0.5], emission = [0.4, 0, 0] }\n\
        material.far = { reflection = [0.5, 0.5, 0.5], emission = [0, 1.6, 0] }\n\
        object = [{ shape = 'plane', normal = [0, 0, 1], material = 'near' },\
        { shape = 'plane', normal = [0, 0, -1], position = [0, 0, 9], material = 'far' }]";
    assert_eq!(middle(hall, &["render.bounces=0"]).color, [102, 0, 0]);
    assert_eq!(middle(hall, &["render.bounces=1"]).color, [102, 128, 0]);
    assert_eq!(middle(hall, &["render.bounces=2", "render.clamp=pixel", "render.rounding=down"]).color, [127, 204, 0]);
    let weights = middle(hall, &["render.bounces=3"]).surface.unwrap().bounces.into_iter().map(|it| it.weight.x);
    assert_eq!(weights.collect::<Vec<_>>(), [0.5, 0.25, 0.125]);
}

#[test]
fn a_soft_spot_is_at_half_in_the_middle_of_its_edge_and_any_number_of_lights_add_up() {
    let wall =
        "material.a.diffuse = [0.8, 0.8, 0.8]\nobject = [{ shape = 'plane', normal = [0, 0, 1], material = 'a' }]\n";
    let spot = "[[light]]\nkind = 'spot'\nposition = [0, 0, 1]\ndirection = [1, 0, -1]\nspot_cutoff = 55\nspot_penumbra = 20\n";
    assert_eq!(middle(&format!("{wall}{spot}"), &[]).color, [102; 3]);
    let faint =
        "[[light]]\nposition = [0, 0, 1]\ndiffuse = [0.05, 0, 0]\nattenuation = [0.1, 0, 0]\ncap_attenuation = true\n";
    assert_eq!(middle(&format!("{wall}{}", faint.repeat(20)), &[]).color, [204, 0, 0]);
}

#[test]
fn the_gpu_draws_soft_spots_matrices_triangles_and_every_camera_as_the_cpu_does() {
    let sheared = "object.globe.matrix=[[1,0.6,0,0],[0,1,0,0.5],[0,0,-1,0],[0,0,0,1]]";
    let spot = [
        "light.0.kind=spot",
        "light.0.spot_penumbra=25",
        "light.0.attenuation=[0,0.1,0]",
        "light.0.cap_attenuation=true",
    ];
    let plain = on_gpu(&room(&["render.textures=false"]), 30.0, HALF);
    for settings in [
        &spot[..],
        &[sheared, "object.globe.axis=[1,1,0]", "object.globe.angle=50"],
        &["object.globe.shape=triangles", "object.globe.material=brass", "object.globe.scale=3"],
        &[
            "camera.fov_axis=horizontal",
            "camera.aspect=0.8",
            "camera.left_handed=true",
            "camera.far=2",
            "camera.clipping=near",
        ],
    ] {
        let resolved = room(&[&["render.textures=false"], settings].concat());
        assert_renderers_agree(&resolved, HALF, settings[0]);
        assert!(resolved.scene.cpu_reasons().is_empty() && on_gpu(&resolved, 30.0, HALF) != plain);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_cpu_and_its_probe_agree_with_the_gpu_on_any_scene(scene in any_scene()) {
        let resolved = assemble(scene, &["render.textures=false"]);
        let (tracer, gpu) = (Tracer::new(&resolved, 0.0, FULL), on_gpu(&resolved, 0.0, FULL));
        let cpu = tracer.picture();
        prop_assert_eq!(agreement(&cpu, &gpu), Ok(()));
        let mut compared = 0;
        for (x, y) in (10..790).step_by(37).flat_map(|x| (10..590).step_by(41).map(move |y| (x, y))) {
            let near = |a: [u8; 3], b: [u8; 3], most: u8| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= most);
            let on_edge = (0..9).any(|step| !near(cpu[(x + step % 3 - 1, y + step / 3 - 1)].0, cpu[(x, y)].0, 2));
            prop_assert!(on_edge || near(tracer.probe(UVec2::new(x, y)).color, gpu[(x, y)].0, 2), "at {x}, {y}");
            compared += usize::from(!on_edge);
        }
        prop_assert!(compared > 100);
    }
}
