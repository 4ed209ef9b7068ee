//! `novikov-bindgen MODULE FOLDER` writes the finished module, its JavaScript glue and their types.
//!
//! The `wasm-bindgen` command does the same, but takes minutes to compile, for a test runner and its TLS stack.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: novikov-bindgen MODULE FOLDER".into()) };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        // `js/instance.js` replaces the instance after a trap.
        .reset_state_function(true)
        .generate(folder)?;
    Ok(())
}
