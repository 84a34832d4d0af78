//! Property tests that damage valid files at random. A reader must load the result or refuse it, and never panic.

use proptest::prelude::*;
use proptest::sample::Index;

use super::load;
use super::samples::{SampleFile, feature_rich_files, image_files, l_shape_files};
use crate::base::{Result, Source};
use crate::scene::import::{Import, Model, image, obj, ppm};
use crate::testing::{Folder, seeded};

/// The words that a mutation may put in the place of a number.
const REPLACEMENT_WORDS: [&str; 10] = ["", "0", "1", "3", "7", "-1", "5121", "4294967295", "1e39", "null"];

/// The number of cases for `no_reader_panics`. Set `MUTATIONS=1000000` for a long run.
fn case_count() -> u32 {
    std::env::var("MUTATIONS").map_or(3000, |count| count.parse().unwrap())
}

fn is_usable(model: &Model) -> bool {
    model.bounds.size().is_finite() && model.triangle_count() > 0
}

fn models_and_images() -> Vec<SampleFile> {
    let mut files = l_shape_files();
    files.extend(image_files().into_iter().map(|(_, bytes)| ("a.png", bytes)));
    files
}

/// Replaces the first number from `offset` on with `word`. If there is no word or no number, it sets one byte instead.
fn mutate(bytes: &mut Vec<u8>, offset: usize, word: Option<&str>, byte: u8) {
    let number_start = (offset..bytes.len()).find(|&index| bytes[index].is_ascii_digit());
    if let Some((start, word)) = number_start.zip(word) {
        let end = (start..bytes.len()).find(|&index| !bytes[index].is_ascii_digit()).unwrap_or(bytes.len());
        bytes.splice(start..end, word.bytes());
    } else {
        bytes[offset] = byte;
    }
}

/// Calls a reader with nothing around it that would catch a panic. Returns whether what it read makes sense.
fn read_unguarded(name: &str, bytes: &[u8]) -> Result<bool> {
    let file = Source::Memory(format!("mutated/{name}").into());
    match &*file.extension() {
        "ppm" => {
            ppm::check(bytes)?;
            Ok(true)
        }
        "mtl" => {
            file.write(bytes)?;
            let pieces = obj::read(b"mtllib a.mtl\nusemtl a", &mut Import::new(file.resolve("a.obj")))?;
            Ok(pieces.is_empty())
        }
        _ => Ok(is_usable(&Import::new(file).decode(bytes)?)),
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_cut_or_mutated_file_loads_whole_or_is_refused_by_name(
        file_index in 0..15usize,
        changes in prop::collection::vec(any::<(Index, u8)>(), 0..4),
        cut in prop::option::of(any::<Index>()),
    ) {
        let (name, mut bytes) = models_and_images().remove(file_index);
        for (position, byte) in changes {
            *position.get_mut(&mut bytes) = byte;
        }
        if let Some(cut) = cut {
            bytes.truncate(cut.index(bytes.len()));
        }

        let folder = Folder::new();
        let outcome = if name == "a.png" {
            image::read(&folder.write(name, bytes)).map(|pixels| !pixels.is_empty())
        } else {
            let (model, _) = load(&folder, name, bytes);
            model.map(|model| is_usable(&model))
        };
        match outcome {
            Ok(is_whole) => prop_assert!(is_whole),
            Err(problem) => prop_assert!(problem.file.is_some()),
        }
    }
}

proptest! {
    #![proptest_config(seeded(case_count()))]

    /// This matters because a browser cannot catch a panic.
    #[test]
    fn no_reader_panics(
        file_index in any::<Index>(),
        changes in prop::collection::vec((any::<Index>(), any::<u8>(), 0..16usize), 1..4),
    ) {
        let mut files = l_shape_files();
        files.extend(feature_rich_files());
        let (name, mut bytes) = file_index.get(&files).clone();
        for (position, byte, word_index) in changes {
            let offset = position.index(bytes.len());
            mutate(&mut bytes, offset, REPLACEMENT_WORDS.get(word_index).copied(), byte);
        }

        match read_unguarded(name, &bytes) {
            Ok(makes_sense) => prop_assert!(makes_sense),
            Err(problem) => prop_assert!(!problem.cause.to_string().is_empty()),
        }
    }
}
