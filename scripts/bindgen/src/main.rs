//! `bindgen PROGRAM.wasm FOLDER`: what `wasm-bindgen --target web` does, without the rest of that tool to build.

use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, program, folder] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen PROGRAM.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen.input_path(program).out_name("lab").remove_name_section(true).web(true)?.generate(folder)?)
}
