//! What a column's or a JSON key's name says it holds.

/// A numbered role carries its number, so that columns may come in any order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Column {
    Question,
    /// Named as the correct one, which outranks a plain `Answer`.
    Correct,
    Answer,
    Position,
    Category,
    Author,
    Id,
    Wrong(u32),
    WrongList,
    Choice(u32),
    ChoiceList,
}

impl Column {
    pub fn named(name: &str) -> Option<Self> {
        // "Question (max 140)" is the question.
        let name = name.split(['(', '[']).next().filter(|name| name.len() < 60)?.to_lowercase();
        let name: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
        let name = name.strip_suffix("text").filter(|name| !name.is_empty()).unwrap_or(&name);
        Some(match name {
            "question" | "questions" | "q" | "prompt" | "clue" | "triviaquestion" | "quizquestion" => {
                Self::Question
            }
            "correct" | "correctanswer" | "correctanswers" | "correctans" | "correctoption"
            | "correctchoice" | "correctletter" | "correctresponse" | "right" | "rightanswer"
            | "rightchoice" | "answerkey" | "answercorrect" | "solution" => Self::Correct,
            "answer" | "answers" | "ans" | "response" => Self::Answer,
            "id" => Self::Id,
            "answerposition" => Self::Position,
            "category" | "categories" | "categoryname" | "cat" | "topic" | "subject" | "theme" => {
                Self::Category
            }
            "author" | "alias" | "by" | "from" | "submittedby" | "uploader" | "uploadedby" | "credit" => {
                Self::Author
            }
            "wronganswers" | "incorrectanswers" | "wrongchoices" | "distractors" | "wrong" | "incorrect" => {
                Self::WrongList
            }
            "choices" | "options" => Self::ChoiceList,
            _ => return Self::numbered(name),
        })
    }

    fn numbered(name: &str) -> Option<Self> {
        let nouns = ["answer", "choice", "option", "alternative", "response", "ans", "opt"];
        let wrong = without_prefix(&["wrong", "incorrect", "distractor", "false", "decoy", "other"], name);
        let label = wrong.unwrap_or(name);
        let number = match without_prefix(&nouns, label).unwrap_or(label).as_bytes() {
            [] if wrong.is_some() => 0,
            [letter @ b'a'..=b'h'] => u32::from(letter - b'a') + 1,
            digits => str::from_utf8(digits).ok()?.parse().ok().filter(|number| *number <= 26)?,
        };
        Some(if wrong.is_some() { Self::Wrong(number) } else { Self::Choice(number) })
    }
}

fn without_prefix<'a>(prefixes: &[&str], name: &'a str) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix))
}
