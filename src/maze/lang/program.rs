//! The public face of the language.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::code::{Code, Instruction, Op, Pc};
use super::lexer::is_name_char;
use super::parse::{self, Tree};
use super::recording::{Logged, Recording};
use super::syntax::{self, Action, Construct, Statement};
use super::{lint, print};
use crate::base::bounds;
use crate::base::diagnostic::{Diagnostic, Span, quoted};
use crate::base::error::Error;
use crate::base::input::{self, Decoded};
use crate::base::limits::{Limits, Meter};
use crate::base::text;

/// What every robot of a level runs: a checked program, or a [`Recording`]. Clones are cheap.
///
/// It serializes as its text, or as its recording. Two programs are equal when those are.
///
/// ```
/// use novikov::{Action, Program, Statement};
///
/// let parsed = Program::parse("repeat(3){fd}")?;
/// let built = Program::from_statements(&[Statement::Repeat(3, vec![Action::Forward.into()])])?;
/// assert_eq!(parsed.statements(), built.statements());
/// assert_eq!(built.source(), "repeat(3) { fd; }\n");
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Program(Arc<ProgramParts>);

struct ProgramParts {
    source: Arc<str>,
    tree: Tree,
    code: Code,
    first_compass_move: Option<(Action, Span)>,
    recording: Option<Recording>,
    /// For each line of a recording's text, the index of the logged action that it stands for.
    logged_lines: Vec<Option<usize>>,
    /// The warning that some bytes of its file could not be read.
    garbled: Option<Diagnostic>,
}

impl ProgramParts {
    fn parse(text: &str) -> Result<ProgramParts, Diagnostic> {
        input::check_size(text.len())?;
        let tree = parse::parse(text)?;
        let code = Code::compile(&tree.nodes, text)?;
        let first_compass_move = code.instructions.iter().find_map(|instruction| match instruction.op {
            Op::Act(action) if action.bearing().is_some() => Some((action, instruction.span)),
            _ => None,
        });
        Ok(ProgramParts {
            source: text.into(),
            tree,
            code,
            first_compass_move,
            recording: None,
            logged_lines: Vec::new(),
            garbled: None,
        })
    }

    fn build(statements: &[Statement]) -> Result<ProgramParts, Diagnostic> {
        let nodes = syntax::from_statements(statements, bounds::NESTING).ok_or_else(parse::too_deep)?;
        let mut bad_name = None;
        syntax::walk(&nodes, &mut |node| match &node.kind {
            Construct::Define(name) | Construct::Call(name) if name.is_empty() || !name.chars().all(is_name_char) => {
                bad_name.get_or_insert(name);
            }
            _ => {}
        });
        if let Some(name) = bad_name {
            let error = Diagnostic::error(format!("{} can't name a function", quoted(name)));
            return Err(error.with_help("a name is made of letters, digits, `_` and `-`"));
        }
        ProgramParts::parse(&print::print(&nodes, "", &[]))
    }
}

impl Program {
    /// Reads a program's text, or a recording's JSON, which is told by its opening `{"`.
    pub fn parse(text: &str) -> Result<Program, Diagnostic> {
        // Spans count from the start of the caller's own text, so a program keeps a byte-order mark, as white space.
        let decoded = input::decode(text.as_bytes());
        Program::from_decoded(if input::is_json(&decoded.text) {
            decoded
        } else {
            Decoded { text: text.into(), garbled: None }
        })
    }

    /// Reads a program or a recording from a file in UTF-8, or in UTF-16 with a byte-order mark.
    ///
    /// A file whose name ends in `.json` must hold a recording or at least one statement.
    pub fn load(path: impl AsRef<Path>) -> Result<Program, Diagnostic> {
        let path = path.as_ref();
        input::load(path, |Decoded { text, garbled }| {
            match Program::from_decoded(Decoded { text: (&*text).into(), garbled }) {
                Ok(program) if !program.nodes().is_empty() => Ok(program),
                _ if input::has_extension(path, "json") => Program::from_json(&text),
                program => program,
            }
        })
    }

    /// Reads a program or a recording from a stream of bytes, as [`load`](Program::load) does from a file.
    pub fn read(bytes: impl Read) -> Result<Program, Diagnostic> {
        input::read_with(bytes, Program::from_decoded)
    }

    fn from_decoded(Decoded { text, garbled }: Decoded) -> Result<Program, Diagnostic> {
        if input::is_json(&text) {
            return Program::from_json(&text);
        }
        Ok(Program(Arc::new(ProgramParts { garbled, ..ProgramParts::parse(&text)? })))
    }

    fn from_json(json: &str) -> Result<Program, Diagnostic> {
        input::check_size(json.len())?;
        Program::from_recording(input::from_json(json, "recording")?)
    }

    /// Builds a program in code. Its [`source`](Program::source) is the printed statements.
    pub fn from_statements(statements: &[Statement]) -> Result<Program, Diagnostic> {
        Ok(Program(Arc::new(ProgramParts::build(statements)?)))
    }

    /// The program that takes the logged actions and sleeps in the gaps.
    ///
    /// Only runs that bear out every logged outcome count as its timelines.
    pub fn from_recording(recording: Recording) -> Result<Program, Diagnostic> {
        let (statements, logged_lines): (Vec<_>, Vec<_>) = recording.script()?.into_iter().unzip();
        Ok(Program(Arc::new(ProgramParts {
            recording: Some(recording),
            logged_lines,
            ..ProgramParts::build(&statements)?
        })))
    }

    /// The text that every [`Span`] of this program points into.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// The statements, without comments, `debug` and `@`.
    pub fn statements(&self) -> Vec<Statement> {
        syntax::to_statements(&self.0.tree.nodes)
    }

    /// The recording that this program was made from, if it was.
    pub fn recording(&self) -> Option<&Recording> {
        self.0.recording.as_ref()
    }

    /// The text laid out with one statement a line, with its comments kept. To replace a file, or for a program that
    /// may be huge, use [`try_formatted`](Program::try_formatted).
    pub fn formatted(&self) -> String {
        print::print(&self.0.tree.nodes, &self.0.source, &self.0.tree.comments)
    }

    /// The text laid out within `limits`, with the source's own line ending.
    ///
    /// It fails where the result would hold less than the program: for a recording, and for one that is not
    /// [intact](Program::check_intact).
    pub fn try_formatted(&self, limits: &Limits) -> Result<String, Error> {
        self.check_intact()?;
        if self.recording().is_some() {
            return Err(Diagnostic::error("a recording can't be laid out without losing its outcomes").into());
        }
        let (ProgramParts { source, tree, .. }, meter) = (&*self.0, Meter::start(limits));
        // A string grows by doubling.
        let may_go_on = |bytes: usize| meter.work(8).and_then(|()| meter.afford(bytes.saturating_mul(2)));
        Ok(print::print_within(&tree.nodes, source, &tree.comments, text::line_ending(source), &may_go_on)?)
    }

    /// Fails if its file had bytes that could not be read, which writing the [`source`](Program::source) would lose.
    pub fn check_intact(&self) -> Result<(), Diagnostic> {
        self.0.garbled.clone().map(Diagnostic::into_error).map_or(Ok(()), Err)
    }

    /// What could not be read, and the first 20 places that are legal but doubtful, in the order of the text.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        if let Some(recording) = self.recording() {
            return recording.warning().into_iter().collect();
        }
        self.0.garbled.iter().cloned().chain(lint::warnings(&self.0.tree.nodes, &self.0.source)).collect()
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        // Most bodies are short, and a list that is not empty has room for four nodes.
        let per_instruction = 2 * size_of::<Instruction>() + 3 * size_of::<syntax::SyntaxNode>();
        self.0.source.len() + self.0.code.instructions.len() * per_instruction
    }

    pub(crate) fn nodes(&self) -> &[syntax::SyntaxNode] {
        &self.0.tree.nodes
    }

    pub(crate) fn code(&self) -> &Code {
        &self.0.code
    }

    pub(crate) fn first_compass_move(&self) -> Option<(Action, Span)> {
        self.0.first_compass_move
    }

    /// Points `error` at a statement. A recording's text is in no file, so there it names the logged action.
    pub(crate) fn point_at(&self, error: Diagnostic, statement: Span) -> Diagnostic {
        match self.recording().zip(self.logged_on_line(statement.line)) {
            Some((recording, (index, _))) => error.about(&recording.name(index)),
            None => error.at(self.0.source.clone(), statement.range()),
        }
    }

    /// Names a statement as its author knows it: by its line, or by its entry in a recording.
    pub(crate) fn cite(&self, statement: Span) -> String {
        match (self.recording(), self.logged_on_line(statement.line)) {
            (None, _) => format!("line {}", statement.line),
            (Some(_), Some((index, _))) => format!("actions[{index}]"),
            (Some(_), None) => "a wait between entries".into(),
        }
    }

    /// The logged action, with its index, whose outcome the instruction at `pc` must bear out.
    #[inline]
    pub(crate) fn expectation(&self, pc: Pc) -> Option<(usize, &Logged)> {
        self.0.recording.as_ref()?;
        self.logged_on_line(self.0.code.at(pc).span.line).filter(|(_, logged)| logged.has_outcome())
    }

    /// The logged action, with its index, that a line of a recording's text stands for.
    pub(crate) fn logged_on_line(&self, line: u32) -> Option<(usize, &Logged)> {
        let index = (*self.0.logged_lines.get((line as usize).checked_sub(1)?)?)?;
        Some((index, &self.0.recording.as_ref()?.actions[index]))
    }

    /// The indices of the logged actions that have an outcome, in the order in which they were taken.
    pub(crate) fn expectations(&self) -> impl Iterator<Item = usize> {
        let logged = (1..=self.0.logged_lines.len() as u32).filter_map(|line| self.logged_on_line(line));
        logged.filter(|(_, logged)| logged.has_outcome()).map(|(index, _)| index)
    }
}

impl FromStr for Program {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Program, Diagnostic> {
        Program::parse(text)
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Program) -> bool {
        self.0.source == other.0.source && self.0.recording == other.0.recording
    }
}

/// A checked recording holds no NaN.
impl Eq for Program {}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.source())
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.source()).finish()
    }
}

/// A program's text, or a recording.
#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged)]
enum StoredProgram<'p> {
    Text(&'p str),
    Recording(&'p Recording),
}

#[cfg(feature = "schemars")]
crate::base::schema::stored_as!(Program, StoredProgram);

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.recording().map_or(StoredProgram::Text(self.source()), StoredProgram::Recording).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Program, D::Error> {
        deserializer.deserialize_any(TextOrRecording)
    }
}

struct TextOrRecording;

impl<'de> de::Visitor<'de> for TextOrRecording {
    type Value = Program;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a program's text or a recording")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Program, E> {
        Program::parse(text).map_err(E::custom)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Program, A::Error> {
        let recording = Recording::deserialize(de::value::MapAccessDeserializer::new(map))?;
        Program::from_recording(recording).map_err(de::Error::custom)
    }
}
