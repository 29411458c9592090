//! Copying a launched door's scores to the bulletins, which the door itself cannot reach.

use std::{fs, io};

use super::{explain, in_any_case, read_limited};
use crate::board::settings::PublishedScores;
use crate::board::{Board, BoardPath, FileKind};

/// For whoever holds the door's lock. Gives a sentence, after a space, for each copy that failed.
pub fn copy_scores(board: &Board, folder: &BoardPath) -> String {
    let all = board.settings().folder(folder).into_iter().flat_map(|settings| &settings.bulletins);
    let failure = |scores: &PublishedScores| {
        let error = copy(board, scores).err()?;
        Some(format!(" {} could not be copied to {}: {}", scores.file, scores.bulletin, explain(&error)))
    };
    all.filter_map(failure).collect()
}

/// The bulletin is written where it stands, as COPY does, so that it keeps its owner and who may read it.
fn copy(board: &Board, scores: &PublishedScores) -> io::Result<()> {
    let Some(file) = in_any_case(&board.host_path(&scores.file)) else { return Ok(()) };
    if !board.settings().allows_writing(board.root(), &scores.bulletin) && !board.has_real_drives() {
        return Err(io::Error::other("It is outside the board's folder and its mapped drives."));
    }
    let (bytes, host) =
        (read_limited(&file, FileKind::Screen.size_limit())?, board.host_path(&scores.bulletin));
    let bulletin = in_any_case(&host).unwrap_or(host);
    let is_current = read_limited(&bulletin, bytes.len() as u64).is_ok_and(|old| old == bytes);
    if bytes.is_empty() || is_current { Ok(()) } else { fs::write(bulletin, &*bytes) }
}
