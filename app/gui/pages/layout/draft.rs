//! The layouts of an install's two files while the sysop looks them over.

use doorwright_formats::Invalid;
use doorwright_formats::trivia::questions::{Description, Layout, Proposal, Proposals};

use super::form;
use crate::board::{Board, BoardPath};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum WhichFile {
    #[default]
    Bank,
    Uploads,
}

/// One file's layout.
pub struct FileLayout {
    pub description: Description,
    /// What the form started from: the confirmed layout, or else the proposed one.
    original: Description,
    pub confirmed: Option<Layout>,
    pub proposal: Result<Proposal, Invalid>,
}

impl FileLayout {
    fn new(confirmed: Option<&Layout>, proposal: &Result<Proposal, Invalid>) -> Self {
        let layout = confirmed.or(proposal.as_ref().ok().map(|proposal| &proposal.layout));
        let original = layout.map_or_else(form::starting_point, |layout| layout.description().clone());
        Self {
            description: original.clone(),
            original,
            confirmed: confirmed.cloned(),
            proposal: proposal.clone(),
        }
    }

    pub fn is_edited(&self) -> bool {
        self.description != self.original
    }

    pub fn is_confirmed(&self) -> bool {
        self.confirmed.as_ref().is_some_and(|layout| *layout.description() == self.description)
    }
}

pub struct LayoutDraft {
    pub folder: BoardPath,
    pub bank: FileLayout,
    pub uploads: FileLayout,
    /// The sysop has said whether the bank's other answers are accepted or wrong.
    pub knows_other_answers: bool,
    /// Both descriptions before each correction, and after each that was undone.
    past: Vec<[Description; 2]>,
    future: Vec<[Description; 2]>,
}

impl LayoutDraft {
    pub fn new(board: &Board, folder: &BoardPath, proposals: &Proposals) -> Self {
        let settings = board.settings().folder(folder);
        let bank = FileLayout::new(settings.and_then(|own| own.questions_layout.as_ref()), &proposals.bank);
        let uploads =
            FileLayout::new(settings.and_then(|own| own.uploads_layout.as_ref()), &proposals.uploads);
        Self {
            folder: folder.clone(),
            bank,
            uploads,
            knows_other_answers: false,
            past: Vec::new(),
            future: Vec::new(),
        }
    }

    /// Keeps the sysop's corrections when a caller uploads, but not when what is confirmed has changed.
    pub fn carry_on_from(&mut self, old: &Self) {
        let confirmed = |draft: &Self| {
            (draft.folder.clone(), draft.bank.confirmed.clone(), draft.uploads.confirmed.clone())
        };
        if confirmed(self) == confirmed(old) {
            self.knows_other_answers = old.knows_other_answers;
            (self.past, self.future) = (old.past.clone(), old.future.clone());
        }
        let pairs = [(&mut self.bank, &old.bank), (&mut self.uploads, &old.uploads)];
        for (new, old) in pairs.into_iter().filter(|_| self.folder == old.folder) {
            if old.is_edited() && old.confirmed == new.confirmed {
                new.description.clone_from(&old.description);
            }
        }
    }

    pub fn file(&self, which: WhichFile) -> &FileLayout {
        match which {
            WhichFile::Bank => &self.bank,
            WhichFile::Uploads => &self.uploads,
        }
    }

    /// Whether the two files have records of one kind, so that correcting the bank's corrects both.
    pub fn is_shared(&self) -> bool {
        let (bank, uploads) = (&self.bank.description, &self.uploads.description);
        (bank.shape, &bank.fields, bank.hard_split) == (uploads.shape, &uploads.fields, uploads.hard_split)
    }

    /// Undoes the last correction, or else redoes one. False if there is none.
    pub fn step(&mut self, back: bool) -> bool {
        let now = self.descriptions();
        let (from, to) =
            if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        let Some(then) = from.pop() else { return false };
        to.push(now);
        [self.bank.description, self.uploads.description] = then;
        true
    }

    fn descriptions(&self) -> [Description; 2] {
        [&self.bank, &self.uploads].map(|file| file.description.clone())
    }

    pub fn describe(&mut self, which: WhichFile, description: Description) {
        self.past.push(self.descriptions());
        self.future.clear();
        if which == WhichFile::Uploads {
            self.uploads.description = description;
            return;
        }
        if self.is_shared() {
            let old = std::mem::replace(&mut self.uploads.description, description.clone());
            if old != self.bank.description {
                (self.uploads.description.header, self.uploads.description.count) = (old.header, old.count);
            }
        }
        self.bank.description = description;
    }
}
