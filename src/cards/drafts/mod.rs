//! Writes new effects and fields, and edits existing ones, for fixes, completion and the scaffold.

mod defaults;
mod effect_edits;

pub use defaults::{
    choice, default_value, effect_like, effects_like, first_effect_for, new_effect, picture_path, suits,
    usual_texture_path,
};
pub use effect_edits::{EffectPairs, set_number, set_numbers, set_text};
