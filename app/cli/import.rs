//! `trivia import`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use doorwright_formats::Category;
use doorwright_formats::trivia::banks::{Bank, Fingerprint};
use serde_json::{Value, json};

use super::banks::Source;
use super::questions::question_difference;
use super::session::{Saving, Target};
use super::{Failure, Outcome, Output};
use crate::board::diff::one_line;
use crate::board::disk::{self, Existing};
use crate::board::{Program, Refusal};
use crate::games::trivia::import::{self, Choices, Exported, Plan, Row, RowOutcome};
use crate::words::count;

#[derive(Args)]
pub(super) struct Import {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    source: Source,
    /// The category, 1 to 16, for every new question. Without it, categories are matched by name
    #[arg(long, value_name = "N")]
    category: Option<Category>,
    /// Send one of the file's categories to category N
    #[arg(long, value_name = "NAME=N", value_parser = mapping)]
    map: Vec<(String, Category)>,
    /// Replace missing or overlong wrong choices with similar answers from the same category, and list them
    #[arg(long)]
    propose_choices: bool,
    /// Leave out the question that starts on this line of the file
    #[arg(long, value_name = "LINE", value_delimiter = ',')]
    leave_out: Vec<usize>,
    /// Add the question on this line although it repeats another or needs its choices
    #[arg(long, value_name = "LINE", value_delimiter = ',')]
    add_anyway: Vec<usize>,
    /// Put the new questions among the uploads, to review them there
    #[arg(long)]
    to_uploads: bool,
    /// Delete the questions whose rows were deleted from a file exported with --ids
    #[arg(long)]
    delete_missing: bool,
    /// Write the skipped questions to this new CSV file, to correct and import later
    #[arg(long, value_name = "FILE")]
    leftovers: Option<PathBuf>,
    #[command(flatten)]
    saving: Saving,
}

fn mapping(text: &str) -> Result<(String, Category), String> {
    let (name, number) =
        text.rsplit_once('=').ok_or("Write the file's category, = and a number from 1 to 16.")?;
    Ok((name.trim().to_owned(), number.parse::<Category>().map_err(|invalid| invalid.to_string())?))
}

impl Import {
    pub fn run(self, out: &Output) -> Outcome {
        let (mut opened, install) = self.target.open(Program::Trivia)?;
        let source = self.source.load()?;
        let mut choices =
            self.choices(&source, &opened.board.category_names(&install.folder).unwrap_or_default())?;
        let planned =
            |choices: &Choices| Plan::new(&opened.board, &install.folder, &source, choices, &|_, _| true);
        let mut plan = planned(&choices)?;
        if self.delete_missing {
            choices.deleted = plan.missing.iter().map(|gone| Fingerprint::of(&gone.question)).collect();
            plan = planned(&choices)?;
        }
        let change = plan.change(&opened.board, &install.folder)?;
        self.report(&source, &plan, out);
        self.save_leftovers(&source, &plan)?;
        self.saving.commit(&mut opened, &change, out)?;
        // A dry run has just shown the same difference.
        let shown = plan.changed().filter(|_| !self.saving.dry_run);
        let difference =
            shown.flat_map(|(row, place, before)| question_difference(place, before, &row.question));
        out.results(&as_json(&source, &plan), difference.chain([summary(&source, &plan)]))
    }

    fn choices(&self, source: &Bank, names: &[String; 16]) -> Result<Choices, Failure> {
        let offered = import::source_categories(source);
        let mut choices = Choices {
            takes_proposals: self.propose_choices,
            to_uploads: self.to_uploads,
            left_out: self.entries_on(source, &self.leave_out)?,
            added_anyway: self.entries_on(source, &self.add_anyway)?,
            ..Choices::by_name(source, names)
        };
        if let Some(category) = self.category {
            choices.categories = offered.keys().map(|name| ((*name).to_owned(), category)).collect();
        }
        for (wanted, category) in &self.map {
            let mut alike =
                offered.keys().filter(|name| name.to_lowercase() == wanted.to_lowercase()).peekable();
            if alike.peek().is_none() {
                return Err(self.source.refusal(format!("No category is called {wanted}.")).into());
            }
            choices.categories.extend(alike.map(|name| ((*name).to_owned(), *category)));
        }
        let corrects = source.entries.iter().any(|entry| entry.correction.is_some());
        if choices.categories.is_empty() && !offered.is_empty() && !corrects {
            let message =
                "No category in the file matches one of the board's. Add --category N or --map NAME=N.";
            return Err(Failure::WrongCall(message.to_owned()));
        }
        Ok(choices)
    }

    fn entries_on(&self, source: &Bank, lines: &[usize]) -> Result<BTreeSet<usize>, Refusal> {
        let entry = |line: &usize| {
            let mut found = (0..source.entries.len()).filter(|at| source.entries[*at].line == *line);
            let only = found.next().filter(|_| found.next().is_none());
            only.ok_or_else(|| self.source.refusal(format!("Line {line} is not where one question starts.")))
        };
        lines.iter().map(entry).collect()
    }

    fn report(&self, source: &Bank, plan: &Plan, out: &Output) {
        if let Some(unused) = import::unused(source) {
            eprintln!("{}: {unused}", self.source.file.display());
        }
        if !plan.missing.is_empty() && !self.delete_missing {
            eprintln!(
                "The file no longer has a row for {}. Nothing is deleted unless you add --delete-missing.",
                count(plan.missing.len(), "exported question")
            );
        }
        for row in plan.rows.iter().filter(|row| row.is_written()) {
            for (from, to) in &row.respelled {
                self.source.report(row.line, &format!("Respelled {from} as {to}"));
            }
            row.similar.iter().for_each(|advice| self.source.report(row.line, advice));
            if row.proposal.is_some() {
                self.source
                    .report(row.line, &format!("Check the proposed choices: {}", one_line(&row.question)));
            }
        }
        if out.json {
            return;
        }
        for (line, reason, question) in skipped(source, plan) {
            let named =
                if question.is_empty() { String::new() } else { format!("Skipped “{question}”. ") };
            self.source.report(line, &format!("{named}{reason}"));
        }
        let mendable = plan.rows.iter().filter(|row| row.proposal.is_some()).count();
        if mendable > 0 && !self.propose_choices {
            eprintln!(
                "{} would fit with other wrong choices. See them with --propose-choices --dry-run.",
                count(mendable, "question")
            );
        }
    }

    fn save_leftovers(&self, source: &Bank, plan: &Plan) -> Result<(), Refusal> {
        let Some(file) = self.leftovers.as_ref().filter(|_| !self.saving.dry_run) else { return Ok(()) };
        let Exported { text, questions } = Exported::leftovers(source, plan);
        if !disk::export(file, "csv", text.as_bytes(), Existing::Keep)? {
            return Err(Refusal::at(file.display(), "The file is already there. Pick another name."));
        }
        eprintln!("Wrote {} to {}.", count(questions, "skipped question"), file.display());
        Ok(())
    }
}

/// Each with its line, the reason, and its question if that could be read.
fn skipped<'a>(source: &Bank, plan: &'a Plan) -> Vec<(usize, String, &'a str)> {
    let unread = Source::unread(source).into_iter().map(|(line, reason)| (line, reason, ""));
    let passed_over =
        plan.rows.iter().filter_map(|row| Some((row.line, row.reason()?, row.question.text.as_str())));
    let mut skipped: Vec<_> = unread.chain(passed_over).collect();
    skipped.sort_by_key(|(line, ..)| *line);
    skipped
}

fn summary(source: &Bank, plan: &Plan) -> String {
    let corrects = source.entries.iter().any(|entry| entry.correction.is_some());
    let changed = if corrects { format!(" {} changed,", plan.changed().count()) } else { String::new() };
    let skipped = source.problems.len() + plan.rows.iter().filter_map(Row::reason).count();
    let missing = match (plan.missing.len(), plan.deleted().count()) {
        (0, _) => String::new(),
        (missing, 0) => format!(", {missing} missing from the file"),
        (_, deleted) => format!(", {deleted} deleted"),
    };
    let (read, added) = (source.entries.len(), plan.added().count());
    format!("{read} read, {added} added,{changed} {skipped} skipped{missing}")
}

fn as_json(source: &Bank, plan: &Plan) -> Value {
    let written = || plan.rows.iter().filter(|row| row.is_written());
    let skipped = skipped(source, plan).into_iter();
    let respelled = written().flat_map(|row| {
        row.respelled.iter().map(|(from, to)| json!({ "line": row.line, "from": from, "to": to }))
    });
    let proposed = written().filter(|row| row.proposal.is_some()).map(|row| {
        json!({ "line": row.line, "question": row.question.text, "wrong": row.question.wrong().collect::<Vec<_>>() })
    });
    let changes = plan.changed().map(|(row, place, before)| {
        json!({ "line": row.line, "number": place + 1, "from": one_line(before), "to": one_line(&row.question) })
    });
    json!({
        "read": source.entries.len(),
        "added": plan.added().count(),
        "changed": plan.changed().count(),
        "clashes": plan.rows.iter().filter(|row| matches!(row.verdict, RowOutcome::Clash(_))).count(),
        "deleted": plan.deleted().count(),
        "missing": plan.missing.iter().map(|gone| json!({ "number": gone.place + 1, "question": gone.question.text })).collect::<Value>(),
        "unused": source.unused,
        "changes": changes.collect::<Value>(),
        "skipped": skipped.map(|(line, reason, question)| json!({ "line": line, "reason": reason, "question": question })).collect::<Value>(),
        "respelled": respelled.collect::<Value>(),
        "proposed": proposed.collect::<Value>(),
    })
}
