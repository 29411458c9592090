//! The speed and the time limit of the board's own last call, as its drop files show them.

use doorwright_formats::dos::drop_file::DropField;

use crate::board::Board;
use crate::dosbox::{Plan, drop_file_kind, read_file};

/// With less, the last caller had only used up their time.
const LEAST_SECONDS: u32 = 15 * 60;
const LEAST_SPEED: u32 = 300;

/// Gives the plan's call the highest speed and time that the board's drop files have.
pub fn follow_last_call(board: &Board, plan: &mut Plan) {
    // `door launch` gives every door the same speed, and no more time than it can count.
    if plan.launched.is_some() {
        return;
    }
    let fields_of = |path| Some(drop_file_kind(path)?.fields(&read_file(board, path)?));
    let fields: Vec<DropField> = plan.drop_files.iter().filter_map(fields_of).flatten().collect();
    let largest = |names: &[&str]| {
        let named = fields.iter().filter(|field| names.iter().any(|name| field.name.starts_with(name)));
        named
            .filter_map(|field| {
                field.value.trim().split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
            })
            .max()
    };
    if let Some(speed) =
        largest(&["Baud", "Port speed", "Line settings"]).filter(|speed| *speed >= LEAST_SPEED)
    {
        plan.call.baud = speed;
    }
    let seconds = largest(&["Minutes left"]).map(|minutes| minutes.saturating_mul(60));
    if let Some(seconds) = seconds.filter(|seconds| *seconds >= LEAST_SECONDS) {
        plan.call.seconds_left = seconds;
    }
}
