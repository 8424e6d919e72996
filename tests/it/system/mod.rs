//! Files and processes.

mod windows;
mod writes;
