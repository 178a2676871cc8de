//! Cuts WGSL into words, numbers, signs and comments. naga does not show its own tokens.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    /// One character.
    Sign,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its first byte.
    pub at: usize,
}

/// All of `text` but the blanks.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
    let ends_a_line = |c: char| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start_matches(is_blank));
    while let Some(first) = rest.chars().next() {
        let (kind, length) = if rest.starts_with("//") {
            (TokenKind::Comment, rest.find(ends_a_line))
        } else if rest.starts_with("/*") {
            (TokenKind::Comment, end_of_block_comment(rest))
        } else if first.is_ascii_digit() {
            (TokenKind::Number, rest.find(|c: char| !is_in_word(c) && c != '.'))
        } else if is_in_word(first) {
            (TokenKind::Word, rest.find(|c: char| !is_in_word(c)))
        } else {
            (TokenKind::Sign, Some(first.len_utf8()))
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.push(Token { kind, text: token, at: text.len() - rest.len() });
        rest = after.trim_start_matches(is_blank);
    }
    tokens
}

/// Such comments may lie within each other.
fn end_of_block_comment(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}
