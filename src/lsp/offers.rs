//! Telling from the cards alone that an action was taken, since its command may come late.
//!
//! A wrong guess would keep later fixes from a file that nobody has edited, so only a certain one is made.

use ropey::Rope;

use super::companions::Receipt;
use crate::syntax::Edit;

/// The actions that were last offered in a cards file, until its next change.
#[derive(Default)]
pub struct Offers(Vec<Offer>);

/// A rename has no command and may wait for the author's word, so it is kept until a card has the new id.
pub struct OfferedRename {
    pub id: String,
    pub receipts: Vec<Receipt>,
}

struct Offer {
    /// The length of the cards after the action.
    len: usize,
    /// What it writes, and where that then starts.
    written: Vec<(usize, String)>,
    receipts: Vec<Receipt>,
}

impl Offers {
    /// `receipts` may be empty: an action that edits no other file can be the twin of one that does.
    pub fn add(&mut self, cards: &Rope, edits: &[Edit], receipts: Vec<Receipt>) {
        let mut edits: Vec<&Edit> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let (mut added, mut removed, mut written) = (0, 0, Vec::new());
        for Edit { span, new } in edits {
            written.push(((span.start + added).saturating_sub(removed), new.text.clone()));
            added += new.text.len();
            removed += span.end - span.start;
        }
        let offer = Offer { len: (cards.len_bytes() + added).saturating_sub(removed), written, receipts };
        if !offer.shows_in(cards) {
            self.0.push(offer);
        }
    }

    /// The edits to other files that must have come with the change that gave these cards.
    pub fn taken(self, cards: &Rope) -> Vec<Receipt> {
        let mut fitting = self.0.into_iter().filter(|offer| offer.shows_in(cards)).map(|offer| offer.receipts);
        let mut certain = fitting.next().unwrap_or_default();
        for twin in fitting {
            certain.retain(|receipt| twin.iter().any(|other| other.uri == receipt.uri));
        }
        certain
    }
}

impl Offer {
    fn shows_in(&self, cards: &Rope) -> bool {
        let has = |(at, text): &(usize, String)| {
            cards.get_bytes_at(*at).is_some_and(|found| found.take(text.len()).eq(text.bytes()))
        };
        cards.len_bytes() == self.len && self.written.iter().all(has)
    }
}
