//! The editor's features, without the protocol: byte offsets in, plain data out.

mod assists;
pub mod balance;
mod completion;
mod cursor;
mod docs;
mod fix_all;
mod format;
mod hints;
mod hover;
mod linked_editing;
pub mod markdown;
mod membership;
mod navigation;
mod new_card;
mod outline;
mod rename;
mod scaffold;
#[cfg(test)]
mod tests;
mod unlisted_card;
mod working_copy;

pub use assists::{
    Action, ActionKind, Assist, AssistContext, Demand, Menu, actions, card_actions, drop_discarding_actions,
    findings_at, fixes, shorten,
};
pub use completion::{Completion, CompletionKind, complete, complete_pool};
pub use docs::{effect_name, effect_words, title_details};
pub use fix_all::{FixedText, fix_all};
pub use format::{format, white_space_edits};
pub use hints::{Hint, hints};
pub use hover::hover;
pub use linked_editing::linked_numbers;
pub use membership::{
    add_to_game, deleted_ids, has_valid_ids, needs_adding, presumed_sets, remaining_uses, remove_from_game,
};
pub use navigation::{FileSpans, definition, id_at, links, uses};
pub use new_card::{CardTemplate, NewCard, new_card};
pub use outline::{OutlineEntry, enclosing, outline, search};
pub use rename::{ClientAbilities, former_id, id_in_tests, renamable, rename, rename_elsewhere};
pub use scaffold::{ScaffoldError, default_scaffold};
pub use unlisted_card::join_findings;
pub use working_copy::{CardKey, WorkingCopy};
