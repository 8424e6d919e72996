use super::*;
use crate::model::Vocabulary;

/// Effects from text like `DAMAGE 4, POISON 3 2`.
fn stats<'a>(vocabulary: &'a Vocabulary, effects: &str) -> Vec<Stats<'a>> {
    let parse = |effect: &str| {
        let parts: Vec<&str> = effect.split(' ').collect();
        let duration = parts.get(2).map_or(0, |duration| duration.parse().unwrap());
        Stats { kind: vocabulary.effect(parts[0]).unwrap(), value: parts[1].parse().unwrap(), duration }
    };
    effects.split(", ").map(parse).collect()
}

/// The numbers that contradict an effect are marked `<5>`.
#[track_caller]
fn check(effects: &str, marked: &str) {
    let vocabulary = Vocabulary::default();
    let effects = stats(&vocabulary, effects);
    let mut text = marked.replace(['<', '>'], "");
    let reading = Reading::new(&text, &effects);
    let mut spans: Vec<_> = reading.ties.iter().filter(|tie| tie.contradicts(&effects)).map(|tie| tie.span).collect();
    spans.dedup();
    for span in spans.iter().rev() {
        text.insert(span.end, '>');
        text.insert(span.start, '<');
    }
    assert_eq!(text, marked);
}

#[track_caller]
fn check_rewrite(old: &str, new: &str, text: &str, expected: &str) {
    let vocabulary = Vocabulary::default();
    let (old, new) = (&stats(&vocabulary, old), &stats(&vocabulary, new));
    let new_cost = if old == new { 1 } else { 2 };
    assert_eq!(Rewrite { text, target: None, old, new, old_cost: 2, new_cost }.run().text, expected);
}

#[test]
fn finds_stale_values_in_many_wordings() {
    for text in [
        "Deal <5> damage.",
        "DEAL <5> DAMAGE",
        "<5> damage to one foe.",
        "Damage: <5>",
        "Deals <5> fire damage!",
        "Inflict <5> points of damage.",
        "Slash wildly for <5> damage.",
        "Deal <five> damage.",
        "Deal <5>.",
        "Deal <5> damage to 2 enemies.",
        "Cast in 6 moulds. Deal <5> damage.",
        "If it is asleep, deal <5> damage.",
    ] {
        check("DAMAGE 6", text);
    }
    check("HEAL 4", "Heal <3>.");
    check("HEAL 4", "Restore <3> hit points.");
    check("HEAL 4", "Heal yourself for <3>.");
    check("BLOCK 4", "+<3> Block");
    check("BLOCK 4", "Block <3> damage.");
    check("SUNDER 4, DAMAGE 2", "Cut the foe's armor by <3>, then deal 2 damage.");
    check("PIERCE 9", "Deal <8> damage, ignoring Block.");
    check("STRENGTH 2", "Increase your Strength by <1>.");
    check("ENERGY_GAIN 2", "Costs 1 energy. Gain <1> energy.");
    check("POISON 4 2", "Apply <3> stacks of poison for 2 turns.");
}

#[test]
fn finds_swapped_numbers() {
    check("POISON 4 2", "Apply <2> Poison for <4> turns.");
    check("BLOCK 6, STRENGTH 3", "Gain <3> Block and <6> Strength.");
    check("DAMAGE 4, POISON 3 2", "Deal <3> damage. Apply <4> Poison for 2 turns.");
    check("DAMAGE 4, PIERCE 7", "Deal <7> damage and <4> piercing damage.");
    check("VULNERABLE 1 2, POISON 4 3", "Apply Vulnerable for <3> turns and 4 Poison for <2> turns.");
}

#[test]
fn finds_stale_durations() {
    check("POISON 3 3", "For <2> turns, apply 3 Poison.");
    check("POISON 3 3", "Apply 3 Poison (<2> turns).");
    check("POISON 3 3", "Apply 3 Poison. Lasts <2> turns.");
    check("POISON 3 3", "Deal 3 damage each turn for <2> turns.");
    check("FEEBLE 1 3", "Enfeeble a foe for <two> turns.");
    check("HEAL 4 3", "Heal 4 HP as each of your next <2> turns starts.");
    check("FEEBLE 1 3, POISON 3 4", "Apply <2> turns of Feeble and 3 Poison for 4 turns.");
    check("HEAL 4", "Heal 4 HP for <2> turns.");
    check("VULNERABLE 1 3, POISON 2 2", "Apply Vulnerable and 2 Poison for <2> turns.");
}

#[test]
fn leaves_other_numbers_alone() {
    for text in [
        "Dug up in field 12. Deal 6 damage.",
        "It once took 100 damage. Deal 6 damage.",
        "Deal 6 damage, or 1.5x damage if it is Vulnerable.",
        "Deal 6 damage (9 damage against Vulnerable enemies).",
        "Deal 50% more damage.",
        "Deal 2x damage.",
        "Deal 3-9 damage.",
        "Deal damage to 2 enemies.",
        "Deal 2 extra damage.",
        "The 3 damage dealers of old agree.",
        "No one damage report survived.",
        "Costs 2. Deal 6 damage 1 time.",
    ] {
        check("DAMAGE 6", text);
    }
    check("ENERGY_GAIN 2", "Spend 1 energy to gain 2 energy.");
    check("HEAL 5", "If you have 10 health or less, heal.");
    check("HEAL 4 3", "Heal 12 health over 3 turns.");
    check("HEAL 3, BLOCK 5", "Heal 3 and gain 5 Block for 1 turn.");
    check("HEAL 3, HEAL 2 4", "Heal 3 now and 2 HP for the next 4 turns.");
    check("BLOCK 5, STRENGTH 3", "Block 5 Strength 3");
    check("DAMAGE 3, DAMAGE 5", "Deal 5 damage and 3 damage.");
    check("DAMAGE 3, DAMAGE 3", "Deal 6 damage in two blows.");
    check("DAMAGE 4, PIERCE 6", "Deal 6 damage that ignores Block. Deal 4 damage.");
    check("POISON 3 2", "The poison took 10 turns to brew. Apply 3 Poison.");
    check("POISON 3 2", "Poison a foe for 2 turns, dealing 6 damage in total.");
    check("VULNERABLE 1 2, POISON 2 3", "Apply Vulnerable, then apply 2 Poison for 3 turns.");
    check("VULNERABLE 1 2, POISON 2 3", "Apply Vulnerable and 2 Poison for 2 and 3 turns respectively.");
    check("POISON 3 2", "Brewed for 100 turns, this poison bites.");
    check("ENERGY_GAIN 1", "Restore energy, to a maximum of 3 energy.");
    check("CLEANSE 1", "Remove 3 negative effects.");
}

#[test]
fn rewrites_only_what_changed() {
    check_rewrite("DAMAGE 6", "DAMAGE 9", "Cast in 6 moulds. Deal 6 damage.", "Cast in 6 moulds. Deal 9 damage.");
    check_rewrite("POISON 3 3", "POISON 4 3", "Apply 3 Poison for 3 turns.", "Apply 4 Poison for 3 turns.");
    check_rewrite(
        "DAMAGE 2, DAMAGE 3",
        "DAMAGE 3, DAMAGE 4",
        "Deal 2 damage, then 3 damage.",
        "Deal 3 damage, then 4 damage.",
    );
    check_rewrite("DAMAGE 3, DAMAGE 3", "DAMAGE 4, DAMAGE 4", "Deal 3 damage twice.", "Deal 4 damage twice.");
    check_rewrite(
        "VULNERABLE 2 1",
        "VULNERABLE 2 2",
        "Apply 2 Vulnerable for 1 turn.",
        "Apply Vulnerable for 2 turns.",
    );
    check_rewrite("FEEBLE 1 2", "FEEBLE 1 3", "It deals 25% less for 2 turns.", "It deals 25% less for 3 turns.");
    check_rewrite("DAMAGE 6", "DAMAGE 9", "Hit for 6.", "Hit for 9.");
    check_rewrite("DAMAGE 6", "DAMAGE 9", "Inflige 6 dégâts.", "Inflige 9 dégâts.");
    check_rewrite("DAMAGE 6", "DAMAGE 9", "Deal 5 damage.", "Deal 9 damage.");
}

#[test]
fn writes_afresh_what_cannot_carry_the_numbers() {
    check_rewrite("BLOCK 5", "BLOCK 8", &format!("{}Gain 5 Block.", "Brace. ".repeat(1000)), "Gain 8 Block.");
    check_rewrite("BLOCK 5", "BLOCK 8", "Brace. Gain some Block.", "Brace. Gain 8 Block.");
    check_rewrite("DAMAGE 6", "DAMAGE 9", "Cast in 6 moulds", "Cast in 6 moulds. Deal 9 damage.");
    check_rewrite("POISON 2 2", "POISON 3 2", "The poison sings.", "The poison sings. Apply 3 Poison for 2 turns.");
    check_rewrite(
        "BLOCK 5, CLEANSE 1",
        "BLOCK 8, CLEANSE 1",
        " ",
        "Gain 8 Block. Cleanse yourself of negative effects.",
    );
    check_rewrite("DAMAGE 3, DAMAGE 3", "DAMAGE 4, DAMAGE 4", "Deal 6 damage in all.", "Deal 4 damage. Deal 4 damage.");
    check_rewrite(
        "VULNERABLE 1 2, POISON 2 2",
        "VULNERABLE 1 3, POISON 3 2",
        "Rot. Apply Vulnerable and 2 Poison for 2 turns.",
        "Rot. Apply Vulnerable for 3 turns. Apply 3 Poison for 2 turns.",
    );
}

#[test]
fn a_cheaper_card_says_so() {
    check_rewrite("CLEANSE 1", "CLEANSE 1", "Wash it away.", "Wash it away. Costs 1 energy.");
    check_rewrite("BLOCK 2", "BLOCK 2", "Costs 2. Gain 2 Block.", "Costs 1. Gain 2 Block.");
}
