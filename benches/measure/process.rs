//! What a whole process costs, as GNU `time` tells it.

use std::{fs, path::Path, process::Command};

use crate::median;

pub const PHONG_LAB: &str = env!("CARGO_BIN_EXE_phong-lab");

pub struct Cost {
    pub seconds: f64,
    pub processor_seconds: f64,
    pub megabytes: f64,
}

/// Runs one command line under GNU `time`. It must end with `status`.
fn cost(folder: &Path, status: i32, line: &str) -> Cost {
    let mut command = Command::new("time");
    let words = line.split(' ').map(|word| if word == "phong-lab" { PHONG_LAB } else { word });
    command.args(["-q", "-f", "%e %U %S %M", "-o", "cost"]).args(words).current_dir(folder);
    let output = command.output().expect("GNU time is installed");
    assert_eq!(output.status.code(), Some(status), "{line}: {}", String::from_utf8_lossy(&output.stderr));

    let text = fs::read_to_string(folder.join("cost")).unwrap();
    let numbers: Vec<f64> = text.split_whitespace().map(|number| number.parse().unwrap()).collect();
    let [seconds, user_seconds, system_seconds, kilobytes] = numbers.try_into().unwrap();
    Cost { seconds, processor_seconds: user_seconds + system_seconds, megabytes: kilobytes / 1024.0 }
}

/// The median cost of each command line. They are run in turn, so that a slow moment affects them all alike.
pub fn costs<const N: usize>(folder: &Path, rounds: usize, status: i32, lines: [&str; N]) -> [Cost; N] {
    let rounds: Vec<[Cost; N]> = (0..rounds).map(|_| lines.map(|line| cost(folder, status, line))).collect();
    std::array::from_fn(|line| Cost {
        seconds: median(rounds.iter().map(|round| round[line].seconds)),
        processor_seconds: median(rounds.iter().map(|round| round[line].processor_seconds)),
        megabytes: median(rounds.iter().map(|round| round[line].megabytes)),
    })
}
