//! The table that a level carries for its author's own use. It holds only what both TOML and JSON can.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Number, Value};

use crate::base::bounds;
use crate::base::diagnostic::{Diagnostic, quoted};

#[derive(Clone, Debug, Default)]
pub(super) struct Meta {
    pub json: Map<String, Value>,
    /// The same, but a date is still a date. In JSON it is text.
    toml: toml::Table,
}

impl Meta {
    pub fn from_json(table: Map<String, Value>) -> Result<Meta, Diagnostic> {
        Meta::deserialize(Value::Object(table))
            .map_err(|error| Diagnostic::error(format!("`meta` can't be stored: {error}")))
    }

    pub fn is_empty(&self) -> bool {
        self.json.is_empty()
    }

    /// The table with its `[meta]` header.
    pub fn to_toml(&self) -> String {
        toml::Table::from_iter([("meta".into(), self.toml.clone().into())]).to_string()
    }
}

fn table_as_json(table: &toml::Table, depth: usize) -> Result<Map<String, Value>, String> {
    table.iter().map(|(key, value)| Ok((key.clone(), as_json(key, value, depth)?))).collect()
}

fn as_json(key: &str, value: &toml::Value, depth: usize) -> Result<Value, String> {
    if depth > bounds::META_NESTING {
        return Err(format!("{} in `meta` nests deeper than the limit of {}", quoted(key), bounds::META_NESTING));
    }
    Ok(match value {
        toml::Value::String(text) => text.as_str().into(),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => Number::from_f64(*number)
            .ok_or_else(|| format!("{} in `meta` is {number}, which JSON can't hold", quoted(key)))?
            .into(),
        toml::Value::Boolean(truth) => (*truth).into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => {
            items.iter().map(|item| as_json(key, item, depth + 1)).collect::<Result<_, _>>()?
        }
        toml::Value::Table(table) => table_as_json(table, depth + 1)?.into(),
    })
}

impl PartialEq for Meta {
    fn eq(&self, other: &Meta) -> bool {
        self.json == other.json
    }
}

impl Eq for Meta {}

impl Serialize for Meta {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Meta {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Meta, D::Error> {
        let toml = toml::Table::deserialize(deserializer)?;
        Ok(Meta { json: table_as_json(&toml, 1).map_err(de::Error::custom)?, toml })
    }
}
