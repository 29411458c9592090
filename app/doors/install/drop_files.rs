//! The names of drop files, as doors and their documents write them.

use doorwright_formats::dos::drop_file::Kind;
use memchr::memmem;

use super::Package;
use super::documents::parts_of;
use crate::board::Board;

/// What SPITFIRE 3.5 writes, and nearly every door reads.
pub(super) const USUAL: &str = "DOOR.SYS";

/// The best for a SPITFIRE board first, each with the text that shows that a door knows it.
const KNOWN: [(&str, &str); 6] = [
    (USUAL, USUAL),
    ("SFDOORS.DAT", "SFDOORS.DAT"),
    ("DORINFO1.DEF", "DORINFO"),
    ("PCBOARD.SYS", "PCBOARD.SYS"),
    ("CHAIN.TXT", "CHAIN.TXT"),
    ("CALLINFO.BBS", "CALLINFO.BBS"),
];

/// The drop files that a program or a text names.
pub(super) fn named_in(bytes: &[u8]) -> impl Iterator<Item = &'static str> {
    let holds = |mark: &str| {
        [mark.to_owned(), mark.to_ascii_lowercase()]
            .iter()
            .any(|mark| memmem::find(bytes, mark.as_bytes()).is_some())
    };
    KNOWN.into_iter().filter(move |(_, mark)| holds(mark)).map(|(name, _)| name)
}

/// The drop file that a name stands for. `DORINFOx.DEF` and its like stand for node 1's.
pub(super) fn of_name(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_uppercase();
    let is_it = |(known, mark): &(&str, &str)| {
        name.starts_with(mark) && name.rsplit('.').next() == known.rsplit('.').next()
    };
    KNOWN.into_iter().find(is_it).map(|(name, _)| name)
}

/// Whether the game or its documents name a drop file.
pub(super) fn is_read_by(package: &Package, program: &str, name: &str) -> bool {
    let documents = package.documents.iter().map(|document| document.text.as_bytes());
    let mut texts = parts_of(&package.archive, program).chain(documents);
    texts.any(|bytes| named_in(bytes).any(|named| named == name))
}

/// The best drop file of those that the game names, or else its documents.
pub(super) fn best_for(package: &Package, program: &str) -> &'static str {
    let named: Vec<_> = parts_of(&package.archive, program).flat_map(named_in).collect();
    let in_program = names().find(|name| named.contains(name));
    let in_documents = || names().find(|name| is_read_by(package, program, name));
    in_program.or_else(in_documents).unwrap_or(USUAL)
}

/// Whether the board writes it, or some version of its software does. PCBOARD.SYS would need a converter.
pub(super) fn is_offered(board: &Board, name: &str) -> bool {
    let kind = Kind::of_file_name(name).filter(|kind| *kind != Kind::PcBoard);
    board.nodes().first().is_none_or(|node| {
        let is_doubtful = kind.is_some_and(|kind| node.doubtful_drop_files.contains(&kind));
        node.drop_folder.is_none() || !node.may_lack(name) || is_doubtful
    })
}

/// As [`best_for`], but one that the board offers, if the door knows any.
pub(super) fn best_on(board: &Board, package: &Package, program: &str) -> &'static str {
    let best = best_for(package, program);
    let known = names().filter(|name| is_read_by(package, program, name));
    std::iter::once(best).chain(known).find(|name| is_offered(board, name)).unwrap_or(best)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    KNOWN.into_iter().map(|(name, _)| name)
}
