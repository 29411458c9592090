//! What the queue's keys and buttons do.

use egui::Ui;

use super::keys::QueueStep;
use super::queue::QueueView;
use crate::board::{Change, Refusal};
use crate::games::trivia::uploads::{Queue, Remedy, UploadId};
use crate::gui::Cx;
use crate::gui::pages::banks::Operation;
use crate::words::count;

const REJECT: QueueStep = QueueStep::Remedy(Remedy::Reject);

impl QueueView {
    pub(super) fn callers_buttons(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, queue: &Queue) {
        let uploads = count(self.shown().count(), "upload");
        for (decision, verb) in [(QueueStep::Approve, "Approve"), (REJECT, "Reject")] {
            if ui.button(format!("{verb} this caller's {uploads}")).clicked() {
                let chosen: Vec<_> = self.shown().map(|(id, _)| id.clone()).collect();
                self.decide(cx, queue, decision, &chosen);
                ui.ctx().request_repaint();
            }
        }
    }

    /// One a frame, each on the board that the last one left.
    pub(super) fn take_step(&mut self, ui: &Ui, cx: &mut Cx<'_>, queue: &Queue) {
        if self.reviews_are_current && std::mem::take(&mut self.approve_unflagged) {
            match self.unflagged().cloned().collect::<Vec<_>>().as_slice() {
                [] => cx.say("No upload without a flag is waiting."),
                chosen => self.decide(cx, queue, QueueStep::Approve, chosen),
            }
            return ui.ctx().request_repaint();
        }
        let Some(&step) = self.steps.front() else { return };
        let selected: Vec<_> = self.selected().map(|(id, _)| id.clone()).collect();
        match step {
            _ if selected.is_empty() => self.steps.clear(),
            QueueStep::Skip => self.select(self.selection.current() + 1),
            _ if !self.is_writable => self
                .apply(cx, Err(Refusal::new("The uploads are read-only. Choose “Open the layout” first."))),
            QueueStep::Approve | REJECT => self.decide(cx, queue, step, &selected),
            QueueStep::Remedy(Remedy::Edit) if selected.len() == 1 => self.form.focus(),
            QueueStep::Remedy(Remedy::Tidy) if selected.len() > 1 => {
                self.bulk_edits.wanted = Some(Operation::Tidy)
            }
            QueueStep::Remedy(_) if selected.len() > 1 => cx.say("Select one upload for that."),
            // The step waits for the flags, whose arrival repaints the window.
            QueueStep::Remedy(_) if !self.reviews_are_current => return,
            QueueStep::Remedy(remedy) => match self.mend(queue, remedy) {
                Some(change) => self.apply(cx, change),
                None => cx.say("This upload does not need that."),
            },
        }
        self.steps.pop_front();
        ui.ctx().request_repaint();
    }

    fn mend(&self, queue: &Queue, remedy: Remedy) -> Option<Result<Change, Refusal>> {
        let (id, upload) = self.current()?;
        let (mended, done) = self.review_of(id)?.mended(upload, remedy)?;
        Some(queue.edit(id, &mended).map(|change| change.described(done)))
    }

    /// Approves the chosen uploads, or else rejects them.
    fn decide(&mut self, cx: &mut Cx<'_>, queue: &Queue, decision: QueueStep, chosen: &[UploadId]) {
        let current = self.current().map(|(id, _)| id.clone()).filter(|id| chosen.contains(id));
        let change = match (decision, self.form.refusal().filter(|_| current.is_some())) {
            (QueueStep::Approve, Some(refusal)) => {
                Err(Refusal::new(format!("{refusal} Finish the edit first, or drop it with Esc.")))
            }
            (QueueStep::Approve, None) => queue.approve(chosen),
            _ => queue.reject(chosen),
        };
        if !cx.apply(change) {
            // The keys that follow were meant for the next uploads.
            self.steps.clear();
        } else if let Some(id) = current {
            self.decided.push((id, self.uploads.len()));
            let first = self.shown().position(|(id, _)| chosen.contains(id));
            self.select(first.unwrap_or(0));
        }
    }

    fn apply(&mut self, cx: &mut Cx<'_>, change: Result<Change, Refusal>) {
        if !cx.apply(change) {
            self.steps.clear();
        }
    }
}
