//! The folders in which a program is installed. A board may have several of each, or none.

use std::collections::BTreeSet;

use doorwright_formats::dos::cp437;
use doorwright_formats::{DosPath, DosText};

use super::diff::visible;
use super::{Board, BoardPath, FileKind, Located};

/// The boards in the example configs of Big State Trivia's and Super Guppy's manuals.
const MANUALS_BOARDS: [&str; 2] = ["Lockhart BBS", "Twin Peaks BBS"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    Spitfire,
    Trivia,
    Guppy,
    Nibbles,
}

/// A folder that holds one program's files.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Install {
    pub folder: BoardPath,
    /// Its configs with their node numbers, in order; `None` is the config of a single-node board.
    pub configs: Vec<(Option<u8>, BoardPath)>,
}

impl Program {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spitfire => "SPITFIRE",
            Self::Trivia => "Big State Trivia",
            Self::Guppy => "Super Guppy",
            Self::Nibbles => "Nibbles",
        }
    }

    fn kinds(self) -> &'static [FileKind] {
        match self {
            Self::Spitfire => &[FileKind::DoorMenu, FileKind::MainBatch],
            Self::Trivia => &[FileKind::TriviaConfig, FileKind::Questions],
            Self::Guppy => &[FileKind::GuppyConfig],
            Self::Nibbles => &[FileKind::NibblesLevels, FileKind::NibblesSource],
        }
    }

    /// Files that mark the folder although Doorwright does not read them.
    fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Spitfire => &["SPITFIRE.EXE", "SFMAIN.MNU", "SFNODE.DAT"],
            Self::Trivia => &["BSED.EXE", "BSUSER.DAT"],
            Self::Guppy => &["SUPERG.EXE"],
            Self::Nibbles => &[],
        }
    }
}

impl Board {
    /// Every install of `program`, in order of path.
    pub fn installs(&self, program: Program) -> Vec<Install> {
        let files = self.files().filter(|(_, kind)| program.kinds().contains(kind));
        let mut folders: BTreeSet<_> = files.map(|(path, _)| path.parent()).collect();
        for (folder, entries) in self.folders.iter() {
            let holds =
                |mark: &&str| entries.binary_search_by(|entry| entry.dos_name.as_str().cmp(mark)).is_ok();
            if program.marks().iter().any(holds) {
                folders.insert(folder.clone());
            }
        }
        folders.into_iter().map(|folder| self.install(program, folder)).collect()
    }

    /// What `folder` holds of `program`, which may be nothing yet.
    pub fn install(&self, program: Program, folder: BoardPath) -> Install {
        let is_config = |kind| matches!(kind, FileKind::TriviaConfig | FileKind::GuppyConfig);
        let mut configs: Vec<_> = self
            .files()
            .filter(|(path, kind)| {
                is_config(*kind) && program.kinds().contains(kind) && path.parent() == folder
            })
            .map(|(path, _)| {
                (path.name().replace(|c: char| !c.is_ascii_digit(), "").parse().ok(), path.clone())
            })
            .collect();
        configs.sort();
        configs.dedup_by_key(|(node, _)| *node);
        Install { folder, configs }
    }

    /// The board's name as its doors' configs give it, or else its folder's.
    pub fn name(&self) -> String {
        let name_in = |kind, index| {
            let mut configs =
                self.files_of(kind).filter_map(|path| Some((path, DosText::parse(self.bytes(path)?))));
            configs.find_map(|(path, text)| {
                text.line(index).filter(|name| self.is_own_config(path, &text, name))
            })
        };
        let name = name_in(FileKind::TriviaConfig, 7).or_else(|| name_in(FileKind::GuppyConfig, 1));
        visible(name.unwrap_or_else(|| BoardPath::new(self.root()).name()).trim())
    }

    /// A door comes with a config that names its author's board. The sysop's own has a drop path, in its
    /// first line, that leads somewhere, and is in a folder that the board's batch files know.
    fn is_own_config(&self, path: &BoardPath, text: &DosText, name: &str) -> bool {
        let drop_path = text.line(0).and_then(|line| line.trim().parse::<DosPath>().ok());
        let is_file = |path: &DosPath| path.names().last().is_some_and(|name| name.contains('.'));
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
