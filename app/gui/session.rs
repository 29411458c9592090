//! An open board in the window: its edits, its news from the disk, its findings and its drafts.

mod door_tests;
mod drafting;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use doorwright_formats::trivia::questions::QuestionFile;
use egui::Context;

use super::job::{self, Derived, Memo};
use super::widgets::said_once;
use crate::board::diff::FileDiff;
use crate::board::disk::drafts::Draft;
use crate::board::disk::{DiskEvent, Progress, SaveRequest, Saved, Worker, log::where_to_look};
use crate::board::{
    Board, BoardPath, BoardState, Change, FileKind, FileOutcome, FileVersions, History, Keep, Refusal,
};
use crate::doctor::{self, Finding};
use crate::words::count;
use door_tests::DoorTests;
use drafting::DraftKeeper;

/// After an edit of a file this large, checking and comparing wait for a pause, so that typing has the processor.
const LARGE_FILE: usize = 256 * 1024;
const PAUSE: Duration = Duration::from_millis(150);

pub(super) enum StopFor {
    Save(Refusal),
    Tidy,
}

pub(super) struct Session {
    pub board: Board,
    pub history: History,
    pub status: String,
    pub refusal: Option<Refusal>,
    /// What recovery did, until the sysop dismisses it.
    pub notes: Vec<String>,
    /// What went wrong in the background, until the sysop dismisses it.
    pub failures: Vec<String>,
    /// `Some` until the first scan has ended.
    pub scanning: Option<Progress>,
    pub saving: bool,
    /// Why the board has to be stopped for a save, until the sysop answers.
    pub must_stop: Option<StopFor>,
    /// Work that a crash left behind, until the sysop decides.
    pub left_behind: Option<Draft>,
    pub ctx: Context,
    door_tests: DoorTests,
    worker: Worker,
    followed: HashSet<BoardPath>,
    findings: Derived<(u64, u64), Arc<Vec<Finding>>>,
    diffs: Derived<u64, Arc<Vec<FileDiff>>>,
    live_warnings: Memo<u64, Vec<String>>,
    drafts: DraftKeeper,
    resting_until: Option<Instant>,
}

impl Session {
    /// `worker` has just opened `root`. Drafts are kept under `home`, if there is one.
    pub fn new(ctx: &Context, worker: Worker, root: PathBuf, home: Option<&Path>) -> Self {
        let drafts = home.map_or_else(DraftKeeper::default, |home| DraftKeeper::start(ctx, home, &root));
        Self {
            board: Board::empty(root),
            history: History::default(),
            status: String::new(),
            refusal: None,
            notes: Vec::new(),
            failures: Vec::new(),
            scanning: Some(Progress::default()),
            saving: false,
            must_stop: None,
            left_behind: None,
            ctx: ctx.clone(),
            door_tests: DoorTests::new(home),
            worker,
            followed: HashSet::new(),
            findings: Derived::default(),
            diffs: Derived::default(),
            live_warnings: Memo::default(),
            drafts,
            resting_until: None,
        }
    }

    /// Takes in what the disk has said since the last frame.
    pub fn catch_up(&mut self) {
        for event in self.worker.event().collect::<Vec<_>>() {
            match event {
                DiskEvent::Changed(update, progress) => {
                    let before = self.board.clone();
                    let outcomes = self.history.absorb(&mut self.board, update);
                    if self.scanning.is_none() {
                        self.report(&before, &outcomes);
                    }
                    self.scanning = progress;
                    self.board.follow_software_drives();
                    self.board.unread_software_files().iter().for_each(|path| self.follow(path));
                }
                DiskEvent::Note(note) => self.notes.push(note),
                DiskEvent::Saved(request, saved) => self.finish_save(&request, saved),
                DiskEvent::StoppedReading => {
                    self.scanning = None;
                    self.fail(format!(
                        "After an internal error, Doorwright has stopped reading the board. Save your edits, \
                         then open the board again. {}",
                        where_to_look()
                    ));
                }
                DiskEvent::Opened(_) => {}
            }
        }
        self.follow_door_tests();
        if job::take_panicked(&self.ctx) {
            self.fail(format!(
                "Some background work ended in an internal error, so lists such as Problems may be incomplete. \
                 Your edits are still here, and can be saved. {}",
                where_to_look()
            ));
        }
        self.left_behind = self.drafts.take_left_behind().or(self.left_behind.take());
        if let Err(refusal) = self.drafts.go_on(&self.ctx, &self.board, &self.history) {
            self.fail(format!(
                "Doorwright cannot keep a spare copy of your unsaved edits, so a crash would lose them. \
                 You can still save. {refusal}"
            ));
        }
    }

    /// Shows and logs something that went wrong in the background.
    pub fn fail(&mut self, message: String) {
        if !self.failures.contains(&message) {
            log::warn!("{message}");
            self.failures.push(message);
            self.ctx.request_repaint();
        }
    }

    /// Whether findings and diffs are waiting for a pause in the editing.
    pub fn is_resting(&self) -> bool {
        let wait = self.resting_until.and_then(|until| until.checked_duration_since(Instant::now()));
        wait.inspect(|wait| self.ctx.request_repaint_after(*wait)).is_some()
    }

    pub fn findings(&mut self) -> Arc<Vec<Finding>> {
        if !self.is_resting() {
            let (board, tests) = (self.board.clone(), Arc::clone(&self.door_tests.results));
            let key = (board.revision(), self.door_tests.revision);
            self.findings
                .get(&self.ctx, key, || move || Arc::new(doctor::examine_with_tests(&board, &tests)));
        }
        self.findings.latest().cloned().unwrap_or_default()
    }

    /// What saving would change.
    pub fn diffs(&mut self) -> Arc<Vec<FileDiff>> {
        if self.has_unsaved() && !self.is_resting() {
            self.diffs.of_board(&self.ctx, &self.board, |board| {
                Arc::new(diffs_of(board, board.unsaved_versions()))
            });
        }
        self.diffs.latest().filter(|_| self.has_unsaved()).cloned().unwrap_or_default()
    }

    pub fn has_unsaved(&self) -> bool {
        self.board.unsaved().next().is_some()
    }

    /// What the sysop should know before saving.
    pub fn warnings(&mut self) -> Vec<String> {
        let live = self.live_warnings.get(self.board.revision(), || {
            let refusal = self.board.versions_to_write(BoardState::Running).err();
            refusal.iter().map(Refusal::to_string).chain(self.board.live_warnings()).collect()
        });
        let of_steps = self.history.unsaved_steps(&self.board).flat_map(|step| &step.warnings);
        let mut seen = HashSet::new();
        said_once(&self.board, of_steps.chain(live.iter()).filter(|warning| seen.insert(*warning)))
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.status = message.into();
        self.ctx.request_repaint();
    }

    pub fn apply(&mut self, change: &Change) -> Result<(), Refusal> {
        if self.history.apply(&mut self.board, change)? {
            let is_large =
                change.files().any(|(_, bytes)| bytes.is_some_and(|bytes| bytes.len() > LARGE_FILE));
            self.resting_until = is_large.then(|| Instant::now() + PAUSE);
            self.edited(format!("{}. Ctrl-Z undoes it.", change.outcome()));
        }
        Ok(())
    }

    pub fn undo(&mut self) {
        let undone = self.history.undo(&mut self.board);
        self.conclude(undone.map(|step| format!("Undid: {step}.")));
    }

    pub fn undo_typing(&mut self, run: u64) {
        while self.history.ends_in_typing(run) && self.history.undo(&mut self.board).is_ok() {
            self.edited("What you typed cannot be saved, so the old value stays.".to_owned());
        }
    }

    pub fn redo(&mut self) {
        let redone = self.history.redo(&mut self.board);
        self.conclude(redone.map(|step| format!("Redid: {step}.")));
    }

    pub fn resolve(&mut self, path: &BoardPath, keep: Keep) {
        let resolved = self.history.resolve(&mut self.board, path, keep);
        self.conclude(resolved.map(|()| match keep {
            Keep::Mine => {
                format!("Kept your edit in {}. Saving keeps a backup of the disk's version.", path.name())
            }
            Keep::Disk => format!("Took the disk's edit in {}. Ctrl-Z brings yours back.", path.name()),
        }));
    }

    pub fn save(&mut self) {
        self.save_when(BoardState::Running);
    }

    pub fn save_when(&mut self, state: BoardState) {
        if self.has_unsaved() && !self.saving {
            let remembered = self.board.software().with_each_save(&self.board);
            self.history.record(&mut self.board, &remembered);
            self.worker.save(SaveRequest::new(&self.board, &self.history).when(state));
            (self.saving, self.refusal) = (true, None);
            self.say("Saving…");
        }
    }

    pub fn follow(&mut self, path: &BoardPath) {
        if self.followed.insert(path.clone()) {
            self.worker.follow(path.clone());
        }
    }

    /// The sysop has saved the work or let it go, so no draft of it is kept.
    pub fn close(self) {
        self.drafts.close(&self.ctx);
    }

    fn conclude(&mut self, outcome: Result<String, Refusal>) {
        match outcome {
            Ok(message) => self.edited(message),
            Err(refusal) => self.refusal = Some(refusal),
        }
    }

    fn edited(&mut self, message: String) {
        self.refusal = None;
        self.drafts.edited(&self.board, &self.history);
        self.say(message);
    }

    fn finish_save(&mut self, request: &SaveRequest, saved: Result<Saved, Refusal>) {
        self.saving = false;
        match saved {
            Ok(saved) => {
                request.mark_saved(&mut self.board, &mut self.history, &saved);
                self.notes.extend(saved.notes);
                self.edited(format!(
                    "Saved {}. The previous version is in Backups.",
                    count(request.files.len(), "file")
                ));
                self.drafts.hurry();
            }
            Err(refusal) if refusal.needs_stopped_board() => {
                self.say("Not saved.");
                self.must_stop = Some(StopFor::Save(refusal));
            }
            Err(refusal) => {
                log::warn!("Not saved. {refusal}");
                self.say("Not saved.");
                self.refusal = Some(Refusal::new(format!("Not saved. {refusal} Your edits are still here.")));
            }
        }
    }

    fn report(&mut self, before: &Board, outcomes: &[(BoardPath, FileOutcome)]) {
        let is_news = |(path, _): &&(BoardPath, FileOutcome)| {
            let just_asked_for = self.followed.contains(path) && before.kind(path).is_none();
            !just_asked_for && self.board.kind(path) != Some(FileKind::TriviaInUse)
        };
        let Some((path, outcome)) = outcomes.iter().rfind(is_news) else { return };
        let questions = |board: &Board| {
            let layout =
                board.settings().layout_of(path).filter(|_| board.kind(path) == Some(FileKind::Uploads))?;
            Some(QuestionFile::parse(board.saved_bytes(path)?, layout).without_holes().len())
        };
        let uploaded = questions(&self.board).unwrap_or(0).saturating_sub(questions(before).unwrap_or(0));
        let name = path.name();
        self.say(match outcome {
            FileOutcome::Clashed => format!("{name} changed on disk, in a place that you have edited."),
            _ if uploaded > 0 => format!(
                "A caller uploaded {} a moment ago. Your decisions are kept.",
                count(uploaded, "question")
            ),
            FileOutcome::Created => format!("{name} has appeared on disk."),
            FileOutcome::Changed => format!("{name} changed on disk and has been read again."),
            FileOutcome::Deleted => format!("{name} has gone from the disk."),
            FileOutcome::Merged => {
                format!("{name} changed on disk. Your unsaved edits have been carried over.")
            }
        });
    }
}

/// The edits in `files`, without the room and detours that a save adds to batch files.
pub(super) fn diffs_of(board: &Board, files: Vec<FileVersions>) -> Vec<FileDiff> {
    FileDiff::of_all(&files.into_iter().map(FileVersions::into_edited).collect::<Vec<_>>(), board.settings())
}
