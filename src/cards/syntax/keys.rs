//! Which objects have which keys. That is all that the parser knows about cards.

/// The kind of object that a key belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyOwner {
    Card,
    CardOrUpgrade,
    Effect,
    /// Several kinds of object have the key, so it does not identify one.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyOwners(Vec<(String, KeyOwner)>);

impl KeyOwner {
    pub fn may_be_card(self) -> bool {
        matches!(self, Self::Card | Self::CardOrUpgrade)
    }
}

impl KeyOwners {
    /// For JSON that holds no cards.
    pub const NONE: &'static Self = &Self(Vec::new());

    pub fn new(card: &[&str], upgrade: &[&str], effect: &[&str]) -> Self {
        let owner = |key: &&str| match (card.contains(key), upgrade.contains(key), effect.contains(key)) {
            (true, false, false) => KeyOwner::Card,
            (_, true, false) => KeyOwner::CardOrUpgrade,
            (false, false, true) => KeyOwner::Effect,
            _ => KeyOwner::Unknown,
        };
        Self([card, upgrade, effect].concat().iter().map(|key| ((*key).to_owned(), owner(key))).collect())
    }

    /// `None` for a key that no object has.
    pub fn of(&self, key: &str) -> Option<KeyOwner> {
        self.0.iter().find(|(name, _)| name == key).map(|&(_, owner)| owner)
    }
}
