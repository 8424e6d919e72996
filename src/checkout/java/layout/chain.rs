//! Where a chain like `library.getCard(id).orElseThrow().effects[0]` may be broken.

use std::collections::BTreeSet;

use super::expression::ExpressionWriter;
use super::page::{CONTINUATION, FLUSH, Gap, GapKind, Indent};
use crate::checkout::java::node::{JavaNode, children, is_comment, parts};

/// A chain is not broken after a start of at most this many columns.
const SHORT_START: usize = 4;
const STREAM_STARTS: [&str; 3] = ["stream", "parallelStream", "toBuilder"];

/// A name in a chain, with the arguments and indexes after it.
struct Link<'t> {
    name: &'t str,
    arguments: Option<JavaNode<'t>>,
    indexes: Vec<JavaNode<'t>>,
    /// Of the chain up to here.
    length: usize,
}

impl<'t> ExpressionWriter<'t> {
    /// Writes a chain. If it returns `None`, it has written nothing.
    pub fn chain(&mut self, node: JavaNode<'t>) -> Option<()> {
        let (mut links, mut indexes, mut rest) = (Vec::new(), Vec::new(), Some(node));
        while let Some(part) = rest {
            if part.field("type_arguments").is_some() || children(part).any(is_comment) {
                return None;
            }
            let name = match part.kind() {
                "array_access" => {
                    indexes.insert(0, part.field("index")?);
                    rest = part.field("array");
                    continue;
                }
                "method_invocation" => part.field("name")?,
                "field_access" => part.field("field")?,
                "identifier" | "this" | "super" => part,
                _ => break,
            };
            let (indexes, length) = (std::mem::take(&mut indexes), part.byte_range().len());
            links.push(Link { name: name.text(), arguments: part.field("arguments"), indexes, length });
            rest = part.field("object");
        }
        links.reverse();
        if links.is_empty() || !indexes.is_empty() {
            return None;
        }

        if let Some(start) = rest {
            self.page.open(CONTINUATION);
            self.expression(start);
            self.page.gap(Gap::together(""));
        }
        let prefixes = prefixes(&links, rest.is_some());
        if prefixes.is_empty() {
            self.plain_links(&links, rest.is_some())
        } else {
            self.prefixed_links(&links, rest.is_some(), prefixes)
        }
        if rest.is_some() {
            self.page.close();
        }
        Some(())
    }

    fn plain_links(&mut self, links: &[Link<'t>], has_start: bool) {
        self.page.open(if has_start { FLUSH } else { CONTINUATION });
        let mut length = if has_start { SHORT_START } else { 0 };
        for (index, link) in links.iter().enumerate() {
            let follows_dot = has_start || index > 0;
            if follows_dot {
                if length > SHORT_START {
                    self.page.gap(Gap::together(""));
                }
                self.page.text(".");
                length += 1;
            }
            self.page.text(link.name);
            let is_short_call = !follows_dot && links.len() > 1 && link.name.len() <= SHORT_START;
            match link.arguments.map(|list| parts(list).collect::<Vec<JavaNode>>()).as_deref() {
                Some(&[only]) if is_short_call && link.indexes.is_empty() => {
                    self.page.text("(");
                    self.expression(only);
                    self.page.text(")");
                }
                _ => self.after_name(link, if follows_dot || links.len() > 1 { CONTINUATION } else { FLUSH }),
            }
            length += link.length;
        }
        self.page.close();
    }

    fn prefixed_links(&mut self, links: &[Link<'t>], has_start: bool, mut prefixes: BTreeSet<usize>) {
        let goes_on = prefixes.last().is_some_and(|&last| last + 1 < links.len());
        let in_prefix = if links.iter().any(Link::starts_stream) { GapKind::Together } else { GapKind::Filling };
        self.page.open(CONTINUATION);
        for _ in &prefixes {
            self.page.open(FLUSH);
        }
        let mark = self.page.mark();
        for (index, link) in links.iter().enumerate() {
            if has_start || index > 0 {
                let kind = if prefixes.is_empty() { GapKind::Together } else { in_prefix };
                self.page.gap(Gap { mark: Some(mark), ..Gap::new(kind, "") });
                self.page.text(".");
            }
            self.page.text(link.name);
            if prefixes.remove(&index) {
                self.page.close();
            }
            self.after_name(link, if goes_on { CONTINUATION } else { Indent::After(mark) });
        }
        self.page.close();
    }

    fn after_name(&mut self, link: &Link<'t>, indent: Indent) {
        if let Some(arguments) = link.arguments {
            self.arguments(arguments, indent);
        }
        self.page.open(FLUSH);
        for &index in &link.indexes {
            self.page.text("[");
            self.page.gap(Gap::filling(""));
            self.expression(index);
            self.page.text("]");
        }
        self.page.close();
    }
}

impl Link<'_> {
    fn is_call(&self) -> bool {
        self.arguments.is_some() && self.indexes.is_empty()
    }

    fn starts_stream(&self) -> bool {
        self.is_call() && STREAM_STARTS.contains(&self.name)
    }
}

/// The links that end a part of the chain which stays on one line if it can.
fn prefixes(links: &[Link], has_start: bool) -> BTreeSet<usize> {
    let mut prefixes: BTreeSet<usize> = static_member(links).into_iter().collect();
    let calls: Vec<usize> = (0..links.len()).filter(|&index| links[index].is_call()).collect();
    if let [only] = calls[..]
        && only > 0
    {
        prefixes.insert(only);
    }
    if prefixes.is_empty() && !has_start && links.len() > 1 && matches!(links[0].name, "this" | "super") {
        prefixes.insert(1);
    }
    prefixes.extend(calls.into_iter().filter(|&index| links[index].starts_stream()));
    prefixes
}

/// The `of` in `java.util.Set.of`, going by letter case.
fn static_member(links: &[Link]) -> Option<usize> {
    let names = links.iter().position(|link| link.arguments.is_some() || !link.indexes.is_empty());
    let links = &links[..names.map_or(links.len(), |last| last + 1)];
    let is_class = |link: &Link| {
        link.name.starts_with(char::is_uppercase) && (link.name.len() == 1 || link.name.contains(char::is_lowercase))
    };
    let class =
        links.iter().position(|link| link.name.contains(char::is_uppercase)).filter(|&at| is_class(&links[at]))?;
    Some(links[class..].iter().position(|link| !is_class(link)).map_or(links.len() - 1, |member| class + member))
}
