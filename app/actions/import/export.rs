//! A board's questions as a file for other programs.

use std::io::Write;
use std::path::Path;

use doorwright_formats::Category;
use doorwright_formats::banks::Export;

use crate::actions::questions::{bank_path, readable};
use crate::actions::uploads::files::category_names;
use crate::board::{Board, BoardPath, FileKind, Refusal, disk};

pub struct Exported {
    pub text: String,
    questions: usize,
}

pub enum Written {
    Questions(usize),
    NothingAsItExists,
}

impl Exported {
    /// The bank of `folder`, or one category of it. A category without a name goes by its number.
    pub fn new(
        board: &Board,
        folder: &BoardPath,
        only: Option<Category>,
        to: Export,
    ) -> Result<Self, Refusal> {
        let bank = readable(board, &bank_path(board, folder))?;
        let questions: Vec<_> =
            bank.questions().filter(|question| only.is_none() || question.category == only).collect();
        let mut names = category_names(board, folder).unwrap_or_default();
        for (name, category) in
            names.iter_mut().zip(Category::all()).filter(|(name, _)| name.trim().is_empty())
        {
            *name = category.to_string();
        }
        let name = |category: Category| names[category.index()].trim();
        let named: Vec<_> =
            questions.iter().map(|question| (question.category.map_or("", name), question)).collect();
        Ok(Self { text: to.write(&named), questions: questions.len() })
    }

    /// Writes to the host's disk, but never under a name that a board uses.
    pub fn write(&self, path: &Path, replace: bool) -> Result<Written, Refusal> {
        if FileKind::by_name(&BoardPath::new(path)).is_some() {
            return Err(Refusal::at(path.display(), "A board uses files of this name. Pick another."));
        }
        let file =
            std::fs::File::options().write(true).create(true).truncate(true).create_new(!replace).open(path);
        match file.and_then(|mut file| file.write_all(self.text.as_bytes())) {
            Ok(()) => Ok(Written::Questions(self.questions)),
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => Ok(Written::NothingAsItExists),
            Err(error) => Err(Refusal::at(path.display(), disk::explain(&error))),
        }
    }
}
