//! Decides what the parser does with the next token, whether or not it belongs there.

use super::Bracket::{Array, Object};
use super::keys::Owner;
use super::lexer::Sign;
use super::parser::{Goal, Parser};
use super::{Entry, Key};

const REQUIRED_CARD_KEYS: usize = 9;

pub enum Step {
    Entry,
    Close,
    /// The container has lost its closing bracket; the token belongs to its parent.
    Abandon,
    /// Everything that is open ends, because the next card starts.
    NextCard,
    Skip,
}

impl<'t> Parser<'_, 't> {
    pub fn step_in_object(&self, entries: &[Entry<'t>]) -> Step {
        let (lexer, at) = (self.lexer, self.position);
        let in_array = self.open.iter().rev().nth(1) == Some(&Array);
        match self.sign() {
            Sign::Scalar => Step::Entry,
            Sign::End => Step::Abandon,
            Sign::Close(Object) if self.in_card() && self.open.len() == 1 && self.card_goes_on(entries) => Step::Skip,
            Sign::Close(Object) => Step::Close,
            Sign::Close(Array) if self.open.contains(&Array) || (self.in_card() && lexer.ends_list(at)) => {
                Step::Abandon
            }
            Sign::Open(Object) if self.goal != Goal::Json => match lexer.owner_of_object(at) {
                Owner::Effect if in_array => Step::Abandon,
                // A `{` typed between two members is followed by the rest of this object.
                owner
                    if owner.may_be_card()
                        && (lexer.object_has_id(at) || self.repeats_key(entries, lexer.skip_trivia(at + 1))) =>
                {
                    Step::NextCard
                }
                _ => Step::Skip,
            },
            _ => Step::Skip,
        }
    }

    pub fn step_in_array(&self) -> Step {
        let (lexer, at) = (self.lexer, self.position);
        match self.sign() {
            Sign::Close(Array) => Step::Close,
            Sign::End => Step::Abandon,
            Sign::Close(Object) if self.effects_go_on(lexer.skip_separator(at + 1)) => Step::Skip,
            Sign::Close(Object) => Step::Abandon,
            Sign::Open(Object) if self.suspicious && lexer.owner_of_object(at).may_be_card() => Step::NextCard,
            Sign::Scalar if lexer.quoted_key_at(at) && lexer.owner_of_members(at) != Owner::Effect => Step::Abandon,
            Sign::Open(_) | Sign::Scalar => Step::Entry,
            _ => Step::Skip,
        }
    }

    /// Whether the `}` here would end the card too early.
    fn card_goes_on(&self, entries: &[Entry<'t>]) -> bool {
        let next = self.lexer.skip_separator(self.position + 1);
        match self.lexer.sign(next) {
            Sign::Close(Object) => !self.lexer.ends_root(next),
            // Otherwise it is the next card that has lost its `{`.
            Sign::Scalar => {
                self.lexer.quoted_key_at(next) && entries.len() < REQUIRED_CARD_KEYS && !self.repeats_key(entries, next)
            }
            _ => self.damage.is_some() && self.effects_go_on(next),
        }
    }

    fn effects_go_on(&self, at: usize) -> bool {
        match self.lexer.sign(at) {
            Sign::Close(Array) => !self.lexer.ends_list(at),
            _ => self.lexer.owner_of_object(at) == Owner::Effect,
        }
    }

    fn repeats_key(&self, entries: &[Entry<'t>], at: usize) -> bool {
        let mut first_entries = entries.iter().take(2 * REQUIRED_CARD_KEYS);
        self.lexer.key_at(at).is_some_and(|(key, _)| first_entries.any(|entry| entry.name() == key))
    }

    /// Whether the token at `at` is the value of `key`, and not the next key or the next card.
    pub fn value_starts(&self, key: &Key<'t>, at: usize, line_break: bool) -> bool {
        match self.lexer.sign(at) {
            Sign::Open(Object) if self.suspicious => match self.lexer.owner_of_object(at) {
                Owner::Card => key.name == "upgrade" && !line_break,
                Owner::CardOrUpgrade => key.name == "upgrade" || !line_break,
                Owner::Effect | Owner::Unknown => true,
            },
            Sign::Open(_) => true,
            Sign::Scalar => {
                let is_hash = self.lexer.byte(at) == Some(b'#') && key.colon.is_some();
                (is_hash || self.lexer.trivia(at).is_none()) && !self.lexer.quoted_key_at(at)
            }
            _ => false,
        }
    }
}
