//! Runs the panels in bevy_egui's pass, and carries their wishes to the window.

use std::time::Instant;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::renderer::RenderAdapterInfo,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, EguiTextureHandle, egui};

use crate::{
    document::{Document, Recovery},
    files::Source,
    job::Waker,
    screen::Screen,
    settings::Settings,
    stage::{Spin, Staged, Steering},
    ui::{self, Action, Desk, Lab},
};

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None }).init_resource::<Desk>();
    app.add_systems(Startup, set_up)
        .add_systems(PreUpdate, (take_requests, time_frames))
        .add_systems(EguiPrimaryContextPass, show);
}

fn set_up(
    mut commands: Commands,
    mut desk: ResMut<Desk>,
    adapter: Res<RenderAdapterInfo>,
    window: Single<Entity, With<PrimaryWindow>>,
    _main_thread: bevy::ecs::system::NonSendMarker,
) {
    bevy::winit::WINIT_WINDOWS.with_borrow(|windows| {
        desk.system_dialog =
            windows.get_window(*window).map(|window| rfd::AsyncFileDialog::new().set_parent(&**window));
    });
    let [red, green, blue, _] = ui::BACKDROP.to_array();
    commands.insert_resource(ClearColor(Color::srgb_u8(red, green, blue)));
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    desk.readout.adapter.clone_from(&adapter.name);
}

fn take_requests(
    mut desk: ResMut<Desk>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut drops: MessageReader<FileDragAndDrop>,
) {
    desk.actions.extend(closes.read().map(|_| Action::Quit));
    desk.drops.add(drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(Source::disk(path_buf)),
        _ => None,
    }));
}

/// Only frames in a row count: the time after any other is mostly sleep.
fn time_frames(
    mut desk: ResMut<Desk>,
    (spin, steering, staged): (Res<Spin>, Res<Steering>, Res<Staged>),
    mut last: Local<Option<Instant>>,
) {
    let now = (spin.is_turning(&staged) || steering.is_active()).then(Instant::now);
    let seconds = std::mem::replace(&mut *last, now).zip(now).map(|(last, now)| (now - last).as_secs_f32());
    desk.readout.frame_seconds = seconds.map(|new| desk.readout.frame_seconds.map_or(new, |old| old.lerp(new, 0.1)));
}

fn show(
    mut contexts: EguiContexts,
    (mut document, mut screen, mut settings, mut desk): (
        ResMut<Document>,
        ResMut<Screen>,
        ResMut<Settings>,
        ResMut<Desk>,
    ),
    (mut spin, mut steering, staged, waker): (ResMut<Spin>, ResMut<Steering>, Res<Staged>, Res<Waker>),
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
    mut recovery: ResMut<Recovery>,
) -> Result {
    let pictures = screen.pictures().map(|image| Some(contexts.add_image(EguiTextureHandle::Weak(image?.id()))));
    let context = contexts.ctx_mut()?;
    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut lab = Lab {
        scene: (**document.scene()).clone(),
        document: &mut document,
        assembly: &staged,
        screen: &mut screen,
        spin: &mut spin,
        settings: &mut settings,
        desk: &mut desk,
        waker: &waker,
        recovery: &mut recovery,
        pictures,
    };
    ui::show(&mut egui::Ui::new(context.clone(), "root".into(), root), &mut lab);

    let title = lab.title();
    if window.title != title {
        window.title = title;
    }
    steering.blocked = desk.needs_keyboard;
    if desk.quits {
        recovery.forget();
        exit.write(AppExit::Success);
    }
    Ok(())
}
