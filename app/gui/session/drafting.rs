//! Setting unsaved work aside shortly after each edit, without holding up the window.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;

use crate::board::disk::SaveRequest;
use crate::board::disk::drafts::{Draft, Drafts};
use crate::board::{Board, History, Refusal};
use crate::gui::Job;

const DELAY: Duration = Duration::from_millis(500);

type DraftStore = Result<Arc<Drafts>, Refusal>;

/// The default keeps no drafts.
#[derive(Default)]
pub(super) struct DraftKeeper {
    opening: Option<Job<(DraftStore, Option<Draft>)>>,
    store: Option<DraftStore>,
    due: Option<Instant>,
    writing: Option<Job<Result<(), Refusal>>>,
    /// A failure is reported once, and not again after every edit.
    is_failing: bool,
}

impl DraftKeeper {
    /// Keeps drafts of the board in `root` under the user's folder `home`.
    pub fn start(ctx: &Context, home: &Path, root: &Path) -> Self {
        let (store, root) = (home.join("drafts"), root.to_owned());
        let open = move || {
            let left_behind = Draft::find(&store, &root);
            (Drafts::new(&store, &root), left_behind)
        };
        Self { opening: Some(Job::start(ctx, open)), ..Self::default() }
    }

    /// The work that a crash left behind, once it has been found.
    pub fn take_left_behind(&mut self) -> Option<Draft> {
        let (store, left_behind) = Job::finish(&mut self.opening)?;
        self.store = Some(store);
        left_behind
    }

    pub fn edited(&mut self, board: &Board, history: &History) {
        self.due.get_or_insert(Instant::now() + DELAY);
        // At once, so that a panic before the draft is due still finds this edit.
        if let Some(Ok(drafts)) = &self.store {
            drafts.set(SaveRequest::new(board, history));
        }
    }

    pub fn hurry(&mut self) {
        self.due = Some(Instant::now());
    }

    /// Starts a draft that is due. The error is that of an earlier one.
    pub fn go_on(&mut self, ctx: &Context, board: &Board, history: &History) -> Result<(), Refusal> {
        let ended = Job::finish(&mut self.writing);
        if let (Some(due), Some(store), None) = (self.due, self.store.clone(), &self.writing) {
            match due.checked_duration_since(Instant::now()) {
                Some(wait) => ctx.request_repaint_after(wait),
                None => {
                    store.iter().for_each(|drafts| drafts.set(SaveRequest::new(board, history)));
                    (self.due, self.writing) = (None, Some(Job::start(ctx, move || store?.write())));
                }
            }
        }
        let Some(written) = ended else { return Ok(()) };
        let was_failing = std::mem::replace(&mut self.is_failing, written.is_err());
        if was_failing { Ok(()) } else { written }
    }

    pub fn close(self, ctx: &Context) {
        if let Some(Ok(drafts)) = self.store {
            drafts.close();
            Job::start(ctx, move || drop(drafts));
        }
    }
}
