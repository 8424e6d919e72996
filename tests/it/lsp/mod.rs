//! The protocol, and the state of the server.

mod action_sequences;
mod fresh_server;
pub mod intellij;
mod jobs;
mod last_commit;
mod lsp4j;
mod messages;
mod other_files;
mod protocol;
