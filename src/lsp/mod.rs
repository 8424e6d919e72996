//! The language server. Only this module knows the protocol and its UTF-16 positions.

mod actions;
mod backend;
mod completion;
mod connection;
mod diagnostics;
mod edits;
mod frames;
mod positions;
mod reading;
mod state;
mod support;
mod uri;

pub use connection::serve;
