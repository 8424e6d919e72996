//! What can go in each kind of place.

use super::CompletionKind;
use super::site::{Site, Slot};
use crate::ide::docs::{field_doc, term_doc};
use crate::ide::markdown::escape;
use crate::ide::scaffold::upgrades;
use crate::model::description::{Stats, cost_stop, describe};
use crate::model::drafts::{new_effect, placeholder, suits, usual_effect, usual_stats, usual_texture_path};
use crate::model::{Card, Category, Effect, FieldSpec, FieldType, Quantity, Shape, Term, Vocabulary, list};
use crate::project::Artwork;
use crate::rules::Subject;
use crate::syntax::{Draft, Entry, Snippet, Style};

const AS_IN_BASE: &str = "as in the base card";
const MAX_PICTURES: usize = 2000;

pub struct Item<'a> {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub documentation: String,
    pub key: Option<&'a str>,
    pub value: Draft<'a>,
    pub fits: bool,
}

/// A card with a cursor in it.
struct Context<'s, 'a> {
    subject: &'s Subject<'a>,
    site: &'s Site<'a>,
    card: &'s Card<'a>,
    vocabulary: &'a Vocabulary,
}

pub fn items<'a>(subject: &Subject<'a>, site: &Site<'a>, card_indent: Option<&'a str>) -> Vec<Item<'a>> {
    let vocabulary = &subject.facts.vocabulary;
    let style = Style { indent: card_indent.or(Style::LINES.indent), ..Style::LINES };
    let cards = || vocabulary.terms(Category::Target).iter().filter_map(|target| new_card(vocabulary, target, style));
    let as_list = |card: Item<'a>| Item { value: Draft::Array(style, vec![card.value]), ..card };
    let context = subject.card.as_ref().map(|card| Context { subject, site, card, vocabulary });
    match (site.slot, context) {
        (Slot::Card, _) => cards().collect(),
        (Slot::RootKey, _) => {
            cards().take(1).map(|card| Item { label: "cards".into(), key: Some("cards"), ..as_list(card) }).collect()
        }
        (Slot::File, _) => cards()
            .map(as_list)
            .map(|list| Item { value: Draft::Object(style, vec![("cards", list.value)]), ..list })
            .collect(),
        (Slot::Key { shape, entry }, Some(context)) => context.keys(shape, entry),
        (Slot::Value { shape, key }, Some(context)) => {
            vocabulary.field(shape, key).map(|field| context.values(shape, field)).unwrap_or_default()
        }
        (Slot::Effect, Some(context)) => context.effects(),
        (_, None) => Vec::new(),
    }
}

impl<'a> Context<'_, 'a> {
    fn keys(&self, shape: Shape, typed: Option<&Entry<'_>>) -> Vec<Item<'a>> {
        let entries = self.site.container.map_or(&[][..], |object| object.entries());
        let others = || entries.iter().filter(|&entry| typed.is_none_or(|typed| !std::ptr::eq(entry, typed)));
        let has_colon = typed.and_then(|entry| entry.key.as_ref()).is_some_and(|key| key.colon.is_some());
        let mut fields: Vec<&FieldSpec> = self
            .vocabulary
            .fields(shape)
            .iter()
            .filter(|field| others().all(|entry| entry.name() != field.name))
            .collect();
        fields.sort_by_key(|field| !field.required);
        let item = |field: &'a FieldSpec| Item {
            label: field.name.clone(),
            kind: CompletionKind::Key,
            detail: field.kind.wanted().replace('`', ""),
            documentation: field_doc(self.vocabulary, field),
            key: (!has_colon).then_some(&field.name),
            value: if has_colon { Draft::string(&field.name) } else { self.first_value(shape, field) },
            fits: true,
        };
        fields.into_iter().map(item).collect()
    }

    fn values(&self, shape: Shape, field: &FieldSpec) -> Vec<Item<'a>> {
        if let FieldType::Enum(category) = field.kind {
            return self.terms(category);
        }
        if let Some(artwork) = self.subject.facts.artwork.as_ref().filter(|_| field.name == "texturePath") {
            return self.pictures(artwork);
        }
        let value = self.first_value(shape, field);
        let source = value.render("", " ").text;
        let label = match field.kind {
            FieldType::Effects | FieldType::Upgrade => field.name.clone(),
            _ => serde_json::from_str(&source).unwrap_or_else(|_| source.clone()),
        };
        // Prose gets a suggestion only until the author has begun something else.
        let typed = self.subject.piece.text[self.site.token.range()].trim_matches('"');
        let is_wanted = match field.kind {
            FieldType::Text => !label.is_empty() && label.starts_with(typed) && label != typed,
            FieldType::Integer => self.site.in_upgrade || typed.is_empty(),
            _ => true,
        };
        let detail = if self.site.in_upgrade { "from the base card".into() } else { String::new() };
        let documentation = field_doc(self.vocabulary, field);
        let item = Item { label, kind: CompletionKind::Value, detail, documentation, key: None, value, fits: true };
        is_wanted.then_some(item).into_iter().collect()
    }

    fn terms(&self, category: Category) -> Vec<Item<'a>> {
        let inherited = match category {
            Category::Rarity if self.site.in_upgrade => self.card.base.rarity.get().map(|rarity| &rarity.name),
            Category::Effect => self.base_effect().and_then(|effect| effect.kind).map(|kind| &kind.name),
            _ => None,
        };
        let mut terms: Vec<&Term> = self.vocabulary.terms(category).iter().collect();
        terms.sort_by_key(|term| Some(&term.name) != inherited);
        let item = |term: &Term| {
            let fits = suits(self.vocabulary, self.card, category, &term.name);
            let detail = match category {
                Category::Effect if !fits => {
                    format!("does not fit target {}", self.card.target_name().unwrap_or_default())
                }
                Category::Target if !fits => {
                    let kinds = self.card.base.effects().iter().filter_map(|effect| effect.kind);
                    format!(
                        "does not fit {}",
                        list(kinds.filter(|kind| !kind.suits(&term.name)).map(|kind| &kind.name).take(3), "and")
                    )
                }
                _ if Some(&term.name) == inherited => AS_IN_BASE.into(),
                _ => category.noun().into(),
            };
            let documentation = term_doc(self.vocabulary, category, term);
            Item {
                label: term.name.clone(),
                kind: CompletionKind::Enum,
                detail,
                documentation,
                key: None,
                value: Draft::string(&term.name),
                fits,
            }
        };
        terms.into_iter().map(item).collect()
    }

    /// The card's own picture first, then those in the same folder.
    fn pictures(&self, artwork: &Artwork) -> Vec<Item<'a>> {
        let usual = usual_texture_path(&self.card.id.get().unwrap_or_default().into()).text;
        let folder = usual.trim_end_matches(|c| c != '/');
        let wanted = self.subject.facts.settings.artwork_size;
        let mut pictures: Vec<(&str, (usize, usize))> = artwork.pictures().collect();
        pictures.sort_by_key(|&(path, _)| (path != usual, !path.starts_with(folder)));
        let item = |(path, (width, height)): (&str, (usize, usize))| Item {
            label: path.into(),
            kind: CompletionKind::File,
            detail: format!("{width} × {height}"),
            documentation: format!("Card artwork should be {} × {}.", wanted.width, wanted.height),
            key: None,
            value: Draft::string(path),
            fits: (width, height) == (wanted.width, wanted.height),
        };
        pictures.into_iter().take(MAX_PICTURES).map(item).collect()
    }

    fn effects(&self) -> Vec<Item<'a>> {
        let model = self.card.base.effects().iter().find(|effect| !effect.node.entries().is_empty());
        let style = model.map_or(Style::ONE_LINE_OBJECT, |effect| Style::of(effect.node, self.subject.piece.text));
        let whole = |item: Item<'a>| {
            let kind = self.vocabulary.effect(&item.label)?;
            let inherited = self.base_effect().and_then(Stats::of_effect).filter(|stats| stats.kind == kind);
            Some(Item {
                kind: CompletionKind::Snippet,
                value: new_effect(inherited.unwrap_or(usual_stats(kind)), style),
                ..item
            })
        };
        self.terms(Category::Effect).into_iter().filter_map(whole).collect()
    }

    /// The likeliest value of a field here.
    fn first_value(&self, shape: Shape, field: &FieldSpec) -> Draft<'a> {
        let likely = match (shape, field.kind) {
            (_, FieldType::Upgrade) => {
                upgrades(self.subject, self.card).ok().map(|mut upgrades| upgrades.remove(0).draft)
            }
            (Shape::Effect, FieldType::Enum(category)) => {
                self.terms(category).into_iter().find(|item| item.fits).map(|item| Draft::string_stop(0, &item.label))
            }
            (Shape::Effect, FieldType::Integer) => {
                self.effect_number(field).map(|number| Draft::number_stop(0, number))
            }
            _ => None,
        };
        likely.unwrap_or_else(|| placeholder(self.subject.piece.text, self.vocabulary, self.card, shape, field))
    }

    fn effect_number(&self, field: &FieldSpec) -> Option<i32> {
        let quantity = Quantity::BOTH.into_iter().find(|quantity| quantity.key() == field.name)?;
        let usual = || {
            let kind = self.vocabulary.effect(self.site.container?.member("type")?.node.text()?)?;
            Some(usual_stats(kind).number(quantity))
        };
        self.base_effect().and_then(|effect| effect.number(quantity)).or_else(usual)
    }

    /// In an upgrade's effects, the base effect at the same place.
    fn base_effect(&self) -> Option<&Effect<'a>> {
        self.card.base.effects().get(self.site.effect_index).filter(|_| self.site.in_upgrade)
    }
}

fn new_card<'a>(vocabulary: &'a Vocabulary, target: &Term, style: Style<'a>) -> Option<Item<'a>> {
    let stats = usual_effect(vocabulary, Some(&target.name))?;
    let description = describe(&[stats], Some(&target.name));
    // A card that cannot hurt anyone is more likely the second type of card than an attack.
    let is_attack = vocabulary.default_effect().is_none_or(|kind| kind == stats.kind);
    let (id, name, cost, card_type, rarity) = (0, cost_stop(1) + 1, cost_stop(1), cost_stop(1) + 2, cost_stop(1) + 3);
    let value = |field: &'a FieldSpec| match field.name.as_str() {
        "id" => Some(Draft::string_stop(id, "new_card")),
        "name" => Some(Draft::string_stop(name, "New Card")),
        "description" => Some(Draft::marked_string(&description)),
        "cost" => Some(Draft::number_stop(cost, 1)),
        "type" => vocabulary
            .names(Category::CardType)
            .take(if is_attack { 1 } else { 2 })
            .last()
            .map(|first| Draft::string_stop(card_type, first)),
        "rarity" => vocabulary.names(Category::Rarity).next().map(|first| Draft::string_stop(rarity, first)),
        "target" => Some(Draft::string(&target.name)),
        "effects" => Some(Draft::Array(Style::ONE_LINE_ARRAY, vec![new_effect(stats, Style::ONE_LINE_OBJECT)])),
        "texturePath" => Some(Draft::marked_string(&usual_texture_path(&Snippet::stop(id, "new_card")))),
        _ => None,
    };
    let members = vocabulary.fields(Shape::Card).iter().filter_map(|field| Some((field.name.as_str(), value(field)?)));
    Some(Item {
        label: format!("card: {}", target.name),
        kind: CompletionKind::Snippet,
        detail: "new card".into(),
        documentation: format!("A whole card with every required key. It starts as: {}", escape(&description.text)),
        key: None,
        value: Draft::Object(style, members.collect()),
        fits: true,
    })
}
