//! Splits a program into tokens, and limits its nesting before a tree is built.

use std::ops::Range;

use logos::Logos;

use super::syntax::Action;
use crate::base::bounds;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(error = Flaw)]
#[logos(skip r"[\s\u{200b}\u{feff}]+")]
pub(crate) enum Token {
    #[token("fd", |_| Action::Forward)]
    #[token("lt", |_| Action::Left)]
    #[token("rt", |_| Action::Right)]
    #[token("look", |_| Action::Look)]
    #[token("sleep", |_| Action::Sleep)]
    #[token("slp", |_| Action::Sleep)]
    #[token("record", |_| Action::Record)]
    #[token("rewind", |_| Action::Rewind)]
    #[token("grab", |_| Action::Grab)]
    #[token("drop", |_| Action::Drop)]
    #[token("north", |_| Action::North)]
    #[token("south", |_| Action::South)]
    #[token("east", |_| Action::East)]
    #[token("west", |_| Action::West)]
    Action(Action),
    #[token("break")]
    Break,
    #[token("continue")]
    Continue,
    #[token("stop")]
    Stop,
    #[token("fun")]
    Fun,
    #[token("def")]
    Def,
    #[token("repeat")]
    Repeat,
    #[token("forever")]
    Forever,
    #[token("ifOpen")]
    IfOpen,
    #[token("ifClosed")]
    IfClosed,
    /// A whole `debug(...)`.
    Debug,
    #[regex("[0-9]+", priority = 3)]
    Number,
    #[regex("[A-Za-z0-9_-]+", priority = 1)]
    Word,
    #[token("//")]
    Comment,
    #[token("@")]
    At,
    #[token(";")]
    Semicolon,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
}

pub(crate) const KEYWORDS: [&str; 24] = [
    "fd", "lt", "rt", "look", "sleep", "slp", "record", "rewind", "grab", "drop", "break", "continue", "stop", "fun",
    "def", "repeat", "forever", "ifOpen", "ifClosed", "debug", "north", "south", "east", "west",
];

/// A fault that is plain before the grammar is consulted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Flaw {
    #[default]
    StrayCharacter,
    UnclosedDebug,
    TooDeep,
    HugeCount,
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// The tokens that the parser sees. Comments are set aside for the printer.
pub(crate) struct Tokens<'t> {
    lexer: logos::Lexer<'t, Token>,
    /// The offsets of the braces that are still open.
    pub open_braces: Vec<usize>,
    /// Whether the latest `}` had no `{`.
    pub closed_nothing: bool,
    pub comments: Vec<Range<usize>>,
    /// The end of the token before the latest.
    pub previous_end: usize,
    latest_end: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Tokens<'t> {
        let lexer = Token::lexer(text);
        Tokens {
            lexer,
            open_braces: Vec::new(),
            closed_nothing: false,
            comments: Vec::new(),
            previous_end: 0,
            latest_end: 0,
        }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> usize {
        let rest = self.lexer.remainder();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.lexer.bump(length);
        length
    }

    /// Finishes the tokens that a regular expression can't: names in any script, and `debug` with nested brackets.
    fn complete(&mut self, token: Result<Token, Flaw>) -> Result<Token, Flaw> {
        if self.lexer.slice().starts_with(is_name_char) && (self.take_while(is_name_char) > 0 || token.is_err()) {
            return Ok(Token::Word);
        }
        match token? {
            Token::Word if self.lexer.slice() == "debug" && self.lexer.remainder().trim_start().starts_with('(') => {
                let mut depth = 0usize;
                let close = self.lexer.remainder().bytes().position(|byte| {
                    depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
                    byte == b')' && depth == 0
                });
                self.lexer.bump(close.ok_or(Flaw::UnclosedDebug)? + 1);
                return Ok(Token::Debug);
            }
            Token::OpenBrace if self.open_braces.len() == bounds::NESTING => return Err(Flaw::TooDeep),
            Token::OpenBrace => self.open_braces.push(self.lexer.span().start),
            Token::CloseBrace => self.closed_nothing = self.open_braces.pop().is_none(),
            _ => {}
        }
        token
    }
}

impl Iterator for Tokens<'_> {
    type Item = Result<(usize, Token, usize), (Flaw, Range<usize>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut token = self.lexer.next()?;
        while token == Ok(Token::Comment) {
            self.take_while(|c| c != '\n' && c != '\r');
            self.comments.push(self.lexer.span());
            token = self.lexer.next()?;
        }
        let token = self.complete(token);
        let span = self.lexer.span();
        self.previous_end = std::mem::replace(&mut self.latest_end, span.end);
        Some(token.map(|token| (span.start, token, span.end)).map_err(|flaw| (flaw, span)))
    }
}
