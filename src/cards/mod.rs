//! The language of `cards.json`: text in, findings and edits out.
//!
//! This folder imports nothing else of ours, and touches no disk or process. Its modules build on each other in this
//! order: `syntax`, `identity`, `model`, `description`, `drafts`, `config`, `facts`, `diff`, `change`, `diagnostics`,
//! `rules` and `document`.

pub mod change;
pub mod config;
pub mod description;
pub mod diagnostics;
pub mod diff;
pub mod document;
pub mod drafts;
pub mod facts;
pub mod identity;
pub mod model;
pub mod rules;
pub mod syntax;
