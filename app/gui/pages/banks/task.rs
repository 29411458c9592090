//! Long work that shows how far it is, and stops when nobody waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use egui::{Context, ProgressBar, Ui};

use crate::actions::duplicates::Progress;
use crate::gui::Job;

/// A value worked out in the background. A new key, or dropping the task, cancels the work.
pub struct Task<K, T> {
    key: Option<K>,
    job: Option<Job<T>>,
    /// Shared with the work, which stops once it holds the last reference.
    thousandths: Arc<AtomicUsize>,
    value: Option<Arc<T>>,
}

impl<K, T> Default for Task<K, T> {
    fn default() -> Self {
        Self { key: None, job: None, thousandths: Arc::default(), value: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Task<K, T> {
    /// The latest value, which is for an older key while [`is_running`](Self::is_running).
    pub fn get<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> Option<Arc<T>>
    where
        W: FnOnce(Progress) -> T + Send + 'static,
    {
        if self.key.as_ref() != Some(&key) {
            (self.key, self.thousandths) = (Some(key), Arc::default());
            let (work, thousandths) = (prepare(), self.thousandths.clone());
            let progress = move |done: usize, total: usize| {
                thousandths.store(done * 1000 / total.max(1), Ordering::Relaxed);
                Arc::strong_count(&thousandths) > 1
            };
            self.job = Some(Job::start(ctx, move || work(&progress)));
        }
        self.value = Job::finish(&mut self.job).map(Arc::new).or(self.value.take());
        self.value.clone()
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn progress_bar(&self, ui: &mut Ui, text: &str) {
        if self.is_running() {
            let done = self.thousandths.load(Ordering::Relaxed) as f32 / 1000.0;
            ui.add(ProgressBar::new(done).desired_width(200.0).desired_height(8.0)).accessible_name(text);
            ui.weak(text);
            ui.ctx().request_repaint_after(Duration::from_millis(100));
        }
    }
}
