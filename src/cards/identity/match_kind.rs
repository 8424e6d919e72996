//! The result of matching one item.

/// What an item of the new version was in the old one. Each number is an index into the old version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchKind {
    Same(usize),
    /// The likeliest partner, though the item may be another one.
    Unsure(usize),
    /// It differs from every old item.
    New,
}

impl MatchKind {
    pub const fn likeliest(self) -> Option<usize> {
        match self {
            Self::Same(index) | Self::Unsure(index) => Some(index),
            Self::New => None,
        }
    }

    /// The index of the old card, if the match is certain. An unsure match counts if the ids are equal, as in the game.
    pub fn certain_or_by_id(self, has_the_same_id: impl FnOnce(usize) -> bool) -> Option<usize> {
        self.likeliest().filter(|&index| self == Self::Same(index) || has_the_same_id(index))
    }
}
