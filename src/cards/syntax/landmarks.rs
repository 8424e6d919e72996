//! Recognises the start of a card or an effect, and the end of the list, in broken text.
//!
//! Counting brackets cannot do this: one lost bracket would move every later card.

use std::borrow::Cow;

use super::keys::KeyOwner;
use super::lexer::{Lexer, Token};
use super::scalar::ScalarRole;
use super::tree::Bracket::{Array, Object};

/// How many tokens the search for an object's `id` looks at. A large card has about 150.
const SKIM_TOKENS: usize = 400;
/// How many members with unknown keys are skipped in the search for a known one.
const SKIM_MEMBERS: usize = 4;

impl<'t> Lexer<'t> {
    /// The key at `at` and the offset after its colon.
    pub fn key_at(&self, at: usize) -> Option<(Cow<'t, str>, usize)> {
        if self.token(at) != Token::Scalar {
            return None;
        }
        let key = self.scalar(at, ScalarRole::Key);
        let colon = self.skip_trivia(key.span.end);
        (self.byte(colon) == Some(b':')).then_some((key.text, colon + 1))
    }

    /// Whether a well-formed `"key":` is at `at`. JSON never has one where a value belongs.
    pub fn quoted_key_at(&self, at: usize) -> bool {
        self.byte(at) == Some(b'"') && {
            let quote = self.string_stop(at + 1, usize::MAX);
            self.byte(quote) == Some(b'"') && self.colon_follows(quote + 1)
        }
    }

    /// Guesses which kind of object the members at `at` belong to. The first key that only one kind has decides, since
    /// cards and effects share `type`, and a key may be newer than the vocabulary.
    pub fn owner_of_members(&self, mut at: usize) -> KeyOwner {
        let mut owner_if_alone = KeyOwner::Unknown;
        for _ in 0..=SKIM_MEMBERS {
            let Some((key, after_colon)) = self.key_at(at) else { return owner_if_alone };
            match self.keys.of(&key) {
                // An effect may consist of its `type` alone.
                Some(KeyOwner::Unknown) => owner_if_alone = KeyOwner::Effect,
                Some(owner) => return owner,
                None => {}
            }
            let Some(end) = self.flat_value_end(self.skip_trivia(after_colon)) else { break };
            at = self.skip_separator(end);
        }
        KeyOwner::Unknown
    }

    /// The end of the value at `at`, if it is short and holds no cards or effects.
    fn flat_value_end(&self, mut at: usize) -> Option<usize> {
        let mut depth = 0_usize;
        for _ in 0..SKIM_TOKENS / SKIM_MEMBERS {
            let end = match self.token(at) {
                Token::Open(_) => {
                    depth += 1;
                    at + 1
                }
                Token::Close(_) => {
                    depth = depth.checked_sub(1)?;
                    at + 1
                }
                Token::Comma if depth > 0 => at + 1,
                Token::Scalar => match self.key_at(at) {
                    _ if depth == 0 => self.scalar(at, ScalarRole::Value).span.end,
                    Some((key, _)) if key == "id" => return None,
                    Some((_, after_colon)) => after_colon,
                    None => self.scalar(at, ScalarRole::Value).span.end,
                },
                _ => return None,
            };
            if depth == 0 {
                return Some(end);
            }
            at = self.skip_trivia(end);
        }
        None
    }

    /// The owner of the object that starts at `at`, if one does.
    pub fn owner_of_object(&self, at: usize) -> KeyOwner {
        match self.token(at) {
            Token::Open(Object) => self.owner_of_members(self.skip_trivia(at + 1)),
            _ => KeyOwner::Unknown,
        }
    }

    /// Whether the object that starts at `at` has an `id` of its own.
    pub fn object_has_id(&self, mut at: usize) -> bool {
        let mut depth = 0_usize;
        for _ in 0..SKIM_TOKENS {
            match self.token(at) {
                Token::End => break,
                Token::Open(_) => depth += 1,
                Token::Close(_) if depth <= 1 => break,
                Token::Close(_) => depth -= 1,
                Token::Scalar => {
                    at = match self.key_at(at) {
                        Some((key, _)) if depth == 1 && key == "id" => return true,
                        Some((_, after_colon)) => after_colon,
                        None => self.scalar(at, ScalarRole::Value).span.end,
                    } - 1;
                }
                _ => {}
            }
            at = self.skip_trivia(at + 1);
        }
        false
    }

    /// Whether the `]` that ends the list of cards is at `at`.
    pub fn ends_list(&self, at: usize) -> bool {
        if self.token(at) != Token::Close(Array) {
            return false;
        }
        let next = self.skip_separator(at + 1);
        match self.token(next) {
            Token::End => true,
            Token::Scalar => self.key_at(next).is_some() && self.owner_of_members(next) == KeyOwner::Unknown,
            _ => self.ends_root(next),
        }
    }

    /// Whether the last `}` of the file is at `at`.
    pub fn ends_root(&self, at: usize) -> bool {
        self.token(at) == Token::Close(Object) && self.token(self.skip_trivia(at + 1)) == Token::End
    }
}
