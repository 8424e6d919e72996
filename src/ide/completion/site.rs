//! Decides what belongs at the cursor, however little of it has been typed.

use crate::cards::model::ObjectKind;
use crate::cards::syntax::{Edit, Entry, Key, Node, Piece, PieceRole, Snippet, Span, Value, next_token};

/// The place of the cursor in the tree.
#[derive(Default)]
pub struct CompletionSite<'a> {
    pub slot: CompletionSlot<'a>,
    /// The half-typed token that a completion replaces.
    pub token: Span,
    /// The object or array around it.
    pub container: Option<&'a Node<'a>>,
    pub in_upgrade: bool,
    /// The place in its list of the effect that holds the cursor.
    pub effect_index: usize,
    /// Where the entry before this one lacks its comma.
    pub comma_before: Option<usize>,
    pub needs_comma_after: bool,
    /// The key that goes here has its colon already.
    pub has_colon: bool,
}

#[derive(Clone, Copy, Default)]
pub enum CompletionSlot<'a> {
    /// `entry` is the member whose key is being typed, if any of it has been.
    Key { shape: ObjectKind, entry: Option<&'a Entry<'a>> },
    /// The value of a member.
    Value { shape: ObjectKind, key: &'a str },
    /// An entry of a list of effects.
    Effect,
    /// An entry of the list of cards, or of a list of ids.
    #[default]
    Card,
    /// The whole of an empty file.
    File,
    /// The `cards` key of a root that lacks it.
    RootKey,
}

/// What a container holds.
#[derive(Clone, Copy, PartialEq)]
enum ContainerKind {
    Root,
    Cards,
    Fields(ObjectKind),
    Effects,
    Ids,
}

/// `next_is_card` tells whether the piece after this one is a card.
pub fn locate<'a>(piece: &'a Piece<'a>, offset: usize, next_is_card: bool) -> Option<CompletionSite<'a>> {
    within_line(piece, locate_in_tree(piece, offset, next_is_card)?, offset)
}

/// The place of a new or half-typed entry in a list of plain values.
pub fn locate_in_list<'a>(piece: &'a Piece<'a>, list: &'a Node<'a>, offset: usize) -> Option<CompletionSite<'a>> {
    if !list.is_array() || !encloses(list, offset) {
        return None;
    }
    let site = CompletionSite::at(piece, offset)?;
    within_line(piece, site.descend(piece.text, list, ContainerKind::Ids)?, offset)
}

/// Adjusts a site to the text after the cursor, since the tree of half-typed text is only a guess.
fn within_line<'a>(piece: &Piece, site: CompletionSite<'a>, offset: usize) -> Option<CompletionSite<'a>> {
    let token = replaceable(piece.text, site.token, offset)?;
    let next = next_token(piece.text, token.end);
    let needs_comma_after = site.needs_comma_after && !matches!(next, Some(',' | ':'));
    Some(CompletionSite { token, needs_comma_after, has_colon: next == Some(':'), ..site })
}

/// The part of a token that is being typed. A string that lost its quote may run on over other text.
fn replaceable(text: &str, token: Span, cursor: usize) -> Option<Span> {
    let has_comment = |part: &str| part.contains("//") || part.contains("/*");
    let (head, tail) = (&text[token.start..cursor], &text[cursor..token.end]);
    if has_comment(head) || head.contains([':', '{', '}', '[', ']']) {
        return None;
    }
    if is_closed_string(&text[token.range()])
        && !has_comment(tail)
        && !tail.contains([',', ':', '{', '}', '[', ']', '\n', '\r'])
    {
        return Some(token);
    }
    let word = tail.len() - tail.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').len();
    Some(Span::new(token.start, cursor + word))
}

fn locate_in_tree<'a>(piece: &'a Piece<'a>, offset: usize, next_is_card: bool) -> Option<CompletionSite<'a>> {
    let site = CompletionSite { needs_comma_after: next_is_card, ..CompletionSite::at(piece, offset)? };
    let text = piece.text;
    match (piece.role, &piece.node) {
        (PieceRole::Head { has_cards: false }, None) => Some(CompletionSite { slot: CompletionSlot::File, ..site }),
        (PieceRole::Head { has_cards: false }, Some(root)) if root.is_object() && encloses(root, offset) => {
            site.descend(text, root, ContainerKind::Root)
        }
        (PieceRole::Head { has_cards: true }, Some(root)) => {
            (offset > root.entries().last()?.node.span.start).then_some(site)
        }
        (PieceRole::Card, Some(card)) if card.is_object() && encloses(card, offset) => {
            site.descend(text, card, ContainerKind::Fields(ObjectKind::Card))
        }
        (PieceRole::Card, Some(word)) if is_typed_at(word, offset) => {
            Some(CompletionSite { token: word.span, needs_comma_after: next_is_card && piece.comma.is_none(), ..site })
        }
        (PieceRole::Card, Some(card)) if offset > card.span.end => Some(site.after(card, piece.comma, next_is_card)),
        _ => None,
    }
}

impl CompletionSlot<'_> {
    pub fn takes_a_card(self) -> bool {
        matches!(self, Self::Card | Self::File | Self::RootKey)
    }
}

impl<'a> CompletionSite<'a> {
    /// Puts `new` in place of the token. A string goes inside the quotes that are there, so the cursor ends up before
    /// the closing one, and the editor lets the author type over it.
    pub fn edit(&self, text: &str, new: Snippet, cursor: usize) -> Edit {
        let Span { start, end } = self.token;
        let is_in_quotes = is_closed_string(&text[start..end]) && start < cursor && cursor < end;
        if is_in_quotes && new.stops().is_empty() && serde_json::from_str::<String>(&new.text).is_ok() {
            return Edit::replace(Span::new(start + 1, end - 1), &new.text[1..new.text.len() - 1]);
        }
        Edit::replace(self.token, new)
    }

    /// `None` in a comment.
    fn at(piece: &Piece, offset: usize) -> Option<Self> {
        let in_comment = |comment: &Span| {
            comment.start < offset
                && (offset < comment.end || piece.text[comment.range()].starts_with("//") && offset == comment.end)
        };
        (!piece.comments.iter().any(in_comment)).then(|| Self { token: Span::empty(offset), ..Self::default() })
    }

    fn descend(mut self, text: &str, container: &'a Node<'a>, kind: ContainerKind) -> Option<Self> {
        let offset = self.token.start;
        let entries = container.entries();
        let index = entries.partition_point(|entry| entry.span().start < offset);
        let previous = index.checked_sub(1).map(|index| &entries[index]);
        self = Self { container: Some(container), needs_comma_after: index < entries.len(), ..self };
        let is_cards_key = |(key, _): (&Key, _)| key.colon.is_some() && key.name.eq_ignore_ascii_case("cards");
        let new_entry = |entry: Option<&'a Entry<'a>>| match kind {
            ContainerKind::Fields(shape) => Some(CompletionSlot::Key { shape, entry }),
            ContainerKind::Effects => Some(CompletionSlot::Effect),
            ContainerKind::Cards | ContainerKind::Ids => Some(CompletionSlot::Card),
            ContainerKind::Root => (!container.members().any(is_cards_key)).then_some(CompletionSlot::RootKey),
        };
        if kind == ContainerKind::Effects {
            self.effect_index = index;
        }
        let Some(entry) = previous else {
            return Some(Self { slot: new_entry(None)?, ..self });
        };

        let node = &entry.node;
        if kind == ContainerKind::Effects && offset <= node.span.end {
            self.effect_index -= 1;
        }
        if encloses(node, offset) {
            let inner = match (kind, entry.name()) {
                (ContainerKind::Fields(ObjectKind::Card), "upgrade") if node.is_object() => {
                    ContainerKind::Fields(ObjectKind::Upgrade)
                }
                (ContainerKind::Fields(ObjectKind::Card | ObjectKind::Upgrade), "effects") if node.is_array() => {
                    ContainerKind::Effects
                }
                (ContainerKind::Effects, _) if node.is_object() => ContainerKind::Fields(ObjectKind::Effect),
                (ContainerKind::Root, key) if node.is_array() && key.eq_ignore_ascii_case("cards") => {
                    ContainerKind::Cards
                }
                _ => return None,
            };
            self.in_upgrade |= inner == ContainerKind::Fields(ObjectKind::Upgrade);
            return self.descend(text, node, inner);
        }

        let comma_before =
            entries[..index - 1].last().filter(|before| before.comma.is_none() && !before.node.is_broken());
        let typed = |slot: CompletionSlot<'a>, token: Span| Self {
            slot,
            token,
            comma_before: comma_before.map(|before| before.node.span.end),
            needs_comma_after: self.needs_comma_after && entry.comma.is_none(),
            ..self
        };
        match &entry.key {
            Some(key) if offset <= key.span.end => {
                let is_past_quote = offset == key.span.end && is_closed_string(&text[key.span.range()]);
                if is_past_quote { None } else { Some(typed(new_entry(Some(entry))?, key.span)) }
            }
            None if is_typed_at(node, offset) => Some(typed(new_entry(None)?, node.span)),
            Some(key)
                if key.colon.is_some_and(|colon| colon < offset)
                    && (node.span.is_empty() || offset <= node.span.end) =>
            {
                let ContainerKind::Fields(shape) = kind else { return None };
                let slot = CompletionSlot::Value { shape, key: &key.name };
                if !node.span.is_empty() {
                    is_typed_at(node, offset).then(|| Self { comma_before: None, ..typed(slot, node.span) })
                } else if text[node.span.end..offset].bytes().all(|byte| byte == b' ' || byte == b'\t') {
                    Some(Self { comma_before: None, ..typed(slot, self.token) })
                } else {
                    Some(Self { slot: new_entry(None)?, ..self })
                }
            }
            _ if offset > node.span.end => {
                let has_next = self.needs_comma_after;
                Some(Self { slot: new_entry(None)?, ..self }.after(node, entry.comma, has_next))
            }
            _ => None,
        }
    }

    /// A new entry in the gap after `previous`, whose comma may be on either side of the cursor.
    fn after(self, previous: &Node, comma: Option<usize>, has_next: bool) -> Self {
        let offset = self.token.start;
        let lacks_comma = comma.is_none_or(|comma| comma >= offset) && !previous.is_broken();
        let needs_comma_after = has_next && comma.is_none_or(|comma| comma < offset);
        Self { comma_before: lacks_comma.then_some(previous.span.end), needs_comma_after, ..self }
    }
}

fn encloses(node: &Node, offset: usize) -> bool {
    node.bracket().is_some() && node.span.start < offset && offset < node.span.end + usize::from(!node.is_closed())
}

/// Whether the cursor is in a scalar, and not past its closing quote.
fn is_typed_at(node: &Node, offset: usize) -> bool {
    match node.value {
        Value::Container { .. } => false,
        Value::Quoted(_) => node.span.start <= offset && offset < node.span.end,
        _ => node.span.touches(offset),
    }
}

fn is_closed_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with('"') && token.ends_with('"')
}
