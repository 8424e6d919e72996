//! The parser's reading of keys and plain values.

use super::Bracket::{Array, Object};
use super::keys::Owner;
use super::lexer::Sign;
use super::parser::{Goal, Parser, Stop};
use super::scalar::{Place, is_literal};
use super::{Entry, Key, Node, ProblemKind, Span, Value};

/// A card that swallows more cards than this has lost a bracket, whatever follows them.
const MAX_NESTED_IDS: usize = 16;

impl<'t> Parser<'_, 't> {
    pub fn member(&mut self) -> Entry<'t> {
        let scalar = self.lexer.scalar(self.position, Place::Key);
        let has_colon = self.lexer.colon_follows(scalar.span.end);
        let broken = scalar.is_broken() || !has_colon;
        let unquoted = (!scalar.quoted && has_colon).then_some(ProblemKind::Unquoted.at(scalar.span));
        if let Some(problem) = scalar.problem.or(unquoted) {
            self.report(problem);
        }
        let mut key = Key { span: scalar.span, name: scalar.text, colon: None, broken };
        self.position = key.span.end;
        self.note_nested_id(&key);

        let node = if has_colon {
            self.skip_trivia();
            key.colon = Some(self.position);
            self.position += 1;
            self.member_value(&key)
        } else {
            let next = self.lexer.skip_spaces(self.position);
            let has_value = self.value_starts(&key, next, false);
            self.report(ProblemKind::MissingColon { has_value }.at(key.span));
            if has_value { self.member_value(&key) } else { missing_value(key.span.end) }
        };
        Entry { key: Some(key), node, comma: None }
    }

    fn member_value(&mut self, key: &Key<'t>) -> Node<'t> {
        let after_key = self.position;
        // Here alone, `#` starts a bare word rather than a would-be comment.
        self.position = self.lexer.skip_spaces(after_key);
        let line_break = self.lexer.byte(self.position) != Some(b'#') && self.skip_trivia();
        let (lexer, at) = (self.lexer, self.position);

        if let Some(list) = self.enter_list_of_cards(key) {
            list
        } else if self.suspicious && key.name == "effects" && lexer.owner_of_object(at) == Owner::Effect {
            self.unopened(Array)
        } else if self.value_starts(key, at, line_break) {
            if let Sign::Open(bracket) = self.sign() { self.container(bracket) } else { self.scalar() }
        } else if key.name == "upgrade" && lexer.owner_of_members(at) == Owner::CardOrUpgrade {
            self.unopened(Object)
        } else {
            if self.sign() != Sign::Conflict {
                self.report(ProblemKind::MissingValue.at(key.span));
            }
            missing_value(after_key)
        }
    }

    /// Ends the first piece of the file if the list of cards starts here and is not empty.
    fn enter_list_of_cards(&mut self, key: &Key<'t>) -> Option<Node<'t>> {
        let Goal::Root { cards_key_seen } = self.goal else { return None };
        if self.open.len() != 1 || !key.name.eq_ignore_ascii_case("cards") {
            return None;
        }
        if cards_key_seen {
            self.report(ProblemKind::SecondCardsKey.at(key.span));
            return None;
        }
        self.goal = Goal::Root { cards_key_seen: true };
        let start = self.position;
        let mut first = (self.sign() == Sign::Open(Array)).then(|| self.lexer.skip_trivia(start + 1))?;
        while self.lexer.sign(first) == Sign::Comma {
            first = self.lexer.skip_trivia(first + 1);
        }
        if matches!(self.lexer.sign(first), Sign::Close(_) | Sign::End) {
            return None;
        }
        self.position += 1;
        self.leading_gap();
        self.stop.get_or_insert(Stop::AtCard);
        let value = Value::Container { bracket: Array, entries: Vec::new(), closed: false };
        Some(Node { span: Span::new(start, self.position), value })
    }

    pub fn scalar(&mut self) -> Node<'t> {
        let scalar = self.lexer.scalar(self.position, Place::Value);
        let (span, broken) = (scalar.span, scalar.is_broken());
        let unquoted = (!scalar.quoted && !is_literal(&scalar.text)).then_some(ProblemKind::Unquoted.at(span));
        if let Some(problem) = scalar.problem.or(unquoted) {
            self.report(problem);
        }
        self.position = span.end;
        let value = match scalar.text {
            _ if broken => Value::Broken,
            text if scalar.quoted => Value::Quoted(text),
            text if text == "null" => Value::Null,
            text => Value::Bare(text),
        };
        Node { span, value }
    }

    fn note_nested_id(&mut self, key: &Key<'t>) {
        if self.goal == Goal::IntactCard && self.open.len() > 1 && key.name == "id" {
            self.nested_ids += 1;
            if self.nested_ids > MAX_NESTED_IDS {
                self.stop = Some(Stop::NotIntact);
            }
        }
    }
}

fn missing_value<'t>(at: usize) -> Node<'t> {
    Node { span: Span::empty(at), value: Value::Broken }
}
