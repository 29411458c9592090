//! Values that are slow to work out from a board, kept until the board changes.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::Board;

/// At most one value of each type. Clones of a board share it until they change.
#[derive(Clone, Default)]
pub(super) struct Cache(Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>);

impl Board {
    /// What `compute` gives for this revision of the board. The value is found again by its type, so each
    /// type must always be computed in the same way.
    pub fn cached<T: Any + Send + Sync>(&self, compute: impl FnOnce(&Self) -> T) -> Arc<T> {
        let values = || self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = values().iter().find_map(|value| Arc::clone(value).downcast().ok());
        known.unwrap_or_else(|| {
            // The lock is not held meanwhile, because `compute` may ask for another value.
            let value = Arc::new(compute(self));
            values().push(value.clone());
            value
        })
    }

    pub(super) fn set_revision(&mut self, revision: u64) {
        (self.revision, self.cache) = (revision, Cache::default());
    }
}

#[cfg(test)]
mod tests {
    use crate::board::{Board, BoardPath, Change};

    #[test]
    fn a_value_is_computed_once_and_again_after_a_change() {
        let count_files = |board: &Board| board.files().count();
        let board = Board::from_files(&[("SF/SF.BAT", "SPITFIRE")]);
        assert_eq!(*board.cached(count_files), 1);
        let changed = board.with(&Change::default().write(&BoardPath::new("GO.BAT"), Vec::new())).unwrap();
        assert_eq!(*changed.cached(count_files), 2);
        assert_eq!(*board.cached(|_| -> usize { unreachable!() }), 1);
    }
}
