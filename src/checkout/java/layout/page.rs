//! Text with gaps that may become line ends, and the formatter's choice among them.

pub const COLUMNS: usize = 100;
/// The width of what can never stay on one line.
const TOO_WIDE: usize = COLUMNS + 1;

pub const FLUSH: Indent = Indent::Always(0);
pub const CONTINUATION: Indent = Indent::Always(4);

/// Groups nest. One that fits stays on its line; one that does not is broken at its own gaps.
pub struct Page {
    groups: Vec<Group>,
    open: Vec<usize>,
    /// Text joins the group of the last gap, so that a closing `);` counts towards its width.
    last_gap_in: usize,
    marks: usize,
}

#[derive(Clone, Copy)]
pub enum Indent {
    Always(usize),
    /// A continuation if the last gap with this mark became a line end, else nothing.
    After(Mark),
}

#[derive(Clone, Copy)]
pub struct Mark(usize);

#[derive(Clone, Copy)]
pub struct Gap {
    pub kind: GapKind,
    /// What it is while it is no line end.
    pub flat: &'static str,
    /// How much less than its group the next line is indented.
    pub outdent: usize,
    pub mark: Option<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GapKind {
    /// A line end whenever its group is broken.
    Together,
    /// A line end only if what follows does not fit.
    Filling,
    Forced,
}

struct Group {
    indent: Indent,
    items: Vec<Item>,
}

enum Item {
    Text(String),
    Gap(Gap),
    Group(usize),
}

struct Printer<'p> {
    page: &'p Page,
    line_end: &'p str,
    out: String,
    column: usize,
    is_broken: Vec<bool>,
}

impl Gap {
    pub const FORCED: Self = Self::new(GapKind::Forced, "");

    pub const fn new(kind: GapKind, flat: &'static str) -> Self {
        Self { kind, flat, outdent: 0, mark: None }
    }

    pub const fn together(flat: &'static str) -> Self {
        Self::new(GapKind::Together, flat)
    }

    pub const fn filling(flat: &'static str) -> Self {
        Self::new(GapKind::Filling, flat)
    }
}

impl Page {
    pub fn new() -> Self {
        Self { groups: vec![Group { indent: FLUSH, items: Vec::new() }], open: vec![0], last_gap_in: 0, marks: 0 }
    }

    pub fn open(&mut self, indent: Indent) {
        self.open.push(self.groups.len());
        self.groups.push(Group { indent, items: Vec::new() });
    }

    pub fn close(&mut self) {
        if let [.., outer, inner] = self.open[..] {
            self.groups[outer].items.push(Item::Group(inner));
            self.open.pop();
        }
    }

    pub fn text(&mut self, text: &str) {
        self.groups[self.last_gap_in].items.push(Item::Text(text.into()));
    }

    pub fn gap(&mut self, gap: Gap) {
        self.last_gap_in = self.open.last().copied().unwrap_or_default();
        self.groups[self.last_gap_in].items.push(Item::Gap(gap));
    }

    pub fn mark(&mut self) -> Mark {
        self.marks += 1;
        Mark(self.marks - 1)
    }

    /// The text as it goes on from `line`, in a statement that is indented by `indent`.
    pub fn print(mut self, line: &str, indent: usize, line_end: &str) -> String {
        while self.open.len() > 1 {
            self.close();
        }
        let is_broken = vec![false; self.marks];
        let mut printer = Printer { page: &self, line_end, out: String::new(), column: columns(line), is_broken };
        printer.group(&self.groups[0], indent);
        printer.out
    }

    /// It stops counting once the items are too wide for any line.
    fn width(&self, items: &[Item]) -> usize {
        let mut total = 0;
        for item in items {
            total += match item {
                Item::Text(text) if text.contains('\n') => TOO_WIDE,
                Item::Text(text) => columns(text),
                Item::Gap(gap) if gap.kind == GapKind::Forced => TOO_WIDE,
                Item::Gap(gap) => gap.flat.len(),
                Item::Group(group) => self.width(&self.groups[*group].items),
            };
            if total >= TOO_WIDE {
                break;
            }
        }
        total
    }
}

impl Printer<'_> {
    fn group(&mut self, group: &Group, outer_indent: usize) {
        let fits = self.fits(0, &group.items);
        let indent = outer_indent
            + match group.indent {
                Indent::Always(more) => more,
                Indent::After(mark) => 4 * usize::from(self.is_broken[mark.0]),
            };
        let mut last_run_overflowed = false;
        for run in group.items.chunk_by(|_, next| !matches!(next, Item::Gap(_))) {
            let mut items = run;
            if let [Item::Gap(gap), rest @ ..] = run {
                let ends_line = gap.kind != GapKind::Filling || last_run_overflowed || !self.fits(gap.flat.len(), rest);
                self.gap(gap, ends_line && !fits, indent);
                items = rest;
            }
            last_run_overflowed = !self.fits(0, items);
            for item in items {
                match item {
                    Item::Text(text) => self.text(text),
                    Item::Group(inner) => self.group(&self.page.groups[*inner], indent),
                    Item::Gap(_) => {}
                }
            }
        }
    }

    fn gap(&mut self, gap: &Gap, ends_line: bool, indent: usize) {
        if let Some(mark) = gap.mark {
            self.is_broken[mark.0] = ends_line;
        }
        if ends_line {
            self.column = indent.saturating_sub(gap.outdent);
            self.out.truncate(self.out.trim_end_matches(' ').len());
            self.out.extend([self.line_end, &" ".repeat(self.column)]);
        } else {
            self.text(gap.flat);
        }
    }

    fn text(&mut self, text: &str) {
        self.out.push_str(text);
        self.column = text.rsplit_once('\n').map_or(self.column + columns(text), |(_, last)| columns(last));
    }

    fn fits(&self, before: usize, items: &[Item]) -> bool {
        self.column + before + self.page.width(items) <= COLUMNS
    }
}

fn columns(text: &str) -> usize {
    text.encode_utf16().count()
}
