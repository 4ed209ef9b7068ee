//! The C library: [`novikov::protocol`] behind four functions. Their comments become those of `include/novikov.h`.

use std::collections::BTreeMap;
use std::ffi::{c_char, CStr, CString};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::null_mut;
use std::sync::Mutex;

use novikov::protocol::{Reply, Session};
use novikov::{Diagnostic, Error, Level, Limits};
use serde::Deserialize;

/// A game in progress. Any thread may use it, and requests that overlap are served one after the other.
pub struct NovikovGame(Mutex<Session>);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    bits: BTreeMap<u32, Bit>,
    seed: Option<u64>,
}

#[derive(Deserialize)]
#[serde(try_from = "u64")]
struct Bit(bool);

impl TryFrom<u64> for Bit {
    type Error = &'static str;

    fn try_from(value: u64) -> Result<Bit, &'static str> {
        (value <= 1).then_some(Bit(value == 1)).ok_or("a hidden bit is 0 or 1")
    }
}

/// Begins a game, or returns NULL if it can't. End it with `novikov_close`.
///
/// `level` is the text of a level in any format, not the name of a file. `options` is NULL, or JSON such as
/// `{"bits": {"0": 1}, "seed": 7}`, which gives some hidden bits and draws the others.
///
/// Unless `reply` is NULL, `*reply` gets a line of JSON for `novikov_free`: the first state, or else the `error`.
///
/// # Safety
///
/// `level` and `options` are each NULL or end in a zero byte. `reply` is NULL or can be written to.
#[no_mangle]
pub unsafe extern "C" fn novikov_open(
    level: *const c_char,
    options: *const c_char,
    reply: *mut *mut c_char,
) -> *mut NovikovGame {
    let mut game = null_mut();
    let line = guarded(|| {
        // SAFETY: the caller's promise.
        let (level, options) = unsafe { (text(level), text(options)) };
        let Some(level) = level else { return Reply::refusal("the level is NULL").to_string() };
        let opened = open(level, options).map(|(session, opening)| {
            game = Box::into_raw(Box::new(NovikovGame(Mutex::new(session))));
            opening
        });
        opened.unwrap_or_else(|error| Reply::refusal(error).to_string())
    });
    if !reply.is_null() {
        // SAFETY: the caller's promise.
        unsafe { reply.write(line.into_raw()) };
    }
    game
}

/// Serves one request in JSON. Returns a line of JSON for `novikov_free`, and never NULL.
///
/// A bad request, or NULL for either argument, gets an `error` and changes nothing.
///
/// # Safety
///
/// `game` is NULL, or comes from `novikov_open` and has not been closed. `request` is NULL or ends in a zero byte.
#[no_mangle]
pub unsafe extern "C" fn novikov_request(game: *mut NovikovGame, request: *const c_char) -> *mut c_char {
    // SAFETY: the caller's promise.
    let (game, request) = unsafe { (game.as_ref(), text(request).unwrap_or_default()) };
    guarded(|| answer(game, &request.to_string_lossy()).to_string()).into_raw()
}

/// Frees a reply. NULL is ignored.
///
/// # Safety
///
/// `reply` is NULL, or comes from this library and has been neither changed nor freed.
#[no_mangle]
pub unsafe extern "C" fn novikov_free(reply: *mut c_char) {
    if !reply.is_null() {
        // SAFETY: it came from `CString::into_raw`, and has its length still.
        drop(unsafe { CString::from_raw(reply) });
    }
}

/// Ends a game. Its replies stay valid. NULL is ignored.
///
/// # Safety
///
/// `game` is NULL, or comes from `novikov_open`, has not been closed, and is serving no request.
#[no_mangle]
pub unsafe extern "C" fn novikov_close(game: *mut NovikovGame) {
    if !game.is_null() {
        // SAFETY: it came from `Box::into_raw`, and nobody else uses it.
        let game = unsafe { Box::from_raw(game) };
        _ = catch_unwind(AssertUnwindSafe(|| drop(game)));
    }
}

/// `pointer` must be null, or a C string that outlives `'t`.
unsafe fn text<'t>(pointer: *const c_char) -> Option<&'t CStr> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) })
}

fn open(level: &CStr, options: Option<&CStr>) -> Result<(Session, String), Diagnostic> {
    let level = Level::read(level.to_bytes()).map_err(|error| error.in_file("level"))?;
    let options = options.map(|json| novikov::read_json(&json.to_string_lossy())).transpose();
    let Options { bits, seed } = options.map_err(|error| error.in_file("options"))?.unwrap_or_default();
    let session = Session::open(&level, bits.into_iter().map(|(bit, Bit(value))| (bit, value)), seed)?;
    let opening = session.opening(level.warnings()).to_string();
    Ok((session, opening))
}

fn answer(game: Option<&NovikovGame>, request: &str) -> Reply {
    match game.map(|game| game.0.lock()) {
        Some(Ok(mut session)) => session.answer(request, &Limits::default()),
        // A panic may have left it half-way through an action.
        Some(Err(_)) => Reply::refusal("this game has met an internal error; close it, and load it into a new one"),
        None => Reply::refusal("the game is NULL"),
    }
}

/// The line that `job` writes, or a refusal if it panics. A panic that reached C would end the whole process.
fn guarded(job: impl FnOnce() -> String) -> CString {
    let line = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Reply::refusal(Error::Internal(message.unwrap_or("a panic").into())).to_string()
    });
    // JSON escapes the zero byte, so this never fails.
    CString::new(line).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_reply_and_spoils_only_its_game() {
        let game = || NovikovGame(Mutex::new(open(&CString::new("$R:9,@").unwrap(), None).unwrap().0));
        let (spoiled, other) = (game(), game());
        let line = guarded(|| {
            let _session = spoiled.0.lock();
            panic!("a zero \0 byte in {}", line!())
        });
        let line = line.to_str().unwrap();
        assert!(line.contains(r#""error":"internal error"#) && line.contains(r"a zero \u0000 byte"), "{line}");
        assert!(answer(Some(&spoiled), "{}").to_string().contains("has met an internal error"));
        assert!(answer(Some(&other), "{}").to_string().contains(r#""status":"consistent""#));
    }
}
