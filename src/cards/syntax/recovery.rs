//! Decides what the parser does with the next token, whether or not it belongs there.

use super::keys::KeyOwner;
use super::lexer::Token;
use super::parser::{ParseGoal, Parser};
use super::tree::Bracket::{Array, Object};
use super::tree::{Entry, Key};

const REQUIRED_CARD_KEYS: usize = 9;

pub enum Recovery {
    Entry,
    Close,
    /// The container has lost its closing bracket; the token belongs to its parent.
    Abandon,
    /// Everything that is open ends, because the next card starts.
    NextCard,
    Skip,
}

pub fn step_in_object<'t>(parser: &Parser<'_, 't>, entries: &[Entry<'t>]) -> Recovery {
    let (lexer, at) = (parser.lexer, parser.position);
    let in_array = parser.open.iter().rev().nth(1) == Some(&Array);
    match parser.token() {
        Token::Scalar => Recovery::Entry,
        Token::End => Recovery::Abandon,
        Token::Close(Object) if parser.in_card() && parser.open.len() == 1 && card_goes_on(parser, entries) => {
            Recovery::Skip
        }
        Token::Close(Object) => Recovery::Close,
        Token::Close(Array) if parser.open.contains(&Array) || (parser.in_card() && lexer.ends_list(at)) => {
            Recovery::Abandon
        }
        Token::Open(Object) if parser.goal != ParseGoal::Json => match lexer.owner_of_object(at) {
            KeyOwner::Effect if in_array => Recovery::Abandon,
            // A `{` typed between two members is followed by the rest of this object.
            owner
                if owner.may_be_card()
                    && (lexer.object_has_id(at) || repeats_key(parser, entries, lexer.skip_trivia(at + 1))) =>
            {
                Recovery::NextCard
            }
            _ => Recovery::Skip,
        },
        _ => Recovery::Skip,
    }
}

pub fn step_in_array(parser: &Parser) -> Recovery {
    let (lexer, at) = (parser.lexer, parser.position);
    match parser.token() {
        Token::Close(Array) => Recovery::Close,
        Token::End => Recovery::Abandon,
        Token::Close(Object) if effects_go_on(parser, lexer.skip_separator(at + 1)) => Recovery::Skip,
        Token::Close(Object) => Recovery::Abandon,
        Token::Open(Object) if parser.is_recovering() && lexer.owner_of_object(at).may_be_card() => Recovery::NextCard,
        Token::Scalar if lexer.quoted_key_at(at) && lexer.owner_of_members(at) != KeyOwner::Effect => Recovery::Abandon,
        Token::Open(_) | Token::Scalar => Recovery::Entry,
        _ => Recovery::Skip,
    }
}

/// Whether the `}` here would end the card too early.
fn card_goes_on<'t>(parser: &Parser<'_, 't>, entries: &[Entry<'t>]) -> bool {
    let next = parser.lexer.skip_separator(parser.position + 1);
    match parser.lexer.token(next) {
        Token::Close(Object) => !parser.lexer.ends_root(next),
        // Otherwise it is the next card that has lost its `{`.
        Token::Scalar => {
            parser.lexer.quoted_key_at(next)
                && entries.len() < REQUIRED_CARD_KEYS
                && !repeats_key(parser, entries, next)
        }
        _ => parser.broken_from.is_some() && effects_go_on(parser, next),
    }
}

fn effects_go_on(parser: &Parser, at: usize) -> bool {
    match parser.lexer.token(at) {
        Token::Close(Array) => !parser.lexer.ends_list(at),
        _ => parser.lexer.owner_of_object(at) == KeyOwner::Effect,
    }
}

fn repeats_key<'t>(parser: &Parser<'_, 't>, entries: &[Entry<'t>], at: usize) -> bool {
    let mut first_entries = entries.iter().take(2 * REQUIRED_CARD_KEYS);
    parser.lexer.key_at(at).is_some_and(|(key, _)| first_entries.any(|entry| entry.name() == key))
}

/// Whether the token at `at` is the value of `key`, and not the next key or the next card.
pub fn value_starts<'t>(parser: &Parser<'_, 't>, key: &Key<'t>, at: usize, line_break: bool) -> bool {
    match parser.lexer.token(at) {
        Token::Open(Object) if parser.is_recovering() => match parser.lexer.owner_of_object(at) {
            KeyOwner::Card => key.name == "upgrade" && !line_break,
            KeyOwner::CardOrUpgrade => key.name == "upgrade" || !line_break,
            KeyOwner::Effect | KeyOwner::Unknown => true,
        },
        Token::Open(_) => true,
        Token::Scalar => {
            let is_hash = parser.lexer.byte(at) == Some(b'#') && key.colon.is_some();
            (is_hash || parser.lexer.trivia(at).is_none()) && !parser.lexer.quoted_key_at(at)
        }
        _ => false,
    }
}
