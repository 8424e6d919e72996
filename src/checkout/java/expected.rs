//! Traces a failed assertion's stack to the literal that it expected.
//!
//! For `wolves(battle, 294, 300)`, whose helper calls `assertEquals(near, …)`, the stack has both lines. The first
//! shows that the expected value is the parameter `near`, and the second what was passed for it. Where a value goes
//! through a list or a record, every literal in that is a candidate. A run then shows which is the right one.

use itertools::Itertools;

use super::csv_source::csv_rows;
use super::file::JavaFile;
use super::node::{JavaNode, declarators, descendants, is_member, members, parameters_of, parts};
use crate::cards::facts::{JavaValue, simple_name, unquote};
use crate::cards::syntax::Span;

const MAX_DEPTH: usize = 24;
const EQUALITIES: [&str; 2] = ["assertEquals", "assertSame"];
const ON_ONE_VALUE: [&str; 4] = ["assertTrue", "assertFalse", "assertNull", "assertNotNull"];

/// One frame of a stack.
#[derive(Clone, Copy)]
pub struct CallSite<'f> {
    pub file: &'f JavaFile,
    /// Counts from 1.
    pub line: usize,
}

/// A literal in a test that an expected value may come from.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpectedLiteral {
    /// The index of the frame whose file it is in.
    pub frame: usize,
    pub span: Span,
    /// `None` for a cell of a `@CsvSource` row, whose kind depends on the parameter that takes it.
    pub value: Option<JavaValue>,
    /// The literal is the assertion's second argument, as in `assertEquals(card.cost, 2)`.
    pub is_swapped: bool,
    /// The source of the assertion's other value, on one line.
    pub measured: String,
}

struct LiteralSearch<'s, 'f> {
    stack: &'s [CallSite<'f>],
    is_swapped: bool,
    measured: String,
    found: Vec<ExpectedLiteral>,
}

impl JavaFile {
    /// The name of the outermost method that holds this span.
    pub fn method_around(&self, span: Span) -> Option<String> {
        self.nodes_at(span).filter(|node| node.kind() == "method_declaration").last().map(|method| method.name().into())
    }

    /// The span of a line, without the white space around it.
    pub fn line_span(&self, line: usize) -> Span {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let text = self.text[start..].lines().next().unwrap_or_default();
        let start = start + text.len() - text.trim_start().len();
        Span::new(start, start + text.trim().len())
    }

    /// The text of the method or field that holds this span, and of the fields that it names.
    pub fn member_around(&self, span: Span) -> String {
        let Some(member) = self.nodes_at(span).filter(is_member).last() else { return String::new() };
        let names: Vec<&str> = member.find("identifier").map(JavaNode::text).collect();
        let named = self.find("field_declaration").flat_map(declarators).filter(|field| names.contains(&field.name()));
        named.chain([member]).map(JavaNode::text).join("\n")
    }

    /// The source of the value that the assertion on this line looks at, if the line has just one assertion.
    pub fn measured_on(&self, line: usize) -> Option<String> {
        let second = self.calls_on(line, |name| EQUALITIES.contains(&name)).into_iter().map(|call| (call, 2));
        let first = self.calls_on(line, |name| ON_ONE_VALUE.contains(&name)).into_iter().map(|call| (call, 1));
        let (arguments, count) = second.chain(first).exactly_one().ok()?;
        Some(on_one_line(*self.values_among(&arguments, count).get(count - 1)?))
    }

    /// Whether this line is in a helper that several checks share, so that the calling line says more about a failure.
    pub fn is_in_a_helper(&self, line: usize) -> bool {
        let is_scope = |node: &JavaNode| matches!(node.kind(), "method_declaration" | "switch_block");
        let Some(method) = self.nodes_at(Span::empty(self.line_span(line).start)).find(is_scope) else { return false };
        // A case is about one card, and JUnit itself calls a method that has an annotation.
        if method.kind() == "switch_block" || method.annotations().next().is_some() {
            return false;
        }
        let calls = self.find("method_invocation").filter(|call| call.name() == method.name());
        calls.exactly_one().map_or(true, |only| only.find("decimal_integer_literal").next().is_some())
    }

    /// The arguments of an assertion on `count` values, from its first value on. JUnit 4 takes its message first.
    fn values_among<'a, 't>(&self, arguments: &'a [JavaNode<'t>], count: usize) -> &'a [JavaNode<'t>] {
        let is_junit_4 = self.text.contains("org.junit.Assert.") || self.text.contains("org.junit.Assert;");
        let has_message_first = is_junit_4 && arguments.len() > count && arguments[0].kind() == "string_literal";
        &arguments[usize::from(has_message_first)..]
    }

    /// The arguments of each call on a line whose name passes the test. javac gives a call the line of its name.
    fn calls_on(&self, line: usize, is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<JavaNode<'_>>> {
        let row = line.saturating_sub(1);
        let is_here = |call: &JavaNode| call.field("name").is_some_and(|name| name.start_position().row + 1 == line);
        let (mut calls, mut due) = (Vec::new(), Vec::from_iter(self.root()));
        while let Some(node) = due.pop() {
            if node.kind() == "method_invocation" && is_here(&node) && is_wanted(node.name()) {
                calls.extend(node.field("arguments").map(|list| parts(list).collect::<Vec<JavaNode>>()));
            }
            due.extend(parts(node).filter(|part| (part.start_position().row..=part.end_position().row).contains(&row)));
        }
        calls
    }
}

/// The literals that the values of the assertion at the top of the stack may have come from.
pub fn expected_literals(stack: &[CallSite]) -> Vec<ExpectedLiteral> {
    let mut search = LiteralSearch { stack, is_swapped: false, measured: String::new(), found: Vec::new() };
    let Some(top) = stack.first().filter(|top| top.line > 0) else { return Vec::new() };
    for arguments in top.file.calls_on(top.line, |name| EQUALITIES.contains(&name)) {
        let [first, second, ..] = *top.file.values_among(&arguments, 2) else { continue };
        for (value, other, is_swapped) in [(first, second, false), (second, first, true)] {
            search.is_swapped = is_swapped;
            search.measured = on_one_line(other);
            // What a call returns in the second place is the game's result, not a second way to write a literal.
            if !is_swapped || !matches!(value.kind(), "method_invocation" | "array_access") {
                search.follow(0, value, 0);
            }
        }
    }
    search.found
}

impl<'f> LiteralSearch<'_, 'f> {
    fn follow(&mut self, frame: usize, node: JavaNode<'f>, depth: usize) {
        let file = self.stack[frame].file;
        if depth > MAX_DEPTH {
            return;
        } else if let Some(value) = literal(node) {
            return self.add(frame, node.span(), Some(value));
        }
        let inner: Vec<JavaNode<'f>> = match node.kind() {
            "identifier" => return self.follow_name(frame, node, depth),
            "field_access" => {
                let (Some(object), Some(name)) = (node.field("object"), node.field("field")) else { return };
                let is_enum_constant = is_constant_name(name.text()) && object.text().starts_with(char::is_uppercase);
                match class_named(file, object) {
                    Some(class) => initializer(class, name.text()).into_iter().collect(),
                    None if is_enum_constant => {
                        return self.add(frame, name.span(), Some(JavaValue::Name(name.text().into())));
                    }
                    None => vec![object],
                }
            }
            "array_access" => node.field("array").into_iter().collect(),
            "cast_expression" | "array_creation_expression" => node.field("value").into_iter().collect(),
            "ternary_expression" => parts(node).skip(1).collect(),
            "method_invocation" if is_accessor(node) => node.field("object").into_iter().collect(),
            "method_invocation" | "object_creation_expression" => node.field("arguments").into_iter().collect(),
            "parenthesized_expression" | "argument_list" | "array_initializer" => parts(node).collect(),
            // Arithmetic shows how a result comes about, and none of its numbers is the expected value.
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| self.follow(frame, inner, depth + 1));
    }

    /// Looks for the declaration of a name in the scopes around it, from the nearest.
    fn follow_name(&mut self, frame: usize, name: JavaNode<'f>, depth: usize) {
        let wanted = name.text();
        for scope in name.ancestors().skip(1) {
            let parameters = parameters_of(scope);
            let index = parameters.iter().position(|(name, _)| *name == wanted);
            let source = match (index, declarator(scope, wanted)) {
                (Some(_), _) if scope.kind() == "method_declaration" && is_assigned(scope, wanted) => None,
                (Some(index), _) if scope.kind() == "method_declaration" => {
                    return self.follow_parameter(frame, scope, index, depth);
                }
                // The list in `list.forEach(item -> …)`.
                (Some(_), _) => scope.parent().and_then(|arguments| arguments.parent()?.field("object")),
                _ if scope.kind() == "enhanced_for_statement" && scope.name() == wanted => scope.field("value"),
                (None, Some(_)) if is_assigned(scope, wanted) => None,
                (None, Some(declarator)) => declarator.field("value"),
                (None, None) => continue,
            };
            return source.into_iter().for_each(|source| self.follow(frame, source, depth + 1));
        }
    }

    fn follow_parameter(&mut self, frame: usize, method: JavaNode<'f>, index: usize, depth: usize) {
        let (file, name) = (self.stack[frame].file, method.name());
        // A lambda has a frame of its own, so the caller is the first frame further out that is not in this method.
        let rows = method.start_position().row..=method.end_position().row;
        let is_inside = |site: &CallSite| std::ptr::eq(site.file, file) && rows.contains(&(site.line - 1));
        let Some(caller) = (frame + 1..self.stack.len()).find(|&outer| !is_inside(&self.stack[outer])) else {
            return self.follow_arguments_source(frame, method, index, depth);
        };
        let count = if parameters_of(method)[index].1.ends_with("...") { usize::MAX } else { 1 };
        for arguments in self.stack[caller].file.calls_on(self.stack[caller].line, |called| called == name) {
            arguments.into_iter().skip(index).take(count).for_each(|argument| self.follow(caller, argument, depth + 1));
        }
    }

    /// A parameterized test gets its values from its annotations.
    fn follow_arguments_source(&mut self, frame: usize, method: JavaNode<'f>, index: usize, depth: usize) {
        for annotation in method.annotations() {
            let strings = || annotation.find("string_literal");
            match simple_name(annotation.name()) {
                "CsvSource" => {
                    let cells = csv_rows(annotation).into_iter().filter_map(|row| row.get(index).copied());
                    for cell in cells.filter(|cell| !cell.range().is_empty()) {
                        self.add(frame, cell, None);
                    }
                }
                "MethodSource" => {
                    let named: Vec<String> = strings().filter_map(|name| unquote(name.text())).collect();
                    let is_source = |other: &JavaNode| match &named[..] {
                        [] => *other != method && other.name() == method.name(),
                        _ => named.iter().any(|name| name == other.name()),
                    };
                    let sources = method.parent().into_iter().flat_map(parts).filter(is_source);
                    let calls = sources.flat_map(|source| source.find("method_invocation"));
                    let rows = calls.filter(|call| matches!(call.name(), "of" | "arguments"));
                    for value in rows.filter_map(|row| parts(row.field("arguments")?).nth(index)) {
                        self.follow(frame, value, depth + 1);
                    }
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, frame: usize, span: Span, value: Option<JavaValue>) {
        let written =
            ExpectedLiteral { frame, span, value, is_swapped: self.is_swapped, measured: self.measured.clone() };
        if !self.found.contains(&written) {
            self.found.push(written);
        }
    }
}

fn on_one_line(node: JavaNode) -> String {
    node.text().lines().map(str::trim).join(" ").replace(" .", ".")
}

fn class_named<'f>(file: &'f JavaFile, name: JavaNode<'f>) -> Option<JavaNode<'f>> {
    match name.kind() {
        "this" => name.ancestors().find(|node| node.kind() == "class_declaration"),
        _ => file.find("class_declaration").find(|class| class.name() == name.text()),
    }
}

/// A number, or text that is nothing but literals joined by `+`.
fn literal(node: JavaNode) -> Option<JavaValue> {
    let source = node.text();
    match node.kind() {
        "decimal_integer_literal" | "decimal_floating_point_literal" | "unary_expression" => {
            JavaValue::of_number(source)
        }
        "string_literal" => unquote(source).map(JavaValue::Text),
        "binary_expression" if node.field("operator")?.text() == "+" => {
            // The left side may be a long row of `+`, so this goes down it in a loop.
            let row = std::iter::successors(Some(node), |node| node.field("left"));
            let texts = row.map(|node| unquote(node.field("right").unwrap_or(node).text()));
            let mut texts: Vec<String> = texts.collect::<Option<_>>()?;
            texts.reverse();
            Some(JavaValue::Text(texts.concat()))
        }
        _ => None,
    }
}

/// Whether a call takes a value out of its object, as `row.value()` and `list.get(i)` do, but `List.of(…)` does not.
fn is_accessor(call: JavaNode) -> bool {
    call.field("object").is_some_and(|object| {
        let name = object.text();
        let is_class = object.kind() == "identifier" && name.starts_with(char::is_uppercase) && !is_constant_name(name);
        !is_class
    })
}

fn is_constant_name(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// The `name = value` among a block's variables or a class body's fields.
fn declarator<'t>(scope: JavaNode<'t>, name: &str) -> Option<JavaNode<'t>> {
    let is_declaration = |part: &JavaNode| matches!(part.kind(), "local_variable_declaration" | "field_declaration");
    parts(scope).filter(is_declaration).flat_map(declarators).find(|declarator| declarator.name() == name)
}

fn initializer<'t>(class: JavaNode<'t>, name: &str) -> Option<JavaNode<'t>> {
    let body = members(class).next()?.parent()?;
    let value = declarator(body, name)?.field("value");
    if is_assigned(body, name) { None } else { value }
}

/// Whether a variable is assigned after its declaration, as a loop's counter is. Its first value then proves nothing.
fn is_assigned(scope: JavaNode, name: &str) -> bool {
    let changes =
        descendants(scope).filter(|node| matches!(node.kind(), "assignment_expression" | "update_expression"));
    changes.filter_map(|change| parts(change).next()).any(|target| simple_name(target.text()) == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkout::java::file::JavaFile;

    /// The lines that are marked `// 0`, `// 1` and so on are the stack.
    #[track_caller]
    fn check(members: &str, expected: &[&str]) {
        let file = JavaFile::new(&format!("class T {{\n{members}\n}}"));
        let line_of = |frame: usize| file.text.lines().position(|line| line.ends_with(&format!("// {frame}")));
        let stack: Vec<CallSite> =
            (0..).map_while(line_of).map(|index| CallSite { file: &file, line: index + 1 }).collect();
        let found: Vec<&str> =
            expected_literals(&stack).iter().map(|written| &file.text[written.span.range()]).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn through_helpers_lambdas_and_constants() {
        check("void t() { assertEquals(-3, hp(7), \"m\"); } // 0", &["-3"]);
        check("void t() { assertEquals(card.cost, 2); } // 0", &["2"]);
        check("void t() { assertEquals(\n(long) 1_000L, x); }".replace("(\n", "( // 0\n").as_str(), &["1_000L"]);
        check("void t() { assertEquals(\"a\" + \"b\" + \"c\", x); } // 0", &["\"a\" + \"b\" + \"c\""]);
        check("void t() { assertEquals(Rarity.RARE, x); } // 0", &["RARE"]);
        check(
            "static final int HP = 9; class In { static final int HP = 4; }\nvoid t() { assertEquals(In.HP, x); } // 0",
            &["4"],
        );
        check(
            "static final int FAR = 300;
             void t() { int near = 294;
               wolves(near, FAR); } // 3
             void wolves(int near, int far) { wolf(1, far); } // 2
             void wolf(int index, final int health) {
               assertAll( // 1
                 () -> assertEquals(health, wolves.get(index).health)); } // 0",
            &["300"],
        );
    }

    #[test]
    fn every_literal_of_a_list_or_row_is_a_candidate() {
        let helper =
            "void all(String id, List<Row> rows) { for (Row row : rows) assertEquals(row.value(), f(id)); } // 0";
        check(
            &format!("void t() {{ all(\"a\", List.of(new Row(8, 0), row(6, 1))); }} // 1\n{helper}"),
            &["8", "0", "6", "1"],
        );
        check(
            "void t() { each(5, 6, 7); } // 1\nvoid each(int a, int... rest) { assertEquals(rest[i], x); } // 0",
            &["6", "7"],
        );
        check(
            "@CsvSource({\"a, 41\", \"b,42\"}) void t(String id, int hp) {\nassertEquals(hp, f(id)); } // 0",
            &["41", "42"],
        );
        check(
            "static Stream<Arguments> rows() { return Stream.of(Arguments.of(\"a\", 41)); }
             @MethodSource(\"rows\") void t(String id, int hp) { assertEquals(hp, f(id)); } // 0",
            &["41"],
        );
    }

    #[test]
    fn a_helper_serves_several_checks_or_is_given_the_numbers() {
        let lines = [
            ("class T { @Test void t() { for (Card card : all) check(card); }", false),
            ("void check(Card card) { assertTrue(card.cost <= 3);", false),
            ("switch (card.id) {", false),
            ("case \"a\" -> { hurt(a, max - 6); hurt(b, max); poisoned(a, 2 * 2); } } }", false),
            ("void hurt(Wolf wolf, int health) {", true),
            ("assertEquals(health, wolf.health); }", true),
            ("void poisoned(Wolf wolf, int dose) { assertEquals(dose, wolf.dose); }", true),
            ("static void forOtherFiles(int n) { assertTrue(n > 0); } }", true),
        ];
        let file = JavaFile::new(&lines.map(|(line, _)| line).join("\n"));
        for (index, (line, is_helper)) in lines.into_iter().enumerate() {
            assert_eq!(file.is_in_a_helper(index + 1), is_helper, "{line}");
        }
        let measured = [2, 4, 6].map(|line| file.measured_on(line));
        assert_eq!(measured, [Some("card.cost <= 3".into()), None, Some("wolf.health".into())]);
    }

    #[test]
    fn a_bound_a_sum_or_a_counter_is_no_expected_value() {
        for body in [
            "assertTrue(x <= 10);",
            "assertEquals(300 - 6, x);",
            "int n = 1; n++; assertEquals(n, x);",
            "assertEquals(Other.max(), x);",
        ] {
            check(&format!("void t() {{ {body} }} // 0"), &[]);
        }
    }
}
