use super::*;
use crate::cards::model::{EffectStats, Vocabulary};

/// Effects from text like `DAMAGE 4, POISON 3 2`.
fn stats<'a>(vocabulary: &'a Vocabulary, effects: &str) -> Vec<EffectStats<'a>> {
    let parse = |effect: &str| {
        let parts: Vec<&str> = effect.split(' ').collect();
        let duration = parts.get(2).map_or(0, |duration| duration.parse().unwrap());
        EffectStats { kind: vocabulary.effect(parts[0]).unwrap(), value: parts[1].parse().unwrap(), duration }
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
    let mut spans: Vec<_> =
        reading.matches.iter().filter(|matched| matched.contradicts(&effects)).map(|matched| matched.span).collect();
    spans.dedup();
    for span in spans.iter().rev() {
        text.insert(span.end, '>');
        text.insert(span.start, '<');
    }
    assert_eq!(text, marked);
}

/// A text that the author is told to check ends in ` (?)`.
#[track_caller]
fn check_rewrite(old: &str, new: &str, text: &str, expected: &str) {
    let vocabulary = Vocabulary::default();
    let (old, new) = (&stats(&vocabulary, old), &stats(&vocabulary, new));
    let new_cost = if old == new { 1 } else { 2 };
    let rewritten = Rewrite { text, target: None, old, new, old_cost: 2, new_cost, left_alone: &[] }.run_for_upgrade();
    assert_eq!(rewritten.text.text + if rewritten.is_sure { "" } else { " (?)" }, expected);
}

#[track_caller]
fn check_adds(old: &str, new: &str, text: &str, sentence: &str) {
    check_rewrite(old, new, text, &format!("{text} {sentence} (?)"));
}

#[test]
fn the_order_of_the_words_for_an_effect_does_not_matter() {
    for words in [["bark", "bark skin"], ["bark skin", "bark"]] {
        let mut kind = Vocabulary::default().effect("BLOCK").unwrap().clone();
        kind.words = words.map(String::from).into();
        let reading = Reading::new("Bark Skin: 5", &[EffectStats { kind: &kind, value: 4, duration: 0 }]);
        let written: Vec<i32> = reading.matches.iter().map(|matched| matched.written).collect();
        assert_eq!(written, [5], "{words:?}");
    }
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
    check("HEAL 4 2, HEAL 4", "Heal <1> health per turn for 2 turns. Heal 4 health.");
    check("HEAL 4, HEAL 4 2", "Heal 4 health for 2 turns. Heal <1> health.");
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
    check("POISON 3 2, POISON 3 1", "Apply 3 Poison for 1 turn. Apply 3 Poison for 2 turns.");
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
    check_rewrite("DAMAGE 6", "DAMAGE 9", "Deal 5 damage.", "Deal 9 damage.");
    check_rewrite("DAMAGE 6", "DAMAGE 9", "Hit for 6.", "Hit for 9.");
    check_rewrite("SUNDER 4", "SUNDER 6", "Enemy loses 4 Armour", "Enemy loses 6 Armour");
    check_rewrite("FEEBLE 1 2", "FEEBLE 1 3", "Apply 2 Feeble.", "Apply 3 Feeble.");
    check_rewrite("VULNERABLE 1 2", "VULNERABLE 1 3", "Apply 2 Vulnerable.", "Apply Vulnerable for 3 turns.");
    let [same, different] = ["DAMAGE 6, DAMAGE 6", "DAMAGE 4, DAMAGE 6"];
    check_rewrite(same, different, "Deal 6 damage twice.", "Deal 4 damage, then deal 6 damage.");
}

#[test]
fn numbers_of_other_things_stay() {
    check_rewrite("HEAL 4", "HEAL 6", "Heal 4 and gain Haste for 3 turns.", "Heal 6 and gain Haste for 3 turns.");
    let hits = ["DAMAGE 4, DAMAGE 4", "DAMAGE 6, DAMAGE 6"];
    check_rewrite(
        hits[0],
        hits[1],
        "Deal 4 damage twice. You take 1 damage.",
        "Deal 6 damage twice. You take 1 damage.",
    );
    check_rewrite(
        "DAMAGE 4",
        "DAMAGE 6",
        "Take 4 damage. The foe takes 4 damage.",
        "Take 4 damage. The foe takes 6 damage.",
    );
    check_rewrite("HEAL 5", "HEAL 8", "Weak teas restore 5 health. Heal 5.", "Weak teas restore 5 health. Heal 8. (?)");
    check_rewrite(
        "DAMAGE 6",
        "DAMAGE 9",
        "Deal 6 damage, or 8 damage if it sleeps.",
        "Deal 9 damage, or 8 damage if it sleeps. (?)",
    );
}

#[test]
fn a_shared_duration_is_parted_by_inserting_words() {
    check_rewrite(
        "VULNERABLE 1 2, POISON 2 2",
        "VULNERABLE 1 3, POISON 3 2",
        "Pay 1 gold to apply Vulnerable and 2 Poison for 2 turns.",
        "Pay 1 gold to apply Vulnerable for 3 turns and 3 Poison for 2 turns.",
    );
}

#[test]
fn when_unsure_it_keeps_the_text_and_adds_a_true_sentence() {
    check_adds("BLOCK 5", "BLOCK 8", &format!("{}Gain 5 Block.", "Brace. ".repeat(1000)), "Gain 8 Block.");
    check_adds("BLOCK 5", "BLOCK 8", "Gain some Block and taunt the foe.", "Gain 8 Block.");
    for text in ["Inflige 6 dégâts.", "Cast in 6 moulds.", "Cats deal 6 damage. Dogs deal 6 damage."] {
        check_adds("DAMAGE 6", "DAMAGE 9", text, "Deal 9 damage.");
    }
    check_adds("FEEBLE 1 2", "FEEBLE 1 3", "Apply Feeble and stun it for 2 turns.", "Apply Feeble for 3 turns.");
    check_adds("POISON 2 2", "POISON 3 2", "The poison sings.", "Apply 3 Poison for 2 turns.");
    let both = "Apply 3 Poison for 1 turn. Apply 3 Poison for 2 turns.";
    check_adds("POISON 3 1, POISON 2 2", "POISON 3 1, POISON 3 2", "The poison sings.", both);
    check_adds("DAMAGE 3, DAMAGE 3", "DAMAGE 4, DAMAGE 4", "Deal 6 damage in all.", "Deal 4 damage. Deal 4 damage.");
    check_adds("DAMAGE 6", "DAMAGE 9", "Deal 9 damage.", "Costs 2 energy.");
    check_rewrite(
        "BLOCK 5, CLEANSE 1",
        "BLOCK 8, CLEANSE 1",
        " ",
        "Gain 8 Block. Cleanse yourself of negative effects.",
    );
}

#[test]
fn finds_one_stale_hit_of_several() {
    for text in [
        "Deal <3> damage twice. You take 1 damage.",
        "Deal <3> damage twice. Brambles deal 1 damage.",
        "Strike two times for <3> damage.",
        "Throw 2 knives for <3> damage.",
        "Two knives fly, dealing <3> damage each.",
        "Deal <3> damage. Do it again.",
        "Attack twice. Each hit deals <3> damage.",
        "Deal <3> damage x2.",
    ] {
        check("DAMAGE 3, DAMAGE 4", text);
        check("DAMAGE 4, DAMAGE 3", text);
        check("DAMAGE 3, DAMAGE 3", &text.replace(['<', '>'], ""));
    }
    check("DAMAGE 3, DAMAGE 3, DAMAGE 9", "Deal 3 damage twice, then deal <8> damage.");
    check("DAMAGE 4, DAMAGE 3, DAMAGE 8", "Deal <3> damage twice, then deal 8 damage.");
    check("FEEBLE 1 1, FEEBLE 1 2", "Apply Feeble for <1> turn, twice.");
    check("DAMAGE 3, DAMAGE 5", "Strike twice: first for 3 damage, then for 5.");
    check("DAMAGE 3, DAMAGE 5", "Deal 3 damage to each enemy, then a heavier blow.");
}

#[test]
fn bonuses_and_the_turns_of_other_things_raise_no_alarm() {
    for text in [
        "Heal 4, then hide for 2 turns.",
        "Heal 4 health to become unseen for 1 turn.",
        "For 2 turns you cannot attack, but heal 4.",
        "Heal 4 and gain Haste. Lasts 2 turns.",
        "Heal your wounds. Restores 1 health for each curse.",
        "Heal a little, plus 2 health if you are poisoned.",
    ] {
        check("HEAL 4", text);
    }
    check("POISON 3 3", "Apply 3 Poison and stun the foe for 1 turn.");
    check("POISON 3 3", "Apply 3 Poison. The stench lasts 9 turns.");
    check("DAMAGE 9", "Deal heavy damage. +2 damage against the undead.");
    check("DAMAGE 9", "Crush the foe. Add 2 damage per curse.");
    check("DAMAGE 9", "Giants deal 20 damage. Hit for 9.");
    check("DAMAGE 9, POISON 2 2", "Deal damage, and poison it for 2 damage each turn.");
}

#[test]
fn a_cheaper_card_says_so() {
    check_rewrite("CLEANSE 1", "CLEANSE 1", "Wash it away.", "Wash it away. Costs 1 energy.");
    check_rewrite("BLOCK 2", "BLOCK 2", "Costs 2. Gain 2 Block.", "Costs 1. Gain 2 Block.");
}
