//! Faults that make a question too easy: a choice offered twice, and an answer that stands in the question.

use doorwright_formats::Question;

use crate::games::trivia::duplicates::english;
use crate::games::trivia::duplicates::words::{answer_words, words};

/// A choice that is offered twice. Signs count, since "C" is not "C++", and so does the case of a symbol.
pub fn alike(question: &Question) -> Option<String> {
    let key = |choice: &String| {
        let choice = choice.trim().trim_end_matches(['.', '!']);
        let signs: String = choice.matches(|sign: char| !sign.is_alphanumeric() && sign != ' ').collect();
        let is_symbol = choice.chars().count() <= 2 && choice.starts_with(char::is_alphabetic);
        (if is_symbol { vec![choice.to_owned()] } else { answer_words(choice) }, signs)
    };
    let keys: Vec<_> = question.choices.iter().map(key).collect();
    let is_repeat = |at: &usize| !keys[*at].0.is_empty() && keys[..*at].contains(&keys[*at]);
    (0..keys.len()).find(is_repeat).map(|at| question.choices[at].clone())
}

/// The answer, or the surname in it, if the question holds it and does not hold a wrong choice as well.
pub fn given_away(question: &Question) -> Option<String> {
    // Numbers become digits, and "Grant's" is "Grant".
    let plain = |text: &str| -> Vec<String> {
        let singular = |word: String| {
            word.strip_suffix('s').filter(|rest| rest.len() > 2).map(str::to_owned).unwrap_or(word)
        };
        answer_words(text).into_iter().map(singular).collect()
    };
    let (asked, answer) = (plain(&question.text), plain(question.answer()));
    let holds = |part: &[String]| !part.is_empty() && asked.windows(part.len()).any(|run| run == part);
    let wrong: Vec<_> = question.wrong().map(plain).collect();
    // A sum may well hold the digits of its result, and "which one" is no number.
    let is_spelled_number = |word: &String| {
        word != "one" && english::as_digits(word.as_bytes()) == Some(answer.concat().as_bytes())
    };
    let is_too_short = answer.concat().len() < 3 && !words(&question.text).iter().any(is_spelled_number);
    // "Which is larger, A or B?" has to name its answer.
    let offers_a_choice = asked.iter().any(|word| word == "or") || wrong.iter().any(|choice| holds(choice));
    if offers_a_choice || is_too_short || english::is_two_way(question.answer()) {
        return None;
    }
    if holds(&answer) {
        return Some(question.answer().to_owned());
    }
    let surname =
        answer.last().filter(|last| last.len() > 3 && asked.first().is_some_and(|first| first == "who"))?;
    let tells_them_apart = wrong.iter().all(|choice| !choice.contains(surname));
    (asked.contains(surname) && tells_them_apart)
        .then(|| question.answer().rsplit(' ').next().map(str::to_owned))?
}
