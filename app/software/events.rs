//! What a board runs by the clock, and the bulletins that it shows.

use std::sync::Arc;

use doorwright_formats::DosPath;

use super::{DoorId, FindFile, Node, Occasion, Start, batch_events};
use crate::board::{Board, BoardPath, Change, Refusal};

/// When a new event runs: in the new day, and before most callers.
pub(super) const MINUTES_AFTER_MIDNIGHT: u16 = 5;

#[derive(Debug, Clone)]
pub struct Event {
    /// What `--event` takes: a label, a code, a name or a batch file.
    pub id: String,
    pub schedule: Schedule,
    /// As they are written.
    pub commands: Vec<String>,
    pub file: BoardPath,
    /// From 1. A binary file has none.
    pub line: Option<usize>,
    /// The folder in which it begins, if it is an entry of a list.
    pub folder: Option<BoardPath>,
    /// What DOS runs, on each node that may run it. Empty if DOS runs nothing.
    pub starts: Vec<Start>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Schedule {
    /// The board keeps it in a file that Doorwright does not read.
    Unknown,
    Off,
    /// It is a DOS program, on a board that runs none.
    WithoutDos,
    /// Minutes after midnight, on the days whose bits are set, from Sunday.
    At(u32, u8),
    /// Every so many minutes.
    Every(u32),
    /// On some dates, or when something happens.
    Sometimes,
}

/// A door's command that is to run once a night.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NightlyJob {
    pub door: DoorId,
    pub title: String,
    pub folder: BoardPath,
    pub dos_folder: DosPath,
    /// A line of a batch file, for the door's folder. A batch file has CALL in front and .BAT behind.
    pub command: String,
}

/// A package's timed events. What is given here suits one whose events are batch files.
pub trait Events {
    /// The files that hold its events and list its bulletins. They are read with its other files.
    fn event_files(&self, _board: &Board) -> Vec<BoardPath> {
        Vec::new()
    }

    fn events(&self, _board: &Board) -> Vec<Event> {
        Vec::new()
    }

    /// All that the node runs besides its doors.
    fn other_starts(&self, board: &Board, node: &Node) -> Vec<(Occasion, Start)> {
        let events = self.events(board).into_iter().filter(|event| event.schedule.is_on());
        let starts = events.flat_map(|event| event.starts).filter(|start| start.node.number == node.number);
        starts.map(|start| (Occasion::Event, start)).collect()
    }

    /// What the package's own installer would run each night for a door that is offered to install.
    fn installers_job(&self, _board: &Board, _file: FindFile<'_>) -> Option<String> {
        None
    }

    /// Whether an event runs one command, so that each job gets an event of its own.
    fn has_event_for_each_job(&self) -> bool {
        false
    }

    /// `event` names the one to add it to, or the one to make.
    fn add_job(&self, board: &Board, job: &NightlyJob, event: Option<&str>) -> Result<Change, Refusal> {
        let advice = "Doorwright cannot read this board's events. Name the batch file that your board runs each \
                      night, such as C:\\BBS\\NIGHTLY.BAT, as the event.";
        batch_events::add(board, job, event, advice)
    }

    /// For a package that [has an event for each job](Self::has_event_for_each_job).
    fn remove_event(&self, _board: &Board, event: &Event) -> Result<Change, Refusal> {
        Err(Refusal::at(&event.id, "Remove this event with the board's own setup program."))
    }
}

/// Where a package keeps the files that callers read as bulletins.
pub trait Bulletins {
    /// Those that exist, and those that its list names.
    fn bulletins(&self, _board: &Board) -> Vec<BoardPath> {
        Vec::new()
    }

    /// A name that no bulletin has, for scores in colour or in plain text.
    fn new_bulletin(&self, _board: &Board, _stem: &str, _is_coloured: bool) -> Option<BoardPath> {
        None
    }

    /// Has the board offer a new bulletin, or warns of what the sysop must do for that.
    fn offer_bulletin(&self, _board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
        Ok(Change::default().warn(format!("Add {} to your board's list of bulletins.", path.dos_name())))
    }

    /// Refuses a place that the DOS in which the board runs its doors does not have.
    fn check_reachable_by_dos(&self, _board: &Board, _bulletin: &DosPath) -> Result<(), Refusal> {
        Ok(())
    }
}

impl Schedule {
    pub fn is_on(self) -> bool {
        !matches!(self, Self::Off | Self::WithoutDos)
    }

    /// As far as is known.
    pub fn is_daily(self) -> bool {
        matches!(self, Self::Unknown | Self::At(_, 127) | Self::Every(1..=1440))
    }

    /// Such as "every day at 03:00".
    pub fn in_words(self) -> Option<String> {
        const DAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
        Some(match self {
            Self::Unknown => return None,
            Self::Off => "switched off".to_owned(),
            Self::WithoutDos => "never, because this board runs no DOS programs".to_owned(),
            Self::Sometimes | Self::At(_, 0) => "not every day".to_owned(),
            Self::Every(minutes) => format!("every {minutes} minutes"),
            Self::At(minutes, days) => {
                let named = DAYS.iter().enumerate().filter(|(day, _)| days >> day & 1 == 1);
                let named = named.map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
                let days = if days == 127 { "every day" } else { &named };
                format!("{days} at {:02}:{:02}", minutes / 60, minutes % 60)
            }
        })
    }
}

impl Board {
    /// The software's events, and then the batch files that the sysop has named as events.
    pub fn events(&self) -> Arc<Vec<Event>> {
        self.cached(|board| {
            board.software().events(board).into_iter().chain(batch_events::named(board)).collect()
        })
    }
}

/// The files of `folder` that are called BULLET, a number and an ending.
pub(super) fn numbered_bulletins(board: &Board, folder: &BoardPath) -> Vec<BoardPath> {
    let mut files: Vec<_> =
        board.files_in(folder).into_iter().filter_map(|it| Some((number(&it)?, it))).collect();
    files.sort();
    files.into_iter().map(|(_, path)| path).collect()
}

/// One more than the highest of those.
pub(super) fn next_bulletin_number(board: &Board, folder: &BoardPath) -> u32 {
    board.files_in(folder).iter().filter_map(number).max().map_or(1, |last| u32::from(last) + 1)
}

fn number(path: &BoardPath) -> Option<u16> {
    let name = path.dos_name();
    let (number, ending) = name.strip_prefix("BULLET")?.split_once('.')?;
    number.parse().ok().filter(|_| ["ANS", "ASC", "BBS", "CLR", "RIP"].contains(&ending))
}
