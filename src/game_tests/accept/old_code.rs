//! A fault in the game's own Java may show only with a card's new number. So if that Java has changed since the
//! earlier cards, the Java of that time must give the new value too.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::Result;

use super::trial::{Guess, Trial};
use crate::files::file_name;
use crate::game_tests::earlier::Earlier;
use crate::game_tests::run::events::RunRecord;
use crate::game_tests::run::lab::{Lab, TrialClasses};

/// What the earlier Java says of today's cards.
pub struct Opinion {
    /// The names of the files that differ.
    pub files: Vec<String>,
    /// Empty if it could not be run.
    pub record: RunRecord,
}

/// For each guess, the files whose change may be behind its value. There are none if the value is beyond doubt.
pub fn doubts(lab: &mut Lab<'_>, best: &Trial, classes: &[String]) -> Result<Vec<Vec<String>>> {
    let mut opinions: Vec<(&Rc<Earlier>, Opinion)> = Vec::new();
    let mut doubts = Vec::new();
    for guess in &best.guesses {
        let earlier = &guess.blame.baseline.earlier;
        let opinion = match opinions.iter().position(|(known, _)| Rc::ptr_eq(known, earlier)) {
            Some(index) => &opinions[index].1,
            None => &opinions.push_mut((earlier, ask(lab, earlier, best.classes.as_ref(), classes)?)).1,
        };
        doubts.push(if opinion.agrees_with(guess) { Vec::new() } else { opinion.files.clone() });
    }
    Ok(doubts)
}

/// `tests` are the compiled copies with the new values.
pub fn ask(lab: &mut Lab<'_>, earlier: &Earlier, tests: Option<&TrialClasses>, classes: &[String]) -> Result<Opinion> {
    let context = lab.context;
    let (old, new) = (earlier.sources(context)?, context.build.game_sources());
    let differing: BTreeSet<_> = old.keys().chain(new.keys()).filter(|&path| old.get(path) != new.get(path)).collect();
    let mut opinion =
        Opinion { files: differing.into_iter().map(|path| file_name(path)).collect(), record: RunRecord::default() };
    if opinion.files.is_empty() {
        return Ok(opinion);
    }
    // All of it, since javac copies one class's constants into others.
    let sources: Vec<(String, String)> = old.into_iter().map(|(path, text)| (file_name(&path), text)).collect();
    if let Some((game, tests)) = lab.compile(&sources)?.zip(tests) {
        opinion.record = lab.run(context.text, classes, &[tests, &game]).unwrap_or_default();
        context.control.cancellation.check()?;
    }
    Ok(opinion)
}

impl Opinion {
    fn agrees_with(&self, guess: &Guess) -> bool {
        let is_contradicted = self.record.failures().any(|check| {
            check.is_at(&guess.blame.failure)
                && [&check.expected, &check.actual].contains(&&Some(guess.literal.result.clone()))
        });
        guess.holds_in(&self.record) && !is_contradicted
    }
}
