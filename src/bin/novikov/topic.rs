//! What a research command is about: a level, a program and the timelines that count.

use std::path::PathBuf;

use novikov::{Level, Program, Query, Study, Timelines};

use crate::failure::Failure;
use crate::inputs::Inputs;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Topic {
    #[command(flatten)]
    inputs: Inputs,
    /// Keep only the timelines in which this query is true. It may be given more than once.
    #[arg(long = "where", value_name = "QUERY")]
    conditions: Vec<String>,
}

/// A topic whose files and conditions have been read.
pub struct Opened<'s> {
    session: &'s Session,
    level: Level,
    program: Program,
    conditions: Vec<Query>,
}

impl Topic {
    pub fn open<'s>(&self, session: &'s Session) -> Result<Opened<'s>, Failure> {
        let (level, program) = self.inputs.load(session)?;
        let mut opened = Opened { session, level, program, conditions: Vec::new() };
        opened.conditions =
            self.conditions.iter().map(|text| opened.query("--where", text)).collect::<Result<_, _>>()?;
        Ok(opened)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.inputs.files()
    }

    /// What to say when no timeline counts.
    pub fn nothing_found(&self) -> &'static str {
        if self.conditions.is_empty() {
            "there is no timeline at all: this is a paradox"
        } else {
            "no timeline meets the --where condition"
        }
    }
}

impl Opened<'_> {
    pub fn level(&self) -> &Level {
        &self.level
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn conditions(&self) -> &[Query] {
        &self.conditions
    }

    /// Reads the query given with `flag`, and prints its warnings.
    pub fn query(&self, flag: &str, text: &str) -> Result<Query, Failure> {
        let query = Query::parse(text).map_err(|error| error.in_file(flag))?;
        self.session.warn(query.warnings(&self.level, &self.program));
        Ok(query)
    }

    /// Reads the lists of queries given with `flag`, and prints their warnings.
    pub fn queries(&self, flag: &str, texts: &[String]) -> Result<Vec<Query>, Failure> {
        let mut queries = Vec::new();
        for text in texts {
            queries.extend(Query::parse_list(text).map_err(|error| error.in_file(flag))?);
        }
        self.session.warn(Query::warnings_of_all(&queries, &self.level, &self.program));
        Ok(queries)
    }

    /// With no condition to ask about, the first timelines can come before all runs are unrolled.
    pub fn timelines(&self, distinct: &[Query]) -> Result<Timelines, Failure> {
        Ok(match (&self.conditions[..], distinct) {
            ([], []) => novikov::timelines(&self.level, &self.program, &self.session.limits())?,
            (_, []) => self.study()?.timelines(&self.session.limits())?,
            _ => self.study()?.distinct(distinct, &self.session.limits())?,
        })
    }

    pub fn study(&self) -> Result<Study, Failure> {
        let study = Study::new(&self.level, &self.program, &self.session.limits())?;
        Ok(self.conditions.iter().fold(study, |study, condition| study.given(condition)))
    }
}
