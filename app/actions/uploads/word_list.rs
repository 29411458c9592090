//! The words that the sysop does not want in an upload: `.doorwright/words.txt`, one a line.

use doorwright_formats::Question;

use crate::board::settings::OWN_FOLDER;
use crate::board::{Board, BoardPath, Change};

/// Each entry as typed, and as it is searched for.
pub struct WordList(Vec<(String, String)>);

impl WordList {
    pub fn path() -> BoardPath {
        BoardPath::new(OWN_FOLDER).join("words.txt")
    }

    pub fn of(board: &Board) -> Self {
        let text = board.bytes(&Self::path()).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        Self::parse(&text)
    }

    /// Entries are parted by line ends or commas.
    pub fn parse(text: &str) -> Self {
        let entries =
            text.split(['\n', '\r', ',', '\u{FEFF}']).map(|entry| (entry.trim().to_owned(), spaced(entry)));
        Self(entries.filter(|(_, spaced)| !spaced.trim().is_empty()).collect())
    }

    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(entry, _)| entry.as_str())
    }

    /// The first entry that stands as whole words in the question, a choice or the alias.
    pub fn find(&self, question: &Question) -> Option<String> {
        let texts = [&question.text, &question.author].into_iter().chain(&question.choices);
        let all: String = texts.map(|text| spaced(text)).collect();
        self.0.iter().find(|(_, spaced)| all.contains(spaced)).map(|(entry, _)| entry.clone())
    }

    /// Adds the entries of `typed` that are new.
    pub fn add(board: &Board, typed: &str) -> Change {
        let mut list = Self::of(board);
        for entry in Self::parse(typed).0 {
            if list.0.iter().all(|(_, spaced)| *spaced != entry.1) {
                list.0.push(entry);
            }
        }
        list.written(format!("Added “{}” to the word list", typed.trim()))
    }

    pub fn remove(board: &Board, unwanted: &str) -> Change {
        let mut list = Self::of(board);
        list.0.retain(|(entry, _)| entry != unwanted);
        list.written(format!("Removed “{unwanted}” from the word list"))
    }

    fn written(&self, description: String) -> Change {
        let text: String = self.entries().flat_map(|entry| [entry, "\n"]).collect();
        Change::new(description).write(&Self::path(), text.into_bytes())
    }
}

/// The words in small letters without accents, each between spaces.
fn spaced(text: &str) -> String {
    let plain = deunicode::deunicode_with_tofu(text, " ").to_lowercase();
    let words = plain.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", words.collect::<Vec<_>>().join(" "))
}
