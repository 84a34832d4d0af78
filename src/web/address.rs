//! What the page's address asks for, and the making of a link to share.

use bevy::prelude::*;

use crate::app::ui::{Action, Tab};
use crate::app::viewport::{Prober, SharedProbe, Viewport};
use crate::app::world::{ActiveScene, Spin};
use crate::app::{Activity, AppSystems, Notices, document::Document};
use crate::base::{Diagnostic, Result, Source, hold, machine::page, msg};
use crate::scene::{builtin, link::Link};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (share, arrive.run_if(resource_exists::<Address>)).in_set(AppSystems::Play));
}

/// It is a resource until the view is as it asks.
#[derive(Resource)]
pub struct Address {
    pub target: Source,
    link: Link,
}

impl Address {
    /// `path` is empty where `written` leads to another site.
    pub fn new(written: &str, path: &str, fragment: &str) -> Result<Self> {
        let link = if fragment.is_empty() { Link::default() } else { Link::read(fragment)? };
        let target = match written {
            _ if !fragment.is_empty() => {
                hold("shared.toml".into(), link.scene.clone().into_bytes());
                Source::Memory("shared.toml".into())
            }
            "" => builtin::source(builtin::DEFAULT),
            name if !name.contains(['.', '/']) => builtin::named(name)?,
            _ if path.is_empty() => return Err(Diagnostic::new(written, msg!("other-site"))),
            _ => Source::Disk(path.into()),
        };
        Ok(Self { target, link })
    }
}

fn arrive(
    mut commands: Commands,
    (address, document, viewport): (Res<Address>, Res<Document>, Res<Viewport>),
    (mut spin, mut prober): (ResMut<Spin>, ResMut<Prober>),
    mut settled: Local<UVec2>,
) {
    // The canvas takes a frame or two to reach its size.
    if std::mem::replace(&mut *settled, viewport.size) != viewport.size
        || viewport.size.min_element() == 0
        || viewport.hidden
    {
        commands.write_message(bevy::window::RequestRedraw);
        return;
    }
    commands.remove_resource::<Address>();
    if document.target != address.target {
        return;
    }
    if let Some([degrees, seconds]) = address.link.paused {
        *spin = Spin { degrees, seconds, paused: true };
    }
    if let Some([x, y, shape]) = address.link.probe {
        prober.shared = Some(SharedProbe { place: Vec2::new(x, y), shape });
        commands.write_message(Action::ShowTab(Tab::Probe));
    }
}

fn share(
    (mut commands, mut actions, mut notices): (Commands, MessageReader<Action>, ResMut<Notices>),
    (active, spin, prober, viewport): (Res<ActiveScene>, Res<Spin>, Res<Prober>, Res<Viewport>),
) {
    if actions.read().filter(|action| **action == Action::Share).count() > 0 {
        let (mut link, left_out) = Link::to_scene(&active);
        let (place, shape) =
            (prober.place.clamp(Vec2::ZERO, Vec2::ONE), viewport.size.x as f32 / viewport.size.y.max(1) as f32);
        link.probe = prober.probe.as_ref().filter(|probe| !probe.is_hidden).map(|_| [place.x, place.y, shape]);
        // A probe means one moment.
        link.paused = (spin.paused || link.probe.is_some()).then_some([spin.degrees, spin.seconds]);
        if let Some(fragment) = notices.unless_failed(Activity::Sharing, Some(link.fragment())) {
            commands.write_message(Action::ShowLink(page::link(&fragment), left_out));
        }
    }
}
