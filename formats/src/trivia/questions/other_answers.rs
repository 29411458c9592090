//! Whether the answers beside the right one are accepted too, or are wrong ones to pick from.
//! Taking the first for the second would make every imported wrong choice right.

use super::{Layout, QuestionFile, Role};
use crate::Invalid;

/// What a file's own questions say of the field beside the answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OtherAnswers {
    /// It is mostly blank, or resembles the answer.
    Accepted,
    /// It is there every time, and is something else.
    Wrong,
    /// Only the sysop can say.
    Unsure,
}

impl OtherAnswers {
    /// Judges by each question's answer, and the text beside it.
    pub(super) fn judge(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Self {
        let blank = pairs.iter().filter(|(_, other)| other.as_ref().is_empty()).count();
        let (filled, alike) = (pairs.len() - blank, count_alike(pairs));
        if blank * 2 > pairs.len() || alike * 2 > filled {
            Self::Accepted
        } else if blank * 10 > pairs.len() || alike > 1 && alike * 6 > filled {
            Self::Unsure
        } else {
            Self::Wrong
        }
    }
}

/// In how many pairs one is the other with a word less, or with other spacing and signs.
pub(super) fn count_alike(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> usize {
    let words = |text: &[u8]| -> Vec<_> {
        let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty()).map(<[u8]>::to_ascii_lowercase).collect()
    };
    let are_alike = |(answer, other): &(Vec<Vec<u8>>, Vec<Vec<u8>>)| {
        let holds = |these: &[Vec<u8>], those: &[Vec<u8>]| those.iter().all(|word| these.contains(word));
        !answer.is_empty()
            && !other.is_empty()
            && (holds(answer, other) || holds(other, answer) || answer.concat() == other.concat())
    };
    pairs
        .iter()
        .map(|(answer, other)| (words(answer.as_ref()), words(other.as_ref())))
        .filter(are_alike)
        .count()
}

impl QuestionFile<'_> {
    /// `None` if the layout has neither wrong answers nor second ones.
    pub fn other_answers(&self) -> Option<OtherAnswers> {
        let layout = self.layout();
        let pair = |record| {
            let question = layout.decode(record);
            let other = question.wrong().next().or(question.second_answers.first().map(String::as_str));
            (question.answer().to_owned(), other.unwrap_or_default().to_owned())
        };
        (layout.count_of(Role::Wrong) + layout.count_of(Role::SecondAnswer) > 0)
            .then(|| OtherAnswers::judge(&self.sample().map(pair).collect::<Vec<_>>()))
    }
}

impl Layout {
    /// The layout with its wrong or second answers all in `role`, which is one of those two.
    pub fn with_other_answers(&self, role: Role) -> Result<Self, Invalid> {
        let mut description = self.description().clone();
        let others = description
            .fields
            .iter_mut()
            .filter(|field| matches!(field.role, Role::Wrong | Role::SecondAnswer));
        others.for_each(|field| field.role = role);
        Self::new(description)
    }
}
