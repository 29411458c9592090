//! The words that the sysop does not want in an upload: a starter list, and `.doorwright/words.txt`, one a line.

use doorwright_formats::Question;

use crate::board::settings::OWN_FOLDER;
use crate::board::{Board, BoardPath, Change, Refusal};

/// Words that have an innocent meaning, such as Dick and ass, are left to the `insult` flag.
const STARTER_LIST: &str = "fuck,fuk,fuq,fck,fcuk,phuck,motherfucker,shit,bullshit,dipshit,horseshit,cunt,\
    asshole,arsehole,dumbass,asswipe,kiss my ass,bitch,dickhead,suck my,cocksucker,piss,twat,wank,slut,whore,\
    blowjob,dildo,jerk off,jizz,tits,goddamn,screw you,nigger,nigga,faggot,fag,kike,wetback,retard,\
    bastard,pussy,sucks cock,sucks dick,your penis";
/// What may follow a word of the list.
const ENDINGS: [&str; 13] = ["", "s", "z", "es", "ed", "er", "ers", "in", "ing", "y", "ty", "head", "face"];

pub struct WordList {
    /// Each of the sysop's entries as typed, and as it is searched for.
    own: Vec<(String, String)>,
    starters: Vec<&'static str>,
}

impl WordList {
    pub fn path() -> BoardPath {
        BoardPath::new(OWN_FOLDER).join("words.txt")
    }

    pub fn of(board: &Board) -> Self {
        let text = board.bytes(&Self::path()).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        let is_wanted = |entry: &&str| !board.settings().allowed_words.contains(*entry);
        Self { own: parse(&text), starters: STARTER_LIST.split(',').filter(is_wanted).collect() }
    }

    pub fn own_entries(&self) -> impl Iterator<Item = &str> {
        self.own.iter().map(|(entry, _)| entry.as_str())
    }

    /// What is left of the starter list.
    pub fn starter_entries(&self) -> &[&'static str] {
        &self.starters
    }

    /// The first entry that stands in the question, a choice or the alias: as whole words, or in disguise.
    pub fn find(&self, question: &Question) -> Option<String> {
        let texts = || [&question.text, &question.author].into_iter().chain(question.all_answers());
        let plain: String = texts().map(|text| spaced(text)).collect();
        let typed: Vec<_> = texts().flat_map(|text| typed_words(text)).collect();
        let stands = |entry: &str, endings: &[&str]| match entry.contains(' ') {
            true => plain.contains(&format!(" {entry} ")),
            false => typed
                .iter()
                .filter(|word| starts_alike(word, entry))
                .any(|word| endings.iter().any(|ending| reads_as(word, entry, ending))),
        };
        let own = self.own.iter().find(|(_, spaced)| plain.contains(spaced) || stands(spaced.trim(), &[""]));
        let starter =
            || self.starters.iter().find(|entry| stands(entry, &ENDINGS)).map(|entry| (*entry).to_owned());
        own.map(|(entry, _)| entry.clone()).or_else(starter)
    }

    /// Adds the entries of `typed` that are new.
    pub fn add(board: &Board, typed: &str) -> Change {
        let mut list = Self::of(board);
        for entry in parse(typed) {
            if list.own.iter().all(|(_, spaced)| *spaced != entry.1) {
                list.own.push(entry);
            }
        }
        list.written(format!("Added “{}” to the word list", typed.trim()))
    }

    pub fn remove(board: &Board, unwanted: &str) -> Change {
        let mut list = Self::of(board);
        list.own.retain(|(entry, _)| entry != unwanted);
        list.written(format!("Removed “{unwanted}” from the word list"))
    }

    /// Takes an entry off the starter list.
    pub fn allow(board: &Board, entry: &str) -> Result<Change, Refusal> {
        board.change_settings(format!("Removed “{entry}” from the starter list"), |settings| {
            settings.allowed_words.insert(entry.to_owned());
        })
    }

    pub fn restore_starters(board: &Board) -> Result<Change, Refusal> {
        board.change_settings("Restored the starter list", |settings| settings.allowed_words.clear())
    }

    fn written(&self, description: String) -> Change {
        let text: String = self.own_entries().flat_map(|entry| [entry, "\n"]).collect();
        Change::new(description).write(&Self::path(), text.into_bytes())
    }
}

/// The first of `words` that the question or a choice spells with signs for letters.
pub(super) fn disguised<'a>(
    question: &Question,
    mut words: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let mut typed: Vec<_> =
        question.all_answers().chain([&question.text]).flat_map(|text| typed_words(text)).collect();
    // Sums and codes such as "A55" are no disguise.
    typed.retain(|word| {
        word.starts_with(char::is_alphabetic) && word.contains(['$', '@', '!', '1', '0', '*'])
    });
    words.find(|word| typed.iter().any(|typed| reads_as(typed, word, "")))
}

/// Entries are parted by line ends or commas.
fn parse(text: &str) -> Vec<(String, String)> {
    let entries =
        text.split(['\n', '\r', ',', '\u{FEFF}']).map(|entry| (entry.trim().to_owned(), spaced(entry)));
    entries.filter(|(_, spaced)| !spaced.trim().is_empty()).collect()
}

fn folded(text: &str) -> String {
    deunicode::deunicode_with_tofu_cow(text, " ").to_lowercase()
}

/// The words in small letters without accents, each between spaces.
fn spaced(text: &str) -> String {
    let plain = folded(text);
    let words = plain.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", words.collect::<Vec<_>>().join(" "))
}

/// The words with the signs that may stand for letters. Single letters in a row are joined as well: "f.o.o".
fn typed_words(text: &str) -> Vec<String> {
    let plain = folded(text);
    let parts = plain.split(|sign: char| !sign.is_alphanumeric() && !"$@!*#%+".contains(sign));
    let parts: Vec<_> = parts
        .map(|part| part.trim_matches('!').trim_start_matches(['*', '#']))
        .filter(|part| !part.is_empty())
        .collect();
    let runs = parts.split(|part| part.len() > 1).filter(|run| run.len() > 2);
    // "a" and "I" may stand before the letters by chance.
    let joined = runs.flat_map(|run| [run.concat(), run[1..].concat()]);
    let between_stars = parts.iter().filter(|part| part.contains('*')).map(|part| part.replace('*', ""));
    let all = parts.iter().map(|part| (*part).to_owned()).chain(joined).chain(between_stars);
    all.filter(|word| word.contains(|sign: char| sign.is_ascii_alphabetic())).collect()
}

/// A quick test that rules out most words.
fn starts_alike(typed: &str, entry: &str) -> bool {
    typed.len() >= entry.len()
        && typed.bytes().zip(entry.bytes()).take(1).all(|(sign, letter)| stands_for(sign, letter))
}

/// Whether `typed` spells `entry` and `ending`, with signs for letters or with a letter held down.
fn reads_as(typed: &str, entry: &str, ending: &str) -> bool {
    let mut rest = typed.as_bytes();
    let mut wanted = entry.bytes().chain(ending.bytes()).peekable();
    while let Some(letter) = wanted.next() {
        let [first, after @ ..] = rest else { return false };
        if !stands_for(*first, letter) {
            return false;
        }
        // One doubled letter can make an innocent word, as in "Shiite", so it takes three.
        let repeats = after.iter().take_while(|next| *next == first).count();
        let is_held_down = repeats >= 2 && *first == letter && wanted.peek() != Some(&letter);
        rest = if is_held_down { &after[repeats..] } else { after };
    }
    rest.is_empty()
}

fn stands_for(sign: u8, letter: u8) -> bool {
    let letters: &[u8] = match sign {
        b'*' | b'#' | b'%' => return true,
        b'@' => b"au",
        b'4' => b"a",
        b'$' | b'5' | b'z' => b"s",
        b'1' | b'!' => b"il",
        b'3' => b"e",
        b'0' => b"o",
        b'7' | b'+' => b"t",
        b'v' => b"u",
        _ => b"",
    };
    sign == letter || letters.contains(&letter)
}
