//! What a column of a spreadsheet holds, or a key of JSON or YAML, and how its name says so.

use std::str::FromStr;

use crate::Invalid;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ColumnRole {
    Unused,
    Question,
    /// The right answer, or which of the choices it is.
    Answer,
    Wrong,
    /// One choice, which may be the right one.
    Choice,
    /// Another answer that is accepted when typed.
    SecondAnswer,
    Category,
    Author,
    /// Several wrong answers in one cell.
    WrongList,
    ChoiceList,
    /// Where the answer stands among the wrong ones.
    Position,
    /// The id that an export gave the row.
    Id,
}

impl ColumnRole {
    /// Each with its word on the command line, and its name in the window.
    pub const ALL: [(Self, &str, &str); 12] = [
        (Self::Unused, "unused", "Not used"),
        (Self::Question, "question", "Question"),
        (Self::Answer, "answer", "Right answer"),
        (Self::Wrong, "wrong", "Wrong answer"),
        (Self::Choice, "choice", "Choice"),
        (Self::SecondAnswer, "second-answer", "Second answer"),
        (Self::Category, "category", "Category"),
        (Self::Author, "author", "Author"),
        (Self::WrongList, "wrong-list", "List of wrong answers"),
        (Self::ChoiceList, "choice-list", "List of choices"),
        (Self::Position, "position", "Answer's position"),
        (Self::Id, "id", "Exported id"),
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(crate) fn can_repeat(self) -> bool {
        matches!(self, Self::Unused | Self::Wrong | Self::Choice | Self::SecondAnswer)
    }

    /// The role that a name stands for, and its rank among columns of that role, so that they may come in any order.
    pub(super) fn named(name: &str) -> Option<(Self, u32)> {
        // "Question (max 140)" is the question.
        let name = name.split(['(', '[']).next().filter(|name| name.len() < 60)?.to_lowercase();
        let name: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
        let name = name.strip_suffix("text").filter(|name| !name.is_empty()).unwrap_or(&name);
        let role = match name {
            "question" | "questions" | "q" | "prompt" | "clue" | "triviaquestion" | "quizquestion" => {
                Self::Question
            }
            "correct" | "correctanswer" | "correctanswers" | "correctans" | "correctoption"
            | "correctchoice" | "correctletter" | "correctresponse" | "right" | "rightanswer"
            | "rightchoice" | "answerkey" | "answercorrect" | "solution" | "correctindex" | "answerindex"
            | "correctanswerindex" | "trueanswer" => Self::Answer,
            // One that is named as the correct one outranks these.
            "answer" | "answers" | "ans" | "response" => return Some((Self::Answer, 1)),
            "id" => Self::Id,
            "answerposition" => Self::Position,
            "category" | "categories" | "categoryname" | "cat" => Self::Category,
            "topic" | "subject" | "theme" => return Some((Self::Category, 1)),
            "author" | "alias" | "by" | "from" | "submittedby" | "uploader" | "uploadedby" | "credit" => {
                Self::Author
            }
            "wronganswers" | "incorrectanswers" | "wrongchoices" | "distractors" | "wrong" | "incorrect" => {
                Self::WrongList
            }
            "choices" | "options" => Self::ChoiceList,
            "secondanswers" | "acceptedanswers" | "alternateanswers" | "altanswers" => Self::SecondAnswer,
            _ => return Self::numbered(name),
        };
        Some((role, 0))
    }

    fn numbered(name: &str) -> Option<(Self, u32)> {
        const SECOND: [&str; 6] = [
            "secondanswer",
            "alsoaccepted",
            "acceptedanswer",
            "alternateanswer",
            "alternativeanswer",
            "altanswer",
        ];
        const NOUNS: [&str; 8] =
            ["answers", "answer", "choice", "option", "alternative", "response", "ans", "opt"];
        const WRONG: [&str; 9] =
            ["wrong", "incorrect", "distractor", "distracter", "false", "fake", "bad", "decoy", "other"];
        if let Some(label) = without_prefix(&SECOND, name) {
            return Some((Self::SecondAnswer, if label.is_empty() { 0 } else { number(label)? }));
        }
        let ordinals = (1..).zip(["first", "second", "third", "fourth", "fifth"]);
        if let Some((rank, rest)) =
            ordinals.filter_map(|(rank, word)| Some((rank, name.strip_prefix(word)?))).next()
        {
            return Self::numbered(&format!("{rest}{rank}"));
        }
        let wrong = without_prefix(&WRONG, name);
        let label = wrong.unwrap_or(name);
        let rank = match without_prefix(&NOUNS, label).unwrap_or(label) {
            "" if wrong.is_some() => 0,
            label => number(label)?,
        };
        Some((if wrong.is_some() { Self::Wrong } else { Self::Choice }, rank))
    }
}

impl FromStr for ColumnRole {
    type Err = Invalid;

    fn from_str(word: &str) -> Result<Self, Invalid> {
        let known = Self::ALL.iter().find(|(_, own, _)| own.eq_ignore_ascii_case(word.trim()));
        known.map(|(role, ..)| *role).ok_or_else(|| {
            Invalid::new(format!("A column is one of: {}.", Self::ALL.map(|(_, word, _)| word).join(", ")))
        })
    }
}

/// From "2", "b" or "two".
fn number(label: &str) -> Option<u32> {
    const WORDS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    match label.as_bytes() {
        [letter @ b'a'..=b'h'] => Some(u32::from(letter - b'a') + 1),
        _ => (1..)
            .zip(WORDS)
            .find(|(_, word)| *word == label)
            .map(|(number, _)| number)
            .or_else(|| label.parse().ok().filter(|number| *number <= 26)),
    }
}

fn without_prefix<'a>(prefixes: &[&str], name: &'a str) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix))
}
