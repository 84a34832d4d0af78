//! The pictures that the window shows: the scene's, a rival's beside it, and their difference. Knows no egui.

mod reference;
mod rival;
mod side;

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;
pub use reference::Reference;
pub use rival::Rival;
use side::{Easel, Side, Wish};

use crate::{
    assembly::Assembly,
    diagnose,
    document::Document,
    files::{Source, write_png},
    stage::{Spin, Staged, Step},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Renderer {
    #[default]
    Gpu,
    Cpu,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Show).run_if(|screen: Res<Screen>| !screen.hidden));
}

#[derive(Resource)]
pub struct Screen {
    /// The user's choice, which holds unless the scene needs the CPU.
    pub renderer: Renderer,
    /// In physical pixels; zero until the panels have been laid out.
    pub size: UVec2,
    pub hidden: bool,
    pub shows_difference: bool,
    /// Where to save the picture once it is finished.
    pub screenshot: Option<PathBuf>,
    rival: Option<Rival>,
    /// The scene's assembly, and what the rival made of it.
    rival_assembly: Option<(Arc<Assembly>, Arc<Assembly>)>,
    reference: Option<Reference>,
    sides: [Side; 2],
    /// With the versions of the two pictures that it was made from.
    difference: Option<([u64; 2], Handle<Image>)>,
}

impl Screen {
    pub fn new(renderer: Renderer) -> Self {
        Self {
            renderer,
            size: UVec2::ZERO,
            hidden: false,
            shows_difference: false,
            screenshot: None,
            rival: None,
            rival_assembly: None,
            reference: None,
            sides: default(),
            difference: None,
        }
    }

    pub fn renderer_for(&self, assembly: &Assembly) -> Renderer {
        if assembly.scene.needs_cpu().is_some() { Renderer::Cpu } else { self.renderer }
    }

    pub fn rival(&self) -> Option<&Rival> {
        self.rival.as_ref()
    }

    pub fn compare_with(&mut self, rival: Option<Rival>) {
        (self.rival, self.rival_assembly, self.reference, self.difference) = (rival, None, None, None);
    }

    /// The scene as the rival has it, unless the rival is a file.
    pub fn rival_assembly(&self) -> Option<&Arc<Assembly>> {
        self.rival_assembly.as_ref().map(|(_, rival)| rival)
    }

    pub fn reference(&self) -> Option<&Reference> {
        self.reference.as_ref()
    }

    /// The scene's picture, the rival's, and their difference.
    pub fn pictures(&self) -> [Option<&Handle<Image>>; 3] {
        let difference = self.difference.as_ref().map(|(_, image)| image);
        [self.sides[0].image(), self.sides[1].image(), difference]
    }

    /// Whether a CPU picture is still coarse or out of date.
    pub fn is_refining(&self) -> bool {
        self.sides.iter().any(Side::is_refining)
    }

    /// Whether another frame is due, though nothing may wake the window for it.
    pub fn wants_frame(&self) -> bool {
        let versions = self.sides.each_ref().map(Side::version);
        let has_both = self.sides.iter().all(|side| side.image().is_some());
        let stale =
            self.shows_difference && has_both && self.difference.as_ref().is_none_or(|(old, _)| *old != versions);
        !self.is_refining() && (stale || self.screenshot.is_some())
    }

    fn update_difference(&mut self, easel: &mut Easel) {
        let versions = self.sides.each_ref().map(Side::version);
        if !self.shows_difference {
            self.difference = None;
        } else if self.difference.as_ref().is_none_or(|(old, _)| *old != versions)
            && let [Some(one), Some(other)] = self.sides.each_ref().map(|side| side.finished_pixels(easel))
        {
            let size = one.dimensions().into();
            self.difference =
                Some((versions, easel.upload(&diagnose::difference(&one, &diagnose::resized(&other, size)))));
        }
    }

    fn show_file(&mut self, file: &Source, wish: &Wish, easel: &mut Easel) {
        let reference = self.reference.get_or_insert_with(|| Reference::new(file.clone(), easel.waker.clone()));
        reference.poll(&wish.assembly, wish.spin);
        match &reference.picture {
            Some(picture) => self.sides[1].hold(&picture.pixels, easel),
            None => self.sides[1].clear(easel),
        }
    }
}

fn show(
    mut screen: ResMut<Screen>,
    mut easel: Easel,
    mut document: ResMut<Document>,
    staged: Res<Staged>,
    spin: Res<Spin>,
) {
    let screen = &mut *screen;
    if screen.size.min_element() == 0 {
        return;
    }
    // Before new pictures are asked for, while last frame's can be read back.
    screen.update_difference(&mut easel);
    if screen.screenshot.is_some()
        && let Some(pixels) = screen.sides[0].finished_pixels(&easel)
        && let Some(Err(problem)) = screen.screenshot.take().map(|path| write_png(&path, &pixels))
    {
        document.notify(problem);
    }

    let renderer = screen.renderer_for(&staged);
    let wish = Wish { assembly: staged.0.clone(), spin: spin.degrees, size: easel.fitting(screen.size), renderer };
    match screen.rival.clone() {
        None => screen.sides[1].clear(&mut easel),
        Some(Rival::File(file)) => screen.show_file(&file, &wish, &mut easel),
        Some(rival) => {
            screen.rival_assembly.take_if(|(from, _)| !Arc::ptr_eq(from, &staged));
            let (_, assembly) = screen.rival_assembly.get_or_insert_with(|| {
                let assembly = Assembly::new(rival.scene(&staged.scene).into(), document.resources(), Some(&staged));
                (staged.0.clone(), assembly.into())
            });
            let renderer = rival.renderer(renderer, &staged.scene);
            screen.sides[1].show(Wish { assembly: assembly.clone(), renderer, ..wish }, &mut easel);
        }
    }
    screen.sides[0].show(wish, &mut easel);
    screen.sides.iter_mut().filter_map(|side| side.problem.take()).for_each(|problem| document.notify(problem));
}
