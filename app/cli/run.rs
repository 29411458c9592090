//! `run`.

use std::time::Duration;

use clap::Args;
use doorwright_formats::DosPath;

use super::preview::CallerOptions;
use super::session::{self, Target};
use super::{Failure, Outcome, Output};
use crate::board::disk::Preferences;
use crate::board::{Board, Refusal};
use crate::doors::test::{self, Diagnosis};
use crate::dosbox::{self, DosboxSettings, Ending, Folder, Plan, Report, Session};
use crate::simulation::{Key, PreviewContext};

#[derive(Args)]
pub(super) struct Run {
    #[command(flatten)]
    target: Target,
    /// The door's letter or code in the menu, or its folder
    letter: String,
    /// Keys to type whenever the door falls quiet, as in 'ab<Enter><Esc>'
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    keys: String,
    /// Let the door run for this many seconds. Without it, the run ends once the keys are typed and the door
    /// is quiet, or after 20 seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The node to call
    #[arg(long)]
    node: Option<u8>,
    /// Another DOS folder or file to copy; end it with ' /S' for its subfolders too
    #[arg(long, value_name = "FOLDER")]
    copy: Vec<Folder>,
    /// Another drop file to write, such as 'C:\GAME\DOOR.SYS'
    #[arg(long, value_name = "PATH")]
    drop_file: Vec<DosPath>,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    visit: CallerOptions,
}

/// `[--dosbox PROGRAM] [--fossil DRIVER]`.
#[derive(Args)]
pub(super) struct Programs {
    /// The DOSBox program to run, instead of the one in your settings or on the PATH
    #[arg(long, value_name = "PROGRAM")]
    dosbox: Option<String>,
    /// A FOSSIL driver to load in place of Doorwright's own: its DOS command, or a file of this machine
    #[arg(long, value_name = "DRIVER")]
    fossil: Option<String>,
}

impl Programs {
    pub fn setup(&self) -> DosboxSettings {
        let saved = DosboxSettings::load();
        DosboxSettings {
            program: self.dosbox.clone().unwrap_or(saved.program),
            fossil: self.fossil.clone().unwrap_or(saved.fossil),
        }
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("Give a number of seconds above 0.")
}

impl Run {
    pub fn run(self, out: &Output) -> Outcome {
        let keys = Key::parse_all(&self.keys).map_err(|unknown| Failure::WrongCall(unknown.to_string()))?;
        let board = session::open(&self.target.board)?.board;
        let node = self.target.node(&board, self.node)?;
        let context = PreviewContext {
            board: &board,
            caller: &self.visit.caller(),
            now: jiff::ZonedDateTime::now().datetime(),
            seed: 0,
        };
        let start = board.start_on(&super::door::door_name(&board, &self.letter)?, node.number)?;
        let mut plan = Plan::for_door(&context, &start).with_saved_folders(&board);
        let mut results = test::load_results(&Preferences::folder(), &board);
        results.retain(|result| result.title == plan.title);
        test::set_up_as_tested(&mut plan, &test::with_stale_marks(&board, results));
        eprintln!("Calling {} on node {}, on COM{}.", plan.title, node.number, plan.call.com_port);
        plan.folders.extend(self.copy);
        plan.drop_files.extend(self.drop_file);
        let session = Session::start(board.clone(), plan, self.programs.setup(), || {});
        let (screen, report) = dosbox::play_keys(&session, &keys, self.timeout).map_err(Refusal::from)?;
        self.visit.show(&screen, out)?;
        explain(&board, &report);
        if report.ending.is_failure() { Err(Failure::FoundErrors) } else { Ok(()) }
    }
}

fn explain(board: &Board, report: &Report) {
    report.notes().iter().for_each(|note| eprintln!("{note}"));
    eprintln!("{}", report.ending.explanation());
    Diagnosis::of_run(board, report).iter().for_each(|diagnosis| eprintln!("{}", diagnosis.message));
    let quote = |text: &str| text.lines().for_each(|line| eprintln!("  | {line}"));
    if report.ending != Ending::Returned {
        eprintln!("DOS's own screen:");
        quote(&report.evidence.recording.screen);
    }
    for file in &report.evidence.written {
        eprintln!("On the scratch copy, {}", file.summary());
        if file.is_log() {
            quote(&file.text().unwrap_or_default());
        }
    }
}
