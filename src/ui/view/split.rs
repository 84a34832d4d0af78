//! The picture itself: alone, split against a rival's, or their difference.

use bevy_egui::egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, TextureId, Ui, pos2, vec2};

use super::Overlay;
use crate::{locale::tr, ui::Lab};

/// What the two sides are called, while there are two.
pub fn captions(lab: &Lab) -> Option<[String; 2]> {
    let own = &lab.assembly.scene;
    let rival = lab.screen.rival_assembly().map_or(own, |rival| &rival.scene);
    Some(lab.screen.rival()?.captions(lab.screen.renderer_for(lab.assembly), own, rival))
}

pub fn show(ui: &Ui, lab: &mut Lab, overlay: &Overlay) {
    let rect = overlay.rect;
    let paint = |picture: Option<TextureId>, from: f32| {
        let painter = overlay.painter.with_clip_rect(rect.with_min_x(from));
        picture.map(|picture| {
            painter.image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE)
        });
    };
    let [own, rival, difference] = lab.pictures;
    paint(own, rect.left());
    let Some([own_caption, rival_caption]) = captions(lab) else { return };
    let top = rect.top() + 10.0;
    if lab.screen.shows_difference {
        paint(difference, rect.left());
        let text = format!("{}: {own_caption} / {rival_caption}", tr("compare-difference"));
        return overlay.tag(pos2(rect.center().x, top), Align2::CENTER_TOP, text, Color32::WHITE);
    }

    let x = (rect.center().x + lab.desk.split * rect.width()).round();
    paint(rival, x);
    let grip =
        ui.interact(Rect::from_x_y_ranges(x - 7.0..=x + 7.0, rect.y_range()), ui.id().with("divider"), Sense::DRAG);
    if let Some(at) = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
        lab.desk.split = ((at.x - rect.center().x) / rect.width()).clamp(-0.49, 0.49);
    }
    overlay.painter.vline(x, rect.y_range(), Stroke::new(3.0, Color32::from_black_alpha(110)));
    overlay.painter.vline(x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    overlay.tag(pos2(x, rect.top() + rect.height() * 0.14), Align2::CENTER_CENTER, "◀ ▶".into(), Color32::WHITE);
    overlay.tag(pos2(x, top) - vec2(8.0, 0.0), Align2::RIGHT_TOP, own_caption, Color32::WHITE);
    overlay.tag(pos2(x, top) + vec2(8.0, 0.0), Align2::LEFT_TOP, rival_caption, Color32::WHITE);
}
