//! Doors that were written for WWIV.

use super::Package;
use super::next_step::needs_converter;
use crate::board::Refusal;
use crate::doors::test::{Cause, Depth, Diagnosis, Judgement, RepairClue, StartingPoint, Tester, Verdict};

pub(super) const CHAIN: &str = "CHAIN.TXT";

/// WWIV's doors take CHAIN.TXT as their argument, and most leave the port to the board. If this door starts
/// when it is given one, the result says what it lacks.
pub(super) fn as_chain(
    tester: Tester<'_>,
    package: &Package,
    start: &StartingPoint,
) -> Result<Option<Judgement>, Refusal> {
    let mut plan = start.door.plan(&start.board, start.node)?;
    let file = plan.drop_folder().join(&CHAIN.parse()?);
    let is_written = plan.drop_files.contains(&file);
    plan.drop_files.extend((!is_written).then_some(file.clone()));
    let mut call =
        Tester { board: &start.board, ..tester }.judge_plan(&start.door, start.node, plan, Depth::Glance)?;
    let requests = call.evidence.iter().flat_map(|evidence| &evidence.recording.requests);
    let has_read_it = requests.into_iter().any(|request| request.path == file && request.is_granted());
    let lack = needs_converter(CHAIN);
    let misses_own_file = |diagnosis: &Diagnosis| match &diagnosis.clue {
        RepairClue::MissingFile(misses) => {
            misses.iter().any(|miss| package.archive.files.contains_key(miss.name()))
        }
        _ => false,
    };
    match &mut call.verdict {
        _ if !has_read_it => return Ok(None),
        Verdict::Fails(diagnosis) if diagnosis.cause == Cause::LocalOnly || misses_own_file(diagnosis) => {
            diagnosis.message += &if is_written { String::new() } else { format!(" {lack}") };
        }
        Verdict::Works if !is_written => {
            call.verdict = Verdict::Fails(Diagnosis::new(Cause::FileNotFound, lack).into())
        }
        _ => return Ok(None),
    }
    Ok(Some(call))
}
