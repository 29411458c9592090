//! `trivia merge`, `trivia export` and `trivia convert`.

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;
use doorwright_formats::Category;
use doorwright_formats::trivia::banks::{Bank, ColumnRole, Columns, Encoding, Export};
use serde_json::json;

use super::session::{Saving, Target};
use super::{Failure, Outcome, Output};
use crate::board::diff::visible;
use crate::board::{Change, Program, Refusal};
use crate::games::trivia::import::{self, Exported};
use crate::games::trivia::questions::uploads_path;
use crate::games::trivia::uploads::{self, Flag, Queue};
use crate::words::count;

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
            return out.results(&json!({ "merged": 0, "waiting": 0 }), [""; 0]);
        }
        let queue = Queue::open(&board, folder)?;
        let flags = uploads::flags(&board, folder, Some(&queue.bank()?), &queue.file);
        let mut chosen = Vec::new();
        for ((id, question), flags) in
            uploads::ids(&queue.file).into_iter().zip(queue.file.questions()).zip(flags)
        {
            let names: Vec<_> = flags.iter().filter(|flag| flag.holds_back()).map(Flag::name).collect();
            if !names.is_empty() {
                eprintln!("Left waiting ({}): {}", names.join(", "), visible(&question.text));
            } else if self.alias.as_ref().is_none_or(|alias| uploads::is_by(&question, alias)) {
                chosen.push(id);
            }
        }
        let change = if chosen.is_empty() { Change::default() } else { queue.approve(&chosen)? };
        for problem in queue.file.problems() {
            eprintln!("Warning: UPLOAD.DAT: {}", problem.message);
        }
        self.saving.commit(&mut opened, &change, out)?;
        let (merged, waiting) = (chosen.len(), queue.file.len() - chosen.len());
        let line = format!("{merged} merged, {waiting} waiting");
        out.results(&json!({ "merged": merged, "waiting": waiting }), [line])
    }
}

/// `FILE [--encoding E] [--columns LIST]`.
#[derive(Args)]
pub(super) struct Source {
    /// A question bank: CSV, TSV, JSON, YAML, Q: and A: lines, OpenTriviaQA, .qa, MoxQuizz or an IRC bot's list
    pub file: PathBuf,
    /// The file's encoding, such as windows-1252 or cp437, if it is not UTF-8
    #[arg(long, default_value = "utf-8", hide_default_value = true)]
    encoding: Encoding,
    /// What a spreadsheet's columns hold, from the left: question, answer, wrong, choice, second-answer, category,
    /// author or unused
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Vec<ColumnRole>,
    /// Whether the first row names the columns, if that is guessed wrongly
    #[arg(long, value_name = "yes|no", requires = "columns", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
}

impl Source {
    pub fn load(&self) -> Result<Bank, Refusal> {
        let columns = Columns { roles: self.columns.clone(), has_header: self.header };
        let source =
            import::load(&self.file, self.encoding, Some(&columns).filter(|_| !self.columns.is_empty()))?;
        let Some(sheet) = source.sheet.as_ref().filter(|sheet| sheet.is_guess) else { return Ok(source) };
        let guess: Vec<_> = sheet.roles.iter().map(|role| role.word()).collect();
        let message = format!(
            "No header says which columns hold the question and the right answer. The columns start \
             “{}”. Say what each holds, as in --columns {}",
            visible(&sheet.examples.join(" | ")),
            guess.join(",")
        );
        Err(self.refusal(message))
    }

    pub fn refusal(&self, reason: impl Display) -> Refusal {
        Refusal::at(self.file.display(), reason)
    }

    pub fn unread(source: &Bank) -> Vec<(usize, String)> {
        import::unread(source, " Use --encoding.")
    }

    pub fn report(&self, line: usize, message: &str) {
        eprintln!("{} line {line}: {message}", self.file.display());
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
    /// Give each row of a CSV file an id, so that trivia import takes edited rows as corrections
    #[arg(long)]
    ids: bool,
}

impl ExportBank {
    pub fn run(self, out: &Output) -> Outcome {
        let format = match self.to {
            Export::Csv if self.ids => Export::CsvWithIds,
            _ if self.ids => return Err(Failure::WrongCall("--ids goes only with --to csv.".to_owned())),
            to => to,
        };
        let (opened, install) = self.target.open(Program::Trivia)?;
        out.bytes(Exported::new(&opened.board, &install.folder, self.category, format)?.text.as_bytes())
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
        let source = self.source.load()?;
        Source::unread(&source).iter().for_each(|(line, reason)| self.source.report(*line, reason));
        if source.entries.is_empty() && !source.problems.is_empty() {
            return Err(self.source.refusal("No question could be read.").into());
        }
        let unused = import::unused(&source).map(|unused| format!(" {unused}")).unwrap_or_default();
        eprintln!("Read {} as {}.{unused}", count(source.entries.len(), "question"), source.format);
        out.bytes(self.to.write(&source.for_export()).as_bytes())
    }
}
