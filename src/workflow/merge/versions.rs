use crate::cards::syntax::{line_end_of, with_line_end};

/// The three versions of a merge.
use std::borrow::Cow;
use std::thread;

/// A value in the common ancestor and in each branch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        Versions { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    /// Like `map`, on three threads.
    pub fn map_in_parallel<U: Send>(self, change: fn(T) -> U) -> Versions<U>
    where
        T: Copy + Send,
    {
        thread::scope(|scope| {
            let start = |version: T| {
                let helper = thread::Builder::new().spawn_scoped(scope, move || change(version));
                move || helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(|| change(version))
            };
            let (base, theirs) = (start(self.base), start(self.theirs));
            Versions { ours: change(self.ours), base: base(), theirs: theirs() }
        })
    }

    /// `change` is also given each version's name, for a message.
    pub fn try_map<U, E>(self, mut change: impl FnMut(T, &'static str) -> Result<U, E>) -> Result<Versions<U>, E> {
        Ok(Versions {
            base: change(self.base, "the common version")?,
            ours: change(self.ours, "our version")?,
            theirs: change(self.theirs, "their version")?,
        })
    }

    pub fn zip<U>(self, other: Versions<U>) -> Versions<(T, U)> {
        Versions { base: (self.base, other.base), ours: (self.ours, other.ours), theirs: (self.theirs, other.theirs) }
    }

    pub fn all(self, holds: impl FnMut(T) -> bool) -> bool {
        [self.base, self.ours, self.theirs].into_iter().all(holds)
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn of(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }
}

impl<T: PartialEq> Versions<T> {
    /// The side to take, unless each has made its own change.
    pub fn changed_side(&self) -> Option<Side> {
        if self.theirs == self.base || self.theirs == self.ours {
            Some(Side::Ours)
        } else {
            (self.ours == self.base).then_some(Side::Theirs)
        }
    }

    /// The changed version, or ours if both have changed.
    pub fn latest(self) -> T {
        let side = self.changed_side().unwrap_or(Side::Ours);
        self.of(side)
    }
}

impl<T> Versions<Option<T>> {
    /// `None` unless all three versions have a value.
    pub fn transpose(self) -> Option<Versions<T>> {
        Some(Versions { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl Versions<String> {
    pub fn as_strs(&self) -> Versions<&str> {
        self.as_ref().map(String::as_str)
    }
}

/// The text of each version of a file.
pub type Texts<'t> = Versions<&'t str>;

impl<'t> Versions<&'t str> {
    pub fn line_end(self) -> &'static str {
        self.map(line_end_of).latest()
    }

    /// Adds the merge of one part to each of these texts. A part that conflicts stays as each version has it.
    pub fn append_to(self, merged: Versions<String>) -> Versions<String> {
        let agreed = self.changed_side().map(|side| self.of(side));
        merged.zip(self).map(|(merged, own)| merged + agreed.unwrap_or(own))
    }

    /// Git may store other line ends than it checks out, and a branch may have converted them.
    pub fn with_line_end(self, line_end: &str) -> Versions<Cow<'t, str>> {
        self.map(|text| with_line_end(text, line_end))
    }
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}
