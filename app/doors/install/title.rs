//! A door's title and its folder's name, from what its archive says.

use super::archive::stem;
use super::programs::spells;
use super::{Package, has_archive_name, is_plain_name};
use crate::board::FileGroup;

/// Screens have two columns of titles.
const LONGEST_TITLE: usize = 30;
/// A title ends before any of these words.
const ENDS: &[&str] =
    &["by", "version", "ver", "release", "is", "from", "for", "copyright", "documentation", "sysop"];
/// A line that starts with one of these is a sentence.
const SENTENCE_STARTS: &[&str] =
    &["this", "a", "an", "welcome", "thank", "thanks", "please", "to", "if", "note", "readme", "you"];

/// What follows one of these and a colon is a title.
const TITLE_LABELS: &[&str] = &["title", "name", "program", "game", "door", "description"];
/// What follows one of these and a colon is not.
const OTHER_LABELS: &[&str] =
    &["keywords", "author", "file", "filename", "date", "size", "bytes", "from", "to", "subject", "requires"];
/// The libraries with which doors are written. Their manuals often come along.
const DOOR_KITS: &[&str] = &[
    "DDPLUS",
    "DOORDRIVER",
    "OPENDOORS",
    "DOORFRAME",
    "DOORKIT",
    "TRIDOOR",
    "RMDOOR",
    "JPDOOR",
    "DOORPATCH",
    "DOORSOURCE",
    "CKIT",
    "EASYDOOR",
    "FKFOSSIL",
    "DOORLIB",
    "MANNDOOR",
    "XDOOR",
    "TOOLKIT",
];
/// What an advertisement shouts before the title.
const BOASTS: &[&str] = &["NEW", "HOT", "FREE", "UPDATED", "WOW"];
/// On a door's screen, a line with one of these is not its name.
const NOT_NAMES: &[&str] = &["fossil", "regist", "loading", "reading", "running", "press ", "bbs"];

/// The last resort.
pub(super) fn of_program(program: &str) -> String {
    title_in(stem(program)).unwrap_or_else(|| "New Door".to_owned())
}

/// A screen also greets and asks, so a line counts only with a version's number or the program's name in it.
pub(super) fn on_screen(screen: &str, program: &str) -> Option<String> {
    let name = stem(program).trim_end_matches(|c: char| c.is_ascii_digit());
    let mut lines = screen.lines().filter(|line| line.contains(|c: char| c.is_ascii_alphabetic())).take(8);
    lines.find_map(|line| {
        let small = line.to_ascii_lowercase();
        let named = small.find("welcome to ").and_then(|at| line.get(at + "welcome to ".len()..));
        let title = title_in(named.unwrap_or(line))?;
        let is_sure = has_version(line) || spells(&title, name);
        (is_sure && !NOT_NAMES.iter().any(|word| title.to_ascii_lowercase().contains(word))).then_some(title)
    })
}

pub(super) fn in_documents(package: &Package, program: &str) -> Option<String> {
    let name = stem(program).trim_end_matches(|c: char| c.is_ascii_digit());
    let tops = package.documents.iter().take(4).map(|document| {
        let lines = document.text.lines().filter(|line| line.chars().any(|c| c.is_ascii_alphabetic()));
        let titles = lines.take(6).filter_map(|line| Some((title_in(line)?, has_version(line))));
        (document.path == "FILE_ID.DIZ", titles.collect::<Vec<_>>())
    });
    for (is_description, titles) in tops {
        let sure = titles.iter().find(|(title, has_version)| *has_version || spells(title, name));
        let by_number = || {
            titles
                .iter()
                .find(|(title, _)| title.split(' ').any(|word| word.len() > 2 && program.contains(word)))
        };
        if let Some((title, _)) = sure.or_else(by_number).or(titles.first().filter(|_| is_description)) {
            return Some(title.clone());
        }
    }
    None
}

/// For a menu with narrow columns: the name by which sysops know the door, or else the first words that fit.
pub(super) fn within(title: String, most: usize, short_name: Option<&str>) -> String {
    let starts = title.rmatch_indices(' ').filter_map(|(end, _)| title.get(..end));
    let mut shorter = [title.as_str()].into_iter().chain(short_name).chain(starts);
    shorter.find(|it| (1..=most).contains(&it.chars().count())).unwrap_or(&title).to_owned()
}

fn is_version(word: &str) -> bool {
    let number = word.strip_prefix(['v', 'V']).map(|rest| rest.trim_start_matches('.'));
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    number.is_some_and(starts_with_digit)
        || (starts_with_digit(word) && word.trim_end_matches('.').contains('.'))
}

/// Whether a line's first sentence has a version's number.
fn has_version(line: &str) -> bool {
    line.split_whitespace().take_while(|word| !word.ends_with(['!', '?'])).any(is_version)
}

/// The words of a line before its version, author or art. They hold no character that is special in a batch
/// file.
fn title_in(line: &str) -> Option<String> {
    let line = without_label(line)?.replace(" ][ ", " II ");
    let end = line.find(|c: char| !c.is_ascii_alphanumeric() && !" '&:.-".contains(c)).unwrap_or(line.len());
    let is_last = |word: &&str| {
        is_version(word) || word.starts_with('-') || ENDS.contains(&word.to_lowercase().trim_end_matches('.'))
    };
    let words = line.get(..end)?.split("   ").next()?.split_whitespace().take_while(|word| !is_last(word));
    let words: Vec<_> = words.map(|word| word.replace('&', " and ")).collect();
    let title = words.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
    let title = title.trim_end_matches(['.', ':', '-', ' ']);
    let is_sentence = SENTENCE_STARTS.contains(&words.first()?.to_lowercase().as_str());
    let is_shouted = title.len() > 4 && !title.chars().any(|c| c.is_ascii_lowercase());
    let title = if is_shouted { title.to_lowercase() } else { title.to_owned() };
    let is_spaced_out = words.iter().filter(|word| word.len() == 1).count() > 3;
    let letters = title.replace(' ', "").to_ascii_uppercase();
    let is_kit =
        DOOR_KITS.iter().any(|kit| letters.starts_with(kit) || kit.len() > 5 && letters.contains(kit));
    ((2..=LONGEST_TITLE).contains(&title.len()) && !is_sentence && !is_spaced_out && !is_kit)
        .then(|| doorwright_formats::spitfire::menu::capitalise(&title).replace("Bbs", "BBS"))
}

/// A line without the art, file name or label in front of it; `None` if the label is not a title's.
fn without_label(line: &str) -> Option<&str> {
    let is_art = |c: char| !c.is_ascii_alphanumeric();
    let line = line.trim_start_matches(is_art);
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let name = first.trim_end_matches(is_art).to_ascii_uppercase();
    let is_file = name.contains('.') && (has_archive_name(&name) || FileGroup::of(&name) != FileGroup::Other);
    let stands_apart = name.len() < first.len() || !rest.starts_with(|c: char| c.is_ascii_alphanumeric());
    if is_file || BOASTS.contains(&name.as_str()) && stands_apart {
        return without_label(rest);
    }
    let label =
        line.split_once(':').map(|(label, rest)| (label.trim_end_matches(is_art).to_lowercase(), rest));
    match label {
        Some((label, rest)) if label.split(' ').all(|word| TITLE_LABELS.contains(&word)) => {
            Some(rest.trim_start_matches(is_art))
        }
        Some((label, _)) if label.split(' ').all(|word| OTHER_LABELS.contains(&word) || word == "name") => {
            None
        }
        _ => Some(line),
    }
}

/// The program's name, unless that says too little.
pub(super) fn folder_name(program: &str, title: &str) -> String {
    let name = stem(program);
    let says_little =
        name.len() < 3 || ["GAME", "DOOR", "MAIN", "PLAY", "START", "RUN", "GO"].contains(&name);
    let of_title = title.strip_prefix("The ").unwrap_or(title).chars().filter(char::is_ascii_alphanumeric);
    let of_title = of_title.take(8).collect::<String>().to_ascii_uppercase();
    let names = [name.to_owned(), of_title].into_iter().skip(says_little.into());
    names.into_iter().find(|name| is_plain_name(name)).unwrap_or_else(|| "NEWDOOR".to_owned())
}

#[test]
fn a_title_is_shortened_only_where_it_does_not_fit() {
    let fitted = |most, short_name| within("Moat Wars Deluxe".to_owned(), most, short_name);
    assert_eq!(
        [fitted(16, Some("MW")), fitted(12, Some("MW")), fitted(12, None)],
        ["Moat Wars Deluxe", "MW", "Moat Wars"]
    );
}

#[test]
fn a_screen_gives_a_title_only_where_a_line_is_surely_one() {
    for (screen, title) in [
        ("FOSSIL driver v1.7\n -=[ Moat Wars ][ v1.4 ]=-", Some("Moat Wars II")),
        ("Welcome to Moat Wars!", Some("Moat Wars")),
        ("New Moat City", Some("New Moat City")),
        ("Welcome to Copper Kettle\nLoading moat data\nGood evening, Pat", None),
    ] {
        assert_eq!(on_screen(screen, "MOAT.EXE").as_deref(), title);
    }
}
