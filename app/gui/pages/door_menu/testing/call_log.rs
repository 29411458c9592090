//! The live calls that `door launch` has logged for a door.

use egui::{Label, RichText, Ui};

use crate::board::Board;
use crate::board::diff::visible;
use crate::doors::launch::recent_calls;
use crate::gui::{Derived, widgets};
use crate::software::DoorId;

/// While the window is in use, the log is read again after this many seconds.
const REFRESH: f64 = 5.0;

#[derive(Default)]
pub(super) struct CallLog(Derived<(DoorId, u64), (DoorId, Vec<String>)>);

impl CallLog {
    /// Nothing, for a door that was never launched.
    pub fn show(&mut self, ui: &mut Ui, board: &Board, door: &DoorId) {
        let key = (door.clone(), (ui.input(|input| input.time) / REFRESH) as u64);
        let read = || {
            let (board, door) = (board.clone(), door.clone());
            move || (door.clone(), recent_calls(&board, &door))
        };
        let found = self.0.get(ui.ctx(), key, read).filter(|(of, calls)| of == door && !calls.is_empty());
        let Some((_, calls)) = found else { return };
        widgets::subheading(ui, "Recent calls");
        for call in calls {
            let (story, screen) = call.split_once('\n').unwrap_or((call, ""));
            ui.add(Label::new(visible(story)).selectable(true));
            if !screen.is_empty() {
                ui.add(Label::new(RichText::new(screen).monospace().weak()).selectable(true));
            }
        }
    }
}
