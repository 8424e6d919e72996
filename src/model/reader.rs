//! Turns a card's tree into a [`Card`], noting where its shape is not what the game expects.

use super::convert::integer;
use super::{Card, Category, Effect, Field, FieldSpec, FieldType, Located, Shape, Term, Version, Vocabulary, nearest};
use crate::syntax::{Entry, Node, Piece, Span, Value, is_literal};

/// A key or value that the game refuses, or reads in a way that the author may not expect.
#[derive(Debug)]
pub enum ShapeIssue<'a> {
    NotAnObject { shape: Shape, node: &'a Node<'a> },
    UnknownField { shape: Shape, object: &'a Node<'a>, entry: &'a Entry<'a>, meant: Option<&'a FieldSpec> },
    MissingFields { shape: Shape, object: &'a Node<'a>, at: Span, fields: Vec<&'a FieldSpec> },
    NullField { shape: Shape, field: &'a FieldSpec, node: &'a Node<'a> },
    WrongType { field: &'a FieldSpec, node: &'a Node<'a> },
    UnknownValue { category: Category, node: &'a Node<'a> },
    CoercedInteger { node: &'a Node<'a>, read: i32 },
    CoercedText { node: &'a Node<'a> },
    DuplicateKey { object: &'a Node<'a>, ignored: &'a Entry<'a>, kept: &'a Entry<'a> },
}

/// The card in a piece, if it is an object, and the issues with its shape.
pub fn read_card<'a>(piece: &'a Piece<'a>, vocabulary: &'a Vocabulary) -> (Option<Card<'a>>, Vec<ShapeIssue<'a>>) {
    let mut reader = CardReader { vocabulary, damage: piece.damage, issues: Vec::new() };
    let card = piece.node.as_ref().and_then(|node| reader.card(node));
    (card, reader.issues)
}

struct CardReader<'a> {
    vocabulary: &'a Vocabulary,
    damage: Option<usize>,
    issues: Vec<ShapeIssue<'a>>,
}

/// A value after the game's conversion.
enum Converted<'a> {
    Text(&'a str),
    Integer(i32),
    Term(&'a Term),
    Effects(Vec<Effect<'a>>),
    Upgrade(Box<Version<'a>>),
    /// A value that no rule looks at.
    Other,
}

/// The fields of one object, in the vocabulary's order.
struct Fields<'a> {
    specs: &'a [FieldSpec],
    values: Vec<Field<'a, Converted<'a>>>,
}

/// Which of an object's equally named members a value is.
#[derive(Clone, Copy)]
struct Rank {
    first: bool,
    /// No later member replaces it or an object around it, so the validator sees it.
    kept: bool,
}

impl<'a> CardReader<'a> {
    fn card(&mut self, node: &'a Node<'a>) -> Option<Card<'a>> {
        if !self.expect_object(Shape::Card, node) {
            return None;
        }
        let id = node.member("id").filter(|id| id.node.text().is_some());
        let at = id.map_or(node.head(), |id| id.node.span);
        let mut fields = self.fields(Shape::Card, node, Some(at), true);
        Some(Card {
            id: fields.text("id"),
            lore: fields.text("lore"),
            card_type: fields.term("type"),
            target: fields.term("target"),
            texture_path: fields.text("texturePath"),
            upgrade: fields.take("upgrade", |value| match value {
                Converted::Upgrade(upgrade) => Some(*upgrade),
                _ => None,
            }),
            base: fields.version(node),
        })
    }

    fn effect(&mut self, node: &'a Node<'a>, kept: bool) -> Effect<'a> {
        let is_object = (kept || !node.is_null()) && self.expect_object(Shape::Effect, node);
        let mut fields = match is_object {
            true => self.fields(Shape::Effect, node, None, kept),
            false => Fields { specs: &[], values: Vec::new() },
        };
        let type_field = fields.term("type");
        let kind = match &type_field {
            Field::Absent => self.vocabulary.default_effect(),
            field => field.get().and_then(|term| self.vocabulary.effect(&term.name)),
        };
        Effect { node, type_field, kind, value: fields.integer("value"), duration: fields.integer("duration") }
    }

    /// Reads an object's members. Missing ones are reported at `missing_at`, if it is given.
    fn fields(&mut self, shape: Shape, object: &'a Node<'a>, missing_at: Option<Span>, kept: bool) -> Fields<'a> {
        let specs = self.vocabulary.fields(shape);
        let mut values: Vec<Field<'a, Converted<'a>>> = specs.iter().map(|_| Field::Absent).collect();
        let mut winners: Vec<Option<&'a Entry<'a>>> = vec![None; specs.len()];
        let mut seen = vec![false; specs.len()];
        let index_of = |name: &str| specs.iter().position(|spec| spec.name == name);
        for (key, entry) in object.members() {
            // In a damaged card, a later member may have strayed in from another object.
            if let Some(index) = index_of(&key.name).filter(|&index| self.damage.is_none() || winners[index].is_none())
            {
                winners[index] = Some(entry);
            }
        }

        let mut all_keys_known = self.damage.is_none();
        for (key, entry) in object.members() {
            let Some((index, winner)) = index_of(&key.name).and_then(|index| Some((index, winners[index]?))) else {
                let absent = specs.iter().zip(&winners).filter(|(_, winner)| winner.is_none());
                let meant = nearest(&key.name, absent.map(|(spec, _)| spec.name.as_str())).and_then(index_of);
                if let Some(index) = meant {
                    values[index] = Field::Unreadable;
                }
                if key.broken {
                    all_keys_known = false;
                } else {
                    self.note(ShapeIssue::UnknownField {
                        shape,
                        object,
                        entry,
                        meant: meant.map(|index| &specs[index]),
                    });
                }
                continue;
            };
            let wins = std::ptr::eq(entry, winner);
            let rank = Rank { first: !std::mem::replace(&mut seen[index], true), kept: kept && wins };
            if wins {
                values[index] = self.field(shape, &specs[index], entry, rank);
            } else if self.damage.is_none() {
                self.field(shape, &specs[index], entry, rank);
                self.note(ShapeIssue::DuplicateKey { object, ignored: entry, kept: winner });
            }
        }

        if !all_keys_known {
            for (value, _) in values.iter_mut().zip(&seen).filter(|(_, seen)| !**seen) {
                *value = Field::Unreadable;
            }
        }
        let absent = specs.iter().zip(&values).zip(&seen).filter(|((_, value), seen)| value.is_absent() && !**seen);
        let missing: Vec<&FieldSpec> = absent.map(|((spec, _), _)| spec).filter(|spec| spec.required).collect();
        if let Some(at) = missing_at.filter(|_| !missing.is_empty()) {
            self.note(ShapeIssue::MissingFields { shape, object, at, fields: missing });
        }
        Fields { specs, values }
    }

    fn field(
        &mut self,
        shape: Shape,
        field: &'a FieldSpec,
        entry: &'a Entry<'a>,
        rank: Rank,
    ) -> Field<'a, Converted<'a>> {
        let node = &entry.node;
        // Other cards and files depend on the id, so it is read even where nothing else can be.
        let is_guess = self
            .damage
            .is_some_and(|damage| node.span.end >= damage && !(node.is_object() && node.span.start < damage));
        if node.is_broken() || (is_guess && field.name != "id") {
            return Field::Unreadable;
        }
        if node.is_null() {
            return self.null(shape, field, node, rank);
        }
        match self.convert(field, entry, rank) {
            Some(value) => Field::Read(Located { value, key: entry.head(), node }),
            None => Field::Unreadable,
        }
    }

    /// The loader refuses null for a primitive, and first for a required key. The validator refuses
    /// it last for any key but the base's description.
    fn null(&mut self, shape: Shape, field: &'a FieldSpec, node: &'a Node<'a>, rank: Rank) -> Field<'a, Converted<'a>> {
        let validated = rank.kept && !(shape == Shape::Card && field.name == "description");
        let is_primitive = matches!(field.kind, FieldType::Integer | FieldType::Decimal | FieldType::Boolean);
        if field.required && (rank.first || validated || is_primitive) {
            self.note(ShapeIssue::NullField { shape, field, node });
        } else if is_primitive || (validated && shape == Shape::Effect && field.name == "type") {
            self.note(ShapeIssue::WrongType { field, node });
        } else {
            return Field::Absent;
        }
        Field::Unreadable
    }

    fn convert(&mut self, field: &'a FieldSpec, entry: &'a Entry<'a>, rank: Rank) -> Option<Converted<'a>> {
        let node = &entry.node;
        let is_bare = matches!(node.value, Value::Bare(_));
        let converted = match field.kind {
            FieldType::Text => node.text().map(|text| {
                if is_bare && is_literal(text) {
                    self.issues.push(ShapeIssue::CoercedText { node });
                }
                Converted::Text(text)
            }),
            FieldType::Integer => integer(node).map(|read| {
                if !is_bare || node.text() != Some(&read.to_string()) {
                    self.issues.push(ShapeIssue::CoercedInteger { node, read });
                }
                Converted::Integer(read)
            }),
            FieldType::Enum(category) => match node.text().map(|name| self.vocabulary.term(category, name)) {
                Some(None) => {
                    self.issues.push(ShapeIssue::UnknownValue { category, node });
                    return None;
                }
                term => term.flatten().map(Converted::Term),
            },
            FieldType::Boolean => node.text().map(|_| Converted::Other),
            FieldType::Decimal => {
                node.text().filter(|text| text.trim().parse::<f64>().is_ok()).map(|_| Converted::Other)
            }
            FieldType::Unchecked => Some(Converted::Other),
            FieldType::Effects => node.is_array().then(|| {
                Converted::Effects(node.entries().iter().map(|entry| self.effect(&entry.node, rank.kept)).collect())
            }),
            FieldType::Upgrade => node.is_object().then(|| {
                let missing_at = (rank.first || rank.kept).then(|| entry.head());
                Converted::Upgrade(Box::new(self.fields(Shape::Upgrade, node, missing_at, rank.kept).version(node)))
            }),
        };
        if converted.is_none() {
            self.note(ShapeIssue::WrongType { field, node });
        }
        converted
    }

    fn expect_object(&mut self, shape: Shape, node: &'a Node<'a>) -> bool {
        if !node.is_object() && !node.is_broken() {
            self.note(ShapeIssue::NotAnObject { shape, node });
        }
        node.is_object()
    }

    /// Notes an issue that a lost bracket could also have caused, if none is lost.
    fn note(&mut self, issue: ShapeIssue<'a>) {
        if self.damage.is_none() {
            self.issues.push(issue);
        }
    }
}

impl<'a> Fields<'a> {
    fn version(&mut self, node: &'a Node<'a>) -> Version<'a> {
        Version {
            node,
            name: self.text("name"),
            description: self.text("description"),
            cost: self.integer("cost"),
            rarity: self.term("rarity"),
            effects: self.take("effects", |value| match value {
                Converted::Effects(effects) => Some(effects),
                _ => None,
            }),
        }
    }

    fn text(&mut self, name: &str) -> Field<'a, &'a str> {
        self.take(name, |value| match value {
            Converted::Text(text) => Some(text),
            _ => None,
        })
    }

    fn integer(&mut self, name: &str) -> Field<'a, i32> {
        self.take(name, |value| match value {
            Converted::Integer(number) => Some(number),
            _ => None,
        })
    }

    fn term(&mut self, name: &str) -> Field<'a, &'a Term> {
        self.take(name, |value| match value {
            Converted::Term(term) => Some(term),
            _ => None,
        })
    }

    /// A field that the vocabulary lacks is unreadable, so the rules about it keep silent.
    fn take<T>(&mut self, name: &str, pick: impl FnOnce(Converted<'a>) -> Option<T>) -> Field<'a, T> {
        let index = self.specs.iter().position(|spec| spec.name == name);
        match index.map(|index| std::mem::replace(&mut self.values[index], Field::Unreadable)) {
            Some(Field::Absent) => Field::Absent,
            Some(Field::Read(Located { value, key, node })) => {
                pick(value).map_or(Field::Unreadable, |value| Field::Read(Located { value, key, node }))
            }
            _ => Field::Unreadable,
        }
    }
}
