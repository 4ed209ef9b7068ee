//! Runs a program up to its next action, straight off the syntax tree.

use std::collections::BTreeMap;

use novikov::{Action, Sight, Statement};

/// A program that runs this many statements without an action is taken to run forever. No test comes near it otherwise.
const STALL_AFTER: usize = 3_000;

#[derive(Clone, PartialEq)]
enum Frame<'p> {
    /// Statements that are still to run.
    Block(&'p [Statement]),
    /// A running loop, with the number of rounds still to start unless it is `forever`.
    Loop(&'p [Statement], Option<u32>),
}

pub enum Next {
    Act(Action),
    /// The program has ended, stopped or stalled.
    Idle,
    Fault,
}

#[derive(Clone, PartialEq)]
pub struct Interpreter<'p> {
    stack: Vec<Frame<'p>>,
    functions: BTreeMap<&'p str, &'p [Statement]>,
    pub stalled: bool,
}

impl<'p> Interpreter<'p> {
    pub fn new(program: &'p [Statement]) -> Self {
        Interpreter { stack: vec![Frame::Block(program)], functions: BTreeMap::new(), stalled: false }
    }

    pub fn next(&mut self, latest_look: Sight) -> Next {
        for _ in 0..STALL_AFTER {
            match self.stack.pop() {
                None => return Next::Idle,
                Some(Frame::Block([]) | Frame::Loop(_, Some(0))) => {}
                Some(Frame::Loop(body, rounds)) => {
                    self.stack.extend([Frame::Loop(body, rounds.map(|rounds| rounds - 1)), Frame::Block(body)]);
                }
                Some(Frame::Block([statement, rest @ ..])) => {
                    self.stack.push(Frame::Block(rest));
                    if let Some(next) = self.run(statement, latest_look) {
                        return next;
                    }
                }
            }
        }
        self.stack.clear();
        self.stalled = true;
        Next::Idle
    }

    fn run(&mut self, statement: &'p Statement, latest_look: Sight) -> Option<Next> {
        match statement {
            Statement::Act(action) => return Some(Next::Act(*action)),
            Statement::Repeat(rounds, body) => self.stack.push(Frame::Loop(body, Some(*rounds))),
            Statement::Forever(body) => self.stack.push(Frame::Loop(body, None)),
            Statement::If(sight, body) => self.stack.extend((*sight == latest_look).then_some(Frame::Block(body))),
            Statement::Stop => self.stack.clear(),
            Statement::Define(name, body) => drop(self.functions.insert(name, body)),
            Statement::Call(name) => match self.functions.get(name.as_str()) {
                Some(body) => self.stack.push(Frame::Block(body)),
                None => return Some(Next::Fault),
            },
            Statement::Break | Statement::Continue => {
                let Some(innermost) = self.stack.iter().rposition(|frame| matches!(frame, Frame::Loop(..))) else {
                    return Some(Next::Fault);
                };
                self.stack.truncate(if *statement == Statement::Break { innermost } else { innermost + 1 });
            }
            other => panic!("the oracle doesn't know {other:?}"),
        }
        None
    }
}
