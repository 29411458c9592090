//! Sentences that give a door's letter, such as "press B for golf". They are reported, and never rewritten.

use super::cell::{Row, text_of};
use super::entries::Entry;
use super::titles::{Likeness, Words};
use crate::spitfire::menu::{Letter, Menu, MenuLine};

/// Words that stand before a key.
const CUES: &[&str] =
    &["press", "type", "hit", "choose", "select", "pick", "try", "enter", "door", "option", "letter", "key"];
const MOST_TITLE_WORDS: usize = 6;

/// A letter in a sentence.
pub(super) struct KeyMention {
    pub letter: Letter,
    /// The place in the menu of the door that the sentence names beside it.
    pub named: Option<usize>,
    /// Whether it says "door B".
    pub is_called_door: bool,
    /// Whether words such as "press" or "door" stand before it.
    pub has_cue: bool,
    pub sentence: String,
}

/// The letters that stand outside the screen's `entries`.
pub(super) fn mentions(rows: &[Row], entries: &[&Entry], menu: &Menu) -> Vec<KeyMention> {
    let mut found = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let mut row = *row;
        for entry in entries.iter().filter(|entry| entry.row == index) {
            row[entry.span()].iter_mut().for_each(|cell| *cell = cell.blanked());
        }
        let parts = row.split(|cell| cell.is_art()).map(text_of);
        for part in parts {
            part.split("   ").for_each(|sentence| found.extend(mentions_in(sentence.trim(), menu)));
        }
    }
    found
}

fn mentions_in(sentence: &str, menu: &Menu) -> Vec<KeyMention> {
    let words: Vec<_> = sentence.split_whitespace().collect();
    let before = |at: usize| words[..at].last().map(|word| bare(word).to_lowercase()).unwrap_or_default();
    let has_cue = |at: usize| CUES.contains(&before(at).as_str());
    let letter_at = |at: usize| {
        let key = bare(words[at]).parse::<char>().ok().filter(char::is_ascii_uppercase)?;
        let is_marked = words[at].starts_with(['[', '(', '<', '{', '"', '\'']) || words[at].ends_with(')');
        let leads_on = words.get(at + 1).is_some_and(|next| next.eq_ignore_ascii_case("for"));
        // In capitals, the A of "TRY A GAME" is a word.
        let is_article = key == 'A' && words[at].len() == 1 && !sentence.contains(char::is_lowercase);
        Letter::from_char(key).filter(|_| is_marked || leads_on || has_cue(at) && !is_article)
    };
    let keys: Vec<_> = (0..words.len()).filter_map(|at| Some((at, letter_at(at)?))).collect();
    let ends_clause = |word: &&str| word.ends_with([',', '.', ';', '!', '?']);
    let mention = |(index, &(at, letter)): (usize, &(usize, Letter))| {
        let leading = &words[index.checked_sub(1).map_or(0, |last| keys[last].0 + 1)..=at];
        let following = &words[at..keys.get(index + 1).map_or(words.len(), |next| next.0)];
        let clauses =
            [following.split_inclusive(ends_clause).next(), leading.split_inclusive(ends_clause).next_back()];
        let named: Vec<_> = clauses.into_iter().filter_map(|clause| door_named(clause?, menu)).collect();
        KeyMention {
            letter,
            named: named.iter().find(|door| **door == letter.index()).or(named.first()).copied(),
            is_called_door: before(at) == "door",
            has_cue: (0..=at).any(has_cue),
            sentence: sentence.to_owned(),
        }
    };
    keys.iter().enumerate().map(mention).collect()
}

/// The one door that these words name: by its title, its initials, or a word of its title after "for" or "play".
fn door_named(words: &[&str], menu: &Menu) -> Option<usize> {
    let runs = (1..=MOST_TITLE_WORDS).flat_map(|length| words.windows(length)).map(|run| run.join(" "));
    let runs: Vec<_> = runs.map(|run| (Words::of(&run), !run.contains(char::is_lowercase))).collect();
    let is_spelled = |door: &&MenuLine| {
        let title = Words::of(&door.title);
        runs.iter().any(|(run, is_in_capitals)| match run.likeness(&title) {
            Some(Likeness::Shortened) => *is_in_capitals && run.count() == 1 && !title.has_any_of(run),
            likeness => likeness == Some(Likeness::Same),
        })
    };
    let is_hinted = |door: &&MenuLine| {
        let leads = |word: &str| ["for", "play"].contains(&word.to_lowercase().as_str());
        let names = |word: &str| bare(word).len() > 3 && Words::of(&door.title).has_any_of(&Words::of(word));
        words.windows(2).any(|pair| leads(pair[0]) && names(pair[1]))
    };
    let longest = menu.doors().iter().filter(is_spelled).max_by_key(|door| door.title.len());
    let hinted: Vec<_> = menu.doors().iter().filter(is_hinted).collect();
    longest.or(hinted.first().copied().filter(|_| hinted.len() == 1)).map(|door| door.letter.index())
}

fn bare(word: &str) -> &str {
    word.trim_matches(|one: char| !one.is_alphanumeric())
}

/// A remark for each mention whose door has another letter in `after`, or has gone. `earlier` is what each
/// door of `after` was in `before`.
pub(super) fn outdated(
    mentions: &[KeyMention],
    (before, after): (&Menu, &Menu),
    earlier: &[Option<&MenuLine>],
) -> Vec<String> {
    let remark = |mention: &KeyMention| {
        let old = before.doors().get(mention.named.unwrap_or(mention.letter.index()))?;
        let now = earlier.iter().position(|door| door.is_some_and(|door| door.letter == old.letter));
        let fate = match now.and_then(|place| after.doors().get(place)) {
            Some(door) if door.letter == mention.letter || door.letter == old.letter => return None,
            Some(door) => format!("{} is now door {}", door.title, door.letter),
            None => format!("{} is no longer on the menu", old.title),
        };
        Some(format!("It says “{}”, but {fate}. Correct that by hand.", mention.sentence))
    };
    mentions.iter().filter_map(remark).collect()
}
