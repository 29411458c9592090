//! `door events`, `door maintenance` and `door nightly`.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::door_name;
use crate::board::diff::visible;
use crate::board::{Board, Refusal};
use crate::cli::run::Programs;
use crate::cli::session::{Saving, open};
use crate::cli::{Failure, Outcome, Output};
use crate::doors::launch::{LaunchRequest, run_nightly};
use crate::doors::upkeep::nightly_test::{self, JobTest, JobVerdict};
use crate::doors::upkeep::{DoorPlace, nightly};
use crate::software::{DoorId, Event};

#[derive(Args)]
pub(in crate::cli) struct Events {
    /// The board's folder
    board: PathBuf,
}

#[derive(Args)]
pub(in crate::cli) struct Maintenance {
    /// The board's folder
    board: PathBuf,
    /// The door, as `menu list` names it
    door: String,
    /// The command to run each night in the door's folder. Without it, the door's maintenance is listed
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// The event, as `door events` names it, or a batch file that the board runs each night
    #[arg(long, value_name = "E")]
    event: Option<String>,
    /// Take the door's maintenance out again: all of it, or what --run and --event name
    #[arg(long, conflicts_with_all = ["test", "no_test"])]
    remove: bool,
    /// Only test it under DOSBox: the command of --run, or else what the events run now
    #[arg(long, conflicts_with = "no_test")]
    test: bool,
    /// Stop `check` from asking for this door's maintenance, because it needs none or something else runs it
    #[arg(long, conflicts_with_all = ["run", "event", "remove", "test"])]
    no_reminder: bool,
    /// Do not test it first
    #[arg(long)]
    no_test: bool,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Args)]
pub(in crate::cli) struct Nightly {
    /// How long to wait for a caller to leave the door
    #[arg(long, value_name = "MINUTES", default_value_t = 60)]
    wait: u32,
    #[command(flatten)]
    programs: Programs,
    /// The board's folder
    board: PathBuf,
    /// The door, as `door launch` names it
    door: String,
    /// The DOS command, with its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

impl Events {
    pub fn run(self, out: &Output) -> Outcome {
        let board = open(&self.board)?.board;
        let events = board.events();
        if events.is_empty() {
            eprintln!("Doorwright found no event on this board.");
        }
        let value = |event: &Event| {
            let (when, file) = (event.schedule.in_words(), event.file.to_string());
            json!({"event": event.id, "when": when, "commands": event.commands, "file": file, "line": event.line})
        };
        let lines = |event: &Event| {
            let when = event.schedule.in_words();
            let when = when.unwrap_or_else(|| format!("in {}", board.display_path(&event.file)));
            let commands = event.commands.iter().filter(|line| !line.trim().is_empty());
            let commands: String = commands.map(|line| format!("\n    {}", line.trim())).collect();
            format!("{} ({when}){commands}", event.id)
        };
        out.results(&events.iter().map(value).collect::<Vec<_>>(), events.iter().map(lines))
    }
}

impl Maintenance {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = open(&self.board)?;
        let (board, event) = (opened.board.clone(), self.event.as_deref());
        let door = door_name(&board, &self.door)?;
        DoorPlace::of(&board, &door)?;
        let commands: Vec<_> = match (&self.run, self.test) {
            (None, true) => nightly::scheduled(&board, &door).into_iter().map(|job| job.command).collect(),
            (run, _) => run.iter().filter(|_| !self.remove).cloned().collect(),
        };
        if self.test && commands.is_empty() {
            let why = "No event runs maintenance for this door. Give the command with --run.";
            return Err(Refusal::new(why).into());
        }
        let jobs = commands.iter().map(|command| nightly::job(&board, &door, command));
        let jobs = jobs.collect::<Result<Vec<_>, _>>()?;
        let change = match jobs.first() {
            _ if self.no_reminder => Some(nightly::dismiss_need(&board, &door)?),
            _ if self.remove => Some(nightly::remove(&board, &door, self.run.as_deref(), event)?),
            Some(job) if !self.test => Some(nightly::add(&board, job, event)?),
            _ => None,
        };
        let is_new = change.as_ref().is_some_and(|change| change.files().next().is_some());
        let is_tested = self.test || is_new && !self.no_test && !self.saving.dry_run;
        let test =
            |job| tell(nightly_test::test(&board, job, &self.programs.setup(), &AtomicBool::new(false)));
        let tests: Vec<_> = jobs.iter().filter(|_| is_tested).map(test).collect();
        let failed = tests.iter().find(|test| matches!(test.verdict, JobVerdict::Fails(_)));
        match (&change, failed) {
            (Some(change), None) => self.saving.commit(&mut opened, change, out)?,
            (Some(_), Some(_)) => eprintln!("Nothing was changed. To add it all the same, pass --no-test."),
            (None, _) => {}
        }
        let (value, lines) = listing(&opened.board, &door, failed.or(tests.first()));
        out.results(&value, lines.into_iter().filter(|_| change.is_none() && !self.test))?;
        failed.map_or(Ok(()), |_| Err(Failure::FoundErrors))
    }
}

fn tell(test: JobTest) -> JobTest {
    let message = visible(test.verdict.message());
    match test.verdict {
        JobVerdict::Works(_) => eprintln!("{message}"),
        JobVerdict::Untested(_) => eprintln!("Warning: It was not tested. {message}"),
        JobVerdict::Fails(_) => {
            eprintln!("It failed its test. {message}");
            test.screen.lines().for_each(|line| eprintln!("  | {}", visible(line)));
        }
    }
    test
}

fn listing(board: &Board, door: &DoorId, test: Option<&JobTest>) -> (Value, Vec<String>) {
    let jobs = nightly::scheduled(board, door);
    let files = DoorPlace::of(board, door).ok().map(|place| place.files(board));
    let need = files.as_ref().and_then(|files| nightly::need(board, files)).map(|need| need.command);
    let mut lines: Vec<_> = jobs.iter().map(|job| format!("{}.", job.in_words())).collect();
    if lines.is_empty() {
        let need = need.as_ref().map(|command| format!(" It needs {command}.")).unwrap_or_default();
        lines.push(format!("No event runs maintenance for this door.{need}"));
        lines.extend(files.and_then(|files| files.kind?.nightly_help.clone()));
    }
    let job = |job: &nightly::Scheduled| json!({"event": job.event.id, "command": job.command, "when": job.event.schedule.in_words()});
    let test = test.map(|JobTest { verdict, .. }| {
        let cause = if let JobVerdict::Fails(diagnosis) = verdict { Some(diagnosis.cause) } else { None };
        json!({"verdict": verdict.name(), "cause": cause, "message": verdict.message()})
    });
    let jobs: Vec<_> = jobs.iter().map(job).collect();
    (json!({"letter": door.to_string(), "maintenance": jobs, "needs": need, "test": test}), lines)
}

impl Nightly {
    pub fn run(self) -> Outcome {
        let request = LaunchRequest {
            board: &self.board,
            door: &self.door,
            door_id: door_name,
            node: 1,
            has_strict_processor: false,
            drop_file: Path::new(""),
            setup: &self.programs.setup(),
        };
        let wait = Duration::from_secs(u64::from(self.wait) * 60);
        eprintln!("{}", visible(&run_nightly(&request, &self.command.join(" "), wait)?));
        Ok(())
    }
}
