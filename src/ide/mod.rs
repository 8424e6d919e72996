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
#[cfg(test)]
mod nothing_is_lost;
mod outline;
mod rename;
mod scaffold;
pub mod summary;
mod test_results;
mod unlisted_card;
mod update;
mod update_all;
mod working_copy;

pub use assists::{
    Action, ActionKind, AssistContext, Demand, UPDATE_ASSISTS, actions, card_actions, findings_at, fixes,
    hold_back_discards, shorten, update_cards_action,
};
pub use completion::{Completion, CompletionKind, complete, complete_pool};
pub use fix_all::{Fixed, fix_all};
pub use format::{format, white_space_edits};
pub use hints::{Hint, hints};
pub use hover::hover;
pub use linked_editing::linked_numbers;
pub use navigation::{Uses, definition, id_at, links, uses};
pub use new_card::{Model, NewCard, new_card};
pub use outline::{OutlineEntry, enclosing, outline, search};
pub use rename::{Abilities, renamable, rename};
pub use scaffold::{Refusal, default_scaffold};
pub use test_results::TestResults;
pub use unlisted_card::join_findings;
pub use update::log_of_results;
pub use update_all::{Updates, update_changed_cards};
pub use working_copy::WorkingCopy;
