//! The comments that sysops put above their doors' blocks, and matching a block's text with a door's title.

use std::ops::Range;

use super::Wiring;
use crate::dos::batch::LONGEST_LINE;
use crate::dos::batch::statement::{Command, Statement};
use crate::spitfire::menu::Letter;

/// Words of a title that do not tell one door from another.
const COMMON_WORDS: [&str; 9] = ["THE", "AND", "FOR", "DOOR", "DOORS", "GAME", "GAMES", "BBS", "NEW"];

/// How strongly a block's own text points to a door's title. The greater the stronger.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TitleMatch {
    /// How many of its comments and its names spell out the whole title: 0, 1 or 2.
    pub whole: u8,
    /// How many of the title's words or abbreviations they hold.
    pub parts: usize,
}

impl Wiring {
    /// How much the comments, label, folders and programs of a letter's block look like each of `titles`.
    pub fn likeness(&self, letter: Letter, titles: &[&str]) -> Vec<TitleMatch> {
        let Some(entry) = self.entry(letter) else { return vec![TitleMatch::default(); titles.len()] };
        let lines = self.comments_above(entry).start..self.ladder.commands(&self.batch, entry).end;
        let statements = self.batch.statements.get(lines).unwrap_or_default().iter();
        let (prose, commands): (Vec<_>, Vec<_>) = statements
            .partition(|one| matches!(one.command, Command::Nothing | Command::Internal("ECHO", _)));
        let prose: Vec<_> = prose.into_iter().flat_map(|one| words(&one.text)).collect();
        // A bare argument may mean anything, and names no folder or program.
        let names_in = |one: &Statement| match &one.command {
            Command::Run { program, arguments, .. } => {
                let paths = arguments.iter().filter(|argument| argument.contains(['\\', '.']));
                paths.chain([program]).flat_map(|name| words(name)).collect()
            }
            _ => words(&one.text),
        };
        let names: Vec<_> = commands.into_iter().flat_map(names_in).collect();
        titles.iter().map(|title| likeness(&words(title), &prose, &names)).collect()
    }

    /// The lines above a door's label that are its heading, and not a banner over the whole section.
    pub(super) fn heading(&self, letter: Letter, title: Option<&str>) -> Range<usize> {
        let Some(entry) = self.entry(letter) else { return 0..0 };
        let comments = self.comments_above(entry);
        let others = self.letters().filter(|other| *other != letter).filter_map(|other| self.entry(other));
        let mut heights: Vec<_> = others.map(|entry| self.comments_above(entry).len()).collect();
        heights.sort_unstable();
        let usual = heights.get(heights.len() / 2).copied().unwrap_or(0).min(comments.len());
        let words_of = |line: usize| self.batch.text_at(line).map(words).unwrap_or_default();
        let title = words(title.unwrap_or_default());
        let names_it = |line: &usize| {
            let text = self.batch.text_at(*line).unwrap_or_default();
            letter_in(text, letter).is_some()
                || likeness(&title, &words_of(*line), &words_of(*line)) != TitleMatch::default()
        };
        let is_rule = |line: &usize| words_of(*line).iter().all(|word| word == "REM");
        let named = comments.clone().find(names_it);
        let with_rules =
            named.map(|named| (comments.start..named).rev().take_while(is_rule).last().unwrap_or(named));
        match (usual, with_rules) {
            (0, Some(first)) => first..comments.end,
            _ => named.unwrap_or(comments.end).min(comments.end - usual)..comments.end,
        }
    }

    /// A heading for a new door, if most doors have one that holds nothing but their title and letter.
    pub(super) fn new_heading(&self, letter: Letter) -> Vec<String> {
        let Some(new) = self.menu.door(letter) else { return Vec::new() };
        // DOS acts on these even in a comment.
        let title = new.title.replace(['<', '>', '|', '%', '&', '^'], " ");
        let others = || self.menu.doors().iter().filter(|door| door.letter != letter);
        let after_model = |model: &crate::spitfire::menu::MenuLine| {
            let lines = self.batch.statements.get(self.heading(model.letter, Some(&model.title)))?;
            let own_words = words(&format!("REM DOOR {} {}", model.letter, model.title));
            let is_plain =
                lines.iter().flat_map(|one| words(&one.text)).all(|word| own_words.contains(&word));
            let retitled = |one: &Statement| with_title(&one.text, &model.title, &title);
            let new_line = |one: &Statement| {
                let text = with_letter(&one.text, model.letter, letter);
                with_title(&text, &model.title, &title).unwrap_or(text)
            };
            (is_plain && lines.iter().any(|one| retitled(one).is_some()))
                .then(|| lines.iter().map(new_line).collect())
        };
        let headed = others()
            .filter_map(|door| self.entry(door.letter))
            .filter(|entry| !self.comments_above(*entry).is_empty());
        let heading: Option<Vec<String>> =
            others().rev().find_map(after_model).filter(|_| headed.count() * 2 >= others().count());
        heading.filter(|lines| lines.iter().all(|line| line.len() <= LONGEST_LINE)).unwrap_or_default()
    }

    pub(super) fn comments_above(&self, label: usize) -> Range<usize> {
        let above = || self.batch.lines().take(label).rev();
        let end = above().find(|(_, one)| !one.is_blank()).map_or(0, |(line, _)| line + 1);
        let is_comment = |one: &Statement| one.command == Command::Nothing && !one.is_blank();
        let first = above().skip(label - end).take_while(|(_, one)| is_comment(one)).last();
        first.map_or(label..label, |(first, _)| first..end)
    }
}

/// A comment with another letter where it says `Door A`, `(A)` or `[A]`.
pub(super) fn with_letter(comment: &str, old: Letter, new: Letter) -> String {
    let mut comment = comment.to_owned();
    if let Some(at) = letter_in(&comment, old) {
        comment.replace_range(at..=at, &new.to_string());
    }
    comment
}

fn letter_in(comment: &str, letter: Letter) -> Option<usize> {
    let names_letter = |at: &usize| {
        let (before, after) = comment.split_at(*at);
        let next = after.chars().nth(1);
        (before.to_ascii_uppercase().ends_with("DOOR ") && !next.is_some_and(char::is_alphanumeric))
            || (before.ends_with(['(', '[']) && matches!(next, Some(')' | ']')))
    };
    comment.match_indices(letter.to_char()).map(|(at, _)| at).find(names_letter)
}

/// A comment with another title in place of `old`, in capitals if that was.
fn with_title(comment: &str, old: &str, new: &str) -> Option<String> {
    let at = comment
        .to_ascii_uppercase()
        .rfind(&old.to_ascii_uppercase())
        .filter(|at| *at > 1 && !old.is_empty())?;
    let (before, written, after) =
        (comment.get(..at)?, comment.get(at..at + old.len())?, comment.get(at + old.len()..)?);
    let is_shouted = written != old && written == old.to_ascii_uppercase();
    let new = if is_shouted { new.to_ascii_uppercase() } else { new.to_owned() };
    (!before.ends_with(char::is_alphanumeric)).then(|| format!("{before}{new}{after}"))
}

fn words(text: &str) -> Vec<String> {
    let text = text.replace('\'', "").to_uppercase();
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn likeness(title: &[String], prose: &[String], names: &[String]) -> TitleMatch {
    let title = match title {
        [] => return TitleMatch::default(),
        [first, rest @ ..] if first == "THE" && !rest.is_empty() => rest,
        all => all,
    };
    let joined = title.concat();
    let initials = |skipped: &[&str]| -> String {
        title
            .iter()
            .filter(|word| !skipped.contains(&word.as_str()))
            .filter_map(|word| word.chars().next())
            .collect()
    };
    let short_forms = [
        initials(&[]),
        initials(&["THE"]),
        initials(&["THE", "OF", "AND"]),
        joined.chars().take(8).collect(),
    ];
    let is_whole = |word: &String| *word == joined || (word.len() > 2 && short_forms.contains(word));
    let in_prose = prose.windows(title.len()).any(|run| run == title) || prose.iter().any(is_whole);
    let all = || prose.iter().chain(names).filter(|word| !COMMON_WORDS.contains(&word.as_str()));
    let is_held =
        |part: &&String| all().any(|word| word == *part || (part.len() > 3 && word.contains(part.as_str())));
    let telling = title.iter().filter(|word| word.len() > 2 && !COMMON_WORDS.contains(&word.as_str()));
    let is_short_form = |word: &String| {
        (word.len() > 3 && joined.starts_with(word)) || (word.len() > 1 && short_forms.contains(word))
    };
    TitleMatch {
        whole: u8::from(in_prose) + u8::from(names.iter().any(is_whole)),
        parts: telling.filter(is_held).count() + usize::from(all().any(is_short_form)),
    }
}
