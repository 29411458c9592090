//! The result of testing one door on one node.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};

use doorwright_formats::dos::batch::{Command, program_name};
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::{DosPath, Severity};
use serde::{Deserialize, Serialize};

use super::call::CallResult;
use super::{Cause, Repair, TestedDoor};
use crate::board::diff::count;
use crate::board::{Board, BoardPath};
use crate::doctor::Finding;
use crate::dosbox::{Driver, DropFiles, Evidence, FileAction, FileRequest, drop_file_kind, read_file};
use crate::screen::Screen;
use crate::software::spitfire::{SpitfireNode, existing_path};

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
    /// `None` if it works.
    pub fault: Option<Fault>,
    pub uses: Vec<Driver>,
    /// Those that it uses and the board does not load.
    pub needs: Vec<Driver>,
    /// What the test provided and the real board may not.
    pub warnings: Vec<String>,
    /// What was guessed, or left out of the copy.
    pub notes: Vec<String>,
    pub dos_screen: String,
    /// What it asked DOS for, a line each.
    pub requests: Vec<String>,
    /// Whether the door's files or commands have changed since.
    #[serde(skip)]
    pub is_stale: bool,
    first_screen: Vec<u8>,
    /// The files that the result depends on.
    files: BTreeSet<String>,
    fingerprint: String,
}

impl TestResult {
    pub(super) fn new(
        board: &Board,
        tested_door: &TestedDoor,
        call: CallResult,
        repair: Option<Repair>,
    ) -> Self {
        let is_pass = call.diagnosis.is_none();
        let fault = call.diagnosis.map(|diagnosis| Fault {
            is_about_drop_file: diagnosis.is_about_drop_file(),
            cause: diagnosis.cause,
            message: diagnosis.message,
            place: diagnosis.place,
            repair,
        });
        let (door, title, first_screen) =
            (tested_door.name.to_string(), tested_door.title.clone(), call.first_screen.to_bytes());
        let mut outcome = Self { door, title, node: call.node, fault, first_screen, ..Self::default() };
        if let Some(evidence) = call.evidence {
            (outcome.uses, outcome.needs) = (evidence.drivers_used(), evidence.needs());
            outcome.warnings = outcome.needs.iter().map(|driver| driver.warning()).collect();
            outcome.warnings.extend(drop_file_warning(board, &evidence).filter(|_| is_pass));
            let requests = &evidence.recording.requests;
            let last = requests.iter().skip(requests.len().saturating_sub(MOST_FILES));
            let started =
                evidence.recording.programs.iter().map(|program| format!("started: {}", program.path));
            outcome.requests = started.chain(last.map(FileRequest::summary)).collect();
            outcome.files = files_depended_on(&evidence);
            (outcome.notes, outcome.dos_screen) = (evidence.notes, evidence.recording.screen);
        }
        outcome.fingerprint = outcome.fingerprint_on(board, tested_door);
        outcome
    }

    pub fn is_of(&self, tested_door: &TestedDoor) -> bool {
        self.door == tested_door.name.to_string() && self.title == tested_door.title
    }

    pub fn works(&self) -> bool {
        self.fault.is_none()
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
        let first = self
            .fault
            .as_ref()
            .map_or("It shows a screen and reads the caller's keys.", |fault| &fault.message);
        [first].into_iter().chain(self.warnings.iter().map(String::as_str)).collect::<Vec<_>>().join(" ")
    }

    /// One line for a list or a mail.
    pub fn line(&self) -> String {
        let verdict = if self.works() { "works" } else { "fails" };
        let why = if self.works() && self.warnings.is_empty() {
            String::new()
        } else {
            format!(" {}", self.message())
        };
        format!("{} {}, node {}: {verdict}.{why}", self.door, self.title, self.node)
    }

    /// The fault as the doctor would list it.
    pub fn finding(&self, board: &Board) -> Option<Finding> {
        let fault = self.fault.as_ref()?;
        let on_menu = || {
            let node = SpitfireNode::numbered(board, self.node).ok()?;
            let line = node.menu.existing(self.door.parse().ok()?).ok()?.line;
            Some((node.menu_path, Some(line)))
        };
        let place = fault.place.clone().map(|(file, line)| (file, Some(line))).or_else(on_menu);
        let (file, line) = place.unwrap_or_else(|| (BoardPath::new(&self.door), None));
        let message = format!("{} failed its test on node {}. {}", self.title, self.node, fault.message);
        let finding = Finding::new(Severity::Error, "door-fails-test", &file, message).at(line);
        Some(match fault.repair.clone() {
            Some(repair) => {
                finding.with_fix(repair.label(), move |board| repair.change(board)).only_when_asked()
            }
            None => finding,
        })
    }

    pub(super) fn has_changed(&self, board: &Board, tested_door: &TestedDoor) -> bool {
        self.fingerprint != self.fingerprint_on(board, tested_door)
    }

    fn fingerprint_on(&self, board: &Board, tested_door: &TestedDoor) -> String {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        tested_door.plan(board, self.node).map(|plan| plan.commands()).ok().hash(&mut hasher);
        for file in &self.files {
            file.parse().ok().and_then(|path| read_file(board, &path)).hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }
}

/// Such as "21 tests: 20 passed, 1 failed".
pub fn tally(outcomes: &[TestResult]) -> String {
    let failing = outcomes.iter().filter(|outcome| !outcome.works()).count();
    format!("{}: {} passed, {failing} failed", count(outcomes.len(), "test"), outcomes.len() - failing)
}

fn is_rewritten(evidence: &Evidence, path: &DosPath) -> bool {
    let path = path.to_string();
    evidence.written.iter().any(|written| written.path == path)
}

/// The programs, batch files and whatever the door only reads. What it writes changes with every call.
fn files_depended_on(evidence: &Evidence) -> BTreeSet<String> {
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
    let asked = recording
        .requests
        .iter()
        .filter(|request| matches!(request.action, FileAction::Open | FileAction::Look));
    let is_kept = |path: &DosPath| drop_file_kind(path).is_none() && !is_rewritten(evidence, path);
    paths.extend(asked.map(|request| request.path.clone()).filter(is_kept).take(MOST_FILES));
    paths.iter().map(DosPath::to_string).collect()
}

/// Says so if the door read a drop file that the real board may not give it.
fn drop_file_warning(board: &Board, evidence: &Evidence) -> Option<String> {
    let (plan, requests) = (&evidence.plan, &evidence.recording.requests);
    let is_read = |request: &&FileRequest| request.action == FileAction::Open && !request.is_missing;
    let read = requests.iter().filter(is_read).find(|request| drop_file_kind(&request.path).is_some())?;
    let (path, name) = (&read.path, read.name());
    let is_converted =
        requests.iter().any(|request| request.action == FileAction::Create && request.path == *path);
    let is_on_board = existing_path(board, &plan.start).and_then(|home| board.find(&home, name)).is_some();
    if plan.drop_rule == DropFiles::WhereAsked {
        // If the commands copy the drop file, their source is the first of its name.
        let is_copied = plan.steps.iter().any(|step| matches!(step.command, Command::Internal("COPY", _)));
        let written =
            plan.drop_files.iter().find(|file| is_copied && file.names().last() == path.names().last());
        let path = written.unwrap_or(path);
        Some(format!("The door read {path}, which the test wrote. Set your board to write it there."))
    } else if !plan.drop_files.contains(path) && !is_rewritten(evidence, path) {
        Some(format!(
            "The door read an old copy of {path}, so it will get the wrong caller's name. Add a command \
             that copies the new drop file there."
        ))
    } else if drop_file_kind(path) != Some(Kind::SfDoors) && !is_converted && !is_on_board {
        Some(format!(
            "The door read {name}, which the test provided. Check that your version of SPITFIRE writes \
             that file."
        ))
    } else {
        None
    }
}
