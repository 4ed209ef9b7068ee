//! Gives the same bytes to every reader. Each must refuse them with a message, or read something that prints back.

#![no_main]

use novikov::{Diagnostic, Level, Program, Query};

fn shown<T>(result: Result<T, Diagnostic>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(program) = shown(Program::read(bytes)) {
        program.warnings().into_iter().for_each(|warning| _ = shown::<()>(Err(warning)));
        let again = Program::parse(&program.formatted()).unwrap();
        assert_eq!(again.statements(), program.statements());
    }
    let text = String::from_utf8_lossy(bytes);
    for level in [Level::from_csv(&text), Level::from_toml(&text)].into_iter().filter_map(shown) {
        level.warnings().into_iter().for_each(|warning| _ = shown::<()>(Err(warning)));
        assert_eq!(Level::parse(&level.to_toml()).unwrap(), level);
        if let Some(csv) = shown(level.to_csv()) {
            assert_eq!(Level::parse(&csv).unwrap(), level);
        }
    }
    if let Some(query) = shown(Query::parse(&text)) {
        assert_eq!(Query::parse(&query.to_string()).unwrap().to_string(), query.to_string());
    }
});
