//! Applying, undoing and redoing changes.

use std::collections::BTreeMap;

use super::change::Intents;
use super::delta::Delta;
use super::document::next_revision;
use super::kind::{has_menu_and_batch, is_door_file};
use super::{Board, BoardPath, Bytes, Change, FileKind, FileVersions, Refusal};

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
    pub(super) intents: Intents,
    /// Its files before and after, if it may have to be made again.
    pub(super) versions: Vec<FileVersions>,
}

struct Step {
    about: UnsavedStep,
    files: Vec<FileStep>,
}

pub(super) struct FileStep {
    path: BoardPath,
    delta: Delta,
    /// The version that `delta` starts from, once a change from outside has replaced it.
    known_version: Option<Option<Bytes>>,
}

impl History {
    /// Makes `change`. If it alters no byte, this returns `false` and adds no undo step.
    pub fn apply(&mut self, board: &mut Board, change: &Change) -> Result<bool, Refusal> {
        change.files().try_for_each(|(path, _)| board.check_writable(path, change))?;
        let altered = change.files().filter(|(path, bytes)| board.current(path).as_ref() != *bytes);
        let targets: Vec<_> = altered.map(|(path, bytes)| (path.clone(), bytes.cloned())).collect();
        if targets.is_empty() {
            return Ok(false);
        }
        let mut about = UnsavedStep {
            description: change.description().into(),
            warnings: change.warnings().into(),
            paths: change.files().map(|(path, _)| path.clone()).collect(),
            id: next_revision(),
            intents: change.intents.clone(),
            versions: Vec::new(),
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
            let delta = Delta::between(board.current(&path).as_ref(), origin.as_ref());
            files.push(FileStep { path, delta, known_version: None });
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
                self.remember_version(path, board.current(path));
                board.set_current(path, bytes.cloned());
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
        for (file, (known, merged)) in step.files.into_iter().zip(planned) {
            if file.known_version.is_some() {
                remember_in_nearest_step(stack(self), &file.path, &known);
            }
            targets.push((file.path, merged));
        }
        let files = self.move_to(board, targets);
        Ok(Step { about: step.about, files })
    }

    /// Gives files the bytes in `targets`, and returns the steps that reverse that.
    pub(super) fn move_to(
        &mut self,
        board: &mut Board,
        targets: Vec<(BoardPath, Option<Bytes>)>,
    ) -> Vec<FileStep> {
        let step = |(path, target): (BoardPath, Option<Bytes>)| {
            let before = board.current(&path);
            board.set_current(&path, target.clone());
            // Undoing the edit that clashed brings in the disk's version, which is not `target`.
            let reached = board.current(&path);
            if reached != target {
                self.remember_version(&path, target);
            }
            FileStep { delta: Delta::between(reached.as_ref(), before.as_ref()), path, known_version: None }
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

/// The bytes that a step leads to: without the outside changes made since, and merged with them.
type Destination = (Option<Bytes>, Option<Bytes>);

impl Step {
    fn destinations(&self, board: &Board) -> Result<Vec<Destination>, Refusal> {
        let is_changed_menu = |file: &&FileStep| {
            board.kind(&file.path) == Some(FileKind::DoorMenu)
                && file.known_version.as_ref().is_some_and(|known| *known != board.current(&file.path))
        };
        match self.files.iter().find(is_changed_menu) {
            Some(menu) if has_menu_and_batch(self.files.iter().map(|file| &file.path)) => Err(Refusal::at(
                &menu.path,
                "This step cannot be undone or redone. The menu has since been changed outside Doorwright, \
                 so letters could end up running the wrong doors.",
            )),
            _ => self.files.iter().map(|file| file.destination(board)).collect(),
        }
    }
}

impl FileStep {
    fn destination(&self, board: &Board) -> Result<Destination, Refusal> {
        let current = board.current(&self.path);
        let start = self.known_version.as_ref().unwrap_or(&current);
        let known = self.delta.apply(start.as_ref());
        let merged = board.merger(&self.path).merge(start, &known, &current).map_err(|_| {
            Refusal::at(
                &self.path,
                "This step cannot be undone or redone. The same part of the file has since been changed \
                 outside Doorwright.",
            )
        })?;
        Ok((known, merged))
    }

    fn size(&self) -> usize {
        self.delta.size() + self.known_version.iter().flatten().map(|bytes| bytes.len()).sum::<usize>()
    }
}

fn versions_of(board: &Board, paths: &[BoardPath]) -> BTreeMap<BoardPath, Option<Bytes>> {
    paths.iter().map(|path| (path.clone(), board.current(path))).collect()
}

fn remember_in_nearest_step(stack: &mut [Step], path: &BoardPath, version: &Option<Bytes>) {
    if let Some(file) =
        stack.iter_mut().rev().flat_map(|step| &mut step.files).find(|file| file.path == *path)
    {
        file.known_version.get_or_insert_with(|| version.clone());
    }
}
