//! The tokens of a query.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
pub(crate) enum QueryToken {
    #[token("win")]
    Win,
    #[token("crash")]
    Crash,
    #[token("signal")]
    Signal,
    #[token("open")]
    Open,
    #[token("at")]
    At,
    #[token("visits")]
    Visits,
    #[token("box")]
    Box,
    #[token("selves")]
    Selves,
    #[token("bit")]
    Bit,
    #[token("runs")]
    Runs,
    #[token("exists")]
    Exists,
    #[token("forall")]
    Forall,
    #[token("in")]
    In,
    // The words from here on can also name a variable.
    #[token("true")]
    True,
    #[token("false")]
    False,
    #[token("count")]
    Count,
    #[token("each")]
    Each,
    #[token("some")]
    Some,
    #[token("every")]
    Every,
    #[token("robot")]
    Robot,
    #[token("from")]
    From,
    #[token("next")]
    Next,
    #[token("eventually")]
    Eventually,
    #[token("always")]
    Always,
    #[token("until")]
    Until,
    #[token("on")]
    On,
    #[token("does")]
    Does,
    #[token("line")]
    Line,
    #[token("sees")]
    Sees,
    #[token("holding")]
    Holding,
    #[token("back")]
    Back,
    #[token("crashes")]
    Crashes,
    #[token("tick")]
    Tick,
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex("[0-9]+")]
    Number,
    #[token("!")]
    Not,
    #[token("&")]
    #[token("&&")]
    And,
    #[token("|")]
    #[token("||")]
    Or,
    #[token("->")]
    Implies,
    #[token("<->")]
    Iff,
    #[token("<")]
    Less,
    #[token("<=")]
    AtMost,
    #[token(">")]
    More,
    #[token("!=")]
    Unequal,
    #[token(">=")]
    AtLeast,
    #[token("=")]
    #[token("==")]
    Equals,
    #[token("..")]
    #[token("..=")]
    To,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
}

/// Each word that can start a statement, with how that statement is written.
pub(crate) const FORMS: [(&str, &str); 29] = [
    ("win", "win"),
    ("crash", "crash"),
    ("signal", "signal(ID, TICK)"),
    ("open", "open(X, Y, TICK)"),
    ("at", "at(X, Y, TICK)"),
    ("visits", "visits(X, Y)"),
    ("box", "box(X, Y, TICK)"),
    ("selves", "selves(TICK) >= K"),
    ("bit", "bit(ID) = 0"),
    ("runs", "runs(LINE)"),
    ("exists", "exists t in 0..9: ..."),
    ("forall", "forall t in 0..9: ..."),
    ("true", "true"),
    ("false", "false"),
    ("count", "count(QUERY, ...) >= K"),
    ("each", "each s in 0..9: ..."),
    ("some", "some robot: STEPS"),
    ("every", "every robot: STEPS"),
    ("next", "next STEPS"),
    ("eventually", "eventually STEPS"),
    ("always", "always STEPS"),
    ("on", "on(X, Y)"),
    ("does", "does(ACTION)"),
    ("line", "line(LINE)"),
    ("sees", "sees(open)"),
    ("holding", "holding"),
    ("back", "back"),
    ("crashes", "crashes"),
    ("tick", "tick >= TICK"),
];
