//! Three-way merging of two writers' edits to one file.

mod pieces;
mod records;

use std::sync::Arc;

use doorwright_formats::door_config::Style;
use doorwright_formats::dos::batch::Batch;
use doorwright_formats::spitfire::menu::Menu;
use doorwright_formats::trivia::questions::Layout;

pub use pieces::Keep;
pub(super) use pieces::{Clash, diff_pieces};

use super::door_kinds::ConfigKind;
use super::{Board, BoardPath, Bytes, FileGroup, FileKind, Settings, is_text};
use pieces::{choose, merge_lines, merge_list, merge_numbered, pick};

/// How a file divides into pieces that merge on their own.
pub(super) enum Merger<'a> {
    Lines,
    /// The lines of the plain file, whatever a save has added for a running DOS.
    Batch,
    /// A config, whose lines mean what their number says.
    NumberedLines,
    /// Any other config. Its lines are taken by number unless a writer added or removed some.
    Config,
    /// Lines that are entries of a list.
    List,
    Records(&'a Layout),
    Settings,
    Whole,
}

impl Board {
    pub(super) fn merger(&self, path: &BoardPath) -> Merger<'_> {
        let describes = |config: &&ConfigKind| config.node_of(&path.dos_name()).is_some();
        let described = || self.kind_in(&path.parent())?.configs.iter().find(describes);
        match Merger::of(path, &self.settings).whole_if(self.is_unsaved(path) && self.marks(path).is_some()) {
            Merger::Lines | Merger::Config
                if self.is_unsaved(path)
                    && described().is_some_and(|config| config.style == Style::Lines) =>
            {
                Merger::NumberedLines
            }
            merger => merger,
        }
    }
}

impl<'a> Merger<'a> {
    pub fn of(path: &BoardPath, settings: &'a Settings) -> Self {
        match FileKind::by_name(path) {
            Some(FileKind::TriviaConfig | FileKind::GuppyConfig) => Self::NumberedLines,
            Some(FileKind::Questions | FileKind::Uploads) => {
                settings.layout_of(path).map_or(Self::Whole, Self::Records)
            }
            Some(FileKind::MainBatch | FileKind::Batch) => Self::Batch,
            Some(FileKind::AppData) => Self::List,
            Some(FileKind::Settings) => Self::Settings,
            Some(FileKind::CompiledHints) => Self::Whole,
            _ if FileGroup::by_name(path) == FileGroup::Config => Self::Config,
            _ => Self::Lines,
        }
    }

    /// A door's file that is replaced whole was not edited by line, even if it has lines.
    pub fn whole_if(self, is_replaced: bool) -> Self {
        if is_replaced && matches!(self, Self::Lines | Self::Config) { Self::Whole } else { self }
    }

    /// `theirs` with the edits that led from `base` to `ours`. `None` is a file that does not exist.
    pub fn merge(
        &self,
        base: &Option<Bytes>,
        ours: &Option<Bytes>,
        theirs: &Option<Bytes>,
    ) -> Result<Option<Bytes>, Clash> {
        self.combine([base, ours, theirs], None)
    }

    /// As [`merge`](Self::merge), with one side chosen wherever the two clash, and only there.
    pub fn settle(
        &self,
        base: &Option<Bytes>,
        ours: &Option<Bytes>,
        theirs: &Option<Bytes>,
        keep: Keep,
    ) -> Option<Bytes> {
        self.combine([base, ours, theirs], Some(keep)).unwrap_or_else(|Clash| keep.of(ours, theirs).clone())
    }

    fn combine(
        &self,
        [base, ours, theirs]: [&Option<Bytes>; 3],
        keep: Option<Keep>,
    ) -> Result<Option<Bytes>, Clash> {
        if let Some(whole) = pick(base, ours, theirs) {
            return Ok(whole.clone());
        }
        let [base, ours, theirs] = match (self, base, ours, theirs) {
            (_, Some(base), Some(ours), Some(theirs)) => [base, ours, theirs].map(|bytes| bytes.as_slice()),
            // A list that is missing is an empty one, unless the other writer took it away.
            (Self::List | Self::Records(_), .., Some(theirs)) => [slice(base), slice(ours), theirs],
            _ => return Err(Clash),
        };
        let [base_lines, our_lines, their_lines] = [base, ours, theirs].map(|bytes| move || lines(bytes));
        let merged = match self {
            // A door's data has no lines, whatever bytes it holds.
            Self::Lines | Self::Config if ![base, ours, theirs].into_iter().all(is_padded_text) => {
                return Err(Clash);
            }
            Self::Config
                if [our_lines(), their_lines()].iter().all(|side| side.len() == base_lines().len()) =>
            {
                merge_numbered(&base_lines(), &our_lines(), &their_lines(), keep)?.concat()
            }
            Self::Lines | Self::Config => {
                merge_lines(&base_lines(), &our_lines(), &their_lines(), keep)?.concat()
            }
            Self::Batch => {
                let plain = [base, ours, theirs].map(|bytes| Batch::parse(bytes).plain_bytes());
                match plain.each_ref().map(|bytes| lines(bytes)) {
                    [base, _, theirs] if base == theirs => ours.to_vec(),
                    [base, ours, theirs] => merge_lines(&base, &ours, &theirs, keep)?.concat(),
                }
            }
            Self::NumberedLines => {
                merge_numbered(&base_lines(), &our_lines(), &their_lines(), keep)?.concat()
            }
            Self::List => {
                // An editor may leave the last entry without a line end, and the next would run into it.
                let ended = [base, ours, theirs].map(with_last_line_ended);
                let [base, ours, theirs] = ended.each_ref().map(|bytes| lines(bytes));
                merge_list(&base, &ours, &theirs, |entry| choose(entry, keep).map(Into::into))?.concat()
            }
            Self::Records(layout) => records::merge(layout, [base, ours, theirs], keep)?,
            Self::Settings => {
                let merged = merge_lines(&base_lines(), &our_lines(), &their_lines(), keep)?.concat();
                Settings::parse(&merged).map_err(|_| Clash)?;
                merged
            }
            Self::Whole => return Err(Clash),
        };
        Ok(Some(Arc::new(merged)))
    }
}

/// Whether every version of a file is a door menu with the same letters. Merging such cannot cross two doors.
pub(super) fn is_menu_with_same_letters(path: &BoardPath, versions: &[&Option<Bytes>]) -> bool {
    FileKind::by_name(path) == Some(FileKind::DoorMenu) && {
        let menus: Vec<_> = versions.iter().map(|bytes| Menu::parse(slice(bytes))).collect();
        menus.iter().all(|one| menus.iter().all(|other| one.has_letters_of(other)))
    }
}

fn is_padded_text(bytes: &[u8]) -> bool {
    let padding = bytes.iter().rev().take_while(|byte| **byte == 0).count();
    is_text(bytes.split_at(bytes.len() - padding).0)
}

pub(super) fn slice(bytes: &Option<Bytes>) -> &[u8] {
    bytes.as_deref().map_or(&[], Vec::as_slice)
}

pub(super) fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// The bytes of a list with one entry a line, ready for another entry to be added.
pub fn with_last_line_ended(bytes: &[u8]) -> Vec<u8> {
    let is_ended = bytes.last().is_none_or(|last| *last == b'\n');
    [bytes, if is_ended { b"" } else { b"\n" }].concat()
}
