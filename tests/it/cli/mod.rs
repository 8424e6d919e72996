//! `check`, `scaffold` and the manual.

mod check;
mod fix;
mod manual;
