//! Output for a review.

mod changes;
mod list;
