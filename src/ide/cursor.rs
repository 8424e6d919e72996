//! Finds the key or value under the cursor.

use std::iter::{once, repeat};

use crate::cards::document::Document;
use crate::cards::facts::FieldPath;
use crate::cards::model::{Card, EnumKind, EnumValue, FieldSpec, FieldType, ObjectKind, Vocabulary};
use crate::cards::syntax::{Entry, Span};

/// A known field of a card, upgrade or effect, with the cursor on its key or its plain value.
pub struct Cursor<'c, 'a> {
    pub card: &'c Card<'a>,
    pub vocabulary: &'a Vocabulary,
    pub field: &'a FieldSpec,
    pub is_on_key: bool,
    /// The key or value, in the document.
    pub span: Span,
    pub path: FieldPath,
    entry: &'a Entry<'a>,
}

pub fn at_cursor<T>(document: &Document, offset: usize, look: impl FnOnce(&Cursor) -> Option<T>) -> Option<T> {
    let piece = document.piece_at(offset)?;
    let origin = document.start_of(piece);
    document.visit(piece, |context| {
        let (card, vocabulary) = (context.card.as_ref()?, &context.facts.vocabulary);
        let versions = card.versions().zip([ObjectKind::Card, ObjectKind::Upgrade]);
        let objects = versions.flat_map(|(version, shape)| {
            let effects = version.effects().iter().enumerate();
            let effects = effects.map(|(index, effect)| (effect.node, ObjectKind::Effect, Some(index)));
            once((version.node, shape, None)).chain(effects).zip(repeat(shape == ObjectKind::Upgrade))
        });
        let is_on_value = |entry: &Entry| entry.node.text().is_some() && entry.node.span.touches(offset - origin);
        let cursor = objects.into_iter().find_map(|((object, shape, effect), in_upgrade)| {
            let (key, entry) =
                object.members().find(|(key, entry)| key.span.touches(offset - origin) || is_on_value(entry))?;
            let (field, is_on_key) = (vocabulary.field(shape, &key.name)?, key.span.touches(offset - origin));
            let span = if is_on_key { key.span } else { entry.node.span }.shifted(origin);
            let path = FieldPath { in_upgrade, effect, key: field.name.clone() };
            Some(Cursor { card, vocabulary, field, is_on_key, span, path, entry })
        });
        look(&cursor?)
    })
}

impl<'a> Cursor<'_, 'a> {
    /// The enum constant that the value names.
    pub fn term(&self) -> Option<(EnumKind, &'a EnumValue)> {
        let FieldType::Enum(category) = self.field.kind else { return None };
        (!self.is_on_key).then_some((category, self.vocabulary.term(category, self.entry.node.text()?)?))
    }
}
