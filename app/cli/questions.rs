//! `trivia layout` and `trivia list`.

use clap::Args;
use doorwright_formats::Question;
use doorwright_formats::trivia::questions::{Field, Layout, OtherAnswers, Proposal, QuestionFile, Role};
use serde_json::{Value, json};

use super::session::{Saving, Target};
use super::{Outcome, Output};
use crate::board::diff::{one_line, visible};
use crate::board::{Board, BoardPath, Program, Refusal};
use crate::games::trivia::questions::{self, LayoutStatus, layout_text};
use crate::games::trivia::uploads::{self, Flag};
use crate::words::count;

const EXAMPLES: usize = 3;

#[derive(Args)]
pub(super) struct ShowLayout {
    #[command(flatten)]
    target: Target,
    /// Confirm the proposed layout, which makes the question files writable
    #[arg(long)]
    accept: bool,
    /// Say what the field behind the answer holds: another answer that the door accepts, or a wrong choice
    #[arg(long, value_name = "KIND", value_parser = ["accepted", "wrong"])]
    other_answers: Option<String>,
    #[command(flatten)]
    saving: Saving,
}

/// One file's layout: the confirmed one if it still fits, and otherwise the finder's.
struct FileLayout {
    path: BoardPath,
    layout: Layout,
    doubts: Vec<String>,
}

impl ShowLayout {
    pub fn run(self, out: &Output) -> Outcome {
        let (mut opened, install) = self.target.open(Program::Trivia)?;
        let (board, folder) = (opened.board.clone(), &install.folder);
        let proposed = || questions::propose(&board, folder);
        let mut bank =
            FileLayout::of(&board, questions::bank_path(&board, folder), || proposed().bank.clone().ok())?;
        let uploads = FileLayout::of(&board, questions::uploads_path(&board, folder), || {
            proposed().uploads.clone().ok()
        });
        let mut uploads = uploads.inspect_err(|refusal| eprintln!("{refusal}")).ok();
        if let Some(kind) = &self.other_answers {
            let role = if kind == "wrong" { Role::Wrong } else { Role::SecondAnswer };
            for file in uploads.iter_mut().chain([&mut bank]) {
                file.layout =
                    file.layout.with_other_answers(role).map_err(|why| Refusal::at(&file.path, why))?;
                file.doubts.retain(|doubt| doubt != Proposal::SECOND_ANSWER_DOUBT);
            }
        } else if !bank.is_confirmed(&board)
            && bank.file(&board).other_answers() == Some(OtherAnswers::Unsure)
        {
            let asked = format!(
                "{} Add --other-answers accepted or --other-answers wrong.",
                layout_text::OTHER_ANSWERS_QUESTION
            );
            if self.accept {
                return Err(Refusal::at(&bank.path, asked).into());
            }
            bank.doubts.push(asked);
        }
        if self.accept {
            let uploads = uploads.as_ref().map(|known| &known.layout);
            let change = questions::confirm(&board, folder, &bank.layout, uploads)?;
            self.saving.commit(&mut opened, &change, out)?;
        }
        let now = if self.saving.dry_run { &board } else { &opened.board };
        let mut value = bank.json(now);
        value["uploads"] = uploads.as_ref().map_or(Value::Null, |uploads| uploads.json(now));
        let mut lines = bank.lines(now, None);
        lines.extend(uploads.iter().flat_map(|uploads| uploads.lines(now, Some(&bank.layout))));
        out.results(&value, lines.iter().map(|line| visible(line)))?;
        if !self.accept && !bank.is_confirmed(now) {
            eprintln!("Not confirmed. If the questions read correctly, run this again with --accept.");
        }
        Ok(())
    }
}

impl FileLayout {
    fn of(
        board: &Board,
        path: BoardPath,
        proposed: impl FnOnce() -> Option<Proposal>,
    ) -> Result<Self, Refusal> {
        let layout_status = questions::layout_status(board, &path);
        let refusal = Refusal::at(&path, layout_status.explanation().unwrap_or_default());
        let Proposal { layout, doubts, .. } = match layout_status {
            LayoutStatus::Confirmed(layout) => return Ok(Self { path, layout, doubts: Vec::new() }),
            LayoutStatus::Proposed(proposal) => proposal,
            LayoutStatus::Misfit(_) => proposed().inspect(|_| eprintln!("{refusal}")).ok_or(refusal)?,
            LayoutStatus::Unknown(_) => return Err(refusal),
        };
        Ok(Self { path, layout, doubts })
    }

    fn is_confirmed(&self, board: &Board) -> bool {
        board.settings().layout_of(&self.path) == Some(&self.layout)
    }

    fn file<'a>(&self, board: &'a Board) -> QuestionFile<'a> {
        questions::read_through(board, &self.path, &self.layout)
    }

    fn json(&self, board: &Board) -> Value {
        let field = |(offset, field): (Option<usize>, &Field)| {
            let first = field.role.is_number().then_some(field.first);
            json!({ "role": field.role, "storage": field.storage, "offset": offset, "width": field.width, "first": first })
        };
        json!({
            "confirmed": self.is_confirmed(board),
            "shape": self.layout.shape(),
            "record_size": self.layout.record_size(),
            "header_size": self.layout.header_size(),
            "fields": layout_text::offsets(&self.layout).map(field).collect::<Vec<_>>(),
            "questions": self.file(board).len(),
            "doubts": self.doubts,
        })
    }

    fn lines(&self, board: &Board, bank: Option<&Layout>) -> Vec<String> {
        let file = self.file(board);
        let state = if self.is_confirmed(board) { "confirmed" } else { "proposed" };
        let summary = layout_text::summary(&self.layout);
        let mut lines =
            vec![format!("{} ({state}): {}. {summary}", self.path, count(file.len(), "question"))];
        if bank.is_none_or(|bank| !bank.shares_records_with(&self.layout)) {
            lines.extend(layout_text::places(&self.layout).map(|(place, field)| {
                let first = if field.role.is_number() { layout_text::first(field.first) } else { "" };
                let (role, storage) = (field.role.name(), layout_text::storage(field.storage).to_lowercase());
                format!("  {place:<9} {:>4} wide  {role:<13} {storage} {first}", field.width)
                    .trim_end()
                    .to_owned()
            }));
            lines
                .extend(file.questions().take(EXAMPLES).map(|question| format!("  {}", one_line(&question))));
            if self.layout.fields().iter().any(|field| field.role == Role::Unknown) {
                lines.push(format!("  {}", layout_text::new_records(&self.layout)));
            }
        }
        lines.extend(self.doubts.iter().map(|doubt| format!("  Doubt: {doubt}")));
        lines.extend(file.problems().iter().map(|problem| format!("  Problem: {}", problem.message)));
        lines
    }
}

#[derive(Args)]
pub(super) struct ListQuestions {
    #[command(flatten)]
    target: Target,
    /// List the callers' waiting uploads, with their flags, instead of the bank
    #[arg(long)]
    uploads: bool,
}

impl ListQuestions {
    pub fn run(self, out: &Output) -> Outcome {
        let (opened, install) = self.target.open(Program::Trivia)?;
        let (board, folder) = (&opened.board, &install.folder);
        let bank = questions::bank_path(board, folder);
        let path = if self.uploads { questions::uploads_path(board, folder) } else { bank.clone() };
        if board.fault(&path).is_none() && board.bytes(&path).is_none_or(|bytes| bytes.is_empty()) {
            eprintln!("{path} is {}.", if board.exists(&path) { "empty" } else { "not there" });
            return out.results(&json!([]), [""; 0]);
        }
        let file = questions::readable(board, &path)?;
        if board.settings().layout_of(&path).is_none() {
            eprintln!(
                "{path}: Its layout is not confirmed, so the questions may be misread. See: doorwright trivia layout"
            );
        }
        file.problems().iter().for_each(|problem| eprintln!("Warning: {path}: {}", problem.message));
        let flags = match self.uploads {
            true => {
                let bank = questions::readable(board, &bank);
                let bank =
                    bank.inspect_err(|refusal| eprintln!("Not checked for duplicates. {refusal}")).ok();
                uploads::flags(board, folder, bank.as_ref(), &file)
            }
            false => Vec::new(),
        };
        let flags_of = |place: usize| self.uploads.then(|| flags.get(place).map_or(&[][..], Vec::as_slice));
        let listed: Vec<_> = file
            .questions()
            .zip(0..)
            .map(|(question, place)| ListedQuestion(question, flags_of(place)))
            .collect();
        out.results(&listed, listed.iter().map(|listed| visible(&listed.line())))
    }
}

/// A question, and for an upload its flags and suggestions.
struct ListedQuestion<'a>(Question, Option<&'a [Flag]>);

impl ListedQuestion<'_> {
    fn names(&self, holds_back: bool) -> Vec<&'static str> {
        let flags = self.1.unwrap_or_default().iter();
        flags.filter(|flag| flag.holds_back() == holds_back).map(Flag::name).collect()
    }

    fn line(&self) -> String {
        let mut line = one_line(&self.0);
        for (lead, names) in [("", self.names(true)), ("suggested: ", self.names(false))] {
            if !names.is_empty() {
                line += &format!(" [{lead}{}]", names.join(", "));
            }
        }
        line
    }
}

impl serde::Serialize for ListedQuestion<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(question, flags) = self;
        let mut value = json!({
            "category": question.category.map(|category| category.number()),
            "question": question.text,
            "answer": question.answer(),
            "wrong": question.wrong().collect::<Vec<_>>(),
            "author": question.author,
            "flags": self.names(true),
        });
        if !question.second_answers.is_empty() {
            value["second_answers"] = json!(question.second_answers);
        }
        if let Some(flags) = flags {
            value["suggestions"] = json!(self.names(false));
            value["reasons"] = flags.iter().map(|flag| (flag.name(), reason(flag))).collect();
        }
        value.serialize(serializer)
    }
}

fn reason(flag: &Flag) -> String {
    match flag {
        Flag::Repeats(twin) => {
            format!("{} Number {}: {}", flag.reason(), twin.number, one_line(&twin.question))
        }
        _ => flag.reason(),
    }
}

/// The lines that show one edited question, as in a dry run.
pub(super) fn question_difference(place: usize, before: &Question, after: &Question) -> [String; 3] {
    [format!("@ question {}", place + 1), format!("- {}", one_line(before)), format!("+ {}", one_line(after))]
}

/// A message about an unconfirmed layout names a page of the window. This adds the command that does the same.
pub(super) fn with_command_to_confirm(message: &str) -> String {
    match message.ends_with(questions::UNCONFIRMED) {
        true => format!("{message} Or run: doorwright trivia layout BOARD --accept"),
        false => message.to_owned(),
    }
}
