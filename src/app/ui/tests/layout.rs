//! The interface stays usable in a small window, at a large zoom, and with a huge text.

use egui_kittest::Node;

use super::*;
use crate::app::settings::Settings;
use crate::app::ui::{Tab, UiState};
use crate::base::Language;

fn controls(window: &TestWindow) -> Vec<Node<'_>> {
    let is_control =
        |role| matches!(role, Role::Button | Role::SpinButton | Role::CheckBox | Role::ComboBox | Role::RadioButton);
    window.harness.query_all_by(move |node| is_control(node.role())).collect()
}

/// Checks that no control is beyond the window's left, right or top edge. One that is too low is in a list that
/// scrolls.
fn assert_controls_fit(window: &TestWindow, case: &str) {
    let room = window.harness.ctx.content_rect().expand(1.0);
    for control in controls(window) {
        let rect = control.rect();
        let fits = room.left() <= rect.left() && rect.right() <= room.right() && rect.top() >= room.top();
        assert!(fits, "{case}: {:?} is at {rect}", control.accesskit_node().label());
    }
}

fn assert_tabs_fit(window: &mut TestWindow, case: &str) {
    let first_tab = window.control(&Tab::ALL[0].label()).rect();
    for tab in Tab::ALL {
        let case = format!("the {tab:?} tab in {case}");
        window.click(&[&tab.label()]);
        assert_eq!(window.get::<UiState>().tab, tab, "{case}");
        if tab == Tab::Probe {
            // This tab has no controls until a pixel has been probed.
            window.click(&[&tr("picture")]);
            window.until(|window| window.get::<Prober>().probe.is_some());
        }

        // The menu bar and the row of tabs are always there, so only the controls below that row count.
        let is_in_tab = |rect: egui::Rect| rect.top() >= first_tab.bottom() && rect.center().x >= first_tab.left();
        assert!(controls(window).iter().any(|control| is_in_tab(control.rect())), "{case} has no control");
        assert_controls_fit(window, &case);
        window.press(Modifiers::NONE, Key::Escape);
    }
}

fn assert_menus_fit(window: &mut TestWindow, case: &str) {
    for key in ["menu-file", "menu-view"] {
        let case = format!("{key} in {case}");
        let count_while_closed = controls(window).len();
        // In a narrow bar, the menus are all inside one.
        if window.harness.query_by_label(&tr("menu-all")).is_some() {
            window.click(&[&tr("menu-all")]);
        }
        window.click(&[&tr(key)]);
        assert!(controls(window).len() > count_while_closed, "{case} has no control");
        assert_controls_fit(window, &case);
        window.press(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn every_control_can_be_reached_in_a_small_or_enlarged_window() {
    for language in Language::ALL {
        for (size, scale) in [([1024.0, 640.0], 1.0), ([1024.0, 640.0], 2.0), ([1366.0, 700.0], 2.0)] {
            let mut window = TestWindow::room();
            let mut settings = window.world().resource_mut::<Settings>();
            settings.language = Some(language);
            settings.ui_scale = scale;
            window.harness.set_size(size.into());
            window.settle();

            let case = format!("{} at {size:?} × {scale}", language.own_name());
            assert_tabs_fit(&mut window, &case);
            assert_menus_fit(&mut window, &case);
        }
    }
}

#[test]
fn only_a_page_of_a_huge_text_is_laid_out() {
    let huge = "字 word ".repeat(150_000);
    let text = format!("lesson = {{ title = '{huge}', text = '{huge}' }}");
    let mut window = TestWindow::open(&Folder::new().write("a.toml", text));
    window.click(&["Scene", "Lesson card"]);

    let shown_texts = window.harness.query_all_by(|_| true).filter_map(|node| node.value());
    let shown_bytes: usize = shown_texts.map(|text| text.len()).sum();
    assert!((10_000..100_000).contains(&shown_bytes), "{shown_bytes}");
}

const PHONE: [f32; 2] = [390.0, 760.0];

#[test]
fn on_a_phone_the_panel_is_below_the_picture_and_folds() {
    let mut window = TestWindow::sized(builtin::DEFAULT, PHONE);
    let picture = |window: &TestWindow| window.harness.get_by_label("Picture").rect();
    let open = picture(&window);
    assert!(open.width() > 0.9 * window.harness.ctx.content_rect().width());
    assert!(window.control("Material").rect().top() >= open.bottom());
    assert_tabs_fit(&mut window, "a phone");

    window.click(&["Fold the panel"]);
    assert!(picture(&window).height() > 1.5 * open.height());
    window.click(&["Light"]);
    assert_eq!(picture(&window), open);
}

#[test]
fn hidden_panels_come_back_without_a_keyboard() {
    let mut window = TestWindow::sized(builtin::DEFAULT, PHONE);
    window.click(&["Menu", "View", "Hide the panels"]);
    assert!(!window.shows("Material"));
    window.click(&["Show the panels"]);
    assert!(window.shows("Material"));
}

#[test]
fn a_lesson_and_a_round_fit_a_phone_and_a_projector_in_both_languages() {
    for language in Language::ALL {
        for (size, scale) in [(PHONE, 1.0), ([1366.0, 700.0], 1.5)] {
            let case = format!("{} at {size:?}", language.own_name());
            let mut window = TestWindow::sized("lesson-shading", size);
            let mut settings = window.world().resource_mut::<Settings>();
            settings.language = Some(language);
            settings.ui_scale = scale;
            window.settle();
            assert_controls_fit(&window, &case);

            window.act(Action::Practise("pixels-1".parse().ok()));
            window.until(|window| window.get::<Document>().is_practice());
            assert_controls_fit(&window, &case);
        }
    }
}
