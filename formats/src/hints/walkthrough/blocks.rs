//! A walkthrough's lines as headings, bullets and paragraphs.

use super::super::wrap::is_drawing;
use super::headings::{Heading, headings, is_rule};
use super::{contents, dos_line, markdown};

/// A line this long that ends in mid-sentence was wrapped.
const LONG_LINE: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    None,
    /// With its rank: 1 for the highest level, as in Markdown.
    Heading(usize),
    /// `Q:`
    Question,
    /// `A:` or `Hint 2:`
    Answer,
    /// With the sign, or `1` for any number and `a` for any letter.
    Bullet(char),
    /// A map or a table, whose lines stay as they are.
    Drawing,
}

#[derive(Debug)]
pub struct Block {
    pub marker: Marker,
    /// Without the marker, its lines joined.
    pub text: String,
    pub indent: usize,
    pub follows_a_gap: bool,
}

impl Block {
    pub fn rank(&self) -> Option<usize> {
        if let Marker::Heading(rank) = self.marker { Some(rank) } else { None }
    }

    /// Whether it is what a player would ask, and not a hint that is put as a question.
    pub(crate) fn is_clearly_a_question(&self) -> bool {
        let opens_so =
            ["How ", "Where ", "What ", "Why ", "Who "].iter().any(|word| self.text.starts_with(word));
        let asks = self.has_word(&["i", "my", "me"])
            || (opens_so && self.follows_a_gap && !self.addresses_the_player());
        self.marker == Marker::Question || (self.text.ends_with('?') && asks)
    }

    pub(crate) fn addresses_the_player(&self) -> bool {
        self.has_word(&["you", "your"]) && !self.text.starts_with("How ")
    }

    fn has_word(&self, wanted: &[&str]) -> bool {
        self.text
            .split(|sign: char| !sign.is_alphabetic())
            .any(|word| wanted.iter().any(|one| word.eq_ignore_ascii_case(one)))
    }
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut lines: Vec<_> = text.replace("\r\n", "\n").split(['\n', '\r']).map(dos_line).collect();
    let (mut blocks, mut body, mut is_fenced) = (Vec::new(), Vec::new(), false);
    let listed = contents::take(&mut lines);
    for (at, (line, heading)) in lines.iter().zip(headings(&lines, &listed)).enumerate() {
        if line.trim_start().starts_with("```") {
            let lines = std::mem::take(&mut body);
            blocks.extend(if is_fenced { drawing(&lines).into_iter().collect() } else { items(lines) });
            is_fenced = !is_fenced;
            continue;
        } else if is_fenced {
            body.push(line.clone());
            continue;
        }
        let neighbour = |at: Option<usize>| at.and_then(|at| lines.get(at)).map_or("", |line| line.trim());
        let (above, below) = (neighbour(at.checked_sub(1)), neighbour(Some(at + 1)));
        if let Some(Heading { rank, text, .. }) = heading {
            blocks.extend(items(std::mem::take(&mut body)));
            blocks.push(Block { marker: Marker::Heading(rank), text, indent: 0, follows_a_gap: true });
        } else {
            // A rule is a gap, unless it is the edge of a drawing.
            let is_gap =
                is_rule(line) && [above, below].iter().all(|other| is_rule(other) || !is_drawing(other));
            body.push(if is_gap { String::new() } else { markdown::plain(line) });
        }
    }
    blocks.extend(items(body));
    blocks
}

/// The bullets and paragraphs of lines that hold no heading.
pub fn items(lines: Vec<String>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for paragraph in lines.split(|line| line.trim().is_empty()) {
        let is_picture = |line: &String| is_drawing(split_marker(line.trim()).1);
        if paragraph.len() > 1
            && paragraph.iter().filter(|line| is_picture(line)).count() * 2 > paragraph.len()
        {
            blocks.extend(drawing(paragraph));
            continue;
        }
        let length = |line: &String| line.trim_end().chars().count();
        let is_wrapped = paragraph.windows(2).any(|pair| breaks_a_sentence(&pair[0], &pair[1]));
        let width = paragraph.iter().map(length).max().filter(|_| is_wrapped);
        for (at, line) in paragraph.iter().enumerate() {
            let line = line.replace('\t', " ");
            let (indent, (marker, text)) = (line.len() - line.trim_start().len(), split_marker(line.trim()));
            let runs_on = |above: &String, block: &Block| {
                let next_word = text.split(' ').next().unwrap_or_default().chars().count();
                let is_full = width.is_some_and(|width| length(above) + 1 + next_word > width);
                let hangs = block.marker != Marker::None && indent > block.indent;
                marker == Marker::None
                    && !block.text.ends_with('?')
                    && (breaks_a_sentence(above, &line) || is_full || hangs)
            };
            let above = at.checked_sub(1).and_then(|above| paragraph.get(above));
            match (above, blocks.last_mut()) {
                (Some(above), Some(block)) if runs_on(above, block) => block.text.extend([" ", text]),
                _ => blocks.push(Block { marker, text: text.to_owned(), indent, follows_a_gap: at == 0 }),
            }
        }
    }
    blocks
}

fn breaks_a_sentence(line: &str, next: &str) -> bool {
    let (length, next) = (line.trim_end().chars().count(), next.trim_start());
    let is_ended = line.trim_end().trim_end_matches(['"', ')', '\'']).ends_with(['.', '?', '!', ':']);
    let goes_on = length >= LONG_LINE
        || line.ends_with(',')
        || (length >= LONG_LINE / 2 && next.starts_with(char::is_lowercase));
    !is_ended && goes_on && split_marker(next).0 == Marker::None
}

fn drawing(lines: &[String]) -> Option<Block> {
    let indent = lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min()?;
    let rows: Vec<_> = lines.iter().map(|line| line.get(indent..).unwrap_or_default()).collect();
    let text = rows.join("\n").trim_matches('\n').to_owned();
    // An answer's first line cannot be indented, so an indented one goes under a line of its own.
    let text = if text.starts_with(' ') { format!("Like this:\n{text}") } else { text };
    Some(Block { marker: Marker::Drawing, text, indent, follows_a_gap: true })
}

/// A trimmed line's marker, and the rest of it.
pub(crate) fn split_marker(line: &str) -> (Marker, &str) {
    let label = line.split_once([':', '.', ')']).filter(|(_, rest)| !rest.trim().is_empty());
    if let Some((label, rest)) = label {
        let word = label
            .trim_start_matches('(')
            .trim_end_matches(|sign: char| sign.is_ascii_digit() || " #".contains(sign));
        let is_number = word.is_empty() && (1..=3).contains(&label.trim_start_matches('(').len());
        let is_letter = word.len() == label.trim_start_matches('(').len()
            && matches!(word.as_bytes(), [b'a'..=b'h' | b'B'..=b'H']);
        let (has_colon, has_space) = (line[label.len()..].starts_with(':'), rest.starts_with(' '));
        let marker = match word.to_lowercase().as_str() {
            _ if is_number && has_space => Marker::Bullet('1'),
            _ if is_letter && has_space && !has_colon => Marker::Bullet('a'),
            "q" | "question" if has_space || has_colon => Marker::Question,
            "a" | "answer" | "hint" if has_space || has_colon => Marker::Answer,
            _ => Marker::None,
        };
        if marker != Marker::None {
            return (marker, rest.trim_start());
        }
    }
    let mut signs = line.chars();
    match (signs.next(), signs.as_str().strip_prefix(' ')) {
        (Some(sign @ ('-' | '*' | '+' | '•' | '·' | '∙' | '■')), Some(rest))
            if !rest.ends_with(&format!(" {sign}")) =>
        {
            let rest = rest.trim_start();
            let labelled =
                |label, marker| rest.strip_prefix(label).map(|text: &str| (marker, text.trim_start()));
            labelled("Q:", Marker::Question)
                .or(labelled("A:", Marker::Answer))
                .unwrap_or((Marker::Bullet(sign), rest))
        }
        _ => (Marker::None, line),
    }
}
