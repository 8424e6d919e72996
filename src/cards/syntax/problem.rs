use super::span::Span;
use super::tree::Bracket;

/// A place where the text is not JSON with comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Span,
    pub kind: ProblemKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    // The game accepts these.
    CommaMissingAtLineEnd,
    LeadingComma,
    Unquoted,
    RawControlCharacter,
    SecondCardsKey,
    CommentHidesLines,

    // These break one key or value.
    UnclosedString,
    UnopenedString,
    InnerQuote,
    ForeignQuotes,
    BadEscape,
    MissingColon { has_value: bool },
    MissingValue,
    MissingComma,
    ExtraComma,
    CommaAfterLastLine,
    UnclosedComment,
    HashComment,
    OddSpace,

    // After these, it is a guess which object a key belongs to.
    Unclosed(Bracket),
    Unopened(Bracket),
    Unexpected,
    UnexpectedEnd,
    CommentHidesRest,
    TextBeforeRoot,
    TextAfterRoot,
    MergeConflict,
    TooDeep,
    TooManyValues,
}

impl ProblemKind {
    pub const fn at(self, span: Span) -> Problem {
        Problem { span, kind: self }
    }

    /// Whether the text counts as broken.
    pub const fn is_error(self) -> bool {
        !matches!(
            self,
            Self::CommaMissingAtLineEnd
                | Self::LeadingComma
                | Self::Unquoted
                | Self::RawControlCharacter
                | Self::SecondCardsKey
                | Self::CommentHidesLines
        )
    }

    pub(super) const fn is_structural(self) -> bool {
        matches!(
            self,
            Self::Unclosed(_)
                | Self::Unopened(_)
                | Self::Unexpected
                | Self::UnexpectedEnd
                | Self::CommentHidesRest
                | Self::TextBeforeRoot
                | Self::TextAfterRoot
                | Self::MergeConflict
        )
    }
}
