//! What a rule is, what it is given, and the findings and fixes that it reports.

mod checker;
mod finding;
mod project_checker;
mod rule;

pub use checker::{CardContext, Checker, Fixes};
pub use finding::{Finding, Fix, MAX_FINDINGS, MAX_RELATED, OVERFLOW_CODE, Priority, Related, covers};
pub use project_checker::{CardIndex, DuplicateValue, FindingsInFile, ProjectChecker, UniqueField};
pub use rule::{EnforcedBy, Example, Rule, SAMPLE, Severity};
