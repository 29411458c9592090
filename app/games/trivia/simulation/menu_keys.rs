//! The main menu's keys. The manual does not give them, so they are read off the board's own menu.

use crate::screen::Screen;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Play,
    Upload,
    Scores,
    Alias,
    Help,
    Quit,
}

/// Each choice with its usual key and its title.
pub(super) const USUAL: [(Choice, char, &str); 6] = [
    (Choice::Play, 'P', "Play a game"),
    (Choice::Upload, 'U', "Upload a question"),
    (Choice::Scores, 'S', "Top 30 scores"),
    (Choice::Alias, 'A', "Change your alias"),
    (Choice::Help, 'H', "Help"),
    (Choice::Quit, 'Q', "Quit to the board"),
];

/// In the order tried: "Quit the game" and "How to play" do not start one.
const WORDS: [(Choice, &[&str]); 6] = [
    (Choice::Quit, &["quit", "exit", "return", "leave"]),
    (Choice::Help, &["help", "instruction", "how to", "rules"]),
    (Choice::Scores, &["score", "top ", "rank", "fame"]),
    (Choice::Alias, &["alias", "handle"]),
    (Choice::Upload, &["upload", "add ", "input", "submit", "own question"]),
    (Choice::Play, &["play", "start", "begin", "game"]),
];

/// The keys that `menu` offers, then the usual ones that it leaves free.
pub(super) fn keys(menu: Option<&[u8]>) -> Vec<(char, Choice)> {
    let screen = menu.map(Screen::from_ansi).unwrap_or_default();
    let mut keys: Vec<_> = screen.lines().flat_map(|line| offered(&line)).collect();
    for (choice, key, _) in USUAL {
        if keys.iter().all(|(taken, _)| *taken != key) {
            keys.push((key, choice));
        }
    }
    keys
}

/// Finds `[P] Play`, `(P)lay`, `<P> Play`, `1) Play` and `1. Play`, several to a line.
fn offered(line: &str) -> Vec<(char, Choice)> {
    let line: Vec<_> = format!(" {line}").to_lowercase().chars().collect();
    let is_mark = |three: &[char]| matches!(three, ['[' | '(' | '<' | ' ', key, ']' | ')' | '>' | '.'] if key.is_ascii_alphanumeric() || *key == '?');
    let starts: Vec<_> =
        line.windows(3).enumerate().filter(|(_, three)| is_mark(three)).map(|(at, _)| at).collect();
    let ends = starts.iter().skip(1).copied().chain([line.len()]);
    let entries = starts.iter().zip(ends).filter_map(|(&start, end)| {
        let [_, key, _, rest @ ..] = line.get(start..end)? else { return None };
        let title: String = std::iter::once(key).chain(rest).collect();
        let (choice, _) = WORDS.iter().find(|(_, words)| words.iter().any(|word| title.contains(word)))?;
        Some((key.to_ascii_uppercase(), *choice))
    });
    entries.collect()
}
