//! Menus that work from the keyboard as well as with the pointer. F10 opens the first one in the menu bar.
//!
//! While the keys are in use, the innermost open menu is made modal, which keeps the focus inside it.

use bevy_egui::egui::containers::menu::{MenuButton, MenuState, SubMenu, SubMenuButton, is_in_menu};
use bevy_egui::egui::style::ScrollStyle;
use bevy_egui::egui::{
    Button, Context, FocusDirection, Id, Key, Modifiers, Popup, Response, ScrollArea, Ui, WidgetRect, vec2,
};

use crate::app::ui::theme;
use crate::base::tr;

const MENU_ITEM_HEIGHT: f32 = 26.0;
const MIN_MENU_WIDTH: f32 = 150.0;
/// A menu leaves this much of the window's height free, and scrolls if it is longer.
const HEIGHT_AROUND_MENU: f32 = 52.0;
/// The name under which egui's memory keeps the id of the button whose submenu has just closed.
const ITEM_TO_RETURN_TO: &str = "menu item to return to";
pub const ARROW_KEYS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];

/// Adds a button that opens a menu. Inside a menu, it opens a submenu.
pub fn menu(ui: &mut Ui, key: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    if is_in_menu(ui) { submenu(ui, key, contents) } else { menu_with_button(ui, Button::new(tr(key)), contents) }
}

pub fn menu_with_button(ui: &mut Ui, button: Button, contents: impl FnOnce(&mut Ui)) -> Response {
    let (button, _) = MenuButton::from_button(button).ui(ui, |ui| items(ui, contents));
    button
}

/// The right arrow opens a submenu, and the left arrow closes it.
fn submenu(ui: &mut Ui, key: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let (button, opened) = SubMenuButton::new(tr(key)).ui(ui, |ui| items(ui, contents));
    if opened.is_none() && button.has_focus() && take_key(ui.ctx(), Key::ArrowRight) {
        // egui closes a submenu at once unless it has been shown lately.
        let id = SubMenu::id_from_widget_id(button.id);
        MenuState::mark_shown(ui.ctx(), id);
        MenuState::from_ui(ui, |state, _| state.open_item = Some(id));
    } else if opened.is_some() && take_key(ui.ctx(), Key::ArrowLeft) {
        MenuState::from_ui(ui, |state, _| state.open_item = None);
        // The button cannot take the focus until the submenu has stopped being modal, a frame from now.
        ui.data_mut(|data| data.insert_temp(Id::new(ITEM_TO_RETURN_TO), button.id));
    }
    button
}

/// Shows the contents of an open menu.
fn items(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let spacing = ui.spacing_mut();
    // The items touch, so that no click falls between two of them.
    spacing.item_spacing = vec2(6.0, 0.0);
    spacing.interact_size.y = MENU_ITEM_HEIGHT;
    spacing.button_padding.x = 8.0;
    spacing.scroll = ScrollStyle::solid();
    ui.set_min_width(MIN_MENU_WIDTH);

    let is_innermost = |ui: &Ui| MenuState::from_ui(ui, |state, _| state.open_item.is_none());
    let has_keys = is_innermost(ui) && are_keys_in_use(ui.ctx());
    // The arrows are taken before the items are added, or egui would move the focus too.
    let step = if has_keys {
        i32::from(take_key(ui.ctx(), Key::ArrowDown)) - i32::from(take_key(ui.ctx(), Key::ArrowUp))
    } else {
        0
    };
    let height = ui.ctx().content_rect().height() - HEIGHT_AROUND_MENU;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        contents(ui);
        if has_keys {
            move_focus(ui, step);
        }
    });
    // egui closes a menu only after a click of the pointer.
    if has_keys && is_innermost(ui) && focused_item(ui).is_some_and(|item| item.clicked()) {
        ui.close();
    }
}

fn focused_item(ui: &Ui) -> Option<Response> {
    let focused = ui.ctx().read_response(ui.memory(|memory| memory.focused())?)?;
    (focused.layer_id == ui.layer_id()).then_some(focused)
}

/// Moves the focus down by `step` items, round from the last to the first. If no item has it, it goes to the
/// one whose submenu has just closed, or else to the first.
fn move_focus(ui: &Ui, step: i32) {
    ui.memory_mut(|memory| memory.set_modal_layer(ui.layer_id()));
    // egui has a widget for the whole menu too, which is higher than any item.
    let is_item = |widget: &&WidgetRect| {
        widget.enabled && widget.sense.is_focusable() && widget.rect.height() < 2.0 * MENU_ITEM_HEIGHT
    };
    let items: Vec<WidgetRect> = ui
        .ctx()
        .viewport(|viewport| viewport.this_pass.widgets.get_layer(ui.layer_id()).filter(is_item).copied().collect());

    let focused = ui.memory(|memory| memory.focused());
    let current = items.iter().position(|item| Some(item.id) == focused);
    let index = match current {
        Some(current) => (current as i32 + step).rem_euclid(items.len() as i32) as usize,
        None if ui.memory(|memory| memory.top_modal_layer()) != Some(ui.layer_id()) => {
            return ui.ctx().request_repaint();
        }
        None => {
            let returned_to: Option<Id> = ui.data(|data| data.get_temp(Id::new(ITEM_TO_RETURN_TO)));
            ui.data_mut(|data| data.remove::<Id>(Id::new(ITEM_TO_RETURN_TO)));
            items.iter().position(|item| Some(item.id) == returned_to).unwrap_or(0)
        }
    };
    let Some(item) = items.get(index) else { return };
    // A checkbox or a radio button hardly shows the focus by itself.
    theme::outline(ui, item.rect);
    if current != Some(index) {
        ui.memory_mut(|memory| memory.request_focus(item.id));
        ui.scroll_to_rect(item.rect, None);
        ui.ctx().request_repaint();
    }
}

/// Takes a key press away from egui, which would move the focus to the nearest control in that direction.
fn take_key(context: &Context, key: Key) -> bool {
    let is_pressed = context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    if is_pressed {
        context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        context.data_mut(|data| data.insert_temp(Id::new("menu keys"), true));
        context.request_repaint();
    }
    is_pressed
}

/// Whether the user has pressed an arrow or F10 since the pointer last moved.
fn are_keys_in_use(context: &Context) -> bool {
    let id = Id::new("menu keys");
    let has_pointer_acted = context.input(|input| input.pointer.delta() != vec2(0.0, 0.0) || input.pointer.any_down());
    let is_arrow_pressed = context.input(|input| ARROW_KEYS.into_iter().any(|key| input.key_pressed(key)));
    let were_in_use = context.data(|data| data.get_temp(id)).unwrap_or(false);
    let are_in_use = is_arrow_pressed || (were_in_use && !has_pointer_acted);
    context.data_mut(|data| data.insert_temp(id, are_in_use));
    are_in_use
}

/// Lets F10 open and close the menu bar, and the left and right arrows go from one of its menus to the next. Call it
/// after the menus, with their buttons.
pub fn handle_menu_bar_keys(context: &Context, buttons: &[Response]) {
    let menus: Vec<Id> = buttons.iter().map(Popup::default_response_id).collect();
    let Some(open) = menus.iter().position(|menu| Popup::is_id_open(context, *menu)) else {
        let has_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
        if !has_dialog && take_key(context, Key::F10) {
            Popup::open_id(context, menus[0]);
        }
        // The pointer may move while no menu is open.
        are_keys_in_use(context);
        return;
    };
    if take_key(context, Key::F10) {
        Popup::close_all(context);
    } else if take_key(context, Key::ArrowRight) {
        Popup::open_id(context, menus[(open + 1) % menus.len()]);
    } else if take_key(context, Key::ArrowLeft) {
        Popup::open_id(context, menus[(open + menus.len() - 1) % menus.len()]);
    }
}
