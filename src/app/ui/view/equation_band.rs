//! The band below a figure that states the lighting equation, and its terms at the probed pixel.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Ui, pos2, vec2};
use image::{RgbImage, imageops};

use super::{Figure, raster, term_columns};
use crate::app::prelude::*;
use crate::app::ui::{math, theme};
use crate::optics::lighting::Specular;

/// The band is drawn smaller if the figure is narrower than this, so that the longest equation fits.
const MIN_WIDTH: f32 = 620.0;
const FORMULA_SIZE: f32 = 15.0;
const FORMULA_HEIGHT: f32 = 38.0;
/// The width of each term's column.
const COLUMN_WIDTH: f32 = 100.0;
/// The room below the terms, for the note on what then changed their sum.
const NOTE_HEIGHT: f32 = 20.0;
const NOTE_FONT: FontId = FontId::proportional(11.5);

#[derive(Clone, Copy)]
pub struct EquationBand {
    /// Whether it has room for the probe's terms. That is the same in all the pictures of a series, even in one in
    /// which the probed point is hidden.
    pub has_terms: bool,
}

impl EquationBand {
    /// Returns the figure's picture with the band below it.
    pub fn added_below(self, picture: &RgbImage, figure: &Figure, pixels_per_point: f32) -> RgbImage {
        let pixels_per_point = pixels_per_point.min(picture.width() as f32 / MIN_WIDTH);
        let height = FORMULA_HEIGHT + if self.has_terms { term_columns::HEIGHT + NOTE_HEIGHT } else { 0.0 };
        let [red, green, blue, _] = theme::BACKDROP.to_array();
        let mut band =
            RgbImage::from_pixel(picture.width(), (height * pixels_per_point).ceil() as u32, [red, green, blue].into());
        raster::paint_interface(&mut band, &raster::new_context(), pixels_per_point, |ui| draw(ui, figure));

        let mut joined = RgbImage::new(picture.width(), picture.height() + band.height());
        imageops::replace(&mut joined, picture, 0, 0);
        imageops::replace(&mut joined, &band, 0, picture.height().into());
        joined
    }
}

fn draw(ui: &Ui, figure: &Figure) {
    let (painter, center_x) = (ui.painter(), ui.max_rect().center().x);
    let mut formula = equation(&figure.resolved);
    // In a split, the equation is that of the first side.
    if let [(_, caption), _, ..] = &figure.strips[..] {
        formula = format!("{caption}:  {formula}");
    }
    let galley = painter.layout_job(math::layout(&formula, FORMULA_SIZE, Color32::WHITE, |color| color));
    painter.galley(pos2(center_x, FORMULA_HEIGHT / 2.0) - galley.size() / 2.0, galley, Color32::WHITE);

    let probe = figure.probe.as_ref().filter(|probe| !probe.own_shader);
    let Some(sum) = probe.and_then(|probe| probe.term_sum()) else { return };
    let size = vec2(COLUMN_WIDTH * (sum.terms.len() + 1) as f32, term_columns::HEIGHT);
    let rect = Rect::from_min_size(pos2(center_x - size.x / 2.0, FORMULA_HEIGHT), size);
    term_columns::paint(painter, rect, &sum, Color32::WHITE);
    if let Some(note) = term_columns::later_stages(&sum) {
        painter.text(rect.center_bottom(), Align2::CENTER_TOP, note, NOTE_FONT, Color32::LIGHT_GRAY);
    }
}

/// The lighting equation, before any texture. It has only the terms and factors that this scene uses.
fn equation(resolved: &ResolvedScene) -> String {
    if resolved.scene.lighting.has_own_shader() {
        return tr("figure-own-shader");
    }
    let lights = || resolved.lights.iter().map(|(_, light)| light);
    let only_if = |applies: bool, text: &'static str| if applies { text } else { "" };

    let emission =
        only_if(resolved.parts().any(|part| part.material.lit && part.material.base.emission != Vec3::ZERO), "ke + ");
    let sum = only_if(resolved.lights.len() != 1, "Σ ");
    let attenuation = only_if(lights().any(|light| light.kind.has_position() && light.attenuation != Vec3::X), "att ");
    let spot = only_if(lights().any(|light| light.is_limited_to_cone()), "spot ");
    let own_ambient = only_if(lights().any(|light| light.ambient != Vec3::ZERO), "ka La + ");
    let highlight = match resolved.model.specular {
        Specular::Blinn => "ks Ls max(N·H, 0)^n",
        Specular::Phong => "ks Ls max(R·V, 0)^n",
        Specular::CookTorrance => "Ls π D G F / (4 N·V)",
    };

    let factors = [sum, attenuation, spot].concat();
    let terms = format!("{own_ambient}kd Ld max(N·L, 0) + {highlight}");
    let of_lights = if factors.is_empty() { terms } else { format!("{factors}({terms})") };
    format!("I = {emission}ka Ga + {of_lights}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::room;

    #[test]
    fn the_equation_has_what_the_scene_uses() {
        assert_eq!(equation(&room(&[])), "I = ka Ga + ka La + kd Ld max(N·L, 0) + ks Ls max(N·H, 0)^n");
        let fading = room(&[
            "light.0.ambient=0",
            "light.0.attenuation=[1,0.1,0]",
            "lighting.specular=phong",
            "material.wall.emission=0.1",
        ]);
        assert_eq!(equation(&fading), "I = ke + ka Ga + att (kd Ld max(N·L, 0) + ks Ls max(R·V, 0)^n)");
    }
}
