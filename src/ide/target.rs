//! Finds the key or value under the cursor.

use crate::document::Document;
use crate::model::{Card, Category, FieldSpec, FieldType, Shape, Term, Version, Vocabulary};
use crate::syntax::{Entry, Span};

/// A known field of a card, upgrade or effect, with the cursor on its key or its plain value.
pub struct Target<'c, 'a> {
    pub card: &'c Card<'a>,
    pub vocabulary: &'a Vocabulary,
    pub field: &'a FieldSpec,
    pub is_on_key: bool,
    /// The key or value, in the document.
    pub span: Span,
    /// The offset that the card's own spans count from.
    pub origin: usize,
    entry: &'a Entry<'a>,
}

pub fn with_target<T>(
    document: &Document,
    offset: usize,
    look: impl FnOnce(&Target<'_, '_>) -> Option<T>,
) -> Option<T> {
    let piece = document.piece_at(offset)?;
    let origin = document.start_of(piece);
    document.visit(piece, |subject| {
        let (card, vocabulary) = (subject.card.as_ref()?, &subject.facts.vocabulary);
        let versions = card.versions().zip([Shape::Card, Shape::Upgrade]).map(|(version, shape)| (version.node, shape));
        let effects = card.versions().flat_map(Version::effects).map(|effect| (effect.node, Shape::Effect));
        let mut members =
            versions.chain(effects).flat_map(|(object, shape)| object.members().map(move |member| (shape, member)));
        let target = members.find_map(|(shape, (key, entry))| {
            let is_on_key = key.span.touches(offset - origin);
            let is_on_value = entry.node.text().is_some() && entry.node.span.touches(offset - origin);
            let field = vocabulary.field(shape, &key.name).filter(|_| is_on_key || is_on_value)?;
            let span = if is_on_key { key.span } else { entry.node.span }.shifted(origin);
            Some(Target { card, vocabulary, field, is_on_key, span, origin, entry })
        });
        look(&target?)
    })
}

impl<'a> Target<'_, 'a> {
    /// The enum constant that the value names.
    pub fn term(&self) -> Option<(Category, &'a Term)> {
        let FieldType::Enum(category) = self.field.kind else { return None };
        Some((category, self.vocabulary.term(category, self.entry.node.text()?)?)).filter(|_| !self.is_on_key)
    }
}
