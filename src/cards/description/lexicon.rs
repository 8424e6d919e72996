//! The words of card text, by their role. An effect's own words are in the vocabulary.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WordRole {
    Verb(Verb),
    Player,
    Enemy,
    Enemies,
    /// It separates two clauses.
    Join,
    /// It says when, as in "at the start of your next".
    Time,
    Filler,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Hurt,
    Give,
    /// `Gain` and `Take` apply to their subject, which is the player if there is none.
    Gain,
    Take,
    Remove,
}

#[rustfmt::skip]
const WORDS: &[(WordRole, &[&str])] = &[
    (WordRole::Verb(Verb::Hurt), &["deal", "do", "hit", "strike", "attack"]),
    (WordRole::Verb(Verb::Give), &[
        "apply", "inflict", "cause", "give", "grant", "add", "make", "leave", "put", "provide", "afflict", "render",
    ]),
    (WordRole::Verb(Verb::Gain), &[
        "gain", "get", "obtain", "acquire", "earn", "generate", "restore", "recover", "regain", "refund", "replenish",
        "regenerate", "heal", "mend", "increase", "raise", "boost",
    ]),
    (WordRole::Verb(Verb::Take), &["take", "suffer", "receive", "become", "is", "are", "be"]),
    (WordRole::Verb(Verb::Remove), &[
        "remove", "reduce", "lose", "strip", "shred", "sunder", "destroy", "break", "shatter", "lower", "decrease",
        "cleanse", "clear", "cure", "purge", "dispel",
    ]),
    (WordRole::Player, &["you", "your", "yourself", "self", "player", "hero", "own"]),
    (WordRole::Enemy, &["enemy", "foe", "target", "opponent", "monster"]),
    (WordRole::Enemies, &["enemies", "foes", "targets", "opponents", "monsters", "everyone", "everybody", "aoe"]),
    (WordRole::Join, &[",", ";", "and", "&", "then", "but", "also", "plus", "("]),
    (WordRole::Time, &[
        "turn", "turns", "round", "rounds", "next", "start", "beginning", "end", "per", "last", "lasts", "lasting",
    ]),
    (WordRole::Filler, &[
        "to", "on", "from", "by", "of", "for", "at", "with", "a", "an", "the", "all", "every", "each", "single", "chosen",
        "selected", "it", "its", "them", "they", "their", "this", "that", "which", "card", "will", "point", "points",
        "stack", "stacks", "back", "up", "now", "instantly", "immediately", "effect", "effects", "status", "statuses",
        "any", "s", "'", "’", ":", ")",
    ]),
];

/// Phrases that are true of every effect of these types, and so add nothing.
#[rustfmt::skip]
pub const ALWAYS_TRUE: &[(&[&str], &[&str])] = &[
    (&["STRENGTH", "FORTIFY"], &[
        "for the rest of combat", "for the rest of the combat", "for the rest of the fight", "for the rest of the battle",
        "for the rest of this combat", "this combat", "this fight", "this battle", "until the fight ends",
        "until the end of combat", "permanent", "permanently",
    ]),
    (&["BLOCK", "ENERGY_GAIN"], &["this turn", "until your next turn", "until next turn"]),
    (&["PIERCE"], &["true", "unblockable"]),
];

/// Everyday words for an effect. They are enough to read that effect, but too vague to prove a text false.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &[&str])] = &[
    ("DAMAGE", &["damages", "hurt", "hurts"]),
    ("POISON", &["venom", "envenom"]),
    ("VULNERABLE", &["vuln", "expose", "exposes", "exposed"]),
    ("FEEBLE", &["weak", "weaken", "weakens", "weakened", "weakness", "enfeebled"]),
    ("BLOCK", &["defend", "defends", "defence", "defense", "guard", "shields", "prevent", "prevents", "absorb", "absorbs"]),
    ("HEAL", &["healed", "hitpoints"]),
    ("CLEANSE", &["cleanses"]),
    ("STRENGTH", &["str"]),
    ("ENERGY_GAIN", &["mana"]),
];
/// Words that add nothing after "gain", as in "Gain 2 extra Block".
pub const EXTRA: &[&str] = &["extra", "additional", "more", "bonus"];

pub fn effect_meant_by(word: &str) -> Option<&'static str> {
    SYNONYMS.iter().find(|(_, words)| words.contains(&word)).map(|&(effect, _)| effect)
}

static ROLES: LazyLock<HashMap<String, WordRole>> = LazyLock::new(|| {
    let mut roles = HashMap::new();
    for &(role, words) in WORDS {
        for word in words {
            roles.insert(word.to_string(), role);
            if matches!(role, WordRole::Verb(_)) && !matches!(*word, "is" | "are" | "be") {
                roles.extend(inflections(word).map(|form| (form, role)));
            }
        }
    }
    roles
});

pub fn role(word: &str) -> WordRole {
    ROLES.get(word).copied().unwrap_or(WordRole::Unknown)
}

/// "applies" and "applying", or "reduces" and "reducing".
fn inflections(verb: &str) -> [String; 2] {
    let third_person = match verb.strip_suffix('y').filter(|stem| stem.ends_with('l')) {
        Some(stem) => format!("{stem}ies"),
        None if verb.ends_with(['o', 'h']) => format!("{verb}es"),
        None => format!("{verb}s"),
    };
    [third_person, format!("{}ing", verb.trim_end_matches('e'))]
}
