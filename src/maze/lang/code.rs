//! Flattens the syntax tree into instructions, and rejects programs that are certain to fault.

use rustc_hash::FxHashMap;

use super::syntax::{Action, Construct, SyntaxNode, walk};
use crate::base::diagnostic::{Diagnostic, Span, nearest, quoted};
use crate::base::text::LineCounter;
use crate::maze::geometry::Sight;

/// The index of an instruction.
pub(crate) type Pc = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Act(Action),
    If {
        sight: Sight,
        end: Pc,
    },
    /// Heads a loop, which runs `count` times or for ever. Its tail is the instruction before `end`.
    Loop {
        count: Option<u32>,
        end: Pc,
    },
    RepeatTail {
        body: Pc,
    },
    ForeverTail {
        body: Pc,
    },
    Break,
    Continue,
    Stop,
    Define {
        name: u32,
        end: Pc,
    },
    Call {
        name: u32,
    },
    Return,
    Nothing,
    End,
}

impl Op {
    /// Whether it stands for a statement of the text, rather than for the end of one.
    pub fn is_statement(self) -> bool {
        !matches!(self, Op::RepeatTail { .. } | Op::ForeverTail { .. } | Op::Return | Op::End)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    /// The head of the statement that it comes from.
    pub span: Span,
    /// The head of the innermost loop round it in the same function body.
    pub enclosing_loop: Option<Pc>,
    /// Whether a conditional may test the latest look, from here on, before another replaces it.
    pub needs_sight: bool,
    /// Whether a `rewind` may be run from here on.
    pub may_rewind: bool,
}

#[derive(Debug)]
pub(crate) struct Code {
    /// Ends with [`Op::End`].
    pub instructions: Vec<Instruction>,
    pub name_count: u32,
}

impl Code {
    pub fn compile(nodes: &[SyntaxNode], text: &str) -> Result<Code, Diagnostic> {
        let mut names = FxHashMap::default();
        walk(nodes, &mut |node| {
            if let Construct::Define(name) = &node.kind {
                let next = names.len() as u32;
                names.entry(&**name).or_insert(next);
            }
        });
        let mut compiler = CodeBuilder { text, lines: LineCounter::new(text), names, instructions: Vec::new() };
        compiler.block(nodes, None, false)?;
        compiler.push(Op::End, Span::default(), None);
        let mut code = Code { instructions: compiler.instructions, name_count: compiler.names.len() as u32 };
        code.find_live(
            |instruction| &mut instruction.needs_sight,
            |op| match op {
                Op::If { .. } => Some(true),
                Op::Act(Action::Look) => Some(false),
                _ => None,
            },
        );
        code.find_live(|instruction| &mut instruction.may_rewind, |op| (op == Op::Act(Action::Rewind)).then_some(true));
        Ok(code)
    }

    pub fn at(&self, pc: Pc) -> &Instruction {
        &self.instructions[pc as usize]
    }

    /// The lines on which a statement starts, in order.
    pub fn statement_lines(&self) -> Vec<u32> {
        let statements = self.instructions.iter().filter(|instruction| instruction.op.is_statement());
        let mut lines: Vec<_> = statements.map(|instruction| instruction.span.line).collect();
        lines.dedup();
        lines
    }

    /// The action of each statement that has one.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.instructions
            .iter()
            .filter_map(|instruction| if let Op::Act(action) = instruction.op { Some(action) } else { None })
    }

    /// The instructions that can follow the one at `pc`, unless that depends on calls. The end follows itself.
    fn successors(&self, pc: Pc) -> Option<[Pc; 2]> {
        let Instruction { op, enclosing_loop, .. } = *self.at(pc);
        Some(match (op, enclosing_loop.map(|head| self.at(head).op)) {
            (Op::Stop | Op::End, _) => [pc; 2],
            (Op::Loop { count: Some(0), end } | Op::Define { end, .. }, _)
            | (Op::Break, Some(Op::Loop { end, .. })) => [end; 2],
            (Op::Act(_) | Op::Nothing | Op::Loop { .. }, _) => [pc + 1; 2],
            (Op::If { end: other, .. } | Op::RepeatTail { body: other }, _) => [pc + 1, other],
            (Op::ForeverTail { body }, _) => [body; 2],
            (Op::Continue, Some(Op::Loop { end, .. })) => [end - 1; 2],
            (Op::Call { .. } | Op::Return | Op::Break | Op::Continue, _) => return None,
        })
    }

    /// Backward liveness, so that robots that differ only in what no longer matters can merge. It sets the `flag` of
    /// each instruction from which one may be reached that `settles` it as true, before one that settles it as false.
    /// Each pass carries that round one more level of loops.
    fn find_live(&mut self, flag: impl Fn(&mut Instruction) -> &mut bool, settles: impl Fn(Op) -> Option<bool>) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for pc in (0..self.instructions.len() as Pc).rev() {
                let (settled, successors) = (settles(self.at(pc).op), self.successors(pc));
                let is_live = |next: Pc| *flag(&mut self.instructions[next as usize]);
                let now = settled.unwrap_or_else(|| successors.is_none_or(|next| next.into_iter().any(is_live)));
                changed |= now != std::mem::replace(flag(&mut self.instructions[pc as usize]), now);
            }
        }
    }
}

struct CodeBuilder<'t> {
    text: &'t str,
    lines: LineCounter<'t>,
    names: FxHashMap<&'t str, u32>,
    instructions: Vec<Instruction>,
}

impl CodeBuilder<'_> {
    fn push(&mut self, op: Op, span: Span, enclosing_loop: Option<Pc>) {
        self.instructions.push(Instruction { op, span, enclosing_loop, needs_sight: false, may_rewind: false });
    }

    fn next_pc(&self) -> Pc {
        self.instructions.len() as Pc
    }

    fn block(&mut self, nodes: &[SyntaxNode], enclosing_loop: Option<Pc>, in_function: bool) -> Result<(), Diagnostic> {
        for node in nodes {
            let span =
                Span { start: node.head.start, end: node.head.end, line: self.lines.line_at(node.range().start) };
            let head = self.next_pc();
            self.push(Op::Nothing, span, enclosing_loop);
            self.instructions[head as usize].op = match &node.kind {
                Construct::Act(action) => Op::Act(*action),
                Construct::Debug(_) => Op::Nothing,
                Construct::Stop => Op::Stop,
                Construct::Break | Construct::Continue if enclosing_loop.is_none() && !in_function => {
                    let message = format!("{} is outside every loop", quoted(&self.text[node.range()]));
                    let error = Diagnostic::error(message).with_help("to end the program, use `stop`");
                    return Err(error.at(self.text, node.range()));
                }
                Construct::Break => Op::Break,
                Construct::Continue => Op::Continue,
                Construct::Call(name) => Op::Call { name: self.defined(name, node)? },
                Construct::If(sight) => {
                    self.block(&node.body, enclosing_loop, in_function)?;
                    Op::If { sight: *sight, end: self.next_pc() }
                }
                Construct::Repeat(count) => {
                    self.block(&node.body, Some(head), in_function)?;
                    self.push(Op::RepeatTail { body: head + 1 }, span, Some(head));
                    Op::Loop { count: Some(*count), end: self.next_pc() }
                }
                Construct::Forever => {
                    self.block(&node.body, Some(head), in_function)?;
                    self.push(Op::ForeverTail { body: head + 1 }, span, Some(head));
                    Op::Loop { count: None, end: self.next_pc() }
                }
                Construct::Define(name) => {
                    self.block(&node.body, None, true)?;
                    self.push(Op::Return, span, None);
                    Op::Define { name: self.defined(name, node)?, end: self.next_pc() }
                }
            };
        }
        Ok(())
    }

    fn defined(&self, name: &str, node: &SyntaxNode) -> Result<u32, Diagnostic> {
        self.names.get(name).copied().ok_or_else(|| {
            let help = match nearest(name, self.names.keys().copied()) {
                Some(other) => format!("did you mean {}?", quoted(other)),
                None => "define it first, with `def(name) { ... }`".into(),
            };
            let error = Diagnostic::error(format!("no function is named {}", quoted(name)));
            error.with_help(help).at(self.text, node.range())
        })
    }
}
