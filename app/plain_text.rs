//! Editing any DOS text file as plain text.

use doorwright_formats::DosText;
use similar::{Algorithm, DiffTag};

use crate::board::settings::SettingsFault;
use crate::board::{Board, BoardPath, Change, FileKind, Refusal, Settings};

/// A file's lines, joined by line feeds.
pub fn text(path: &BoardPath, bytes: &[u8]) -> String {
    if *path == Settings::path() {
        return String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    }
    DosText::parse(bytes).lines().collect::<Vec<_>>().join("\n")
}

/// Gives a file the lines of `text`. Lines that stay the same keep their bytes and their ends.
pub fn set_text(board: &Board, path: &BoardPath, text: &str) -> Result<Change, Refusal> {
    if *path == Settings::path() {
        return set_settings_text(board, text);
    }
    let mut file = DosText::parse(board.read(path)?);
    let old: Vec<String> = file.lines().collect();
    let lines = text.split('\n').filter(|_| !text.is_empty());
    let new: Vec<String> = lines.map(|line| line.trim_end_matches('\r').to_owned()).collect();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old_lines, new_lines) = operation.as_tag_tuple();
        let at = new_lines.start;
        if tag != DiffTag::Equal {
            let refuse = |reason| Refusal::at(format!("{} line {}", path.name(), at + 1), reason);
            file.splice(at..at + old_lines.len(), &new[new_lines]).map_err(refuse)?;
        }
    }
    let bytes = file.to_bytes();
    let mut change = Change::new(format!("Edited the text of {}", path.name()));
    if board.kind(path) == Some(FileKind::TriviaConfig) {
        change = change.and(crate::games::trivia::categories::follow_edit(board, path, &bytes)?);
    }
    Ok(change.write(path, bytes))
}

/// Doorwright's own file is UTF-8, and is never left in a state that it could not read.
fn set_settings_text(board: &Board, text: &str) -> Result<Change, Refusal> {
    let path = Settings::path();
    let has_dos_ends = board.read(&path)?.contains(&b'\r');
    let bytes = text.replace('\n', if has_dos_ends { "\r\n" } else { "\n" }).into_bytes();
    match Settings::parse(&bytes) {
        Ok(_) => Ok(Change::new("Edited the text of board.toml").write(&path, bytes)),
        Err(SettingsFault::Broken(why)) => Err(Refusal::new(why)),
        Err(SettingsFault::Newer(_)) => Err(Refusal::new("Leave the version as it is.")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn edited(before: &[u8], text: &str) -> Vec<u8> {
        let (board, path) = (Board::from_files(&[("SF.BAT", before)]), BoardPath::new("SF.BAT"));
        board.with(&set_text(&board, &path, text).unwrap()).unwrap().bytes(&path).unwrap().to_vec()
    }

    #[test]
    fn untouched_lines_keep_their_ends_and_the_ctrl_z() {
        assert_eq!(edited(b"a\nb\r\nc\r\n\x1Ax", "a\nnew\nb"), b"a\nnew\r\nb\r\n\x1Ax");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_file_reads_back_as_what_was_typed(before in "[abc\n]{0,16}", typed in "[abc\n]{0,16}") {
            prop_assert_eq!(text(&BoardPath::new("SF.BAT"), &edited(before.as_bytes(), &typed)), typed);
        }
    }
}
