//! Recognises the start of a card or an effect, and the end of the list, in broken text.
//!
//! Counting brackets cannot do this: one lost bracket would move every later card.

use std::borrow::Cow;

use super::Bracket::{Array, Object};
use super::lexer::{Lexer, Sign};
use super::scalar::Place;

const CARD_ONLY_KEYS: [&str; 5] = ["id", "lore", "target", "texturePath", "upgrade"];
const CARD_AND_UPGRADE_KEYS: [&str; 5] = ["name", "description", "cost", "rarity", "effects"];
const EFFECT_ONLY_KEYS: [&str; 2] = ["value", "duration"];

/// How many tokens the search for an object's `id` looks at. A large card has about 150.
const SKIM_TOKENS: usize = 400;

/// Which objects have a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Card,
    CardOrUpgrade,
    Effect,
    Unknown,
}

impl Owner {
    fn of(key: &str) -> Self {
        if CARD_ONLY_KEYS.contains(&key) {
            Self::Card
        } else if CARD_AND_UPGRADE_KEYS.contains(&key) {
            Self::CardOrUpgrade
        } else if EFFECT_ONLY_KEYS.contains(&key) {
            Self::Effect
        } else {
            Self::Unknown
        }
    }

    pub fn may_be_card(self) -> bool {
        matches!(self, Self::Card | Self::CardOrUpgrade)
    }
}

impl<'t> Lexer<'t> {
    /// The key at `at` and the offset after its colon.
    pub fn key_at(&self, at: usize) -> Option<(Cow<'t, str>, usize)> {
        if self.sign(at) != Sign::Scalar {
            return None;
        }
        let key = self.scalar(at, Place::Key);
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

    /// The owner of the members that start at `at`. Cards and effects share `type`, so the key
    /// after it decides.
    pub fn owner_of_members(&self, at: usize) -> Owner {
        match self.key_at(at) {
            Some((key, after_colon)) if key == "type" => {
                let value = self.skip_trivia(after_colon);
                if self.sign(value) != Sign::Scalar {
                    return Owner::Unknown;
                }
                let next = self.skip_separator(self.scalar(value, Place::Value).span.end);
                self.key_at(next).map_or(Owner::Effect, |(key, _)| Owner::of(&key))
            }
            Some((key, _)) => Owner::of(&key),
            None => Owner::Unknown,
        }
    }

    /// The owner of the object that starts at `at`, if one does.
    pub fn owner_of_object(&self, at: usize) -> Owner {
        match self.sign(at) {
            Sign::Open(Object) => self.owner_of_members(self.skip_trivia(at + 1)),
            _ => Owner::Unknown,
        }
    }

    /// Whether the object that starts at `at` has an `id` of its own.
    pub fn object_has_id(&self, mut at: usize) -> bool {
        let mut depth = 0_usize;
        for _ in 0..SKIM_TOKENS {
            match self.sign(at) {
                Sign::End => break,
                Sign::Open(_) => depth += 1,
                Sign::Close(_) if depth <= 1 => break,
                Sign::Close(_) => depth -= 1,
                Sign::Scalar => {
                    at = match self.key_at(at) {
                        Some((key, _)) if depth == 1 && key == "id" => return true,
                        Some((_, after_colon)) => after_colon,
                        None => self.scalar(at, Place::Value).span.end,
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
        if self.sign(at) != Sign::Close(Array) {
            return false;
        }
        let next = self.skip_separator(at + 1);
        match self.sign(next) {
            Sign::End => true,
            Sign::Scalar => self.key_at(next).is_some() && self.owner_of_members(next) == Owner::Unknown,
            _ => self.ends_root(next),
        }
    }

    /// Whether the last `}` of the file is at `at`.
    pub fn ends_root(&self, at: usize) -> bool {
        self.sign(at) == Sign::Close(Object) && self.sign(self.skip_trivia(at + 1)) == Sign::End
    }
}
