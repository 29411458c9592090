//! What is known of a question file's layout, without keeping the window waiting.

use egui::Context;

use crate::actions::questions::{Standing, standing};
use crate::board::{Board, BoardPath};
use crate::gui::{Derived, Memo};

/// By the file and the board's revision.
#[derive(Default)]
pub struct Standings {
    unconfirmed: Derived<(BoardPath, u64), (BoardPath, Standing)>,
    confirmed: Memo<(BoardPath, u64), Standing>,
}

impl Standings {
    /// Checking a confirmed layout is quick. Finding one is not, so that is `None` for a moment.
    pub fn of(&mut self, ctx: &Context, board: &Board, path: &BoardPath) -> Option<Standing> {
        let key = (path.clone(), board.revision());
        if board.settings().layout_of(path).is_some() {
            return Some(Standing::clone(&self.confirmed.get(key, || standing(board, path))));
        }
        let found = self.unconfirmed.get(ctx, key, || {
            let (board, path) = (board.clone(), path.clone());
            move || (path.clone(), standing(&board, &path))
        });
        found.filter(|(of, _)| of == path).map(|(_, standing)| standing.clone())
    }
}
