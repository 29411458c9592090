//! `trivia` and its commands.

mod bulk_edit;
mod flags;

use clap::Subcommand;

use super::{Outcome, Output, banks, category, import, questions};

#[derive(Subcommand)]
pub(super) enum Trivia {
    /// Show how the question files are laid out, as confirmed or as worked out from their bytes
    Layout(questions::ShowLayout),
    /// List the questions, or the waiting uploads
    List(questions::ListQuestions),
    /// Rename a category in every node's config, give it another number, or merge it into another
    Category(category::Rename),
    /// Add each upload that has no flag to the bank; the rest stay in UPLOAD.DAT
    Merge(banks::Merge),
    /// List the flags and suggestions that uploads can get, or switch some off
    Flags(flags::SwitchFlags),
    /// Mend the capitals, spacing, question marks and control codes of the questions
    Tidy(bulk_edit::QuestionsToEdit),
    /// Find and replace text in the questions and their answers
    Replace(bulk_edit::Replace),
    /// Add the new questions of a question bank, or apply the corrections in a file exported with --ids
    Import(import::Import),
    /// Print the board's questions as JSON, CSV or .qa
    Export(banks::ExportBank),
    /// Print any question bank as JSON, CSV or .qa
    Convert(banks::Convert),
}

impl Trivia {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::Layout(layout) => layout.run(out),
            Self::List(list) => list.run(out),
            Self::Category(rename) => rename.run(out),
            Self::Merge(merge) => merge.run(out),
            Self::Flags(flags) => flags.run(out),
            Self::Tidy(questions) => questions.tidy(out),
            Self::Replace(replace) => replace.run(out),
            Self::Import(import) => import.run(out),
            Self::Export(export) => export.run(out),
            Self::Convert(convert) => convert.run(out),
        }
    }
}
