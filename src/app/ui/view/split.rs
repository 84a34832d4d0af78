//! The picture itself: alone, split against the compared scenes', or their difference.

use bevy_egui::egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, TextureId, Ui, pos2};
use bevy_egui::{EguiTextureHandle, EguiUserTextures};

use super::overlay::Overlay;
use crate::app::viewport::{
    ComparedScene, Comparison, Pane, Panes, Prober, Renderer, SplitNote, StudentPicture, Viewport,
};
use crate::app::{prelude::*, ui::theme};

/// The two sides of a comparison.
#[derive(SystemParam)]
pub struct SplitSides<'w, 's> {
    pub comparison: Res<'w, Comparison>,
    pub student_picture: Option<ResMut<'w, StudentPicture>>,
    pub prober: ResMut<'w, Prober>,
    pub viewport: ResMut<'w, Viewport>,
    active: Res<'w, ActiveScene>,
    compared: Res<'w, ComparedScene>,
    sameness: Res<'w, SplitNote>,
    panes: Panes<'w, 's>,
}

impl SplitSides<'_, '_> {
    pub fn own_side(&self) -> &Arc<ResolvedScene> {
        self.compared.own_side(&self.active)
    }

    fn own_renderer(&self) -> Renderer {
        self.comparison.own_renderer(self.viewport.renderer, self.own_side())
    }

    fn compared_caption(&self, compared_scene: &ResolvedScene) -> String {
        self.comparison
            .caption(&compared_scene.scene, self.comparison.compared_renderer(self.own_renderer(), compared_scene))
    }

    /// What they are called, while there are two.
    pub fn captions(&self) -> Option<[String; 2]> {
        let compared_scene = match &*self.comparison {
            Comparison::File(file) => file.file_name(),
            _ => self.compared_caption(self.compared.first()?),
        };
        Some([self.comparison.caption(&self.own_side().scene, self.own_renderer()), compared_scene])
    }

    /// What the split does not show, though one would expect it to.
    pub fn warnings(&self) -> Vec<String> {
        let own = self.own_renderer();
        let compared_scenes =
            self.compared.iter().map(|compared_scene| self.comparison.compared_renderer(own, compared_scene));
        let skips_shader =
            self.active.scene.lighting.has_own_shader() && compared_scenes.chain([own]).any(|it| it == Renderer::Cpu);
        let sameness = self.sameness.0.as_ref().map(ToString::to_string);
        sameness.into_iter().chain(skips_shader.then(|| tr("compare-shader-unused"))).collect()
    }

    pub fn has_proof(&self) -> bool {
        self.student_picture.as_ref().is_some_and(|it| it.diagnosis.as_ref().is_some_and(|it| it.redrawing.is_some()))
    }

    pub fn shows_proof(&self) -> bool {
        self.has_proof() && self.student_picture.as_ref().is_some_and(|it| it.shows_proof)
    }

    /// What shows from left to right, each with its caption if it needs one.
    pub fn strips(&self) -> Vec<(Pane, String)> {
        let Some([own, compared_scene]) = self.captions() else { return vec![(Pane::Scene, String::new())] };
        let first = if self.shows_proof() { (Pane::Redrawing, tr("grade-redrawing")) } else { (Pane::Scene, own) };
        if self.viewport.shows_difference {
            return vec![(Pane::Difference, format!("{}: {} / {compared_scene}", tr("compare-difference"), first.1))];
        }
        let further = self.compared.iter().enumerate().skip(1).rev();
        let further = further.map(|(index, it)| (Pane::Further(index), self.compared_caption(it)));
        [first].into_iter().chain(further).chain([(Pane::Compared, compared_scene)]).collect()
    }

    /// The probed pixel in each, from the renderer that draws that side. The GPU's is None until it has been read back.
    pub fn colors(&self) -> Option<[Option<[u8; 3]>; 2]> {
        let probe = self.prober.probe.as_ref().filter(|probe| !probe.is_hidden)?;
        if let Some(student_picture) = &self.student_picture {
            let theirs = student_picture.picture.as_ref()?.pixels.get_pixel_checked(probe.pixel.x, probe.pixel.y)?;
            return Some([Some(probe.color), Some(theirs.0)]);
        }
        let color = |pane: Pane, renderer: Renderer, on_cpu: [u8; 3]| match renderer {
            Renderer::Gpu => self.panes.color(pane, self.viewport.size, probe.pixel),
            Renderer::Cpu => Some(on_cpu),
        };
        let own = self.own_renderer();
        let compared_scene = self.comparison.compared_renderer(own, self.compared.first()?);
        Some([
            color(Pane::Scene, own, probe.color),
            color(Pane::Compared, compared_scene, self.prober.compared.as_ref()?.color),
        ])
    }
}

#[derive(SystemParam)]
pub struct PaneTextures<'w, 's> {
    panes: Panes<'w, 's>,
    textures: ResMut<'w, EguiUserTextures>,
}

impl PaneTextures<'_, '_> {
    pub fn of(&mut self, pane: Pane) -> Option<TextureId> {
        Some(self.textures.add_image(EguiTextureHandle::Weak(self.panes.image(pane)?)))
    }
}

fn outline_findings(overlay: &Overlay, student_picture: &StudentPicture) {
    let place = |position: Vec2| overlay.rect.lerp_inside(student_picture.place_of(position).to_array());
    let findings = || student_picture.diagnosis.iter().flat_map(|diagnosis| &diagnosis.findings);
    for stroke in [Stroke::new(3.0, Color32::from_black_alpha(150)), Stroke::new(1.5, theme::WARNING)] {
        for ends in findings().flat_map(|finding| &finding.outline) {
            overlay.painter.line_segment(ends.map(place), stroke);
        }
    }
}

/// Where one strip ends and the next starts, in widths of the picture.
#[derive(Resource, Default)]
pub struct Dividers(pub Vec<f32>);

/// The dividers as given if they suit this many strips, and else near the middle, where the subject is.
pub fn spaced(dividers: &[f32], strips: usize) -> Vec<f32> {
    if dividers.len() + 1 == strips {
        dividers.into()
    } else {
        (1..strips).map(|it| 0.5 + 0.14 * (it as f32 - strips as f32 / 2.0)).collect()
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    sides: SplitSides,
    mut textures: PaneTextures,
    mut dividers: ResMut<Dividers>,
) {
    let (rect, (panes, captions)): (Rect, (Vec<Pane>, Vec<String>)) =
        (overlay.rect, sides.strips().into_iter().unzip());
    let mut places = spaced(&dividers.0, panes.len());
    let x_of = |place: f32| (rect.left() + place * rect.width()).round();
    let grip_height = rect.top() + (rect.height() * 0.14).max(24.0 * panes.len() as f32);
    // The scene stands in for any picture that is not ready.
    let layers = [(Pane::Scene, 0.0)].into_iter().filter(|_| panes[0] != Pane::Scene);
    for (pane, from) in layers.chain(panes.iter().copied().zip([0.0].into_iter().chain(places.clone()))) {
        let painter = overlay.painter.with_clip_rect(rect.with_min_x(x_of(from)));
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        textures.of(pane).map(|picture| painter.image(picture, rect, whole, Color32::WHITE));
    }
    sides.student_picture.as_deref().inspect(|student_picture| outline_findings(&overlay, student_picture));
    draw(&overlay, &captions, &places);
    if sides.sameness.0.is_some() && panes.len() > 1 {
        let below_grips = pos2(rect.center().x, grip_height + 26.0);
        overlay.tag(below_grips, Align2::CENTER_CENTER, tr("same-tag"), theme::WARNING);
    }
    for index in 0..places.len() {
        let x = x_of(places[index]);
        overlay.tag(pos2(x, grip_height), Align2::CENTER_CENTER, "◀ ▶".into(), Color32::WHITE);
        let grip = Rect::from_x_y_ranges(x - 7.0..=x + 7.0, rect.y_range());
        let grip = ui.interact(grip, ui.id().with(("divider", index)), Sense::DRAG);
        if let Some(at) = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            let (before, after) =
                (index.checked_sub(1).map_or(0.0, |it| places[it]), *places.get(index + 1).unwrap_or(&1.0));
            places[index] = ((at.x - rect.left()) / rect.width()).max(before + 0.01).min(after - 0.01);
            dividers.0.clone_from(&places);
        }
    }
}

/// The dividers, and the captions beside them.
pub fn draw(overlay: &Overlay, captions: &[String], dividers: &[f32]) {
    let (rect, top) = (overlay.rect, overlay.rect.top() + 10.0);
    let xs: Vec<f32> = dividers.iter().map(|place| (rect.left() + place * rect.width()).round()).collect();
    for x in &xs {
        overlay.painter.vline(*x, rect.y_range(), Stroke::new(3.0, Color32::from_black_alpha(110)));
        overlay.painter.vline(*x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    }
    for (index, caption) in captions.iter().enumerate().filter(|(_, caption)| !caption.is_empty()) {
        let (x, anchor) = match (index.checked_sub(1).map(|it| xs[it]), xs.get(index)) {
            (None, None) => (rect.center().x, Align2::CENTER_TOP),
            (None, Some(right)) => (right - 8.0, Align2::RIGHT_TOP),
            (Some(left), None) => (left + 8.0, Align2::LEFT_TOP),
            (Some(left), Some(right)) => (left.midpoint(*right), Align2::CENTER_TOP),
        };
        // A narrow strip has no room for its caption between the others.
        let row = if index + 1 < captions.len() { index } else { 0 };
        overlay.tag(pos2(x, top + 24.0 * row as f32), anchor, caption.clone(), Color32::WHITE);
    }
}
