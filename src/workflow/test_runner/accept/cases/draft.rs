//! A card's case while it is being worked out, and the test that it is for.

use std::sync::Arc;

use crate::cards::syntax::{Edit, SourceFile, Span, quote};
use crate::checkout::java::{Case, JavaFile, Switch};

/// A test with a `switch` that needs a case for every card.
pub struct CaseTest {
    pub file: Arc<SourceFile>,
    /// All of the file's. The others may prepare the fight for some cards.
    switches: Vec<Switch>,
    /// The place of ours among them.
    pub index: usize,
}

#[derive(Default)]
pub struct CaseDraft {
    pub id: String,
    /// If the card has a case already, its statements come first, and keep their places when they are dropped.
    pub statements: Vec<CaseStatement>,
    /// What the cards whose statements it borrows have in the file's other switches, by the place of each switch.
    preparations: Vec<(usize, Vec<String>)>,
}

pub struct CaseStatement {
    pub source: String,
    pub state: StatementState,
    /// The index of the effect for which it was borrowed.
    pub borrowed_for: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StatementState {
    AsItWas,
    /// A run has given it new numbers.
    Filled,
    Dropped,
}

impl CaseTest {
    pub fn all_in(file: &Arc<SourceFile>) -> Vec<Self> {
        let found = JavaFile::new(&file.text).switches();
        let places = (0..found.len()).filter(|&index| found[index].needs_every_case(&file.text));
        places
            .map(|index| Self { file: Arc::clone(file), switches: JavaFile::new(&file.text).switches(), index })
            .collect()
    }

    pub fn switch(&self) -> &Switch {
        &self.switches[self.index]
    }

    pub fn default_span(&self) -> Span {
        self.switch().default.as_ref().map(|default| default.span).unwrap_or_default()
    }

    /// The edits after which the `default` does nothing, so that another card's missing case cannot stop a trial.
    pub fn without_default(&self) -> Vec<Edit> {
        let statements = self.switch().default.iter().flat_map(|default| &default.statements);
        statements.map(|&statement| Edit::replace(statement, "{}")).collect()
    }

    /// Whether another `switch` prepares the fight for this card.
    pub fn prepares(&self, id: &str) -> bool {
        self.preparing_cases(id).next().is_some()
    }

    fn preparing_cases(&self, id: &str) -> impl Iterator<Item = (usize, &Case)> {
        let others = self.switches.iter().enumerate().filter(|(_, switch)| !switch.needs_every_case(&self.file.text));
        others.filter_map(move |(index, switch)| Some((index, switch.case_of(id)?)))
    }

    /// The statements of `template`'s case, as they would read in that of the card `id`.
    fn sources(&self, case: &Case, template: &str, id: &str) -> Vec<String> {
        case.statements.iter().map(|span| self.file.text[span.range()].replace(&quote(template), &quote(id))).collect()
    }
}

impl CaseDraft {
    /// The card's case as it is, which has no statements if there is none.
    pub fn of(test: &CaseTest, id: &str) -> Self {
        let sources = test.switch().case_of(id).map(|case| test.sources(case, id, id)).unwrap_or_default();
        let statement = |source: String| CaseStatement { source, state: StatementState::AsItWas, borrowed_for: None };
        Self { id: id.into(), statements: sources.into_iter().map(statement).collect(), preparations: Vec::new() }
    }

    /// Adds those statements of another card's case that `is_wanted` picks by their place, and that card's preparation.
    pub fn borrow(
        &mut self,
        test: &CaseTest,
        template: &str,
        effect: Option<usize>,
        is_wanted: impl Fn(usize) -> bool,
    ) {
        let sources =
            test.switch().case_of(template).map(|case| test.sources(case, template, &self.id)).unwrap_or_default();
        for (_, source) in sources.into_iter().enumerate().filter(|&(index, _)| is_wanted(index)) {
            self.statements.push(CaseStatement { source, state: StatementState::AsItWas, borrowed_for: effect });
        }
        for (index, case) in test.preparing_cases(template) {
            let is_prepared = test.switches[index].case_of(&self.id).is_some()
                || self.preparations.iter().any(|(known, _)| *known == index);
            self.preparations.extend((!is_prepared).then(|| (index, test.sources(case, template, &self.id))));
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

    /// The edits to the test's own text. `None` if the case cannot be written, or has no statement.
    pub fn edits(&self, test: &CaseTest) -> Option<Vec<Edit>> {
        let (text, switch) = (&test.file.text, test.switch());
        let sources: Vec<Option<&str>> = self
            .statements
            .iter()
            .map(|statement| (statement.state != StatementState::Dropped).then_some(statement.source.as_str()))
            .collect();
        self.kept().next()?;
        let mut edits = vec![match switch.case_of(&self.id) {
            Some(case) => switch.revise_case(text, case, &sources)?,
            None => switch.add_case(text, &self.id, &Vec::from_iter(sources.into_iter().flatten()))?,
        }];
        for (index, sources) in &self.preparations {
            edits.push(test.switches[*index].add_case(
                text,
                &self.id,
                &Vec::from_iter(sources.iter().map(String::as_str)),
            )?);
        }
        Some(edits)
    }
}
