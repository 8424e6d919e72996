//! Cards as the game reads them, and the vocabulary as data.

mod builtin;
mod card;
mod convert;
mod numbers;
mod reader;
mod spelling;
mod vocabulary;

pub use builtin::is_built_in;
pub use card::{Card, Effect, EffectStats, Field, Located, NumberField, Quantity, Version, usual_stats};
pub use convert::{is_blank, trim};
pub use numbers::{Cooldown, Numbers};
pub use reader::{ShapeIssue, read_card};
pub use spelling::{counted, list, list_at_most, nearest, shorten_names, snake_case, title_case};
pub use vocabulary::{
    DamageKind, DurationRule, EffectKind, EnumKind, EnumValue, FieldSpec, FieldType, ObjectKind, Targets, UpgradeBy,
    ValueRole, Vocabulary,
};
