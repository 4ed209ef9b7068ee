//! Exact probabilities.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use num_integer::Integer;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::diagnostic::Diagnostic;

/// Reducing a fraction takes time that grows with the square of its length.
const MOST_CHARACTERS: usize = 100_000;

/// The chance that each free fact is true, or `None` if all timelines weigh the same.
pub(crate) type Odds<'o, F> = Option<&'o dyn Fn(F) -> Chance>;

/// A fraction from 0 to 1, in lowest terms.
///
/// It displays and serializes as text, such as `1/4`, `0` or `1`, and is parsed from that or from a decimal, such as
/// `0.25` or `1e-5`.
///
/// ```
/// use novikov::Chance;
///
/// assert_eq!("0.250".parse::<Chance>()?.to_string(), "1/4");
/// assert_eq!(Chance::new(2u8, 8u8), "1/4".parse().ok());
/// assert_eq!(Chance::new(3u8, 2u8), None);
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chance {
    numerator: BigUint,
    denominator: BigUint,
}

impl Chance {
    /// `part` out of `whole`, unless that is over 1 or `whole` is 0.
    pub fn new(part: impl Into<BigUint>, whole: impl Into<BigUint>) -> Option<Chance> {
        let (part, whole) = (part.into(), whole.into());
        (part <= whole && whole > BigUint::ZERO).then(|| {
            let common = part.gcd(&whole);
            Chance { numerator: part / &common, denominator: whole / common }
        })
    }

    pub(crate) fn half() -> Chance {
        Chance { numerator: 1u8.into(), denominator: 2u8.into() }
    }

    /// The chance of the opposite.
    pub(crate) fn complement(&self) -> Chance {
        Chance::new(self.denominator() - self.numerator(), self.denominator().clone()).unwrap_or_else(Chance::half)
    }

    /// The number above the line.
    pub fn numerator(&self) -> &BigUint {
        &self.numerator
    }

    /// The number below the line.
    pub fn denominator(&self) -> &BigUint {
        &self.denominator
    }
}

impl FromStr for Chance {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Chance, Diagnostic> {
        if text.len() > MOST_CHARACTERS {
            return Err(Diagnostic::error(format!("a chance is over the limit of {MOST_CHARACTERS} characters")));
        }
        let terms = text
            .split_once('/')
            .map_or_else(|| decimal(text), |(part, whole)| natural(part.trim()).zip(natural(whole.trim())));
        terms.and_then(|(part, whole)| Chance::new(part, whole)).ok_or_else(|| {
            Diagnostic::error("expected a chance from 0 to 1, such as `1/3` or `0.25`").at(text, 0..text.len())
        })
    }
}

fn natural(digits: &str) -> Option<BigUint> {
    digits.bytes().all(|c| c.is_ascii_digit()).then(|| digits.parse().ok())?
}

/// The exact value of a decimal, as a numerator and a denominator.
fn decimal(text: &str) -> Option<(BigUint, BigUint)> {
    let (digits, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
    let exponent =
        exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() as usize <= MOST_CHARACTERS)?;
    let (units, places) = digits.split_once('.').unwrap_or((digits, ""));
    let (shift, power) = (exponent - places.len() as i32, |of: i32| BigUint::from(10u8).pow(of.max(0) as u32));
    Some((natural(&format!("{units}{places}"))? * power(shift), power(-shift)))
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator.bits() {
            1 => f.pad(&self.numerator.to_string()),
            _ => f.pad(&format!("{}/{}", self.numerator, self.denominator)),
        }
    }
}

impl Serialize for Chance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Chance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Chance, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(feature = "schemars")]
crate::base::schema::stored_as!(Chance, String);
