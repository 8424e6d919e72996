//! Reads objects and arrays with the game's grammar, and recovers only where there is an error.

use super::Bracket::{self, Array, Object};
use super::lexer::{Lexer, Sign, Trivia, hides_lines};
use super::recovery::Step;
use super::{Entry, MAX_DEPTH, MAX_VALUES, Node, Problem, ProblemKind, Span, Value};

/// The root object and the `cards` array enclose every card.
const CARD_DEPTH: usize = 2;

pub struct Parser<'l, 't> {
    pub lexer: &'l Lexer<'t>,
    pub position: usize,
    pub problems: Vec<Problem>,
    pub comments: Vec<Span>,
    /// Where the first bracket error was noticed.
    pub damage: Option<usize>,
    pub stop: Option<Stop>,
    pub goal: Goal,
    /// Whether a `{` that looks like a card's ends whatever is still open.
    pub suspicious: bool,
    pub open: Vec<Bracket>,
    values: usize,
    pub max_values: usize,
    pub nested_ids: usize,
    line_has_error: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// The root object, up to the first card. Nested values are checked but not kept.
    Root {
        cards_key_seen: bool,
    },
    /// A card, given up at the first error.
    IntactCard,
    BrokenCard,
    /// Any JSON file, kept whole.
    Json,
}

/// Why every open container returns at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    AtCard,
    NotIntact,
    AtLimit,
}

/// What lies between two entries.
#[derive(Default)]
pub struct Gap {
    pub comma: Option<usize>,
    line_break: bool,
    /// The game takes a line end before the comma for a comma too.
    comma_starts_line: bool,
}

impl<'l, 't> Parser<'l, 't> {
    pub fn new(lexer: &'l Lexer<'t>, goal: Goal) -> Self {
        Self {
            lexer,
            position: 0,
            problems: Vec::new(),
            comments: Vec::new(),
            damage: None,
            stop: None,
            goal,
            suspicious: goal == Goal::BrokenCard,
            open: Vec::new(),
            values: 0,
            max_values: MAX_VALUES,
            nested_ids: 0,
            line_has_error: false,
        }
    }

    pub fn sign(&self) -> Sign {
        self.lexer.sign(self.position)
    }

    /// Records a problem, unless it is likely an echo of an earlier one.
    pub fn report(&mut self, problem: Problem) {
        let kind = problem.kind;
        let is_echo = self.damage.is_some() || (kind.is_error() && self.line_has_error);
        if (!is_echo || kind == ProblemKind::MergeConflict) && self.count_value() {
            self.problems.push(problem);
        }
        self.line_has_error |= kind.is_error();
        if kind.is_structural() {
            self.damage.get_or_insert(self.position);
            self.suspicious = self.goal != Goal::Json;
        }
        if kind.is_error() && self.goal == Goal::IntactCard {
            self.stop = Some(Stop::NotIntact);
        }
    }

    /// Returns whether it passed a line end.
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
            let ends_file = is_unfinished && self.lexer.sign(self.lexer.skip_trivia(span.end)) == Sign::End;
            let first_line = Span::new(span.start, self.lexer.line_end(span.start));
            self.report(
                if ends_file { ProblemKind::CommentHidesRest } else { ProblemKind::CommentHidesLines }.at(first_line),
            );
        }
    }

    pub fn gap(&mut self) -> Gap {
        let mut gap = Gap::default();
        loop {
            gap.line_break |= self.skip_trivia();
            if self.sign() != Sign::Comma {
                return gap;
            }
            match gap.comma {
                Some(_) => self.report(ProblemKind::ExtraComma.at(Span::byte(self.position))),
                None => (gap.comma, gap.comma_starts_line) = (Some(self.position), gap.line_break),
            }
            self.position += 1;
        }
    }

    /// The gap after an opening bracket.
    pub fn leading_gap(&mut self) -> Gap {
        let gap = self.gap();
        if let Some(comma) = gap.comma {
            self.report(ProblemKind::LeadingComma.at(Span::byte(comma)));
        }
        gap
    }

    /// Reports a missing comma after `previous`, now that another entry follows.
    pub fn expect_comma(&mut self, previous: &Node<'t>, gap: &Gap) {
        if gap.comma.is_none() && !previous.is_broken() {
            let span = match previous.value {
                Value::Container { .. } => self.char_before(previous.span.end),
                _ => previous.span,
            };
            let kind = if gap.line_break { ProblemKind::CommaMissingAtLineEnd } else { ProblemKind::MissingComma };
            self.report(kind.at(span));
        }
    }

    /// Reports a comma that the game counts twice, now that no entry follows it.
    pub fn check_trailing_comma(&mut self, gap: &Gap) {
        if let Some(comma) = gap.comma.filter(|_| gap.comma_starts_line) {
            self.report(ProblemKind::CommaAfterLastLine.at(Span::byte(comma)));
        }
    }

    /// Passes over a conflict or a sign that has no place here.
    pub fn skip_unexpected(&mut self) {
        let at = self.position;
        if self.sign() == Sign::Conflict {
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

    /// Reads the value that starts here, where `"key":` stands for an object without its `{`.
    pub fn element(&mut self) -> Node<'t> {
        match self.sign() {
            Sign::Open(bracket) => self.container(bracket),
            Sign::Conflict => self.entries(Object, self.position, None),
            _ if self.lexer.quoted_key_at(self.position) => self.unopened(Object),
            _ => self.scalar(),
        }
    }

    /// Reads the rest of a container that began at `start`, or in an earlier piece with `previous`.
    pub fn entries(&mut self, bracket: Bracket, start: usize, previous: Option<Node<'t>>) -> Node<'t> {
        let resumed = previous.is_some();
        let mut entries: Vec<Entry<'t>> = Vec::new();
        entries.extend(previous.map(|node| Entry { key: None, node, comma: None }));
        self.open.push(bracket);
        if self.open.len() + if self.in_card() { CARD_DEPTH } else { 0 } > MAX_DEPTH {
            self.refuse(ProblemKind::TooDeep.at(self.char_at(start)));
        }
        let keeps_entries = self.open.len() == 1 || !matches!(self.goal, Goal::Root { .. });
        let mut closed = false;
        while self.stop.is_none() {
            let gap = match entries.last_mut() {
                Some(last) => {
                    let gap = self.gap();
                    last.comma = last.comma.or(gap.comma);
                    gap
                }
                None => self.leading_gap(),
            };
            let step = match bracket {
                Object => self.step_in_object(&entries),
                Array => self.step_in_array(),
            };
            match step {
                Step::Entry => {
                    if let Some(last) = entries.last() {
                        self.expect_comma(&last.node, &gap);
                    }
                    let entry = match bracket {
                        Object => self.member(),
                        Array => Entry { key: None, node: self.element(), comma: None },
                    };
                    if keeps_entries {
                        self.count_value();
                    } else {
                        entries.clear();
                    }
                    entries.push(entry);
                }
                Step::Skip => self.skip_unexpected(),
                Step::Close => {
                    if !entries.is_empty() {
                        self.check_trailing_comma(&gap);
                    }
                    self.position += 1;
                    closed = true;
                    break;
                }
                Step::Abandon | Step::NextCard => {
                    match (resumed, self.sign()) {
                        (true, Sign::End) => self.report_on_last_token(ProblemKind::UnexpectedEnd),
                        (true, _) => self.report(ProblemKind::Unexpected.at(self.char_at(start))),
                        (false, _) => self.report(ProblemKind::Unclosed(bracket).at(self.char_at(start))),
                    }
                    if matches!(step, Step::NextCard) {
                        self.stop.get_or_insert(Stop::AtCard);
                    }
                    break;
                }
            }
        }
        self.open.pop();
        Node { span: Span::new(start, self.position), value: Value::Container { bracket, entries, closed } }
    }

    pub fn container(&mut self, bracket: Bracket) -> Node<'t> {
        self.position += 1;
        self.entries(bracket, self.position - 1, None)
    }

    pub fn unopened(&mut self, bracket: Bracket) -> Node<'t> {
        self.report(ProblemKind::Unopened(bracket).at(self.char_at(self.position)));
        self.entries(bracket, self.position, None)
    }

    /// Returns whether there is room for one more value.
    fn count_value(&mut self) -> bool {
        self.values += 1;
        if self.values > self.max_values {
            self.refuse(ProblemKind::TooManyValues.at(self.char_at(0)));
        }
        self.values <= self.max_values
    }

    fn refuse(&mut self, problem: Problem) {
        if self.goal == Goal::IntactCard {
            self.stop = Some(Stop::NotIntact);
        } else if self.stop != Some(Stop::AtLimit) {
            self.problems = vec![problem];
            self.damage = Some(0);
            self.stop = Some(Stop::AtLimit);
        }
    }

    pub fn in_card(&self) -> bool {
        matches!(self.goal, Goal::IntactCard | Goal::BrokenCard)
    }

    fn char_at(&self, at: usize) -> Span {
        Span::new(at, self.lexer.text.ceil_char_boundary(at + 1))
    }

    fn char_before(&self, end: usize) -> Span {
        Span::new(self.lexer.text.floor_char_boundary(end.saturating_sub(1)), end)
    }
}
