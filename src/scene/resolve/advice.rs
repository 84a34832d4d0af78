//! Warns when a valid scene will not show what its author probably meant.

use bevy::math::Vec3;

use super::{Body, Part, ResolvedScene};
use crate::base::{Diagnostic, Message, msg};
use crate::optics::shadow_map::{Frustum, Lookup, ShadowMaps, face_of, frusta};
use crate::scene::import::wgsl;

/// A caster that is fewer texels across than this loses most of its shadow to the default bias and filter.
const MIN_TEXELS_ACROSS: f32 = 5.0;
/// If a caster is smaller than this share of the picture's height, nobody misses its shadow.
const SMALLEST_NOTICED_SHARE: f32 = 0.03;
/// At most this many unknown sliders get a warning.
const MAX_SLIDER_WARNINGS: usize = 8;
/// The suggested far plane is this many times as far away as a corner of the first body.
const FAR_PLANE_MARGIN: f32 = 2.0;

impl ResolvedScene {
    /// Warns of what is allowed but almost certainly not meant.
    pub fn advice(&self) -> Vec<Diagnostic> {
        let mut advice = self.scene.advice();
        advice.extend(self.unknown_sliders());
        advice.extend(self.too_coarse_shadow_map());
        advice.extend(self.everything_clipped());
        advice
    }

    /// Warns if a picture from the GPU shows that a loop of the scene's shader had to be stopped.
    pub fn stopped_loop_warning(&self, picture: &image::RgbImage) -> Option<Diagnostic> {
        wgsl::stopped_loop_warning(self.shader.as_ref()?, self.scene.lighting.shader.as_ref(), picture)
    }

    /// Warns of each slider that the scene gives a value, and that its shader does not declare.
    fn unknown_sliders(&self) -> Vec<Diagnostic> {
        if !self.scene.lighting.has_own_shader() || self.shader.is_none() {
            return Vec::new();
        }
        let is_declared = |name: &str| self.sliders.iter().any(|slider| slider.name == name);
        let unknown = self.scene.lighting.sliders.keys().filter(|name| !is_declared(name));
        unknown
            .take(MAX_SLIDER_WARNINGS)
            .map(|name| warning("lighting.sliders", msg!("unknown-slider", name = name)))
            .collect()
    }

    /// Warns if the camera's far plane clips every body away, or if its near plane does.
    fn everything_clipped(&self) -> Option<Diagnostic> {
        let camera = &self.scene.camera;
        let forward = -camera.axes().z_axis;
        let visible = camera.depths();
        let corners = self.bodies.iter().flat_map(corners_in_world);
        let mut depths = corners.map(|corner| (corner - camera.position).dot(forward));
        let first_depth = depths.next()?;
        if first_depth > visible.end && depths.all(|depth| depth > visible.end) {
            let enough = (FAR_PLANE_MARGIN * first_depth).ceil();
            Some(warning("camera.far", msg!("all-beyond-far", far = visible.end, enough = enough)))
        } else if first_depth < visible.start && depths.all(|depth| depth < visible.start) {
            Some(warning("camera.look_at", msg!("all-behind")))
        } else {
            None
        }
    }

    /// Warns if a caster covers too few texels of a shadow map. A map covers all the casters, or a whole side of a
    /// point light's cube, so a wide floor or a distant light makes its texels large.
    fn too_coarse_shadow_map(&self) -> Option<Diagnostic> {
        if !self.scene.shadows.mode.uses_depth_maps() {
            return None;
        }
        let is_caster = |body: &&Body| body.casts_shadow && !body.parts.iter().any(Part::is_infinite_plane);
        let casters: Vec<&Body> = self.bodies.iter().filter(is_caster).collect();
        let boxes: Vec<[Vec3; 8]> = casters.iter().copied().map(corners_in_world).collect();
        for (index, light) in self.lights.iter().filter(|(_, light)| light.casts_shadows) {
            let frusta = frusta(light, &boxes);
            for (body, corners) in casters.iter().zip(&boxes) {
                if self.loses_its_shadow(corners, &frusta) {
                    let light = self.scene.lights[*index].label(*index);
                    let cause = msg!("shadow-map-too-coarse", light = light, object = body.label);
                    return Some(warning("shadows.resolution", cause));
                }
            }
        }
        None
    }

    /// Whether the caster in this box is large enough to be noticed, and too small for the light's shadow maps.
    fn loses_its_shadow(&self, corners: &[Vec3; 8], frusta: &[Frustum]) -> bool {
        // A low resolution is chosen on purpose, to see what it does. So the default is the lowest that is judged.
        let maps = self.scene.shadows.maps;
        let maps = ShadowMaps { resolution: maps.resolution.max(ShadowMaps::default().resolution), ..maps };
        // Corner 7 is opposite corner 0, and corners 1, 2 and 4 share an edge with it.
        let center = corners[0].midpoint(corners[7]);
        let edges = [1, 2, 4].map(|neighbor| corners[0].distance(corners[neighbor]));
        let width = edges.into_iter().fold(0.0, f32::max);

        let frustum = &frusta[face_of(frusta, center)];
        let Some(lookup) = Lookup::new(frustum, maps, center, frustum.axes.z_axis) else { return false };
        let camera = &self.scene.camera;
        let is_noticed = width > SMALLEST_NOTICED_SHARE * camera.height_at(camera.position.distance(center));
        is_noticed && width < MIN_TEXELS_ACROSS * lookup.texel_width
    }
}

/// The corners of a body's bounding box, before it has spun.
fn corners_in_world(body: &Body) -> [Vec3; 8] {
    let world_from_mesh = body.world_from_mesh(0.0);
    body.bounds().corners().map(|corner| world_from_mesh.transform_point3(corner))
}

fn warning(key: &str, cause: Message) -> Diagnostic {
    Diagnostic::from(cause).for_key(key).warning()
}
