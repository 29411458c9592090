//! What the board and its sysop are called.

use doorwright_formats::dos::cp437;
use doorwright_formats::guppy::{self, GuppyConfig};
use doorwright_formats::trivia::config::{Setting, TriviaConfig};
use doorwright_formats::{DosPath, DosText};

use crate::board::diff::visible;
use crate::board::{Board, BoardPath, FileKind, Located};

/// The boards in the example configs of Big State Trivia's and Super Guppy's manuals.
const MANUALS_BOARDS: [&str; 2] = ["Lockhart BBS", "Twin Peaks BBS"];

impl Board {
    /// As its software or its doors' configs give it.
    pub fn stated_name(&self) -> Option<String> {
        self.stated(|[board, _]| board)
    }

    /// The stated name, or else its folder's.
    pub fn name(&self) -> String {
        self.stated_name().unwrap_or_else(|| visible(BoardPath::new(self.root()).name().trim()))
    }

    pub fn sysop_name(&self) -> Option<String> {
        self.stated(|[_, sysop]| sysop)
    }

    fn stated(&self, which: fn([String; 2]) -> String) -> Option<String> {
        let shown = |names| Some(visible(which(names).trim())).filter(|name| !name.is_empty());
        shown(self.software().names(self)).or_else(|| shown(self.names_in_configs()?))
    }

    /// The board's and the sysop's. Most doors come with a config that names another board, so only those of
    /// Big State Trivia and Super Guppy are read.
    fn names_in_configs(&self) -> Option<[String; 2]> {
        let configs = self.files_of(FileKind::TriviaConfig).chain(self.files_of(FileKind::GuppyConfig));
        configs.into_iter().find_map(|path| {
            let bytes = self.bytes(path)?;
            let [name, sysop] = if self.kind(path) == Some(FileKind::TriviaConfig) {
                let config = TriviaConfig::parse(bytes);
                [config.get(Setting::BoardName), config.get(Setting::SysopName)]
            } else {
                let config = GuppyConfig::parse(bytes);
                [config.get(guppy::Setting::BoardName), config.sysop_name()]
            };
            self.is_own_config(path, &DosText::parse(bytes), &name).then_some([name, sysop])
        })
    }

    /// A door comes with a config that names its author's board. The sysop's own has a drop path, in its
    /// first line, that leads somewhere, and is in a folder that the board's batch files know.
    fn is_own_config(&self, path: &BoardPath, text: &DosText, name: &str) -> bool {
        let drop_path = text.line(0).and_then(|line| line.trim().parse::<DosPath>().ok());
        let is_file = |path: &DosPath| path.name().contains('.');
        let drop_folder = drop_path.map(|path| if is_file(&path) { path.parent() } else { path });
        let leads_nowhere =
            drop_folder.is_none_or(|folder| matches!(self.locate(&folder), Located::Missing(_)));
        let folder = path.parent();
        let names_it = |batch: &BoardPath| {
            let text = self.bytes(batch).map(|bytes| cp437::decode(bytes).to_uppercase()).unwrap_or_default();
            batch.parent() == folder || text.contains(&format!("\\{}", folder.dos_name()))
        };
        let mut main = self.files_of(FileKind::MainBatch).peekable();
        let others = self.files_of(FileKind::Batch).filter(|batch| !batch.starts_with(&folder));
        let is_in_use = main.peek().is_none() || main.chain(others).any(names_it);
        !name.trim().is_empty() && !MANUALS_BOARDS.contains(&name.trim()) && !leads_nowhere && is_in_use
    }
}
