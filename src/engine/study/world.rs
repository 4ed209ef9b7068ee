//! What a study needs of a world.

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::inference::decide::{Encoded, Verdict};
use crate::engine::inference::export::WireNames;

/// An encoded world that can be asked questions: the maze, or your own rules. Only this crate implements it.
#[allow(private_interfaces, reason = "its methods are for this crate alone")]
pub trait World: Encoded + Sized {
    /// A statement that is true or false of one timeline.
    type Query: Clone;
    /// How a user names a fact that needs no cause, to give it a chance.
    type Coin;
    /// Something that happens in a timeline, or does not.
    type Subject;
    /// What a proof's thesis says of the world that it is about.
    type Setting;

    /// Adds `queries` to `circuit`, which extends the encoding's.
    #[doc(hidden)]
    fn compile(&self, queries: &[Self::Query], circuit: &mut Circuit, meter: &Meter) -> Result<Vec<Lit>, Error>;

    /// The same for each case of a query that holds if any of them does, in order and with its number.
    #[doc(hidden)]
    fn compile_cases(
        &self,
        query: &Self::Query,
        circuit: &mut Circuit,
        meter: &Meter,
    ) -> Result<Vec<(i64, Lit)>, Error>;

    /// The parts of `queries` that are more likely slips than meant.
    #[doc(hidden)]
    fn warnings(&self, queries: &[Self::Query], meter: &Meter) -> Result<Vec<Diagnostic>, Error>;

    #[doc(hidden)]
    fn quote(query: &Self::Query) -> String;

    #[doc(hidden)]
    fn free_fact(&self, coin: Self::Coin) -> Result<Self::Fact, Diagnostic>;

    /// Each with the query that is true where it happens.
    #[doc(hidden)]
    fn subjects(&self) -> Vec<(Self::Subject, Self::Query)>;

    /// Names every input, and whichever gates mean something. `admitted` says that a study's conditions hold.
    #[doc(hidden)]
    fn name_wires(&self, admitted: Lit, names: &mut WireNames) -> Result<(), Stop>;

    #[doc(hidden)]
    fn setting(&self) -> Self::Setting;

    /// Comment lines by which a proof's formula, once it is a file, says what it is about.
    #[doc(hidden)]
    fn label(&self, _verdict: Verdict, _conditions: &[String], _claim: Option<&str>) -> Result<String, Error> {
        Ok(String::new())
    }
}
