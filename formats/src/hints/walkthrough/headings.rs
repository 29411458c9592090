//! Which lines of a walkthrough are headings, and which of those stand under others.

use std::collections::HashSet;

use super::super::wrap::is_drawing;
use super::blocks::{Marker, split_marker};
use super::{contents, markdown};

const LONGEST_HEADING: usize = 60;
/// The rank of a heading that does not show one, as of Markdown's `##`.
const USUAL_RANK: usize = 2;
const PART_WORDS: [&str; 9] =
    ["part", "chapter", "section", "level", "act", "day", "mission", "episode", "stage"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Style {
    Markdown,
    /// Underlined, framed, or named in the list of contents.
    Marked,
    /// Short, and in capitals or alone.
    Plain,
    /// Short, and ending in a colon.
    Label,
}

#[derive(Debug, Clone)]
pub struct Heading {
    /// 1 for the highest level, as in Markdown.
    pub rank: usize,
    pub text: String,
    style: Style,
}

/// The heading that each line is, if any.
pub fn headings(lines: &[String], listed: &HashSet<String>) -> Vec<Option<Heading>> {
    let (mut found, mut waits_for_answer, mut is_fenced) = (Vec::new(), false, false);
    for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
        is_fenced ^= line.starts_with("```");
        let below = lines.get(at + 1).map_or("", |line| line.trim());
        let is_apart = stands_apart(lines, at);
        let as_listed = || {
            let is_listed = is_apart && !listed.is_empty() && listed.contains(&contents::key(line));
            is_listed.then(|| Heading { rank: USUAL_RANK, text: bare(line), style: Style::Marked })
        };
        let by_look = heading(line, is_apart, below, waits_for_answer);
        let is_marked = |heading: &Heading| matches!(heading.style, Style::Markdown | Style::Marked);
        found.push(by_look.clone().filter(is_marked).or_else(as_listed).or(by_look).filter(|_| !is_fenced));
        if !line.is_empty() && !is_rule(line) {
            waits_for_answer = line.trim_end_matches('*').ends_with('?');
        }
    }
    complete_series(lines, &mut found);
    rank(&mut found);
    drop_empty(lines, &mut found);
    found
}

/// "Part 2" between the headings "Part 1" and "Part 3" is a heading too, however it is set.
fn complete_series(lines: &[String], found: &mut [Option<Heading>]) {
    let mut last: Option<(Number, Heading)> = None;
    for (at, slot) in found.iter_mut().enumerate() {
        if slot.is_none() && !stands_apart(lines, at) {
            continue;
        }
        let text = bare(&lines[at]);
        let Some(number) = without_number(&text).1.filter(|number| number.depth == 1) else { continue };
        let before =
            last.as_ref().filter(|(last, _)| last.word == number.word && last.value + 1 == number.value);
        let is_title = text.chars().count() <= LONGEST_HEADING && !text.ends_with(['.', ',']);
        match (&mut *slot, before) {
            (Some(heading), Some((_, before))) if heading.style != Style::Markdown => {
                (heading.rank, heading.style) = (before.rank, before.style)
            }
            (None, Some((_, before))) if is_title && before.style != Style::Markdown => {
                *slot = Some(Heading { text, ..before.clone() })
            }
            _ => {}
        }
        last = slot.clone().map(|heading| (number, heading)).or(last);
    }
}

/// Puts "2.1" under "2", labels under the other headings, and plain lines under a numbered series.
fn rank(found: &mut [Option<Heading>]) {
    let depth = |heading: &Heading| without_number(&heading.text).1.map(|number| number.depth);
    let all = || found.iter().flatten();
    let has_series = all().filter(|heading| depth(heading) == Some(1)).count() > 1;
    // The first may be the title.
    let has_more_than_labels = all().skip(1).any(|heading| heading.style != Style::Label)
        || all()
            .next()
            .is_some_and(|first| first.style != Style::Label && !super::names_the_file(&first.text));
    let lowest = all().map(|heading| heading.rank).max().unwrap_or(USUAL_RANK);
    let mut is_in_series = false;
    for heading in found.iter_mut().flatten().filter(|heading| heading.style != Style::Markdown) {
        match (depth(heading), heading.style) {
            (Some(1), _) => is_in_series = has_series,
            (Some(_), _) if has_series => heading.rank = lowest + 1,
            (_, Style::Label) if has_more_than_labels => heading.rank = lowest + 1,
            (_, Style::Plain) if is_in_series => heading.rank = lowest + 1,
            _ => {}
        }
    }
}

/// A short line that heads nothing, such as "SAVE THE GAME", is part of the text above it.
fn drop_empty(lines: &[String], found: &mut [Option<Heading>]) {
    let is_text = |at: &usize| !lines[*at].trim().is_empty() && !is_rule(&lines[*at]);
    let texts: Vec<_> = (0..lines.len()).filter(is_text).collect();
    let first = texts.iter().position(|&at| found[at].is_some()).unwrap_or(texts.len());
    for (index, &at) in texts.iter().enumerate().skip(first + 1) {
        let follows_text = found[texts[index - 1]].is_none();
        let next_rank =
            texts.get(index + 1).map_or(Some(0), |&next| found[next].as_ref().map(|next| next.rank));
        found[at].take_if(|heading| {
            heading.style == Style::Plain
                && follows_text
                && without_number(&heading.text).1.is_none()
                && next_rank.is_some_and(|next| next <= heading.rank)
        });
    }
}

pub struct Number {
    /// Such as "chapter", or none.
    word: String,
    value: u32,
    /// 2 for "3.1".
    depth: usize,
}

/// A heading without its "2.", "IV)", "3.1" or "Part 2", and that number.
pub fn without_number(text: &str) -> (&str, Option<Number>) {
    let (word, rest) = text.split_once(' ').unwrap_or_default();
    let is_part = PART_WORDS.contains(&word.to_lowercase().as_str());
    let (word, rest) = if is_part { (word.to_lowercase(), rest) } else { (String::new(), text) };
    let signs: &str =
        if rest.starts_with(|first: char| first.is_ascii_digit()) { "0123456789." } else { "IVX" };
    let (figure, title) = rest.split_at(rest.find(|sign| !signs.contains(sign)).unwrap_or(rest.len()));
    let is_set_off = figure.contains('.')
        || title.starts_with(['.', ')', ':', '-'])
        || is_part && !title.starts_with(char::is_alphanumeric);
    let parts: Vec<_> = figure.split('.').filter(|part| !part.is_empty()).collect();
    let romans = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];
    let roman = (1..).zip(romans).find(|(_, roman)| *roman == figure).map(|(value, _)| value);
    let value = parts.first().and_then(|part| part.parse().ok()).or(roman);
    let Some(value) = value.filter(|value| is_set_off && *value < 100) else { return (text, None) };
    let depth = 1 + parts.iter().skip(1).filter(|part| **part != "0").count();
    let title = title.trim_start_matches(['.', ')', ':', '-', ' ']);
    (if title.is_empty() { text } else { title }, Some(Number { word, value, depth }))
}

pub(crate) fn is_rule(line: &str) -> bool {
    line.trim().chars().count() >= 3 && line.chars().all(|sign| "-=~*_#^─═ ".contains(sign))
}

/// Whether a gap, a rule or a Markdown heading stands above a line.
pub(crate) fn stands_apart(lines: &[String], at: usize) -> bool {
    let above = at.checked_sub(1).and_then(|above| lines.get(above)).map_or("", |line| line.trim());
    above.is_empty() || is_rule(above) || above.starts_with('#') || lines[at].starts_with("# ")
}

fn bare(line: &str) -> String {
    let unframed = markdown::plain(line.trim_matches(|sign| "#=-~*_[]<>─═■ ".contains(sign)));
    unframed.trim_end_matches([':', ' ']).to_owned()
}

/// A short line after a question is its answer, and no heading.
fn heading(line: &str, stands_apart: bool, below: &str, waits_for_answer: bool) -> Option<Heading> {
    let hashes = line.len() - line.trim_start_matches('#').len();
    let bare = bare(line);
    let (marker, unmarked) = split_marker(&bare);
    let text = if marker == Marker::Question { unmarked } else { &bare }.to_owned();
    if !text.contains(char::is_alphanumeric) {
        return None;
    } else if hashes > 0 && line[hashes..].starts_with(' ') {
        return Some(Heading { rank: hashes, text, style: Style::Markdown });
    }
    let is_short = text.chars().count() <= LONGEST_HEADING && !is_drawing(&text) && marker != Marker::Answer;
    let is_underlined = is_rule(below) && below.chars().count().abs_diff(line.chars().count()) <= 2;
    let is_sentence = text.ends_with(['.', '!', ',', '"']) && !(is_underlined && stands_apart)
        || (marker == Marker::Question && !text.ends_with('?'));
    if !is_short || is_sentence {
        return None;
    } else if is_underlined || is_rule(below) && stands_apart && !line.ends_with(':') {
        let rank = if below.starts_with(['=', '═']) { 1 } else { USUAL_RANK };
        return Some(Heading { rank, text, style: Style::Marked });
    }
    let is_framed =
        ["==", "--", "**", "~~", "[", "<<", "──", "══"].iter().any(|frame| line.starts_with(frame))
            && line.ends_with(|last: char| !last.is_alphanumeric() && last != ')');
    let is_capitals = text.chars().filter(|letter| letter.is_uppercase()).count() >= 3
        && !text.contains(char::is_lowercase);
    let is_label = (below.is_empty() || line.ends_with(':') || below.ends_with('?'))
        && text.split(' ').count() <= 6
        && !text.starts_with(char::is_lowercase)
        && !text.contains(',')
        && !text.contains(" by ");
    let is_bullet = matches!(split_marker(line).0, Marker::Bullet(sign) if sign != '1' || !(below.is_empty() || is_capitals));
    let is_part = without_number(&text).1.is_some_and(|number| !number.word.is_empty());
    let style = match () {
        () if is_framed => Style::Marked,
        () if is_bullet || !(is_capitals || is_label || is_part) => return None,
        () if line.ends_with(':') && !is_capitals => Style::Label,
        () => Style::Plain,
    };
    (stands_apart && !text.ends_with('?') && !waits_for_answer).then_some(Heading {
        rank: USUAL_RANK,
        text,
        style,
    })
}
