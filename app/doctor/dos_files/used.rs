//! Which of a board's files its doors use. What lies in a download area is none of the doctor's business.

use std::collections::BTreeSet;

use doorwright_formats::{DosPath, cp437};

use crate::board::{Board, BoardPath, FileKind, Place, Program};

const TRIVIA_SCREENS: [&str; 3] = ["BSTITLE.", "BSMENU.", "BSHELP."];

pub(super) struct Used {
    /// The folders of SPITFIRE and of doors.
    pub folders: BTreeSet<BoardPath>,
    /// The text files that DOS programs read.
    pub files: Vec<BoardPath>,
}

impl Used {
    pub(super) fn on(board: &Board) -> Self {
        let words = main_batch_words(board);
        let named = named_places(board, &words);
        let installs =
            [Program::Spitfire, Program::Trivia, Program::Guppy].map(|program| board.installs(program));
        let mut folders: BTreeSet<_> = installs.into_iter().flatten().map(|install| install.folder).collect();
        folders.extend(named.iter().filter(|folder| holds_a_program(board, folder, &words)).cloned());
        let files = board.files().filter(|(path, kind)| match kind {
            FileKind::DoorMenu | FileKind::MainBatch | FileKind::TriviaConfig | FileKind::GuppyConfig => true,
            FileKind::Batch | FileKind::DoorList
                if folders.contains(&path.parent()) || named.contains(path) =>
            {
                true
            }
            FileKind::Batch => path.dos_name() == "SUPERG" || board.display_path(path) == r"C:\AUTOEXEC.BAT",
            FileKind::HintSource => !is_download_area(board, &path.parent()),
            FileKind::Screen => {
                folders.contains(&path.parent())
                    && TRIVIA_SCREENS.iter().any(|stem| path.dos_name().starts_with(stem))
            }
            _ => false,
        });
        Self { files: files.map(|(path, _)| path.clone()).collect(), folders }
    }
}

/// Every word of every SF.BAT, in capitals.
fn main_batch_words(board: &Board) -> BTreeSet<String> {
    let batches = board.files_of(FileKind::MainBatch).filter_map(|path| board.bytes(path));
    let text: String = batches.map(|bytes| cp437::decode(bytes) + "\n").collect();
    let text = text.to_ascii_uppercase().replace("CD\\", "CD \\");
    text.split(|c: char| c.is_whitespace() || "@=;<>".contains(c)).map(str::to_owned).collect()
}

fn named_places(board: &Board, words: &BTreeSet<String>) -> BTreeSet<BoardPath> {
    let paths = words.iter().filter_map(|word| word.parse().ok()).filter(DosPath::is_rooted);
    let found = paths.filter_map(|path| match board.locate(&path) {
        Place::Found(found) => Some(found),
        _ => None,
    });
    found.collect()
}

fn holds_a_program(board: &Board, folder: &BoardPath, words: &BTreeSet<String>) -> bool {
    board.entries(folder).unwrap_or_default().iter().any(|entry| match entry.dos_name.rsplit_once('.') {
        Some((stem, "EXE" | "COM" | "BAT")) => words.contains(stem) || words.contains(&entry.dos_name),
        _ => false,
    })
}

fn is_download_area(board: &Board, folder: &BoardPath) -> bool {
    ["FILES.BBS", "SFFILES.BBS"].iter().any(|list| board.find(folder, list).is_some())
}
