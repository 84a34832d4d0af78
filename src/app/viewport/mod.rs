//! Makes the pictures that the window shows: the scene's, another beside it, and their difference.
//!
//! Nothing here uses egui. The `ui` folder puts the pictures on the screen.

mod comparison;
mod cpu_drawing;
mod depth_view;
mod drawing;
mod glsl_review;
mod pane;
mod probing;
mod readback;
mod student_picture;

use std::time::Duration;

use bevy::render::renderer::RenderDevice;
pub use comparison::{ComparedScene, Comparison};
pub use depth_view::{DepthMaps, DepthView};
#[cfg(has_web_page)]
pub use glsl_review::ReviewRunner;
pub use glsl_review::{GlslReview, LineValues};
pub use pane::{Pane, Panes};
#[cfg(any(test, has_web_page))]
pub use probing::SharedProbe;
pub use probing::{Click, Prober};
pub use readback::SplitNote;
#[cfg(has_web_page)]
pub use student_picture::DiagnosisRunner;
pub use student_picture::StudentPicture;

use super::prelude::*;

/// A scene counts as at rest when it has not changed for this long. Slow work waits until then.
const REST_TIME: Duration = Duration::from_millis(150);

pub fn plugin(app: &mut App) {
    use ViewportSystems::*;
    app.configure_sets(Update, (Compare, Read, Draw).chain().run_if(is_shown).in_set(AppSystems::Render));
    app.configure_sets(Update, (Read, Draw).run_if(resource_exists::<RenderDevice>));
    app.add_plugins((comparison::plugin, student_picture::plugin, probing::plugin, readback::plugin, drawing::plugin));
    app.add_plugins((depth_view::plugin, glsl_review::plugin)).init_resource::<Viewport>();
    app.add_observer(hide_difference);
}

fn is_shown(viewport: Res<Viewport>) -> bool {
    !viewport.hidden && viewport.size.min_element() > 0
}

fn hide_difference(_: On<SceneOpened>, mut viewport: ResMut<Viewport>) {
    viewport.shows_difference = false;
}

/// The stages of [`AppSystems::Render`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewportSystems {
    /// The panes are set up for the chosen comparison.
    Compare,
    /// The last frame's pictures are read, before new ones replace them.
    Read,
    /// New pictures are requested and drawn.
    Draw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Renderer {
    #[default]
    Gpu,
    Cpu,
}

impl Renderer {
    /// The renderer's name in the user's language.
    pub fn label(self) -> String {
        match self {
            Self::Gpu => tr("renderer-gpu"),
            Self::Cpu => tr("renderer-cpu"),
        }
    }
}

/// The area of the window that shows the scene, and the user's choices for it.
#[derive(Resource, Default)]
pub struct Viewport {
    /// The renderer that the user has chosen. It is used unless the scene needs the CPU.
    pub renderer: Renderer,
    /// The size in physical pixels. It is zero until the panels have been laid out.
    pub size: UVec2,
    /// The screen's scale, which is 2 or more on a HiDPI screen.
    pub pixels_per_point: f32,
    /// While this is true, nothing is drawn.
    pub hidden: bool,
    /// Whether the difference between the two sides of a comparison is shown.
    pub shows_difference: bool,
    /// The size of a picture that is being exported. While it is set, the panes are drawn at this size, and copied to
    /// main memory.
    pub capture: Option<UVec2>,
}

impl Viewport {
    /// The renderer that draws a scene: the user's choice, or the CPU if the scene needs that.
    pub fn renderer_for(&self, resolved: &ResolvedScene) -> Renderer {
        if resolved.needs_cpu() { Renderer::Cpu } else { self.renderer }
    }
}
