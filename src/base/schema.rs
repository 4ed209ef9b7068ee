//! Schemas for the types that serialize through another type.

/// Gives `$public` the schema of `$stored`, under its own name.
macro_rules! stored_as {
    ($public:ident, $stored:ty) => {
        impl schemars::JsonSchema for $public {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($public).into()
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                concat!("novikov::", stringify!($public)).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                <$stored>::json_schema(generator)
            }
        }
    };
}

pub(crate) use stored_as;
