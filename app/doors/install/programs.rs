//! Telling a door's game from the other programs in its archive.

use std::cmp::Reverse;
use std::collections::HashMap;

use doorwright_formats::dos::batch::{Command, program_name};
use doorwright_formats::is_dos_name;

use super::archive::{Archive, is_archive, stem};
use super::documents::{self, Document};
use super::drop_files;
use crate::board::FileGroup;
use crate::board::is_windows_program;

/// From this score on, there is real evidence that a program is the game.
pub(super) const CONVINCING: i32 = 5;
/// The best program must lead by this much to be taken without asking.
const CLEAR_LEAD: i32 = 2;
const MOST_PROGRAMS: usize = 100;

/// Parts of names, and words beside a name in a document, for each thing that is not the game.
const TOOLS: &[(Purpose, &[&str], &[&str])] = &[
    (Purpose::Setup, &["CFG", "CONF", "SETUP", "INST", "INIT"], &["CONFIG", "SETUP", "SET UP", "INSTALL"]),
    (Purpose::Editor, &["EDIT"], &["EDIT"]),
    (
        Purpose::Maintenance,
        &["MAINT", "MNT", "RESET", "UTIL", "CONV", "UPGR", "UPDAT", "EXTERN", "BIGBANG", "NIGHTLY"],
        &["MAINT", "RESET", "UTILIT", "CONVERT", "UPGRAD", "NIGHTLY", "COMPILE"],
    ),
    (
        Purpose::Other,
        &[
            "REGIST", "ORDER", "README", "CATALOG", "ADVERT", "BBSAD", "VIEW", "UNZIP", "BRUN", "DPMI",
            "DOS4G", "200FIX", "PATCH",
        ],
        &["ADVERT", "VIEWER", "RUNTIME", "RUN-TIME", "ORDER FORM"],
    ),
];
const SUPPORT_PROGRAMS: &[&str] =
    &["RTM", "BNU", "X00", "ADF", "SHARE", "LIST", "ARJ", "LHA", "PKZIP", "ANSI"];
const WORDS_FOR_THE_GAME: &[&str] = &["MAIN ", "THE GAME", "THE DOOR", "ITSELF", "GAME PROG", "DOOR PROG"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// It could be the game.
    Game,
    Setup,
    Editor,
    Maintenance,
    Other,
    SelfExtracting,
    Windows,
}

impl Purpose {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Game => "may be the game",
            Self::Setup => "a setup program",
            Self::Editor => "an editor",
            Self::Maintenance => "a maintenance program",
            Self::Other => "a tool",
            Self::SelfExtracting => "a self-extracting archive",
            Self::Windows => "a Windows or OS/2 program",
        }
    }
}

#[derive(Debug, Clone)]
pub struct DoorProgram {
    pub path: String,
    pub purpose: Purpose,
    pub(super) score: i32,
}

/// The archive's programs, the likeliest game first.
pub(super) fn rank(archive: &Archive, documents: &[Document]) -> Vec<DoorProgram> {
    let is_program = |path: &&String| FileGroup::of(path) == FileGroup::Program;
    let paths: Vec<_> = archive.files.keys().filter(is_program).take(MOST_PROGRAMS).collect();
    let descriptions = descriptions(documents);
    let started = started_by_batch_files(archive);
    let mut programs: Vec<_> = (paths.iter().filter_map(|path| archive.files.get_key_value(*path)))
        .map(|(path, bytes)| {
            let described =
                descriptions.get(path.rsplit('\\').next().unwrap_or(path)).map_or("", String::as_str);
            let is_started = started.iter().any(|name| name == stem(path));
            let signs = [
                (4, is_started),
                (3, is_called_the_game(described)),
                (3, is_named_like_archive(archive, documents, stem(path))),
                (2, drop_files::named_in(bytes).next().is_some()),
                (-2, !path.split('\\').all(is_dos_name)),
            ];
            let score = signs.iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum();
            let purpose = match purpose(path, bytes, described) {
                // CONVOY and EDITORIAL are games, if enough else says so.
                Purpose::Setup | Purpose::Editor | Purpose::Maintenance | Purpose::Other if score >= 7 => {
                    Purpose::Game
                }
                purpose => purpose,
            };
            DoorProgram { path: path.clone(), purpose, score }
        })
        .collect();
    let size = |program: &DoorProgram| archive.files.get(&program.path).map(|bytes| bytes.len());
    programs.sort_by_key(|program| Reverse((program.purpose == Purpose::Game, program.score, size(program))));
    programs
}

/// The game, if one program stands out.
pub(super) fn the_game(programs: &[DoorProgram]) -> Option<&DoorProgram> {
    let mut games = programs.iter().filter(|program| program.purpose == Purpose::Game);
    let (best, next) = (games.next()?, games.next());
    next.is_none_or(|next| best.score - next.score >= CLEAR_LEAD).then_some(best)
}

fn purpose(path: &str, bytes: &[u8], described: &str) -> Purpose {
    let name = stem(path);
    let by_name = TOOLS.iter().find(|(_, parts, _)| parts.iter().any(|part| name.contains(part)));
    let by_words = TOOLS.iter().find(|(_, _, words)| words.iter().any(|word| described.contains(word)));
    if is_windows_program(bytes) {
        Purpose::Windows
    } else if is_archive(bytes) {
        Purpose::SelfExtracting
    } else if SUPPORT_PROGRAMS.contains(&name) {
        Purpose::Other
    } else if is_called_the_game(described) {
        Purpose::Game
    } else {
        by_name.or(by_words).map_or(Purpose::Game, |(purpose, ..)| *purpose)
    }
}

fn is_called_the_game(described: &str) -> bool {
    let first = |words: &[&str]| words.iter().filter_map(|word| described.find(word)).min();
    let as_tool = TOOLS.iter().filter_map(|(_, _, words)| first(words)).min();
    // "The game's editor" is not the game, but "The game. Run SETUP first" is.
    let clause_end = described.find(['.', ',', ';', '(']).unwrap_or(described.len());
    first(WORDS_FOR_THE_GAME).is_some_and(|at| at < clause_end) && as_tool.is_none_or(|at| at > clause_end)
}

/// What lists of files say of each program, in capitals: `GAME.EXE - The main program`.
fn descriptions(documents: &[Document]) -> HashMap<String, String> {
    let mut found = HashMap::new();
    for line in documents.iter().flat_map(|document| document.text.lines()) {
        let line = line.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let Some((name, rest)) = line.split_once(' ') else { continue };
        let name = name.trim_end_matches([':', '.']).to_ascii_uppercase();
        let words = rest.trim_start_matches([' ', '-', '.', ':', '=']);
        let is_listed = rest.len() > words.len() || words.starts_with("is ");
        if is_listed && FileGroup::of(&name) == FileGroup::Program {
            found.entry(name).or_insert_with(|| words.to_ascii_uppercase());
        }
    }
    found
}

/// The last of the archive's programs that each batch file starts. Converters come before the game.
fn started_by_batch_files(archive: &Archive) -> Vec<String> {
    let is_candidate = |name: &String| {
        let is_tool = TOOLS.iter().any(|(_, parts, _)| parts.iter().any(|part| name.contains(part)));
        let is_program = |path: &String| stem(path) == name && FileGroup::of(path) == FileGroup::Program;
        !is_tool && archive.files.keys().any(is_program)
    };
    let last_started = |file: Document| {
        let names = commands(&file.text).into_iter().filter_map(|command| match command {
            Command::Run { program, .. } => Some(program_name(&program)),
            _ => None,
        });
        names.take(200).collect::<Vec<_>>().into_iter().rfind(is_candidate)
    };
    let batch_files = documents::batch_files(archive).into_iter();
    batch_files.filter(|file| !is_for_upkeep(&file.path)).filter_map(last_started).collect()
}

/// Whether a batch file's name says that the sysop runs it, and not a caller.
pub(super) fn is_for_upkeep(path: &str) -> bool {
    let parts = TOOLS.iter().flat_map(|(_, parts, _)| *parts).chain(&["UNPACK", "EVENT", "DAILY"]);
    parts.into_iter().any(|part| stem(path).contains(part))
}

/// What each line of a batch file does.
pub(super) fn commands(text: &str) -> Vec<Command> {
    text.lines().map(Command::of_line).collect()
}

/// Whether the archive's name, or the top of its FILE_ID.DIZ, spells the program's name or its initials.
fn is_named_like_archive(archive: &Archive, documents: &[Document], name: &str) -> bool {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let archive_name = archive.name.to_ascii_uppercase();
    let archive_letters = archive_name.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let top = documents.first().into_iter().flat_map(|document| document.text.lines().take(6));
    letters == archive_letters || top.into_iter().any(|line| spells(line, letters))
}

/// Whether `name` is in `line` from the start of a word, spaces aside, or is the initials of its words.
pub(super) fn spells(line: &str, name: &str) -> bool {
    let line = line.to_ascii_uppercase();
    let words: Vec<_> =
        line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let initials: String = words.iter().filter_map(|word| word.chars().next()).collect();
    let from_word = |first| words.iter().skip(first).take(4).copied().collect::<String>().starts_with(name);
    let is_common = ["DOOR", "GAME", "PLAY", "MAIN", "THE", "BBS"].contains(&name);
    name.len() >= 3 && !is_common && (initials.starts_with(name) || (0..words.len().min(12)).any(from_word))
}
