//! Opens what the page's address asks for, keeps the address up to date, and makes the link that shares a scene.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::app::document::{Document, SceneAssets};
use crate::app::practice::CurrentRound;
use crate::app::ui::{Action, OpenDialog, ShareLink, Tab};
use crate::app::viewport::{Prober, SharedProbe, Viewport};
use crate::app::world::{ActiveScene, Spin};
use crate::app::{Activity, AppSystems, Notices};
use crate::base::machine::page;
use crate::base::{Diagnostic, Result, Source, hold, msg};
use crate::scene::link::Link;
use crate::scene::{ResolvedScene, builtin};

/// The name of the file in memory that holds the scene of a shared link.
const SHARED_FILE: &str = "shared.toml";
/// A link ends in a checksum of this many letters. It names the shared file's folder, so that each shared lesson has
/// its own progress.
const CHECKSUM_LETTERS: usize = 6;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, apply_address.run_if(resource_exists::<Address>).in_set(AppSystems::Play));
    app.add_systems(Last, keep_place.run_if(not(resource_exists::<Address>)));
    app.add_observer(share);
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

/// Writes the open scene or game into the address whenever another is opened, so that a reload comes back to it.
fn keep_place(
    document: Res<Document>,
    round: Option<Res<CurrentRound>>,
    mut last_place: Local<Option<(Source, String)>>,
) {
    let built_in_name = builtin::names().find(|name| builtin::source(name) == document.target);
    let query = match (&round, built_in_name, &document.target) {
        (Some(round), ..) => practice_query(round),
        (None, Some(name), _) if name != builtin::DEFAULT => format!("?scene={name}"),
        (None, _, Source::Disk(path)) => {
            format!("?scene={}", utf8_percent_encode(&path.to_string_lossy(), NON_ALPHANUMERIC))
        }
        // A file of the visitor's own has no address.
        _ => String::new(),
    };
    // The address that the page was opened with stays until then, since it may hold a whole scene.
    let place = (document.target.clone(), query);
    if last_place.replace(place.clone()).is_some_and(|last| last != place) {
        page::set_query(&place.1);
    }
}

fn practice_query(round: &CurrentRound) -> String {
    format!("?practice={}", round.game.code)
}

/// Shares the game, if one is being played, and otherwise the scene.
fn share(_: On<ShareLink>, mut commands: Commands, round: Option<Res<CurrentRound>>) {
    match round {
        Some(round) => drop(commands.write_message(OpenDialog::GameLink(page::link(&practice_query(&round))))),
        None => commands.run_system_cached(share_scene),
    }
}

/// Makes a link to the scene, with its probe and its spin, and opens the dialog that shows the link.
fn share_scene(
    document: Res<Document>,
    assets: Res<SceneAssets>,
    active: Res<ActiveScene>,
    spin: Res<Spin>,
    prober: Res<Prober>,
    viewport: Res<Viewport>,
    mut notices: ResMut<Notices>,
    mut dialogs: MessageWriter<OpenDialog>,
) {
    let (mut link, left_out) =
        Link::to_scene(&ResolvedScene::new(document.without_step_setup(&active.scene), &assets, Some(&active)));
    if prober.probe.as_ref().is_some_and(|probe| !probe.is_hidden) {
        let place = prober.place.clamp(Vec2::ZERO, Vec2::ONE);
        let aspect_ratio = viewport.size.x as f32 / viewport.size.y.max(1) as f32;
        link.probe = Some([place.x, place.y, aspect_ratio]);
    }
    // A probe's numbers belong to one moment, so a link with a probe opens paused.
    if spin.paused || link.probe.is_some() {
        link.paused = Some([spin.degrees, spin.seconds]);
    }

    if let Some(fragment) = notices.unless_failed(Activity::Sharing, Some(link.fragment())) {
        dialogs.write(OpenDialog::Link { address: page::link(&format!("#{fragment}")), left_out });
    }
}
