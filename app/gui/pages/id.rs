//! The list of pages: their names, groups, keys and help, and which files each edits.

use doorwright_formats::Category;
use doorwright_formats::trivia::config::category_line;
use egui::Key;
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::*;
use crate::board::{FileGroup, FileKind, Program};

/// The comment on each is what F1 says of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumMessage, IntoStaticStr, VariantArray)]
pub enum PageId {
    /// What to do next, and the files that were found on the board.
    Overview,
    /// The board's doors, with who may enter each and the commands that start it. On SPITFIRE a door's letter is its
    /// place in the list, so when doors move, SF.BAT changes with them.
    #[strum(to_string = "Doors")]
    DoorMenu,
    /// The board's screens, as a caller's terminal draws them. Correct it opens a plain one as text, and lets you
    /// type over the words of a coloured one.
    Screens,
    /// What is wrong on the board, checked again after every edit. A fix can be undone, and is written when you save.
    Problems,
    /// Every save, with what it changed. Restoring one is an ordinary edit: it can be undone, and is written when you
    /// save.
    Backups,
    /// Which folders are the DOS drives, how much room backups may take, and the window's look.
    Settings,
    /// The questions that callers have written, in UPLOAD.DAT. Approved ones join the bank when you save; rejected
    /// ones are kept and can be brought back.
    Uploads,
    /// The questions that callers are asked, in BSDATA.DAT.
    Questions,
    /// The sixteen subjects that callers choose from. Each name is written to every node's config.
    Categories,
    /// Big State Trivia's settings for each node.
    #[strum(to_string = "Setup")]
    TriviaSetup,
    /// How the bytes of the question files are arranged. That was never published, so Doorwright works it out from
    /// your own files and asks you to confirm it once.
    Layout,
    /// The config of the card game Super Guppy, one for each node.
    #[strum(to_string = "Super Guppy")]
    Guppy,
    /// POPHINT sources: topics hold questions, and questions hold answers that a player reveals one by one. Numbers
    /// and indentation are kept for you.
    Hints,
    /// The levels and constants of the calculator game Nibbles 68k. Paint a level and play it at once.
    Nibbles,
}

use PageId::*;

impl PageId {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub(in crate::gui) fn create(self) -> Box<dyn Page> {
        match self {
            Overview => Box::<overview::OverviewPage>::default(),
            DoorMenu => Box::<door_menu::DoorMenuPage>::default(),
            Guppy => Box::<guppy::GuppyPage>::default(),
            Nibbles => Box::<nibbles::NibblesPage>::default(),
            Hints => Box::<hints::HintsPage>::default(),
            TriviaSetup => Box::<trivia_setup::TriviaSetupPage>::default(),
            Categories => Box::<trivia_setup::CategoriesPage>::default(),
            Questions => Box::<questions::QuestionsPage>::default(),
            Uploads => Box::<uploads::UploadsPage>::default(),
            Layout => Box::<layout::LayoutPage>::default(),
            Problems => Box::<problems::ProblemsPage>::default(),
            Screens => Box::<screens::ScreensPage>::default(),
            Backups => Box::<backups::BackupsPage>::default(),
            Settings => Box::<settings::SettingsPage>::default(),
        }
    }

    /// The page on which `file` is edited.
    pub(in crate::gui) fn editing(board: &Board, file: &BoardPath) -> Self {
        match board.kind(file).or_else(|| FileKind::by_name(file)) {
            Some(FileKind::DoorMenu | FileKind::MainBatch | FileKind::Batch) => DoorMenu,
            Some(FileKind::TriviaConfig | FileKind::TriviaErrors) => TriviaSetup,
            Some(FileKind::Questions) => Questions,
            Some(FileKind::AppData) if *file == crate::board::InstalledFile::list_path() => DoorMenu,
            Some(FileKind::Uploads | FileKind::AppData) => Uploads,
            Some(FileKind::GuppyConfig) => Guppy,
            Some(FileKind::HintSource | FileKind::CompiledHints) => Hints,
            Some(FileKind::NibblesLevels | FileKind::NibblesSource) => Nibbles,
            Some(FileKind::Screen) => Screens,
            Some(FileKind::Settings) => Settings,
            Some(FileKind::Other) if board.drawn_lists().contains(file) => Screens,
            Some(FileKind::Other | FileKind::DoorKind) => DoorMenu,
            None if FileGroup::by_name(file) == FileGroup::Config => DoorMenu,
            _ => Overview,
        }
    }

    pub(in crate::gui) fn editing_line(board: &Board, file: &BoardPath, line: Option<usize>) -> Self {
        match Self::editing(board, file) {
            TriviaSetup if Category::all().any(|category| Some(category_line(category)) == line) => {
                Categories
            }
            page => page,
        }
    }

    /// Whether the board has what the page edits. The others are reached through the palette and Add a door.
    pub(in crate::gui) fn is_on(self, board: &Board) -> bool {
        let has = |program| !board.installs(program).is_empty();
        match self {
            Overview | DoorMenu | Screens | Problems | Backups | Settings => true,
            Uploads | Questions | Categories | TriviaSetup | Layout => has(Program::Trivia),
            Guppy => has(Program::Guppy),
            Nibbles => has(Program::Nibbles),
            Hints => {
                board.files_of(FileKind::HintSource).next().is_some()
                    || crate::games::hints::pophint_folder(board).is_some()
            }
        }
    }

    /// Its name under its group's.
    pub(in crate::gui) fn short_title(self) -> &'static str {
        if self == Guppy { "Setup" } else { self.title() }
    }

    pub fn title(self) -> &'static str {
        self.into()
    }

    pub(in crate::gui) fn group(self) -> &'static str {
        match self {
            Overview | DoorMenu | Screens | Problems | Backups | Settings => "",
            Uploads | Questions | Categories | TriviaSetup | Layout => "Big State Trivia",
            Guppy => "Super Guppy",
            Hints | Nibbles => "Workshop",
        }
    }

    /// The key that goes to the page with Ctrl.
    pub(in crate::gui) fn key(self) -> Option<Key> {
        Some(match self {
            Overview => Key::Num1,
            DoorMenu => Key::Num2,
            Screens => Key::Num3,
            Problems => Key::Num4,
            Backups => Key::Num5,
            Uploads => Key::Num6,
            Questions => Key::Num7,
            Categories => Key::Num8,
            Hints => Key::Num9,
            Settings => Key::Comma,
            TriviaSetup | Layout | Guppy | Nibbles => return None,
        })
    }

    /// The keys that only this page has, as F1 tells them.
    pub(in crate::gui) fn own_keys(self) -> Option<&'static str> {
        Some(match self {
            DoorMenu => "Alt-Up and Alt-Down move the selected door, and Delete removes it.",
            Hints => {
                "In the outline the arrows select, Enter edits and Delete deletes. Ctrl-Enter adds the next question or answer."
            }
            Questions => {
                "Up and Down pick a question, and with Shift several. Enter edits, Delete deletes, and Ctrl-N adds one."
            }
            Uploads => {
                "A approves, R rejects, E edits, and S skips. Each remedy's button shows its key. On the Rejected tab, B brings one back."
            }
            Nibbles => {
                "Alt-Up and Alt-Down move the selected level, and Delete deletes it. On the maze, the arrows move and Space flips a square."
            }
            _ => return None,
        })
    }

    /// What the page is for, as F1 tells it.
    pub(in crate::gui) fn about(self) -> String {
        self.get_documentation().unwrap_or_default().replace('\n', " ").trim().to_owned()
    }
}
