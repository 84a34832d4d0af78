//! How long `review` takes for one pair of shaders, from the program's start to its end.

use crate::{median, milliseconds, report, shader_cases};

pub fn run() {
    let time = |case: shader_cases::Case| {
        let folder = tempfile::tempdir().unwrap();
        case.write(folder.path());
        milliseconds(|| case.review(folder.path())) / 1e3
    };
    let times: Vec<f64> = shader_cases::all().into_iter().map(time).collect();
    report("a review, median", median(times.clone()), "s");
    report("a review, slowest", times.into_iter().fold(0.0, f64::max), "s");
}
