//! Doors that failed their test, as findings.

use doorwright_formats::Severity;

use super::{Finding, examine};
use crate::board::{Board, BoardPath};
use crate::doors::test::TestResult;
use crate::software::DoorId;

/// The tests that failed and still hold, and then what [`examine`] finds.
pub fn examine_with_tests(board: &Board, results: &[TestResult]) -> Vec<Finding> {
    let failed = results.iter().filter(|result| !result.is_stale).filter_map(|result| finding(board, result));
    failed.filter(|finding| !board.settings().silenced.contains(finding.rule)).chain(examine(board)).collect()
}

fn finding(board: &Board, result: &TestResult) -> Option<Finding> {
    let fault = result.fault.as_ref()?;
    let on_menu = || {
        let door = board.door(&DoorId::Listed(result.door.clone()), &board.node(result.node).ok()?).ok()?;
        door.listed_at.map(|place| (place.file, Some(place.line)))
    };
    let place = fault.place.clone().map(|(file, line)| (file, Some(line))).or_else(on_menu);
    let (file, line) = place.unwrap_or_else(|| (BoardPath::new(&result.door), None));
    let message = format!("{} failed its test on node {}. {}", result.title, result.node, fault.message);
    let finding = Finding::new(Severity::Error, "door-fails-test", &file, message).at(line);
    Some(match fault.repair.clone() {
        Some(repair) => finding.with_fix(repair.label(), move |board| repair.change(board)).only_when_asked(),
        None => finding,
    })
}
