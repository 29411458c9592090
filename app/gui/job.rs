//! Work off the window thread, and values remembered between frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use egui::{Context, Id};

/// Work on a thread of its own. The window repaints when it ends; dropping the job drops its result.
pub struct Job<T>(Receiver<T>);

/// Counts a job for as long as its thread runs, even if that panics.
struct Running(Context);

impl<T: Send + 'static> Job<T> {
    pub fn start(ctx: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        counter(ctx).fetch_add(1, Ordering::SeqCst);
        let running = Running(ctx.clone());
        std::thread::spawn(move || {
            let _running = running;
            let _ = sender.send(work());
            drop(sender);
        });
        Self(receiver)
    }

    /// Empties `slot` and returns the result, once the job in it has ended.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.0.try_recv();
        if !matches!(result, Err(TryRecvError::Empty)) {
            *slot = None;
        }
        result.ok()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.request_repaint();
        counter(&self.0).fetch_sub(1, Ordering::SeqCst);
    }
}

fn counter(ctx: &Context) -> Arc<AtomicUsize> {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Arc<AtomicUsize>>(Id::unique("jobs")).clone())
}

pub(super) fn any_running(ctx: &Context) -> bool {
    counter(ctx).load(Ordering::SeqCst) > 0
}

/// A value worked out in the background whenever its key changes, one job at a time.
pub struct Derived<K, T> {
    value: Option<(K, T)>,
    asked: Option<K>,
    job: Option<Job<T>>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { value: None, asked: None, job: None }
    }
}

impl<K: PartialEq + Clone, T: Send + 'static> Derived<K, T> {
    /// The latest value, which is for an older key until the work that `prepare` returns has ended.
    pub fn get<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> Option<&T>
    where
        W: FnOnce() -> T + Send + 'static,
    {
        if let Some(value) = Job::finish(&mut self.job) {
            self.value = self.asked.clone().map(|key| (key, value));
        }
        if self.job.is_none() && self.asked.as_ref() != Some(&key) {
            (self.asked, self.job) = (Some(key), Some(Job::start(ctx, prepare())));
        }
        self.latest()
    }

    pub fn latest(&self) -> Option<&T> {
        self.value.as_ref().map(|(_, value)| value)
    }

    pub fn is_for(&self, key: &K) -> bool {
        self.value.as_ref().is_some_and(|(known, _)| known == key)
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
