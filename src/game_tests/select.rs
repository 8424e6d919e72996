//! Picks the test classes whose result may have changed, and those that they cannot do without.
//!
//! Classes affect each other through static fields and files. A class that reads one *inherits* from the last class before it
//! that left it changed:
//!
//! ```text
//! ShopTest   opens cards.json, and leaves CardCache.cards
//! MapTest    leaves Gdx.files
//! DeckTest   inherits CardCache.cards and Gdx.files
//! ```
//!
//! DeckTest is picked because it inherits from a class that has read the cards. MapTest is picked to keep it company.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::Path;

use super::run::RunContext;
use super::usage::{Changed, Knowledge, KnownClass};

/// The known classes, in the order in which they run.
pub struct Suite<'s> {
    classes: &'s [KnownClass],
    /// For each class, the indexes of those that it inherits from.
    givers: Vec<Vec<usize>>,
}

impl<'s> Suite<'s> {
    pub fn of(classes: &'s [KnownClass]) -> Self {
        let (mut last_giver, mut givers) = (HashMap::<&OsStr, usize>::new(), Vec::new());
        for (index, KnownClass { usage, .. }) in classes.iter().enumerate() {
            let taken = usage.inherits.iter().map(OsStr::new).chain(usage.files.iter().map(OsStr::new));
            givers.push(taken.filter_map(|name| last_giver.get(name).copied()).collect());
            let left = usage.leaves.iter().map(OsStr::new).chain(usage.written_files.iter().map(OsStr::new));
            last_giver.extend(left.map(|name| (name, index)));
        }
        Self { classes, givers }
    }

    /// Those that open the cards, or get something of them from another class.
    pub fn card_users(&self, cards: &Path) -> BTreeSet<String> {
        self.with_heirs(|class| class.usage.opens(cards))
    }

    /// Those that a change to Java or to another file may have reached.
    pub fn reached_by(&self, changed: &Changed) -> BTreeSet<String> {
        self.with_heirs(|class| {
            !class.usage.code.is_disjoint(&changed.code) || !class.usage.files.is_disjoint(&changed.files)
        })
    }

    /// The classes to run so that these behave as they do in the whole suite.
    pub fn with_company(&self, mut wanted: BTreeSet<String>) -> BTreeSet<String> {
        for (index, class) in self.classes.iter().enumerate().rev() {
            if wanted.contains(&class.name) {
                let others = self.givers[index].iter().copied().chain(index.saturating_sub(class.company)..index);
                wanted.extend(others.map(|other| self.classes[other].name.clone()));
            }
        }
        wanted
    }

    fn with_heirs(&self, is_affected: impl Fn(&KnownClass) -> bool) -> BTreeSet<String> {
        let mut affected: BTreeSet<String> = BTreeSet::new();
        for (class, givers) in self.classes.iter().zip(&self.givers) {
            if is_affected(class) || givers.iter().any(|&giver| affected.contains(&self.classes[giver].name)) {
                affected.insert(class.name.clone());
            }
        }
        affected
    }
}

impl Knowledge {
    /// All the classes, if none was seen to use the cards.
    pub fn card_users(&self, context: RunContext<'_>) -> BTreeSet<String> {
        let users = Suite::of(&self.classes).card_users(context.cards);
        if users.is_empty() { context.build.top_test_classes() } else { users }
    }

    /// What a JVM must be given for these classes to behave as they do in the whole suite.
    pub fn classes_to_run(&self, wanted: BTreeSet<String>, context: RunContext<'_>) -> Vec<String> {
        if self.classes.is_empty() {
            return context.build.test_classes.clone();
        }
        context.build.test_classes_of(&Suite::of(&self.classes).with_company(wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game_tests::usage::Usage;

    fn class(name: &str, file: &str, inherits: &str, leaves: &str) -> KnownClass {
        let fields = |names: &str| names.split_whitespace().map(String::from).collect();
        let usage = Usage {
            files: [file.into()].into(),
            inherits: fields(inherits),
            leaves: fields(leaves),
            ..Usage::default()
        };
        KnownClass { name: name.into(), usage, ..KnownClass::default() }
    }

    #[test]
    fn a_class_is_picked_for_what_it_inherits_and_brings_its_givers() {
        let mut classes = [
            class("Early", "", "cache", "files"),
            class("Shop", "cards.json", "", "cache files"),
            class("Pool", "pool.json", "", ""),
            class("Map", "", "", "files"),
            class("Sound", "", "files", ""),
            class("Deck", "", "cache files", ""),
        ];
        let suite = Suite::of(&classes);
        let users = suite.card_users("assets/cards.json".as_ref());
        assert_eq!(Vec::from_iter(&users), ["Deck", "Shop"]);
        assert_eq!(Vec::from_iter(&suite.with_company(users.clone())), ["Deck", "Map", "Shop"]);
        let changed = Changed { code: BTreeSet::new(), files: ["pool.json".into()].into() };
        assert_eq!(Vec::from_iter(&suite.reached_by(&changed)), ["Pool"]);

        classes[5].company = 1;
        assert_eq!(Vec::from_iter(&Suite::of(&classes).with_company(users)), ["Deck", "Map", "Shop", "Sound"]);
    }
}
