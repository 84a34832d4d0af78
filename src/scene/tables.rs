//! Every key of the scene file: its type, range and name in OpenGL. A key listed here is read, saved, settable with
//! `--set` and shown in a panel; it also needs a label in each locale.

use std::ops::RangeInclusive;

use super::schema::{Field, FileKind, NumberRange, Slot, Table, field};
use super::{Chart, Lesson, Light, Lighting, Material, Motion, Render, Shadows};
use crate::base::limits;
use crate::optics::{Camera, Clipping, Projection, TextureMode};

pub(super) fn real(value: &mut f32, allowed: RangeInclusive<f32>, usual: RangeInclusive<f32>) -> Slot<'_> {
    Slot::Real(value, NumberRange { allowed, usual })
}

/// Implements [`Table`] for a type whose defaults are its `Default`.
macro_rules! table {
    ($table:ty, |$this:ident| $fields:block) => {
        impl Table for $table {
            fn fields(&mut self) -> Vec<Field<'_>> {
                let $this = self;
                $fields
            }
            fn defaults(&self) -> Box<dyn Table> {
                Box::new(Self::default())
            }
        }
    };
}

table!(Camera, |camera| {
    let (perspective, clipping) = (camera.projection == Projection::Perspective, camera.clipping);
    vec![
        field("projection", Slot::Choice(&mut camera.projection), "gluPerspective, glOrtho"),
        field("fov", real(&mut camera.fov, 0.001..=179.0, 10.0..=120.0), "gluPerspective fovy").only_if(perspective),
        field("height", real(&mut camera.height, NumberRange::POSITIVE, 1.0..=1000.0), "glOrtho")
            .required_if(!perspective),
        field("position", Slot::Vector(&mut camera.position, 0.05), "gluLookAt eye"),
        field("look_at", Slot::Vector(&mut camera.look_at, 0.05), "gluLookAt center"),
        field("up", Slot::Vector(&mut camera.up, 0.01), "gluLookAt up"),
        field("fov_axis", Slot::Choice(&mut camera.fov_axis), "").only_if(perspective),
        field("aspect", real(&mut camera.aspect, 0.0..=1e3, 0.0..=3.0), "gluPerspective aspect"),
        field("clipping", Slot::Choice(&mut camera.clipping), ""),
        field("near", real(&mut camera.near, NumberRange::ANY, 0.01..=20.0), "zNear")
            .only_if(clipping != Clipping::None),
        field("far", real(&mut camera.far, NumberRange::ANY, 1.0..=1000.0), "zFar").only_if(clipping == Clipping::Both),
        field("left_handed", Slot::Flag(&mut camera.left_handed), ""),
    ]
});

table!(Render, |render| {
    vec![
        field("view", Slot::Choice(&mut render.view), ""),
        field("lighting", Slot::Flag(&mut render.lighting), "GL_LIGHTING"),
        field("textures", Slot::Flag(&mut render.textures), "GL_TEXTURE_2D"),
        field("depth_test", Slot::Flag(&mut render.depth_test), "GL_DEPTH_TEST"),
        field("antialias", Slot::Flag(&mut render.antialias), "GL_MULTISAMPLE"),
        field("background", Slot::Color(&mut render.background), "glClearColor"),
        field("size", Slot::Pixels(&mut render.size), "glViewport"),
        field("bounces", Slot::Count(&mut render.bounces, 0..=limits::BOUNCES), ""),
        field("clamp", Slot::Choice(&mut render.clamp), ""),
        field("rounding", Slot::Choice(&mut render.rounding), ""),
        field("mistakes", Slot::Mistakes(&mut render.mistakes), ""),
    ]
});

table!(Lighting, |lighting| {
    let (has_shader, model) = (lighting.has_own_shader(), &mut lighting.model);
    vec![
        field("shading", Slot::Choice(&mut model.shading), "glShadeModel"),
        field("specular", Slot::Choice(&mut model.specular), ""),
        field("ambient", Slot::Color(&mut model.ambient), "GL_LIGHT_MODEL_AMBIENT"),
        field("local_viewer", Slot::Flag(&mut model.local_viewer), "GL_LIGHT_MODEL_LOCAL_VIEWER"),
        field("separate_specular", Slot::Flag(&mut model.separate_specular), "GL_LIGHT_MODEL_COLOR_CONTROL"),
        field("backlit_highlights", Slot::Flag(&mut model.backlit_highlights), ""),
        field("two_sided", Slot::Flag(&mut model.two_sided), "GL_LIGHT_MODEL_TWO_SIDE"),
        field("linear", Slot::Flag(&mut model.linear), "GL_SRGB8, GL_FRAMEBUFFER_SRGB"),
        field("shader", Slot::File(&mut lighting.shader, FileKind::Shader), ""),
        field("shader_text", Slot::Prose(&mut lighting.shader_text), "glShaderSource").only_if(false),
        field("sliders", Slot::Named(&mut lighting.sliders), "glUniform1f").only_if(has_shader),
    ]
});

table!(Shadows, |shadows| {
    let (maps, is_mapped) = (&mut shadows.maps, shadows.mode.uses_depth_maps());
    vec![
        field("mode", Slot::Choice(&mut shadows.mode), ""),
        field("color", Slot::Color(&mut shadows.color), "glColor").only_if(!is_mapped),
        field("opacity", real(&mut shadows.opacity, 0.0..=1.0, 0.0..=1.0), "GL_SRC_ALPHA").only_if(!is_mapped),
        field("resolution", Slot::Count(&mut maps.resolution, 4..=limits::SHADOW_MAP_SIDE), "glTexImage2D")
            .only_if(is_mapped),
        field("bias", real(&mut maps.bias, NumberRange::NOT_NEGATIVE, 0.0..=60.0), "glPolygonOffset")
            .only_if(is_mapped),
        field("filter", Slot::Choice(&mut maps.filter), "GL_TEXTURE_COMPARE_MODE").only_if(is_mapped),
        field("show_map", Slot::Flag(&mut shadows.show_map), "").only_if(is_mapped),
    ]
});

table!(Motion, |motion| {
    vec![
        field("spin_speed", real(&mut motion.spin_speed, NumberRange::ANY, -360.0..=360.0), ""),
        field("move_speed", real(&mut motion.move_speed, NumberRange::NOT_NEGATIVE, 0.0..=20.0), ""),
        field("turn_speed", real(&mut motion.turn_speed, NumberRange::NOT_NEGATIVE, 0.0..=360.0), ""),
        field("bounds_min", Slot::Vector(&mut motion.bounds.min, 0.05), ""),
        field("bounds_max", Slot::Vector(&mut motion.bounds.max, 0.05), ""),
    ]
});

table!(Lesson, |lesson| {
    vec![
        field("title", Slot::Line(&mut lesson.card.title), ""),
        field("text", Slot::Prose(&mut lesson.card.text), ""),
        field("task", Slot::Prose(&mut lesson.card.task), ""),
        field("title_zh", Slot::Line(&mut lesson.chinese.title), ""),
        field("text_zh", Slot::Prose(&mut lesson.chinese.text), ""),
        field("task_zh", Slot::Prose(&mut lesson.chinese.task), ""),
    ]
});

table!(Chart, |chart| {
    vec![
        field("shininess", Slot::Reals(&mut chart.shininess), "GL_SHININESS"),
        field("diffuse", Slot::Colors(&mut chart.diffuse), "GL_DIFFUSE"),
        field("specular", Slot::Reals(&mut chart.specular), "GL_SPECULAR"),
    ]
});

table!(Light, |item| {
    let light = &mut item.optics;
    let (placed, aimed) = (light.kind.has_position(), light.kind.has_direction());
    let spot = placed && aimed;
    vec![
        field("name", Slot::Line(&mut item.name), ""),
        field("enabled", Slot::Flag(&mut item.enabled), "glEnable(GL_LIGHTi)"),
        field("kind", Slot::Choice(&mut light.kind), "GL_POSITION w, GL_SPOT_CUTOFF"),
        field("position", Slot::Vector(&mut light.position, 0.05), "GL_POSITION").required_if(placed),
        field("direction", Slot::Vector(&mut light.direction, 0.01), "GL_SPOT_DIRECTION, -GL_POSITION")
            .required_if(aimed),
        field("ambient", Slot::Color(&mut light.ambient), "GL_AMBIENT"),
        field("diffuse", Slot::Color(&mut light.diffuse), "GL_DIFFUSE"),
        field("specular", Slot::Color(&mut light.specular), "GL_SPECULAR"),
        field("attenuation", Slot::Vector(&mut light.attenuation, 0.002), "GL_*_ATTENUATION").only_if(placed),
        field("cap_attenuation", Slot::Flag(&mut light.cap_attenuation), "").only_if(placed),
        field("spot_cutoff", real(&mut light.spot_cutoff, 0.0..=180.0, 0.0..=90.0), "GL_SPOT_CUTOFF").only_if(spot),
        field(
            "spot_exponent",
            real(&mut light.spot_exponent, NumberRange::NOT_NEGATIVE, 0.0..=128.0),
            "GL_SPOT_EXPONENT",
        )
        .only_if(spot),
        field("spot_penumbra", real(&mut light.spot_penumbra, 0.0..=180.0, 0.0..=45.0), "").only_if(spot),
        field("casts_shadows", Slot::Flag(&mut light.casts_shadows), ""),
        field("size", real(&mut light.size, NumberRange::NOT_NEGATIVE, 0.0..=4.0), ""),
        field("label", Slot::Line(&mut item.caption.text), ""),
        field("label_zh", Slot::Line(&mut item.caption.chinese), ""),
    ]
});

table!(Material, |item| {
    let (material, traced, is_bumped) = (&mut item.optics, &mut item.traced, item.normal_map.is_some());
    let (is_glass, mixes) =
        (traced.transmission != bevy::math::Vec3::ZERO, traced.texture_mode == TextureMode::Diffuse);
    vec![
        field("ambient", Slot::Color(&mut material.ambient), "GL_AMBIENT"),
        field("diffuse", Slot::Color(&mut material.diffuse), "GL_DIFFUSE"),
        field("specular", Slot::Color(&mut material.specular), "GL_SPECULAR"),
        field("emission", Slot::Color(&mut material.emission), "GL_EMISSION"),
        field("shininess", real(&mut material.shininess, NumberRange::NOT_NEGATIVE, 0.0..=128.0), "GL_SHININESS"),
        field("roughness", real(&mut material.roughness, 0.0..=1.0, 0.0..=1.0), ""),
        field("reflection", Slot::Color(&mut traced.reflection), ""),
        field("transmission", Slot::Color(&mut traced.transmission), ""),
        field("refractive_index", real(&mut traced.refractive_index, 0.01..=100.0, 1.0..=2.5), "").only_if(is_glass),
        field("texture", Slot::File(&mut item.texture, FileKind::Image), "glTexImage2D, GL_MODULATE"),
        field("specular_map", Slot::File(&mut item.specular_map, FileKind::Image), ""),
        field("emission_map", Slot::File(&mut item.emission_map, FileKind::Image), ""),
        field("normal_map", Slot::File(&mut item.normal_map, FileKind::Image), ""),
        field("normal_strength", real(&mut item.normal_strength, -100.0..=100.0, 0.0..=3.0), "").only_if(is_bumped),
        field("texture_repeat", Slot::Pair(&mut item.texture_repeat), "GL_REPEAT"),
        field("texture_offset", Slot::Pair(&mut item.texture_offset), "GL_TEXTURE matrix"),
        field("texture_filter", Slot::Choice(&mut traced.texture_filter), "GL_TEXTURE_MAG_FILTER"),
        field("texture_mode", Slot::Choice(&mut traced.texture_mode), "GL_TEXTURE_ENV_MODE"),
        field("texture_blend", real(&mut traced.texture_blend, NumberRange::ANY, 0.0..=1.0), "").only_if(mixes),
        field("alpha_cutoff", real(&mut item.alpha_cutoff, 0.0..=1.0, 0.0..=1.0), "glAlphaFunc"),
        field("lit", Slot::Flag(&mut item.lit), "GL_LIGHTING"),
    ]
});
