//! Big State Trivia's configs. Their actions are those of [`configs`](super::configs).

use doorwright_formats::guppy_config::{self, GuppyConfig};
use doorwright_formats::trivia_config::{self, Setting, TriviaConfig};
use doorwright_formats::{Invalid, Problem, cp437};

use super::configs::{self, Config};
use crate::board::{Board, BoardPath, Change, Program, Refusal};

impl Config for TriviaConfig {
    type Setting = Setting;

    const PROGRAM: Program = Program::Trivia;
    const LAST_NODE: u8 = *trivia_config::NODES.end();
    const SETTINGS: &'static [Setting] = &Setting::ALL;
    const DROP_PATH: Setting = Setting::DropFolder;

    fn parse(bytes: &[u8]) -> Self {
        Self::parse(bytes)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes()
    }

    fn get(&self, setting: Setting) -> String {
        self.get(setting)
    }

    fn set(&mut self, setting: Setting, value: &str) -> Result<(), Invalid> {
        self.set(setting, value)
    }

    fn problems(&self) -> Vec<Problem> {
        self.problems()
    }

    fn repair(&mut self, problem: &Problem) -> Option<String> {
        self.repair(problem)
    }

    fn first(board: &Board, folder: &BoardPath) -> Self {
        // A numbered sibling knows best, and its categories must be matched.
        if let Some((.., sibling)) = configs::read_all(board, folder).into_iter().next() {
            return sibling;
        }
        let guppy = configs::any::<GuppyConfig>(board);
        let home = configs::spitfire_homes(board).into_iter().next();
        let known = [
            (Setting::DropFolder, home.map(|home| format!("{}\\", home.trim_end_matches('\\')))),
            (Setting::SysopName, guppy.as_ref().map(GuppyConfig::sysop_name)),
            (Setting::BoardName, guppy.map(|guppy| guppy.get(guppy_config::Setting::BoardName))),
        ];
        configs::with_known(Self::default(), known)
    }

    fn file_name(node: Option<u8>) -> String {
        trivia_config::file_name(node)
    }

    fn command(node: Option<u8>) -> String {
        node.map_or_else(|| "TRIVIA".to_owned(), |node| format!("TRIVIA {node}"))
    }

    fn line(setting: Setting) -> usize {
        setting.line()
    }

    fn label(setting: Setting) -> &'static str {
        match setting {
            Setting::DropFolder => "Drop file folder",
            Setting::DropFile => "Drop file",
            Setting::Internal => "Internal flag",
            Setting::Key => "Registration key",
            Setting::GamesPerDay => "Games a day",
            Setting::MinutesPerGame => "Minutes a game",
            Setting::SysopName => "Sysop's name",
            Setting::BoardName => "Board's name",
            Setting::AnsiBulletin => "ANSI scores",
            Setting::AsciiBulletin => "ASCII scores",
        }
    }
}

/// Takes everything now in a folder's BSTRIVIA.ERR as seen, so that the doctor reports only later lines.
pub fn mark_errors_seen(board: &Board, log: &BoardPath) -> Result<Change, Refusal> {
    // DOS programs append over a final Ctrl-Z.
    let bytes = board.read(log)?;
    let length = bytes.strip_suffix(b"\x1A").unwrap_or(bytes).len();
    board.change_settings(format!("Marked the errors in {} as seen", log.name()), |settings| {
        settings.folder_mut(&log.parent()).errors_seen = Some(length);
    })
}

/// The lines of a BSTRIVIA.ERR that the sysop has not marked as seen, each with its number.
pub fn unseen_errors(board: &Board, log: &BoardPath) -> Vec<(usize, String)> {
    let bytes = board.bytes(log).map_or(&[][..], |bytes| bytes.as_slice());
    let marked = board.settings().folder(&log.parent()).and_then(|folder| folder.errors_seen);
    // A log shorter than the mark was deleted and begun again.
    let (seen, _) = marked.and_then(|length| bytes.split_at_checked(length)).unwrap_or_default();
    let seen_lines = memchr::memchr_iter(b'\n', seen).count();
    let new = cp437::decode(bytes.get(seen.len()..).unwrap_or_default()).replace('\x1A', "");
    let lines = (seen_lines + 1..).zip(new.lines().map(|line| line.trim().to_owned()));
    lines.filter(|(_, line)| !line.is_empty()).collect()
}
