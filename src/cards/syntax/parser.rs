//! The parser's state: its position, the open brackets and the problems so far. `grammar` drives it.

use super::lexer::{Lexer, Token, Trivia, hides_lines};
use super::limits::{MAX_DEPTH, MAX_VALUES};
use super::problem::{Problem, ProblemKind};
use super::span::Span;
use super::tree::Bracket;

/// The root object and the `cards` array enclose every card.
const CARD_DEPTH: usize = 2;
/// A card with more nested `id` keys than this has lost a bracket and taken in the next cards.
const MAX_NESTED_IDS: usize = 16;

pub struct Parser<'l, 't> {
    pub lexer: &'l Lexer<'t>,
    pub position: usize,
    pub goal: ParseGoal,
    /// The open brackets, outermost first.
    pub open: Vec<Bracket>,
    pub stop: Option<StopReason>,
    pub problems: Vec<Problem>,
    pub comments: Vec<Span>,
    /// Where the first bracket error was noticed.
    pub broken_from: Option<usize>,
    /// How many more values may be read before the limit is reached.
    pub values_left: usize,
    nested_ids: usize,
    line_has_error: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParseGoal {
    /// The root object, up to the first card. Nested values are checked but not kept.
    Root { cards_key_seen: bool },
    /// A card, given up at the first error.
    IntactCard,
    /// A card with an error, which is read again with guesses.
    BrokenCard,
    /// Any JSON file, kept whole.
    Json,
}

/// Why every open container returns at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    AtCard,
    NotIntact,
    AtLimit,
}

impl<'l, 't> Parser<'l, 't> {
    pub fn new(lexer: &'l Lexer<'t>, goal: ParseGoal) -> Self {
        Self {
            lexer,
            position: 0,
            goal,
            open: Vec::new(),
            stop: None,
            problems: Vec::new(),
            comments: Vec::new(),
            broken_from: None,
            values_left: MAX_VALUES,
            nested_ids: 0,
            line_has_error: false,
        }
    }

    /// Whether there has been an error, so that a `{` which looks like a card's ends whatever is still open.
    pub fn is_recovering(&self) -> bool {
        self.goal == ParseGoal::BrokenCard || (self.goal != ParseGoal::Json && self.broken_from.is_some())
    }

    /// Moves past a token of one byte.
    pub fn bump(&mut self) {
        self.position += 1;
    }

    pub fn stop_at_card(&mut self) {
        self.stop.get_or_insert(StopReason::AtCard);
    }

    /// Opens the container that starts at `start`.
    pub fn enter(&mut self, bracket: Bracket, start: usize) {
        self.open.push(bracket);
        if self.open.len() + if self.in_card() { CARD_DEPTH } else { 0 } > MAX_DEPTH {
            self.stop_at_limit(ProblemKind::TooDeep.at(self.char_at(start)));
        }
    }

    pub fn token(&self) -> Token {
        self.lexer.token(self.position)
    }

    /// Records a problem, unless it is likely to be a mere consequence of an earlier one.
    pub fn report(&mut self, problem: Problem) {
        let kind = problem.kind;
        let is_follow_on = self.broken_from.is_some() || (kind.is_error() && self.line_has_error);
        if (!is_follow_on || kind == ProblemKind::MergeConflict) && self.count_value() {
            self.problems.push(problem);
        }
        self.line_has_error |= kind.is_error();
        if kind.is_structural() {
            self.broken_from.get_or_insert(self.position);
        }
        if kind.is_error() && self.goal == ParseGoal::IntactCard {
            self.stop = Some(StopReason::NotIntact);
        }
    }

    /// Moves past white space and comments. Returns whether it passed a line end.
    pub fn skip_trivia(&mut self) -> bool {
        let mut passed_line_end = false;
        while let Some((trivia, end)) = self.lexer.trivia(self.position) {
            let span = Span::new(self.position, end);
            match trivia {
                Trivia::Space { line_break } => {
                    passed_line_end |= line_break;
                    self.line_has_error &= !line_break;
                }
                Trivia::Comment => self.note_comment(span),
                Trivia::Faulty(kind) => self.report(kind.at(span)),
            }
            self.position = end;
        }
        passed_line_end
    }

    fn note_comment(&mut self, span: Span) {
        self.comments.push(span);
        let comment = &self.lexer.text[span.range()];
        if hides_lines(comment) {
            let is_unfinished = !self.open.is_empty() || self.in_card();
            let ends_file = is_unfinished && self.lexer.token(self.lexer.skip_trivia(span.end)) == Token::End;
            let first_line = Span::new(span.start, self.lexer.line_end(span.start));
            let kind = if ends_file { ProblemKind::CommentHidesRest } else { ProblemKind::CommentHidesLines };
            self.report(kind.at(first_line));
        }
    }

    /// Moves past a merge conflict, or a token that has no place here.
    pub fn skip_unexpected(&mut self) {
        let at = self.position;
        if self.token() == Token::Conflict {
            self.report(ProblemKind::MergeConflict.at(Span::new(at, self.lexer.line_end(at))));
            self.position = self.lexer.conflict_end(at);
        } else {
            self.report(ProblemKind::Unexpected.at(Span::byte(at)));
            self.position += 1;
        }
    }

    pub fn report_on_last_token(&mut self, kind: ProblemKind) {
        let last = self.lexer.text[..self.position].trim_end().len();
        self.report(kind.at(self.char_before(last)));
    }

    /// Counts one more value. Returns `false`, and stops the parser, if that is beyond the limit.
    pub fn count_value(&mut self) -> bool {
        let Some(left) = self.values_left.checked_sub(1) else {
            self.stop_at_limit(ProblemKind::TooManyValues.at(self.char_at(0)));
            return false;
        };
        self.values_left = left;
        true
    }

    /// Counts an `id` key, unless it is the card's own.
    pub fn count_id(&mut self) {
        if self.goal == ParseGoal::IntactCard && self.open.len() > 1 {
            self.nested_ids += 1;
            if self.nested_ids > MAX_NESTED_IDS {
                self.stop = Some(StopReason::NotIntact);
            }
        }
    }

    fn stop_at_limit(&mut self, problem: Problem) {
        if self.goal == ParseGoal::IntactCard {
            self.stop = Some(StopReason::NotIntact);
        } else if self.stop != Some(StopReason::AtLimit) {
            self.problems = vec![problem];
            self.broken_from = Some(0);
            self.stop = Some(StopReason::AtLimit);
        }
    }

    pub fn in_card(&self) -> bool {
        matches!(self.goal, ParseGoal::IntactCard | ParseGoal::BrokenCard)
    }

    pub fn char_at(&self, at: usize) -> Span {
        Span::new(at, self.lexer.text.ceil_char_boundary(at + 1))
    }

    pub fn char_before(&self, end: usize) -> Span {
        Span::new(self.lexer.text.floor_char_boundary(end.saturating_sub(1)), end)
    }
}
