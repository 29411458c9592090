//! What stands left and right of a column of entries, and whether it belongs to the doors on its rows.

use std::collections::BTreeSet;
use std::ops::Range;

use super::cell::{Cell, Row, has_words, text_of};
use super::macros::macro_at;
use super::titles::Words;

/// A row that ends in one of these goes on in the next.
const LINKING_WORDS: &[&str] = &[
    "a", "an", "the", "and", "or", "but", "of", "to", "at", "for", "with", "from", "by", "your", "our", "is",
    "are", "will", "if", "when", "while", "not",
];
/// Words of notices, and of the headings over them.
const NOTICE_WORDS: &[&str] = &[
    "please",
    "welcome",
    "thanks",
    "thank",
    "callers",
    "news",
    "notice",
    "announcements",
    "rules",
    "sysop",
    "enjoy",
    "remember",
];
/// Labels of facts about the board or the call, as in "Node: 1".
const FACT_WORDS: &[&str] =
    &["sysop", "node", "time", "left", "calls", "users", "user", "speed", "baud", "date", "level"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// A description, a price or a time: it moves with its door.
    Door,
    /// A notice or a drawing: it stays, whole.
    Screen,
    Unsure,
}

/// Columns of the screen that have something on the entries' rows, between two that have nothing or a frame.
#[derive(Debug, Clone)]
pub(super) struct SideText {
    pub span: Range<usize>,
    pub owner: Owner,
}

/// One column of entries on its screen.
pub(super) struct Surroundings<'a> {
    pub rows: &'a [Row],
    /// The entries' rows, from the top. There is at least one.
    pub members: Vec<usize>,
    /// From the first key or title to the end of the widest.
    pub list: Range<usize>,
}

impl Surroundings<'_> {
    /// What stands in `within`, from left to right.
    pub(crate) fn side_texts(&self, within: Range<usize>) -> Vec<SideText> {
        let mut spans = Vec::<Range<usize>>::new();
        for at in within.filter(|&at| !self.is_blank(at)) {
            // Solid blocks that touch a drawing are part of it.
            let is_drawn = |last: &Range<usize>| {
                let top = &self.rows[self.top()];
                last.end == at
                    && top[at].glyph >= 0xDB
                    && self.members.iter().any(|&row| self.rows[row][at - 1].is_art())
            };
            if self.is_rule(at) && !spans.last().is_some_and(is_drawn) {
                continue;
            }
            match spans.last_mut() {
                Some(last) if last.end == at || last.end + 1 == at && self.is_blank(last.end) => {
                    last.end = at + 1
                }
                _ => spans.push(at..at + 1),
            }
        }
        spans.into_iter().filter_map(|span| Some(SideText { owner: self.owner(&span)?, span })).collect()
    }

    fn is_blank(&self, at: usize) -> bool {
        self.members.iter().all(|&row| self.rows[row][at].is_blank())
    }

    /// Whether a frame runs down this column. One of stars or colons is told by going on above or below.
    pub(crate) fn is_rule(&self, at: usize) -> bool {
        let first = self.rows[self.top()][at];
        let ends = [self.top().wrapping_sub(1), self.bottom() + 1].map(|row| self.rows.get(row));
        let goes_on = ends.iter().flatten().any(|row| !row[at].is_blank() && !row[at].is_word());
        self.members.iter().all(|&row| self.rows[row][at].glyph == first.glyph)
            && (first.is_art() || goes_on && !first.is_filler() && !first.is_word())
    }

    fn top(&self) -> usize {
        self.members.first().copied().unwrap_or(0)
    }

    fn bottom(&self) -> usize {
        self.members.last().copied().unwrap_or(0)
    }

    /// `None` for an ornament that every row has alike.
    fn owner(&self, span: &Range<usize>) -> Option<Owner> {
        let cells = |row: usize| &self.rows[row][span.clone()];
        let all: Vec<_> = self.members.iter().map(|&row| text_of(cells(row)).trim().to_owned()).collect();
        let texts: Vec<_> = all.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
        let glyphs = || self.members.iter().flat_map(|&row| cells(row)).filter(|cell| !cell.is_blank());
        let is_left = span.start < self.list.start;
        let is_alike = texts.windows(2).all(|pair| pair[0] == pair[1]);
        let worded = texts.iter().filter(|text| is_worded(text)).count();
        if is_alike && worded == 0 && (texts.len() == all.len() || glyphs().any(Cell::is_art)) {
            return None;
        }
        // Text that starts before the longest title has ended hangs on its own title.
        let hangs_on_titles = !is_left && span.start <= self.list.end + 1;
        if texts.len() == all.len() && are_meters(&texts) {
            return Some(Owner::Unsure);
        }
        let is_drawn = worded * 2 < texts.len() || is_shaded(&texts);
        if glyphs().any(Cell::is_art) && !hangs_on_titles || is_drawn && !are_marks(&texts) {
            return Some(Owner::Screen);
        }
        if hangs_on_titles {
            return Some(Owner::Door);
        }
        if has_drawing(&texts) {
            return Some(Owner::Screen);
        }
        let has_macro = |text: &&str| {
            text.chars().any(char::is_control)
                || (0..text.len()).any(|at| macro_at(text.as_bytes(), at).is_some())
        };
        let heading = self.heading(span);
        let is_notice = |text: &str| Words::of(text).has_any(NOTICE_WORDS);
        if texts.iter().any(has_macro)
            || is_one_text(&all)
            || self.has_own_box(span)
            || heading.is_some_and(|row| is_notice(&text_of(&row[span.clone()])))
        {
            return Some(Owner::Screen);
        }
        let gap = if is_left { span.end..self.list.start } else { self.list.end..span.start };
        let is_walled = gap.into_iter().any(|at| self.is_rule(at));
        let stands_alone = |row: usize| {
            let own = self.rows.get(row);
            own.is_some_and(|own| has_words(&own[span.clone()]) && !has_words(&own[self.list.clone()]))
        };
        let is_table = heading.is_some_and(|row| has_words(&row[self.list.clone()]));
        let is_figure =
            |text: &&str| text.contains(|one: char| one.is_ascii_digit()) && Words::of(text).count() <= 4;
        let goes_on_below = stands_alone(self.bottom() + 1);
        Some(match () {
            () if (self.top()..self.bottom()).any(stands_alone) => Owner::Unsure,
            () if goes_on_below && is_walled => Owner::Screen,
            () if goes_on_below => Owner::Unsure,
            () if is_table || is_alike && !is_left || worded == 0 || texts.iter().all(is_figure) => {
                Owner::Door
            }
            () if heading.is_some() && is_walled || texts.iter().any(|text| is_notice(text)) => Owner::Unsure,
            () if is_left && !texts.iter().all(|text| Words::of(text).has_any(&["new", "hot"])) => {
                Owner::Unsure
            }
            () if has_own_labels(&texts)
                || is_walled && texts.iter().all(|text| text.ends_with(['.', '!'])) =>
            {
                Owner::Unsure
            }
            () if running_joints(&all) > 0 || is_walled && texts.len() * 3 < all.len() * 2 => Owner::Unsure,
            () => Owner::Door,
        })
    }

    /// The row just above the list, if it has words of their own over `span`, and no title that runs across.
    fn heading(&self, span: &Range<usize>) -> Option<&Row> {
        let row =
            self.rows[self.top().saturating_sub(2)..self.top()].iter().rfind(|row| has_words(&row[..]))?;
        let between = span.start.min(self.list.start)..span.end.max(self.list.end);
        let parts: Vec<_> = row[between].chunk_by(|one, next| one.is_word() == next.is_word()).collect();
        // The margins of a title, and a dash or colon in it, do not part it.
        let is_gap = |part: &[Cell]| {
            let is_wide = part.windows(2).any(|pair| pair[0].glyph == pair[1].glyph);
            !has_words(part) && (is_wide || part.iter().any(|cell| cell.is_art() || cell.glyph == b'|'))
        };
        let is_parted = !has_words(&row[self.list.clone()]) || parts.windows(3).any(|three| is_gap(three[1]));
        (has_words(&row[span.clone()]) && is_parted).then_some(row)
    }

    /// Whether a frame between the list and `span` starts in a corner. A table's rule hangs from its top edge.
    fn has_own_box(&self, span: &Range<usize>) -> bool {
        let gap =
            if span.start < self.list.start { span.end..self.list.start } else { self.list.end..span.start };
        gap.into_iter().filter(|&at| self.is_rule(at)).any(|at| {
            let mut above = self.rows[..self.top()].iter().rev().map(|row| row[at].glyph);
            above.any(|glyph| b"\xDA\xC9\xD5\xD6\xBF\xBB\xB7\xB8".contains(&glyph))
        })
    }
}

/// Whether it has a word or a figure, and not only letters used as eyes.
fn is_worded(text: &str) -> bool {
    let letters = text.chars().filter(|one| one.is_alphanumeric()).count();
    letters * 2 > text.chars().filter(|one| !one.is_whitespace() && !"._-─∙·".contains(*one)).count()
        || text.split(|one: char| !one.is_alphanumeric()).any(|word| word.len() > 2)
        || text.contains(|one: char| ('1'..='9').contains(&one))
}

/// Whether some rows are a drawing, though others have words.
fn has_drawing(texts: &[&str]) -> bool {
    let is_drawn = |text: &&str| text.chars().count() > 2 && !is_worded(text) && !are_marks(&[text]);
    texts.windows(2).any(|pair| pair[0] != pair[1] && pair.iter().all(is_drawn))
}

/// Whether these are stars, ticks, arrows or leaders, and no drawing.
fn are_marks(texts: &[&str]) -> bool {
    let glyphs: BTreeSet<_> = texts.iter().flat_map(|text| text.chars()).filter(|one| *one != ' ').collect();
    // Marks are filled from the left, so of two rows one starts like the other.
    let start = |text: &&str| text.trim_end_matches([' ', ']', ')', '>', '.', '-']).to_owned();
    let longest = texts.iter().map(start).max_by_key(String::len).unwrap_or_default();
    glyphs.len() <= 3
        && glyphs.iter().all(|one| "*+!$<>[]().-■√«»∙·─".contains(*one))
        && texts.iter().all(|text| longest.starts_with(&start(text)) || text.chars().count() == 1)
}

/// Whether these are shaded bars of one length, which may rate each door.
fn are_meters(texts: &[&str]) -> bool {
    texts.iter().all(|text| text.chars().all(|one| "░▒▓█".contains(one)) && text.len() == texts[0].len())
        && texts.iter().any(|text| text.contains('░'))
}

/// Whether one letter or digit fills most of it, as in a logo made of eights.
fn is_shaded(texts: &[&str]) -> bool {
    let glyphs: Vec<_> = texts.iter().flat_map(|text| text.chars()).filter(|one| *one != ' ').collect();
    let fills =
        |one: &char| *one != '0' && glyphs.iter().filter(|other| *other == one).count() * 2 > glyphs.len();
    glyphs.len() > 3 * texts.len() && glyphs.iter().filter(|one| one.is_alphanumeric()).any(fills)
}

/// Whether most rows start with a label, and not all with the same.
fn has_own_labels(texts: &[&str]) -> bool {
    let labels: BTreeSet<_> = texts.iter().filter_map(|text| label(text)).collect();
    labels.len() > 1 && labels.len() * 2 > texts.len()
}

fn label(text: &str) -> Option<&str> {
    text.split_once(": ").map(|(label, _)| label).filter(|label| label.contains(char::is_alphabetic))
}

/// Whether the rows are read from top to bottom: as a sentence, a ranking, or facts with a label each.
fn is_one_text(rows: &[String]) -> bool {
    let texts: Vec<_> = rows.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
    let is_ranked = |number: usize| texts.iter().any(|text| text.starts_with(&format!("{number}. ")));
    let is_fact = |label: &str| Words::of(label).has_any(FACT_WORDS);
    let joints = running_joints(rows);
    texts.len() > 1
        && (texts[0].ends_with(':')
            || is_ranked(1) && is_ranked(2)
            || has_own_labels(&texts) && texts.iter().filter_map(|text| label(text)).any(is_fact)
            || joints * 2 >= texts.len())
}

/// How many rows go on in the next one, as those of a sentence do.
fn running_joints(rows: &[String]) -> usize {
    let starts_small = |text: &String| text.starts_with(char::is_lowercase);
    let uses_capitals =
        rows.iter().find(|text| !text.is_empty()).is_some_and(|first| first.starts_with(char::is_uppercase));
    let runs_on = |pair: &&[String]| {
        let last = pair[0].rsplit(' ').next().unwrap_or_default().to_lowercase();
        let is_open = last.ends_with(',') || pair[0].contains(' ') && LINKING_WORDS.contains(&last.as_str());
        !pair[0].is_empty() && !pair[1].is_empty() && (is_open || uses_capitals && starts_small(&pair[1]))
    };
    rows.windows(2).filter(runs_on).count()
}
