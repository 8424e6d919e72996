//! Reading and editing the game's other files.

mod command_line;
mod discovery;
mod java_format;
mod junit;
mod safe_edits;
mod server;
mod whole_build;
