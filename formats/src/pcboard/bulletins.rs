//! BLT.LST, which is read and never written.

use crate::DosPath;
use crate::dos::cp437;

const RECORD: usize = 30;

/// The path of each bulletin, in order. There are none unless the whole file is paths of 30 characters.
pub fn bulletin_paths(bytes: &[u8]) -> Vec<String> {
    let (records, rest) = bytes.as_chunks::<RECORD>();
    let text = |record: &[u8; RECORD]| cp437::decode(record).trim_matches([' ', '\0']).to_owned();
    let paths: Vec<_> = records.iter().map(text).filter(|path| !path.is_empty()).collect();
    let is_path = |text: &String| !text.contains(|one: char| one <= ' ') && text.parse::<DosPath>().is_ok();
    if matches!(rest, [] | [0x1A]) && paths.iter().all(is_path) { paths } else { Vec::new() }
}
