//! Random valid card files, in the layouts that people use.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::cards::description::describe;
use crate::cards::model::{DurationRule, EffectStats, Vocabulary};
use crate::cards::syntax::{Draft, Style};

const FLAVOUR: &[&str] = &[
    "",
    "Cast in 3 moulds. ",
    "Café 😀 \"quoted\", {braced} [and] \\ $1: done. ",
    "The poison of 2 kings // not a comment. ",
    "\u{2028}Two lines\nof lore /* here. ",
];

/// Seeded, so that every run tries the same cases. None is about the system, so Windows, where they are slow, gets a sample.
pub fn config(cases: u32) -> ProptestConfig {
    let cases = if cfg!(windows) { cases.div_ceil(5) } else { cases };
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone, Debug)]
pub struct CardPlan {
    target: &'static str,
    cost: i32,
    effects: Vec<(Index, i32, i32)>,
    flavour: &'static str,
    /// Whether the description gives the effects.
    is_described: bool,
    has_upgrade: bool,
    first_key: Index,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    indent: Option<&'static str>,
    line_end: &'static str,
    one_line_effects: bool,
    trailing_comma: bool,
    comments: bool,
}

/// A file without errors.
pub fn valid_file(cards: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    (prop::collection::vec(card_plan(), cards), layout()).prop_map(|(plans, layout)| render(&plans, layout))
}

fn card_plan() -> impl Strategy<Value = CardPlan> {
    let value = prop_oneof![9 => 1..12, 1 => i32::MAX - 1..=i32::MAX];
    let effects = prop::collection::vec((any::<Index>(), value, 0..4), 1..4);
    let target = select(&["SELF", "SINGLE_ENEMY", "ALL_ENEMIES"][..]);
    (target, 0..3, effects, select(FLAVOUR), prop::bool::weighted(0.8), any::<bool>(), any::<Index>()).prop_map(
        |(target, cost, effects, flavour, is_described, has_upgrade, first_key)| CardPlan {
            target,
            cost,
            effects,
            flavour,
            is_described,
            has_upgrade,
            first_key,
        },
    )
}

fn layout() -> impl Strategy<Value = Layout> {
    let indent = select(&[Some("  "), Some("    "), Some("\t"), None][..]);
    (indent, select(&["\n", "\r\n", "\r"][..]), any::<[bool; 3]>()).prop_map(
        |(indent, line_end, [one_line_effects, trailing_comma, comments])| Layout {
            indent,
            line_end,
            one_line_effects,
            trailing_comma,
            comments,
        },
    )
}

fn render(plans: &[CardPlan], layout: Layout) -> String {
    let (colon, after_comma) = if layout.indent.is_some() { (": ", " ") } else { (":", "") };
    let style = Style {
        indent: layout.indent,
        padding: after_comma,
        after_comma,
        colon,
        trailing_comma: layout.trailing_comma,
    };
    let effect_style =
        if layout.one_line_effects { Style { indent: None, trailing_comma: false, ..style } } else { style };
    let cards = plans.iter().enumerate().map(|(index, plan)| card(index, plan, style, effect_style));
    let text =
        Draft::Object(style, vec![("cards", Draft::Array(style, cards.collect()))]).render("", layout.line_end).text;
    if !layout.comments {
        return text;
    }
    // Only LF ends a `//` comment.
    let (end, comment_end) = (layout.line_end, if layout.line_end == "\r" { "\n" } else { layout.line_end });
    text.replace(&format!(".png\"{end}"), &format!(".png\" // art é{comment_end}"))
        .replace("\"rarity\"", "/* 😀 */ \"rarity\"")
}

fn card<'t>(index: usize, plan: &CardPlan, style: Style<'t>, effect_style: Style<'t>) -> Draft<'t> {
    let vocabulary = Vocabulary::default();
    let kinds: Vec<_> = vocabulary.effects().filter(|kind| kind.suits(plan.target)).collect();
    let stats = plan.effects.iter().map(|&(kind, value, duration)| {
        let kind = *kind.get(&kinds);
        let duration = match kind.duration {
            DurationRule::None => 0,
            DurationRule::Required => duration + 1,
            DurationRule::Optional => duration,
        };
        EffectStats { kind, value, duration }
    });
    let stats: Vec<EffectStats> = stats.collect();
    let effect = |stats: &EffectStats| {
        let members = [
            ("type", Draft::string(&stats.kind.name)),
            ("value", Draft::number(stats.value)),
            ("duration", Draft::number(stats.duration)),
        ];
        Draft::Object(effect_style, members.into())
    };
    let rules = if plan.is_described { describe(&stats, Some(plan.target)).text } else { String::new() };
    let version = |plus: &str, cost: i32| {
        vec![
            ("name", Draft::string(&format!("Carte é {index}{plus}"))),
            ("description", Draft::string(&format!("{}{rules}{plus}", plan.flavour))),
            ("cost", Draft::number(cost)),
            ("rarity", Draft::string("COMMON")),
            ("effects", Draft::Array(style, stats.iter().map(effect).collect())),
        ]
    };
    let mut members = vec![("id", Draft::string(&format!("card_{index}"))), ("type", Draft::string("SKILL"))];
    members.extend(version("", plan.cost + i32::from(plan.has_upgrade)));
    members.extend([
        ("target", Draft::string(plan.target)),
        ("texturePath", Draft::string(&format!("images/cards/{index}.png"))),
    ]);
    members.extend(plan.has_upgrade.then(|| ("upgrade", Draft::Object(style, version("+", plan.cost)))));
    let first = plan.first_key.index(members.len());
    members.rotate_left(first);
    Draft::Object(style, members)
}
