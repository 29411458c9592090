//! Doors that failed their test, as findings.

use doorwright_formats::Severity;

use super::{Finding, examine};
use crate::board::{Board, BoardPath};
use crate::doors::test::TestResult;

/// The tests that failed and still hold, and then what [`examine`] finds.
pub fn examine_with_tests(board: &Board, results: &[TestResult]) -> Vec<Finding> {
    let failed = results.iter().filter(|result| !result.is_stale).filter_map(|result| finding(board, result));
    failed.filter(|finding| !board.settings().silenced.contains(finding.rule)).chain(examine(board)).collect()
}

fn finding(board: &Board, result: &TestResult) -> Option<Finding> {
    let fault = result.fault.as_ref()?;
    let doors = board.node(result.node).map(|node| board.doors(&node)).unwrap_or_default();
    let door = doors.into_iter().find(|door| door.id.to_string() == result.door);
    let on_menu = || door.as_ref()?.listed_at.clone().map(|place| (place.file, Some(place.line)));
    let place = fault.place.clone().map(|(file, line)| (file, Some(line))).or_else(on_menu);
    let (file, line) = place.unwrap_or_else(|| (BoardPath::new(&result.door), None));
    let message = format!("{} failed its test on node {}. {}", result.title, result.node, fault.message);
    let finding = Finding::new(Severity::Error, "door-fails-test", &file, message).at(line);
    let finding = Finding { tested_door: door.map(|door| door.id), ..finding };
    Some(match fault.repair.clone() {
        Some(repair) => finding.with_fix(repair.label(), move |board| repair.change(board)).only_when_asked(),
        None => finding,
    })
}
