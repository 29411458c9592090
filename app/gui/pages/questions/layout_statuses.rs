//! What is known of a question file's layout, without keeping the window waiting.

use egui::Context;

use crate::board::{Board, BoardPath};
use crate::games::trivia::questions::{LayoutStatus, layout_status};
use crate::gui::{Derived, Memo};

/// By the file and the board's revision.
#[derive(Default)]
pub struct LayoutStatuses {
    unconfirmed: Derived<(BoardPath, u64), (BoardPath, LayoutStatus)>,
    confirmed: Memo<(BoardPath, u64), LayoutStatus>,
}

impl LayoutStatuses {
    /// Checking a confirmed layout is quick. Finding one is not, so that is `None` for a moment.
    pub fn of(&mut self, ctx: &Context, board: &Board, path: &BoardPath) -> Option<LayoutStatus> {
        let key = (path.clone(), board.revision());
        if board.settings().layout_of(path).is_some() {
            return Some(LayoutStatus::clone(&self.confirmed.get(key, || layout_status(board, path))));
        }
        let found = self.unconfirmed.get(ctx, key, || {
            let (board, path) = (board.clone(), path.clone());
            move || (path.clone(), layout_status(&board, &path))
        });
        found.filter(|(of, _)| of == path).map(|(_, layout_status)| layout_status.clone())
    }
}
