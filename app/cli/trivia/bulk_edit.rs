//! `trivia tidy` and `trivia replace`.

use std::collections::BTreeSet;

use clap::Args;
use serde_json::{Value, json};

use crate::board::{Board, BoardPath, Program, Refusal};
use crate::cli::questions::question_difference;
use crate::cli::session::{Saving, Target};
use crate::cli::{Outcome, Output};
use crate::games::trivia::questions::bulk::{BulkEdit, Edit};
use crate::games::trivia::questions::{bank_path, uploads_path};
use crate::games::trivia::tidy;

#[derive(Args)]
pub struct Replace {
    #[command(flatten)]
    file: QuestionsToEdit,
    /// The exact text to find, capitals included
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    from: String,
    /// What to put in its place
    to: String,
}

#[derive(Args)]
pub struct QuestionsToEdit {
    #[command(flatten)]
    target: Target,
    /// Change the callers' waiting uploads, instead of the bank
    #[arg(long)]
    uploads: bool,
    #[command(flatten)]
    saving: Saving,
}

impl Replace {
    pub fn run(self, out: &Output) -> Outcome {
        self.file.edit(out, |board, path| BulkEdit::replace(board, path, None, (&self.from, &self.to)))
    }
}

impl QuestionsToEdit {
    pub fn tidy(self, out: &Output) -> Outcome {
        self.edit(out, |board, path| tidy::plan(board, path, None))
    }

    fn edit(
        &self,
        out: &Output,
        plan: impl FnOnce(&Board, &BoardPath) -> Result<BulkEdit, Refusal>,
    ) -> Outcome {
        let (mut opened, install) = self.target.open(Program::Trivia)?;
        let path = if self.uploads { uploads_path } else { bank_path }(&opened.board, &install.folder);
        if self.uploads && !opened.board.exists(&path) {
            eprintln!("No uploads are waiting.");
            return out.results(&json!({ "changed": [], "skipped": [] }), [""; 0]);
        }
        let plan = plan(&opened.board, &path)?;
        let change = plan.change(&opened.board, &BTreeSet::new())?;
        self.saving.commit(&mut opened, &change, out)?;

        let (changed, skipped): (Vec<_>, Vec<_>) = plan.edits.iter().partition(|edit| edit.record.is_ok());
        // A dry run has just shown the same difference.
        let shown = changed.iter().filter(|_| !self.saving.dry_run);
        let difference = shown.flat_map(|edit| question_difference(edit.place, &edit.before, &edit.after));
        let doubts = changed
            .iter()
            .filter_map(|edit| Some(format!("Question {}: {}", edit.place + 1, edit.doubt.as_ref()?)));
        let misfits = skipped.iter().filter_map(|Edit { place, before, record, .. }| {
            let reason = record.as_ref().err()?;
            Some(format!("Question {} (“{}”) is not changed. {reason}", place + 1, before.text))
        });
        let summary = format!("{} changed, {} would not fit", changed.len(), skipped.len());
        let listed =
            |edits: &[&Edit]| edits.iter().filter(|_| out.json).map(|edit| as_json(edit)).collect::<Vec<_>>();
        let value = json!({ "changed": listed(&changed), "skipped": listed(&skipped) });
        out.results(&value, difference.chain(doubts).chain(misfits).chain([summary]))
    }
}

fn as_json(Edit { place, before, after, record, doubt }: &Edit) -> Value {
    let [from, to] = [before, after].map(|question| {
        json!({ "question": question.text, "answer": question.answer(), "wrong": question.wrong().collect::<Vec<_>>() })
    });
    json!({ "number": place + 1, "from": from, "to": to, "reason": record.as_ref().err(), "doubt": doubt })
}
