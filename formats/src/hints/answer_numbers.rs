//! The numbers that players read. POPHINT's manual starts each answer with its own: `ANSWER 2 2.  Use it.`

use super::{HintPosition, HintSource, Level, fitted_to_popup};
use crate::Invalid;

/// How a question's answers show their numbers.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    sign: char,
    /// Of the number, its sign and the spaces after it.
    width: usize,
    is_on_every_answer: bool,
}

/// An answer's text after its number, if it has one.
pub fn without_number(text: &str) -> &str {
    number_of(text).map_or(text, |(.., width)| &text[width..])
}

/// The number that a text starts with, its sign, and their width with the spaces that follow.
fn number_of(text: &str) -> Option<(usize, char, usize)> {
    let after_digits = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let number = text[..text.len() - after_digits.len()].parse().ok()?;
    let rest =
        after_digits.strip_prefix(['.', ')']).filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    Some((number, after_digits.chars().next()?, text.len() - rest.trim_start_matches(' ').len()))
}

impl HintSource {
    /// `Some` if `item` is an answer's place, and the numbers shown there run 1, 2, 3.
    pub(super) fn numbering(&self, item: HintPosition) -> Option<Numbering> {
        let answers = self.children(item.parent().filter(|_| item.level() == Level::Answer).map(Some)?);
        let numbers =
            answers.iter().filter_map(|answer| number_of(&self.row_text(answer, answer.lines.start)));
        let numbers: Vec<_> = numbers.collect();
        let &(_, sign, width) = numbers.first()?;
        let runs_on = numbers.iter().zip(1..).all(|((number, ..), place)| *number == place);
        runs_on.then_some(Numbering {
            sign,
            width: width.max(3),
            is_on_every_answer: numbers.len() == answers.len(),
        })
    }

    /// Makes the numbers shown by `answer` and its siblings run on again after an edit.
    pub(super) fn show_numbers(
        &mut self,
        answer: HintPosition,
        numbering: Option<Numbering>,
    ) -> Result<(), Invalid> {
        let Some(Numbering { sign, width, is_on_every_answer }) = numbering else { return Ok(()) };
        let mut next = 1;
        for place in (0..self.count(answer.parent())).map(|index| answer.sibling(index)) {
            let shown = self.text(place).as_deref().and_then(number_of);
            if shown.is_none() && !is_on_every_answer {
                continue;
            } else if shown.is_none_or(|(number, ..)| number != next) {
                self.set_shown_number(place, &format!("{:width$}", format!("{next}{sign} ")))?;
            }
            next += 1;
        }
        Ok(())
    }

    /// Starts an answer with `start` in place of its number. Lines that hang under its text move with it.
    pub(super) fn set_shown_number(&mut self, answer: HintPosition, start: &str) -> Result<(), Invalid> {
        let old = self.text(answer).unwrap_or_default();
        let text = without_number(&old);
        let [from, to] = [old.len() - text.len(), start.len()].map(|width| format!("\n{:width$}", ""));
        self.set_text(answer, &fitted_to_popup(&format!("{start}{}", text.replace(&from, &to))))
    }
}
