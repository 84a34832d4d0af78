//! Why a valid scene may show nothing.

use bevy::math::Vec3;

use super::{Body, ResolvedScene};
use crate::base::{Diagnostic, msg};
use crate::optics::shadow_map::{Lookup, ShadowMaps, face_of, frusta};
use crate::scene::import::wgsl;

/// A caster that is fewer texels across than this loses most of its shadow to the default bias and filter.
const FEWEST_TEXELS_ACROSS: f32 = 5.0;
/// The shadow of a caster that is smaller than this share of the picture's height is not missed.
const SMALLEST_NOTICED_SHARE: f32 = 0.03;

fn corners_in_world(body: &Body) -> [Vec3; 8] {
    let world_from_mesh = body.world_from_mesh(0.0);
    body.bounds().corners().map(|corner| world_from_mesh.transform_point3(corner))
}

impl ResolvedScene {
    /// What is allowed but almost certainly not meant.
    pub fn advice(&self) -> Vec<Diagnostic> {
        let (camera, mut advice) = (&self.scene.camera, self.scene.advice());
        let known = || self.sliders.iter().map(|slider| &*slider.name);
        let strays = self.scene.lighting.sliders.keys().filter(|name| known().all(|it| it != *name));
        advice.extend(strays.filter(|_| self.scene.lighting.has_own_shader() && self.shader.is_some()).take(8).map(
            |name| {
                let cause = msg!("unknown-slider", name = name);
                Diagnostic::from(cause).for_key("lighting.sliders").warning()
            },
        ));
        advice.extend(self.too_coarse_shadow_map());
        let (forward, seen) = (-camera.axes().z_axis, camera.depths());
        let corners = self.bodies.iter().flat_map(corners_in_world);
        let mut depths = corners.map(|corner| (corner - camera.position).dot(forward)).peekable();
        let Some(&first) = depths.peek() else { return advice };
        let is_too_far = first > seen.end;
        let is_unseen = |depth: &f32| if is_too_far { *depth > seen.end } else { *depth < seen.start };
        if depths.all(|depth| is_unseen(&depth)) {
            let (key, cause) = match is_too_far {
                true => ("camera.far", msg!("all-beyond-far", far = seen.end, enough = (2.0 * first).ceil())),
                false => ("camera.look_at", msg!("all-behind")),
            };
            advice.push(Diagnostic::from(cause).for_key(key).warning());
        }
        advice
    }

    /// A warning, if a picture from the GPU shows that a loop of the scene's shader had to be stopped.
    pub fn stopped_loop(&self, picture: &image::RgbImage) -> Option<Diagnostic> {
        wgsl::stopped_loop(self.shader.as_ref()?, self.scene.lighting.shader.as_ref(), picture)
    }

    /// A map covers all the casters, or a whole side of a lamp, so a wide floor or a distant lamp spreads it thin.
    fn too_coarse_shadow_map(&self) -> Option<Diagnostic> {
        let (scene, camera) = (&self.scene, &self.scene.camera);
        if !scene.shadows.mode.uses_depth_maps() {
            return None;
        }
        // A low resolution is chosen on purpose, to see what it does.
        let resolution = scene.shadows.maps.resolution.max(ShadowMaps::default().resolution);
        let style = ShadowMaps { resolution, ..scene.shadows.maps };
        let is_caster = |body: &&Body| body.casts_shadow && !body.parts.iter().any(super::Part::is_endless);
        let casters: Vec<&Body> = self.bodies.iter().filter(is_caster).collect();
        let boxes: Vec<[Vec3; 8]> = casters.iter().copied().map(corners_in_world).collect();
        for (index, light) in self.lights.iter().filter(|(_, light)| light.casts_shadows) {
            let frusta = frusta(light, &boxes);
            for (body, corners) in casters.iter().zip(&boxes) {
                let center = corners[0].midpoint(corners[7]);
                let width = [1, 2, 4].map(|next| corners[0].distance(corners[next])).into_iter().fold(0.0, f32::max);
                let frustum = &frusta[face_of(&frusta, center)];
                let Some(lookup) = Lookup::new(frustum, style, center, frustum.axes.z_axis) else { continue };
                let is_noticed = width > SMALLEST_NOTICED_SHARE * camera.height_at(camera.position.distance(center));
                if is_noticed && width < FEWEST_TEXELS_ACROSS * lookup.texel_width {
                    let light = scene.lights[*index].label(*index);
                    let cause = msg!("shadow-map-too-coarse", light = light, object = body.label);
                    return Some(Diagnostic::from(cause).for_key("shadows.resolution").warning());
                }
            }
        }
        None
    }
}
