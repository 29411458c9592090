//! The names of drop files, as doors and their documents write them.

use doorwright_formats::dos::drop_file::Kind;
use memchr::memmem;

use super::Package;
use super::archive::extension;
use super::documents::parts_of;
use crate::board::Board;
use crate::doors::test::Judgement;
use crate::dosbox::FileAction;

/// What SPITFIRE 3.5 writes, and nearly every door reads.
pub(super) const USUAL: &str = Kind::DoorSys.name();

/// What shows that a door knows a drop file. DORINFO's name goes on with a node's number, or a sign for it.
fn mark(name: &str) -> &str {
    name.strip_suffix("1.DEF").unwrap_or(name)
}

/// The drop files that a program or a text names.
pub(super) fn named_in(bytes: &[u8]) -> impl Iterator<Item = &'static str> {
    let holds = |text: &str| memmem::find(bytes, text.as_bytes()).is_some();
    names().filter(move |name| holds(mark(name)) || holds(&mark(name).to_ascii_lowercase()))
}

/// The drop file that a name stands for. `DORINFOx.DEF` and its like stand for node 1's.
pub(super) fn of_name(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_uppercase();
    names().find(|known| name.starts_with(mark(known)) && extension(&name) == extension(known))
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

/// The drop file with which a door played, if the board does not offer it.
pub(super) fn read_but_not_offered(board: &Board, call: &Judgement) -> Option<&'static str> {
    let evidence = call.evidence.as_ref().filter(|_| call.works())?;
    let mut reads = evidence.recording.requests.iter().filter(|request| request.action == FileAction::Open);
    let read = reads.rfind(|request| evidence.plan.drop_files.contains(&request.path))?;
    of_name(read.name()).filter(|name| !is_offered(board, name))
}

/// As [`best_for`], but one that the board offers, if the door knows any.
pub(super) fn best_on(board: &Board, package: &Package, program: &str) -> &'static str {
    let best = best_for(package, program);
    let known = names().filter(|name| is_read_by(package, program, name));
    std::iter::once(best).chain(known).find(|name| is_offered(board, name)).unwrap_or(best)
}

/// The usual one first.
pub fn names() -> impl Iterator<Item = &'static str> {
    std::iter::once(USUAL).chain(Kind::all().map(Kind::name).filter(|name| *name != USUAL))
}
