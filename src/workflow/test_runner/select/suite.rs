//! How test classes affect each other, through static fields and files.
//!
//! ```text
//! ShopTest   opens cards.json, and writes CardCache.cards
//! MapTest    writes Gdx.files
//! DeckTest   reads CardCache.cards and Gdx.files
//! ```
//!
//! DeckTest uses the cards, because it reads what ShopTest wrote. MapTest is its prerequisite, because it sets a field
//! that DeckTest reads. A field that was last set to `null` passes nothing on.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;

use serde::{Deserialize, Serialize};

use crate::workflow::test_runner::run::events::ClassUsage;

/// The full names of top-level test classes.
pub type ClassNames = BTreeSet<String>;

#[derive(Default, Serialize, Deserialize)]
pub struct TestClass {
    pub name: String,
    pub usage: ClassUsage,
    /// How many tests it had when it last ran.
    pub tests: usize,
    pub has_failed: bool,
    /// How many of the classes before it must run too, for a reason that could not be observed.
    pub hidden_prerequisites: usize,
}

/// The static fields and files that the test classes share. The classes are in the order in which they run.
pub struct SharedState<'s> {
    classes: &'s [TestClass],
    /// For each static field or file, the classes that set it, in order.
    writes: HashMap<&'s OsStr, Vec<StateWrite>>,
}

#[derive(Clone, Copy)]
struct StateWrite {
    /// An index of `classes`.
    class: usize,
    is_null: bool,
}

/// Which of a class's reads count. A teardown only disposes of what it finds, so the cards cannot change its result.
/// Changed Java can.
#[derive(Clone, Copy, PartialEq)]
pub enum CountedReads {
    WithoutTeardown,
    All,
}

impl<'s> SharedState<'s> {
    pub fn of(classes: &'s [TestClass]) -> Self {
        let mut writes: HashMap<&OsStr, Vec<StateWrite>> = HashMap::new();
        for (class, TestClass { usage, .. }) in classes.iter().enumerate() {
            for field in usage.clears.difference(&usage.writes) {
                writes.entry(field.as_ref()).or_default().push(StateWrite { class, is_null: true });
            }
            for name in usage.writes.iter().map(OsStr::new).chain(usage.written_files.iter().map(OsStr::new)) {
                writes.entry(name).or_default().push(StateWrite { class, is_null: false });
            }
        }
        Self { classes, writes }
    }

    /// The classes that `is_changed` picks, and all that read what one of them wrote.
    pub fn with_readers(&self, reads: CountedReads, is_changed: impl Fn(&TestClass) -> bool) -> ClassNames {
        let mut is_affected: Vec<bool> = Vec::new();
        for (index, class) in self.classes.iter().enumerate() {
            is_affected.push(is_changed(class) || self.writers(index, reads).any(|writer| is_affected[writer]));
        }
        self.names(&is_affected)
    }

    /// The classes to run so that the `wanted` ones behave as they do in the whole suite. The teardown's reads count
    /// only for those in `affected_by_java`.
    pub fn with_prerequisites(&self, wanted: &ClassNames, affected_by_java: &ClassNames) -> ClassNames {
        let mut is_picked: Vec<bool> = self.classes.iter().map(|class| wanted.contains(&class.name)).collect();
        loop {
            let picked = (0..self.classes.len()).filter(|&index| is_picked[index]);
            let mut missing: Vec<usize> =
                picked.flat_map(|index| self.prerequisites(index, affected_by_java, &is_picked)).collect();
            missing.retain(|&index| !is_picked[index]);
            if missing.is_empty() {
                // A new class is wanted before it is known.
                return &self.names(&is_picked) | wanted;
            }
            missing.into_iter().for_each(|index| is_picked[index] = true);
        }
    }

    /// For each class, the names of those whose values it reads.
    pub fn writers_by_name(&self) -> HashMap<String, ClassNames> {
        let name = |index: usize| self.classes[index].name.clone();
        let writers = |index: usize| self.writers(index, CountedReads::All).map(name).collect();
        (0..self.classes.len()).map(|index| (name(index), writers(index))).collect()
    }

    fn prerequisites(&self, index: usize, affected_by_java: &ClassNames, is_picked: &[bool]) -> Vec<usize> {
        let class = &self.classes[index];
        let reads =
            if affected_by_java.contains(&class.name) { CountedReads::All } else { CountedReads::WithoutTeardown };
        let mut needed: Vec<usize> = self.writers(index, reads).collect();
        needed.extend(index.saturating_sub(class.hidden_prerequisites)..index);
        // A field starts as null. So the class that cleared it is needed only if a picked class has set it.
        for earlier in self.earlier_writes(index, reads) {
            if earlier.iter().rfind(|write| is_picked[write.class]).is_some_and(|write| !write.is_null) {
                needed.extend(earlier.last().map(|write| write.class));
            }
        }
        needed
    }

    /// The classes whose values this one reads.
    fn writers(&self, index: usize, reads: CountedReads) -> impl Iterator<Item = usize> {
        let last_writes = self.earlier_writes(index, reads).filter_map(<[StateWrite]>::last);
        last_writes.filter(|write| !write.is_null).map(|write| write.class)
    }

    /// For each field or file that this class reads, the writes by the classes before it.
    fn earlier_writes(&self, index: usize, reads: CountedReads) -> impl Iterator<Item = &[StateWrite]> {
        let usage = &self.classes[index].usage;
        let fields = usage.reads.iter().chain(usage.teardown_reads.iter().filter(move |_| reads == CountedReads::All));
        let names = fields.map(OsStr::new).chain(usage.files.iter().map(OsStr::new));
        let all = names.filter_map(|name| self.writes.get(name));
        all.map(move |writes| &writes[..writes.partition_point(|write| write.class < index)])
    }

    fn names(&self, is_included: &[bool]) -> ClassNames {
        let included = self.classes.iter().zip(is_included).filter(|(_, is_included)| **is_included);
        included.map(|(class, _)| class.name.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `uses` has words such as `reads:cache`.
    fn class(name: &str, uses: &str) -> TestClass {
        let of = |kind: &str| uses.split(' ').filter_map(|word| word.strip_prefix(kind)).map(String::from).collect();
        let usage = ClassUsage {
            reads: of("reads:"),
            teardown_reads: of("teardown:"),
            writes: of("writes:"),
            clears: of("clears:"),
            ..ClassUsage::default()
        };
        TestClass { name: name.into(), usage, ..TestClass::default() }
    }

    /// The readers of Shop, and the classes to run for them.
    fn selection(classes: &[TestClass], reads: CountedReads) -> [String; 2] {
        let suite = SharedState::of(classes);
        let readers = suite.with_readers(reads, |class| class.name == "Shop");
        let by_java = if reads == CountedReads::All { readers.clone() } else { BTreeSet::new() };
        let picked = suite.with_prerequisites(&readers, &by_java);
        [readers, picked].map(|names| Vec::from_iter(names).join(" "))
    }

    #[test]
    fn a_reader_is_picked_with_the_classes_that_it_needs() {
        let mut classes = [
            class("Early", "reads:cache writes:files"),
            class("Shop", "writes:cache writes:files"),
            class("Map", "writes:files"),
            class("Sound", "reads:files"),
            class("Deck", "reads:cache reads:files"),
        ];
        assert_eq!(selection(&classes, CountedReads::All), ["Deck Shop", "Deck Map Shop"]);
        classes[4].hidden_prerequisites = 1;
        assert_eq!(selection(&classes, CountedReads::All)[1], "Deck Map Shop Sound");
    }

    #[test]
    fn a_null_passes_nothing_on_but_is_restored_for_a_picked_reader() {
        let classes = [
            class("Shop", "writes:cache writes:music clears:time"),
            class("Quiet", "clears:music reads:time"),
            class("Sound", "reads:music"),
            class("Deck", "reads:cache reads:music"),
        ];
        assert_eq!(selection(&classes, CountedReads::All), ["Deck Shop", "Deck Quiet Shop"]);
    }

    #[test]
    fn a_teardown_ties_classes_together_only_when_java_has_changed() {
        let classes = [
            class("Menu", "writes:chat"),
            class("Shop", "teardown:chat writes:chat"),
            class("Map", "teardown:chat clears:chat"),
        ];
        assert_eq!(selection(&classes, CountedReads::WithoutTeardown), ["Shop", "Shop"]);
        assert_eq!(selection(&classes, CountedReads::All), ["Map Shop", "Map Menu Shop"]);
    }
}
