//! Writes new effects and fields, and edits existing ones, for fixes, completion and the scaffold.

mod defaults;
mod effect_edits;

pub use defaults::{
    choice, effect_like, effects_like, new_effect, picture_of, placeholder, suits, usual_effect, usual_texture_path,
};
pub use effect_edits::{EffectPairs, set_number, set_numbers, set_text};
