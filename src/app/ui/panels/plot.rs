//! A material's highlight against angle, Phong beside Blinn.

use bevy::math::Vec3;
use bevy_egui::egui::{Color32, Ui};
use egui_plot::{Legend, Line, Plot, PlotPoints, Points};

use crate::app::ui::{theme, widgets};
use crate::base::{Choice, tr};
use crate::cpu::Probe;
use crate::optics::lighting::{Model, Specular, highlight_cosine, power};

/// The highlight seen from `degrees` off the mirror direction, in the plane of the light.
fn highlight(specular: Specular, shininess: f32, degrees: f32) -> f32 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    power(
        highlight_cosine(Vec3::Z, Vec3::Z, Vec3::new(sin, 0.0, cos), &Model { specular, ..Model::default() }),
        shininess,
    )
}

/// Where the probed point lies on its model's curve: the angle at which that has the same cosine.
fn probed_angle(probe: &Probe) -> Option<f32> {
    let surface = probe.surface.as_ref()?;
    let cosine = highlight_cosine(surface.n, surface.lights.first()?.l, surface.v, &probe.model);
    Some(cosine.clamp(-1.0, 1.0).acos().to_degrees() * if probe.model.specular == Specular::Blinn { 2.0 } else { 1.0 })
}

pub fn show(ui: &mut Ui, shininess: f32, probe: Option<&Probe>) {
    let probe = probe.filter(|probe| probe.shininess() == Some(shininess));
    let marked = probe.and_then(|probe| Some((probe.model.specular, probed_angle(probe)?.min(180.0))));
    let widest = if marked.is_some_and(|(_, angle)| angle > 90.0) { 180.0 } else { 90.0 };
    let plot = Plot::new("highlight").height(150.0).legend(Legend::default().follow_insertion_order(true));
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let plot = plot
        .x_axis_formatter(|mark, _| format!("{}°", mark.value))
        .y_axis_formatter(|mark, _| mark.value.to_string())
        .grid_spacing(20.0..=300.0);
    let plot = plot
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [15.0, 30.0, 90.0]))
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|_| [0.25, 0.5, 1.0]));
    plot.show(ui, |plot| {
        plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max([-2.0, -0.06], [f64::from(widest) * 1.05, 1.08]));
        let point = |specular: Specular, angle: f32| [angle, highlight(specular, shininess, angle)].map(f64::from);
        for (specular, color) in [(Specular::Blinn, theme::ACCENT), (Specular::Phong, theme::AXES[2])] {
            // Closer together near 0°, where a high shininess has all of its curve.
            let curve: PlotPoints =
                (0..=120).map(|step| point(specular, widest * (step as f32 / 120.0).powi(2))).collect();
            plot.line(Line::new(specular.label(), curve).color(color).width(2.0));
        }
        if let Some((specular, angle)) = marked {
            plot.points(Points::new(tr("tab-probe"), vec![point(specular, angle)]).radius(4.5).color(Color32::WHITE));
        }
    });
    widgets::note(ui, tr("plot-caption"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blinn_turns_half_as_far_as_phong() {
        assert!((highlight(Specular::Phong, 2.0, 60.0) - 0.25).abs() < 1e-6);
        assert!((highlight(Specular::Blinn, 2.0, 60.0) - 0.75).abs() < 1e-6);
    }
}
