//! Answers and errors as JSON text.

use std::io;

use novikov::{Diagnostic, Error, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::JsValue;

/// What is thrown: the fields of a `NovikovError`.
#[derive(Serialize)]
pub struct Failure(serde_json::Value);

pub type Json = Result<String, Failure>;

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Failure> {
    Ok(novikov::read_json(text)?)
}

pub fn to_json(value: &impl Serialize) -> Json {
    let mut pieces = Pieces(Vec::with_capacity(256));
    serde_json::to_writer(&mut pieces, value).map_err(internal)?;
    String::from_utf8(pieces.0).map_err(internal)
}

fn internal(error: impl ToString) -> Failure {
    Error::Internal(error.to_string()).into()
}

/// JSON is written a few bytes at a time, and for so few a loop is faster than WebAssembly's `memory.copy`.
struct Pieces(Vec<u8>);

impl io::Write for Pieces {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.write_all(piece).map(|()| piece.len())
    }

    fn write_all(&mut self, piece: &[u8]) -> io::Result<()> {
        for &byte in piece {
            self.0.push(byte);
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A value, with more keys beside its own.
#[derive(Serialize)]
pub struct Beside<V, M> {
    #[serde(flatten)]
    pub value: V,
    #[serde(flatten)]
    pub more: M,
}

/// A value, with the words that tell it.
pub fn told(value: impl Serialize, text: String) -> impl Serialize {
    Beside { value, more: json!({ "text": text }) }
}

pub fn warnings(warnings: Vec<Diagnostic>) -> Vec<impl Serialize> {
    warnings.into_iter().map(|warning| told(warning.clone(), warning.to_string())).collect()
}

impl Failure {
    /// For bad input that has no place in a text.
    pub fn input(message: impl ToString) -> Failure {
        Failure(json!({ "kind": "input", "message": message.to_string() }))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let message = error.to_string();
        Failure(match error {
            Error::Input(diagnostic) => json!({ "kind": "input", "message": message, "diagnostic": diagnostic }),
            Error::Stopped(stop) => {
                let (message, limit) = (stop.limit().to_string(), limit_name(&stop));
                json!({ "kind": "stopped", "message": message, "limit": limit, "advice": stop.advice() })
            }
            Error::NotATimeline(_) => json!({ "kind": "not_a_timeline", "message": message }),
            Error::ImpureAct(_) => json!({ "kind": "impure_act", "message": message }),
            Error::CyclicDefinition(_) => json!({ "kind": "cyclic_definition", "message": message }),
            _ => json!({ "kind": "internal", "message": message }),
        })
    }
}

fn limit_name(stop: &Stop) -> serde_json::Value {
    json!(stop)["limit"].take()
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Error::Input(diagnostic).into()
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> JsValue {
        failure.0.to_string().into()
    }
}
