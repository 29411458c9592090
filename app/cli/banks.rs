//! `trivia merge`, `trivia import`, `trivia export` and `trivia convert`.

use std::path::{Path, PathBuf};

use clap::Args;
use doorwright_formats::Category;
use doorwright_formats::banks::{Bank, Encoding, Export};
use serde_json::json;

use super::session::{Saving, Target};
use super::{Failure, Outcome, Output};
use crate::actions::categories::category_names;
use crate::actions::import::{self, Choices, Exported, Plan};
use crate::actions::questions::uploads_path;
use crate::actions::uploads::{self, Flag, Queue};
use crate::board::diff::{count, visible};
use crate::board::{Change, Program, Refusal};

const NO_LINES: [&str; 0] = [];

#[derive(Args)]
pub(super) struct Merge {
    #[command(flatten)]
    target: Target,
    /// Merge only this caller's uploads
    #[arg(long)]
    alias: Option<String>,
    #[command(flatten)]
    saving: Saving,
}

impl Merge {
    pub fn run(self, out: &Output) -> Outcome {
        let (mut opened, install) = self.target.open(Program::Trivia)?;
        let (board, folder) = (opened.board.clone(), &install.folder);
        if !board.exists(&uploads_path(&board, folder)) {
            eprintln!("No uploads are waiting.");
            return out.results(&json!({ "merged": 0, "waiting": 0 }), NO_LINES);
        }
        let queue = Queue::open(&board, folder)?;
        let flags = uploads::flags(&board, folder, Some(&queue.bank()?), &queue.file);
        let mut chosen = Vec::new();
        for ((id, question), flags) in
            uploads::ids(&queue.file).into_iter().zip(queue.file.questions()).zip(flags)
        {
            if !flags.is_empty() {
                let names: Vec<_> = flags.iter().map(Flag::name).collect();
                eprintln!("Left waiting ({}): {}", names.join(", "), visible(&question.text));
            } else if self.alias.as_ref().is_none_or(|alias| uploads::is_by(&question, alias)) {
                chosen.push(id);
            }
        }
        let change = if chosen.is_empty() { Change::default() } else { queue.approve(&chosen)? };
        queue
            .file
            .problems()
            .iter()
            .for_each(|problem| eprintln!("Warning: UPLOAD.DAT: {}", problem.message));
        self.saving.commit(&mut opened, &change, out)?;
        let (merged, waiting) = (chosen.len(), queue.file.len() - chosen.len());
        out.results(
            &json!({ "merged": merged, "waiting": waiting }),
            [format!("{merged} merged, {waiting} waiting")],
        )
    }
}

/// `FILE [--encoding E]`.
#[derive(Args)]
struct Source {
    /// A question bank: JSON, OpenTriviaQA, .qa, MoxQuizz, an IRC bot's list, CSV or TSV
    file: PathBuf,
    /// The file's encoding, such as windows-1252 or cp437, if it is not UTF-8 and has no mark
    #[arg(long, default_value = "utf-8", hide_default_value = true)]
    encoding: Encoding,
}

impl Source {
    fn load(&self) -> Result<Bank, Refusal> {
        import::load(&self.file, self.encoding)
    }
}

/// Each line that could not be read, with the reason.
fn unread(source: &Bank) -> impl Iterator<Item = (usize, String)> {
    source.problems.iter().map(|problem| {
        let remedy = if problem.rule == "bank-encoding" { " Use --encoding." } else { "" };
        (problem.line.unwrap_or(1), format!("{}{remedy}", problem.message))
    })
}

fn report(file: &Path, line: usize, message: &str) {
    eprintln!("{} line {line}: {}", file.display(), visible(message));
}

#[derive(Args)]
pub(super) struct Import {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    source: Source,
    /// The category, 1 to 16, for every question. Without it, the file's categories go to those of the same name
    #[arg(long, value_name = "N")]
    category: Option<Category>,
    /// Send one of the file's categories to category N
    #[arg(long, value_name = "NAME=N", value_parser = mapping)]
    map: Vec<(String, Category)>,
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
        let choices =
            self.choices(&source, &category_names(&opened.board, &install.folder).unwrap_or_default())?;
        let plan = Plan::new(&opened.board, &install.folder, &source, &choices, &|_, _| true)?;
        let change = plan.change(&opened.board, &install.folder)?;
        let passed_over =
            plan.rows.iter().filter_map(|row| Some((row.line, row.reason()?, row.question.text.as_str())));
        let mut skipped: Vec<_> =
            unread(&source).map(|(line, reason)| (line, reason, "")).chain(passed_over).collect();
        skipped.sort_by_key(|(line, ..)| *line);
        let respelled =
            plan.added().flat_map(|(row, _)| row.respelled.iter().map(|(from, to)| (row.line, from, to)));
        let respelled: Vec<_> = respelled.collect();
        for (line, from, to) in &respelled {
            report(&self.source.file, *line, &format!("Respelled {from} as {to}"));
        }
        if !out.json {
            for (line, reason, question) in &skipped {
                let named =
                    if question.is_empty() { String::new() } else { format!("Skipped “{question}”. ") };
                report(&self.source.file, *line, &format!("{named}{reason}"));
            }
        }
        self.saving.commit(&mut opened, &change, out)?;
        let (read, added) = (source.entries.len(), plan.added().count());
        let summary = format!("{read} read, {added} added, {} skipped", skipped.len());
        let skipped: Vec<_> = skipped
            .iter()
            .map(|(line, reason, question)| json!({ "line": line, "reason": reason, "question": question }))
            .collect();
        let respelled: Vec<_> = respelled
            .iter()
            .map(|(line, from, to)| json!({ "line": line, "from": from, "to": to }))
            .collect();
        out.results(
            &json!({ "read": read, "added": added, "skipped": skipped, "respelled": respelled }),
            [summary],
        )
    }

    fn choices(&self, source: &Bank, names: &[String; 16]) -> Result<Choices, Failure> {
        let offered = import::source_categories(source);
        let mut choices = Choices::by_name(source, names);
        if let Some(category) = self.category {
            choices.categories = offered.keys().map(|name| ((*name).to_owned(), category)).collect();
        }
        for (wanted, category) in &self.map {
            let mut alike =
                offered.keys().filter(|name| name.to_lowercase() == wanted.to_lowercase()).peekable();
            if alike.peek().is_none() {
                return Err(Refusal::at(
                    self.source.file.display(),
                    format!("No category is called {wanted}."),
                )
                .into());
            }
            choices.categories.extend(alike.map(|name| ((*name).to_owned(), *category)));
        }
        if choices.categories.is_empty() && !offered.is_empty() {
            let message = "None of the file's categories has the name of one of the board's. Add --category N or --map NAME=N.";
            return Err(Failure::WrongCall(message.to_owned()));
        }
        Ok(choices)
    }
}

#[derive(Args)]
pub(super) struct ExportBank {
    #[command(flatten)]
    target: Target,
    /// json, csv or qa
    #[arg(long, value_name = "FORMAT")]
    to: Export,
    /// Only the questions of this category
    #[arg(long, value_name = "N")]
    category: Option<Category>,
}

impl ExportBank {
    pub fn run(self, out: &Output) -> Outcome {
        let (opened, install) = self.target.open(Program::Trivia)?;
        out.bytes(Exported::new(&opened.board, &install.folder, self.category, self.to)?.text.as_bytes())
    }
}

#[derive(Args)]
pub(super) struct Convert {
    #[command(flatten)]
    source: Source,
    /// json, csv or qa
    #[arg(long, value_name = "FORMAT")]
    to: Export,
}

impl Convert {
    pub fn run(self, out: &Output) -> Outcome {
        let (file, source) = (&self.source.file, self.source.load()?);
        unread(&source).for_each(|(line, reason)| report(file, line, &reason));
        if source.entries.is_empty() && !source.problems.is_empty() {
            return Err(Refusal::at(file.display(), "No question could be read.").into());
        }
        eprintln!("Read {} as {}.", count(source.entries.len(), "question"), source.format);
        let questions: Vec<_> =
            source.entries.iter().map(|entry| (entry.category.as_str(), &entry.question)).collect();
        out.bytes(self.to.write(&questions).as_bytes())
    }
}
