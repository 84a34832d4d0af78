//! A material's highlight against angle, Phong beside Blinn, and beside Cook–Torrance where that is in use.

use bevy::math::Vec3;
use bevy_egui::egui::{Color32, Ui};
use egui_plot::{Legend, Line, Plot, PlotPoints, Points};

use crate::app::ui::{theme, widgets};
use crate::base::{Choice, tr};
use crate::cpu::Probe;
use crate::optics::lighting::{LightModel, Material, Specular, Surface, highlight_cosine, power};
use crate::optics::microfacet::cook_torrance;

/// The highlight seen from `degrees` off the mirror direction, in the plane of the light, as a share of its peak.
fn highlight(specular: Specular, material: &Material, degrees: f32) -> f32 {
    let toward = |degrees: f32| Vec3::new(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos());
    let facets = |degrees: f32| {
        let material = Material { specular: Vec3::ONE, ..*material };
        cook_torrance(
            &Surface { position: Vec3::ZERO, normal: Vec3::Z, toward_viewer: toward(degrees), material },
            Vec3::Z,
        )
        .highlight
        .x
    };
    match specular {
        Specular::CookTorrance => facets(degrees) / facets(0.0),
        _ => power(
            highlight_cosine(Vec3::Z, Vec3::Z, toward(degrees), &LightModel { specular, ..LightModel::default() }),
            material.shininess,
        ),
    }
}

/// Where the probed point lies on its model's curve: the angle at which that has the same cosine.
fn probed_angle(probe: &Probe) -> Option<f32> {
    let surface = probe.surface.as_ref()?;
    let cosine = highlight_cosine(surface.n, surface.lights.first()?.l, surface.v, &probe.model);
    Some(
        cosine.clamp(-1.0, 1.0).acos().to_degrees()
            * if probe.model.specular.uses_mirror_direction() { 1.0 } else { 2.0 },
    )
}

pub fn show(ui: &mut Ui, material: &Material, chosen: Specular, probe: Option<&Probe>) {
    let widths = |it: Material| (it.shininess, it.roughness);
    let probe = probe.filter(|probe| probe.material().map(widths) == Some(widths(*material)));
    let curves =
        [(Specular::Blinn, theme::ACCENT), (Specular::Phong, theme::AXES[2]), (Specular::CookTorrance, theme::AXES[1])];
    let curves = &curves[..2 + usize::from(chosen.uses_microfacets())];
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
    // A very rough surface is brightest away from the mirror direction.
    let top = 1.08 * highlight(chosen, material, widest).max(1.0);
    plot.show(ui, |plot| {
        plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max(
            [-2.0, -0.06],
            [f64::from(widest) * 1.05, top.into()],
        ));
        let point = |specular: Specular, angle: f32| [angle, highlight(specular, material, angle)].map(f64::from);
        for &(specular, color) in curves {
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
        assert!(
            (highlight(Specular::Phong, &Material { shininess: 2.0, ..Material::default() }, 60.0) - 0.25).abs() < 1e-6
        );
        assert!(
            (highlight(Specular::Blinn, &Material { shininess: 2.0, ..Material::default() }, 60.0) - 0.75).abs() < 1e-6
        );
    }
}
