//! The rules of `docs/architecture.md` that the compiler does not know.

use std::{fs, path::Path};

const LAYERS: [&str; 10] = ["base", "optics", "geometry", "plugin", "scene", "cpu", "diagnose", "app", "cli", "web"];

/// Each file's path and its code, without tests.
fn sources(path: &Path) -> Vec<(String, String)> {
    match fs::read_dir(path) {
        _ if path.ends_with("tests") || path.ends_with("tests.rs") => Vec::new(),
        Ok(folder) => folder.flat_map(|entry| sources(&entry.unwrap().path())).collect(),

        Err(_) => {
            let code = fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().into();
            vec![(path.to_string_lossy().replace('\\', "/"), code)]
        }
    }
}

#[test]
fn each_folder_uses_only_those_above_it_and_only_the_platform_knows_the_machine() {
    for (rank, layer) in LAYERS.into_iter().enumerate() {
        for (path, code) in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            let later =
                LAYERS[rank + 1..].iter().flat_map(|it| ["crate::", "{", ", "].map(|before| format!("{before}{it}::")));
            let mut banned: Vec<String> = later.collect();
            if !path.contains("base/platform") && layer != "cli" {
                banned.extend(["fs::", "thread::", "time::Instant", "block_on", "env::"].map(String::from));
            }
            banned.retain(|word| code.contains(word));
            assert!(banned.is_empty(), "{path} has {banned:?}");
        }
    }
}
