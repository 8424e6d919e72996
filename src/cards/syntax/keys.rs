//! Which objects have which keys. That is all that the parser knows about cards.

/// The kind of object that a key belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Card,
    CardOrUpgrade,
    Effect,
    /// Several kinds of object have the key, so it does not identify one.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyOwners(Vec<(String, Owner)>);

impl Owner {
    pub fn may_be_card(self) -> bool {
        matches!(self, Self::Card | Self::CardOrUpgrade)
    }
}

impl KeyOwners {
    /// For JSON that holds no cards.
    pub const NONE: &'static Self = &Self(Vec::new());

    pub fn new(card: &[&str], upgrade: &[&str], effect: &[&str]) -> Self {
        let owner = |key: &&str| match (card.contains(key), upgrade.contains(key), effect.contains(key)) {
            (true, false, false) => Owner::Card,
            (_, true, false) => Owner::CardOrUpgrade,
            (false, false, true) => Owner::Effect,
            _ => Owner::Unknown,
        };
        Self([card, upgrade, effect].concat().iter().map(|key| ((*key).to_owned(), owner(key))).collect())
    }

    /// `None` for a key that no object has.
    pub fn of(&self, key: &str) -> Option<Owner> {
        self.0.iter().find(|(name, _)| name == key).map(|&(_, owner)| owner)
    }
}
