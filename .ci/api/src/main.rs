//! Prints the public API in rustdoc's JSON, one item a line.

/// Traits that the compiler derives and that no user relies on.
const NOISE: [&str; 5] =
    ["::Freeze for", "::Unpin for", "::UnsafeUnpin for", "UnwindSafe for", "StructuralPartialEq for"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args().nth(1).ok_or("usage: list-api RUSTDOC_JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut is_in_trait = false;
    for line in api.items().map(ToString::to_string) {
        // A trait's own methods add nothing to the line that says that it is implemented.
        let is_method = line.starts_with("pub fn ") && line.split('(').next().is_some_and(is_on_a_type);
        is_in_trait = if line.starts_with("impl") { line.contains(" for ") } else { is_in_trait && is_method };
        if !(is_in_trait && is_method || NOISE.iter().any(|noise| line.contains(noise))) {
            println!("{line}");
        }
    }
    Ok(())
}

/// Whether a function's path goes through a type, and not only through modules.
fn is_on_a_type(path: &str) -> bool {
    path.split('<').next().is_some_and(|path| path.contains(char::is_uppercase))
}
