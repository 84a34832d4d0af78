//! Plots the brightness of a material's highlight against the angle from the mirror direction.
//!
//! The plot has Blinn's and Phong's curves, and also Cook–Torrance's where that model is in use.

use bevy::math::Vec3;
use bevy_egui::egui::{Color32, Ui};
use egui_plot::{Legend, Line, Plot, PlotBounds, PlotPoints, Points, VLine, uniform_grid_spacer};

use crate::app::ui::{theme, widgets};
use crate::base::{Choice, msg, tr};
use crate::cpu::Probe;
use crate::optics::lighting::microfacet::cook_torrance;
use crate::optics::lighting::{LightModel, Material, Specular, Surface, highlight_cosine, power};

const HEIGHT: f32 = 130.0;
/// The plot ends at this angle, in degrees, unless the probed point lies beyond it.
const USUAL_MAX_ANGLE: f32 = 90.0;
/// The largest angle between two directions, in degrees.
const STRAIGHT_ANGLE: f32 = 180.0;
const CURVE_SEGMENTS: u32 = 120;
/// The plot's lower left corner, in degrees and in brightness. It leaves a margin around the origin.
const LOWER_LEFT: [f64; 2] = [-2.0, -0.06];
/// The factors that leave a margin to the right of the curves, and above them.
const RIGHT_MARGIN_FACTOR: f64 = 1.05;
const TOP_MARGIN_FACTOR: f32 = 1.08;

/// The brightness of the highlight, as a share of its brightness in the mirror direction. The light lies along the
/// normal, and the viewer is `degrees` away from it.
fn highlight(specular: Specular, material: &Material, degrees: f32) -> f32 {
    if specular.uses_microfacets() {
        return microfacet_highlight(material, degrees) / microfacet_highlight(material, 0.0);
    }
    let model = LightModel { specular, ..LightModel::default() };
    let cosine = highlight_cosine(Vec3::Z, Vec3::Z, tilted_from_normal(degrees), &model);
    power(cosine, material.shininess)
}

/// The Cook–Torrance highlight of the material, with a white specular colour.
fn microfacet_highlight(material: &Material, degrees: f32) -> f32 {
    let surface = Surface {
        position: Vec3::ZERO,
        normal: Vec3::Z,
        toward_viewer: tilted_from_normal(degrees),
        material: Material { specular: Vec3::ONE, ..*material },
    };
    cook_torrance(&surface, Vec3::Z).highlight.x
}

/// The unit vector at this angle from the normal, which is the z axis.
fn tilted_from_normal(degrees: f32) -> Vec3 {
    let radians = degrees.to_radians();
    Vec3::new(radians.sin(), 0.0, radians.cos())
}

/// Where the probed point lies in the plot.
#[derive(Clone, Copy)]
struct ProbeMark {
    /// The model on whose curve it lies.
    specular: Specular,
    /// The angle at which that curve has the same cosine as the probed point.
    degrees: f32,
}

impl ProbeMark {
    /// Returns `None` if the probed point is unlit, or if its material has other curves than `plotted`.
    fn new(probe: &Probe, plotted: &Material) -> Option<Self> {
        let probed = probe.material()?;
        if probed.shininess != plotted.shininess || probed.roughness != plotted.roughness {
            return None;
        }
        let surface = probe.surface.as_ref()?;
        let light = surface.light()?;
        let cosine = highlight_cosine(surface.n, light.l, surface.v, &probe.model);
        let angle = cosine.clamp(-1.0, 1.0).acos().to_degrees();

        // The halfway vector turns only half as far as the viewer does.
        let specular = probe.model.specular;
        let degrees = if specular.uses_mirror_direction() { angle } else { angle * 2.0 };
        Some(Self { specular, degrees: degrees.min(STRAIGHT_ANGLE) })
    }
}

/// Shows the plot for a material. `in_use` is the scene's model of the highlight.
pub fn show(ui: &mut Ui, material: &Material, in_use: Specular, probe: Option<&Probe>) {
    let mut curves = vec![(Specular::Blinn, theme::ACCENT), (Specular::Phong, theme::BLUE)];
    if in_use.uses_microfacets() {
        curves.push((Specular::CookTorrance, theme::GREEN));
    }
    let mark = probe.and_then(|probe| ProbeMark::new(probe, material));
    let is_mark_far_out = mark.is_some_and(|mark| mark.degrees > USUAL_MAX_ANGLE);
    let max_angle = if is_mark_far_out { STRAIGHT_ANGLE } else { USUAL_MAX_ANGLE };

    // A very rough surface is brightest away from the mirror direction.
    let max_brightness = highlight(in_use, material, max_angle).max(1.0);
    let upper_right = [f64::from(max_angle) * RIGHT_MARGIN_FACTOR, f64::from(TOP_MARGIN_FACTOR * max_brightness)];

    let curves: Vec<(Specular, Color32)> =
        curves.into_iter().map(|(model, color)| (model, theme::ink(ui, color))).collect();
    let mark_color = ui.visuals().strong_text_color();
    let shown = fixed_plot().show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(LOWER_LEFT, upper_right));
        for &(specular, color) in &curves {
            plot.line(Line::new(specular.label(), curve(specular, material, max_angle)).color(color).width(2.0));
        }
        if let Some(mark) = mark {
            let point = plot_point(mark.specular, material, mark.degrees);
            plot.points(Points::new(tr("tab-probe"), vec![point]).radius(4.5).color(mark_color));
        }

        let pointer = plot.pointer_coordinate().filter(|_| plot.response().contains_pointer())?;
        let degrees = (pointer.x as f32).round().clamp(0.0, max_angle).abs();
        plot.vline(VLine::new("", degrees).color(mark_color).width(1.0));
        for &(specular, color) in &curves {
            plot.points(Points::new("", vec![plot_point(specular, material, degrees)]).radius(3.5).color(color));
        }
        Some(degrees)
    });
    match shown.inner {
        Some(degrees) => reading(ui, &curves, material, degrees),
        None => widgets::note(ui, tr("plot-caption")),
    }
}

/// Writes the value of each curve at the angle under the pointer.
fn reading(ui: &mut Ui, curves: &[(Specular, Color32)], material: &Material, degrees: f32) {
    ui.horizontal_wrapped(|ui| {
        ui.label(msg!("plot-reading", degrees = degrees).to_string());
        for &(specular, color) in curves {
            ui.colored_label(color, format!("{} {:.2}", specular.label(), highlight(specular, material, degrees)));
        }
    });
}

/// An empty plot with its axes and legend, which the user cannot move or zoom.
fn fixed_plot() -> Plot<'static> {
    Plot::new("highlight")
        .height(HEIGHT)
        .legend(Legend::default().follow_insertion_order(true))
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .x_axis_formatter(|mark, _| format!("{}°", mark.value))
        .y_axis_formatter(|mark, _| mark.value.to_string())
        .grid_spacing(20.0..=300.0)
        .x_grid_spacer(uniform_grid_spacer(|_| [15.0, 30.0, 90.0]))
        .y_grid_spacer(uniform_grid_spacer(|_| [0.25, 0.5, 1.0]))
}

/// Samples a curve. The samples are closer together near 0°, where a high shininess has all of its highlight.
fn curve(specular: Specular, material: &Material, max_angle: f32) -> PlotPoints<'static> {
    let angles = (0..=CURVE_SEGMENTS).map(|step| max_angle * (step as f32 / CURVE_SEGMENTS as f32).powi(2));
    angles.map(|degrees| plot_point(specular, material, degrees)).collect()
}

fn plot_point(specular: Specular, material: &Material, degrees: f32) -> [f64; 2] {
    [f64::from(degrees), f64::from(highlight(specular, material, degrees))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blinn_turns_half_as_far_as_phong() {
        let material = Material { shininess: 2.0, ..Material::default() };
        assert!((highlight(Specular::Phong, &material, 60.0) - 0.25).abs() < 1e-6);
        assert!((highlight(Specular::Blinn, &material, 60.0) - 0.75).abs() < 1e-6);
    }
}
