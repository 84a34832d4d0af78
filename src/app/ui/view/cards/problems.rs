//! The card that lists errors and warnings.

use bevy_egui::egui::{Align2, CollapsingHeader, Label, Rect, RichText, ScrollArea, Ui};

use super::{Card, content_width};
use crate::app::document;
use crate::app::prelude::*;
use crate::app::ui::{theme, widgets};
use crate::app::viewport::StudentPicture;
use crate::base::Severity;

const CARD: Card = Card { name: "problems", corner: Align2::LEFT_TOP, is_see_through: false };
const MAX_WIDTH: f32 = 540.0;
/// The list takes at most this share of the view's height.
const HEIGHT_SHARE: f32 = 0.4;
/// Further problems are counted in the title, but not listed.
const MAX_LISTED: usize = 50;
/// Only this many characters of a faulty line are quoted.
const MAX_QUOTED_CHARS: usize = 200;

/// Shows the notices, and the lasting problems, which hold until the user fixes them. A lasting problem that is
/// dismissed waits in the status line.
pub fn show(world: &mut World, ui: &mut Ui) {
    let mut lasting = world.run_system_cached(document::problems).unwrap_or_default();
    if let Some(student_picture) = world.get_resource::<StudentPicture>() {
        lasting.extend(student_picture.problem.clone());
    }
    let mut notices = world.resource_mut::<Notices>();
    notices.dismissed.retain(|dismissed| lasting.contains(dismissed));

    let not_dismissed = lasting.iter().filter(|problem| !notices.dismissed.contains(problem));
    let problems: Vec<&Diagnostic> = notices.iter().chain(not_dismissed).collect();
    if problems.is_empty() {
        return;
    }
    let mut is_dismissed = false;
    CARD.show(ui, |ui, room| is_dismissed = list(ui, &problems, room));
    if is_dismissed {
        notices.dismiss(lasting);
    }
}

/// Lists one or more problems, and returns whether the user has dismissed them.
fn list(ui: &mut Ui, problems: &[&Diagnostic], room: Rect) -> bool {
    let title = RichText::new(format!("{} ({})", tr("problems"), problems.len())).strong();
    // The header takes its id from the first problem, so that a new problem unfolds it.
    let header = CollapsingHeader::new(title).id_salt(problems[0].headline()).default_open(true);
    let height = room.height() * HEIGHT_SHARE;

    let mut is_dismissed = false;
    ui.set_max_width(content_width(room, MAX_WIDTH));
    header.show_unindented(ui, |ui| {
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for problem in problems.iter().take(MAX_LISTED) {
                describe(ui, problem);
            }
        });
        is_dismissed = ui.button(tr("dismiss")).clicked();
    });
    is_dismissed
}

fn describe(ui: &mut Ui, problem: &Diagnostic) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let color = if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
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
