//! Opens what the page's address asks for.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::RequestRedraw;

use crate::app::AppSystems;
use crate::app::document::Document;
use crate::app::ui::{Action, Tab};
use crate::app::viewport::{Prober, SharedProbe, Viewport};
use crate::app::world::Spin;
use crate::base::{Diagnostic, Result, Source, hold, msg};
use crate::scene::builtin;
use crate::scene::link::Link;

/// The name of the file in memory that holds the scene of a shared link.
const SHARED_FILE: &str = "shared.toml";
/// A link ends in zlib's checksum of its scene, which takes this many letters. They name the shared file's folder, so
/// that each shared lesson has its own progress.
const CHECKSUM_LETTERS: usize = 6;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, apply_address.run_if(resource_exists::<Address>).in_set(AppSystems::Play));
}

/// What the page's address asks for. The resource is removed once the view has been set up to match.
#[derive(Resource)]
pub struct Address {
    /// The file to open.
    pub target: Source,
    link: Link,
}

impl Address {
    /// Reads an address. `written` is the text of `?scene=`, and `path` is the path on the site that it leads to, which
    /// is empty if it leads to another site. `fragment` is the text after `#`. If there is one, it holds the scene.
    pub fn new(written: &str, path: &str, fragment: &str) -> Result<Self> {
        if fragment.is_empty() {
            return Ok(Self { target: named_scene(written, path)?, link: Link::default() });
        }
        let link = Link::read(fragment)?;
        let path = PathBuf::from(&fragment[fragment.len().saturating_sub(CHECKSUM_LETTERS)..]).join(SHARED_FILE);
        hold(path.clone(), link.scene.clone().into_bytes());
        Ok(Self { target: Source::Memory(path), link })
    }
}

/// The scene that `?scene=` names: a built-in one, or a file on the page's own site.
fn named_scene(written: &str, path: &str) -> Result<Source> {
    if written.is_empty() {
        return Ok(builtin::source(builtin::DEFAULT));
    }
    let is_plain_name = !written.contains(['.', '/']);
    if is_plain_name {
        return builtin::named(written);
    }
    if path.is_empty() {
        return Err(Diagnostic::new(written, msg!("other-site")));
    }
    Ok(Source::Disk(path.into()))
}

/// Sets the spin and the probe that a shared link asks for, as soon as the view has its final size.
fn apply_address(
    mut commands: Commands,
    address: Res<Address>,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut spin: ResMut<Spin>,
    mut prober: ResMut<Prober>,
    mut last_size: Local<UVec2>,
) {
    // The canvas takes a frame or two to reach its size.
    let was_resized = *last_size != viewport.size;
    *last_size = viewport.size;
    if was_resized || viewport.size.min_element() == 0 || viewport.hidden {
        commands.write_message(RequestRedraw);
        return;
    }

    commands.remove_resource::<Address>();
    if document.target != address.target {
        return;
    }
    if let Some([degrees, seconds]) = address.link.paused {
        *spin = Spin { degrees, seconds, paused: true };
    }
    if let Some([x, y, aspect_ratio]) = address.link.probe {
        prober.shared = Some(SharedProbe { place: Vec2::new(x, y), aspect_ratio });
        commands.write_message(Action::ShowTab(Tab::Probe));
    }
}
