//! What a whole process costs, as GNU `time` tells it.

use std::{fs, path::Path, process::Command};

use crate::median;

pub const PHONG_LAB: &str = env!("CARGO_BIN_EXE_phong-lab");

pub struct Cost {
    pub seconds: f64,
    pub processor_seconds: f64,
    pub megabytes: f64,
}

/// The medians for each command line, which are run in turns. Each must end with `status`.
pub fn costs<const N: usize>(folder: &Path, rounds: usize, status: i32, lines: [&str; N]) -> [Cost; N] {
    let once = |line: &str| -> Vec<f64> {
        let mut command = Command::new("time");
        let words = line.split(' ').map(|word| if word == "phong-lab" { PHONG_LAB } else { word });
        command.args(["-q", "-f", "%e %U %S %M", "-o", "cost"]).args(words).current_dir(folder);
        let output = command.output().expect("GNU time is installed");
        assert_eq!(output.status.code(), Some(status), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        fs::read_to_string(folder.join("cost")).unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect()
    };
    let rounds: Vec<[Vec<f64>; N]> = (0..rounds).map(|_| lines.map(once)).collect();
    std::array::from_fn(|line| {
        let of = |value: fn(&[f64]) -> f64| median(rounds.iter().map(|round| value(&round[line])));
        Cost { seconds: of(|it| it[0]), processor_seconds: of(|it| it[1] + it[2]), megabytes: of(|it| it[3] / 1024.0) }
    })
}
