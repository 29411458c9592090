//! A door's folder as it will be: the archive's files, those already there, and what was adapted.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::{DosPath, DosText};
use serde::Serialize;

use super::{NewFile, Package, Proposal, Standing, drop_files};
use crate::board::disk::{self, PLACEHOLDER};
use crate::board::{Board, BoardPath, Bytes, Change, FileMarks, Located, Refusal, digest};
use crate::words::count;

/// These would make the folder look like a SPITFIRE node, or like a download area.
const MISLEADING: [&str; 5] = ["SF.BAT", "SFDOOR.MNU", "SFMAIN.MNU", "FILES.BBS", "SFFILES.BBS"];

/// One line that differs from the door's sample.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ChangedLine {
    pub file: BoardPath,
    pub line: usize,
    pub from: String,
    pub to: String,
}

pub(super) struct InstalledFiles<'a> {
    /// With the bytes of every file in the folder that the archive has too.
    board: Board,
    reading: Change,
    counts_present: bool,
    package: &'a Package,
    folder: BoardPath,
    rewritten: BTreeMap<String, Bytes>,
    /// Those of `rewritten` that are the archive's file of that name, fitted to the board.
    fitted: BTreeSet<String>,
    /// The archive's files that are already on the board with other bytes, and must stay.
    kept: BTreeSet<String>,
    /// Files that are installed as .SAM, since under their own names they would mislead.
    set_aside: Vec<String>,
    pub changed: Vec<ChangedLine>,
    pub notes: Vec<String>,
    /// Whether a name was left as it is, because a key may depend on it.
    pub keeps_names: bool,
}

impl<'a> InstalledFiles<'a> {
    /// Reads the files that the archive's could replace, and the configs that the door's kind describes.
    pub fn new(
        board: &Board,
        package: &'a Package,
        proposal: &Proposal,
        replaces_all: bool,
    ) -> Result<Self, Refusal> {
        let folder = proposal.host_folder.clone();
        let described = || proposal.kind.iter().flat_map(|kind| &kind.configs);
        let mut configs = board.files_in(&folder);
        configs.retain(|path| described().any(|config| config.node_of(&path.dos_name()).is_some()));
        let paths =
            package.archive.files.iter().map(|(name, sample)| (path_in(board, &folder, name), name, sample));
        let present: Vec<_> = paths.filter(|(path, ..)| board.exists(path)).collect();
        let reading = disk::reading(board, present.iter().map(|(path, ..)| path).chain(&configs))?;
        let board = board.with(&reading)?;
        let stays = |(path, name, sample): &&(BoardPath, &String, &Bytes)| {
            !(replaces_all
                || package.from_setup.contains(name)
                || Standing::of(&board, path, sample).gives_way())
        };
        let kept = present.iter().filter(stays).map(|(_, name, _)| (*name).clone()).collect();
        Ok(Self { kept, reading, counts_present: true, ..Self::as_if_empty(&board, package, folder) })
    }

    /// Takes no notice of what the folder holds.
    pub fn as_if_empty(board: &Board, package: &'a Package, folder: BoardPath) -> Self {
        Self {
            board: board.clone(),
            reading: Change::default(),
            counts_present: false,
            package,
            folder,
            rewritten: BTreeMap::new(),
            fitted: BTreeSet::new(),
            kept: BTreeSet::new(),
            set_aside: MISLEADING.map(str::to_owned).into(),
            changed: Vec::new(),
            notes: package.notes.clone(),
            keeps_names: false,
        }
    }

    fn is_present(&self, name: &str) -> bool {
        self.counts_present && self.board.exists(&self.path(name))
    }

    /// Where a file of the door is or will be, in the spelling of any that is already there.
    fn path(&self, name: &str) -> BoardPath {
        path_in(&self.board, &self.folder, name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.package.archive.files.contains_key(name) || self.is_present(name)
    }

    /// Whether any file that is already in the folder is kept instead of the archive's.
    pub fn keeps_any(&self) -> bool {
        !self.kept.is_empty()
    }

    /// Whether a file is already on the board with other bytes than the archive's, and so must stay.
    pub fn is_sysops(&self, name: &str) -> bool {
        match self.package.archive.files.contains_key(name) {
            true => self.kept.contains(name),
            false => self.is_present(name),
        }
    }

    /// A file before it was adapted: the sysop's if there is one, else the archive's.
    pub fn as_found(&self, name: &str) -> Option<Vec<u8>> {
        let bytes = if self.is_sysops(name) {
            self.board.bytes(&self.path(name))
        } else {
            self.package.archive.files.get(name)
        };
        bytes.map(|bytes| bytes.to_vec())
    }

    /// Whether the folder of a path in a sample exists on this board.
    pub fn leads_somewhere(&self, path: &str) -> bool {
        let Some(path) = path.parse::<DosPath>().ok().filter(DosPath::is_rooted) else { return false };
        let folder =
            if path.names().last().is_some_and(|name| name.contains('.')) { path.parent() } else { path };
        matches!(self.board.locate(&folder), Located::Found(_))
    }

    /// Gives a file new bytes, and notes each line that differs from `sample`.
    pub fn rewrite(&mut self, name: &str, sample: &[u8], bytes: Vec<u8>) {
        let (old, file) = (DosText::parse(sample), self.path(name));
        for (index, to) in DosText::parse(&bytes).lines().enumerate() {
            let from = old.line(index).unwrap_or_default();
            if from != to {
                self.changed.push(ChangedLine { file: file.clone(), line: index + 1, from, to });
            }
        }
        if self.package.archive.files.get(name).is_some_and(|own| own.as_slice() == sample) {
            self.fitted.insert(name.to_owned());
        }
        self.create(name, bytes);
    }

    pub fn create(&mut self, name: &str, bytes: Vec<u8>) {
        self.rewritten.insert(name.to_owned(), bytes.into());
    }

    /// A door that looks for any drop file in its folder could take its author's test call for the caller's.
    pub fn set_aside_drop_files_but(&mut self, own: &str) {
        let names = self.package.archive.files.keys();
        let others =
            names.filter(|name| !name.contains('\\') && drop_files::of_name(name).is_some() && *name != own);
        self.set_aside.extend(others.cloned());
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The door's own files as they are to be written, and those that get other names, each with its new one.
    pub fn new_files(&self) -> (Vec<NewFile>, Vec<(String, String)>) {
        let archive = &self.package.archive;
        let mut renamed = archive.renamed.clone();
        let mut written = BTreeMap::new();
        for (name, bytes, mut marks) in archive.entries().filter(|(name, ..)| !self.kept.contains(*name)) {
            // The board copies each caller's over it.
            marks.read_only &= drop_files::of_name(name).is_none();
            let is_displaced =
                self.rewritten.get(name).is_some_and(|new| *new != bytes && !self.fitted.contains(name));
            let mut name = name.clone();
            if is_displaced || self.set_aside.contains(&name) && !self.is_present(&name) {
                let is_free = |spare: &String| {
                    let path = self.path(spare);
                    let was_ours =
                        self.board.installed(&path).is_some_and(|was| was.digest == digest(&bytes));
                    !written.contains_key(spare) && (was_ours || !self.is_present(spare))
                };
                let spare = archive.spare_names(&name).find(is_free).unwrap_or_default();
                let is_there = self.is_present(&spare);
                renamed.push((std::mem::replace(&mut name, spare.clone()), spare));
                if is_there {
                    continue;
                }
            }
            let is_adapted = self.package.from_setup.contains(&name);
            written.insert(name, (bytes, marks, is_adapted));
        }
        for (name, bytes) in &self.rewritten {
            if !self.is_sysops(name) && archive.files.get(name) != Some(bytes) {
                written.insert(name.clone(), (bytes.clone(), FileMarks::default(), true));
            }
        }
        let new_file = |(name, (bytes, marks, adapted)): (String, _)| {
            let path = self.path(&name);
            let fitted_lines =
                self.changed.iter().filter(|line| line.file == path).map(|line| line.to.clone()).collect();
            NewFile { path, bytes, marks, adapted, fitted_lines }
        };
        (written.into_iter().map(new_file).collect(), renamed)
    }

    /// Every file to write, with the notes as its warnings.
    pub fn to_change(&self) -> Change {
        let (archive, (files, renamed), mut change) =
            (&self.package.archive, self.new_files(), self.reading.clone());
        for (name, bytes) in self.rewritten.iter().filter(|(name, _)| self.is_sysops(name)) {
            change = change.set(&self.path(name), Some(bytes.clone()));
        }
        for NewFile { path, bytes, marks, .. } in &files {
            change = change.set(path, Some(bytes.clone())).marked(path, Some(*marks));
        }
        let records: Vec<_> = files.iter().map(NewFile::record).collect();
        change = change.and(self.board.record_installed(&records, |_| false));
        for folder in &archive.folders {
            let start = format!("{folder}\\");
            let is_below = |path: &String| path.starts_with(&start);
            let holds_any =
                archive.files.range(start.clone()..).next().is_some_and(|(path, _)| is_below(path))
                    || archive.folders.range(start.clone()..).next().is_some_and(is_below);
            if !holds_any && !self.board.exists(&self.path(folder)) {
                change = change.write(&self.path(folder).join(PLACEHOLDER), Vec::new());
            }
        }
        let kept_note = some_of(self.kept.iter()).map(|names| {
            format!(
                "These files were already in the folder and differ from the archive's, so they were kept: \
                 {names}."
            )
        });
        let long_note =
            some_of(archive.long_names()).map(|names| format!("DOS cannot open these long names: {names}."));
        let renamed: Vec<_> = renamed.iter().map(|(old, new)| format!("{old} as {new}")).collect();
        let renamed_note = some_of(renamed.iter())
            .map(|names| format!("Some files are installed under other names: {names}."));
        self.notes
            .iter()
            .cloned()
            .chain(renamed_note)
            .chain(kept_note)
            .chain(long_note)
            .fold(change, Change::warn)
    }
}

/// Where a file of an archive goes, in the spelling of any that is already there.
pub fn path_in(board: &Board, folder: &BoardPath, name: &str) -> BoardPath {
    name.split('\\').fold(folder.clone(), |folder, name| board.path_for(&folder, name))
}

/// The first few names, and how many more there are.
fn some_of<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<String> {
    let first: Vec<_> = names.by_ref().take(8).map(String::as_str).collect();
    let more = match names.count() {
        0 => String::new(),
        more => format!(" and {}", count(more, "other file")),
    };
    (!first.is_empty()).then(|| first.join(", ") + &more)
}
