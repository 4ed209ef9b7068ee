//! `novikov schema`

use clap::ValueEnum;
use novikov::explain::{Explanation, Why};
use novikov::solve::{Outcome, Shortcuts, Walkthrough};
use novikov::{
    ActionReport, Best, Consequence, Count, Error, Finding, Game, GameState, Glide, Level, Mend, Objection, Progress,
    Proof, Query, Recording, Report, Statement, Tally, Timeline, World, testing,
};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::failure::Answer;
use crate::output::{Output, Versioned};
use crate::{
    best, chance, check, consequences, explain, export, fmt, folder, kit, prove, solve, table, timelines, verify, view,
};

#[derive(clap::Args)]
pub struct PrintSchema {
    /// What the schema describes.
    name: Name,
}

#[derive(ValueEnum, Clone, Copy)]
enum Name {
    /// A level, in TOML or JSON, and what `convert` prints
    Level,
    /// A player's log
    Recording,
    /// A stored timeline, and what `sample` and `import` print
    Timeline,
    /// What `check` prints
    Check,
    /// A line of `check` on a folder
    CheckFolder,
    /// What `count` prints
    Count,
    /// A line of `timelines`
    Timelines,
    /// What `query` prints
    Query,
    /// What `consequences` prints
    Consequences,
    /// What `export` prints
    Export,
    /// What `prove` prints
    Prove,
    /// What `explain` prints
    Explain,
    /// What `explain --why` prints
    Why,
    /// What `view` prints
    View,
    /// What `solve` prints
    Solve,
    /// A line of `fmt`
    Fmt,
    /// Any value that the library serializes
    Library,
    /// A saved game
    Game,
    /// A line that `play` reads
    PlayRequest,
    /// A line that `play` prints
    Play,
    /// What `mend` prints
    Mend,
    /// What `solve --keys` prints
    Keys,
    /// What `shortcuts` prints
    Shortcuts,
    /// What `chance` prints
    Chance,
    /// What `table` prints
    Table,
    /// What `best` prints
    Best,
    /// What `verify` prints
    Verify,
    /// A line of `cases`
    Cases,
    /// What `test` prints
    Test,
    /// A line that `test` gives to an engine
    TestQuestion,
    /// A line that `test` reads from an engine
    TestAnswer,
}

impl PrintSchema {
    pub fn run(self) -> Answer {
        let mut schema = match self.name {
            Name::Level => input::<Level>(),
            Name::Recording => input::<Recording>(),
            Name::Timeline => input::<Timeline>(),
            Name::Check => answer::<check::CheckJson>(),
            Name::CheckFolder => answer::<folder::FolderJson>(),
            Name::Count => answer::<Count>(),
            Name::Timelines => output().into_root_schema_for::<timelines::Line>(),
            Name::Query => answer::<Finding>(),
            Name::Consequences => answer::<consequences::ConsequencesJson>(),
            Name::Export => answer::<export::Formula>(),
            Name::Prove => answer::<prove::Evidence>(),
            Name::Explain => answer::<explain::ExplainJson<Explanation>>(),
            Name::Why => answer::<explain::ExplainJson<Why>>(),
            Name::View => answer::<view::ViewJson>(),
            Name::Solve => answer::<solve::SolveJson>(),
            Name::Fmt => answer::<fmt::FmtJson>(),
            Name::Game => input::<Game>(),
            Name::PlayRequest => input::<novikov::protocol::Request>(),
            Name::Play => output().into_root_schema_for::<novikov::protocol::Reply>(),
            Name::Mend => answer::<Mend>(),
            Name::Keys => answer::<Walkthrough>(),
            Name::Shortcuts => answer::<crate::shortcuts::ShortcutsJson>(),
            Name::Chance => answer::<chance::ChanceJson>(),
            Name::Table => answer::<table::TableJson>(),
            Name::Best => answer::<best::BestJson>(),
            Name::Verify => answer::<verify::VerifyJson>(),
            Name::Cases => answer::<testing::Case>(),
            Name::Test => answer::<testing::Outcome>(),
            Name::TestQuestion => output().into_root_schema_for::<kit::Question>(),
            Name::TestAnswer => input::<testing::Answer>(),
            Name::Library => output().into_root_schema_for::<LibraryValue>(),
        };
        if let Some(name) = self.name.to_possible_value() {
            schema.insert("title".into(), format!("novikov {}", name.get_name()).into());
            schema.insert("description".into(), name.get_help().map(ToString::to_string).into());
        }
        Output::new().line(format_args!("{:#}", schema.as_value()))?;
        Ok(true)
    }
}

fn settings() -> SchemaSettings {
    SchemaSettings::draft2020_12()
        .with_transform(RecursiveTransform(shorten_description))
        .with_transform(RecursiveTransform(drop_number_format))
}

fn input<T: JsonSchema>() -> Schema {
    settings().for_deserialize().into_generator().into_root_schema_for::<T>()
}

fn output() -> SchemaGenerator {
    settings().with_transform(RecursiveTransform(allow_new_keys)).for_serialize().into_generator()
}

fn answer<T: JsonSchema>() -> Schema {
    output().into_root_schema_for::<Versioned<T>>()
}

/// Readers refuse a key that they don't know, but output may gain keys.
fn allow_new_keys(schema: &mut Schema) {
    if schema.get("additionalProperties") == Some(&false.into()) {
        schema.remove("additionalProperties");
    }
}

/// Formats such as `uint32` are not JSON Schema's own, and a strict validator such as Ajv refuses them.
fn drop_number_format(schema: &mut Schema) {
    let is_number = |kind: &serde_json::Value| kind == "integer" || kind == "number";
    if schema
        .get("type")
        .is_some_and(|kind| kind.as_array().map_or(is_number(kind), |kinds| kinds.iter().any(is_number)))
    {
        schema.remove("format");
    }
}

/// Keeps the first paragraph of a doc comment, without its links. The rest speaks of Rust.
fn shorten_description(schema: &mut Schema) {
    let Some(serde_json::Value::String(description)) = schema.get_mut("description") else { return };
    let paragraph = description.split("\n\n").next().unwrap_or_default().replace('\n', " ").replace("[`", "`");
    let mut pieces = paragraph.split("`]");
    *description = pieces.next().unwrap_or_default().into();
    for piece in pieces {
        description.push('`');
        *description += piece.strip_prefix('(').and_then(|link| link.split_once(')')).map_or(piece, |(_, rest)| rest);
    }
}

/// The library's values that no other one holds, so that its definitions are all of them.
struct LibraryValue;

impl JsonSchema for LibraryValue {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "LibraryValue".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let values = [
            SchemaGenerator::subschema_for::<Report>,
            SchemaGenerator::subschema_for::<World>,
            SchemaGenerator::subschema_for::<Glide>,
            SchemaGenerator::subschema_for::<Query>,
            SchemaGenerator::subschema_for::<Finding>,
            SchemaGenerator::subschema_for::<Count>,
            SchemaGenerator::subschema_for::<Consequence>,
            SchemaGenerator::subschema_for::<Proof>,
            SchemaGenerator::subschema_for::<Explanation>,
            SchemaGenerator::subschema_for::<Why>,
            SchemaGenerator::subschema_for::<Outcome>,
            SchemaGenerator::subschema_for::<Statement>,
            SchemaGenerator::subschema_for::<Progress>,
            SchemaGenerator::subschema_for::<Error>,
            SchemaGenerator::subschema_for::<Game>,
            SchemaGenerator::subschema_for::<GameState>,
            SchemaGenerator::subschema_for::<ActionReport>,
            SchemaGenerator::subschema_for::<Mend>,
            SchemaGenerator::subschema_for::<Shortcuts>,
            SchemaGenerator::subschema_for::<Walkthrough>,
            SchemaGenerator::subschema_for::<Best>,
            SchemaGenerator::subschema_for::<Tally>,
            SchemaGenerator::subschema_for::<Objection>,
            SchemaGenerator::subschema_for::<testing::Outcome>,
            SchemaGenerator::subschema_for::<testing::Answer>,
        ];
        json_schema!({ "anyOf": values.map(|schema_of| schema_of(generator)) })
    }
}
