//! Running a door's maintenance on the copy, with nobody at the keyboard.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::nightly;
use crate::board::{Board, Refusal};
use crate::doors::test::{Diagnosis, Unattended};
use crate::dosbox::{DosError, DosboxSettings, DropFiles, Evidence, Launch, LaunchEvent, POLL, Plan};
use crate::simulation::{Caller, PreviewContext};
use crate::software::NightlyJob;
use crate::words::count;

/// By DOS's clock.
const PATIENCE: Duration = Duration::from_secs(12);
const LONGEST_RUN: Duration = Duration::from_secs(300);

#[derive(Debug, Clone)]
pub struct JobTest {
    pub verdict: JobVerdict,
    /// DOS's screen at the end.
    pub screen: String,
}

#[derive(Debug, Clone)]
pub enum JobVerdict {
    /// With what it did.
    Works(String),
    Fails(Box<Diagnosis>),
    Untested(String),
}

impl JobVerdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Works(_) => "works",
            Self::Fails(_) => "fails",
            Self::Untested(_) => "untested",
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Works(message) | Self::Untested(message) => message,
            Self::Fails(diagnosis) => &diagnosis.message,
        }
    }
}

/// It blocks until the job has ended, or is stuck.
pub fn test(board: &Board, job: &NightlyJob, setup: &DosboxSettings, stop: &AtomicBool) -> JobTest {
    if let Some(message) = nightly::missing_program(board, job) {
        let verdict =
            JobVerdict::Fails(Box::new(Diagnosis::new(crate::doors::test::Cause::ProgramMissing, message)));
        return JobTest { verdict, screen: String::new() };
    }
    run(board, job, setup, stop).unwrap_or_else(|why| JobTest {
        verdict: JobVerdict::Untested(why.to_string()),
        screen: String::new(),
    })
}

fn run(
    board: &Board,
    job: &NightlyJob,
    setup: &DosboxSettings,
    stop: &AtomicBool,
) -> Result<JobTest, Refusal> {
    let now = jiff::ZonedDateTime::now().datetime();
    let context = PreviewContext { board, caller: &Caller::default(), now, seed: 0 };
    let mut plan = Plan::for_door(&context, &nightly::start(board, job)?);
    // An event has no caller.
    (plan.drop_files, plan.drop_rule) = (Vec::new(), DropFiles::AsTheBoardDoes);
    plan.folders.push(crate::dosbox::Folder { path: job.dos_folder.clone(), subfolders: true });
    let mut launch = Launch::start(board, plan, setup, stop)?;
    let (mut watch, mut is_stuck, began) = (Unattended::new(PATIENCE), false, Instant::now());
    while !launch.has_exited() && !is_stuck && began.elapsed() < LONGEST_RUN {
        std::thread::sleep(POLL);
        if stop.load(SeqCst) {
            return Err(DosError::Stopped.into());
        } else if launch.poll()?.iter().any(|event| matches!(event, LaunchEvent::Restarted)) {
            watch = Unattended::new(PATIENCE);
        }
        is_stuck = watch.is_stuck(launch.recording(), launch.time());
    }
    let evidence = launch.end()?;
    let verdict = match (&evidence.not_imitated, watch.diagnosis(board, &evidence)) {
        _ if !evidence.has_exited && !is_stuck => {
            JobVerdict::Untested("It was still at work after five minutes, when the test gave up.".to_owned())
        }
        (Some(line), _) => JobVerdict::Untested(format!("DOSBox cannot run the command {line}.")),
        (None, Some(diagnosis)) => JobVerdict::Fails(Box::new(diagnosis)),
        (None, None) => JobVerdict::Works(what_it_did(&evidence)),
    };
    Ok(JobTest { verdict, screen: evidence.recording.screen })
}

fn what_it_did(evidence: &Evidence) -> String {
    let names: Vec<_> = evidence.written.iter().map(|file| file.name()).collect();
    let changed = match names.len() {
        0 => "changed no file".to_owned(),
        1..=4 => format!("changed {}", names.join(", ")),
        many => format!("changed {}", count(many, "file")),
    };
    let code =
        evidence.recording.programs.first().and_then(|program| program.exit_code).filter(|code| *code > 0);
    let code = code.map(|code| format!(" Its errorlevel was {code}, which some programs use for a failure."));
    format!("On the copy, it ended by itself and {changed}.{}", code.unwrap_or_default())
}
