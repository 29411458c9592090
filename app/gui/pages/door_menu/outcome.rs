//! How one frame of a dialog ended.

use crate::board::Change;

#[expect(clippy::large_enum_variant, reason = "there is one at a time, for one frame")]
pub(super) enum Outcome {
    Open,
    Done(Change),
    MenuOnly,
    Cancelled,
}
