//! Reading a cards file, and the rules.

mod balance;
mod config;
mod encodings;
mod labelled_cases;
mod limits;
mod real_loader;
