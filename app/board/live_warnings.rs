//! What a save could disturb on a running board, however the unsaved edits came about.

use std::time::Duration;

use doorwright_formats::dos::batch::{Batch, Disturbance};

use super::{Board, BoardPath, FileKind};

/// BSTRIVIA.USE's layout is unpublished and a crash can leave it behind, so only its age tells.
const PLAYING: Duration = Duration::from_secs(60 * 60);

impl Board {
    /// Warnings about saving the unsaved edits while the board is running.
    pub fn live_warnings(&self) -> Vec<String> {
        let moved = self.unsaved().filter_map(|path| self.moved_commands(path));
        moved.chain(self.files_of(FileKind::TriviaInUse).filter_map(|path| self.playing(path))).collect()
    }

    /// Whether saving would move the line of SF.BAT that starts SPITFIRE.
    pub fn moves_spitfire(&self) -> bool {
        self.unsaved().any(|path| self.disturbance(path) == Some(Disturbance::Board))
    }

    fn disturbance(&self, path: &BoardPath) -> Option<Disturbance> {
        self.kind(path).filter(|kind| matches!(kind, FileKind::MainBatch | FileKind::Batch))?;
        Some(Batch::parse(self.saved_bytes(path)?).disturbance(&Batch::parse(self.bytes(path)?)))
    }

    fn moved_commands(&self, path: &BoardPath) -> Option<String> {
        const WHY: &str = "DOS loses its place in a batch file whose lines move while it runs";
        match self.disturbance(path)? {
            Disturbance::None => None,
            Disturbance::Commands => Some(format!(
                "Commands in {path} move, so no caller may be inside a door, and no event may be running, \
                 when you save. {WHY}."
            )),
            Disturbance::Board => Some(format!(
                "The line that starts SPITFIRE moves in {path}, so stop the board before the save. {WHY}."
            )),
        }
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
