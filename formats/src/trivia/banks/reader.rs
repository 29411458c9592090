//! What all formats share: tidying a question, checking it, and reporting bad lines.

use unicode_normalization::UnicodeNormalization;

use super::{Bank, BankEntry, BankFormat, QuestionCorrection, Sheet};
use crate::{Problem, Question, Severity};

/// Far more than a screen holds.
const MAX_TEXT_BYTES: usize = 4000;
const MAX_CHOICES: usize = 26;
const MAX_UNUSED: usize = 1000;

/// A question as its format gave it.
#[derive(Default)]
pub(super) struct Draft {
    pub line: usize,
    pub category: String,
    pub text: String,
    pub answer: String,
    pub wrong: Vec<String>,
    pub second_answers: Vec<String>,
    /// Where the answer stands among the choices, if the format says.
    pub position: Option<usize>,
    pub author: String,
    /// Doorwright exported it, so `&amp;` means those five characters.
    pub literal: bool,
    pub correction: Option<QuestionCorrection>,
}

impl Draft {
    /// With the first of these as its answer, and the others as second answers.
    pub(crate) fn accepting(answers: Vec<String>) -> Self {
        let mut answers = answers.into_iter();
        Self {
            answer: answers.next().unwrap_or_default(),
            second_answers: answers.collect(),
            ..Self::default()
        }
    }

    /// Takes the choice at `right` as the answer and the others as wrong ones.
    pub fn choose(&mut self, mut choices: Vec<String>, right: usize) {
        if right < choices.len() {
            self.answer = choices.remove(right);
            self.position = Some(choices.iter().take(right).filter(|choice| !choice.is_empty()).count());
        }
        self.wrong = choices;
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.category, &mut self.text, &mut self.answer, &mut self.author]
            .into_iter()
            .chain(&mut self.wrong)
            .chain(&mut self.second_answers)
    }

    fn fault(&mut self) -> Option<&'static str> {
        if self.text.is_empty() {
            Some("There is no question.")
        } else if self.answer.is_empty() {
            Some("The question has no answer.")
        } else if self.wrong.len() >= MAX_CHOICES {
            Some("The question has more than 26 choices.")
        } else if self.texts().any(|text| text.len() > MAX_TEXT_BYTES) {
            Some("The text is longer than 4,000 bytes.")
        } else if self.texts().any(|text| text.contains(char::is_control)) {
            Some("The text holds a control code, such as a colour. Remove it.")
        } else {
            None
        }
    }

    fn into_entry(self) -> BankEntry {
        let right = self.position.unwrap_or_else(|| self.fair_position()).min(self.wrong.len());
        let mut choices = self.wrong;
        choices.insert(right, self.answer);
        let question = Question {
            category: None,
            text: self.text,
            choices,
            right: Some(right),
            author: self.author,
            second_answers: self.second_answers,
        };
        BankEntry { line: self.line, category: self.category, question, correction: self.correction }
    }

    /// Callers would soon notice if the answer always came first. The same question always gets the same place.
    fn fair_position(&self) -> usize {
        let sums_up = |choice: &str| {
            let choice = choice.to_lowercase();
            choice.contains("of the above") || choice.ends_with("of these")
        };
        match self.answer.to_lowercase().as_str() {
            "true" | "yes" => 0,
            "false" | "no" => self.wrong.len(),
            answer if sums_up(answer) => self.wrong.len(),
            _ => {
                let places = 1 + self.wrong.iter().take_while(|choice| !sums_up(choice)).count();
                self.text.bytes().map(usize::from).sum::<usize>() % places
            }
        }
    }
}

/// Collects a bank's entries and problems.
pub(super) struct Reader {
    entries: Vec<BankEntry>,
    problems: Vec<Problem>,
    unused: Vec<String>,
    misread_as: Option<&'static str>,
    misread_lines: Vec<usize>,
}

impl Reader {
    pub fn new(text: &str, misread_as: Option<&'static str>) -> Self {
        let misread = numbered(text).filter(|(_, line)| line.contains(char::REPLACEMENT_CHARACTER));
        let misread_lines =
            misread_as.map(|_| misread.map(|(number, _)| number).collect()).unwrap_or_default();
        Self { entries: Vec::new(), problems: Vec::new(), unused: Vec::new(), misread_as, misread_lines }
    }

    pub fn add(&mut self, mut draft: Draft) {
        if self.is_full() {
            return;
        }
        if let Some(encoding) = self.misread_as
            && draft.texts().any(|text| text.contains(char::REPLACEMENT_CHARACTER))
        {
            let next = self.misread_lines.partition_point(|line| *line < draft.line);
            let line = self.misread_lines.get(next).copied().unwrap_or(draft.line);
            let message = format!(
                "The line is not {encoding}. Pick the file's encoding, such as windows-1252 or cp437."
            );
            return self.problems.push(Problem::new(Severity::Warning, "bank-encoding", line, message));
        }
        let literal = draft.literal;
        for text in draft.texts() {
            *text = if literal { tidy(text) } else { tidy(&html_escape::decode_html_entities(text)) };
        }
        draft.wrong.retain(|choice| !choice.is_empty());
        draft.second_answers.retain(|answer| !answer.is_empty());
        match draft.fault() {
            Some(fault) => self.report(draft.line, fault),
            None => self.entries.push(draft.into_entry()),
        }
    }

    pub fn report(&mut self, line: usize, message: impl Into<String>) {
        if !self.is_full() {
            self.problems.push(Problem::new(Severity::Warning, "bank-line", line, message));
        }
    }

    /// Notes a column or key that nothing is read from.
    pub(crate) fn leave_unused(&mut self, name: &str) {
        if self.unused.len() < MAX_UNUSED && !self.unused.iter().any(|known| known == name) {
            self.unused.push(name.to_owned());
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.entries.len() + self.problems.len() > Bank::MAX_QUESTIONS
    }

    pub fn finish(mut self, format: BankFormat, sheet: Option<Sheet>) -> Bank {
        self.problems.sort_by_key(|problem| problem.line);
        Bank { format, entries: self.entries, problems: self.problems, unused: self.unused, sheet }
    }
}

/// The lines that are not blank, trimmed, with their numbers from 1.
pub(super) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Where `answer` stands among `choices`. Case counts only when it tells two of them apart.
pub(super) fn position_of(answer: &str, choices: &[String]) -> Option<usize> {
    let lower = answer.to_lowercase();
    let exact = choices.iter().position(|choice| choice == answer);
    exact
        .or_else(|| choices.iter().position(|choice| choice.to_lowercase() == lower))
        .filter(|_| !lower.is_empty())
}

/// One line of composed characters, with plain spaces.
pub(super) fn tidy(text: &str) -> String {
    let parts = text.split(['\n', '\r', '\t', '\0', '\u{A0}']).map(str::trim).filter(|part| !part.is_empty());
    let line = parts.collect::<Vec<_>>().join(" ");
    if line.is_ascii() { line } else { line.nfc().collect() }
}
