//! What merging and importing share.

use doorwright_formats::questions::{MOST_QUESTIONS_IN_16_BITS, QuestionFile};
use doorwright_formats::trivia_config::TriviaConfig;

use crate::board::{Board, BoardPath, Change, Program, Refusal};

/// Adds records at the end of the bank, where they move no other question.
pub fn append(
    path: &BoardPath,
    file: &QuestionFile,
    records: &[impl AsRef<[u8]>],
) -> Result<Change, Refusal> {
    let all: Vec<_> = file.records().chain(records.iter().map(AsRef::as_ref)).collect();
    let too_many = all.len() > MOST_QUESTIONS_IN_16_BITS;
    let change =
        Change::default().write(path, file.rebuild(all).map_err(|reason| Refusal::at(path, reason))?);
    Ok(if too_many {
        change.warn("The bank holds more than 32,767 questions, where a 16-bit door may stop counting.")
    } else {
        change
    })
}

/// The names in the install's first readable config.
pub fn category_names(board: &Board, folder: &BoardPath) -> Option<[String; 16]> {
    let configs = board.install(Program::Trivia, folder.clone()).configs;
    configs
        .iter()
        .find_map(|(_, path)| board.bytes(path))
        .map(|bytes| TriviaConfig::parse(bytes).categories())
}
