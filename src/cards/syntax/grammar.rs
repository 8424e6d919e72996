//! Reads objects and arrays with the game's grammar, and recovers only where there is an error.

use super::keys::KeyOwner;
use super::lexer::Token;
use super::parser::{ParseGoal, Parser};
use super::problem::ProblemKind;
use super::recovery::{Recovery, step_in_array, step_in_object, value_starts};
use super::scalar::{ScalarRole, is_literal};
use super::span::Span;
use super::tree::Bracket::{Array, Object};
use super::tree::{Bracket, Entry, Key, Node, Value};

/// Reads the value that starts here, where `"key":` stands for an object without its `{`.
pub fn element<'t>(parser: &mut Parser<'_, 't>) -> Node<'t> {
    match parser.token() {
        Token::Open(bracket) => container(parser, bracket),
        Token::Conflict => entries(parser, Object, parser.position, None),
        _ if parser.lexer.quoted_key_at(parser.position) => unopened(parser, Object),
        _ => scalar(parser),
    }
}

/// Reads the rest of a container that began at `start`, or in an earlier piece with `previous`.
pub fn entries<'t>(
    parser: &mut Parser<'_, 't>,
    bracket: Bracket,
    start: usize,
    previous: Option<Node<'t>>,
) -> Node<'t> {
    let resumed = previous.is_some();
    let mut entries: Vec<Entry<'t>> = Vec::new();
    entries.extend(previous.map(|node| Entry { key: None, node, comma: None }));
    parser.enter(bracket, start);
    let keeps_entries = parser.open.len() == 1 || !matches!(parser.goal, ParseGoal::Root { .. });
    let mut closed = false;
    while parser.stop.is_none() {
        let gap = match entries.last_mut() {
            Some(last) => {
                let gap = gap(parser);
                last.comma = last.comma.or(gap.comma);
                gap
            }
            None => leading_gap(parser),
        };
        let step = match bracket {
            Object => step_in_object(parser, &entries),
            Array => step_in_array(parser),
        };
        match step {
            Recovery::Entry => {
                if let Some(last) = entries.last() {
                    expect_comma(parser, &last.node, &gap);
                }
                let entry = match bracket {
                    Object => member(parser),
                    Array => Entry { key: None, node: element(parser), comma: None },
                };
                if keeps_entries {
                    parser.count_value();
                } else {
                    entries.clear();
                }
                entries.push(entry);
            }
            Recovery::Skip => parser.skip_unexpected(),
            Recovery::Close => {
                if !entries.is_empty() {
                    check_trailing_comma(parser, &gap);
                }
                parser.bump();
                closed = true;
                break;
            }
            Recovery::Abandon | Recovery::NextCard => {
                match (resumed, parser.token()) {
                    (true, Token::End) => parser.report_on_last_token(ProblemKind::UnexpectedEnd),
                    (true, _) => parser.report(ProblemKind::Unexpected.at(parser.char_at(start))),
                    (false, _) => parser.report(ProblemKind::Unclosed(bracket).at(parser.char_at(start))),
                }
                if matches!(step, Recovery::NextCard) {
                    parser.stop_at_card();
                }
                break;
            }
        }
    }
    parser.open.pop();
    Node { span: Span::new(start, parser.position), value: Value::Container { bracket, entries, closed } }
}

fn container<'t>(parser: &mut Parser<'_, 't>, bracket: Bracket) -> Node<'t> {
    parser.bump();
    entries(parser, bracket, parser.position - 1, None)
}

fn unopened<'t>(parser: &mut Parser<'_, 't>, bracket: Bracket) -> Node<'t> {
    parser.report(ProblemKind::Unopened(bracket).at(parser.char_at(parser.position)));
    entries(parser, bracket, parser.position, None)
}

fn member<'t>(parser: &mut Parser<'_, 't>) -> Entry<'t> {
    let scalar = parser.lexer.scalar(parser.position, ScalarRole::Key);
    let has_colon = parser.lexer.colon_follows(scalar.span.end);
    let broken = scalar.is_broken() || !has_colon;
    let unquoted = (!scalar.quoted && has_colon).then_some(ProblemKind::Unquoted.at(scalar.span));
    if let Some(problem) = scalar.problem.or(unquoted) {
        parser.report(problem);
    }
    let mut key = Key { span: scalar.span, name: scalar.text, colon: None, broken };
    parser.position = key.span.end;
    if key.name == "id" {
        parser.count_id();
    }

    let node = if has_colon {
        parser.skip_trivia();
        key.colon = Some(parser.position);
        parser.bump();
        member_value(parser, &key)
    } else {
        let next = parser.lexer.skip_spaces(parser.position);
        let has_value = value_starts(parser, &key, next, false);
        parser.report(ProblemKind::MissingColon { has_value }.at(key.span));
        if has_value { member_value(parser, &key) } else { missing_value(key.span.end) }
    };
    Entry { key: Some(key), node, comma: None }
}

fn member_value<'t>(parser: &mut Parser<'_, 't>, key: &Key<'t>) -> Node<'t> {
    let after_key = parser.position;
    // Here alone, `#` starts a bare word rather than a would-be comment.
    parser.position = parser.lexer.skip_spaces(after_key);
    let line_break = parser.lexer.byte(parser.position) != Some(b'#') && parser.skip_trivia();
    let (lexer, at) = (parser.lexer, parser.position);

    if let Some(list) = enter_list_of_cards(parser, key) {
        list
    } else if parser.is_recovering() && key.name == "effects" && lexer.owner_of_object(at) == KeyOwner::Effect {
        unopened(parser, Array)
    } else if value_starts(parser, key, at, line_break) {
        if let Token::Open(bracket) = parser.token() { container(parser, bracket) } else { scalar(parser) }
    } else if key.name == "upgrade" && lexer.owner_of_members(at) == KeyOwner::CardOrUpgrade {
        unopened(parser, Object)
    } else {
        if parser.token() != Token::Conflict {
            parser.report(ProblemKind::MissingValue.at(key.span));
        }
        missing_value(after_key)
    }
}

/// Ends the first piece of the file if the list of cards starts here and is not empty.
fn enter_list_of_cards<'t>(parser: &mut Parser<'_, 't>, key: &Key<'t>) -> Option<Node<'t>> {
    let ParseGoal::Root { cards_key_seen } = parser.goal else { return None };
    if parser.open.len() != 1 || !key.name.eq_ignore_ascii_case("cards") {
        return None;
    }
    if cards_key_seen {
        parser.report(ProblemKind::SecondCardsKey.at(key.span));
        return None;
    }
    parser.goal = ParseGoal::Root { cards_key_seen: true };
    let start = parser.position;
    if parser.token() != Token::Open(Array) {
        return None;
    }
    let mut first = parser.lexer.skip_trivia(start + 1);
    while parser.lexer.token(first) == Token::Comma {
        first = parser.lexer.skip_trivia(first + 1);
    }
    if matches!(parser.lexer.token(first), Token::Close(_) | Token::End) {
        return None;
    }
    parser.bump();
    leading_gap(parser);
    parser.stop_at_card();
    let value = Value::Container { bracket: Array, entries: Vec::new(), closed: false };
    Some(Node { span: Span::new(start, parser.position), value })
}

fn scalar<'t>(parser: &mut Parser<'_, 't>) -> Node<'t> {
    let scalar = parser.lexer.scalar(parser.position, ScalarRole::Value);
    let (span, broken) = (scalar.span, scalar.is_broken());
    let unquoted = (!scalar.quoted && !is_literal(&scalar.text)).then_some(ProblemKind::Unquoted.at(span));
    if let Some(problem) = scalar.problem.or(unquoted) {
        parser.report(problem);
    }
    parser.position = span.end;
    let value = match scalar.text {
        _ if broken => Value::Broken,
        text if scalar.quoted => Value::Quoted(text),
        text if text == "null" => Value::Null,
        text => Value::Bare(text),
    };
    Node { span, value }
}

fn missing_value<'t>(at: usize) -> Node<'t> {
    Node { span: Span::empty(at), value: Value::Broken }
}

/// The commas and line ends between two entries, as the game counts them.
#[derive(Default)]
pub struct Spacing {
    pub comma: Option<usize>,
    line_break: bool,
    /// The game takes a line end before the comma for a comma too.
    comma_starts_line: bool,
}

pub fn gap(parser: &mut Parser) -> Spacing {
    let mut gap = Spacing::default();
    loop {
        gap.line_break |= parser.skip_trivia();
        if parser.token() != Token::Comma {
            return gap;
        }
        match gap.comma {
            Some(_) => parser.report(ProblemKind::ExtraComma.at(Span::byte(parser.position))),
            None => (gap.comma, gap.comma_starts_line) = (Some(parser.position), gap.line_break),
        }
        parser.bump();
    }
}

/// Reads the gap after an opening bracket, where a comma is a mistake.
fn leading_gap(parser: &mut Parser) -> Spacing {
    let gap = gap(parser);
    if let Some(comma) = gap.comma {
        parser.report(ProblemKind::LeadingComma.at(Span::byte(comma)));
    }
    gap
}

/// Reports a missing comma after `previous`, now that another entry follows.
pub fn expect_comma<'t>(parser: &mut Parser<'_, 't>, previous: &Node<'t>, gap: &Spacing) {
    if gap.comma.is_none() && !previous.is_broken() {
        let span = match previous.value {
            Value::Container { .. } => parser.char_before(previous.span.end),
            _ => previous.span,
        };
        let kind = if gap.line_break { ProblemKind::CommaMissingAtLineEnd } else { ProblemKind::MissingComma };
        parser.report(kind.at(span));
    }
}

/// Reports a comma that the game counts twice, now that no entry follows it.
pub fn check_trailing_comma(parser: &mut Parser, gap: &Spacing) {
    if gap.comma_starts_line
        && let Some(comma) = gap.comma
    {
        parser.report(ProblemKind::CommaAfterLastLine.at(Span::byte(comma)));
    }
}
