//! Work off the window thread, and values remembered between frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use egui::{Context, Id, ProgressBar, Ui};

use crate::board::Board;

use crate::games::trivia::duplicates::Progress;

/// Work on a thread of its own. The window repaints when it ends; dropping the job drops its result.
pub struct Job<T> {
    result: Receiver<T>,
    stop: Arc<AtomicBool>,
}

/// What a window knows of all its jobs.
#[derive(Default)]
struct Jobs {
    running: AtomicUsize,
    panicked: AtomicBool,
}

/// Counts a job for as long as its thread runs, even if that panics.
struct Running(Context);

impl<T: Send + 'static> Job<T> {
    pub fn start(ctx: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::stoppable(ctx, |_| work())
    }

    /// `work` is given a flag, which is set once the job is stopped or dropped.
    pub fn stoppable(ctx: &Context, work: impl FnOnce(&AtomicBool) -> T + Send + 'static) -> Self {
        let ((sender, result), stop) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let stopping = Arc::clone(&stop);
        jobs(ctx).running.fetch_add(1, Ordering::SeqCst);
        let running = Running(ctx.clone());
        std::thread::spawn(move || {
            let (_running, sender) = (running, sender);
            let _ = sender.send(work(&stopping));
        });
        Self { result, stop }
    }

    /// Empties `slot` once the job in it has ended, and returns the result. A job that panicked has none.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv();
        if !matches!(result, Err(TryRecvError::Empty)) {
            *slot = None;
        }
        result.ok()
    }
}

impl<T> Job<T> {
    pub fn stop(&self) {
        self.stop.store(true, Ordering::SeqCst);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let jobs = jobs(&self.0);
        jobs.panicked.fetch_or(std::thread::panicking(), Ordering::SeqCst);
        self.0.request_repaint();
        jobs.running.fetch_sub(1, Ordering::SeqCst);
    }
}

fn jobs(ctx: &Context) -> Arc<Jobs> {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Arc<Jobs>>(Id::unique("jobs")).clone())
}

pub(super) fn any_running(ctx: &Context) -> bool {
    jobs(ctx).running.load(Ordering::SeqCst) > 0
}

/// Whether a job has panicked since this was last asked.
pub(super) fn take_panicked(ctx: &Context) -> bool {
    jobs(ctx).panicked.swap(false, Ordering::SeqCst)
}

/// A value worked out in the background whenever its key changes.
pub struct Derived<K, T> {
    value: Option<(K, T)>,
    asked: Option<K>,
    job: Option<Job<T>>,
    /// Shared with long work, which stops once it holds the last reference.
    thousandths: Arc<AtomicUsize>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { value: None, asked: None, job: None, thousandths: Arc::default() }
    }
}

impl<K: PartialEq + Clone, T: Send + 'static> Derived<K, T> {
    /// The latest value, which is for an older key until the work that `prepare` returns has ended.
    /// One job runs at a time. If it panics, there is no value until the key changes.
    pub fn get<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> Option<&T>
    where
        W: FnOnce() -> T + Send + 'static,
    {
        if self.is_running() {
            let result = Job::finish(&mut self.job);
            if !self.is_running() {
                self.value = self.asked.clone().zip(result);
            }
        }
        if !self.is_running() && self.asked.as_ref() != Some(&key) {
            (self.asked, self.job) = (Some(key), Some(Job::start(ctx, prepare())));
        }
        self.latest()
    }

    /// As [`get`](Self::get), for long work that says how far it is. A new key, or dropping this, cancels it.
    pub fn get_with_progress<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> Option<&T>
    where
        W: FnOnce(Progress) -> T + Send + 'static,
    {
        if self.asked.as_ref() != Some(&key) {
            (self.job, self.thousandths) = (None, Arc::default());
        }
        let thousandths = self.thousandths.clone();
        let progress = move |done: usize, total: usize| {
            thousandths.store((done as f64 * 1000.0 / total.max(1) as f64) as usize, Ordering::Relaxed);
            Arc::strong_count(&thousandths) > 1
        };
        self.get(ctx, key, || {
            let work = prepare();
            move || work(&progress)
        })
    }

    pub fn latest(&self) -> Option<&T> {
        self.value.as_ref().map(|(_, value)| value)
    }

    pub fn is_for(&self, key: &K) -> bool {
        self.value.as_ref().is_some_and(|(known, _)| known == key)
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Shows how far the work of [`get_with_progress`](Self::get_with_progress) is, while it runs.
    pub fn progress_bar(&self, ui: &mut Ui, text: &str) {
        if self.is_running() {
            let done = self.thousandths.load(Ordering::Relaxed) as f32 / 1000.0;
            ui.add(ProgressBar::new(done).desired_width(200.0).desired_height(8.0)).accessible_name(text);
            ui.weak(text);
            ui.ctx().request_repaint_after(Duration::from_millis(100));
        }
    }
}

impl<T: Send + 'static> Derived<u64, T> {
    /// As [`get`](Self::get), for a value that depends on the board alone.
    pub fn of_board(&mut self, ctx: &Context, board: &Board, work: fn(&Board) -> T) -> Option<&T> {
        let snapshot = board.clone();
        self.get(ctx, board.revision(), || move || work(&snapshot))
    }
}

/// A quick value, worked out on the spot whenever its key changes.
pub struct Memo<K, T>(Option<(K, Arc<T>)>);

impl<K, T> Default for Memo<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Memo<K, T> {
    pub fn get(&mut self, key: K, work: impl FnOnce() -> T) -> Arc<T> {
        self.0.take_if(|(known, _)| *known != key);
        self.0.get_or_insert_with(|| (key, Arc::new(work()))).1.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_is_reported_and_leaves_no_older_value() {
        let (ctx, mut derived) = (Context::default(), Derived::default());
        let mut settled = |key: u8| loop {
            let value = derived.get(&ctx, key, || move || 10_u8.checked_div(key).unwrap()).copied();
            if !derived.is_running() && !any_running(&ctx) {
                return value;
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        assert_eq!((settled(2), take_panicked(&ctx)), (Some(5), false));
        assert_eq!((settled(0), take_panicked(&ctx)), (None, true));
        assert_eq!((settled(5), take_panicked(&ctx)), (Some(2), false));
    }
}
