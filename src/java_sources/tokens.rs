//! Cuts Java source into words and signs, so that nothing in a comment or a literal counts as one.

use std::ops::Range;

use memchr::memmem;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a [u8]),
    Sign(u8),
    /// A string or a character.
    Literal,
    /// A comment that starts with `/**`. Other comments are left out.
    Documentation,
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            let (token, length) = first_token(&text[position..])?;
            position += length;
            if let Some(token) = token {
                return Some((token, position - length..position));
            }
        }
    })
}

/// What `text` starts with, and its length. A space or a plain comment is no token.
fn first_token(text: &[u8]) -> Option<(Option<Token<'_>>, usize)> {
    let is_in_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 128..);
    Some(match text {
        [] => return None,
        [b'/', b'/', ..] => (None, memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())),
        [b'/', b'*', rest @ ..] => (
            rest.starts_with(b"*").then_some(Token::Documentation),
            memmem::find(rest, b"*/").map_or(text.len(), |end| end + 4),
        ),
        [b'"', b'"', b'"', ..] => (Some(Token::Literal), literal_length(text, &text[..3])),
        [b'"' | b'\'', ..] => (Some(Token::Literal), literal_length(text, &text[..1])),
        [first, ..] if is_in_word(first) => {
            let length = text.iter().take_while(|byte| is_in_word(byte)).count();
            (Some(Token::Word(&text[..length])), length)
        }
        [first, ..] => ((!first.is_ascii_whitespace()).then_some(Token::Sign(*first)), 1),
    })
}

fn literal_length(text: &[u8], quote: &[u8]) -> usize {
    let mut end = quote.len();
    while end < text.len() && !text[end..].starts_with(quote) {
        end += if text[end] == b'\\' { 2 } else { 1 };
    }
    (end + quote.len()).min(text.len())
}
