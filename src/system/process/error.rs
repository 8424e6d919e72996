//! Why a program gave no result.

use std::time::Duration;
use std::{fmt, io};

#[derive(Debug)]
pub enum RunError {
    NotFound,
    TimedOut(Duration),
    Cancelled,
    /// A program that should have stayed has ended.
    Ended,
    Failed(io::Error),
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => write!(out, "it is not installed, or not on PATH"),
            Self::TimedOut(limit) => write!(out, "it did not finish within {} seconds", limit.as_secs()),
            Self::Cancelled => write!(out, "it was cancelled"),
            Self::Ended => write!(out, "it ended too soon"),
            Self::Failed(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for RunError {}
