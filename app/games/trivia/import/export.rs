//! A board's questions as a file for other programs.

use doorwright_formats::trivia::banks::{Bank, Export};
use doorwright_formats::{Category, Question};

use super::Plan;
use crate::board::{Board, BoardPath, Refusal};
use crate::games::trivia::questions::{bank_path, readable};

pub struct Exported {
    pub text: String,
    pub questions: usize,
}

impl Exported {
    /// The bank of `folder`, or one category of it. A category without a name goes by its number.
    pub fn new(
        board: &Board,
        folder: &BoardPath,
        only: Option<Category>,
        format: Export,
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
        Ok(Self { text: format.write(&named.collect::<Vec<_>>()), questions: questions.len() })
    }

    /// What an import skips and the bank lacks, as the source gave it.
    pub fn leftovers(source: &Bank, plan: &Plan) -> Self {
        let mut questions = source.for_export();
        questions.retain(|(place, ..)| plan.rows.get(*place).is_some_and(|row| row.is_leftover()));
        Self { text: Export::Csv.write(&questions), questions: questions.len() }
    }
}
