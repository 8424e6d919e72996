//! A card's `case` while it is being written, and the test that it belongs to.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::cards::syntax::{Edit, SourceFile, Span, quote};
use crate::checkout::java::{Case, JavaFile, Switch};

/// A test with a `switch` that needs a case for every card.
pub struct CaseTest {
    pub file: Arc<SourceFile>,
    /// All the switches of the file. The others may set up the fight for some cards.
    switches: Rc<[Switch]>,
    /// The index of this test's own `switch`.
    pub index: usize,
}

#[derive(Default)]
pub struct CaseDraft {
    pub id: String,
    /// The statements of an existing case come first. A dropped statement stays in the list, so indexes stay valid.
    pub statements: Vec<CaseStatement>,
    /// Set-up statements that were copied from the template cards, by the index of the `switch` that has them.
    set_ups: Vec<(usize, Vec<String>)>,
}

pub struct CaseStatement {
    pub source: String,
    pub state: StatementState,
    /// The index of the effect for which it was copied from a template.
    pub copied_for: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StatementState {
    Unchanged,
    /// A run has given it new numbers.
    Filled,
    Dropped,
}

impl CaseTest {
    pub fn all_in(file: &Arc<SourceFile>) -> Vec<Self> {
        let switches: Rc<[Switch]> = JavaFile::new(&file.text).switches().into();
        let indexes = switches.iter().positions(|switch| switch.needs_every_case(&file.text));
        indexes.map(|index| Self { file: Arc::clone(file), switches: Rc::clone(&switches), index }).collect()
    }

    pub fn switch(&self) -> &Switch {
        &self.switches[self.index]
    }

    /// The card's case, or else the `default`.
    pub fn span_for(&self, id: &str) -> Span {
        self.switch().case_of(id).or(self.switch().default.as_ref()).map(|case| case.span).unwrap_or_default()
    }

    /// Edits that empty the `default`, so that another card's missing case cannot stop a trial.
    pub fn without_default(&self) -> Vec<Edit> {
        let statements = self.switch().default.iter().flat_map(|default| &default.statements);
        statements.map(|&statement| Edit::replace(statement, "{}")).collect()
    }

    /// Whether another `switch` sets up the fight for this card.
    pub fn has_set_up_for(&self, id: &str) -> bool {
        self.set_up_cases(id).next().is_some()
    }

    fn set_up_cases(&self, id: &str) -> impl Iterator<Item = (usize, &Case)> {
        let others = self.switches.iter().enumerate().filter(|(_, switch)| !switch.needs_every_case(&self.file.text));
        others.filter_map(move |(index, switch)| Some((index, switch.case_of(id)?)))
    }

    /// The statements of `template`'s case, with its id replaced by `id`.
    fn sources(&self, case: &Case, template: &str, id: &str) -> Vec<String> {
        case.statements.iter().map(|span| self.file.text[span.range()].replace(&quote(template), &quote(id))).collect()
    }
}

impl CaseDraft {
    /// The card's existing case. It has no statements if the card has no case.
    pub fn of(test: &CaseTest, id: &str) -> Self {
        let sources = test.switch().case_of(id).map(|case| test.sources(case, id, id)).unwrap_or_default();
        let statement = |source: String| CaseStatement { source, state: StatementState::Unchanged, copied_for: None };
        Self { id: id.into(), statements: sources.into_iter().map(statement).collect(), set_ups: Vec::new() }
    }

    /// Copies the statements of `template`'s case, or `only` those at some indexes, and that card's set-up.
    pub fn copy_from(
        &mut self,
        test: &CaseTest,
        template: &str,
        effect: Option<usize>,
        only: Option<&BTreeSet<usize>>,
    ) {
        let sources =
            test.switch().case_of(template).map(|case| test.sources(case, template, &self.id)).unwrap_or_default();
        for (_, source) in
            sources.into_iter().enumerate().filter(|&(index, _)| only.is_none_or(|only| only.contains(&index)))
        {
            self.statements.push(CaseStatement { source, state: StatementState::Unchanged, copied_for: effect });
        }
        for (index, case) in test.set_up_cases(template) {
            let is_prepared = test.switches[index].case_of(&self.id).is_some()
                || self.set_ups.iter().any(|(known, _)| *known == index);
            if !is_prepared {
                self.set_ups.push((index, test.sources(case, template, &self.id)));
            }
        }
    }

    pub fn kept(&self) -> impl Iterator<Item = (usize, &CaseStatement)> {
        self.statements.iter().enumerate().filter(|(_, statement)| statement.state != StatementState::Dropped)
    }

    pub fn drop_where(&mut self, is_unwanted: impl Fn(usize, &CaseStatement) -> bool) {
        for (index, statement) in self.statements.iter_mut().enumerate() {
            if is_unwanted(index, statement) {
                statement.state = StatementState::Dropped;
            }
        }
    }

    /// The edits that write this case into the test. Returns `None` if it is empty or cannot be written.
    pub fn edits(&self, test: &CaseTest) -> Option<Vec<Edit>> {
        let (text, switch) = (&test.file.text, test.switch());
        let is_kept = |statement: &&CaseStatement| statement.state != StatementState::Dropped;
        let sources =
            self.statements.iter().map(|it| Some(it).filter(is_kept).map(|it| it.source.as_str())).collect_vec();
        self.kept().next()?;
        let mut edits = vec![match switch.case_of(&self.id) {
            Some(case) => switch.revise_case(text, case, &sources)?,
            None => switch.add_case(text, &self.id, &Vec::from_iter(sources.into_iter().flatten()))?,
        }];
        for (index, sources) in &self.set_ups {
            let sources: Vec<&str> = sources.iter().map(String::as_str).collect();
            edits.push(test.switches[*index].add_case(text, &self.id, &sources)?);
        }
        Some(edits)
    }
}
