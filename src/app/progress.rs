//! Remembers what the learner has done: the steps of each lesson, the practice game, and the first screen's tips.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::prelude::*;
use crate::base::limits;
use crate::practice::{Game, GameCode};
use crate::scene::read::SceneFile;

/// The version of the file's format. A file of a later version is refused, and is not overwritten.
const FORMAT: u32 = 1;
/// This many games are remembered, which is enough for a few class codes in each kind of game.
const MAX_GAMES: usize = 16;

pub fn plugin(app: &mut App) {
    app.init_resource::<Progress>().add_systems(Last, save_changes.run_if(resource_changed::<Progress>));
}

/// The contents of `progress.json`. The names of the fields are its keys.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    format: u32,
    /// Each lesson that has been opened, by the full path of its file.
    lessons: BTreeMap<String, LessonProgress>,
    /// The games of practice that have been played, with the latest last.
    games: Vec<Game>,
    pub best_streak: u32,
    pub has_steered: bool,
    pub has_orbited: bool,
    /// Where to save the progress. It is `None` if it must not be saved, as when the file could not be read.
    #[serde(skip)]
    file: Option<Source>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonProgress {
    /// The index of the step that was shown last.
    pub step: usize,
    /// How many steps the lesson had then.
    pub step_count: usize,
    /// The indices of the steps whose goals have been met.
    pub solved: BTreeSet<usize>,
}

impl LessonProgress {
    pub fn solved_count(&self) -> usize {
        self.solved.range(..self.step_count).count()
    }

    pub fn is_finished(&self) -> bool {
        self.solved_count() == self.step_count
    }
}

impl Progress {
    /// Reads the progress. If the file is missing or empty, there is none yet, and it will be saved there.
    pub fn read(file: Source) -> Result<Self> {
        let progress: Self = match file.read_text(limits::SCENE_FILE_BYTES) {
            Ok(text) => serde_json::from_str(&text).map_err(|error| {
                Diagnostic::new(&file, msg!("progress-damaged", detail = error)).at_line(&text, error.line())
            })?,
            Err(problem) if problem.is_missing_or_empty_file() => Self::default(),
            Err(problem) => return Err(problem),
        };
        if progress.format > FORMAT {
            return Err(Diagnostic::new(&file, msg!("format-newer", version = progress.format)));
        }
        Ok(Self { format: FORMAT, file: Some(file), ..progress })
    }

    pub fn lesson(&self, file: &Source) -> Option<&LessonProgress> {
        self.lessons.get(&file.spelt_from(&SceneFile::nowhere()))
    }

    pub fn lesson_mut(&mut self, file: &Source) -> &mut LessonProgress {
        self.lessons.entry(file.spelt_from(&SceneFile::nowhere())).or_default()
    }

    /// The game that was played last.
    pub fn game(&self) -> Option<&Game> {
        self.games.last()
    }

    /// Makes the game with this code the latest. It goes on where it was left, or else starts.
    pub fn turn_to_game(&mut self, code: GameCode) {
        self.record_game(self.games.iter().find(|game| game.code == code).copied().unwrap_or(Game::new(code)));
    }

    pub fn record_game(&mut self, game: Game) {
        self.best_streak = self.best_streak.max(game.streak);
        self.games.retain(|other| other.code != game.code);
        self.games.push(game);
        self.games.drain(..self.games.len().saturating_sub(MAX_GAMES));
    }

    /// Saves the progress, together with whatever another window has saved since this one read the file.
    fn save(&mut self) -> Result<()> {
        let Some(file) = self.file.clone() else { return Ok(()) };
        let stored = Self::read(file.clone())?;
        self.best_streak = self.best_streak.max(stored.best_streak);
        self.has_steered |= stored.has_steered;
        self.has_orbited |= stored.has_orbited;
        for stored_game in stored.games.into_iter().rev() {
            match self.games.iter_mut().find(|game| game.code == stored_game.code) {
                Some(game) if stored_game.is_ahead_of(game) => *game = stored_game,
                Some(_) => {}
                None => self.games.insert(0, stored_game),
            }
        }
        self.games.drain(..self.games.len().saturating_sub(MAX_GAMES));
        for (path, lesson) in stored.lessons {
            self.lessons.entry(path).or_insert_with(|| lesson.clone()).solved.extend(lesson.solved);
        }
        file.folder().make_folder();
        file.write(&serde_json::to_vec_pretty(self).unwrap_or_default())
    }
}

fn save_changes(mut progress: ResMut<Progress>, mut notices: ResMut<Notices>, mut last_saved: Local<Option<Progress>>) {
    // A game that a link or a flag starts has changed the progress before this first runs.
    let saved = last_saved.take().or_else(|| Progress::read(progress.file.clone()?).ok());
    if saved.is_some_and(|saved| saved != *progress) {
        notices.set(Activity::KeepingProgress, progress.save().err().map(Diagnostic::warning));
    }
    *last_saved = Some(progress.clone());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::builtin;
    use crate::testing::Folder;

    #[test]
    fn two_windows_keep_each_others_solved_steps() {
        let folder = Folder::new();
        let (file, lesson) = (folder.file("progress.json"), builtin::source("lesson-terms"));
        let mut windows = [Progress::read(file.clone()).unwrap(), Progress::read(file.clone()).unwrap()];
        for (step, window) in windows.iter_mut().enumerate() {
            *window.lesson_mut(&lesson) = LessonProgress { step, step_count: 2, solved: [step].into() };
            window.save().unwrap();
        }
        assert!(Progress::read(file).unwrap().lesson(&lesson).unwrap().is_finished());
    }

    #[test]
    fn a_window_with_an_old_copy_of_a_game_does_not_roll_it_back() {
        let folder = Folder::new();
        let file = folder.file("progress.json");
        let windows = [Progress::read(file.clone()).unwrap(), Progress::read(file.clone()).unwrap()];
        for (mut window, wins) in windows.into_iter().zip([5, 2]) {
            window.record_game(Game { wins, ..Game::new("1".parse().unwrap()) });
            window.save().unwrap();
        }
        assert_eq!(Progress::read(file).unwrap().game().unwrap().wins, 5);
    }

    #[test]
    fn a_damaged_or_newer_file_is_refused() {
        let folder = Folder::new();
        for (text, cause) in [("{\"lessons\": 3}", "progress-damaged"), ("{\"format\": 2}", "format-newer")] {
            assert_eq!(Progress::read(folder.write("progress.json", text)).unwrap_err().cause.key, cause);
        }
    }
}
