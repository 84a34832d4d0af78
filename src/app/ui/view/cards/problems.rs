//! The card that lists errors and warnings.

use bevy_egui::egui::{CollapsingHeader, Label, RichText, ScrollArea, Ui};

use crate::app::document;
use crate::app::prelude::*;
use crate::app::ui::{theme, widgets};
use crate::app::viewport::StudentPicture;
use crate::base::Severity;

/// The list takes at most this share of the height of the panel or the view.
const HEIGHT_SHARE: f32 = 0.3;
/// Further problems are counted in the title, but not listed.
const MAX_LISTED: usize = 50;
/// Only this many characters of a faulty line are quoted.
const MAX_QUOTED_CHARS: usize = 200;

/// The problems that hold until the user fixes them. One that is dismissed waits in the status line.
fn lasting(world: &mut World) -> Vec<Diagnostic> {
    let mut lasting = world.run_system_cached(document::problems).unwrap_or_default();
    if let Some(student_picture) = world.get_resource::<StudentPicture>() {
        lasting.extend(student_picture.problem.clone());
    }
    lasting
}

/// The notices, and the lasting problems that have not been dismissed.
pub fn current(world: &mut World) -> Vec<Diagnostic> {
    let lasting = lasting(world);
    let mut notices = world.resource_mut::<Notices>();
    notices.dismissed.retain(|dismissed| lasting.contains(dismissed));
    let not_dismissed = lasting.iter().filter(|problem| !notices.dismissed.contains(problem));
    notices.iter().chain(not_dismissed).cloned().collect()
}

/// Lists one or more problems. `room_height` is the height of the panel or the view that the card is in.
pub fn show(world: &mut World, ui: &mut Ui, problems: &[Diagnostic], room_height: f32) {
    let title = RichText::new(format!("{} ({})", tr("problems"), problems.len())).strong();
    // The header takes its id from the first problem, so that a new problem unfolds it.
    let header = CollapsingHeader::new(title).id_salt(problems[0].headline()).default_open(true);
    let height = room_height * HEIGHT_SHARE;

    header.show_unindented(ui, |ui| {
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for problem in problems.iter().take(MAX_LISTED) {
                describe(ui, problem);
            }
        });
        if ui.button(tr("dismiss")).clicked() {
            let lasting = lasting(world);
            world.resource_mut::<Notices>().dismiss(lasting);
        }
    });
}

fn describe(ui: &mut Ui, problem: &Diagnostic) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let color = theme::ink(ui, if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING });
    ui.add(Label::new(RichText::new(widgets::shortened(&problem.headline())).color(color)).selectable(true));
    if let Some(location) = problem.location() {
        ui.add(Label::new(RichText::new(widgets::shortened(&location)).small().weak()).selectable(true));
    }
    if let Some(place) = &problem.place {
        let quote: String = place.line_text.trim().chars().take(MAX_QUOTED_CHARS).collect();
        ui.add(Label::new(RichText::new(quote).monospace()).truncate());
    }
    if let Some(help) = problem.cause.help() {
        ui.label(widgets::shortened(&help));
    }
    ui.add_space(6.0);
}
