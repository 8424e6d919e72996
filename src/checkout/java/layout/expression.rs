//! Where an expression may be broken.

use super::page::{CONTINUATION, FLUSH, Gap, GapKind, Indent, Page};
use crate::checkout::java::node::{JavaNode, children, descendants, is_comment, parts};

/// Items that are all shorter than this fill their lines; others get a line each.
const SHORT_ITEM: usize = 10;
const MAX_DEPTH: usize = 40;
const BLOCK: usize = 2;
const PRECEDENCE: [&[&str]; 4] = [&["+", "-"], &["*", "/", "%"], &["==", "!="], &["<", ">", "<=", ">="]];

pub struct ExpressionWriter<'t> {
    text: &'t str,
    pub page: Page,
    depth: usize,
}

impl<'t> ExpressionWriter<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, page: Page::new(), depth: 0 }
    }

    pub fn expression(&mut self, node: JavaNode<'t>) {
        self.depth += 1;
        let is_known = self.depth <= MAX_DEPTH && !children(node).any(is_comment) && self.known(node).is_some();
        if !is_known {
            self.page.text(node.text());
        }
        self.depth -= 1;
    }

    /// Writes an expression of a kind that we know. If it returns `None`, it has written nothing.
    fn known(&mut self, node: JavaNode<'t>) -> Option<()> {
        match node.kind() {
            "method_invocation" | "field_access" | "array_access" => self.chain(node)?,
            "object_creation_expression" if parts(node).count() == 2 => {
                let (class, arguments) = (node.field("type")?, node.field("arguments")?);
                self.page.text(&format!("new {}", class.text()));
                self.arguments(arguments, CONTINUATION);
            }
            "array_creation_expression" => {
                let items = node.field("value")?;
                self.page.text(&format!("{} ", self.text[node.start_byte()..items.start_byte()].trim_end()));
                self.expression(items);
            }
            "array_initializer" => self.array(node)?,
            "lambda_expression" => {
                let (parameters, body) = (node.field("parameters")?, node.field("body")?);
                self.page.text(&format!("{} ->", parameters.text()));
                match body.kind() {
                    "block" => self.page.text(&format!(" {}", body.text())),
                    _ => self.continuation(body),
                }
            }
            "assignment_expression" => {
                let (left, operator, right) = (node.field("left")?, node.field("operator")?, node.field("right")?);
                self.page.text(&format!("{} {}", left.text(), operator.text()));
                self.continuation(right);
            }
            "binary_expression" => self.operations(node)?,
            "unary_expression" => {
                let (operator, operand) = (node.field("operator")?, node.field("operand")?);
                self.page.text(operator.text());
                self.expression(operand);
            }
            "parenthesized_expression" => {
                let inner = parts(node).next()?;
                self.page.text("(");
                self.expression(inner);
                self.page.text(")");
            }
            _ => return None,
        }
        Some(())
    }

    pub fn arguments(&mut self, list: JavaNode<'t>, indent: Indent) {
        let arguments: Vec<JavaNode<'t>> = parts(list).collect();
        self.page.open(indent);
        self.page.text("(");
        let inside: Vec<JavaNode<'t>> = children(list).filter(|child| !matches!(child.kind(), "(" | ")")).collect();
        if inside.iter().copied().any(is_comment) {
            self.commented_items(list, &inside);
        } else if let [format, rest @ ..] = &arguments[..] {
            self.page.gap(Gap::together(""));
            self.page.open(FLUSH);
            if !rest.is_empty() && self.is_format_string(*format) {
                self.expression(*format);
                self.page.text(",");
                self.page.gap(Gap::together(" "));
                self.items(rest);
            } else {
                self.items(&arguments);
            }
            self.page.close();
        }
        self.page.text(")");
        self.page.close();
    }

    fn items(&mut self, items: &[JavaNode<'t>]) {
        self.page.open(FLUSH);
        let gap = gap_between(items);
        for (index, &item) in items.iter().enumerate() {
            if index > 0 {
                self.page.text(",");
                self.page.gap(gap);
            }
            self.expression(item);
        }
        self.page.close();
    }

    /// Arguments with their commas and comments. A comment stays on the line of what it follows.
    fn commented_items(&mut self, list: JavaNode<'t>, inside: &[JavaNode<'t>]) {
        let arguments: Vec<JavaNode<'t>> = parts(list).collect();
        let between = gap_between(&arguments);
        let (mut next_gap, mut previous_end) = (Some(Gap::together("")), list.start_byte() + 1);
        for &child in inside {
            let line_ends = self.text[previous_end..child.start_byte()].matches('\n').count();
            let is_line_comment = child.kind() == "line_comment";
            if trails(child) && (is_line_comment || next_gap.is_none()) {
                self.page.text(" ");
            } else if let Some(gap) = next_gap.or(is_comment(child).then_some(Gap::FORCED)) {
                self.page.gap(if is_line_comment { Gap::FORCED } else { gap });
                if is_line_comment && line_ends > 1 {
                    self.page.gap(Gap::FORCED);
                }
            }
            if arguments.first() == Some(&child) {
                self.page.open(FLUSH);
            }
            if is_comment(child) {
                self.page.text(child.text().trim_end())
            } else {
                self.expression(child)
            }
            if arguments.last() == Some(&child) {
                self.page.close();
            }
            next_gap = match child.kind() {
                "," => Some(between),
                "line_comment" => Some(Gap::FORCED),
                "block_comment" if child.next_sibling().is_some_and(is_comment) => Some(Gap::together(" ")),
                "block_comment" if next_gap.is_some() || !trails(child) => Some(Gap::filling(" ")),
                _ => None,
            };
            previous_end = child.end_byte();
        }
        if let Some(gap) = next_gap {
            self.page.gap(gap);
        }
    }

    fn array(&mut self, node: JavaNode<'t>) -> Option<()> {
        let items: Vec<JavaNode<'t>> = parts(node).collect();
        let has_trailing_comma = items.last()?.next_sibling().is_some_and(|next| next.kind() == ",");
        self.page.open(Indent::Always(BLOCK));
        self.page.text("{");
        self.page.gap(if has_trailing_comma { Gap::FORCED } else { Gap::together("") });
        self.items(&items);
        self.page.text(if has_trailing_comma { "," } else { "" });
        self.page.gap(Gap { outdent: BLOCK, ..Gap::together("") });
        self.page.close();
        self.page.text("}");
        Some(())
    }

    /// Operators of one precedence are broken as one row.
    fn operations(&mut self, node: JavaNode<'t>) -> Option<()> {
        let operator_of = |node: JavaNode<'t>| Some(node.field("operator")?.text());
        let last = operator_of(node)?;
        let is_alike =
            |other: &str| other == last || PRECEDENCE.iter().any(|row| row.contains(&last) && row.contains(&other));
        let (mut operands, mut operators, mut left) = (Vec::new(), Vec::new(), node);
        while left.kind() == "binary_expression"
            && !children(left).any(is_comment)
            && let Some(operator) = operator_of(left).filter(|operator| is_alike(operator))
        {
            operands.push(left.field("right")?);
            operators.push(operator);
            left = left.field("left")?;
        }
        let gap = gap_between(&[&operands[..], &[left]].concat());
        self.page.open(CONTINUATION);
        self.expression(left);
        for (operator, operand) in operators.into_iter().zip(operands).rev() {
            self.page.gap(gap);
            self.page.text(&format!("{operator} "));
            self.expression(operand);
        }
        self.page.close();
        Some(())
    }

    fn continuation(&mut self, node: JavaNode<'t>) {
        self.page.open(CONTINUATION);
        self.page.gap(Gap::together(" "));
        self.expression(node);
        self.page.close();
    }

    /// Text with a `%` or a `{0}` gets a line to itself, as the pattern for the other arguments.
    fn is_format_string(&self, node: JavaNode<'t>) -> bool {
        let is_literal = descendants(node).filter(|part| part.is_named()).all(|part| {
            matches!(part.kind(), "string_literal" | "string_fragment" | "escape_sequence" | "binary_expression")
        });
        let has_slot = |part: &[u8]| matches!(part, [b'{', b'0'..=b'9', b'}']);
        is_literal && (node.text().contains('%') || node.text().as_bytes().windows(3).any(has_slot))
    }
}

fn gap_between(items: &[JavaNode]) -> Gap {
    let are_short = items.iter().all(|&item| length_with_comments(item) < SHORT_ITEM);
    Gap::new(if are_short { GapKind::Filling } else { GapKind::Together }, " ")
}

/// Whether it is a comment that follows code on its line, rather than leading up to code. A block comment directly
/// after an argument always does, because the formatter moves it up to that line.
fn trails(node: JavaNode) -> bool {
    let before = || std::iter::successors(node.prev_sibling(), |node| node.prev_sibling());
    let on_line = |before: &JavaNode| before.end_position().row == node.start_position().row;
    let previous = before().find(|before| before.kind() != "block_comment");
    let is_after_argument =
        node.kind() == "block_comment" && previous.is_some_and(|it| it.is_named() && !is_comment(it));
    is_after_argument || (is_comment(node) && before().take_while(on_line).any(|before| !is_comment(before)))
}

fn length_with_comments(item: JavaNode) -> usize {
    let leads = |node: &JavaNode| is_comment(*node) && (node.kind() == "block_comment" || !trails(*node));
    let first = std::iter::successors(Some(item), |node| node.prev_sibling().filter(leads)).last().unwrap_or(item);
    let last = std::iter::successors(Some(item), |node| node.next_sibling().filter(|next| trails(*next)))
        .last()
        .unwrap_or(item);
    last.end_byte() - first.start_byte()
}
