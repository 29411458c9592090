//! How a door's documents say that it is started.

use super::archive::{extension, stem};
use super::arguments::{ArgumentKind, Translator, is_for_sysop};
use super::documents::{self, Document};

const LONGEST_LINE: usize = 200;
const MOST_LINES: usize = 500;

/// The arguments of one example, as templates.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct UsageExample(pub Vec<(ArgumentKind, String)>);

impl UsageExample {
    pub fn has(&self, meaning: ArgumentKind) -> bool {
        self.0.iter().any(|(its, _)| *its == meaning)
    }

    pub fn after(&self, command: &str) -> String {
        self.0.iter().fold(command.to_owned(), |command, (_, argument)| format!("{command} {argument}"))
    }

    /// An example is better the more it tells the door about the board, and the less else it asks for.
    fn score(&self) -> i32 {
        let score = [(ArgumentKind::Drop, 6), (ArgumentKind::Config, 6), (ArgumentKind::Node, 4)];
        let told: i32 = score.iter().filter(|(meaning, _)| self.has(*meaning)).map(|(_, score)| score).sum();
        let text = self.after("");
        let switches =
            self.0.iter().filter(|(meaning, _)| *meaning == ArgumentKind::Switch).count().min(9) as i32;
        let is_other_drop_file =
            text.contains(r"{drop_folder}\") && text.contains('.') && !text.contains("DOOR.SYS");
        told - switches + i32::from(text.contains("{node}")) - i32::from(is_other_drop_file)
    }
}

/// The best example of starting the program or batch file `name` for a caller.
pub(super) fn best(translator: Translator<'_>, name: &str) -> Option<UsageExample> {
    let batch_files = documents::batch_files(&translator.package.archive);
    let documents = translator.package.documents.iter().chain(&batch_files);
    best_in(translator, name, documents.map(|Document { text, .. }| text))
}

/// The best example in any of `texts`.
pub(super) fn best_in<'a>(
    translator: Translator<'_>,
    name: &str,
    texts: impl Iterator<Item = &'a String>,
) -> Option<UsageExample> {
    let mentions = |line: &&str| line.len() <= LONGEST_LINE && line.to_ascii_uppercase().contains(stem(name));
    let lines = texts.flat_map(|text| text.lines()).filter(mentions).take(MOST_LINES);
    let examples: Vec<_> = lines.filter_map(|line| example(translator, name, line)).collect();
    let times = |usage: &UsageExample| examples.iter().filter(|other| *other == usage).count();
    examples.iter().rev().max_by_key(|usage| (usage.score(), times(usage))).cloned()
}

fn example(translator: Translator<'_>, name: &str, line: &str) -> Option<UsageExample> {
    let words = words(line);
    let is_name = |word: &String| {
        let word = word
            .rsplit('>')
            .next()
            .unwrap_or(word)
            .trim_start_matches(['"', '\'', '`', '(', '@'])
            .to_ascii_uppercase();
        stem(&word) == stem(name) && ["", extension(name)].contains(&extension(&word))
    };
    let starts_command =
        |at: &usize| words.get(*at).is_some_and(is_name) && !follows_other_command(&words, *at);
    (0..words.len()).filter(starts_command).find_map(|at| {
        let (usage, is_whole) = arguments(translator, words.get(at + 1..)?)?;
        // In a sentence, "the GAME 2 players love" has no arguments.
        let is_telling = usage.has(ArgumentKind::Drop)
            || usage.has(ArgumentKind::Config)
            || usage.0.iter().any(|(meaning, text)| *meaning == ArgumentKind::Node && text != "{node}");
        let stands_alone = at == 0
            || words.get(at - 1).is_some_and(|word| {
                word.is_empty() || word.ends_with([':', '>']) || word.eq_ignore_ascii_case("CALL")
            });
        let is_quoted = words.get(at).is_some_and(|word| word.starts_with(['"', '\'', '`']));
        (is_telling || is_whole && (stands_alone || is_quoted)).then_some(usage)
    })
}

fn follows_other_command(words: &[String], at: usize) -> bool {
    let before = at.checked_sub(1).and_then(|before| words.get(before));
    before.is_some_and(|word| {
        ["CD", "MD", "COPY", "DEL"].iter().any(|command| word.eq_ignore_ascii_case(command))
    })
}

/// The arguments that `words` start with, and whether nothing but a remark follows them.
fn arguments(translator: Translator<'_>, words: &[String]) -> Option<(UsageExample, bool)> {
    let (mut usage, mut previous) = (UsageExample::default(), "");
    for whole in words {
        let word = whole.trim_end_matches(['"', '\'', '`', ',', '.', ')']);
        if word.is_empty()
            || word.starts_with([';', '('])
            || word.starts_with("<-")
            || word.trim_matches('-').is_empty()
        {
            break;
        }
        let optional = word.strip_prefix('[').and_then(|inner| inner.strip_suffix(']'));
        let inner = optional.filter(|inner| inner.starts_with(['/', '-'])).unwrap_or(word);
        match translator.argument(inner, previous) {
            None | Some((ArgumentKind::Switch, _)) if optional.is_some() => {}
            _ if is_for_sysop(word) => return None,
            // A second node or drop file is another example's.
            Some((meaning, _)) if meaning != ArgumentKind::Switch && usage.has(meaning) => break,
            Some(argument) => usage.0.push(argument),
            // Such as the port or the speed, which cannot be guessed.
            None if word.starts_with('<') || word.starts_with(|c: char| c.is_ascii_digit()) => return None,
            None => return Some((usage, false)),
        }
        previous = word;
        if word.len() < whole.len() {
            break;
        }
    }
    Some((usage, true))
}

/// A line's words. Brackets hold theirs together, and a wide gap becomes an empty word.
fn words(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for column in line.trim().split("   ").filter(|column| !column.is_empty()) {
        words.extend((!words.is_empty()).then(String::new));
        for word in column.split_whitespace() {
            let is_open = |last: &&mut String| {
                last.matches(['<', '[', '{']).count() > last.matches(['>', ']', '}']).count()
                    && !last.starts_with("<-")
            };
            match words.last_mut().filter(is_open) {
                Some(last) => *last = format!("{last} {word}"),
                None => words.push(word.to_owned()),
            }
        }
    }
    words
}
