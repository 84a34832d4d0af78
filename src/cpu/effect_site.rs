//! Decides which of the mistakes' effects apply at a step of the renderer.

use super::Tracer;
use super::hit_buffer::PathVertex;
use crate::optics::lighting::LightKind;
use crate::optics::mistakes::Scope;

/// What a step of the renderer is working on. A mistake may be limited to one kind of light, one shape, or mirrors.
#[derive(Clone, Copy, Default)]
pub struct EffectSite {
    pub light: Option<LightKind>,
    /// The shape's name in scene files.
    pub shape: &'static str,
    /// Whether the point was found by a reflected or refracted ray, and not by a camera ray.
    pub is_mirrored: bool,
}

impl EffectSite {
    pub fn is_in(self, scope: Scope) -> bool {
        match scope {
            Scope::Everywhere => true,
            Scope::Light(kind) => self.light == Some(kind),
            Scope::Shape(shape) => self.shape == shape,
            Scope::Mirrors => self.is_mirrored,
        }
    }
}

/// Iterates over one kind of effect. For example, `effects!(tracer, Normal, site)` gives the function of each
/// `Effect::Normal` whose scope includes the site.
///
/// It is a macro because each variant of `Effect` holds a function of another type. The site is computed only if there
/// is such an effect.
macro_rules! effects {
    ($tracer:expr, $step:ident, $site:expr) => {
        $tracer.effects.iter().filter_map(|(scope, effect)| match effect {
            $crate::optics::mistakes::Effect::$step(change) if $site.is_in(*scope) => Some(change),
            _ => None,
        })
    };
}
pub(super) use effects;

impl Tracer<'_> {
    /// The site of a step that works on a path vertex, and perhaps on one light.
    pub(super) fn effect_site(&self, vertex: &PathVertex, light_index: Option<usize>) -> EffectSite {
        EffectSite {
            light: light_index.map(|index| self.resolved.lights[index].1.kind),
            shape: self.instance(&vertex.hit).body.shape,
            is_mirrored: vertex.view_position.is_none(),
        }
    }
}
