//! Whether a screen that lists games is the door menu. Bulletins, score tables and message areas list them too.

use super::cell::{Row, text_of};
use super::entries::Entry;
use super::titles::Words;

/// Whole names of door menus, without a level.
const MENU_NAMES: &[&str] = &["DOOR", "DOORS", "SFDOOR", "SFDOORS", "DOORMENU", "DOORMNU"];
/// Parts of the names of other screens.
const OTHER_NAMES: &[&str] = &[
    "MSG", "MESS", "CONF", "BUL", "BLT", "FILE", "AREA", "MAIN", "SYSOP", "SCOR", "SCR", "TOP", "RANK",
    "STAT", "NEWS", "HELP", "HLP", "VOTE", "POLL", "WELCOME", "GOODBYE", "LOGON", "LOGOFF",
];
const DOOR_WORDS: &[&str] = &["door", "doors", "doorway", "doorways", "games"];
/// Words over lists that name doors without opening them.
const OTHER_WORDS: &[&str] = &[
    "bulletin",
    "bulletins",
    "score",
    "scores",
    "scoreboard",
    "scoreboards",
    "rankings",
    "standings",
    "winners",
    "champions",
    "fame",
    "top",
    "best",
    "played",
    "popular",
    "statistics",
    "stats",
    "usage",
    "vote",
    "voting",
    "poll",
    "favorite",
    "favourite",
    "message",
    "messages",
    "conference",
    "conferences",
    "forums",
    "file",
    "files",
    "download",
    "downloads",
    "news",
    "help",
    "hints",
    "instructions",
    "rules",
    "docs",
    "main",
    "read",
    "view",
];
/// A longer row is a sentence, and no heading or prompt.
const MOST_HEADING_WORDS: usize = 8;

/// What a screen's name, heading and prompt say that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Callers pick doors from it.
    DoorMenu,
    /// Only the sysop can tell.
    Unsure,
    /// Such as a bulletin or the message menu.
    SomethingElse,
}

impl Purpose {
    pub(super) fn of(name: &str, rows: &[Row], entries: &[Entry]) -> Self {
        let doors = || entries.iter().filter(|entry| entry.door.is_some()).map(|entry| entry.row);
        let (first, last) = (doors().min().unwrap_or(rows.len()), doors().max().unwrap_or(rows.len()));
        let short_rows = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<Words> {
            let free =
                (0..rows.len()).filter(|row| is_wanted(*row) && entries.iter().all(|one| one.row != *row));
            let words = free.map(|row| Words::of(&unspaced(&text_of(&rows[row]))));
            words.filter(|words| words.count() <= MOST_HEADING_WORDS).collect()
        };
        let (heading, foot) = (short_rows(&|row| row < first), short_rows(&|row| row > last));
        let says_other = |words: &Words| words.has_any(OTHER_WORDS) && !words.has_any(&["quit", "return"]);
        let says_doors = |words: &Words| words.has_any(DOOR_WORDS) && !says_other(words);
        let (is_headed_doors, is_headed_other) =
            (heading.iter().any(says_doors), heading.iter().any(says_other));

        let name = name.to_ascii_uppercase();
        let stem =
            name.split('.').next().unwrap_or_default().trim_end_matches(|one: char| one.is_ascii_digit());
        if MENU_NAMES.contains(&stem) {
            // "Score" over a column of a table says nothing of the screen.
            let titles = short_rows(&|row| row < first && !(row + 3 > first && is_table_head(&rows[row])));
            return if titles.iter().any(says_other) && !is_headed_doors {
                Self::Unsure
            } else {
                Self::DoorMenu
            };
        }
        if is_headed_other || OTHER_NAMES.iter().any(|part| stem.contains(part)) {
            return if is_headed_doors { Self::Unsure } else { Self::SomethingElse };
        }
        // A list that only tells of the doors has no key to leave by.
        let signs = [
            stem.contains("DOOR") || stem.contains("GAME"),
            entries.iter().any(|entry| entry.key == 'Q' || entry.key == 'G'),
        ];
        match (is_headed_doors || foot.iter().any(says_doors)) && !foot.iter().any(says_other) {
            true if signs.contains(&true) => Self::DoorMenu,
            _ => Self::Unsure,
        }
    }
}

/// `D O O R S` as one word.
fn unspaced(text: &str) -> String {
    let is_lone = |word: &str| word.chars().filter(|one| one.is_alphanumeric()).count() == 1;
    let words: Vec<_> = text.split([' ', '.', '-', '*', '∙', '·']).collect();
    let runs = words.chunk_by(|one, next| is_lone(one) && is_lone(next));
    runs.map(<[_]>::concat).collect::<Vec<_>>().join(" ")
}

fn is_table_head(row: &Row) -> bool {
    text_of(row)
        .split("   ")
        .filter(|part| part.split(' ').any(|word| word.len() > 2 && word.is_ascii()))
        .count()
        > 1
}
