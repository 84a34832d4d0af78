//! What the page tells the app, and what the app tells the page.

use std::sync::Mutex;

use bevy::{diagnostic::FrameCount, prelude::*};
use bevy_egui::EguiContext;
use wasm_bindgen::prelude::*;

use super::address::Address;
use crate::app::ui::{Action, ActiveDialog, Drops, Tab};
use crate::app::viewport::{Comparison, Prober, StudentPicture};
use crate::app::{Notices, document};
use crate::base::machine::{self, page};
use crate::base::{Diagnostic, Source, locked, wake};
use crate::scene::schema::FileKind;

enum Arrival {
    Dropped(Vec<Source>),
    Pasted(Vec<Source>),
}

static ARRIVALS: Mutex<Vec<Arrival>> = Mutex::new(Vec::new());

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, take_arrivals);
    app.add_systems(Last, (describe_window, tell_of_dialog, document::problems.pipe(announce)));
}

#[wasm_bindgen(js_name = wake)]
pub fn wake_from_page() {
    wake();
}

fn tell_of_dialog(dialog: Res<ActiveDialog>, mut was_open: Local<bool>) {
    if dialog.is_some() != *was_open {
        *was_open = dialog.is_some();
        page::set_asking(dialog.is_some());
    }
}

#[wasm_bindgen(js_name = takeFiles)]
pub fn take_files(parcel: JsValue, were_pasted: bool) {
    let files = machine::take_in(parcel.into());
    locked(&ARRIVALS).push(if were_pasted { Arrival::Pasted(files) } else { Arrival::Dropped(files) });
    wake();
}

fn take_arrivals(mut drops: ResMut<Drops>, mut actions: MessageWriter<Action>) {
    for arrival in std::mem::take(&mut *locked(&ARRIVALS)) {
        match arrival {
            Arrival::Pasted(ref files)
                if let [picture] = &files[..]
                    && FileKind::of(picture) == FileKind::Image =>
            {
                actions
                    .write_batch([Action::ShowTab(Tab::Compare), Action::Compare(Comparison::File(picture.clone()))]);
            }
            Arrival::Dropped(files) | Arrival::Pasted(files) => drops.add(files),
        }
    }
}

fn describe_window(
    (window, mut context): (Single<&Window>, Single<&mut EguiContext>),
    (frames, address): (Res<FrameCount>, Option<Res<Address>>),
    mut told: Local<(String, bool, bool)>,
) {
    /// By then the scene's meshes have reached the GPU.
    const FIRST_PICTURE: u32 = 5;
    let now =
        (window.title.clone(), context.get_mut().text_edit_focused(), frames.0 >= FIRST_PICTURE && address.is_none());
    let (title, is_typing, is_shown) = std::mem::replace(&mut *told, now.clone());
    (title != now.0).then(|| page::set_title(&now.0));
    (is_typing != now.1).then(|| page::set_typing(now.1));
    (is_shown != now.2).then(page::shown);
    (!now.2).then(wake);
}

fn announce(
    In(problems): In<Vec<Diagnostic>>,
    (notices, student_picture, prober): (Res<Notices>, Option<Res<StudentPicture>>, Res<Prober>),
    mut told: Local<String>,
) {
    let student_picture = student_picture.as_deref();
    let problems = notices.iter().chain(&problems).chain(student_picture.and_then(|it| it.problem.as_ref())).take(8);
    let mut lines: Vec<String> = problems.map(Diagnostic::headline).collect();
    if let Some(diagnosis) = student_picture.and_then(|it| it.diagnosis.as_ref()) {
        lines.push(diagnosis.summary().to_string());
        lines.extend(
            diagnosis.causes.iter().map(|cause| cause.title()).chain(diagnosis.findings.iter().map(|it| it.sentence())),
        );
    }
    lines.extend(prober.probe.as_ref().map(|probe| probe.headline().to_string()));
    let text = lines.join("\n");
    if *told != text {
        page::announce(&text);
        *told = text;
    }
}
