//! A generator's choices as plain data, which is how the command and the bindings pass them on.

use std::str::FromStr;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::features::Feature;
use super::generator::{Generator, Rule};
use super::ranges::Size;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::input;
use crate::maze::lang::Action;

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a whole number from 0, or a pair of the least and the most")]
enum Extent {
    One(usize),
    Between(usize, usize),
}

/// A list, or its items in one text with spaces between them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of texts, or one text with spaces between them")]
enum Words {
    List(Vec<String>),
    Text(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choices {
    only: Option<Words>,
    without: Option<Words>,
    tiles: Option<Words>,
    actions: Option<Words>,
    width: Option<Extent>,
    height: Option<Extent>,
    robots: Option<Extent>,
    energy: Option<Extent>,
    rewinds: Option<Extent>,
    gates: Option<Extent>,
    length: Option<Extent>,
}

type Setter = fn(Generator, Size) -> Generator;

fn parse<T>(
    key: &str,
    words: Option<Words>,
    read: impl Fn(&str) -> Result<T, Diagnostic>,
) -> Result<Option<Vec<T>>, Diagnostic> {
    let text = words.map(|words| match words {
        Words::List(list) => list.join(" "),
        Words::Text(text) => text,
    });
    let read_all = |text: String| text.split_whitespace().map(&read).collect::<Result<_, _>>();
    text.map(read_all).transpose().map_err(|error| error.about(&format!("`{key}`")))
}

fn variant<T: for<'de> Deserialize<'de>>(word: &str) -> Result<T, Diagnostic> {
    T::deserialize(word.into_deserializer()).map_err(|error: serde::de::value::Error| {
        let known = error.to_string().split_once("expected").map(|(_, known)| format!("use{known}"));
        Diagnostic::error(format!("{} is not known", quoted(word))).with_help(known.unwrap_or_default())
    })
}

impl Generator {
    /// [Every rule](Generator::every_rule), narrowed by a JSON object. Its keys are `only`, `without`, `tiles` and
    /// `actions`, each a list of names, and the sizes, each a number or a pair.
    ///
    /// ```
    /// let json = r#"{"only": ["paradox"], "without": "boxes gates", "width": [2, 4], "robots": 1}"#;
    /// let case = novikov::testing::Generator::from_json(json)?.draw(0)?.next().unwrap()?;
    /// assert!(case.timelines.is_empty());
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn from_json(json: &str) -> Result<Generator, Diagnostic> {
        let choices: Choices = input::from_json(json, "set of choices")?;
        let sizes: [(_, Setter); 7] = [
            (choices.width, Generator::width),
            (choices.height, Generator::height),
            (choices.robots, Generator::robots),
            (choices.energy, Generator::energy),
            (choices.rewinds, Generator::rewinds),
            (choices.gates, Generator::gates),
            (choices.length, Generator::length),
        ];
        let generator = sizes.into_iter().fold(Generator::every_rule(), |generator, (extent, set)| match extent {
            Some(Extent::One(size)) => set(generator, size.into()),
            Some(Extent::Between(least, most)) => set(generator, (least..=most).into()),
            None => generator,
        });
        let generator = parse("tiles", choices.tiles, FromStr::from_str)?.into_iter().fold(generator, Generator::tiles);
        let actions = parse("actions", choices.actions, variant::<Action>)?;
        let generator = actions.into_iter().fold(generator, Generator::actions);
        let without = parse("without", choices.without, variant::<Rule>)?.unwrap_or_default();
        let only = parse("only", choices.only, Feature::from_str)?.unwrap_or_default();
        Ok(only.into_iter().fold(without.into_iter().fold(generator, Generator::without), Generator::only))
    }
}
