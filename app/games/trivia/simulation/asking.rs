//! One question on the screen, from asking to verdict.

use doorwright_formats::Question;

use crate::games::common::{hot_key, put_option, type_into};
use crate::screen::{Area, Colour, Screen, wrap};
use crate::simulation::Key;

const MARGIN: usize = 10;
const WIDTH: usize = 60;
const FIRST_ROW: usize = 6;
const CREDIT_ROW: usize = 20;
const PROMPT_ROW: usize = 22;
const LONGEST_ANSWER: usize = 55;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct AskedQuestion {
    pub question: Question,
    typed: String,
    chosen: Option<usize>,
    /// Whether the answer was right, once one is given.
    pub verdict: Option<bool>,
}

impl AskedQuestion {
    pub(super) fn new(question: Question) -> Self {
        Self { question, typed: String::new(), chosen: None, verdict: None }
    }

    /// The lettered choices with their places; none where the answer is typed.
    fn options(&self) -> Vec<(char, usize, &str)> {
        let filled = self.question.choices.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
        let options: Vec<_> =
            ('A'..='Z').zip(filled).map(|(letter, (place, text))| (letter, place, text.as_str())).collect();
        if options.len() > 1 { options } else { Vec::new() }
    }

    pub(super) fn key(&mut self, key: Key) {
        let options = self.options();
        if options.is_empty() {
            if type_into(&mut self.typed, key, LONGEST_ANSWER) && !self.typed.trim().is_empty() {
                let seconds = self.question.second_answers.iter().map(String::as_str);
                let mut accepted = seconds.chain([self.question.answer()]);
                self.verdict = Some(accepted.any(|answer| bare(&self.typed) == bare(answer)));
            }
            return;
        }
        let by_digit = key
            .character()
            .and_then(|digit| options.get(usize::try_from(digit.to_digit(10)?).ok()?.checked_sub(1)?));
        let option = options.iter().find(|(letter, ..)| Some(*letter) == hot_key(key)).or(by_digit);
        if let Some(&(_, place, _)) = option {
            self.chosen = Some(place);
            self.verdict = Some(self.chosen == self.question.right);
        }
    }

    /// Draws everything above the status bar. `reveal` shows the right answer after a wrong one.
    pub(super) fn draw(&self, category: &str, reveal: bool) -> Screen {
        let mut screen = Screen::new();
        screen.banner(1, category);
        let below =
            screen.paragraph(Area::new(MARGIN, FIRST_ROW, WIDTH, 7), &self.question.text, Colour::White);
        self.draw_options(&mut screen, below + 1, reveal);
        if !self.question.author.is_empty() {
            screen.put(
                MARGIN,
                CREDIT_ROW,
                &format!("This question is from {}.", self.question.author),
                Colour::Cyan,
            );
        }
        match self.verdict {
            None => screen.prompt(MARGIN, PROMPT_ROW, "Your answer: ", &self.typed),
            Some(right) => self.draw_verdict(&mut screen, right, reveal),
        }
        screen
    }

    fn draw_options(&self, screen: &mut Screen, mut row: usize, reveal: bool) {
        let options = self.options();
        let lines: usize = options.iter().map(|(.., text)| wrap(text, WIDTH).len()).sum();
        let gap = usize::from(row + lines + options.len() <= CREDIT_ROW);
        for (letter, place, text) in options {
            let (is_right, is_chosen) = (Some(place) == self.question.right, Some(place) == self.chosen);
            let (mark, colour) = match self.verdict {
                Some(_) if is_right && (reveal || is_chosen) => ("√", Colour::LightGreen),
                Some(_) if is_chosen => ("x", Colour::LightRed),
                Some(_) => ("", Colour::DarkGrey),
                None => ("", Colour::Grey),
            };
            screen.put(MARGIN + 2, row, mark, colour);
            let column = put_option(screen, MARGIN + 4, row, letter, "");
            row = screen.paragraph(Area::new(column, row, WIDTH, 3), text, colour) + gap;
        }
    }

    fn draw_verdict(&self, screen: &mut Screen, right: bool, reveal: bool) {
        let (verdict, colour) = match (right, self.question.answer()) {
            (true, _) => ("Right!".to_owned(), Colour::LightGreen),
            (false, answer) if reveal && !answer.is_empty() => {
                (format!("Wrong. The answer is {answer}"), Colour::LightRed)
            }
            (false, _) => ("Wrong.".to_owned(), Colour::LightRed),
        };
        screen.put(MARGIN, PROMPT_ROW - 1, &verdict, colour);
        screen.prompt(MARGIN, PROMPT_ROW, "Press any key. ", "");
    }
}

/// An answer without its case, spaces and punctuation, unless that is all there is to it.
fn bare(answer: &str) -> String {
    let letters: String = answer.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    if letters.is_empty() { answer.trim().to_owned() } else { letters }
}
