//! The log, which goes to standard error. Editors show that as the server's output.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogLevel {
    Off,
    Error,
    Warn,
    /// Also each job, with its time
    Info,
    /// Also each message and each run of another program
    Debug,
    /// Also what our libraries log
    Trace,
}

pub fn start(level: LogLevel) {
    let (ours, libraries) = match level {
        LogLevel::Off => (LevelFilter::OFF, LevelFilter::OFF),
        LogLevel::Error => (LevelFilter::ERROR, LevelFilter::ERROR),
        LogLevel::Warn => (LevelFilter::WARN, LevelFilter::WARN),
        LogLevel::Info => (LevelFilter::INFO, LevelFilter::WARN),
        LogLevel::Debug => (LevelFilter::DEBUG, LevelFilter::WARN),
        LogLevel::Trace => (LevelFilter::TRACE, LevelFilter::TRACE),
    };
    let filter = Targets::new().with_target(env!("CARGO_CRATE_NAME"), ours).with_default(libraries);
    // This fails only if a program that calls `run` has its own log, which then gets our messages.
    let _ =
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(ours).finish().with(filter).try_init();
}
