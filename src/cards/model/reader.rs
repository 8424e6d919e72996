//! Turns a card's tree into a [`Card`], noting where its shape is not what the game expects.

use super::card::{Card, Effect, Field, Located, Version};
use super::convert::integer;
use super::spelling::nearest;
use super::vocabulary::{EnumKind, EnumValue, FieldSpec, FieldType, ObjectKind, Vocabulary};
use crate::cards::syntax::{Entry, Node, Piece, Span, Value, is_literal};

/// A key or value that the game refuses, or reads in a way that the author may not expect.
#[derive(Debug)]
pub enum ShapeIssue<'a> {
    NotAnObject { shape: ObjectKind, node: &'a Node<'a> },
    UnknownField { shape: ObjectKind, object: &'a Node<'a>, entry: &'a Entry<'a>, meant: Option<&'a FieldSpec> },
    MissingFields { shape: ObjectKind, object: &'a Node<'a>, at: Span, fields: Vec<&'a FieldSpec> },
    NullField { shape: ObjectKind, field: &'a FieldSpec, node: &'a Node<'a> },
    WrongType { field: &'a FieldSpec, node: &'a Node<'a> },
    UnknownValue { category: EnumKind, node: &'a Node<'a> },
    CoercedInteger { node: &'a Node<'a>, read: i32 },
    CoercedText { node: &'a Node<'a> },
    DuplicateKey { object: &'a Node<'a>, ignored: &'a Entry<'a>, kept: &'a Entry<'a> },
}

/// The card in a piece, if it is an object, and the issues with its shape.
pub fn read_card<'a>(piece: &'a Piece<'a>, vocabulary: &'a Vocabulary) -> (Option<Card<'a>>, Vec<ShapeIssue<'a>>) {
    let mut reader = CardReader { vocabulary, broken_from: piece.broken_from, issues: Vec::new() };
    let card = piece.node.as_ref().and_then(|node| reader.card(node));
    (card, reader.issues)
}

struct CardReader<'a> {
    vocabulary: &'a Vocabulary,
    broken_from: Option<usize>,
    issues: Vec<ShapeIssue<'a>>,
}

/// A value after the game's conversion.
#[derive(strum::EnumTryAs)]
enum FieldValue<'a> {
    Text(&'a str),
    Integer(i32),
    Enum(&'a EnumValue),
    Effects(Vec<Effect<'a>>),
    Upgrade(Box<Version<'a>>),
    /// A value that no rule looks at.
    Other,
}

/// The fields of one object, in the vocabulary's order.
#[derive(Default)]
struct Fields<'a>(Vec<FieldSlot<'a>>);

struct FieldSlot<'a> {
    spec: &'a FieldSpec,
    value: Field<'a, FieldValue<'a>>,
    /// The member of this name that the game keeps.
    winner: Option<&'a Entry<'a>>,
    is_seen: bool,
}

/// The object that a member is in, and its position among the members that have the same key.
#[derive(Clone, Copy)]
struct MemberPlace {
    shape: ObjectKind,
    first: bool,
    /// No later member replaces it or an object around it, so the validator sees it.
    kept: bool,
}

impl<'a> CardReader<'a> {
    fn card(&mut self, node: &'a Node<'a>) -> Option<Card<'a>> {
        if !self.expect_object(ObjectKind::Card, node) {
            return None;
        }
        let id = node.member("id").filter(|id| id.node.text().is_some());
        let at = id.map_or(node.head(), |id| id.node.span);
        let mut fields = self.fields(ObjectKind::Card, node, Some(at), true);
        Some(Card {
            id: fields.take("id", FieldValue::try_as_text),
            lore: fields.take("lore", FieldValue::try_as_text),
            card_type: fields.take("type", FieldValue::try_as_enum),
            target: fields.take("target", FieldValue::try_as_enum),
            texture_path: fields.take("texturePath", FieldValue::try_as_text),
            upgrade: fields.take("upgrade", |value| value.try_as_upgrade().map(|upgrade| *upgrade)),
            base: fields.version(node),
        })
    }

    fn effect(&mut self, node: &'a Node<'a>, kept: bool) -> Effect<'a> {
        let is_object = (kept || !node.is_null()) && self.expect_object(ObjectKind::Effect, node);
        let mut fields = if is_object { self.fields(ObjectKind::Effect, node, None, kept) } else { Fields::default() };
        let type_field = fields.take("type", FieldValue::try_as_enum);
        let kind = match &type_field {
            Field::Absent => self.vocabulary.default_effect(),
            field => field.get().and_then(|term| self.vocabulary.effect(&term.name)),
        };
        let [value, duration] = ["value", "duration"].map(|key| fields.take(key, FieldValue::try_as_integer));
        Effect { node, type_field, kind, value, duration }
    }

    /// Reads an object's members. Missing ones are reported at `missing_at`, if it is given.
    fn fields(&mut self, shape: ObjectKind, object: &'a Node<'a>, missing_at: Option<Span>, kept: bool) -> Fields<'a> {
        let mut fields = Fields::of(self.vocabulary.fields(shape));
        for (key, entry) in object.members() {
            // In a damaged card, a later member may have strayed in from another object.
            if let Some(slot) =
                fields.slot(&key.name).filter(|slot| self.broken_from.is_none() || slot.winner.is_none())
            {
                slot.winner = Some(entry);
            }
        }

        let mut all_keys_known = self.broken_from.is_none();
        for (key, entry) in object.members() {
            let Some(FieldSlot { spec, value, winner: Some(winner), is_seen }) = fields.slot(&key.name) else {
                let meant = fields.take_misspelt_field(&key.name);
                if key.broken {
                    all_keys_known = false;
                } else {
                    self.note(ShapeIssue::UnknownField { shape, object, entry, meant });
                }
                continue;
            };
            let wins = std::ptr::eq(entry, *winner);
            let place = MemberPlace { shape, first: !std::mem::replace(is_seen, true), kept: kept && wins };
            if wins {
                *value = self.field(spec, entry, place);
            } else if self.broken_from.is_none() {
                self.field(spec, entry, place);
                self.note(ShapeIssue::DuplicateKey { object, ignored: entry, kept: winner });
            }
        }

        let mut missing = Vec::new();
        for slot in fields.0.iter_mut().filter(|slot| !slot.is_seen) {
            if !all_keys_known {
                slot.value = Field::Unreadable;
            } else if slot.value.is_absent() && slot.spec.required {
                missing.push(slot.spec);
            }
        }
        if !missing.is_empty()
            && let Some(at) = missing_at
        {
            self.note(ShapeIssue::MissingFields { shape, object, at, fields: missing });
        }
        fields
    }

    fn field(&mut self, field: &'a FieldSpec, entry: &'a Entry<'a>, place: MemberPlace) -> Field<'a, FieldValue<'a>> {
        let node = &entry.node;
        // Other cards and files depend on the id, so it is read even where nothing else can be.
        let is_guess = self
            .broken_from
            .is_some_and(|damage| node.span.end >= damage && !(node.is_object() && node.span.start < damage));
        if node.is_broken() || (is_guess && field.name != "id") {
            return Field::Unreadable;
        }
        if node.is_null() {
            return self.null(field, node, place);
        }
        match self.convert(field, entry, place) {
            Some(value) => Field::Read(Located { value, key: entry.head(), node }),
            None => Field::Unreadable,
        }
    }

    /// Whether the game takes a null depends on where it stands among equal keys. The loader refuses any null for a
    /// number, and a first null for a required key. The validator then refuses a last null for every key but the
    /// base's description.
    fn null(&mut self, field: &'a FieldSpec, node: &'a Node<'a>, place: MemberPlace) -> Field<'a, FieldValue<'a>> {
        let MemberPlace { shape, first, kept } = place;
        let validated = kept && !(shape == ObjectKind::Card && field.name == "description");
        let is_primitive = matches!(field.kind, FieldType::Integer | FieldType::Decimal | FieldType::Boolean);
        if field.required && (first || validated || is_primitive) {
            self.note(ShapeIssue::NullField { shape, field, node });
        } else if is_primitive || (validated && shape == ObjectKind::Effect && field.name == "type") {
            self.note(ShapeIssue::WrongType { field, node });
        } else {
            return Field::Absent;
        }
        Field::Unreadable
    }

    fn convert(&mut self, field: &'a FieldSpec, entry: &'a Entry<'a>, place: MemberPlace) -> Option<FieldValue<'a>> {
        let node = &entry.node;
        let is_bare = matches!(node.value, Value::Bare(_));
        let converted = match field.kind {
            FieldType::Text => node.text().map(|text| {
                if is_bare && is_literal(text) {
                    self.issues.push(ShapeIssue::CoercedText { node });
                }
                FieldValue::Text(text)
            }),
            FieldType::Integer => integer(node).map(|read| {
                if !is_bare || node.text() != Some(&read.to_string()) {
                    self.issues.push(ShapeIssue::CoercedInteger { node, read });
                }
                FieldValue::Integer(read)
            }),
            FieldType::Enum(category) => match node.text().map(|name| self.vocabulary.term(category, name)) {
                Some(None) => {
                    self.issues.push(ShapeIssue::UnknownValue { category, node });
                    return None;
                }
                term => term.flatten().map(FieldValue::Enum),
            },
            FieldType::Boolean => node.text().map(|_| FieldValue::Other),
            FieldType::Decimal => {
                node.text().filter(|text| text.trim().parse::<f64>().is_ok()).map(|_| FieldValue::Other)
            }
            FieldType::Unchecked => Some(FieldValue::Other),
            FieldType::Effects => node.is_array().then(|| {
                FieldValue::Effects(node.entries().iter().map(|entry| self.effect(&entry.node, place.kept)).collect())
            }),
            FieldType::Upgrade => node.is_object().then(|| {
                let missing_at = (place.first || place.kept).then(|| entry.head());
                FieldValue::Upgrade(Box::new(
                    self.fields(ObjectKind::Upgrade, node, missing_at, place.kept).version(node),
                ))
            }),
        };
        if converted.is_none() {
            self.note(ShapeIssue::WrongType { field, node });
        }
        converted
    }

    fn expect_object(&mut self, shape: ObjectKind, node: &'a Node<'a>) -> bool {
        if !node.is_object() && !node.is_broken() {
            self.note(ShapeIssue::NotAnObject { shape, node });
        }
        node.is_object()
    }

    /// Notes an issue, unless the card has lost a bracket, which could be the real cause.
    fn note(&mut self, issue: ShapeIssue<'a>) {
        if self.broken_from.is_none() {
            self.issues.push(issue);
        }
    }
}

impl<'a> Fields<'a> {
    fn of(specs: &'a [FieldSpec]) -> Self {
        Self(specs.iter().map(|spec| FieldSlot { spec, value: Field::Absent, winner: None, is_seen: false }).collect())
    }

    fn slot(&mut self, name: &str) -> Option<&mut FieldSlot<'a>> {
        self.0.iter_mut().find(|slot| slot.spec.name == name)
    }

    /// Finds the missing field that an unknown key is a typo of, and marks it as unreadable. So `cots` is reported as
    /// unknown, and `cost` is not also reported as missing.
    fn take_misspelt_field(&mut self, key: &str) -> Option<&'a FieldSpec> {
        let absent = self.0.iter().filter(|slot| slot.winner.is_none()).map(|slot| slot.spec.name.as_str());
        let meant = self.slot(nearest(key, absent)?)?;
        meant.value = Field::Unreadable;
        Some(meant.spec)
    }

    fn version(&mut self, node: &'a Node<'a>) -> Version<'a> {
        Version {
            node,
            name: self.take("name", FieldValue::try_as_text),
            description: self.take("description", FieldValue::try_as_text),
            cost: self.take("cost", FieldValue::try_as_integer),
            rarity: self.take("rarity", FieldValue::try_as_enum),
            effects: self.take("effects", FieldValue::try_as_effects),
        }
    }

    /// A field that the vocabulary lacks is unreadable, so the rules about it keep silent.
    fn take<T>(&mut self, name: &str, pick: impl FnOnce(FieldValue<'a>) -> Option<T>) -> Field<'a, T> {
        match self.slot(name).map(|slot| std::mem::replace(&mut slot.value, Field::Unreadable)) {
            Some(Field::Absent) => Field::Absent,
            Some(Field::Read(Located { value, key, node })) => {
                pick(value).map_or(Field::Unreadable, |value| Field::Read(Located { value, key, node }))
            }
            _ => Field::Unreadable,
        }
    }
}
