//! Cuts a file into pieces that can each be read alone.

use super::grammar::{check_trailing_comma, element, entries, expect_comma, gap};
use super::keys::KeyOwners;
use super::lexer::{Lexer, Token};
use super::limits::MAX_TREE_VALUES;
use super::parser::{ParseGoal, Parser, StopReason};
use super::problem::{Problem, ProblemKind};
use super::scalar::ScalarRole;
use super::span::Span;
use super::tree::Bracket::{Array, Object};
use super::tree::{Node, Value};

/// A part of the file that can be parsed alone. Its spans count from its own start.
#[derive(Debug)]
pub struct Piece<'t> {
    pub role: PieceRole,
    /// Its text, with the comma and white space up to the next piece.
    pub text: &'t str,
    pub node: Option<Node<'t>>,
    /// The offset of the comma after a card.
    pub comma: Option<usize>,
    pub problems: Vec<Problem>,
    pub comments: Vec<Span>,
    /// The offset of a lost or stray bracket. From there on, the tree is only a guess.
    pub broken_from: Option<usize>,
    /// How many bytes from its start the parser has looked at. The end of the file counts as one.
    pub lookahead: usize,
    /// How many bytes from its start are enough to parse it the same way again.
    pub needed_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceRole {
    /// From the start of the file to the first card, or the whole of a file without cards.
    Head { has_cards: bool },
    /// One entry of the `cards` array.
    Card,
    /// From the end of the array to the end of the file.
    Tail,
}

/// Reads the pieces of a text in order.
pub struct PieceReader<'t> {
    lexer: Lexer<'t>,
    at_file_start: bool,
}

impl<'t> PieceReader<'t> {
    /// `text` starts where the file or a piece does.
    pub fn new(text: &'t str, at_file_start: bool, keys: &'t KeyOwners) -> Self {
        Self { lexer: Lexer::for_cards(text, keys), at_file_start }
    }
}

impl<'t> Iterator for PieceReader<'t> {
    type Item = Piece<'t>;

    fn next(&mut self) -> Option<Piece<'t>> {
        let piece = if std::mem::take(&mut self.at_file_start) {
            read_head(Parser::new(&self.lexer, ParseGoal::Root { cards_key_seen: false }))
        } else if self.lexer.text.is_empty() {
            return None;
        } else if starts_tail(&self.lexer) {
            read_tail(&self.lexer)
        } else {
            read_card(&self.lexer)
        };
        self.lexer.advance(piece.text.len());
        Some(piece)
    }
}

impl<'t> Piece<'t> {
    /// The piece's tree, unless it has a syntax error.
    pub fn valid_node(&self) -> Option<&Node<'t>> {
        if self.has_errors() { None } else { self.node.as_ref() }
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.kind.is_error())
    }
}

/// Reads a JSON file other than the cards as one piece.
pub fn read_json(text: &str) -> Piece<'_> {
    read_head(Parser::new(&Lexer::new(text), ParseGoal::Json))
}

/// Like [`read_json`], with a limit that is high enough for a whole cards file.
pub fn read_tree(text: &str) -> Piece<'_> {
    let lexer = Lexer::new(text);
    let mut parser = Parser::new(&lexer, ParseGoal::Json);
    parser.values_left = MAX_TREE_VALUES;
    read_head(parser)
}

fn read_head<'t>(mut parser: Parser<'_, 't>) -> Piece<'t> {
    let lexer = parser.lexer;
    if lexer.has(0, "\u{FEFF}") {
        parser.position = '\u{FEFF}'.len_utf8();
    }
    parser.skip_trivia();
    loop {
        match parser.token() {
            Token::Close(_) | Token::Comma | Token::Stray => parser.skip_unexpected(),
            Token::Scalar if let Some(word) = word_before_root(lexer, parser.position) => {
                parser.report(ProblemKind::TextBeforeRoot.at(word));
                parser.position = word.end;
            }
            _ => break,
        }
        parser.skip_trivia();
    }
    let node = (parser.token() != Token::End).then(|| element(&mut parser));
    read_after_root(&mut parser);
    let has_cards = parser.stop == Some(StopReason::AtCard);
    finish(parser, PieceRole::Head { has_cards }, node)
}

/// Finds text before the root object, such as the fence of a Markdown block that was pasted along.
fn word_before_root(lexer: &Lexer, at: usize) -> Option<Span> {
    let word = lexer.scalar(at, ScalarRole::Key).span;
    matches!(lexer.token(lexer.skip_trivia(word.end)), Token::Open(_)).then_some(word)
}

fn starts_tail(lexer: &Lexer) -> bool {
    match lexer.token(0) {
        Token::Close(Array) => lexer.token(lexer.skip_separator(1)) != Token::Open(Object),
        _ => lexer.ends_root(0),
    }
}

fn read_tail<'t>(lexer: &Lexer<'t>) -> Piece<'t> {
    let mut parser = Parser::new(lexer, ParseGoal::Root { cards_key_seen: true });
    if parser.token() == Token::Close(Array) {
        parser.position = 1;
    } else {
        parser.report(ProblemKind::UnexpectedEnd.at(Span::byte(0)));
    }
    let value = Value::Container { bracket: Array, entries: Vec::new(), closed: true };
    entries(&mut parser, Object, 0, Some(Node { span: Span::byte(0), value }));
    read_after_root(&mut parser);
    finish(parser, PieceRole::Tail, None)
}

/// Nothing may follow the root. If cards do, the root was closed by mistake: they are read too.
fn read_after_root(parser: &mut Parser) {
    let lexer = parser.lexer;
    while parser.stop.is_none() {
        parser.skip_trivia();
        let at = parser.position;
        let (token, end) = match parser.token() {
            Token::End => return,
            Token::Conflict => {
                parser.skip_unexpected();
                continue;
            }
            Token::Scalar => (Token::Scalar, lexer.scalar(at, ScalarRole::Key).span.end),
            token => (token, at + 1),
        };
        if token == Token::Open(Object) && parser.goal != ParseGoal::Json && lexer.owner_of_object(at).may_be_card() {
            parser.report_on_last_token(ProblemKind::Unexpected);
            parser.stop_at_card();
        } else {
            parser.report(ProblemKind::TextAfterRoot.at(Span::new(at, end)));
            parser.position = end;
        }
    }
}

/// Valid JSON is read as it stands. Only a card with an error is read again with guesses.
fn read_card<'t>(lexer: &Lexer<'t>) -> Piece<'t> {
    let mut parser = Parser::new(lexer, ParseGoal::IntactCard);
    let mut node = read_entry(&mut parser);
    // A card that reaches the end of the file may have taken in the later cards and the file's closing `]}`.
    if parser.stop == Some(StopReason::NotIntact) || lexer.token(lexer.skip_trivia(parser.position)) == Token::End {
        parser = Parser::new(lexer, ParseGoal::BrokenCard);
        node = read_entry(&mut parser);
    }
    parser.goal = ParseGoal::BrokenCard;

    let broken_from = parser.broken_from;
    let gap = gap(&mut parser);
    match (parser.token(), &node) {
        (Token::End, _) => parser.report_on_last_token(ProblemKind::UnexpectedEnd),
        (Token::Open(_) | Token::Scalar, Some(node)) => expect_comma(&mut parser, node, &gap),
        (Token::Close(Array), Some(_)) => check_trailing_comma(&mut parser, &gap),
        _ => {}
    }
    Piece { comma: gap.comma, broken_from, ..finish(parser, PieceRole::Card, node) }
}

fn read_entry<'t>(parser: &mut Parser<'_, 't>) -> Option<Node<'t>> {
    if matches!(parser.token(), Token::Close(_) | Token::Stray) {
        parser.skip_unexpected();
        return None;
    }
    Some(element(parser))
}

fn finish<'t>(parser: Parser<'_, 't>, role: PieceRole, node: Option<Node<'t>>) -> Piece<'t> {
    let lexer = parser.lexer;
    let refused = parser.stop == Some(StopReason::AtLimit);
    let len = if refused { lexer.text.len() } else { parser.position };
    lexer.look_at(len);
    let Parser { problems, comments, broken_from, .. } = parser;
    Piece {
        role,
        text: &lexer.text[..len],
        node: if refused { None } else { node },
        comma: None,
        problems,
        comments,
        broken_from,
        lookahead: lexer.lookahead(),
        needed_bytes: lexer.needed_bytes(),
    }
}
