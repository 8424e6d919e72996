//! What a fix wants to change, and the edits to each file that this comes to.

mod cases;
mod change;
mod file_edit;
mod rename;
mod respell;

pub use cases::without_cases;
pub use change::{Change, EditIntent};
pub use file_edit::FileEdit;
