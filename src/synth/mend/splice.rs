//! One edit as a change of the text, which follows the layout around it and loses no comment.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::sort::CompactSort;
use crate::base::text::{self, LineCounter};
use crate::maze::lang::parse::Tree;
use crate::maze::lang::syntax::SyntaxNode;

/// Code that is inserted, deleted or replaced. It displays as an instruction to the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Edit {
    /// The line in the program as it was given, from 1. For an insertion, it is that of the statement beside it.
    pub line: u32,
    /// The statement that goes, up to its block. Where a branch is rewritten, it is all that goes.
    pub removed: Option<String>,
    /// The statement that comes, up to its block. Of a wait or a branch, it is all that comes.
    pub inserted: Option<String>,
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        match (self.removed.as_deref().map(abridged), self.inserted.as_deref().map(abridged)) {
            (Some(old), Some(new)) => write!(f, ": replace `{old}` with `{new}`"),
            (Some(old), None) => write!(f, ": delete `{old}`"),
            (None, Some(new)) => write!(f, ": insert `{new}`"),
            (None, None) => Ok(()),
        }
    }
}

/// The first words of `code`, if it is long.
fn abridged(code: &str) -> String {
    const LONGEST: usize = 40;
    let cut = code[..text::boundary_before(code, LONGEST)].rsplit_once(' ').filter(|_| code.len() > LONGEST);
    cut.map_or(code.into(), |(first, _)| format!("{first} ..."))
}

/// Puts `text` in place of the bytes in `range`.
#[derive(Clone, Debug)]
pub(super) struct Splice {
    range: Range<usize>,
    text: String,
    /// The offset by whose line the edit is named.
    anchor: usize,
    removed: Option<String>,
    inserted: Option<String>,
}

impl Splice {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.range.start], &self.text, &source[self.range.end..]].concat()
    }

    /// Where an offset of the spliced text was before.
    fn offset_before(&self, offset: usize) -> usize {
        let past_it = offset.checked_sub(self.range.start + self.text.len());
        past_it.map_or(offset.min(self.range.start), |bytes| self.range.end + bytes)
    }
}

/// The edits that `splices` make in `source`, when each is applied to the result of the one before.
pub(super) fn edits(source: &str, splices: &[Splice]) -> Vec<Edit> {
    let edit = |(done, splice): (usize, &Splice)| {
        let offset = splices[..done].iter().rfold(splice.anchor, |offset, earlier| earlier.offset_before(offset));
        let line = LineCounter::new(source).line_at(offset);
        Edit { line, removed: splice.removed.clone(), inserted: splice.inserted.clone() }
    };
    let mut edits: Vec<_> = splices.iter().enumerate().map(edit).collect();
    edits.order_by_key(|edit| edit.line);
    edits
}

const BLANKS: [char; 2] = [' ', '\t'];

/// Makes splices for one program.
#[derive(Clone, Copy)]
pub(super) struct Splicer<'p> {
    source: &'p str,
    comments: &'p [Range<usize>],
    ending: &'static str,
}

impl<'p> Splicer<'p> {
    pub fn new(source: &'p str, tree: &'p Tree) -> Splicer<'p> {
        Splicer { source, comments: &tree.comments, ending: text::line_ending(source) }
    }

    /// Replaces `node` up to its block.
    pub fn replace(self, node: &SyntaxNode, head: &str) -> Splice {
        let range = node.range();
        let text = self.comments_within(&range) + head;
        Splice { anchor: range.start, range, text, removed: Some(self.head(node)), inserted: Some(head.into()) }
    }

    pub fn delete(self, node: &SyntaxNode) -> Splice {
        let Range { start, end } = self.extent(node);
        let text = self.comments_within(&(start..end));
        let (before, after) = (self.source[..start].trim_end_matches(BLANKS), &self.source[end..]);
        let rest = after.trim_start_matches(BLANKS);
        let next_line = ["\r\n", "\n", "\r"].iter().find_map(|ending| rest.strip_prefix(ending));
        let offset_of = |rest: &str| self.source.len() - rest.len();
        let (range, text) = match next_line.or(rest.is_empty().then_some(rest)) {
            None => (start..offset_of(rest), text),
            Some(_) if !text.is_empty() => (start..end, text.trim_end().into()),
            Some(next_line) if self.begins_line(start) => (before.len()..offset_of(next_line), text),
            Some(_) => (before.len()..end, text),
        };
        Splice { range, text, anchor: node.range().start, removed: Some(self.head(node)), inserted: None }
    }

    pub fn insert_before(self, node: &SyntaxNode, statement: &str) -> Splice {
        let start = self.extent(node).start;
        let gap = if self.has_own_lines(node) { self.new_line(start) } else { " ".into() };
        insertion(start..start, ended(statement) + &gap, start, statement)
    }

    pub fn insert_after(self, node: &SyntaxNode, statement: &str) -> Splice {
        let Range { start, end } = self.extent(node);
        let semicolon = if self.source[..end].ends_with([';', '}']) { "" } else { ";" };
        let (kept, gap) = match self.has_own_lines(node) {
            true => (self.rest_of_line(end), self.new_line(start)),
            false => ("", " ".into()),
        };
        insertion(end..end + kept.len(), format!("{semicolon}{kept}{gap}{}", ended(statement)), end - 1, statement)
    }

    /// Fills the empty block that ends at the brace `close`, or else the empty program.
    pub fn insert_into(self, close: Option<u32>, statement: &str) -> Splice {
        let at = close.map_or(self.source.len(), |close| close as usize);
        let code = ended(statement);
        let text = match (close, self.begins_line(at)) {
            (Some(_), true) => format!("    {code}{}", self.new_line(at)),
            (Some(_), false) if self.source[..at].ends_with(BLANKS) => format!("{code} "),
            (Some(_), false) => format!(" {code} "),
            (None, true) => format!("{code}{}", self.ending),
            (None, false) => format!("{0}{code}{0}", self.ending),
        };
        insertion(at..at, text, at, statement)
    }

    /// Puts whole lines of `code` after `node`. They become one if more follows on its line.
    pub fn insert_code_after(self, node: &SyntaxNode, code: &str) -> Splice {
        let Range { start, end } = self.extent(node);
        if !self.ends_line(end) {
            return self.insert_after(node, &in_one_line(code));
        }
        let semicolon = if self.source[..end].ends_with([';', '}']) { "" } else { ";" };
        let kept = self.rest_of_line(end);
        let lines: String = code.lines().map(|line| self.new_line(start) + line).collect();
        insertion(end..end + kept.len(), format!("{semicolon}{kept}{lines}"), end - 1, &in_one_line(code))
    }

    /// Puts whole lines of `code` in place of the statements of `block` from number `from` on.
    pub fn replace_rest(self, block: &[SyntaxNode], close: Option<u32>, from: usize, code: &str) -> Splice {
        let (first, last) = match (block.get(from), block.last()) {
            (Some(first), Some(last)) => (first, last),
            (None, Some(last)) => return self.insert_code_after(last, code),
            _ => return self.insert_into(close, &in_one_line(code)),
        };
        let range = self.extent(first).start..self.extent(last).end;
        let new_line = self.new_line(range.start);
        let laid_out = match self.ends_line(range.end) {
            true => code.lines().collect::<Vec<_>>().join(&new_line),
            false => in_one_line(code),
        };
        let old = self.source[range.clone()].char_indices().filter(|&(at, _)| !self.is_in_comment(range.start + at));
        let removed = in_one_line(&old.map(|(_, c)| c).collect::<String>());
        Splice {
            text: self.comments_within(&range) + &laid_out,
            range,
            anchor: first.range().start,
            removed: Some(removed),
            inserted: Some(in_one_line(code)).filter(|code| !code.is_empty()),
        }
    }

    fn head(self, node: &SyntaxNode) -> String {
        let outside_comments = |&(at, _): &(usize, char)| !self.is_in_comment(node.range().start + at);
        let written = self.source[node.range()].char_indices().filter(outside_comments);
        written.map(|(_, c)| c).filter(|c| !c.is_whitespace()).collect()
    }

    /// The whole of `node`, with its `@`, and its block or `;`.
    fn extent(self, node: &SyntaxNode) -> Range<usize> {
        let Range { start, end } = node.range();
        let mut marks = self.source[..start].rmatch_indices('@').map(|(at, _)| at);
        let mark = node.marked.then(|| marks.find(|&at| !self.is_in_comment(at))).flatten();
        let past_semicolon = self.source[end..].trim_start().strip_prefix(';');
        let end = past_semicolon.map_or(end, |rest| self.source.len() - rest.len());
        mark.unwrap_or(start)..node.close.map_or(end, |close| close as usize + 1)
    }

    fn is_in_comment(self, offset: usize) -> bool {
        let next = self.comments.partition_point(|comment| comment.end <= offset);
        self.comments.get(next).is_some_and(|comment| comment.contains(&offset))
    }

    /// The comments in `range`, each followed by a new line.
    fn comments_within(self, range: &Range<usize>) -> String {
        let within = self.comments.iter().filter(|comment| range.contains(&comment.start));
        within.map(|comment| self.source[comment.clone()].trim_end().to_owned() + &self.new_line(range.start)).collect()
    }

    fn has_own_lines(self, node: &SyntaxNode) -> bool {
        let Range { start, end } = self.extent(node);
        self.begins_line(start) && self.ends_line(end)
    }

    fn ends_line(self, offset: usize) -> bool {
        let rest = self.rest_of_line(offset).trim_start();
        rest.is_empty() || rest.starts_with("//")
    }

    fn begins_line(self, offset: usize) -> bool {
        let before = self.source[..offset].trim_end_matches(BLANKS);
        before.is_empty() || before.ends_with(['\n', '\r'])
    }

    fn rest_of_line(self, offset: usize) -> &'p str {
        text::lines(&self.source[offset..]).next().map_or("", |(_, line)| line)
    }

    /// A line ending, and the indentation of the line that holds `offset`.
    fn new_line(self, offset: usize) -> String {
        let line = &self.source[text::line_start(self.source, offset)..offset];
        [self.ending, &line[..line.len() - line.trim_start_matches(BLANKS).len()]].concat()
    }
}

fn insertion(range: Range<usize>, text: String, anchor: usize, statement: &str) -> Splice {
    Splice { range, text, anchor, removed: None, inserted: Some(statement.into()) }
}

/// `code` with the `;` that it needs.
fn ended(code: &str) -> String {
    if code.is_empty() || code.ends_with('}') { code.into() } else { format!("{code};") }
}

/// Some statements as an [`Edit`] has them, with no `;` at the end.
fn in_one_line(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(';').into()
}

/// A program's text, and the splices that made it.
#[derive(Clone)]
pub(super) struct Revision {
    pub text: String,
    pub splices: Vec<Splice>,
}

impl Revision {
    pub fn bytes(&self) -> usize {
        2 * size_of::<Revision>() + self.text.len() + 2 * size_of_val(&self.splices[..])
    }
}
