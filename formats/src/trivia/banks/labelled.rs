//! Lists whose lines start with a label: `Q:` and `A:` as people type them, and MoxQuizz's `Question:` and `Answer:`.

use super::BankFormat;
use super::answer_style::AnswerStyle;
use super::reader::{Draft, Reader};

/// MoxQuizz's other keys, and what people add to a question.
pub(super) const NOTES: [&str; 12] = [
    "regexp",
    "tip",
    "tipcycle",
    "level",
    "score",
    "comment",
    "hint",
    "difficulty",
    "points",
    "source",
    "note",
    "explanation",
];

/// A shorter line was ended on purpose.
const SHORTEST_WRAPPED_LINE: usize = 40;
const NO_LABEL: &str = "The line has no label such as Question: or Answer:, and is left out.";
const HEADING: &str =
    "The line is a heading or a comment, and is left out. To name a category, start it with Category:.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label<'a> {
    Question,
    Answer,
    /// A choice, from 0. A lone A is the answer.
    Letter(u8),
    /// All of them, on one line.
    Choices,
    Category,
    Author,
    Note(&'a str),
}

/// A line's label and the text behind it: "Q: ", "Q3. ", "12) Question - ", "**A:** ".
fn labelled(line: &str) -> Option<(Label<'_>, &str)> {
    let line = line.trim_start_matches(['-', '*', '•', '>', '_', '(', ' ']);
    let line = without_number(line).unwrap_or(line).trim_start_matches(['*', '_']);
    let (mut word, mut rest) = line.split_at(line.find(|letter: char| !letter.is_ascii_alphabetic())?);
    if ["correct", "right"].iter().any(|own| word.eq_ignore_ascii_case(own)) {
        let noun = rest.get(..7).filter(|noun| noun.eq_ignore_ascii_case(" answer"));
        (word, rest) = ("answer", &rest[noun.map_or(0, str::len)..]);
    }
    let number = rest.trim_start_matches([' ', '#']);
    let signs =
        number.trim_start_matches(|digit: char| digit.is_ascii_digit()).trim_start_matches(['*', ' ']);
    let (sign, text) = signs.split_at(signs.find(|sign| !":.)=-–—\t".contains(sign)).unwrap_or(signs.len()));
    // "A.D. 79", "A-ha" and "A 1969-built" are no labels, and the minus of "A:-40" is not part of one.
    let (sign, text) = if sign.starts_with(':') { signs.split_at(1) } else { (sign, text) };
    let stands_apart =
        sign == ":" || sign == ")" || sign == "\t" || text.is_empty() || text.starts_with([' ', '*']);
    // "Q3 " and "A3 " need no sign.
    let is_bare_number = rest.starts_with(|digit: char| digit.is_ascii_digit())
        && rest.strip_suffix(signs).is_some_and(|number| number.ends_with(' '))
        && (sign.is_empty() || !stands_apart);
    let label = match word.to_ascii_lowercase().as_str() {
        "q" if is_bare_number => return Some((Label::Question, signs)),
        "a" if is_bare_number => return Some((Label::Letter(0), signs)),
        _ if sign.is_empty() => return None,
        "q" | "qn" | "ques" | "question" if stands_apart || sign == "." => Label::Question,
        _ if !stands_apart => return None,
        "ans" | "answer" => Label::Answer,
        "a" => Label::Letter(0),
        "b" | "c" | "d" | "e" | "f" if number.len() == signs.len() => {
            Label::Letter(word.as_bytes()[0].to_ascii_lowercase() - b'a')
        }
        _ if sign != ":" => return None,
        "options" | "choices" => Label::Choices,
        "author" => Label::Author,
        // Published files misspell it.
        small if small == "topic" || small == "cat" || small.starts_with("cat") && small.ends_with('y') => {
            Label::Category
        }
        small if NOTES.contains(&small) => Label::Note(word),
        _ => return None,
    };
    let text = text.trim();
    Some((label, text.strip_prefix("**").unwrap_or(text).trim_end_matches("**").trim()))
}

/// The line behind its "12." or "12)".
fn without_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    rest.strip_prefix(['.', ')'])
        .filter(|text| rest.len() < line.len() && (text.is_empty() || text.starts_with([' ', '\t'])))
        .map(str::trim)
}

/// A question, and the answer that follows it on the same line.
fn split_answer(text: &str) -> Option<(&str, &str)> {
    let starts = text.match_indices(['A', 'a']).map(|(at, _)| text.split_at(at)).take(200);
    starts.filter(|(before, _)| before.ends_with([' ', '\t', '?'])).find_map(|(before, rest)| {
        let (label, answer) = labelled(rest)?;
        let has_colon = rest[..rest.len() - answer.len()].contains(':');
        let is_answer = label == Label::Answer
            || label == Label::Letter(0) && rest.starts_with('A') && !answer.contains("B:");
        (is_answer && (has_colon || label == Label::Answer && before.trim_end().ends_with('?')))
            .then_some((before.trim_end_matches([' ', '\t', '|']), answer))
    })
}

pub(super) fn format_of(opening: &[&str]) -> Option<BankFormat> {
    let has_key = |key: &str| {
        opening.iter().any(|line| line.split_once(':').is_some_and(|(own, _)| own.eq_ignore_ascii_case(key)))
    };
    let answers = opening.iter().filter(|line| match labelled(line.trim_start_matches('#')) {
        Some((Label::Question, text)) => split_answer(text).is_some(),
        Some((label, _)) => matches!(label, Label::Answer | Label::Letter(0)),
        None => split_answer(line).is_some(),
    });
    match has_key("question") && has_key("answer") {
        true => Some(BankFormat::MoxQuizz),
        false => (answers.count() * 12 >= opening.len()).then_some(BankFormat::QuestionsAndAnswers),
    }
}

/// The lines of one question.
#[derive(Default)]
struct Block {
    draft: Draft,
    lettered: Vec<String>,
}

impl Block {
    fn is_answered(&self) -> bool {
        !self.draft.answer.is_empty() || !self.lettered.is_empty()
    }

    /// The text that a line without a label goes on from.
    fn last_text(&mut self) -> &mut String {
        match self.lettered.last_mut() {
            _ if !self.draft.answer.is_empty() => &mut self.draft.answer,
            Some(choice) => choice,
            None => &mut self.draft.text,
        }
    }

    fn finish(self, reader: &mut Reader) {
        let Self { mut draft, mut lettered } = self;
        if draft.answer.is_empty() && lettered.len() == 1 {
            draft.answer = lettered.remove(0);
        }
        if !lettered.is_empty() {
            // "B) Sun", perhaps with remarks behind it.
            let by_letter = labelled(&draft.answer).and_then(|(label, text)| match label {
                Label::Letter(place) => Some(usize::from(place)).filter(|place| {
                    lettered
                        .get(*place)
                        .is_some_and(|own| text.to_lowercase().starts_with(&own.to_lowercase()))
                }),
                _ => None,
            });
            let Some(right) = by_letter.or_else(|| AnswerStyle::Letter.find(&draft.answer, &lettered)) else {
                return reader
                    .report(draft.line, "No line says which choice is right. Add one such as Answer: B.");
            };
            draft.choose(lettered, right);
        }
        reader.add(draft);
    }
}

pub(super) fn read(text: &str, format: BankFormat, reader: &mut Reader) {
    let is_mox = format == BankFormat::MoxQuizz;
    let content = (1..).zip(text.lines()).map(|(number, raw)| {
        let line = raw.trim();
        let line = if is_mox || !line.starts_with("##") { line } else { line.trim_start_matches('#').trim() };
        (number, raw.len() - raw.trim_start().len(), line)
    });
    let is_comment = |line: &str| is_mox && line.starts_with('#');
    let mut lines =
        content.filter(|(.., line)| !is_comment(line) && line.contains(char::is_alphanumeric)).peekable();
    let (mut block, mut previous, mut awaits_answer) = (None::<Block>, (0, ""), false);
    let (mut label_indent, mut questions_have_labels, mut answers_follow_labels) = (0, false, false);
    // In MoxQuizz a category or an author is one question's. In a typed list a category heads many.
    let mut next = Draft::default();
    while let Some((number, indent, line)) = lines.next().filter(|_| !reader.is_full()) {
        if line.starts_with('#') {
            reader.report(number, HEADING);
            continue;
        }
        let (number_above, above) = std::mem::replace(&mut previous, (number, line));
        let follows = number == number_above + 1;
        let could_be_a_heading = !line.contains('?') && line.split_whitespace().count() <= 3;
        let is_open = block.as_ref().is_some_and(|block| {
            let is_wrapped = follows && !block.draft.text.ends_with('?');
            !block.is_answered() && (is_wrapped || without_number(line).is_none())
        });
        let ahead = lines.peek().and_then(|(.., line)| labelled(line)).map(|(label, _)| label);
        let is_answered_next = matches!(ahead, Some(Label::Answer | Label::Letter(0)));
        let is_question = is_answered_next && !(questions_have_labels && could_be_a_heading)
            || without_number(line).is_some()
            || split_answer(line).is_some();
        let needs_no_text = if awaits_answer { answers_follow_labels } else { above.ends_with('?') };
        let (label, text) = match labelled(line) {
            Some((label, text)) => {
                questions_have_labels |= label == Label::Question;
                answers_follow_labels |=
                    matches!(label, Label::Answer | Label::Letter(0)) && !text.is_empty();
                (label, text)
            }
            // Set off by a blank line, it is no part of the question, nor the answer that was left out.
            None if is_open && !follows && could_be_a_heading && needs_no_text => {
                reader.report(number, HEADING);
                continue;
            }
            None if std::mem::take(&mut awaits_answer) => (Label::Answer, line),
            None if !is_open && is_question => (Label::Question, without_number(line).unwrap_or(line)),
            None => {
                let is_wrapped = line.starts_with(char::is_lowercase)
                    && (!could_be_a_heading || above.len() >= SHORTEST_WRAPPED_LINE);
                let goes_on = follows && !line.contains('?') && (indent > label_indent || is_wrapped);
                match block.as_mut().filter(|_| is_open || goes_on) {
                    Some(block) => block.last_text().extend([" ", line]),
                    None => reader.report(number, NO_LABEL),
                }
                continue;
            }
        };
        label_indent = indent;
        awaits_answer = text.is_empty() && matches!(label, Label::Answer | Label::Letter(0));
        let is_own = |block: &Block| {
            follows && (is_mox || ahead != Some(Label::Question)) && block.draft.category.is_empty()
        };
        match (label, &mut block) {
            (Label::Question, _) => {
                let (text, answer) = split_answer(text)
                    .filter(|(text, _)| !is_answered_next || text.ends_with('?'))
                    .unwrap_or((text, ""));
                let category =
                    if is_mox { std::mem::take(&mut next.category) } else { next.category.clone() };
                let (text, answer, author) =
                    (text.to_owned(), answer.to_owned(), std::mem::take(&mut next.author));
                let draft = Draft { line: number, category, text, answer, author, ..Draft::default() };
                block
                    .replace(Block { draft, lettered: Vec::new() })
                    .into_iter()
                    .for_each(|done| done.finish(reader));
            }
            (Label::Answer | Label::Letter(0), _) if text.is_empty() => {}
            (Label::Answer, Some(block)) if block.draft.answer.is_empty() => {
                block.draft.answer = if is_mox { part_that_counts(text) } else { text }.to_owned();
            }
            (Label::Letter(place), Some(block))
                if usize::from(place) == block.lettered.len() && block.draft.answer.is_empty() =>
            {
                block.lettered.push(text.to_owned());
            }
            (Label::Letter(place), Some(block))
                if block.lettered.len() > usize::from(place).max(1) && block.draft.answer.is_empty() =>
            {
                // Behind the choices, "A:" gives the answer, and any other letter repeats the right one.
                let is_answer = line.starts_with("A:") || line.starts_with("a:");
                block.draft.answer = if is_answer { text } else { line }.to_owned();
            }
            (Label::Choices, Some(block)) if block.lettered.is_empty() => {
                let separator = ['|', ';'].into_iter().find(|own| text.contains(*own)).unwrap_or(',');
                block
                    .lettered
                    .extend(text.split_terminator(separator).map(|choice| choice.trim().to_owned()));
            }
            (Label::Answer | Label::Letter(_) | Label::Choices, _) => {
                reader.report(number, "This answer has no question of its own.")
            }
            (Label::Category, Some(block)) if is_own(block) => block.draft.category = text.to_owned(),
            (Label::Category, _) => next.category = text.to_owned(),
            (Label::Author, Some(block)) if follows && (next.category.is_empty() || !is_mox) => {
                block.draft.author = text.to_owned()
            }
            (Label::Author, _) => next.author = text.to_owned(),
            (Label::Note(key), _) => reader.leave_unused(key),
        }
    }
    block.into_iter().for_each(|done| done.finish(reader));
}

/// The text between two `#`, unless they are sharps as in "C# and F#".
fn part_that_counts(answer: &str) -> &str {
    let marked = answer.split_once('#').and_then(|(_, rest)| rest.split_once('#')).map(|(part, _)| part);
    marked.filter(|part| !part.is_empty() && part.trim() == *part && !part.starts_with(',')).unwrap_or(answer)
}
