//! The cards that lie over the picture: help, a lesson, and problems.

use bevy_egui::egui::{self, Align2, Area, Grid, Label, Order, Rect, RichText, ScrollArea, Ui};

use crate::app::document::{self, Document, LessonFolder, Recovery};
use crate::app::prelude::*;
use crate::app::ui::{Action, UiState, name_of, run, theme, widgets};
use crate::app::viewport::{Comparison, StudentPicture};
use crate::base::{Severity, tr_help};

const GAP: f32 = 10.0;
const HELP_ROOM: f32 = 240.0;
/// A longer lesson is shown page by page.
const PAGE_BYTES: usize = 12_000;
const STEERING_HELP: [&str; 5] = ["help-x", "help-y", "help-z", "help-turn", "help-tip"];
const GENERAL_HELP: [&str; 7] =
    ["help-pause", "help-step", "help-reset", "help-orbit", "help-pan", "help-zoom", "help-hide"];

#[derive(Resource, Default)]
pub struct LessonCard {
    is_folded: bool,
    page: usize,
}

pub fn show(world: &mut World, ui: &mut Ui) {
    if !world.resource::<UiState>().is_embedded {
        run(world, ui, help);
        run(world, ui, lesson);
        run(world, ui, recovery);
    }
    let mut lasting = world.run_system_cached(document::problems).unwrap_or_default();
    lasting.extend(world.get_resource::<StudentPicture>().and_then(|student_picture| student_picture.problem.clone()));
    let mut notices = world.resource_mut::<Notices>();
    notices.dismissed.retain(|dismissed| lasting.contains(dismissed));
    if notices.iter().next().is_some() || lasting.iter().any(|problem| !notices.dismissed.contains(problem)) {
        card(ui, "problems", Align2::LEFT_TOP, |ui, room| problems(ui, &mut notices, &lasting, room));
    }
}

fn card(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui, Rect)) {
    let room = ui.max_rect().shrink(GAP);
    let area =
        Area::new(name.to_owned().into()).order(Order::Middle).pivot(corner).fixed_pos(corner.pos_in_rect(&room));
    let frame = if name == "help" { theme::card() } else { theme::card().fill(theme::BACKDROP) };
    area.fade_in(false).interactable(name != "help").show(ui.ctx(), |ui| frame.show(ui, |ui| contents(ui, room)));
}

/// `wanted` is None until the user has said.
fn help(
    InMut(ui): InMut<Ui>,
    (active, comparison): (Res<ActiveScene>, Res<Comparison>),
    mut actions: MessageReader<Action>,
    mut wanted: Local<Option<bool>>,
) {
    // Unasked, it shows only where there is something to steer, and no lesson, comparison or panel to hide.
    let (steered, has_room) = (active.has_steered(), ui.max_rect().size().min_elem() > HELP_ROOM);
    let unasked = steered && has_room && active.scene.lesson == default() && *comparison == Comparison::None;
    for action in actions.read() {
        match action {
            Action::ToggleHelp => *wanted = Some(!wanted.unwrap_or(unasked)),
            Action::Open(_) | Action::New => _ = wanted.take_if(|wanted| *wanted),
            _ => {}
        }
    }
    if wanted.unwrap_or(unasked) {
        card(ui, "help", Align2::RIGHT_TOP, |ui, _| keys(ui, steered));
    }
}

fn keys(ui: &mut Ui, steered: bool) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    Grid::new("keys").min_row_height(0.0).spacing([10.0, 1.0]).show(ui, |ui| {
        for key in STEERING_HELP.iter().filter(|_| steered).chain(&GENERAL_HELP) {
            ui.colored_label(theme::ACCENT, tr(key));
            ui.label(tr_help(key).unwrap_or_default());
            ui.end_row();
        }
    });
}

fn recovery(InMut(ui): InMut<Ui>, mut recovery: ResMut<Recovery>, mut actions: MessageWriter<Action>) {
    let Some(name) = recovery.offer.as_ref().map(|offer| name_of(&offer.target)) else { return };
    card(ui, "recovery", Align2::CENTER_CENTER, |ui, room| {
        ui.set_width((room.width() - 22.0).clamp(0.0, 340.0));
        ui.label(RichText::new(tr("recovery-title")).strong());
        ui.label(msg!("recovery-text", name = name).to_string());
        ui.add_space(4.0);
        widgets::row_from_right(ui, |ui| {
            // The card takes no focus, since the scene can be played behind it.
            let is_entered = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
                && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.add(theme::primary(tr("recovery-restore"))).clicked() || is_entered {
                actions.write(Action::Restore);
            }
            if ui.button(tr("recovery-discard")).clicked() {
                recovery.discard_offer();
            }
        });
    });
}

fn page(text: &str, index: usize) -> &str {
    &text[text.floor_char_boundary(index * PAGE_BYTES)..text.floor_char_boundary((index + 1) * PAGE_BYTES)]
}

fn lesson(
    InMut(ui): InMut<Ui>,
    (active, document, mut state): (Res<ActiveScene>, Res<Document>, ResMut<LessonCard>),
    lesson_folder: Res<LessonFolder>,
    mut actions: MessageWriter<Action>,
) {
    let lesson = &active.scene.lesson;
    if *lesson == default() {
        return;
    }
    let [title, text, task] = [lesson.part(|it| &it.title), lesson.part(|it| &it.text), lesson.part(|it| &it.task)];
    let [previous, next] = lesson_folder.neighbours(document.source());

    card(ui, "lesson", Align2::LEFT_BOTTOM, |ui, room| {
        ui.set_width((room.width() - 22.0).clamp(0.0, if state.is_folded { 300.0 } else { 900.0 }));
        widgets::row_from_right(ui, |ui| {
            let (symbol, key) = if state.is_folded { ("+", "show") } else { ("−", "hide") };
            state.is_folded ^= widgets::icon(ui, symbol, key).clicked();
            for (file, key) in [(next, "lesson-next"), (previous, "lesson-previous")] {
                actions
                    .write_batch(file.filter(|_| !state.is_folded && ui.button(tr(key)).clicked()).map(Action::open));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(RichText::new(widgets::shortened(title)).heading().strong()).truncate())
            });
        });
        if !state.is_folded {
            let last_page = text.len().max(task.len()).saturating_sub(1) / PAGE_BYTES;
            let shown = &mut state.page;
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
    });
}

/// `lasting` problems that are dismissed wait in the status line until they are fixed.
fn problems(ui: &mut Ui, notices: &mut Notices, lasting: &[Diagnostic], room: Rect) {
    const MOST_SHOWN: usize = 50;
    let all = || notices.iter().chain(lasting.iter().filter(|problem| !notices.dismissed.contains(problem)));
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
        dismissed = ui.button(tr("dismiss")).clicked();
    });
    if dismissed {
        notices.dismiss(lasting.into());
    }
}

fn problem(ui: &mut Ui, problem: &Diagnostic) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let color = if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
    ui.add(Label::new(RichText::new(widgets::shortened(&problem.headline())).color(color)).selectable(true));
    if let Some(location) = problem.location() {
        ui.add(Label::new(RichText::new(widgets::shortened(&location)).small().weak()).selectable(true));
    }
    if let Some(place) = &problem.place {
        ui.add(
            Label::new(RichText::new(place.line_text.trim().chars().take(200).collect::<String>()).monospace())
                .truncate(),
        );
    }
    problem.cause.help().map(|help| ui.label(widgets::shortened(&help)));
    ui.add_space(6.0);
}
