//! Repairs to a question file. Each removes or overwrites bytes, so each needs good evidence for the layout.

use std::collections::BTreeSet;

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::questions::QuestionFile;

use super::{at, bank_path, rewrite, uploads_path, writable};
use crate::board::settings::OWN_FOLDER;
use crate::board::{Board, BoardPath, Change, Refusal, with_last_line_ended};
use crate::words::count;

/// The file, or why no repair of it can be trusted.
pub fn repairable<'a>(board: &'a Board, path: &BoardPath) -> Result<QuestionFile<'a>, Refusal> {
    let unsure = |reason: &dyn std::fmt::Display| {
        Refusal::new(format!("No repair is offered, because the layout may be wrong. {reason}"))
    };
    let file = writable(board, path)?;
    file.check_evidence().map_err(|reason| unsure(&reason))?;
    let both = [bank_path(board, &path.parent()), uploads_path(board, &path.parent())];
    let ends_alike = |path| writable(board, path).is_ok_and(|other| other.tail() == file.tail());
    if file.tail().iter().any(|byte| *byte != 0) && both.iter().all(ends_alike) {
        return Err(unsure(&"Both question files end in the same bytes, so the door probably needs them."));
    }
    Ok(file)
}

/// Makes the header's count agree with the records.
pub fn correct_count(board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
    let file = repairable(board, path)?;
    let bytes = file.rebuild(file.records()).map_err(at(path))?;
    Ok(Change::new(format!("Corrected the count in {}", path.name())).write(path, bytes))
}

/// Moves a last record that was cut short to `.doorwright/cut-records.jsonl`, each byte as its character
/// in code page 437.
pub fn set_cut_record_aside(board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
    let file = repairable(board, path)?;
    if file.tail().is_empty() {
        return Err(Refusal::at(path, "Its last record is whole."));
    }
    let set_aside_path = BoardPath::new(OWN_FOLDER).join("cut-records.jsonl");
    let mut kept = board.bytes(&set_aside_path).map(|bytes| with_last_line_ended(bytes)).unwrap_or_default();
    let entry = serde_json::json!({ "file": path.to_string(), "record": cp437::decode(file.tail()) });
    kept.extend(format!("{entry}\n").bytes());
    let change =
        Change::new(format!("Moved the incomplete last record of {} to {set_aside_path}", path.name()));
    Ok(change.write(&set_aside_path, kept).write(path, file.without_tail().map_err(at(path))?))
}

/// The places of the questions that hold control codes.
pub fn with_control_codes(file: &QuestionFile) -> BTreeSet<usize> {
    let records = file.records().enumerate();
    records.filter(|(_, record)| file.layout().has_control_codes(record)).map(|(place, _)| place).collect()
}

/// Cleans every question that is still whole without its control codes. The others need the sysop.
pub fn remove_control_codes(board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
    let file = repairable(board, path)?;
    let mut places = with_control_codes(&file);
    places.retain(|place| {
        let cleaned = file.question(*place).unwrap_or_default().without_control_codes();
        file.layout().encode(&cleaned, file.record(*place)).is_ok()
    });
    if places.is_empty() {
        return Err(Refusal::at(
            path,
            "These questions would be incomplete without their control codes. Edit or delete them.",
        ));
    }
    let bytes =
        rewrite(board, path, &file, &places, |question| *question = question.without_control_codes())?;
    let description = format!("Removed the control codes from {}", count(places.len(), "question"));
    Ok(Change::new(description).write(path, bytes))
}
