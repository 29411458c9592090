//! The board packages, a folder each: how they list their doors and start them.
//!
//! The rest of the program sees only a [`Node`], a [`Door`] and its [`Start`], and asks for a [`DoorEdit`].

mod batch_events;
pub mod batch_text;
mod door;
mod edit;
mod events;
pub mod folders;
mod lists;
mod mystic;
mod names;
mod node;
mod pcboard;
mod programs;
mod screen_text;
pub mod spitfire;
mod start;
mod synchronet;

pub use batch_events::{JOB_BEGINS, JOB_ENDS, inserting};
pub use door::{Access, Door, DoorId, LevelRule, Place, Section, SecurityLevel};
pub use edit::{Declined, DoorEdit, NewDoor, Remedy, Scope};
pub use events::{Bulletins, Event, Events, NightlyJob, Schedule};
pub use node::Node;
pub use programs::{
    dos_folder, existing_path, find_batch, find_program, is_dos_tool, lacks_call, main_program,
    trace_autoexec,
};
pub use start::{Occasion, Runner, Start};

use std::path::PathBuf;

use doorwright_formats::Problem;
use doorwright_formats::display_codes::Dialect;

use crate::board::disk::OpenedBoard;
use crate::board::{Board, BoardPath, Change, Refusal, SoftwareFolders};

/// The first that is on a board is its software. A board with none of them has only [`folders::Folders`].
const PACKAGES: &[&dyn BoardSoftware] =
    &[&synchronet::Synchronet, &mystic::Mystic, &spitfire::Spitfire, &pcboard::PcBoard];

/// What is the same on every board of one package.
pub struct About {
    pub name: &'static str,
    /// Whether Doorwright reads and edits the board's own list of doors.
    pub has_list: bool,
    pub most_doors: Option<usize>,
    /// The heading over the doors' ids, such as "Key".
    pub id_heading: &'static str,
    /// What the package calls a [`Section`], such as "Conference".
    pub section_heading: &'static str,
    /// Whether it has access rules other than a comparison with the caller's level.
    pub has_written_rules: bool,
    /// Whether its doors can be started by `door launch`.
    pub has_launcher: bool,
    /// The codes that it obeys in any screen. SPITFIRE obeys its own only in .BBS and .CLR files.
    pub display_codes: Dialect,
    /// Shown with the fields of a door's form.
    pub title_help: &'static str,
    pub access_help: &'static str,
    pub commands_help: &'static str,
}

/// How a package's own installer would start a door.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownSetUp {
    pub title: String,
    /// They begin in the door's folder, and may hold `{node}`, `{drop_folder}` and `{door_folder}`.
    pub commands: Vec<String>,
    /// Its name on node 1.
    pub drop_file: String,
}

/// Gives the bytes of one of a door's files, by its name in capitals.
pub type FindFile<'a> = &'a dyn Fn(&str) -> Option<&'a [u8]>;

/// Reading, starting and editing a package's doors. Every [`lists::DoorLists`] has this already.
pub trait ListedDoors {
    /// Section by section, in the order that callers see. Nodes with the same home have the same doors.
    fn doors(&self, board: &Board, node: &Node) -> Result<Vec<Door>, Refusal>;

    fn listed_door(&self, board: &Board, id: &DoorId, node: &Node) -> Result<Option<Door>, Refusal> {
        Ok(self.doors(board, node)?.into_iter().find(|door| door.id == *id))
    }

    /// The door that a command's argument names.
    fn door_id(&self, board: &Board, text: &str) -> Result<DoorId, Refusal>;

    fn start(&self, board: &Board, door: &Door, node: &Node) -> Result<Start, Refusal>;

    /// Edits the list that `node` shows, and whatever must keep in step with it, as one change. The change should
    /// have an [intent](Change::with_intent).
    fn edit(&self, board: &Board, node: &Node, edit: &DoorEdit, scope: Scope) -> Result<Change, Declined>;
}

/// One board package. Its methods are called often, so what is slow to read belongs in [`Board::cached`].
pub trait BoardSoftware: ListedDoors + Events + Bulletins + Sync {
    fn about(&self) -> &'static About;

    /// Goes by the names of files, since those of [`own_files`](Self::own_files) may not be read yet.
    fn is_on(&self, board: &Board) -> bool;

    /// The files that hold its doors and settings. Those that exist are read, and then it is asked again.
    fn own_files(&self, _board: &Board) -> Vec<BoardPath> {
        Vec::new()
    }

    /// The folders that its doors see as drives, where the package says so. The sysop's own settings come first.
    fn drives(&self, _board: &Board) -> Vec<(char, PathBuf)> {
        Vec::new()
    }

    /// The folders that it makes when a caller needs them, so that nothing is wrong if they are not there.
    fn folders_made_for_calls(&self, _board: &Board) -> Vec<BoardPath> {
        Vec::new()
    }

    /// Whether it keeps a second caller out of a door that is added now.
    fn admits_one_at_a_time(&self, _board: &Board) -> bool {
        false
    }

    /// For a door that is added now, where the section's own layout sets a limit.
    fn longest_title(&self, _board: &Board, _section: Option<&str>) -> Option<usize> {
        None
    }

    /// Where its sysops usually put their doors' folders.
    fn doors_folder(&self, _board: &Board) -> Option<BoardPath> {
        None
    }

    /// For a door that is offered to install.
    fn known_set_up(&self, _board: &Board, _file: FindFile<'_>) -> Option<KnownSetUp> {
        None
    }

    /// At least one, in order of number.
    fn nodes(&self, board: &Board) -> Vec<Node>;

    fn node(&self, board: &Board, number: u8) -> Result<Node, Refusal> {
        let nodes = board.nodes();
        nodes.iter().find(|node| node.number == number).cloned().ok_or_else(|| {
            let choices: Vec<_> =
                nodes.iter().map(|node| format!("{} in {}", node.number, node.home)).collect();
            Refusal::new(format!("There is no node {number}. This board's nodes: {}.", choices.join(", ")))
        })
    }

    /// Empty where the doors stand in one list.
    fn sections(&self, _board: &Board) -> Vec<Section> {
        Vec::new()
    }

    /// The section that `--section` names, by its id or its title.
    fn section_id(&self, board: &Board, text: &str) -> Result<String, Refusal> {
        let sections = self.sections(board);
        let by = |name: fn(&Section) -> &str| {
            sections.iter().find(|it| name(it).eq_ignore_ascii_case(text.trim()))
        };
        by(|it| &it.id).or_else(|| by(|it| &it.title)).map(|section| section.id.clone()).ok_or_else(|| {
            let ids: Vec<_> = sections.iter().map(|section| section.id.as_str()).collect();
            let choices = if ids.is_empty() { "none".to_owned() } else { ids.join(", ") };
            Refusal::new(format!("There is no section {text}. This board's sections: {choices}."))
        })
    }

    /// The hand-drawn screens that list a section's doors.
    fn screens(&self, _board: &Board, _section: &str) -> Vec<BoardPath> {
        Vec::new()
    }

    /// What every save also writes, given the board's unsaved files.
    fn with_each_save(&self, _board: &Board) -> Change {
        Change::default()
    }

    /// What is wrong in its own files, for the doctor. The rules are `list-mistake` and `screen-stale`.
    fn problems(&self, _board: &Board) -> Vec<(BoardPath, Problem)> {
        Vec::new()
    }

    /// The board's and the sysop's, each empty unless its files say.
    fn names(&self, _board: &Board) -> [String; 2] {
        Default::default()
    }
}

impl Board {
    pub fn software(&self) -> &'static dyn BoardSoftware {
        *self.cached(|board| {
            PACKAGES.iter().copied().find(|package| package.is_on(board)).unwrap_or(&folders::Folders)
        })
    }

    /// Takes the drives from the software, after its files have been read.
    pub fn follow_software_drives(&mut self) {
        let software = self.software();
        let (drives, made_for_calls) = (software.drives(self), software.folders_made_for_calls(self));
        self.set_software_folders(SoftwareFolders { drives, made_for_calls });
    }

    /// The software's own files that have yet to be read.
    pub fn unread_software_files(&self) -> Vec<BoardPath> {
        let mut files = self.software().own_files(self);
        files.extend(self.software().event_files(self));
        files.retain(|path| self.kind(path).is_none() && self.exists(path));
        files
    }
}

impl OpenedBoard {
    /// Reads the software's own files. One of them may name the next.
    pub fn load_software_files(&mut self) {
        let mut tried = Vec::new();
        loop {
            self.board.follow_software_drives();
            let mut unread = self.board.unread_software_files();
            unread.retain(|path| !tried.contains(path));
            if unread.is_empty() {
                return;
            }
            self.load_all(&unread);
            tried.extend(unread);
        }
    }
}
