//! Runs the validator's method that decides which effect suits which target.

use super::eval::{Evaluator, Symbol};
use super::file::JavaFile;
use super::node::parameters_of;
use crate::cards::facts::{JavaValue, TARGET_METHOD, simple_name};
use crate::cards::syntax::Span;

#[derive(Debug, PartialEq, Eq)]
pub struct TargetRule {
    /// The span of the method's name.
    pub span: Span,
    /// For each effect type, in the order given.
    pub refused_targets: Vec<Vec<String>>,
}

impl JavaFile {
    /// Each effect comes with whether it uses a duration. `None` unless the method gives a certain answer for every pair.
    pub fn target_rule(&self, effects: &[(String, bool)], targets: &[String]) -> Option<TargetRule> {
        let mut evaluator = Evaluator::new(self.root()?);
        evaluator.lasting_effects =
            Some(effects.iter().filter(|(_, lasts)| *lasts).map(|(name, _)| name.clone()).collect());
        evaluator.load_class(self.classes().next()?, false, &[]);
        let &[method] = evaluator.methods_named(TARGET_METHOD) else { return None };
        let parameters = parameters_of(method);
        let mut refused_by = |effect: &str| {
            let mut refused = Vec::new();
            for target in targets {
                let argument = |(_, kind): &(&str, &str)| match simple_name(kind) {
                    "EffectType" => Symbol::computed(JavaValue::Name(effect.into())),
                    "TargetType" => Symbol::computed(JavaValue::Name(target.clone())),
                    _ => Symbol::Unknown,
                };
                if !evaluator.run(method, parameters.iter().map(argument).collect()).as_boolean()? {
                    refused.push(target.clone());
                }
            }
            Some(refused)
        };
        let refused_targets = effects.iter().map(|(effect, _)| refused_by(effect)).collect::<Option<_>>()?;
        (!method.has_error()).then_some(TargetRule { span: method.field("name")?.span(), refused_targets })
    }
}

#[cfg(test)]
mod tests {
    use crate::checkout::java::file::JavaFile;

    fn refused(body: &str) -> Option<Vec<String>> {
        let text = format!(
            "class V {{ static final Set<EffectType> KIND = EnumSet.of(EffectType.MEND);
               static boolean isCompatibleWithTarget(TargetType aim, EffectType kind) {{ {body} }} }}"
        );
        let effects = ["MEND", "BURN", "THORNS"].map(|name| (name.into(), name == "BURN"));
        let rule = JavaFile::new(&text).target_rule(&effects, &["SELF".into(), "FOE".into()])?;
        Some(rule.refused_targets.iter().map(|targets| targets.join(" ")).collect())
    }

    #[test]
    fn the_method_is_run_however_it_is_written() {
        for body in [
            "if (aim == TargetType.SELF) { return kind == EffectType.MEND; } return kind == EffectType.HIT || kind.usesDuration();",
            "return aim != TargetType.SELF ? kind.usesDuration() : KIND.contains(kind);",
            "return switch (aim) { case SELF -> kind.equals(EffectType.MEND); default -> { yield kind.usesDuration(); } };",
            "switch (kind) { case HIT: case BURN: return aim == TargetType.FOE; case MEND: break; default: return false; }
             return aim == TargetType.SELF;",
        ] {
            assert_eq!(refused(body).unwrap(), ["FOE", "SELF", "SELF FOE"], "{body}");
        }
    }

    #[test]
    fn an_answer_in_doubt_is_no_answer() {
        for body in
            ["return Rules.allow(kind, aim);", "if (Flags.LOOSE) { return true; } return false;", "return kind ==;"]
        {
            assert_eq!(refused(body), None, "{body}");
        }
    }
}
