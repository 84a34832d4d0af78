//! The cards that lie over the picture: help, a lesson, and problems.

use bevy_egui::egui::{self, Align2, Area, Grid, Label, Order, Rect, RichText, ScrollArea, Ui};

use crate::{
    diagnostic::{Diagnostic, Severity},
    locale::{Language, msg, tr, tr_help},
    scene::{Card, builtin},
    ui::{Action, Lab, theme, widgets},
};

const GAP: f32 = 10.0;
const HELP_ROOM: f32 = 240.0;
/// A longer lesson is shown page by page.
const PAGE_BYTES: usize = 12_000;
const STEERING_HELP: [&str; 5] = ["help-x", "help-y", "help-z", "help-turn", "help-tip"];
const GENERAL_HELP: [&str; 7] =
    ["help-pause", "help-step", "help-reset", "help-orbit", "help-pan", "help-zoom", "help-hide"];

pub fn show(ui: &Ui, lab: &mut Lab, room: Rect) {
    let room = room.shrink(GAP);
    // In a small window a card may lie over the side panel, where it would hide controls.
    if lab.shows_help() && (lab.desk.wants_help.is_some() || room.size().min_elem() > HELP_ROOM) {
        card(ui, "help", room, Align2::RIGHT_TOP, |ui| help(ui, lab));
    }
    if lab.scene.lesson != Default::default() {
        card(ui, "lesson", room, Align2::LEFT_BOTTOM, |ui| lesson(ui, lab, room));
    }
    if lab.recovery.offer.is_some() {
        card(ui, "recovery", room, Align2::CENTER_CENTER, |ui| recovery(ui, lab, room));
    }
    let lasting: Vec<Diagnostic> =
        lab.document.problems().into_iter().chain(lab.screen.reference().and_then(|it| it.problem.clone())).collect();
    if !(lasting.is_empty() && lab.document.notices.is_empty()) {
        card(ui, "problems", room, Align2::LEFT_TOP, |ui| problems(ui, lab, &lasting, room));
    }
}

fn card(ui: &Ui, name: &str, room: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area =
        Area::new(name.to_owned().into()).order(Order::Middle).pivot(corner).fixed_pos(corner.pos_in_rect(&room));
    let frame = if name == "help" { theme::card() } else { theme::card().fill(theme::BACKDROP) };
    area.fade_in(false).interactable(name != "help").show(ui.ctx(), |ui| frame.show(ui, contents));
}

fn help(ui: &mut Ui, lab: &Lab) {
    let steered = lab.assembly.has_steered();
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    Grid::new("keys").min_row_height(0.0).spacing([10.0, 1.0]).show(ui, |ui| {
        for key in STEERING_HELP.iter().filter(|_| steered).chain(&GENERAL_HELP) {
            ui.colored_label(theme::ACCENT, tr(key));
            ui.label(tr_help(key).unwrap_or_default());
            ui.end_row();
        }
    });
}

fn recovery(ui: &mut Ui, lab: &mut Lab, room: Rect) {
    let name = lab.recovery.offer.as_ref().map(|offer| crate::ui::name_of(&offer.target)).unwrap_or_default();
    ui.set_width((room.width() - 22.0).clamp(0.0, 340.0));
    ui.label(RichText::new(tr("recovery-title")).strong());
    ui.label(msg!("recovery-text", name = name).to_string());
    ui.add_space(4.0);
    widgets::from_right(ui, |ui| {
        if ui.add(theme::primary(tr("recovery-restore"))).clicked() {
            lab.act(Action::Restore);
        }
        if ui.button(tr("recovery-discard")).clicked() {
            lab.recovery.discard_offer();
        }
    });
}

fn page(text: &str, index: usize) -> &str {
    &text[text.floor_char_boundary(index * PAGE_BYTES)..text.floor_char_boundary((index + 1) * PAGE_BYTES)]
}

fn lesson(ui: &mut Ui, lab: &mut Lab, room: Rect) {
    let lesson = &lab.scene.lesson;
    let [first, second] = if Language::current() == Language::Chinese {
        [&lesson.chinese, &lesson.card]
    } else {
        [&lesson.card, &lesson.chinese]
    };
    let part = |get: fn(&Card) -> &str| {
        [first, second].map(get).into_iter().find(|text| !text.is_empty()).unwrap_or_default().trim()
    };
    let [title, text, task] = [part(|card| &card.title), part(|card| &card.text), part(|card| &card.task)];
    let next =
        builtin::LESSONS.map(builtin::source).into_iter().skip_while(|lesson| *lesson != lab.document.target).nth(1);

    ui.set_width((room.width() - 22.0).clamp(0.0, if lab.desk.folds_lesson { 300.0 } else { 900.0 }));
    widgets::from_right(ui, |ui| {
        let (symbol, key) = if lab.desk.folds_lesson { ("+", "show") } else { ("−", "hide") };
        lab.desk.folds_lesson ^= widgets::icon(ui, symbol, key).clicked();
        lab.desk.actions.extend(
            next.filter(|_| !lab.desk.folds_lesson && ui.button(tr("lesson-next")).clicked()).map(Action::Open),
        );
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(Label::new(RichText::new(widgets::brief(title)).heading().strong()).truncate())
        });
    });
    if !lab.desk.folds_lesson {
        let last_page = text.len().max(task.len()).saturating_sub(1) / PAGE_BYTES;
        let shown = &mut lab.desk.lesson_page;
        *shown = last_page.min(*shown);
        if last_page > 0 {
            ui.add(egui::Slider::new(shown, 0..=last_page).show_value(false).text(tr("lesson-page")));
        }
        let height = (room.height() - 80.0).clamp(20.0, 220.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.label(page(text, *shown));
            if !page(task, *shown).is_empty() {
                ui.colored_label(theme::ACCENT, format!("{} {}", tr("lesson-try"), page(task, *shown)));
            }
        });
    }
}

/// Lasting problems stay until they are mended, though they fold away; notices are dismissed.
fn problems(ui: &mut Ui, lab: &mut Lab, lasting: &[Diagnostic], room: Rect) {
    const MOST_SHOWN: usize = 50;
    let all = || lab.document.notices.iter().rev().chain(lasting);
    let title = RichText::new(format!("{} ({})", tr("problems"), all().count())).strong();
    let mut dismissed = false;
    // Named by what it holds, so that a new problem unfolds it.
    let header = egui::CollapsingHeader::new(title).id_salt(all().next().map(Diagnostic::headline)).default_open(true);
    ui.set_max_width((room.width() - 22.0).clamp(0.0, 540.0));
    header.show_unindented(ui, |ui| {
        let height = room.height() * 0.4;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| all().take(MOST_SHOWN).for_each(|one| problem(ui, one)));
        dismissed = !lab.document.notices.is_empty() && ui.button(tr("dismiss")).clicked();
    });
    if dismissed {
        lab.document.notices.clear();
    }
}

fn problem(ui: &mut Ui, problem: &Diagnostic) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let color = if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
    ui.add(Label::new(RichText::new(widgets::brief(&problem.headline())).color(color)).selectable(true));
    if let Some(location) = problem.location() {
        ui.add(Label::new(RichText::new(widgets::brief(&location)).small().weak()).selectable(true));
    }
    if let Some(place) = &problem.place {
        ui.add(
            Label::new(RichText::new(place.line_text.trim().chars().take(200).collect::<String>()).monospace())
                .truncate(),
        );
    }
    problem.cause.help().map(|help| ui.label(widgets::brief(&help)));
    ui.add_space(6.0);
}
