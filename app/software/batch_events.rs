//! Events that are lines of a batch file: adding a job to one, and the batch files that the sysop names as events.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Environment, Step};

use super::batch_text::{batch_path, dos_file, go_to, lines_of};
use super::{Event, NightlyJob, Node, Place, Schedule, Start, existing_path};
use crate::board::{Board, BoardPath, Change, Located, Refusal};

/// The comments above and below a job's lines. The door's folder follows each.
pub const JOB_BEGINS: &str = "REM Nightly maintenance of ";
pub const JOB_ENDS: &str = "REM End of the maintenance of ";
/// A line that is traced to learn which nodes come to a place, and in which folder.
const PROBE: &str = "DW$PROBE";

pub(super) fn named(board: &Board) -> Vec<Event> {
    let Some(node) = board.nodes().first().cloned() else { return Vec::new() };
    let event = |text: &String| {
        let path: DosPath = text.parse().ok()?;
        let file = existing_path(board, &path)?;
        let lines = lines_of(board, &file)?;
        let node = node.clone().in_folder(&path.parent());
        let starts =
            vec![Start::of_script(board, &file.dos_name(), node, lines.clone()).written_in(&file, 1)];
        Some(Event::of_batch_file(text, file, lines, starts))
    };
    board.settings().event_files.iter().filter_map(event).collect()
}

impl Event {
    pub(super) fn of_batch_file(id: &str, file: BoardPath, lines: Vec<String>, starts: Vec<Start>) -> Self {
        let commands =
            Batch::parse(&dos_file(&lines).unwrap_or_default()).texts().map(str::to_owned).collect();
        let (id, schedule) = (id.to_owned(), Schedule::Unknown);
        Self { id, schedule, commands, file, line: Some(1), folder: None, starts }
    }

    /// The letter alone will do for EVENT_A.
    pub fn is_called(&self, name: &str) -> bool {
        let (id, name) = (self.id.to_ascii_uppercase(), name.trim().to_ascii_uppercase());
        let short = id.strip_prefix("EVENT").map(|rest| rest.trim_start_matches(['_', '-']));
        [Some(id.as_str()), short, id.rsplit('\\').next()].contains(&Some(name.trim_start_matches(':')))
    }
}

/// The event that `name` means, or the only one, with the change that makes a batch file an event.
pub(super) fn choose(board: &Board, name: Option<&str>, advice: &str) -> Result<(Change, String), Refusal> {
    let events = board.events();
    let ids = events.iter().map(|event| event.id.as_str()).collect::<Vec<_>>().join(", ");
    let meant: Vec<_> = events.iter().filter(|event| name.is_none_or(|name| event.is_called(name))).collect();
    match (meant.as_slice(), name) {
        ([only], _) => Ok((Change::default(), only.id.clone())),
        ([], Some(name)) if name.trim().to_ascii_uppercase().ends_with(".BAT") => name_file(board, name),
        ([], _) if events.is_empty() => Err(Refusal::new(advice)),
        ([], Some(name)) => {
            Err(Refusal::new(format!("There is no event {name}. This board's events: {ids}.")))
        }
        _ => {
            Err(Refusal::new(format!("This board has several events. Say which one runs each night: {ids}.")))
        }
    }
}

fn name_file(board: &Board, name: &str) -> Result<(Change, String), Refusal> {
    let path = DosPath::root('C').join(&name.trim().replace('/', "\\").parse()?);
    let path = batch_path(&path.to_string())?;
    let id = path.to_string();
    let change = board.change_settings("", |settings| settings.event_files.extend([id.clone()]))?;
    let is_known = board.settings().event_files.contains(&id);
    match board.locate(&path) {
        Located::Found(file) if board.nodes().iter().any(|node| node.batch_file.as_ref() == Some(&file)) => {
            Err(Refusal::at(file, "This file runs the board itself. Name one of its events."))
        }
        Located::Found(file) => {
            board.read(&file)?;
            let warning = format!("See that your board runs {id} once each night, on one node only.");
            Ok((if is_known { change } else { change.warn(warning) }, id))
        }
        Located::Missing(file) if existing_path(board, &path.parent()).is_some() => {
            let warning =
                format!("{id} is new, so nothing runs it yet. Have one node run it once each night.");
            Ok((change.write(&file, dos_file(&["@ECHO OFF".to_owned()])?).warn(warning), id))
        }
        _ => Err(Refusal::at(path.parent(), "This is not a folder of the board.")),
    }
}

/// `advice` is for a board that has no event.
pub(super) fn add(
    board: &Board,
    job: &NightlyJob,
    name: Option<&str>,
    advice: &str,
) -> Result<Change, Refusal> {
    let (named, id) = choose(board, name, advice)?;
    let added = add_to(&board.with(&named)?, job, &id)?;
    Ok(named.and(added))
}

/// As late in the event as every way comes by, on the first node that runs all of it.
pub(super) fn add_to(board: &Board, job: &NightlyJob, id: &str) -> Result<Change, Refusal> {
    let events = board.events();
    let starts = events.iter().filter(|event| event.id == id).flat_map(|event| &event.starts);
    let mut places: Vec<_> = starts.filter_map(|start| last_place(board, id, start)).collect();
    let file = places.first().map(|place| place.file.clone());
    places.retain(|place| Some(&place.file) == file.as_ref());
    let place = places.into_iter().rev().max_by_key(|place| place.line).ok_or_else(|| {
        Refusal::new(format!(
            "{id} has no place where a command is sure to run without disturbing the others. Add {} by hand, after \
             a CD to {}.",
            job.command, job.dos_folder
        ))
    })?;
    if let Some(other) = &place.also_reached_by {
        return Err(Refusal::new(format!(
            "{other} goes on into {id}, so the maintenance would run then too. Choose another event, or end {other} \
             with a GOTO."
        )));
    }
    let guard = match (&place.node.variable, place.is_shared) {
        (_, false) => String::new(),
        (Some(variable), true) => format!("IF \"{variable}\"==\"{}\" ", place.node.number),
        (None, true) => {
            return Err(Refusal::at(
                &place.file,
                "Several nodes run this file and nothing in it tells them apart, so each would run the maintenance.",
            ));
        }
    };
    let lines = job_lines(job, &guard, &place.environment).ok_or_else(|| {
        Refusal::new(format!(
            "Doorwright cannot tell which folder {id} is in at its end, so it could not go back there. End the \
             event with a CD to a full path."
        ))
    })?;
    let change = inserting(board, &place.file, place.line, &lines)?;
    Ok(match board.nodes().len() {
        1 => change,
        _ => change.warn(format!(
            "So that it runs only once, only node {0} runs it. Node {0} must have the event {id}.",
            place.node.number
        )),
    })
}

fn job_lines(job: &NightlyJob, guard: &str, before: &Environment) -> Option<Vec<String>> {
    let on_doors_drive = before.resolve(&format!("{}:", job.dos_folder.drive()?))?;
    let mut back = vec![on_doors_drive, before.folder()?];
    back.dedup();
    let mut lines = vec![format!("{JOB_BEGINS}{}", job.dos_folder)];
    lines.extend(go_to(&job.dos_folder));
    lines.push(format!("{guard}{}", job.command));
    lines.extend(back.iter().flat_map(|folder| go_to(&folder.in_capitals())));
    lines.push(format!("{JOB_ENDS}{}", job.dos_folder));
    Some(lines)
}

/// A place for a job.
struct JobPlace {
    file: BoardPath,
    /// Of the plain file, from 0.
    line: usize,
    node: Node,
    environment: Environment,
    /// Whether another node comes there too.
    is_shared: bool,
    also_reached_by: Option<String>,
}

fn last_place(board: &Board, id: &str, start: &Start) -> Option<JobPlace> {
    const MOST_TRIES: usize = 40;
    let Place { file, line } = start.written_at.as_ref()?;
    let batch = Batch::parse(board.bytes(file)?);
    let room = batch.room_from(batch.index_of(*line).unwrap_or(0), &start.node.environment);
    let probe_in = |start: &Start| -> Option<Step> {
        let is_it = |step: &&Step| matches!(&step.command, Command::Run { program, .. } if program == PROBE);
        start.trace.steps.iter().find(is_it).cloned()
    };
    room.iter().rev().take(MOST_TRIES).chain(room.first()).find_map(|&line| {
        let probed = board.with(&inserting(board, file, line, &[PROBE.to_owned()]).ok()?).ok()?;
        let events = probed.events();
        let (own, others): (Vec<_>, Vec<_>) = events.iter().partition(|event| event.id == id);
        let starts = own.iter().flat_map(|event| &event.starts);
        let reached: Vec<_> = starts.filter_map(|it| Some((it.node.number, probe_in(it)?))).collect();
        let (_, step) = reached.iter().find(|(node, _)| *node == start.node.number)?;
        let node = probed.node(start.node.number).ok()?;
        let doors = probed.doors(&node).into_iter().filter_map(|door| probed.start(&door, &node).ok());
        let others = others.iter().filter(|event| event.starts.iter().any(|it| probe_in(it).is_some()));
        let doors = doors.filter(|door| probe_in(door).is_some()).map(|door| door.title);
        Some(JobPlace {
            file: file.clone(),
            line,
            node: start.node.clone(),
            environment: step.environment.clone(),
            is_shared: reached.len() > 1,
            also_reached_by: others.map(|event| event.id.clone()).chain(doors).next(),
        })
    })
}

/// Adds lines to a batch file, above a line of its plain form that is counted from 0.
pub fn inserting(board: &Board, file: &BoardPath, line: usize, lines: &[String]) -> Result<Change, Refusal> {
    let bytes =
        Batch::parse(board.read(file)?).with_lines(line, lines).map_err(|why| Refusal::at(file, why))?;
    Ok(Change::default().write(file, bytes))
}
