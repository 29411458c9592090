//! A door's title and its folder's name, from what its archive says.

use super::archive::stem;
use super::programs::spells;
use super::{Package, is_plain_name};

/// Screens have two columns of titles.
const LONGEST_TITLE: usize = 30;
/// A title ends before any of these words.
const ENDS: &[&str] =
    &["by", "version", "ver", "release", "is", "from", "for", "copyright", "documentation", "sysop"];
/// A line that starts with one of these is a sentence.
const SENTENCE_STARTS: &[&str] =
    &["this", "a", "an", "welcome", "thank", "thanks", "please", "to", "if", "note", "readme", "you"];

pub(super) fn title(package: &Package, program: &str) -> String {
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
            return title.clone();
        }
    }
    title_in(stem(program)).unwrap_or_else(|| "New Door".to_owned())
}

fn is_version(word: &str) -> bool {
    let number = word.strip_prefix(['v', 'V']).map(|rest| rest.trim_start_matches('.'));
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    number.is_some_and(starts_with_digit) || (starts_with_digit(word) && word.contains('.'))
}

/// Whether a line's first sentence has a version's number.
fn has_version(line: &str) -> bool {
    line.split_whitespace().take_while(|word| !word.ends_with(['!', '?'])).any(is_version)
}

/// The words of a line before its version, author or art. They hold no character that is special in a batch
/// file.
fn title_in(line: &str) -> Option<String> {
    let line = line.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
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
    ((2..=LONGEST_TITLE).contains(&title.len()) && !is_sentence && !is_spaced_out)
        .then(|| doorwright_formats::spitfire::menu::capitalise(&title))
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
