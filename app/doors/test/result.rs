//! The result of testing one door on one node.

use std::collections::BTreeSet;
use std::hash::Hash;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Command, program_name};
use serde::{Deserialize, Serialize};

use super::diagnosis::is_read_only;
use super::{Cause, Judgement, Repair, TestedDoor, Verdict, suspects};
use crate::board::{Board, BoardPath};
use crate::dosbox::{Driver, Evidence, FileAction, FileRequest, drop_file_kind, read_file};
use crate::screen::Screen;
use crate::words::count;

const MOST_FILES: usize = 300;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fault {
    pub cause: Cause,
    pub message: String,
    pub is_about_drop_file: bool,
    /// The file and line to correct.
    pub place: Option<(BoardPath, usize)>,
    /// With it, the door worked on the copy.
    pub repair: Option<Repair>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestResult {
    /// Its letter, or its folder.
    pub door: String,
    pub title: String,
    pub node: u8,
    /// `None` if it works, or is untested.
    pub fault: Option<Fault>,
    /// Why DOSBox could not judge it.
    pub untested: Option<String>,
    /// Whether a second node cannot be in it at the same time.
    pub admits_only_one: bool,
    pub uses: Vec<Driver>,
    /// Those without which it does worse, and which the board does not load.
    pub needs: Vec<Driver>,
    /// What may go wrong on the real board.
    pub warnings: Vec<String>,
    /// What was guessed or left out of the copy, and what else is worth knowing.
    pub notes: Vec<String>,
    /// The COM port and the processor with which it was judged.
    pub hardware: Option<(u8, crate::board::Processor)>,
    pub dos_screen: String,
    /// What it asked DOS for, a line each.
    pub requests: Vec<String>,
    /// Whether the door's files or commands have changed since, or it is a shallow pass.
    #[serde(skip)]
    pub is_stale: bool,
    first_screen: Vec<u8>,
    /// The files that the result depends on.
    files: BTreeSet<String>,
    fingerprint: String,
}

impl TestResult {
    pub(in crate::doors) fn new(
        board: &Board,
        tested_door: &TestedDoor,
        call: Judgement,
        repair: Option<Repair>,
    ) -> Self {
        let (diagnosis, untested) = match call.verdict {
            Verdict::Works => (None, None),
            Verdict::Fails(diagnosis) => (Some(*diagnosis), None),
            Verdict::Untested(reason) => (None, Some(reason)),
        };
        let fault = diagnosis.map(|diagnosis| Fault {
            is_about_drop_file: diagnosis.is_about_drop_file(),
            cause: diagnosis.cause,
            message: diagnosis.message,
            place: diagnosis.place,
            repair,
        });
        let mut outcome = Self {
            door: tested_door.name.to_string(),
            title: tested_door.title.clone(),
            node: call.node,
            fault,
            untested,
            admits_only_one: call.admits_only_one,
            needs: call.needs,
            warnings: call.warnings,
            notes: call.notes,
            first_screen: call.first_screen.to_bytes(),
            ..Self::default()
        };
        if let Some(evidence) = call.evidence {
            outcome.hardware = Some((evidence.plan.call.com_port, evidence.plan.processor));
            outcome.uses = evidence.drivers_used();
            let requests = &evidence.recording.requests;
            let last = requests.iter().skip(requests.len().saturating_sub(MOST_FILES));
            let started =
                evidence.recording.programs.iter().map(|program| format!("started: {}", program.path));
            outcome.requests = started.chain(last.map(FileRequest::summary)).collect();
            outcome.files = files_depended_on(board, &evidence);
            outcome.dos_screen = evidence.recording.screen;
        }
        outcome.fingerprint = super::fingerprint::of_door(&outcome.inputs(board, tested_door));
        outcome
    }

    pub fn is_of(&self, tested_door: &TestedDoor) -> bool {
        self.door == tested_door.name.to_string() && self.title == tested_door.title
    }

    pub fn works(&self) -> bool {
        self.fault.is_none() && self.untested.is_none()
    }

    /// Release 59c87f2 passed any door that showed a screen and read one key.
    pub fn is_shallow_pass(&self) -> bool {
        self.works() && super::fingerprint::is_of_release_59c87f2(&self.fingerprint)
    }

    pub fn fails(&self) -> bool {
        self.fault.is_some()
    }

    /// Scripts depend on these words.
    pub fn verdict(&self) -> &'static str {
        match self.untested {
            _ if self.fails() => "fails",
            Some(_) => "untested",
            None => "works",
        }
    }

    pub fn repair(&self) -> Option<&Repair> {
        self.fault.as_ref()?.repair.as_ref()
    }

    /// What the caller saw first; `None` if that was nothing.
    pub fn first_screen(&self) -> Option<Screen> {
        Some(Screen::from_bytes(&self.first_screen)).filter(|screen| screen.visible_glyphs() > 0)
    }

    /// The fault, or that there is none, and then the warnings.
    pub fn message(&self) -> String {
        let first = self.fault.as_ref().map(|fault| &fault.message).or(self.untested.as_ref());
        let first = first.map_or("It shows a screen, and callers can play.", String::as_str);
        [first].into_iter().chain(self.warnings.iter().map(String::as_str)).collect::<Vec<_>>().join(" ")
    }

    /// One line for a list or a mail.
    pub fn line(&self) -> String {
        let verdict = self.verdict();
        let why = if self.works() && self.warnings.is_empty() {
            String::new()
        } else {
            format!(" {}", self.message())
        };
        let notes: String = self.notes.iter().map(|note| format!(" Note: {note}")).collect();
        format!("{} {}, node {}: {verdict}.{why}{notes}", self.door, self.title, self.node)
    }

    pub(super) fn has_changed(&self, board: &Board, tested_door: &TestedDoor) -> bool {
        !super::fingerprint::matches(&self.fingerprint, &self.inputs(board, tested_door))
    }

    /// The door's commands and files as they are now.
    fn inputs(
        &self,
        board: &Board,
        tested_door: &TestedDoor,
    ) -> (impl Serialize + Hash + use<>, Vec<Option<crate::board::Bytes>>) {
        let files = self.files.iter().map(|file| file.parse().ok().and_then(|path| read_file(board, &path)));
        let plan = tested_door.plan(board, self.node).ok();
        // Two causes are mended without a change to any of those files' bytes.
        let more = match self.fault.as_ref().map(|fault| fault.cause) {
            Some(Cause::ReadOnlyFile) => {
                let paths = self.files.iter().filter_map(|file| file.parse().ok());
                Some(paths.filter(|path| is_read_only(board, path)).count().to_string())
            }
            Some(Cause::RefusesCaller) => plan.as_ref().map(|plan| {
                let call = &plan.call;
                format!("{} {} {}", call.baud, call.security, i16::try_from(call.seconds_left).is_ok())
            }),
            _ => None,
        };
        let more = more.map(|text| Some(text.into_bytes().into()));
        (plan.map(|plan| plan.commands()), files.chain(more).collect())
    }
}

/// Such as "21 tests: 20 passed, 1 failed".
pub fn tally(outcomes: &[TestResult]) -> String {
    let with = |verdict| outcomes.iter().filter(|outcome| outcome.verdict() == verdict).count();
    let untested =
        if with("untested") > 0 { format!(", {} untested", with("untested")) } else { String::new() };
    format!("{}: {} passed, {} failed{untested}", count(outcomes.len(), "test"), with("works"), with("fails"))
}

/// The programs, batch files and whatever the door only reads. What it writes changes with every call.
fn files_depended_on(board: &Board, evidence: &Evidence) -> BTreeSet<String> {
    let recording = &evidence.recording;
    let mut paths: Vec<_> = recording.programs.iter().map(|program| program.path.clone()).collect();
    for step in &evidence.plan.steps {
        paths.extend(step.file.clone());
        if let Command::Run { program, .. } = &step.command {
            let names = ["COM", "EXE", "BAT"].map(|ending| format!("{}.{ending}", program_name(program)));
            let folder = step.environment.resolve(program).map(|path| path.parent());
            paths.extend(names.iter().filter_map(|name| Some(folder.as_ref()?.join(&name.parse().ok()?))));
        }
    }
    let requests = recording.requests.iter();
    let asked = requests
        .filter(|request| request.is_denied || matches!(request.action, FileAction::Open | FileAction::Look));
    let is_rewritten = |path: &DosPath| evidence.written.iter().any(|file| file.path == path.to_string());
    let is_kept = |path: &DosPath| drop_file_kind(path).is_none() && !is_rewritten(path);
    paths.extend(asked.map(|request| request.path.clone()).filter(is_kept).take(MOST_FILES));
    let tested = suspects::tested_by_batch(board, evidence).into_iter().map(|suspect| suspect.path);
    paths.extend(tested.filter(is_kept));
    let start_up = [r"C:\CONFIG.SYS", r"C:\AUTOEXEC.BAT"].map(str::to_owned);
    paths.iter().map(DosPath::to_string).chain(start_up).collect()
}
