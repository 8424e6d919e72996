//! `cards-lsp explain`.

use anyhow::{Context, Result};

use crate::cards::diagnostics::Rule;
use crate::cards::model::nearest;
use crate::cards::rules::{RULES, reference};
use crate::cards::syntax::excerpt;

#[derive(clap::Args)]
pub struct ExplainArguments {
    /// A rule's code. Without one, the rules are listed
    code: Option<String>,
    /// Print the whole reference in Markdown
    #[arg(long, conflicts_with = "code")]
    all: bool,
}

pub fn render(arguments: &ExplainArguments) -> Result<String> {
    let row = |rule: &&Rule| format!("{:<26}{:<9}{}\n", rule.code, rule.enforced_by.severity(), rule.summary);
    Ok(match &arguments.code {
        Some(code) => find(code)?.explanation(),
        None if arguments.all => reference(RULES),
        None => RULES.iter().map(row).collect(),
    })
}

fn find(code: &str) -> Result<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code).with_context(|| {
        let meant = nearest(code, RULES.iter().map(|rule| rule.code));
        let advice =
            meant.map_or("`cards-lsp explain` lists the rules".into(), |meant| format!("did you mean `{meant}`?"));
        format!("there is no rule {}; {advice}", excerpt(code))
    })
}
