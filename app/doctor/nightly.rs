//! Doors whose maintenance never runs, or whose scores are no longer copied.

use std::collections::BTreeSet;

use doorwright_formats::Severity;
use doorwright_formats::dos::batch::{Batch, program_name};

use super::routes::Route;
use super::{Finding, RuleGroup};
use crate::board::{Board, FileKind};
use crate::doors::files::DoorFiles;
use crate::doors::upkeep::nightly::{self, Need};
use crate::doors::upkeep::{DoorPlace, scores};
use crate::software::{DoorId, Event, Place, Runner, Start, find_batch};

const RULE: &str = "maintenance-never-runs";
const SCORES_RULE: &str = "scores-not-copied";

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Nightly upkeep",
    rules: &[
        (RULE, "A door's kind or manual asks for maintenance each night, and no event runs it."),
        (
            SCORES_RULE,
            "A door's scores were copied to a bulletin until another DOS was chosen to run the door.",
        ),
    ],
    examine,
};

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    let (routes, mut seen) = (Route::all(board), BTreeSet::new());
    for (start, files) in routes.iter().filter_map(|route| Some((&route.start, route.door.as_ref()?))) {
        if seen.insert(&files.folder) {
            findings.extend(
                nightly::need(board, files).and_then(|need| finding(board, &routes, start, files, &need)),
            );
            findings.extend(scores_findings(board, start, files));
        }
    }
}

/// The first door in a folder, and where it is listed.
fn door_in(board: &Board, files: &DoorFiles) -> Option<(DoorId, Option<Place>)> {
    let mut doors = board.every_door().into_iter().map(|(door, _)| (door.id, door.listed_at));
    doors.find(|(id, _)| DoorPlace::of(board, id).is_ok_and(|its| its.folder == files.folder))
}

fn scores_findings(board: &Board, start: &Start, files: &DoorFiles) -> Vec<Finding> {
    let has_stored = board.settings().folder(&files.folder).is_some_and(|it| !it.bulletins.is_empty());
    if !board.software().about().has_launcher || !has_stored && start.runner != Runner::Launcher {
        return Vec::new();
    }
    let place = DoorPlace::in_folder(board, files.folder.clone(), start.clone());
    let idle = place.iter().flat_map(|place| scores::no_longer_copied(board, place));
    let findings = idle.filter_map(|copy| {
        let (id, listed) = door_in(board, files)?;
        let (Place { file, line }, to) = (listed?, board.display_path(&copy.bulletin));
        let message = format!(
            "{} of {} is not copied to {to}, because that was set up for another way of running the door.",
            copy.file.dos_name(),
            start.title
        );
        let finding = Finding::new(Severity::Warning, SCORES_RULE, &file, message).at(line);
        Some(match scores::copy_again(board, &id, &copy) {
            Ok(_) => finding
                .with_fix("Copy it after each call", move |board| scores::copy_again(board, &id, &copy))
                .only_when_asked(),
            Err(_) => finding,
        })
    });
    findings.collect()
}

fn finding(board: &Board, routes: &[Route], door: &Start, files: &DoorFiles, need: &Need) -> Option<Finding> {
    let (place, events) =
        (DoorPlace::in_folder(board, files.folder.clone(), door.clone()).ok()?, board.events());
    let (title, command) = (&door.title, &need.command);
    let runs_it = |start: &Start| {
        start.trace.steps.iter().any(|step| nightly::runs(board, step, &place, command, false))
    };
    // What a script does cannot be followed, so one that names the program or its folder is believed.
    let names_it = |event: &Event| {
        let text = event.commands.join(" ").to_ascii_uppercase();
        let program = program_name(command.split(' ').next().unwrap_or_default());
        let is_there = event.folder.as_ref() == Some(&files.folder);
        let is_named = text.contains(&program) && (is_there || program != "MAINT");
        event.starts.is_empty() && (is_named || text.contains(&files.folder.dos_name()))
    };
    let running: Vec<_> =
        events.iter().filter(|event| event.starts.iter().any(runs_it) || names_it(event)).collect();
    let runs_elsewhere = || running.is_empty() && routes.iter().any(|route| runs_it(&route.start));
    if running.iter().any(|event| event.schedule.is_daily()) || runs_elsewhere() {
        return None;
    }
    let reads_events = board.software().about().has_list;
    if !reads_events && any_batch_file_runs(board, &place, &runs_it) {
        return None;
    }
    let needs = match need.is_certain {
        true => format!("{title} needs {command} to run each night"),
        false => format!("The manual of {title} asks for {command} to run each night"),
    };
    let but = match running.first() {
        Some(Event { id, schedule, .. }) => {
            format!("but its event {id} does not ({}).", schedule.in_words().unwrap_or_default())
        }
        None if reads_events => {
            "and no event runs it. Add it under Nightly upkeep, or with `door maintenance`.".to_owned()
        }
        None => "and no batch file here runs it. Add it under Nightly upkeep, or with `door maintenance`."
            .to_owned(),
    };
    let (id, listed) = door_in(board, files)?;
    let severity = if reads_events { Severity::Warning } else { Severity::Note };
    let (file, line) = listed.map_or((files.folder.clone(), None), |place| (place.file, Some(place.line)));
    let finding = Finding::new(severity, RULE, &file, format!("{needs}, {but}")).at(line);
    let job =
        nightly::job(board, &id, command).ok().filter(|job| nightly::missing_program(board, job).is_none());
    Some(match job.filter(|job| need.is_certain && nightly::add(board, job, None).is_ok()) {
        // Something that Doorwright cannot see may run it, and twice a night does harm. So the sysop must ask.
        Some(job) => finding
            .with_fix(format!("Run {command} each night"), move |board| nightly::add(board, &job, None))
            .only_when_asked(),
        None => finding,
    })
}

/// Outside the door's own folder, whose samples nothing may run.
fn any_batch_file_runs(board: &Board, place: &DoorPlace, runs_it: &dyn Fn(&Start) -> bool) -> bool {
    board.files_of(FileKind::Batch).filter(|file| !file.starts_with(&place.folder)).any(|file| {
        let (Some(bytes), Some(folder)) = (board.bytes(file), board.dos_path(&file.parent())) else {
            return false;
        };
        let at = place.start.node.environment.clone().in_folder(&folder);
        let trace = Batch::parse(bytes).trace(at, &|at, name| find_batch(board, at, name));
        runs_it(&Start::of_trace("", place.start.node.clone(), trace))
    })
}
