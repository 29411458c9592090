//! SPITFIRE's timed events, which are blocks of SF.BAT, and its bulletins.

use super::{Spitfire, SpitfireNode};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::software::events::{next_bulletin_number, numbered_bulletins};
use crate::software::{Bulletins, Event, Events, NightlyJob, Node, Occasion, Schedule, Start, batch_events};

const NO_EVENT: &str = "SF.BAT has no block for a timed event. Schedule a nightly event in SPITFIRE, and look up its \
    errorlevel in SPITFIRE's manual. Then give SF.BAT an IF ERRORLEVEL line for it, which goes to a block with a \
    label such as EVENT_A. If something else runs a batch file each night, name that file as the event instead.";

impl Events for Spitfire {
    /// Blocks of several nodes that have one label are one event.
    fn events(&self, board: &Board) -> Vec<Event> {
        let mut events = Vec::<Event>::new();
        for own in SpitfireNode::all(board) {
            for (level, block) in own.wiring.iter().flat_map(|wiring| wiring.events()) {
                let start = Start::of_trace(&block.label, own.node.clone(), own.trace(board, level))
                    .written_in(&own.batch_path, block.line);
                match events.iter_mut().find(|event| event.id.eq_ignore_ascii_case(&block.label)) {
                    Some(event) => event.starts.push(start),
                    None => events.push(Event {
                        id: block.label.to_ascii_uppercase(),
                        schedule: Schedule::Unknown,
                        commands: block.commands,
                        file: own.batch_path.clone(),
                        line: Some(block.line),
                        folder: None,
                        starts: vec![start],
                    }),
                }
            }
        }
        events
    }

    fn other_starts(&self, board: &Board, node: &Node) -> Vec<(Occasion, Start)> {
        SpitfireNode::of(board, node).other_starts(board, node)
    }

    fn add_job(&self, board: &Board, job: &NightlyJob, event: Option<&str>) -> Result<Change, Refusal> {
        let nodes = SpitfireNode::all(board);
        let wiring = nodes.first().map(|node| node.wiring.as_ref());
        let advice = wiring.and_then(Result::err).map_or(NO_EVENT.to_owned(), Refusal::to_string);
        let by_level = wiring.and_then(Result::ok).and_then(|wiring| {
            wiring.events().into_iter().find(|(level, _)| event.map(str::trim) == Some(&level.to_string()))
        });
        let name = by_level.as_ref().map(|(_, block)| block.label.as_str()).or(event);
        let change = batch_events::add(board, job, name, &advice)?;
        Ok(match name.is_some_and(|name| name.contains('.')) {
            true => change,
            false => change.warn(
                "Doorwright cannot read SPITFIRE's schedule. Check there that this event runs each night.",
            ),
        })
    }
}

impl SpitfireNode {
    fn other_starts(&self, board: &Board, node: &Node) -> Vec<(Occasion, Start)> {
        let in_file = |file: &BoardPath, trace| {
            Start::of_trace(&file.dos_name(), node.clone(), trace).written_in(file, 1)
        };
        let mut starts = Vec::new();
        if let Ok(wiring) = &self.wiring {
            let doors = self.menu.doors().iter().filter(|door| wiring.block(door.letter).is_some());
            let of_doors: Vec<_> = doors.filter_map(|door| wiring.errorlevel(door.letter)).collect();
            for level in wiring.errorlevels().into_iter().filter(|level| !of_doors.contains(level)) {
                starts.push((Occasion::Event, in_file(&self.batch_path, self.trace(board, level))));
            }
            starts.push((Occasion::StartUp, in_file(&self.batch_path, self.start_up.clone())));
        }
        let menus = self.trace_menu_batches(board).into_iter();
        starts.extend(menus.map(|(file, trace)| (Occasion::OtherMenu, in_file(&file, trace))));
        starts
    }
}

impl Bulletins for Spitfire {
    fn bulletins(&self, board: &Board) -> Vec<BoardPath> {
        let nodes = board.nodes();
        let mut folders: Vec<_> = nodes.iter().filter_map(|node| node.display_folder.as_ref()).collect();
        folders.dedup();
        folders.into_iter().flat_map(|folder| numbered_bulletins(board, folder)).collect()
    }

    fn new_bulletin(&self, board: &Board, _stem: &str, is_coloured: bool) -> Option<BoardPath> {
        let folder = board.nodes().first()?.display_folder.clone()?;
        let ending = if is_coloured { "CLR" } else { "BBS" };
        Some(board.path_for(&folder, &format!("BULLET{}.{ending}", next_bulletin_number(board, &folder))))
    }

    fn offer_bulletin(&self, board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
        let name = path.dos_name();
        let change = Change::default().warn(format!("Add {name} to the screen that lists your bulletins."));
        let plain = name.strip_suffix(".CLR").map(|stem| format!("{stem}.BBS"));
        Ok(match plain.filter(|plain| board.find(&path.parent(), plain).is_none()) {
            Some(plain) => {
                change.warn(format!("Callers without ANSI need the scores in plain text, as {plain}."))
            }
            None => change,
        })
    }
}
