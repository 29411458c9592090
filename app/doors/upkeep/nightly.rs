//! A door's maintenance in the board's events: what it needs, where it runs, adding it and taking it out.

use doorwright_formats::dos::batch::{Command, Step, program_name};

use super::door_lines::{DoorPlace, Removal};
use crate::board::door_kinds::NODE;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doors::files::DoorFiles;
use crate::software::batch_text::{batch_path, dos_file};
use crate::software::{DoorId, Event, NightlyJob, Start, find_batch, find_program, is_dos_tool};

/// A command that a door must have run each night.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Need {
    pub command: String,
    /// Whether the door's kind says so. Otherwise it was read from its manual.
    pub is_certain: bool,
}

/// A command of the door's in an event.
#[derive(Debug, Clone)]
pub struct Scheduled {
    pub event: Event,
    pub command: String,
}

/// `None` too once the sysop has [dismissed](dismiss_need) it.
pub fn need(board: &Board, door: &DoorFiles) -> Option<Need> {
    let of_kind = door.kind.as_ref().and_then(|kind| kind.nightly.clone());
    let stored = board.settings().folder(&door.folder).and_then(|settings| settings.nightly.clone());
    let is_certain = of_kind.is_some();
    match stored.as_deref() {
        Some("") => None,
        _ => of_kind.or(stored).map(|command| Need { command, is_certain }),
    }
}

/// Remembers what a door's manual asks for, because the doctor does not read manuals.
pub fn remember_need(board: &Board, folder: &BoardPath, command: &str) -> Result<Change, Refusal> {
    let (folder, command) = (folder.clone(), command.to_owned());
    let change =
        board.change_settings("", |settings| settings.folder_mut(&folder).nightly = Some(command.clone()))?;
    Ok(change.with_intent(move |board| remember_need(board, &folder, &command)))
}

/// For a manual that was misread, or maintenance that something runs unseen.
pub fn dismiss_need(board: &Board, door: &DoorId) -> Result<Change, Refusal> {
    let place = DoorPlace::of(board, door)?;
    let description = format!("Stopped the reminder of the maintenance of {}", place.start.title);
    Ok(remember_need(board, &place.folder, "")?.described(description))
}

/// What the board's events run of this door's.
pub fn scheduled(board: &Board, door: &DoorId) -> Vec<Scheduled> {
    let Ok(place) = DoorPlace::of(board, door) else { return Vec::new() };
    let mut all = Vec::new();
    for event in board.events().iter() {
        let steps = event.starts.iter().flat_map(|start| place.jobs_in(board, start));
        let mut commands = Vec::<String>::new();
        for command in steps.map(|step| in_words(&step.command)) {
            commands.extend((!commands.contains(&command)).then_some(command));
        }
        if commands.is_empty() && event.folder.as_ref() == Some(&place.folder) {
            commands.push(event.commands.join(" | "));
        }
        all.extend(commands.into_iter().map(|command| Scheduled { event: event.clone(), command }));
    }
    all
}

fn in_words(command: &Command) -> String {
    let Command::Run { program, arguments, .. } = command else { return String::new() };
    format!("{program} {}", arguments.join(" ")).trim_end().to_owned()
}

/// What the sysop typed, as a job for an event.
pub fn job(board: &Board, door: &DoorId, typed: &str) -> Result<NightlyJob, Refusal> {
    let place = DoorPlace::of(board, door)?;
    let typed = typed.trim().replace(NODE, &place.start.node.number.to_string());
    dos_file(std::slice::from_ref(&typed))?;
    let (Command::Run { program, .. }, ("" | "@", text)) =
        (Command::of_line(&typed), Command::split_line(&typed))
    else {
        return Err(Refusal::new(
            "Give the program or batch file that does the maintenance, with its arguments, such as MAINT /A.",
        ));
    };
    let dos_folder = batch_path(&place.dos_folder.to_string())?;
    let here = place.start.node.environment.clone().in_folder(&dos_folder);
    let has_ending = program.to_ascii_uppercase().ends_with(".BAT");
    let command = match has_ending || find_batch(board, &here, &program).is_some() {
        true => {
            let text =
                text.get(..5).filter(|word| word.eq_ignore_ascii_case("CALL ")).map_or(text, |_| &text[5..]);
            let rest = text.split_once(&program).map_or("", |(_, rest)| rest);
            format!("CALL {program}{}{rest}", if has_ending { "" } else { ".BAT" })
        }
        false => text.to_owned(),
    };
    Ok(NightlyJob { door: door.clone(), title: place.start.title, folder: place.folder, dos_folder, command })
}

/// The job by itself, as the door's first node would run it.
pub fn start(board: &Board, job: &NightlyJob) -> Result<Start, Refusal> {
    let door = DoorPlace::of(board, &job.door)?.start;
    let mut node = door.node;
    node.environment = node.environment.in_folder(&job.dos_folder);
    let start = Start::of_script(board, &job.title, node, vec![job.command.clone()]);
    Ok(Start { runner: door.runner, drivers_from: door.drivers_from, earlier: door.earlier, ..start })
}

/// Why DOS would not find the job's program.
pub fn missing_program(board: &Board, job: &NightlyJob) -> Option<String> {
    let Command::Run { program, .. } = Command::of_line(&job.command) else { return None };
    let is_there = is_dos_tool(&program_name(&program))
        || find_program(board, &start(board, job).ok()?.node.environment, &program).is_some();
    let program = program.to_ascii_uppercase();
    (!is_there)
        .then(|| format!("DOS cannot find the program {program} in {} or on the PATH.", job.dos_folder))
}

/// Whether a step runs this command of the door's. With `has_same_arguments` false, it may have more.
pub fn runs(board: &Board, step: &Step, place: &DoorPlace, command: &str, has_same_arguments: bool) -> bool {
    let (Command::Run { program, arguments, .. }, Command::Run { program: wanted, arguments: needed, .. }) =
        (&step.command, Command::of_line(command))
    else {
        return false;
    };
    let has = |needed: &String| arguments.iter().any(|given| given.eq_ignore_ascii_case(needed));
    program_name(program) == program_name(&wanted)
        && needed.iter().all(has)
        && (!has_same_arguments || arguments.len() == needed.len())
        && (place.holds_program(board, step) || step.environment.folder().as_ref() == Some(&place.dos_folder))
}

/// Has `job` run once a night. If an event runs it already, nothing changes.
pub fn add(board: &Board, job: &NightlyJob, event: Option<&str>) -> Result<Change, Refusal> {
    let place = DoorPlace::of(board, &job.door)?;
    let command = job.command.trim_start_matches("CALL ");
    let running = |board: &Board| {
        let runs_it =
            |start: &Start| start.trace.steps.iter().any(|step| runs(board, step, &place, command, true));
        board.events().iter().find(|event| event.starts.iter().any(runs_it)).cloned()
    };
    let change = match running(board) {
        Some(running) => {
            let when = running.schedule.in_words().map(|when| format!(" ({when})")).unwrap_or_default();
            let said = format!("{}{when} has {command} already", running.id);
            if !running.schedule.is_daily() {
                return Err(Refusal::new(format!(
                    "{said}. Change its schedule with the board's own setup, or take it out first."
                )));
            }
            return Ok(Change::new(&said).warn(format!("{said}, so it was not added a second time.")));
        }
        None => board.software().add_job(board, job, event)?,
    };
    let added = running(&board.with(&change)?).ok_or_else(|| {
        Refusal::new(format!(
            "Doorwright could not confirm that the event would run {command}, so it added nothing."
        ))
    })?;
    let when = added.schedule.in_words().map(|when| format!(", {when}")).unwrap_or_default();
    let change = missing_program(board, job).into_iter().fold(change, Change::warn);
    let (job, event) = (job.clone(), event.map(str::to_owned));
    Ok(change
        .described(format!("Put {command} for {} in the event {}{when}", job.title, added.id))
        .with_intent(move |board| add(board, &job, event.as_deref())))
}

/// Takes out the door's maintenance: all of it, or only one command, or only that of one event.
pub fn remove(
    board: &Board,
    door: &DoorId,
    command: Option<&str>,
    event: Option<&str>,
) -> Result<Change, Refusal> {
    let place = DoorPlace::of(board, door)?;
    let (mut change, mut lines, mut ids) = (Change::default(), Removal::default(), Vec::new());
    for own in board.events().iter().filter(|own| event.is_none_or(|name| own.is_called(name))) {
        let is_meant = |step: &&Step| command.is_none_or(|command| runs(board, step, &place, command, true));
        let jobs: Vec<_> = (own.starts.iter())
            .flat_map(|start| {
                place.jobs_in(board, start).into_iter().filter(is_meant).map(move |step| (start, step))
            })
            .collect();
        let is_whole = own.folder.as_ref() == Some(&place.folder)
            && command.is_none_or(|command| own.commands.join(" | ") == command);
        let is_entry = |(start, step): &(&Start, &Step)| start.batch_file_of(board, step).is_none();
        if is_whole || jobs.iter().any(is_entry) {
            let removed = board.software().remove_event(&board.with(&change)?, own)?;
            change = change.and(removed);
        } else if jobs.is_empty() {
            continue;
        } else {
            jobs.iter().for_each(|(start, step)| lines.add_job(board, start, step));
        }
        ids.push(own.id.clone());
    }
    let title = &place.start.title;
    if ids.is_empty() {
        return Ok(Change::new(format!("No event runs such maintenance for {title}")));
    }
    let (door, command, event) = (door.clone(), command.map(str::to_owned), event.map(str::to_owned));
    Ok(change
        .and(lines.change(board)?)
        .described(format!("Took the maintenance of {title} out of {}", ids.join(" and ")))
        .with_intent(move |board| remove(board, &door, command.as_deref(), event.as_deref())))
}

impl Scheduled {
    /// Such as "EXTERN runs in EVENT_A".
    pub fn in_words(&self) -> String {
        let Self { event, command } = self;
        let when = event.schedule.in_words().map(|when| format!(", {when}")).unwrap_or_default();
        let verb = if event.schedule.is_on() { "runs" } else { "is" };
        format!("{command} {verb} in {}{when}", event.id)
    }
}
