//! Super Guppy's configs. Their actions are those of [`configs`](super::configs).

use doorwright_formats::guppy_config::{self, GuppyConfig, Setting};
use doorwright_formats::trivia_config::{self, TriviaConfig};
use doorwright_formats::{Invalid, Problem};

use super::configs::{self, Config};
use crate::board::{Board, BoardPath, Program};

impl Config for GuppyConfig {
    type Setting = Setting;

    const PROGRAM: Program = Program::Guppy;
    /// A longer number would not leave an 8.3 name.
    const LAST_NODE: u8 = 99;
    const SETTINGS: &'static [Setting] = &Setting::ALL;
    const DROP_PATH: Setting = Setting::DropFile;

    fn parse(bytes: &[u8]) -> Self {
        Self::parse(bytes)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes()
    }

    fn get(&self, setting: Setting) -> String {
        self.get(setting)
    }

    /// Line 6 needs a line 5, so choosing ties spells out the default that a blank one stood for.
    fn set(&mut self, setting: Setting, value: &str) -> Result<(), Invalid> {
        if setting == Setting::Ties
            && !value.trim().is_empty()
            && self.get(Setting::BreakTheBank).trim().is_empty()
        {
            self.set(Setting::BreakTheBank, Setting::BreakTheBank.default_value())?;
        }
        self.set(setting, value)
    }

    fn problems(&self) -> Vec<Problem> {
        self.problems()
    }

    fn repair(&mut self, problem: &Problem) -> Option<String> {
        self.repair(problem)
    }

    fn first(board: &Board, folder: &BoardPath) -> Self {
        if let Some((.., sibling)) = configs::read_all(board, folder).into_iter().next() {
            return sibling;
        }
        let trivia = configs::any::<TriviaConfig>(board);
        let sysop = trivia.as_ref().map(|trivia| trivia.get(trivia_config::Setting::SysopName));
        let (first, last) = sysop.as_deref().and_then(|name| name.trim().split_once(' ')).unzip();
        let known = [
            (Setting::DropFile, board.dos_path(&folder.join("PCBOARD.SYS")).map(|path| path.to_string())),
            (Setting::BoardName, trivia.map(|trivia| trivia.get(trivia_config::Setting::BoardName))),
            (Setting::SysopFirstName, first.map(str::to_owned)),
            (Setting::SysopLastName, last.map(str::to_owned)),
        ];
        configs::with_known(Self::default(), known)
    }

    fn file_name(node: Option<u8>) -> String {
        guppy_config::file_name(node)
    }

    fn command(node: Option<u8>) -> String {
        format!("SUPERG {}", guppy_config::file_name(node))
    }

    fn line(setting: Setting) -> usize {
        setting.line()
    }

    fn label(setting: Setting) -> &'static str {
        match setting {
            Setting::DropFile => "PCBOARD.SYS",
            Setting::BoardName => "Board's name",
            Setting::SysopFirstName => "Sysop's first name",
            Setting::SysopLastName => "Sysop's last name",
            Setting::BreakTheBank => "Break the bank",
            Setting::Ties => "Ties",
        }
    }
}
