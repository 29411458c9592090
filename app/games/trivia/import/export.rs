//! A board's questions as a file for other programs.

use doorwright_formats::trivia::banks::{Bank, Export, csv_with_ids};
use doorwright_formats::{Category, Question};

use super::Plan;
use crate::board::{Board, BoardPath, Refusal};
use crate::games::trivia::questions::{bank_path, readable};

pub struct Exported {
    pub text: String,
    pub questions: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    Plain(Export),
    /// To correct in a spreadsheet, and import again.
    CsvWithIds,
}

impl ExportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Plain(format) => format.extension(),
            Self::CsvWithIds => Export::Csv.extension(),
        }
    }
}

impl Exported {
    /// The bank of `folder`, or one category of it. A category without a name goes by its number.
    pub fn new(
        board: &Board,
        folder: &BoardPath,
        only: Option<Category>,
        format: ExportFormat,
    ) -> Result<Self, Refusal> {
        let bank = readable(board, &bank_path(board, folder))?;
        let is_wanted = |(_, question): &(usize, Question)| {
            let is_unused = question.text.is_empty() && question.answer().is_empty();
            !is_unused && (only.is_none() || question.category == only)
        };
        let questions: Vec<_> = bank.questions().enumerate().filter(is_wanted).collect();
        let mut names = board.category_names(folder).unwrap_or_default();
        for (name, category) in
            names.iter_mut().zip(Category::all()).filter(|(name, _)| name.trim().is_empty())
        {
            *name = category.to_string();
        }
        let name =
            |question: &Question| question.category.map_or("", |category| names[category.index()].trim());
        let named = questions.iter().map(|(place, question)| (*place, name(question), question));
        let text = match format {
            ExportFormat::Plain(to) => {
                to.write(&named.map(|(_, name, question)| (name, question)).collect::<Vec<_>>())
            }
            ExportFormat::CsvWithIds => csv_with_ids(&named.collect::<Vec<_>>()),
        };
        Ok(Self { text, questions: questions.len() })
    }

    /// What an import skips and the bank lacks, as the source gave it.
    pub fn leftovers(source: &Bank, plan: &Plan) -> Self {
        let entries = source.entries.iter().zip(&plan.rows).filter(|(_, row)| row.is_leftover());
        let questions: Vec<_> =
            entries.map(|(entry, _)| (entry.category.as_str(), &entry.question)).collect();
        Self { text: Export::Csv.write(&questions), questions: questions.len() }
    }
}
