//! The text and the upgrade that the author's change to a card calls for.

use super::checkpoint::Checkpoint;
use super::moved::{Meant, Place, meant_numbers};
use super::plain::{PlainCard, PlainNumbers, PlainVersion, Text};
use super::wording::{Retold, Subject, Wording};
use crate::model::Vocabulary;
use crate::project::Facts;

/// One reading of the author's change, carried through the whole card.
pub struct Followed {
    /// The card as it should be.
    pub card: PlainCard,
    /// What holds once it is so.
    pub checkpoint: Checkpoint,
    pub remarks: Remarks,
    /// It takes the card's last update as undone.
    pub(super) is_of_rival: bool,
}

#[derive(Default)]
pub struct Remarks {
    /// The author should read the descriptions.
    pub needs_a_look: bool,
    /// Why the upgrade is left as it is.
    pub upgrade_fault: Option<String>,
    /// The first number whose places disagree: "the text says 7 and DAMAGE's value is 8".
    pub mismatch: Option<String>,
    was_in_doubt: bool,
}

/// The work on one reading.
pub(super) struct Follower<'f> {
    pub now: &'f PlainCard,
    pub vocabulary: &'f Vocabulary,
    pub scaffold_factor: f64,
    /// Which of a number's two places counts where both have moved.
    in_doubt: Place,
    pub remarks: Remarks,
}

/// The descriptions that a version has had.
pub(super) struct Wordings<'w> {
    /// The author's last.
    pub own: &'w Wording,
    pub origin: &'w PlainVersion,
    pub agreed: &'w PlainVersion,
}

/// The card with the author's change finished. There are two readings where a number is new in both of its places.
pub fn follow(start: &Checkpoint, now: &PlainCard, facts: &Facts) -> Vec<Followed> {
    each_reading(now, facts, |follower| follower.card(start))
}

pub(super) fn each_reading(
    now: &PlainCard,
    facts: &Facts,
    follow: impl Fn(&mut Follower<'_>) -> Option<(PlainCard, Checkpoint)>,
) -> Vec<Followed> {
    let (vocabulary, scaffold_factor) = (&facts.vocabulary, facts.settings.scaffold_factor);
    let mut readings = Vec::new();
    for in_doubt in [Place::Effect, Place::Text] {
        let mut follower = Follower { now, vocabulary, scaffold_factor, in_doubt, remarks: Remarks::default() };
        let Some((card, checkpoint)) = follow(&mut follower) else { break };
        let has_another = follower.remarks.was_in_doubt;
        readings.push(Followed { card, checkpoint, remarks: follower.remarks, is_of_rival: false });
        if !has_another {
            break;
        }
    }
    readings
}

impl Follower<'_> {
    fn card(&mut self, start: &Checkpoint) -> Option<(PlainCard, Checkpoint)> {
        let mut next = start.clone();
        let meant = self.meant(Some(&start.agreed.base), &self.now.base)?;
        let wordings = Wordings { own: &start.wording, origin: &start.origin.base, agreed: &start.agreed.base };
        let numbers = meant.numbers.clone();
        let (description, wording) = self.description(start, wordings, &self.now.base, meant, |_| numbers.clone())?;
        let spellings = start.origin.base.spellings.clone();
        let base = PlainVersion { description, numbers, spellings, ..self.now.base.clone() };
        next.wording = wording;

        let upgrade = match &self.now.upgrade {
            Some(now) => Some(self.upgrade(&mut next, &base, now)?),
            None => None,
        };
        next.agreed = self.now.with_versions(base, upgrade);
        Some((next.agreed.clone(), next))
    }

    /// A version's new description, and the wording that it comes from. A text that we would have written ourselves
    /// is no new wording, whoever has typed it.
    pub(super) fn description(
        &mut self,
        start: &Checkpoint,
        wordings: Wordings<'_>,
        now: &PlainVersion,
        meant: Meant,
        old_numbers: impl Fn(&Wording) -> PlainNumbers,
    ) -> Option<(Text, Wording)> {
        let (target, vocabulary) = (self.now.target.as_str(), self.vocabulary);
        let retell = |wording: &Wording| {
            wording.retell(Subject { numbers: &meant.numbers, old_numbers: &old_numbers(wording), target, vocabulary })
        };
        let mut wording = wordings.own.clone();
        if now.description != wordings.agreed.description {
            let known = [Wording::of(wordings.origin, &start.origin.target, vocabulary), wording];
            let gives_it = |known: &Wording| {
                retell(known).is_some_and(|told| told.reads_as(&now.description, &wordings.agreed.description))
            };
            wording = known.into_iter().find(gives_it).unwrap_or_else(|| {
                let typed =
                    Wording::new(now.description.clone(), now.numbers.clone(), target, meant.left_alone.clone());
                typed.or_written_for(&wordings.agreed.numbers, &start.agreed.target, vocabulary)
            });
        }
        let told = retell(&wording)?;
        Some((self.take(told, now), wording))
    }

    pub(super) fn meant(&mut self, agreed: Option<&PlainVersion>, now: &PlainVersion) -> Option<Meant> {
        let mut meant = meant_numbers(agreed, now, self.in_doubt, self.vocabulary)?;
        self.remarks.was_in_doubt |= meant.was_in_doubt;
        self.remarks.mismatch = self.remarks.mismatch.take().or(meant.mismatch.take());
        Some(meant)
    }

    pub(super) fn take(&mut self, told: Retold, now: &PlainVersion) -> Text {
        self.remarks.needs_a_look |= !told.is_sure && told.text != now.description;
        told.text
    }
}
