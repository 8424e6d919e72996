//! As much of the game's rules as a JSON Schema can say, for the JSON server to check.

use serde_json::{Value, json};

const ON_SELF: [&str; 6] = ["BLOCK", "FORTIFY", "HEAL", "STRENGTH", "ENERGY_GAIN", "CLEANSE"];
const ON_ENEMY: [&str; 6] = ["DAMAGE", "PIERCE", "SUNDER", "POISON", "VULNERABLE", "FEEBLE"];
const RARITIES: [&str; 3] = ["COMMON", "UNCOMMON", "RARE"];

pub fn schema() -> Value {
    let with = |key: &str, rule: Value| json!({ "properties": { key: rule } });
    let object = |optional: &[&str], properties: Value, conditions: Vec<Value>| {
        let required: Vec<&String> =
            properties.as_object().unwrap().keys().filter(|key| !optional.contains(&key.as_str())).collect();
        json!({ "type": "object", "required": required, "additionalProperties": false, "properties": properties, "allOf": conditions })
    };
    let (text, count) = (json!({ "type": "string", "pattern": "\\S" }), json!({ "type": "integer", "minimum": 0 }));

    let effect = object(
        &["duration"],
        json!({ "type": { "enum": ([ON_SELF, ON_ENEMY].concat()) }, "value": { "type": "integer", "minimum": 1 }, "duration": count }),
        vec![
            json!({
                "if": with("type", json!({ "enum": ON_ENEMY[3..] })),
                "then": { "required": ["duration"], "properties": { "duration": { "minimum": 1 } } },
                "else": { "if": with("type", json!({ "const": "HEAL" })), "else": with("duration", json!({ "const": 0 })) },
            }),
            json!({ "if": with("type", json!({ "const": "VULNERABLE" })), "then": with("value", json!({ "const": 1 })) }),
        ],
    );
    let effects = json!({ "type": "array", "minItems": 1, "items": effect });
    let name = json!({ "type": "string", "pattern": "\\+$" });
    let upgrade = object(
        &[],
        json!({ "name": name, "description": text, "cost": count, "rarity": { "enum": RARITIES }, "effects": effects }),
        vec![],
    );

    let only = |types: [&str; 6]| {
        let list = json!({ "items": with("type", json!({ "enum": types })) });
        json!({ "properties": { "effects": list, "upgrade": with("effects", list.clone()) } })
    };
    let same_rarity = RARITIES
        .map(|rarity| with("rarity", json!({ "const": rarity })))
        .map(|rule| json!({ "if": rule, "then": with("upgrade", rule.clone()) }));
    let suits_target =
        json!({ "if": with("target", json!({ "const": "SELF" })), "then": only(ON_SELF), "else": only(ON_ENEMY) });
    let card = object(
        &["lore", "upgrade"],
        json!({
            "id": { "type": "string", "pattern": "^[a-z0-9_]+$" }, "name": text, "description": { "type": "string" },
            "lore": { "type": ["string", "null"] }, "cost": count, "type": { "enum": ["ATTACK", "SKILL", "POWER", "STATUS", "CURSE"] },
            "rarity": { "enum": RARITIES }, "target": { "enum": ["SELF", "SINGLE_ENEMY", "ALL_ENEMIES"] },
            "effects": effects, "texturePath": text, "upgrade": upgrade,
        }),
        same_rarity.into_iter().chain([suits_target]).collect(),
    );
    json!({ "type": "object", "required": ["cards"], "properties": { "cards": { "type": "array", "minItems": 1, "items": card } } })
}
