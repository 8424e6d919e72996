//! Editor features: byte offsets in, plain data out.

mod actions;
mod completion;
mod docs;
mod markdown;
mod scaffold;

pub use actions::{Action, ActionKind, actions};
pub use completion::{Completion, CompletionKind, complete};
pub use markdown::plain_text;
pub use scaffold::{Refusal, scaffold_cards};
