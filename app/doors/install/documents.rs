//! The texts in an archive that are meant for the sysop.

use doorwright_formats::dos::cp437;

use super::archive::{Archive, extension, stem};
use crate::board::FileGroup;

/// The most useful first. Any file whose name starts like one of these is a document.
const NAMES: &[&str] = &["FILE_ID", "INSTALL", "SYSOP", "READ", "QUICK", "MANUAL"];
const MOST_DOCUMENTS: usize = 40;
const LONGEST_TEXT: usize = 256 << 10;

#[derive(Debug, Clone)]
pub struct Document {
    pub path: String,
    pub text: String,
}

/// FILE_ID.DIZ first, then those that say how to install the door, then the rest.
pub(super) fn find(archive: &Archive) -> Vec<Document> {
    let rank = |path: &str| NAMES.iter().position(|name| stem(path).starts_with(name));
    let mut paths: Vec<_> = archive.files.keys().filter(|path| is_document(path)).collect();
    paths.sort_by_key(|path| {
        (rank(path).unwrap_or(NAMES.len()), extension(path) != "DOC", path.contains('\\'))
    });
    let read = |path: &String| Some(Document { path: path.clone(), text: text_of(archive, path)? });
    paths.into_iter().filter_map(read).take(MOST_DOCUMENTS).collect()
}

pub(super) fn is_document(path: &str) -> bool {
    FileGroup::of(path) == FileGroup::Document
}

/// The start of a file, unless it is binary.
pub(super) fn text_of(archive: &Archive, path: &str) -> Option<String> {
    let bytes = archive.files.get(path)?;
    let text = bytes.get(..LONGEST_TEXT).unwrap_or(bytes).split(|&byte| byte == 0x1A).next()?;
    let is_text = !text.iter().take(512).any(|&byte| byte == 0);
    is_text.then(|| cp437::decode(text).replace('\r', "").replace('\t', "    "))
}

/// The game's own file and its overlay.
pub(super) fn parts_of<'a>(archive: &'a Archive, program: &'a str) -> impl Iterator<Item = &'a [u8]> {
    let is_part =
        move |path: &str| path == program || stem(path) == stem(program) && extension(path) == "OVR";
    archive.files.iter().filter(move |(path, _)| is_part(path)).map(|(_, bytes)| bytes.as_slice())
}

/// Every batch file, with its text.
pub(super) fn batch_files(archive: &Archive) -> Vec<Document> {
    let paths = archive.files.keys().filter(|path| extension(path) == "BAT");
    let read = |path: &String| Some(Document { path: path.clone(), text: text_of(archive, path)? });
    paths.filter_map(read).take(MOST_DOCUMENTS).collect()
}
