//! Tests that drive the built program, by its command line and over stdio.

mod action_sequences;
mod changing;
mod checkout;
mod checkout_live;
mod cli;
mod config;
mod editing;
mod fixing;
mod intellij;
mod java_format;
mod junit;
mod limits;
mod listing;
mod merge_property;
mod merging;
mod other_files;
mod protocol;
mod reading;
mod reviewing;
mod saved_forms;
mod setting_up;
mod support;
mod surroundings;
mod whole_build;
mod windows;
mod writing;
