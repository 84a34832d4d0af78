//! Runs the panels in bevy_egui's pass, and joins them to the window.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::window::{PrimaryWindow, WindowCloseRequested};
use bevy::{ecs::system::NonSendMarker, render::renderer::RenderAdapterInfo, winit::WINIT_WINDOWS};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, egui};

use crate::app::document::{CurrentScene, Document};
use crate::app::ui::{self, Action, Drops, Readout, SystemDialog};
use crate::app::world::{Spin, Steering};
use crate::{
    app::prelude::*,
    base::{FileDialog, Instant, machine},
};

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None }).add_systems(EguiPrimaryContextPass, show);
    app.add_systems(Startup, set_up).add_systems(PreUpdate, (take_requests, time_frames));
}

fn set_up(
    mut commands: Commands,
    adapter: Res<RenderAdapterInfo>,
    window: Single<Entity, With<PrimaryWindow>>,
    _: NonSendMarker,
) {
    let dialog = WINIT_WINDOWS.with_borrow(|all| {
        let window = all.get_window(*window)?;
        window.set_window_icon(icon());
        Some(FileDialog::over(window))
    });
    let [red, green, blue, _] = ui::BACKDROP.to_array();
    commands.insert_resource(SystemDialog(dialog));
    commands.insert_resource(Readout { adapter: adapter.name.clone(), frame_seconds: None });
    commands.insert_resource(ClearColor(Color::srgb_u8(red, green, blue)));
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}

/// For Windows and X11. macOS takes the bundle's, and a page has its own.
fn icon() -> Option<winit::window::Icon> {
    let pixels = crate::scene::import::image::decode(machine::embedded("icon/icon.png".as_ref())?).ok()?;
    winit::window::Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height()).ok()
}

fn take_requests(
    (mut closes, mut dropped): (MessageReader<WindowCloseRequested>, MessageReader<FileDragAndDrop>),
    (mut actions, mut drops): (MessageWriter<Action>, ResMut<Drops>),
) {
    actions.write_batch(closes.read().map(|_| Action::Quit));
    drops.add(dropped.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(Source::disk(path_buf)),
        _ => None,
    }));
}

/// Only frames in a row count: the time after any other is mostly sleep.
fn time_frames(
    mut readout: ResMut<Readout>,
    (spin, steering, active): (Res<Spin>, Res<Steering>, Res<ActiveScene>),
    mut last: Local<Option<Instant>>,
) {
    let now = (spin.is_turning(&active) || steering.is_active()).then(Instant::now);
    let seconds = std::mem::replace(&mut *last, now).zip(now).map(|(last, now)| (now - last).as_secs_f32());
    readout.frame_seconds = seconds.map(|new| readout.frame_seconds.map_or(new, |old| old.lerp(new, 0.1)));
}

fn show(world: &mut World) -> Result<(), BevyError> {
    let context = world.run_system_cached(|mut context: Single<&mut EguiContext>| context.get_mut().clone())?;
    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    ui::show(world, &mut egui::Ui::new(context, "root".into(), root));
    Ok(world.run_system_cached(show_title)?)
}

fn show_title(document: Res<Document>, scene: Res<CurrentScene>, window: Single<&mut Window>) {
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(ui::title(document, scene));
}
