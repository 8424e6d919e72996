//! What the checkout's tests and starter decks expect of the cards, gathered from all its files.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::IdList;
use super::code::CodeFile;
use crate::files::SourceFile;
use crate::java::{Claims, Constant, FieldPath, Literal, Pin};
use crate::syntax::{Edit, Span};

#[derive(Debug, Default)]
pub struct Expectations {
    files: Vec<Arc<CodeFile>>,
    /// By card.
    pins: HashMap<String, Vec<PinIndex>>,
}

#[derive(Clone, Copy, Debug)]
struct PinIndex {
    file: usize,
    /// Among that file's pins.
    index: usize,
}

/// Something that a test says, with the test's file.
pub struct Said<'e, T> {
    pub file: &'e Arc<SourceFile>,
    pub claim: &'e T,
    claims: &'e Claims,
}

impl Expectations {
    pub fn new(files: Vec<Arc<CodeFile>>) -> Self {
        let mut pins: HashMap<String, Vec<PinIndex>> = HashMap::new();
        for (file, claims) in files.iter().enumerate().filter_map(|(index, file)| Some((index, file.claims.as_ref()?)))
        {
            for (index, pin) in claims.pins.iter().enumerate() {
                pins.entry(pin.card.clone()).or_default().push(PinIndex { file, index });
            }
        }
        Self { files, pins }
    }

    pub fn files(&self) -> &[Arc<CodeFile>] {
        &self.files
    }

    pub fn pins<'e>(&'e self, card: &str) -> impl Iterator<Item = Said<'e, Pin>> + use<'e> {
        self.pins.get(card).into_iter().flatten().filter_map(|&PinIndex { file, index }| {
            let (source, claims) = (&self.files[file].source, self.files[file].claims.as_ref()?);
            Some(Said { file: source, claim: &claims.pins[index], claims })
        })
    }

    pub fn counts(&self) -> impl Iterator<Item = Said<'_, Literal>> {
        let files = self.files.iter().filter_map(|file| Some((&file.source, file.claims.as_ref()?)));
        files.flat_map(|(file, claims)| claims.counts.iter().map(move |claim| Said { file, claim, claims }))
    }

    pub fn needs(&self) -> impl Iterator<Item = &Arc<IdList>> {
        self.files.iter().filter_map(|file| file.needs.as_ref())
    }

    pub fn id_sets(&self) -> impl Iterator<Item = &Arc<IdList>> {
        self.files.iter().flat_map(|file| &file.id_sets)
    }

    /// The cards whose pins say something else than in `old`. Where they stand does not count.
    pub fn repinned<'e>(&'e self, old: &'e Self) -> BTreeSet<&'e str> {
        let gist = |said: Said<'e, Pin>| (&said.file.path, &said.claim.path, &said.claim.expected.value);
        let differs = |card: &&str| !self.pins(card).map(gist).eq(old.pins(card).map(gist));
        let only_in = |one: &'e Self, other: &'e Self| {
            one.files.iter().filter(move |file| !other.files.iter().any(|known| Arc::ptr_eq(file, known)))
        };
        let changed = only_in(self, old).chain(only_in(old, self)).filter_map(|file| file.claims.as_ref());
        let cards: BTreeSet<&str> = changed.flat_map(|claims| &claims.pins).map(|pin| pin.card.as_str()).collect();
        cards.into_iter().filter(differs).collect()
    }

    /// The edits after which every test expects `value` of this field, if all can be made.
    pub fn repin(&self, card: &str, path: &FieldPath, value: &Constant) -> Option<Vec<(&Arc<SourceFile>, Edit)>> {
        let stale = self.pins(card).filter(|said| said.claim.path == *path && said.claim.expected.value != *value);
        stale
            .map(|said| {
                said.rewrite(&said.claim.expected, value, |pin| {
                    pin.is_some_and(|pin| pin.card == card && pin.path == *path)
                })
            })
            .collect()
    }

    /// The edits after which every test expects this many cards, if all can be made.
    pub fn recount(&self, count: i64) -> Option<Vec<(&Arc<SourceFile>, Edit)>> {
        let value = Constant::Integer(count);
        self.counts()
            .filter(|said| said.claim.value != value)
            .map(|said| said.rewrite(said.claim, &value, |pin| pin.is_none()))
            .collect()
    }
}

impl<'e, T> Said<'e, T> {
    /// Writes over the literal or, if other claims share that, over a name that stands for it.
    /// `is_alike` is given each pin, or nothing for a count.
    fn rewrite(
        &self,
        literal: &Literal,
        value: &Constant,
        is_alike: impl Fn(Option<&Pin>) -> bool,
    ) -> Option<(&'e Arc<SourceFile>, Edit)> {
        let pins = self.claims.pins.iter().map(|pin| (&pin.expected, Some(pin)));
        let all = pins.chain(self.claims.counts.iter().map(|count| (count, None)));
        let is_own = |span: &&Span| all.clone().all(|(other, pin)| is_alike(pin) || !other.trail.contains(span));
        let edit = |&span: &Span| Some(Edit::replace(span, value.in_place_of(&self.file.text[span.range()])?));
        Some((self.file, literal.trail.iter().filter(is_own).find_map(edit)?))
    }
}

impl PartialEq for Expectations {
    fn eq(&self, other: &Self) -> bool {
        self.files == other.files
    }
}
