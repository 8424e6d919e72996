//! The game's Java as plain facts, and edits that leave it as google-java-format would.

mod layout;
mod members;
mod tree;

pub use layout::lay_out_statement;
pub use members::{Declaration, Member, PENDING_SET, declaration, pending_arguments};
