//! Why a valid scene may show nothing.

use super::ResolvedScene;
use crate::base::{Diagnostic, msg};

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
        let (forward, seen) = (-camera.axes().z_axis, camera.depths());
        let corners = self.bodies.iter().flat_map(|body| {
            let world_from_mesh = body.world_from_mesh(0.0);
            body.bounds().corners().map(|corner| world_from_mesh.transform_point3(corner))
        });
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
}
