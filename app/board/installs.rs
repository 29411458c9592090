//! The folders in which a program is installed. A board may have several of each, or none.

use std::collections::BTreeSet;

use super::{Board, BoardPath, FileKind};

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
        let kinds = program
            .kinds()
            .iter()
            .filter(|kind| matches!(kind, FileKind::TriviaConfig | FileKind::GuppyConfig));
        let paths = kinds.flat_map(|kind| self.files_of(*kind)).filter(|path| path.parent() == folder);
        let node_of = |path: &BoardPath| path.name().replace(|c: char| !c.is_ascii_digit(), "").parse().ok();
        let mut configs: Vec<_> = paths.map(|path| (node_of(path), path.clone())).collect();
        configs.sort();
        configs.dedup_by_key(|(node, _)| *node);
        Install { folder, configs }
    }
}
