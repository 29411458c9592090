//! PCBoard's events, as far as their batch files tell, and its bulletins. EVENT.DAT has the schedule, and is not read.

use std::collections::BTreeSet;

use doorwright_formats::pcboard::bulletin_paths;

use super::home::PcbHome;
use super::{PcBoard, list};
use crate::board::{Board, BoardPath, Change, Refusal, is_text};
use crate::software::batch_text::lines_of;
use crate::software::lists::rows;
use crate::software::{Bulletins, Event, Events, NightlyJob, Node, Start, batch_events};

const NO_EVENT: &str = "Doorwright found no event's batch file. In PCBSetup, under Event Setup, give the events a \
    folder of their own and add a daily one with its batch file. Or name a batch file that runs each night as the event.";

impl Events for PcBoard {
    fn event_files(&self, board: &Board) -> Vec<BoardPath> {
        [batch_files(board), bulletin_lists(board)].concat()
    }

    fn events(&self, board: &Board) -> Vec<Event> {
        let is_readable = |path: &BoardPath| board.bytes(path).is_some_and(|bytes| is_text(bytes));
        let files: Vec<_> = batch_files(board).into_iter().filter(is_readable).collect();
        let names: BTreeSet<_> = files.iter().filter_map(event_name).collect();
        let event = |name: &String| {
            let start = |node: &Node| {
                let named = |name: &String| files.iter().find(|file| file.dos_name() == *name);
                let file = named(&nodes_file(name, node.number)).or_else(|| named(name))?;
                // No manual says that an event is given PCBNODE.
                let node = Node { variable: None, ..node.clone().in_folder(node.drop_folder.as_ref()?) };
                let lines = list::ending_at_board(lines_of(board, file)?);
                Some(Start::of_script(board, &file.dos_name(), node, lines).written_in(file, 1))
            };
            let starts: Vec<_> = board.nodes().iter().filter_map(start).collect();
            let file = starts.first()?.written_at.clone()?.file;
            Some(Event::of_batch_file(name, file.clone(), lines_of(board, &file)?, starts))
        };
        names.iter().filter_map(event).collect()
    }

    /// Every node runs an event's file, unless it has one of its own. So the first is given one.
    fn add_job(&self, board: &Board, job: &NightlyJob, event: Option<&str>) -> Result<Change, Refusal> {
        let (mut change, id) = batch_events::choose(board, event, NO_EVENT)?;
        let events = self.events(board);
        if let Some(event) = events.iter().find(|event| event.id == id) {
            if let [first, _, ..] = event.starts.as_slice()
                && event.file.dos_name() == id
            {
                let own = board.path_for(&event.file.parent(), &nodes_file(&id, first.node.number));
                change = change.write(&own, board.read(&event.file)?.to_vec()).warn(format!(
                    "Node {} now runs {}, a copy of {id} with the maintenance added. Make later changes to both.",
                    first.node.number,
                    own.dos_name()
                ));
            }
            change = change
                .warn(format!("Check in PCBSetup's Event Setup that {id} is active and runs each night."));
        }
        let added = batch_events::add_to(&board.with(&change)?, job, &id)?;
        Ok(change.and(added))
    }
}

fn nodes_file(name: &str, node: u8) -> String {
    format!("{name}.{node:03}")
}

/// DAILY, for DAILY and DAILY.002.
fn event_name(file: &BoardPath) -> Option<String> {
    let name = file.dos_name();
    let (stem, ending) = name.split_once('.').unwrap_or((&name, "001"));
    (ending.len() == 3 && ending.bytes().all(|byte| byte.is_ascii_digit())).then(|| stem.to_owned())
}

/// Screens and lists have no ending either, so in a folder that holds those, a file must be named like an event.
fn batch_files(board: &Board) -> Vec<BoardPath> {
    let home = PcbHome::of(board);
    let stated = home.nodes.first().map(|(.., settings)| settings.event_folder.as_str());
    let Some(folder) = stated.filter(|text| !text.is_empty()).and_then(|text| home.locate(board, text))
    else {
        return Vec::new();
    };
    let is_shared = home.nodes.iter().any(|(_, own, _)| *own == folder)
        || ["GEN", "MAIN"].contains(&folder.dos_name().as_str())
        || home.lists.iter().any(|file| file.path.parent() == folder);
    let is_likely =
        |name: String| !is_shared || ["EVENT", "DAILY", "NIGHT", "MAINT"].iter().any(|it| name.contains(it));
    let rows = rows(&PcBoard, board);
    let doors: Vec<_> = rows.all.iter().filter_map(|row| home.locate(board, &row.command)).collect();
    let files = board.files_in(&folder).into_iter();
    files.filter(|file| event_name(file).is_some_and(is_likely) && !doors.contains(file)).collect()
}

fn bulletin_lists(board: &Board) -> Vec<BoardPath> {
    let home = PcbHome::of(board);
    let named = home.lists.iter().flat_map(|file| &file.conferences).map(|it| &it.bulletin_list);
    let lists: BTreeSet<_> =
        named.filter(|it| !it.is_empty()).filter_map(|it| home.locate(board, it)).collect();
    lists.into_iter().collect()
}

impl Bulletins for PcBoard {
    fn bulletins(&self, board: &Board) -> Vec<BoardPath> {
        let (home, lists) = (PcbHome::of(board), bulletin_lists(board));
        let named = lists.iter().filter_map(|list| board.bytes(list)).flat_map(|bytes| bulletin_paths(bytes));
        let with_colour = |name: String| {
            let coloured = home.locate(board, &format!("{name}G")).filter(|path| board.exists(path));
            home.locate(board, &name).into_iter().chain(coloured)
        };
        named.flat_map(with_colour).collect()
    }

    /// A G after its name marks the one in colour.
    fn new_bulletin(&self, board: &Board, stem: &str, is_coloured: bool) -> Option<BoardPath> {
        let name: String = stem.chars().take(7).chain(is_coloured.then_some('G')).collect();
        Some(board.path_for(&bulletin_lists(board).first()?.parent(), &name))
            .filter(|path| !board.exists(path))
    }

    fn offer_bulletin(&self, board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
        Ok(Change::default().warn(format!(
            "In PCBSetup, add {} to the conference's BLT.LST, and to its menu of bulletins. Leave out the G that \
             marks a file in colour.",
            board.display_path(path)
        )))
    }
}
