//! UHS 88a, the scrambled hint format of the Universal Hint System.

use std::ops::Range;

use super::{HintQuestion, Hints, Topic, wrap};
use crate::dos::cp437;
use crate::{DosText, Invalid};

const HEADER_LINES: usize = 4;
const LONGEST_HINT: usize = 76;
const LATER_VERSION: &[u8] = b"** END OF 88A FORMAT **";

/// Whether a file that starts with these bytes is a UHS file, of any version.
pub fn is_uhs(first_bytes: &[u8]) -> bool {
    let start = DosText::parse(first_bytes.get(..32).unwrap_or(first_bytes));
    start.raw_line(0).is_some_and(|line| line.trim_ascii().eq_ignore_ascii_case(b"UHS"))
}

impl Hints {
    /// Reads a UHS 88a file. Later versions, whose 88a part is only a notice, are refused.
    pub fn from_uhs(bytes: &[u8]) -> Result<Self, Invalid> {
        if !is_uhs(bytes) {
            return Err(Invalid::new("This is not a UHS file: its first line is not \"UHS\"."));
        }
        let end = bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let file = UhsFile(DosText::parse(bytes.split_at(end).0));
        if (0..file.0.len()).any(|line| file.0.raw_line(line).map(<[u8]>::trim_ascii) == Some(LATER_VERSION))
        {
            return Err(Invalid::new(
                "This is a later version of UHS than 88a. Its 88a part is only a notice to get a newer reader, \
                 so there are no hints here to import.",
            ));
        }
        file.hints()
    }

    /// The scrambled file, and a sentence for each thing that the format's limits changed.
    pub fn to_uhs(&self) -> Result<(Vec<u8>, Vec<String>), Invalid> {
        let mut converter = UhsConverter::default();
        let title = converter.line(&self.title, "The title");
        let topics: Vec<_> =
            (1..).zip(&self.topics).filter_map(|(t, topic)| converter.topic(t, topic)).collect();
        let questions: Vec<_> = topics.iter().flat_map(|topic| &topic.questions).collect();
        let hints: Vec<_> = questions.iter().flat_map(|question| &question.answers).collect();
        if hints.is_empty() {
            return Err(Invalid::new("A UHS file needs at least one topic with a question and an answer."));
        }
        let first_question = 2 * topics.len() + 1;
        let first_hint = first_question + 2 * questions.len();
        let mut lines =
            vec!["UHS".to_owned(), title, first_hint.to_string(), (first_hint + hints.len() - 1).to_string()];
        let mut next = first_question;
        for topic in &topics {
            lines.extend([scramble(&topic.title), next.to_string()]);
            next += 2 * topic.questions.len();
        }
        for question in &questions {
            lines.extend([scramble(&question.text), next.to_string()]);
            next += question.answers.len();
        }
        lines.extend(hints.iter().map(|hint| scramble(hint)));
        lines.extend(self.credits.iter().map(|credit| converter.line(credit, "A credit")));
        Ok(((lines.join("\r\n") + "\r\n").into_bytes(), converter.changes))
    }
}

/// Lines are numbered as the file's pointers number them: 1 is the one after the header.
struct UhsFile(DosText);

impl UhsFile {
    fn hints(&self) -> Result<Hints, Invalid> {
        let body = self.0.len().saturating_sub(HEADER_LINES);
        let first_hint = self.pointer(2, 1..body + 1, "the first hint")?;
        let end = self.pointer(3, first_hint..body + 1, "the last hint")? + 1;
        let first_question = self.pointer(HEADER_LINES + 1, 3..first_hint, "the first question")?;
        if first_question.is_multiple_of(2) || first_hint.is_multiple_of(2) {
            return Err(Invalid::new(
                "The UHS file is damaged: its subjects and questions do not come in pairs of lines.",
            ));
        }
        let mut questions = Vec::new();
        for (text, hints) in
            self.entries(first_question..first_hint, first_hint..end, "a question's first hint")?
        {
            let text = if text.ends_with('?') { text } else { text + "?" };
            questions.push(HintQuestion { text, answers: hints.map(|line| self.plain(line)).collect() });
        }
        let mut questions = questions.into_iter();
        let mut topics = Vec::new();
        let mut taken = first_question;
        for (title, lines) in
            self.entries(1..first_question, first_question..first_hint, "a subject's first question")?
        {
            let count = (lines.end - taken) / 2;
            taken += 2 * count;
            topics.push(Topic { title, questions: questions.by_ref().take(count).collect() });
        }
        let credits =
            self.0.lines().skip(HEADER_LINES + end - 1).filter(|line| !line.trim().is_empty()).collect();
        Ok(Hints { title: self.0.line(1).unwrap_or_default().trim().to_owned(), topics, credits })
    }

    /// Reads pairs of a text and a pointer into `targets`. Each entry owns the lines up to the next one's.
    fn entries(
        &self,
        pairs: Range<usize>,
        targets: Range<usize>,
        what: &str,
    ) -> Result<Vec<(String, Range<usize>)>, Invalid> {
        let mut entries: Vec<(String, Range<usize>)> = Vec::new();
        for line in pairs.step_by(2) {
            let allowed = entries
                .last()
                .map_or(targets.start..targets.start + 1, |(_, last)| last.start..targets.end + 1);
            let start = self.pointer(HEADER_LINES + line, allowed, what)?;
            if let Some((_, last)) = entries.last_mut() {
                last.end = start;
            }
            entries.push((self.plain(line), start..targets.end));
        }
        Ok(entries)
    }

    /// The number on the line at `index` from the top of the file.
    fn pointer(&self, index: usize, allowed: Range<usize>, what: &str) -> Result<usize, Invalid> {
        let damaged = |cause: String| {
            Invalid::new(format!("The UHS file is damaged or cut short: line {} {cause}.", index + 1))
        };
        let text = self.0.line(index).ok_or_else(|| damaged("is missing".to_owned()))?;
        match text.trim().parse() {
            Ok(number) if allowed.contains(&number) => Ok(number),
            Ok(number) => Err(damaged(format!("puts {what} at {number}, where it cannot be"))),
            Err(_) => Err(damaged(format!("should be the number of {what}"))),
        }
    }

    fn plain(&self, line: usize) -> String {
        let raw = self.0.raw_line(HEADER_LINES + line - 1).unwrap_or_default();
        let unscrambled = |&c: &u8| match c {
            32..80 => (c - 16) * 2,
            80..192 => (c - 64) * 2 + 1,
            _ => c,
        };
        cp437::decode(&raw.iter().map(unscrambled).collect::<Vec<_>>()).trim().to_owned()
    }
}

/// `text` is printable ASCII.
fn scramble(text: &str) -> String {
    text.bytes().map(|c| char::from(if c.is_multiple_of(2) { c / 2 + 16 } else { c / 2 + 64 })).collect()
}

/// Fits text to the format, noting each change.
#[derive(Default)]
struct UhsConverter {
    changes: Vec<String>,
}

impl UhsConverter {
    fn topic(&mut self, number: usize, topic: &Topic) -> Option<Topic> {
        let name = format!("Topic {number}");
        let title = self.line(&topic.title, &name);
        let fitted = |(q, question)| self.question(&format!("{name}, question {q}"), question);
        let questions: Vec<_> = (1..).zip(&topic.questions).filter_map(fitted).collect();
        self.unless(questions.is_empty(), &name, "has no question with an answer")?;
        Some(Topic { title, questions })
    }

    fn question(&mut self, name: &str, question: &HintQuestion) -> Option<HintQuestion> {
        let fitted = |(a, answer): (usize, &String)| self.answer(&format!("{name}, answer {a}"), answer);
        let answers: Vec<_> = (1..).zip(&question.answers).filter_map(fitted).flatten().collect();
        self.unless(answers.is_empty(), name, "has no answer")?;
        let mut text = self.line(&question.text, name);
        if text.ends_with('?') {
            text.pop();
        } else {
            self.changes
                .push(format!("{name} gains a question mark, which UHS readers add to every question."));
        }
        Some(HintQuestion { text, answers })
    }

    fn answer(&mut self, name: &str, answer: &str) -> Option<Vec<String>> {
        let rows: Vec<_> = answer.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let text = self.line(&rows.join(" "), name);
        self.unless(text.is_empty(), name, "has no text")?;
        let pieces =
            |line: String| line.as_bytes().chunks(LONGEST_HINT).map(cp437::decode).collect::<Vec<_>>();
        let hints: Vec<_> = wrap::wrapped(&text, LONGEST_HINT, 0).into_iter().flat_map(pieces).collect();
        if hints.len() > 1 {
            let count = hints.len();
            self.changes
                .push(format!("{name} became {count} hints, because one holds {LONGEST_HINT} characters."));
        } else if rows.len() > 1 {
            self.changes.push(format!("{name} was joined into one line."));
        }
        Some(hints)
    }

    /// `text` in printable ASCII, which is all that survives scrambling.
    fn line(&mut self, text: &str, name: &str) -> String {
        let plain = deunicode::deunicode_with_tofu(&text.replace(char::is_control, " "), "?");
        let plain = plain.replace(|c: char| c.is_ascii_control(), " ").trim().to_owned();
        if plain != text.trim() {
            self.changes.push(format!("{name} is now \"{plain}\", because UHS 88a has only plain ASCII."));
        }
        plain
    }

    fn unless(&mut self, left_out: bool, name: &str, reason: &str) -> Option<()> {
        if left_out {
            self.changes.push(format!("{name} was left out, because it {reason}."));
        }
        (!left_out).then_some(())
    }
}
