//! Applying, undoing and redoing changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::change::Intents;
use super::document::next_revision;
use super::kind::{has_menu_and_batch, is_door_file};
use super::undo_step::{Destination, FileStep, SettledClash, Target};
use super::{Board, BoardPath, Bytes, Change, FileKind, FileMarks, FileVersions, Refusal};

/// Undo forgets its oldest steps beyond this many bytes.
const MEMORY_LIMIT: usize = 256 << 20;

/// The steps that led to a board's present state. All edits of a [`Board`] go through here.
#[derive(Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    pub(super) unsaved: Vec<UnsavedStep>,
    typing: Option<u64>,
    /// While door edits clash with the disk: the earlier bytes of the files that changed only on disk.
    pub(super) versions_before_clash: BTreeMap<BoardPath, Option<Bytes>>,
}

/// Something done since the last save.
#[derive(Debug, Clone)]
pub struct UnsavedStep {
    pub description: String,
    pub warnings: Vec<String>,
    pub(super) paths: Vec<BoardPath>,
    id: u64,
    /// The run of typing that made it.
    run: Option<u64>,
    pub(super) intents: Intents,
    /// Its files before and after, if it may have to be made again.
    pub(super) versions: Vec<FileVersions>,
    pub(super) marks: BTreeMap<BoardPath, FileMarks>,
}

struct Step {
    about: UnsavedStep,
    files: Vec<FileStep>,
}

impl History {
    /// Makes `change`. If it alters no byte, this returns `false` and adds no undo step.
    pub fn apply(&mut self, board: &mut Board, change: &Change) -> Result<bool, Refusal> {
        self.take_in(board, change);
        change.files().try_for_each(|(path, _)| board.check_writable(path, change))?;
        let altered = change.files().filter(|(path, bytes)| board.current(path).as_ref() != *bytes);
        let targets: Vec<_> = altered
            .map(|(path, bytes)| Target {
                path: path.clone(),
                bytes: bytes.cloned(),
                marks: change.marks_of(path),
            })
            .collect();
        if targets.is_empty() {
            return Ok(false);
        }
        let mut about = UnsavedStep {
            description: change.description().into(),
            warnings: change.warnings().into(),
            paths: change.files().map(|(path, _)| path.clone()).collect(),
            id: next_revision(),
            run: change.typing(),
            intents: change.intents.clone(),
            versions: Vec::new(),
            marks: change.marks.clone(),
        };
        let mut before = versions_of(board, &about.paths);
        let goes_on = change.typing().is_some() && change.typing() == self.typing;
        let earlier = self.undo.pop_if(|_| goes_on);
        let origins: Vec<_> = earlier
            .iter()
            .flat_map(|step| &step.files)
            .map(|file| (file.path.clone(), file.delta.apply(board.current(&file.path).as_ref())))
            .collect();
        let mut files = self.move_to(board, targets);
        for (path, origin) in origins {
            before.insert(path.clone(), origin.clone());
            files.retain(|file| file.path != path);
            files.push(FileStep::to(board, Target { path, bytes: origin, marks: None }));
        }
        if let Some(earlier) = self.unsaved.pop_if(|_| earlier.is_some()) {
            if !change.is_retyped() {
                about.intents = earlier.intents.then(about.intents);
            }
            about.paths = before.keys().cloned().collect();
        }
        self.note_unsaved(about.clone(), before, board);
        self.undo.push(Step { about, files });
        self.redo.clear();
        self.typing = change.typing();
        self.forget_oldest();
        Ok(true)
    }

    /// Makes a change to Doorwright's own records, without an undo step.
    pub fn record(&mut self, board: &mut Board, change: &Change) {
        for (path, bytes) in change.files() {
            if board.current(path).as_ref() != bytes && board.check_writable(path, change).is_ok() {
                for stack in [&mut self.undo, &mut self.redo] {
                    nearest_step(stack, path)
                        .into_iter()
                        .for_each(|file| file.note_record(board, bytes.cloned()));
                }
                self.remember_version(path, board.current(path));
                board.set_current(path, bytes.cloned(), None);
            }
        }
    }

    /// Takes back the last step and returns its description. What changed outside since then stays.
    pub fn undo(&mut self, board: &mut Board) -> Result<String, Refusal> {
        let step = self.undo.pop().ok_or_else(|| Refusal::new("There is nothing to undo."))?;
        let way_back = self.carry_out(board, step, |history| &mut history.undo)?;
        let description = way_back.about.description.clone();
        if self.unsaved.pop_if(|last| last.id == way_back.about.id).is_none() {
            let (description, intents) = (format!("Undid: {description}"), Intents::default());
            self.unsaved.push(UnsavedStep {
                description,
                intents,
                id: next_revision(),
                ..way_back.about.clone()
            });
        }
        self.redo.push(way_back);
        Ok(description)
    }

    pub fn redo(&mut self, board: &mut Board) -> Result<String, Refusal> {
        let step = self.redo.pop().ok_or_else(|| Refusal::new("There is nothing to redo."))?;
        let before = versions_of(board, &step.about.paths);
        let way_back = self.carry_out(board, step, |history| &mut history.redo)?;
        let description = way_back.about.description.clone();
        if self
            .unsaved
            .pop_if(|last| last.description.strip_prefix("Undid: ") == Some(&description))
            .is_none()
        {
            self.note_unsaved(way_back.about.clone(), before, board);
        }
        self.undo.push(way_back);
        Ok(description)
    }

    /// Whether the next step to undo is unsaved typing of this run. A change from outside splits a run in two.
    pub fn ends_in_typing(&self, run: u64) -> bool {
        let last = self.undo.last().zip(self.unsaved.last());
        last.is_some_and(|(step, unsaved)| step.about.id == unsaved.id && unsaved.run == Some(run))
    }

    pub fn next_undo(&self) -> Option<&str> {
        self.undo.last().map(|step| step.about.description.as_str())
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.redo.last().map(|step| step.about.description.as_str())
    }

    /// What was done since the last save, but for steps whose files are all back as they were.
    pub fn unsaved_steps(&self, board: &Board) -> impl Iterator<Item = &UnsavedStep> {
        self.unsaved.iter().filter(|step| step.paths.iter().any(|path| board.is_unsaved(path)))
    }

    /// A number to give [`mark_saved`](Self::mark_saved), so that steps made during a save stay unsaved.
    pub(super) fn steps_since_save(&self) -> usize {
        self.unsaved.len()
    }

    /// The unsaved steps in one line, as the name of a save.
    pub fn summary(&self, board: &Board) -> String {
        let is_of_questions = |step: &UnsavedStep| {
            use FileKind::{AppData, Questions, Uploads};
            step.paths
                .iter()
                .all(|path| matches!(FileKind::by_name(path), Some(Questions | Uploads | AppData)))
        };
        let (steps, mut descriptions) = (self.unsaved_steps(board).collect::<Vec<_>>(), Vec::new());
        // Twenty decided uploads must not crowd out the door that was removed after them.
        for run in steps.chunk_by(|one, next| is_of_questions(one) && is_of_questions(next)) {
            match run {
                [first, rest @ ..] if rest.len() > 2 => descriptions.push(format!(
                    "{}, and {} more changes to questions",
                    first.description,
                    rest.len()
                )),
                _ => descriptions.extend(run.iter().map(|step| step.description.clone())),
            }
        }
        descriptions.dedup();
        match descriptions.split_at_checked(3) {
            Some((first, rest)) if rest.len() > 1 => format!("{}; and {} more", first.join("; "), rest.len()),
            _ if descriptions.is_empty() => "Saved changes".to_owned(),
            _ => descriptions.join("; "),
        }
    }

    /// Notes that the first `steps` unsaved steps have reached the disk.
    pub(super) fn forget_saved(&mut self, steps: usize) {
        self.unsaved.drain(..steps.min(self.unsaved.len()));
        self.typing = None;
    }

    /// Drops unsaved steps that are about to be made again.
    pub(super) fn forget_steps(&mut self, steps: &[UnsavedStep]) {
        let is_kept = |id: u64| !steps.iter().any(|step| step.id == id);
        self.unsaved.retain(|step| is_kept(step.id));
        self.undo.retain(|step| is_kept(step.about.id));
        self.redo.clear();
        self.typing = None;
    }

    /// The unsaved door edits, and the later steps that build on their files.
    pub(super) fn steps_to_replay(&self) -> impl Iterator<Item = &UnsavedStep> {
        self.unsaved
            .iter()
            .skip_while(|step| step.intents.is_empty())
            .filter(|step| !step.versions.is_empty())
    }

    /// Whether a new step has to be made again along with the unsaved door edits.
    fn builds_on_door_edits(&self, step: &UnsavedStep) -> bool {
        let mut earlier = self.steps_to_replay().peekable();
        let follows_one = earlier.peek().is_some() && step.paths.iter().any(is_door_file);
        !step.intents.is_empty()
            || follows_one
            || earlier.any(|earlier| earlier.paths.iter().any(|path| step.paths.contains(path)))
    }

    fn note_unsaved(
        &mut self,
        mut step: UnsavedStep,
        before: BTreeMap<BoardPath, Option<Bytes>>,
        board: &Board,
    ) {
        if self.builds_on_door_edits(&step) {
            let versions = |(path, before)| FileVersions { after: board.current(&path), path, before };
            step.versions = before.into_iter().map(versions).collect();
        }
        self.unsaved.push(step);
    }

    /// Call before anything but a step alters a file. The next undo and redo steps of that file keep `version`,
    /// because their deltas apply only to it.
    pub(super) fn remember_version(&mut self, path: &BoardPath, version: Option<Bytes>) {
        remember_in_nearest_step(&mut self.undo, path, &version);
        remember_in_nearest_step(&mut self.redo, path, &version);
        self.typing = None;
    }

    /// Tells every step of a file that a clash in it has been settled.
    pub(super) fn remember_clash(&mut self, path: &BoardPath, clash: SettledClash) {
        let clash = Arc::new(clash);
        let files = self.undo.iter_mut().chain(&mut self.redo).flat_map(|step| &mut step.files);
        files.filter(|file| file.path == *path).for_each(|file| file.settled.push(clash.clone()));
    }

    /// Carries out `step` and returns the step that reverses it. On a refusal it goes back on its `stack`.
    fn carry_out(
        &mut self,
        board: &mut Board,
        step: Step,
        stack: impl Fn(&mut Self) -> &mut Vec<Step>,
    ) -> Result<Step, Refusal> {
        self.typing = None;
        let planned = match step.destinations(board) {
            Ok(planned) => planned,
            Err(refusal) => {
                stack(self).push(step);
                return Err(refusal);
            }
        };
        let mut targets = Vec::new();
        for (file, Destination { known, target, .. }) in step.files.into_iter().zip(planned) {
            if file.known_version.is_some() || known != target.bytes {
                remember_in_nearest_step(stack(self), &file.path, &known);
            }
            targets.push(target);
        }
        let files = self.move_to(board, targets);
        Ok(Step { about: step.about, files })
    }

    /// Gives files the bytes in `targets`, and returns the steps that reverse that.
    pub(super) fn move_to(&mut self, board: &mut Board, targets: Vec<Target>) -> Vec<FileStep> {
        let step = |Target { path, bytes, marks }| {
            // Whatever gives a file marks must be able to take it back, even if it is read-only by then.
            let earlier_marks = board.marks(&path).or(marks.map(|_| FileMarks::default()));
            let back = Target { bytes: board.current(&path), marks: earlier_marks, path: path.clone() };
            board.set_current(&path, bytes.clone(), marks);
            // Undoing the edit that clashed brings in the disk's version.
            if board.current(&path) != bytes {
                self.remember_version(&path, bytes);
            }
            FileStep::to(board, back)
        };
        targets.into_iter().map(step).collect()
    }

    fn forget_oldest(&mut self) {
        let mut held = 0;
        let fits = |step: &&Step| {
            held += step.files.iter().map(FileStep::size).sum::<usize>();
            held <= MEMORY_LIMIT
        };
        let kept = self.undo.iter().rev().take_while(fits).count().max(1);
        self.undo.drain(..self.undo.len().saturating_sub(kept));
    }
}

impl Step {
    fn destinations(&self, board: &Board) -> Result<Vec<Destination>, Refusal> {
        let planned = self.files.iter().map(|file| file.destination(board)).collect::<Result<Vec<_>, _>>();
        let is_changed_menu = |file: &&FileStep| {
            board.kind(&file.path) == Some(FileKind::DoorMenu) && file.has_changed_outside(board)
        };
        // One of the doors' files must not go over to the disk's version while another stays with the sysop's.
        let sides = planned.iter().flatten().filter(|to| is_door_file(&to.target.path));
        let sides: BTreeSet<_> = sides.filter_map(|to| to.is_disks).collect();
        match self
            .files
            .iter()
            .find(|file| is_changed_menu(file) || sides.len() > 1 && is_door_file(&file.path))
        {
            Some(menu) if has_menu_and_batch(self.files.iter().map(|file| &file.path)) => Err(Refusal::at(
                &menu.path,
                "This step cannot be undone or redone. The menu has since been changed outside Doorwright, \
                 so letters could end up running the wrong doors.",
            )),
            _ => planned,
        }
    }
}

fn versions_of(board: &Board, paths: &[BoardPath]) -> BTreeMap<BoardPath, Option<Bytes>> {
    paths.iter().map(|path| (path.clone(), board.current(path))).collect()
}

fn nearest_step<'a>(stack: &'a mut [Step], path: &BoardPath) -> Option<&'a mut FileStep> {
    stack.iter_mut().rev().flat_map(|step| &mut step.files).find(|file| file.path == *path)
}

fn remember_in_nearest_step(stack: &mut [Step], path: &BoardPath, version: &Option<Bytes>) {
    if let Some(file) = nearest_step(stack, path) {
        file.known_version.get_or_insert_with(|| version.clone());
    }
}
