//! The pictures that the window shows: the scene's, another beside it, and their difference. Knows no egui.

mod comparison;
mod depth_view;
mod pane;
mod probing;
mod readback;
mod student_picture;

pub use comparison::{ComparedScene, Comparison};
pub use depth_view::{DepthMaps, DepthView};
pub use pane::{Pane, Panes};
pub use probing::Prober;
#[cfg(any(test, has_web_page))]
pub use probing::SharedProbe;
pub use readback::SplitNote;
#[cfg(has_web_page)]
pub use student_picture::DiagnosisRunner;
pub use student_picture::StudentPicture;

use super::prelude::*;

pub fn plugin(app: &mut App) {
    use ViewportSystems::*;
    let is_shown = |viewport: Res<Viewport>| !viewport.hidden && viewport.size.min_element() > 0;
    app.configure_sets(Update, (Compare, Read, Draw).chain().run_if(is_shown).in_set(AppSystems::Render));
    app.configure_sets(Update, (Read, Draw).run_if(resource_exists::<bevy::render::renderer::RenderDevice>));
    app.add_plugins((comparison::plugin, student_picture::plugin, probing::plugin, readback::plugin, pane::plugin));
    app.add_plugins(depth_view::plugin).init_resource::<Viewport>();
    app.add_observer(|_: On<SceneOpened>, mut viewport: ResMut<Viewport>| viewport.shows_difference = false);
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewportSystems {
    Compare,
    /// While last frame's pictures are still there.
    Read,
    Draw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Renderer {
    #[default]
    Gpu,
    Cpu,
}

#[derive(Resource, Default)]
pub struct Viewport {
    /// The user's choice, which holds unless the scene needs the CPU.
    pub renderer: Renderer,
    /// In physical pixels; zero until the panels have been laid out.
    pub size: UVec2,
    pub hidden: bool,
    pub shows_difference: bool,
    /// While it is set, the panes are drawn at this size, and brought into main memory.
    pub capture: Option<UVec2>,
}

impl Viewport {
    pub fn renderer_for(&self, resolved: &ResolvedScene) -> Renderer {
        if resolved.needs_cpu() { Renderer::Cpu } else { self.renderer }
    }
}
