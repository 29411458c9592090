//! What a save may write while the board is running, however the unsaved edits came about.

use std::sync::Arc;
use std::time::Duration;

use doorwright_formats::dos::batch::{self, Batch};

use super::{Board, BoardPath, Bytes, Change, FileKind, FileMarks, FileVersions, Refusal};

/// BSTRIVIA.USE's layout is unpublished and a crash can leave it behind, so only its age tells.
const PLAYING: Duration = Duration::from_secs(60 * 60);

/// Nothing on disk shows this, so a board is running unless the sysop says otherwise for one save.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BoardState {
    #[default]
    Running,
    Stopped,
}

pub(super) fn is_batch(path: &BoardPath) -> bool {
    matches!(FileKind::by_name(path), Some(FileKind::MainBatch | FileKind::Batch))
}

impl FileVersions {
    /// An unsaved edit as the sysop made it: a batch file without the spare room and detours of earlier saves.
    pub fn into_edited(self) -> Self {
        if !is_batch(&self.path) {
            return self;
        }
        let plain =
            |bytes: &Option<Bytes>| bytes.as_ref().map(|bytes| Arc::new(Batch::parse(bytes).plain_bytes()));
        let (before, after) = (plain(&self.before), plain(&self.after));
        if before == after { self } else { Self { before, after, ..self } }
    }

    /// What a save writes. Any batch file may be running, so it is laid out around the one that it replaces.
    pub(super) fn into_written(self, state: BoardState, marks: Option<FileMarks>) -> Result<Self, Refusal> {
        let Some(running) =
            self.before.as_ref().filter(|_| state == BoardState::Running && is_batch(&self.path))
        else {
            return Ok(self);
        };
        let after = match &self.after {
            Some(wanted) => {
                batch::lay_out(running, wanted).map(|bytes| Some(Arc::new(bytes))).map_err(Refusal::from)
            }
            None if marks.is_some_and(|marks| marks.is_unused) => Ok(None),
            None if Batch::parse(running).may_be_waited_in() => Err(Refusal::new(
                "It would be deleted, and a caller may be in a program that it has started.",
            )),
            None => Ok(None),
        };
        match after {
            Ok(after) => Ok(Self { after, ..self }),
            Err(why) => Err(Refusal::while_running(format!(
                "{} cannot be saved while the board is running, because DOS would lose its place in it. {why}",
                self.path
            ))),
        }
    }
}

impl Board {
    /// The unsaved files as a save would write them if the disk is still as it was read.
    pub fn versions_to_write(&self, state: BoardState) -> Result<Vec<FileVersions>, Refusal> {
        let written = self.unsaved_versions().into_iter().map(|file| {
            let marks = self.marks(&file.path);
            file.into_written(state, marks)
        });
        written.filter(|file| !file.as_ref().is_ok_and(|file| file.before == file.after)).collect()
    }

    /// Refuses a change that the save would refuse, so that it can be left out from among others.
    pub fn check_savable(&self, change: &Change, state: BoardState) -> Result<(), Refusal> {
        change.files().try_for_each(|(path, after)| {
            let before = self.saved_bytes(path).cloned();
            FileVersions { path: path.clone(), before, after: after.cloned() }
                .into_written(state, change.marks_of(path))
                .map(drop)
        })
    }

    /// The batch files that hold spare room or detours, each with its plain bytes.
    fn untidy(&self) -> impl Iterator<Item = (&BoardPath, Vec<u8>)> {
        self.files().filter(|(path, _)| is_batch(path)).filter_map(|(path, _)| {
            let (now, saved) = (self.bytes(path)?, self.saved_bytes(path)?);
            let is_plain = Batch::parse(saved).plain_bytes() == **saved;
            let tidied = batch::tidy(now);
            (!is_plain || (self.kind(path) == Some(FileKind::MainBatch) && tidied != **now))
                .then_some((path, tidied))
        })
    }

    /// Gives every batch file its plain form. Only a save on a stopped board writes that.
    pub fn tidy(&self) -> Change {
        self.untidy()
            .fold(Change::new("Tidied the batch files"), |change, (path, bytes)| change.write(path, bytes))
    }

    /// Warnings about saving the unsaved edits while the board is running.
    pub fn live_warnings(&self) -> Vec<String> {
        self.files_of(FileKind::TriviaInUse).filter_map(|path| self.playing(path)).collect()
    }

    fn playing(&self, in_use: &BoardPath) -> Option<String> {
        let is_recent = self.modified(in_use)?.elapsed().unwrap_or_default() < PLAYING;
        (is_recent && self.unsaved().any(|unsaved| unsaved.parent() == in_use.parent())).then(|| {
            format!(
                "A caller may be playing Big State Trivia: {in_use} was written in the last hour. Their \
                 uploads are safe, but they may not see your changes until their next game."
            )
        })
    }
}
