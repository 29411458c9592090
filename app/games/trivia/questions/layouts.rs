//! Which layout a question file is read through, and whether it may be written.

use std::sync::{Arc, Mutex, PoisonError};

use doorwright_formats::Invalid;
use doorwright_formats::trivia::questions::{Layout, Proposal, Proposals, QuestionFile, find_layouts};

use crate::board::{Board, BoardPath, Change, FileKind, Refusal};

/// What is known of a question file's layout. Only a confirmed one may be written through.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LayoutStatus {
    Confirmed(Layout),
    Proposed(Proposal),
    /// The file no longer fits its confirmed layout, for this reason.
    Misfit(String),
    /// No layout is confirmed and none was found, for this reason.
    Unknown(String),
}

impl LayoutStatus {
    /// The layout to read the file through.
    pub fn layout(&self) -> Option<&Layout> {
        match self {
            Self::Confirmed(layout) | Self::Proposed(Proposal { layout, .. }) => Some(layout),
            Self::Misfit(_) | Self::Unknown(_) => None,
        }
    }

    /// Why the file is read-only, if it is.
    pub fn explanation(&self) -> Option<String> {
        match self {
            Self::Confirmed(_) => None,
            Self::Proposed(_) => Some(UNCONFIRMED.to_owned()),
            Self::Misfit(reason) => Some(misfit(reason)),
            Self::Unknown(reason) => Some(format!(
                "No layout was found for it, so it is read-only. {reason} You can describe one on the Layout page."
            )),
        }
    }
}

pub const UNCONFIRMED: &str =
    "Its layout is not confirmed, so it is read-only. Check and confirm the layout on the Layout page.";

fn misfit(reason: impl std::fmt::Display) -> String {
    format!(
        "It no longer fits its confirmed layout, so it is read-only. {reason} Put back a good copy, or \
         confirm a new layout on the Layout page."
    )
}

pub fn bank_path(board: &Board, folder: &BoardPath) -> BoardPath {
    board.path_for(folder, "BSDATA.DAT")
}

pub fn uploads_path(board: &Board, folder: &BoardPath) -> BoardPath {
    board.path_for(folder, "UPLOAD.DAT")
}

/// A missing file is one with no questions.
fn contents<'a>(board: &'a Board, path: &BoardPath) -> Result<&'a [u8], Refusal> {
    Ok(if board.exists(path) { board.read(path)? } else { &[] })
}

/// A question file through any layout. Records of NULs are skipped in UPLOAD.DAT, but kept in the bank so that
/// its questions keep their numbers.
pub fn read_through<'a>(board: &'a Board, path: &BoardPath, layout: &Layout) -> QuestionFile<'a> {
    let file = QuestionFile::parse(contents(board, path).unwrap_or_default(), layout);
    if is_bank(path) { file } else { file.without_holes() }
}

fn is_bank(path: &BoardPath) -> bool {
    FileKind::by_name(path) == Some(FileKind::Questions)
}

/// A BSDATA.DAT or UPLOAD.DAT whose layout is confirmed and still fits.
pub fn writable<'a>(board: &'a Board, path: &BoardPath) -> Result<QuestionFile<'a>, Refusal> {
    contents(board, path)?;
    let layout = board.settings().layout_of(path).ok_or_else(|| Refusal::at(path, UNCONFIRMED))?;
    let file = read_through(board, path, layout);
    file.check_fit().map_err(|reason| Refusal::at(path, misfit(reason)))?;
    Ok(file)
}

/// As [`writable`], or through the proposed layout if none is confirmed. The first proposal takes a moment.
pub fn readable<'a>(board: &'a Board, path: &BoardPath) -> Result<QuestionFile<'a>, Refusal> {
    if board.settings().layout_of(path).is_some() {
        return writable(board, path);
    }
    contents(board, path)?;
    let layout_status = layout_status(board, path);
    let refusal = || Refusal::at(path, layout_status.explanation().unwrap_or_default());
    Ok(read_through(board, path, layout_status.layout().ok_or_else(refusal)?))
}

pub fn layout_status(board: &Board, path: &BoardPath) -> LayoutStatus {
    if let Some(fault) = board.fault(path) {
        return LayoutStatus::Unknown(fault.to_owned());
    }
    if let Some(layout) = board.settings().layout_of(path) {
        return match read_through(board, path, layout).check_fit() {
            Ok(()) => LayoutStatus::Confirmed(layout.clone()),
            Err(reason) => LayoutStatus::Misfit(reason.to_string()),
        };
    }
    let proposals = propose(board, &path.parent());
    let bank = proposals.bank.as_ref().ok().map(|proposal| &proposal.layout);
    let proposal = if is_bank(path) { &proposals.bank } else { &proposals.uploads };
    let checked = proposal
        .clone()
        .and_then(|proposal| check_confirmable(board, path, &proposal.layout, bank).map(|()| proposal));
    checked.map_or_else(|reason| LayoutStatus::Unknown(reason.to_string()), LayoutStatus::Proposed)
}

/// What the finder makes of an install's two files, whatever has been confirmed.
pub fn propose(board: &Board, folder: &BoardPath) -> Arc<Proposals> {
    type CacheKey = ([u64; 2], [String; 16]);
    const REMEMBERED: usize = 8;
    // The doctor, the preview and several pages all ask after every edit of any file.
    static RECENT: Mutex<Vec<(CacheKey, Arc<Proposals>)>> = Mutex::new(Vec::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);

    let paths = [bank_path(board, folder), uploads_path(board, folder)];
    let revisions = paths.each_ref().map(|path| board.revision_of(path));
    let cache_key = (revisions, board.category_names(folder).unwrap_or_default());
    if let Some((_, proposals)) = recent().iter().find(|(known, _)| *known == cache_key) {
        return Arc::clone(proposals);
    }
    let [bank, uploads] = paths.each_ref().map(|path| contents(board, path).unwrap_or_default());
    let proposals = Arc::new(find_layouts(bank, uploads, &cache_key.1));
    let mut recent = recent();
    recent.insert(0, (cache_key, Arc::clone(&proposals)));
    recent.truncate(REMEMBERED);
    proposals
}

/// A layout can be confirmed only if its file gives evidence for it. Callers' uploads are often untidy, so they
/// need only fit when the bank has questions in the same record layout.
pub fn check_confirmable(
    board: &Board,
    path: &BoardPath,
    layout: &Layout,
    bank: Option<&Layout>,
) -> Result<(), Invalid> {
    let is_same_as_bank = |bank: &Layout| {
        bank.shares_records_with(layout)
            && !read_through(board, &bank_path(board, &path.parent()), bank).is_empty()
    };
    let is_trusted = board.settings().layout_of(path) == Some(layout)
        || !is_bank(path) && bank.is_some_and(is_same_as_bank);
    let file = read_through(board, path, layout);
    if is_trusted { file.check_fit() } else { file.check_evidence() }
}

/// Confirms the layouts of an install's two files. Without one for UPLOAD.DAT, that file stays as it is.
pub fn confirm(
    board: &Board,
    folder: &BoardPath,
    bank: &Layout,
    uploads: Option<&Layout>,
) -> Result<Change, Refusal> {
    for (path, layout) in [(bank_path(board, folder), Some(bank)), (uploads_path(board, folder), uploads)] {
        if let Some(layout) = layout {
            contents(board, &path)?;
            let fit = check_confirmable(board, &path, layout, Some(bank));
            fit.map_err(|reason| Refusal::at(&path, format!("It does not fit this layout. {reason}")))?;
        }
    }
    board.change_settings("Confirmed the layout of the question files", |settings| {
        let settings = settings.folder_mut(folder);
        settings.questions_layout = Some(bank.clone());
        settings.uploads_layout = uploads.cloned().or(settings.uploads_layout.take());
    })
}
