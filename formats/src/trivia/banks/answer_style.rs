//! How an answer names the right one of a question's choices: by its text, its letter or its number.

use super::reader::position_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AnswerStyle {
    Text,
    Letter,
    NumberFrom(usize),
}

/// A question's answer, and its choices.
pub(super) type Offered = (String, Vec<String>);

impl AnswerStyle {
    /// The style that explains most questions, since a lone "2" may be a choice's text or its number.
    /// `None` if hardly any fits: then the choices are only the wrong ones.
    pub(crate) fn of_most(questions: &[Offered]) -> Option<Self> {
        let offering =
            || questions.iter().filter(|(_, choices)| choices.iter().any(|choice| !choice.is_empty()));
        // The last of equals wins.
        let best = [Self::NumberFrom(0), Self::NumberFrom(1), Self::Letter, Self::Text]
            .into_iter()
            .max_by_key(|style| style.fits(questions))?;
        let all_labels = offering().all(|(answer, _)| answer.len() == 1);
        (best.fits(questions) * 4 >= offering().count() || all_labels).then_some(best)
    }

    pub fn fits(self, questions: &[Offered]) -> usize {
        questions.iter().filter(|(answer, choices)| self.place(answer, choices).is_some()).count()
    }

    /// The right choice in this style, or else in one that cannot be mistaken.
    pub fn find(self, answer: &str, choices: &[String]) -> Option<usize> {
        [self, Self::Text, Self::Letter].iter().find_map(|style| style.place(answer, choices))
    }

    fn place(self, answer: &str, choices: &[String]) -> Option<usize> {
        let lower = answer.to_lowercase();
        let label = ["option", "choice", "answer"].iter().find_map(|noun| lower.strip_prefix(noun));
        let label = label.unwrap_or(&lower).trim_matches([' ', '_', '(', ')', '.']);
        let index = match (self, label.as_bytes()) {
            (Self::Text, _) => position_of(answer, choices),
            (Self::Letter, [letter @ b'a'..=b'z']) => Some(usize::from(letter - b'a')),
            (Self::Letter, _) => None,
            (Self::NumberFrom(first), _) => label.parse::<usize>().ok()?.checked_sub(first),
        };
        index.filter(|index| choices.get(*index).is_some_and(|choice| !choice.is_empty()))
    }
}
