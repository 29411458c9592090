//! A walkthrough's list of contents. It is no topic, but it tells which lines are headings.

use std::collections::{HashMap, HashSet};

use super::headings::{is_rule, stands_apart, without_number};
use super::markdown;

const NAMES: [&str; 4] = ["contents", "tableofcontents", "index", "toc"];
/// A list without a heading of its own is looked for only this far down.
const LAST_UNNAMED_LINE: usize = 60;

/// Blanks the list, and returns the [`key`] of each of its entries.
pub fn take(lines: &mut [String]) -> HashSet<String> {
    let keys: Vec<_> = lines.iter().map(|line| key(line)).collect();
    let apart = (0..lines.len()).filter(|&at| stands_apart(lines, at));
    let last_seen: HashMap<_, _> = apart.map(|at| (keys[at].as_str(), at)).collect();
    let comes_again = |at: usize| last_seen.get(keys[at].as_str()).is_some_and(|last| *last > at);
    let has_text = |at: &usize| !keys[*at].is_empty() && !is_rule(&lines[*at]);
    let paragraph = |from: usize| (from..lines.len()).skip_while(|at| !has_text(at)).take_while(has_text);

    let named = keys.iter().position(|key| NAMES.contains(&key.as_str()));
    let is_unnamed_list = |&at: &usize| {
        let is_numbered =
            |at: usize| without_number(lines[at].trim()).1.is_some() || lines[at].contains("](#");
        let starts_here = has_text(&at) && stands_apart(lines, at);
        starts_here
            && paragraph(at).count() >= 3
            && paragraph(at).all(|at| comes_again(at) && is_numbered(at))
    };
    let Some(start) = named.or_else(|| (0..lines.len().min(LAST_UNNAMED_LINE)).find(is_unnamed_list)) else {
        return HashSet::new();
    };
    let (mut entries, mut end) = (HashSet::new(), start + usize::from(named.is_some()));
    loop {
        // The list ends where the first of its entries stands again, as a heading.
        let is_new = |at: &usize| {
            !lines[*at].starts_with('#') && (!entries.contains(&keys[*at]) || !stands_apart(lines, *at))
        };
        let group: Vec<_> = paragraph(end).take_while(is_new).collect();
        let listed = group.iter().filter(|&&at| comes_again(at) || lines[at].contains("....")).count();
        // "Contents" may also head what is in a chest.
        let is_certain = entries.is_empty() && keys[start] == NAMES[1];
        let Some(last) = group.last().filter(|_| listed * 3 >= group.len() || is_certain) else { break };
        end = last + 1;
        entries.extend(group.iter().map(|&at| keys[at].clone()));
    }
    if !entries.is_empty() {
        lines[start..end].fill(String::new());
    }
    entries
}

/// A line's letters and digits in small letters, without its number, link or page.
pub fn key(line: &str) -> String {
    let plain = markdown::plain(line);
    let title = plain.split("...").find(|part| part.contains(char::is_alphabetic)).unwrap_or_default();
    let (title, _) = without_number(title.trim_start_matches(|sign: char| !sign.is_alphanumeric()));
    title.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
