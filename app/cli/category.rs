//! `trivia category`.

use clap::Args;
use doorwright_formats::Category;

use super::session::{Saving, Target};
use super::{Outcome, Output};
use crate::board::{Board, BoardPath, Change, Program, Refusal};
use crate::games::trivia::categories::{self, QuestionHandling};
use crate::games::trivia::{category_order, setup};
use crate::words::count;

#[derive(Args)]
pub(super) struct Rename {
    #[command(flatten)]
    target: Target,
    /// The category, from 1 to 16
    #[arg(value_name = "N")]
    category: Category,
    /// Its new name; "" clears it
    #[arg(required_unless_present_any = ["merge_into", "place"])]
    name: Option<String>,
    /// Move its questions and uploads to another category, and clear its name
    #[arg(long, value_name = "N", conflicts_with_all = ["name", "move_to", "delete"])]
    merge_into: Option<Category>,
    /// Give it this number, moving those between along by one. Questions and uploads follow
    #[arg(long, value_name = "N", conflicts_with_all = ["name", "merge_into", "move_to", "delete"])]
    place: Option<Category>,
    /// Move the category's questions to another, instead of keeping them
    #[arg(long, value_name = "N", conflicts_with = "delete")]
    move_to: Option<Category>,
    /// Delete the category's questions, instead of keeping them
    #[arg(long)]
    delete: bool,
    #[command(flatten)]
    saving: Saving,
}

impl Rename {
    pub fn run(self, out: &Output) -> Outcome {
        let (mut opened, install) = self.target.open(Program::Trivia)?;
        let change = self.change(&opened.board, &install.folder)?;
        self.saving.commit(&mut opened, &change, out)
    }

    fn change(&self, board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
        let category = self.category;
        if let Some(into) = self.merge_into {
            return categories::merge(board, folder, category, into);
        }
        if let Some(place) = self.place {
            return category_order::move_to(board, folder, category, place);
        }
        let new_name = self.name.as_deref().unwrap_or_default();
        let deleting = self.delete.then_some(QuestionHandling::Delete);
        if let Some(handling) = self.move_to.map(QuestionHandling::MoveTo).or(deleting) {
            let questions = categories::handle_questions(board, folder, category, handling)?;
            let renaming = categories::rename(&board.with(&questions)?, folder, category, new_name)?;
            let description = format!("{}. {}", renaming.description(), questions.description());
            return Ok(questions.and(renaming).described(description));
        }
        let renaming = categories::rename(board, folder, category, new_name)?;
        let mut names =
            setup::node_configs(board, folder).into_iter().map(|(.., config)| config.category(category));
        let former = names.find(|name| !name.is_empty() && name != new_name.trim());
        let held = categories::question_counts(board, folder).map_or(0, |counts| counts[category.index()]);
        Ok(match former.filter(|_| held > 0) {
            Some(former) => renaming.warn(format!(
                "Category {category} still holds {} from \"{former}\". To move them, add --move-to N. \
                         To delete them, add --delete.",
                count(held, "question")
            )),
            None => renaming,
        })
    }
}
