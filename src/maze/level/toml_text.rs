//! What must be learnt from a TOML file's tokens: whether it is safe to parse, and what its comments allow.

use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use crate::base::bounds;
use crate::base::diagnostic::Diagnostic;

fn is_content(token: &Token) -> bool {
    !matches!(token.kind(), TokenKind::Whitespace | TokenKind::Newline | TokenKind::Comment)
}

/// Refuses a file whose tree would be too large to hold or too deep to drop.
///
/// The parser bounds brackets and the parts of a dotted key separately, but the depth is their product.
pub(super) fn check_bounds(text: &str) -> Result<(), Diagnostic> {
    // For each open bracket, what closes it and the depth just inside it.
    let mut open: Vec<(TokenKind, usize)> = Vec::new();
    let (mut count, mut depth, mut follows_name) = (0, 0, false);
    let (mut tables, mut starts_line) = (0, true);
    for token in Source::new(text).lex() {
        tables += usize::from(match token.kind() {
            TokenKind::LeftSquareBracket => starts_line && open.is_empty(),
            kind => matches!(kind, TokenKind::Dot | TokenKind::LeftCurlyBracket),
        });
        starts_line = token.kind() == TokenKind::Newline || (starts_line && !is_content(&token));
        match token.kind() {
            TokenKind::Dot => depth += usize::from(follows_name),
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                let is_square = token.kind() == TokenKind::LeftSquareBracket;
                depth += 1;
                open.push((
                    if is_square { TokenKind::RightSquareBracket } else { TokenKind::RightCurlyBracket },
                    depth,
                ));
            }
            TokenKind::Comma | TokenKind::Newline => depth = open.last().map_or(0, |&(_, inside)| inside),
            kind => _ = open.pop_if(|(closer, _)| *closer == kind),
        }
        if depth > bounds::TOML_NESTING {
            let message = format!("keys and brackets nest deeper than the limit of {}", bounds::TOML_NESTING);
            return Err(Diagnostic::error(message).at(text, token.span().start()..token.span().end()));
        }
        if is_content(&token) {
            (count, follows_name) = (count + 1, token.kind() != TokenKind::Dot);
        }
        if tables > bounds::TOML_TABLES {
            let message = format!("the file is over the limit of {} tables, such as gates", bounds::TOML_TABLES);
            return Err(Diagnostic::error(message));
        }
        if count > bounds::TOML_TOKENS {
            let message = format!("the file is over the limit of {} keys, values and marks", bounds::TOML_TOKENS);
            return Err(Diagnostic::error(message));
        }
    }
    Ok(())
}

/// The names in comments such as `# allow: no-target, no-portal`.
pub(super) fn allowed_warnings(text: &str) -> Vec<String> {
    let comments = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    let lists =
        comments.filter_map(|token| text[token.span().start() + 1..token.span().end()].trim().strip_prefix("allow:"));
    lists.flat_map(|list| list.split([',', ' '])).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
