//! What the scene can be compared with.

use super::Renderer;
use crate::{
    choice::Choice,
    files::Source,
    locale::tr,
    optics::lighting::{Shading, Specular},
    scene::{Mistake, Scene, ShadowMode},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Rival {
    /// Gouraud against per-pixel.
    Shading,
    /// Phong against Blinn.
    Specular,
    /// Ray-traced against planar.
    Shadows,
    Renderer,
    Mistake(Mistake),
    File(Source),
}

impl Rival {
    pub fn scene(&self, own: &Scene) -> Scene {
        fn other<T: PartialEq>(own: &mut T, first: T, second: T) {
            *own = if *own == first { second } else { first };
        }
        let mut scene = own.clone();
        match self {
            Self::Shading => other(&mut scene.lighting.model.shading, Shading::PerPixel, Shading::Gouraud),
            Self::Specular => other(&mut scene.lighting.model.specular, Specular::Blinn, Specular::Phong),
            Self::Shadows => other(&mut scene.shadows.mode, ShadowMode::RayTraced, ShadowMode::Planar),
            Self::Mistake(mistake) => scene.render.mistakes = scene.render.mistakes.toggled(*mistake),
            Self::Renderer | Self::File(_) => {}
        }
        scene
    }

    /// The GPU has one set of entities, so it serves only a rival that differs in its light model.
    pub fn renderer(&self, own: Renderer, scene: &Scene) -> Renderer {
        match (self, own) {
            (Self::Shading | Self::Specular, _) => own,
            (Self::Renderer, Renderer::Cpu) if scene.needs_cpu().is_none() => Renderer::Gpu,
            _ => Renderer::Cpu,
        }
    }

    /// What to call the scene's side, and the rival's.
    pub fn captions(&self, renderer: Renderer, own: &Scene, rival: &Scene) -> [String; 2] {
        let caption = |scene: &Scene, renderer: Renderer| match self {
            Self::Shading => scene.lighting.model.shading.label(),
            Self::Specular => scene.lighting.model.specular.label(),
            Self::Shadows => scene.shadows.mode.label(),
            Self::Renderer => renderer.label(),
            Self::Mistake(mistake) if scene.render.mistakes.has(*mistake) => mistake.title(),
            Self::Mistake(_) | Self::File(_) => tr("compare-correct"),
        };
        let other =
            if let Self::File(file) = self { file.file_name() } else { caption(rival, self.renderer(renderer, own)) };
        [caption(own, renderer), other]
    }
}

impl Renderer {
    pub fn label(self) -> String {
        tr(if self == Self::Gpu { "renderer-gpu" } else { "renderer-cpu" })
    }
}
