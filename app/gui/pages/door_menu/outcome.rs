//! How one frame of a dialog ended.

use crate::board::Change;

pub(super) enum Outcome {
    Open,
    Done(Change),
    MenuOnly,
    Cancelled,
}
