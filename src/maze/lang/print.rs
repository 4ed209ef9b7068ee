//! Lays a program out: one statement a line, indented, with its comments and paragraphs kept.

use std::convert::Infallible;
use std::ops::Range;

use super::syntax::{Construct, SyntaxNode};
use crate::base::text;
use crate::maze::geometry::Sight;

const INDENT: &str = "    ";

/// `source` is the text that `nodes` and `comments` point into; it is empty for a tree built in code.
pub(crate) fn print(nodes: &[SyntaxNode], source: &str, comments: &[Range<usize>]) -> String {
    let Ok(text) = print_within(nodes, source, comments, "\n", &|_| Ok::<(), Infallible>(()));
    text
}

/// The same with any line `ending`. Before each line, `may_go_on` is told how many bytes there are so far.
pub(crate) fn print_within<E>(
    nodes: &[SyntaxNode],
    source: &str,
    comments: &[Range<usize>],
    ending: &str,
    may_go_on: &dyn Fn(usize) -> Result<(), E>,
) -> Result<String, E> {
    let mut printer = Printer { out: String::new(), source, comments, printed_to: 0, ending, may_go_on };
    printer.block(nodes, 0)?;
    printer.comments_before(usize::MAX, 0)?;
    if !printer.out.is_empty() {
        printer.out.push_str(ending);
    }
    Ok(printer.out)
}

struct Printer<'t, E> {
    out: String,
    source: &'t str,
    /// The comments that are not printed yet.
    comments: &'t [Range<usize>],
    /// The offset in `source` just past what was printed last.
    printed_to: usize,
    ending: &'t str,
    may_go_on: &'t dyn Fn(usize) -> Result<(), E>,
}

impl<E> Printer<'_, E> {
    fn block(&mut self, nodes: &[SyntaxNode], depth: usize) -> Result<(), E> {
        for node in nodes {
            self.comments_before(node.range().start, depth)?;
            self.start_line(node.range().start, depth)?;
            self.head(node);
            let Some(close) = node.close.map(|close| close as usize) else { continue };
            let has_comment = self.comments.first().is_some_and(|comment| comment.start < close);
            match &node.body[..] {
                [] if !has_comment => self.out.push_str(" {}"),
                [only] if !has_comment && only.close.is_none() && !matches!(only.kind, Construct::Debug(_)) => {
                    self.out.push_str(" { ");
                    self.head(only);
                    self.out.push_str(" }");
                }
                body => {
                    self.out.push_str(" {");
                    self.block(body, depth + 1)?;
                    self.comments_before(close, depth + 1)?;
                    self.out.push_str(self.ending);
                    self.out.push_str(&INDENT.repeat(depth));
                    self.out.push('}');
                }
            }
            self.printed_to = close + 1;
        }
        Ok(())
    }

    fn head(&mut self, node: &SyntaxNode) {
        if node.marked {
            self.out.push('@');
        }
        match &node.kind {
            Construct::Act(action) => self.out.push_str(action.keyword()),
            Construct::Repeat(count) => self.out.push_str(&format!("repeat({count})")),
            Construct::Forever => self.out.push_str("forever"),
            Construct::If(Sight::Open) => self.out.push_str("ifOpen"),
            Construct::If(Sight::Closed) => self.out.push_str("ifClosed"),
            Construct::Break => self.out.push_str("break"),
            Construct::Continue => self.out.push_str("continue"),
            Construct::Stop => self.out.push_str("stop"),
            Construct::Define(name) => self.out.push_str(&format!("def({name})")),
            Construct::Call(name) => self.out.push_str(&format!("fun({name})")),
            Construct::Debug(written) => self.out.push_str(written),
        }
        if node.close.is_none() {
            self.out.push(';');
        }
        self.printed_to = node.range().end;
    }

    /// The source between what was printed last and `offset`.
    fn gap(&self, offset: usize) -> &str {
        self.source.get(self.printed_to..offset).unwrap_or("")
    }

    fn start_line(&mut self, offset: usize, depth: usize) -> Result<(), E> {
        if !self.out.is_empty() {
            let gap = self.gap(offset);
            let blank =
                |(start, line): (usize, &str)| start > 0 && start + line.len() < gap.len() && line.trim().is_empty();
            let new_paragraph = !self.out.ends_with('{') && text::lines(gap).any(blank);
            self.out.extend(std::iter::repeat_n(self.ending, 1 + usize::from(new_paragraph)));
        }
        self.out.push_str(&INDENT.repeat(depth));
        (self.may_go_on)(self.out.len())
    }

    fn comments_before(&mut self, offset: usize, depth: usize) -> Result<(), E> {
        while let Some((comment, rest)) = self.comments.split_first().filter(|(comment, _)| comment.start < offset) {
            if self.out.is_empty() || self.gap(comment.start).contains(['\n', '\r']) {
                self.start_line(comment.start, depth)?;
            } else {
                self.out.push(' ');
            }
            self.out.push_str(self.source[comment.clone()].trim_end());
            (self.comments, self.printed_to) = (rest, comment.end);
        }
        Ok(())
    }
}
