//! Whether a caller who sees no choices could answer a question.

use doorwright_formats::Question;

use super::duplicates::words::words;

const POINTING_AT_CHOICES: [&str; 16] = [
    "of these",
    "of those",
    "among these",
    "from these",
    "of the following",
    "among the following",
    "from the following",
    "which following",
    "of the above",
    "of the below",
    "listed below",
    "listed here",
    "this list",
    "the options",
    "the choices",
    "odd one out",
];
const SUMMING_UP: [&str; 12] = [
    "the above",
    "all above",
    "of these",
    "of those",
    "all of them",
    "none of them",
    "both of them",
    "of the options",
    "of the choices",
    "of the answers",
    "all answers",
    "not listed",
];

/// Why the question makes sense only beside its choices, if it does.
pub fn needs_choices(question: &Question) -> Option<&'static str> {
    let (asked, answer) = (spaced(&question.text), spaced(question.answer()));
    let had_choices = question.wrong().next().is_some();
    let names_letters = matches!(
        answer.trim().trim_start_matches("both ").as_bytes(),
        [b'a'..=b'c', b' ', b'a', b'n', b'd', b' ', b'b'..=b'd']
    );
    let sums_up = SUMMING_UP.iter().any(|phrase| answer.ends_with(&format!(" {phrase} ")))
        || had_choices && (names_letters || ["both", "neither", "all", "all three"].contains(&answer.trim()));
    // "Which of these is a fish: the eel or the orca?" brings its choices along.
    let lists_its_choices = asked.contains(&answer) && (holds(&asked, "or") || question.text.contains(':'));
    // A "not" in a quotation turns nothing round.
    let own_words = spaced(question.text.split('"').step_by(2).collect::<String>().as_str());
    let asks_what_is_not = had_choices
        && (own_words.ends_with(" except ")
            || holds(&own_words, "not") && (holds(&own_words, "which") || question.text.contains(" NOT ")));
    if sums_up {
        Some("Its answer refers to the other choices, and callers who type see none.")
    } else if lists_its_choices {
        None
    } else if POINTING_AT_CHOICES.iter().any(|phrase| holds(&asked, phrase)) || asks_what_is_not {
        Some("It cannot be answered without its choices, and callers who type see none.")
    } else {
        None
    }
}

/// The words of a text, each between spaces.
pub fn spaced(text: &str) -> String {
    format!(" {} ", words(text).join(" "))
}

/// Whether a [`spaced`] text has these whole words.
pub fn holds(spaced: &str, phrase: &str) -> bool {
    let is_whole = |at: usize| spaced[..at].ends_with(' ') && spaced[at + phrase.len()..].starts_with(' ');
    spaced.match_indices(phrase).any(|(at, _)| is_whole(at))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_leans_on_its_choices_needs_them() {
        for (text, answer, needs) in [
            ("Which of THESE is a moon?", "Io", true),
            ("Who among the following never flew?", "Verne", true),
            ("Which planet is not a giant?", "Mars", true),
            ("All are moons except:", "Ceres", true),
            ("How hot is the sun?", "none of the above.", true),
            ("What orbits Mars?", "Both A and B", true),
            ("Which of these is a moon: Io or Ceres?", "Io", false),
            ("Which band sang \"I'm Not in Love\"?", "10cc", false),
            ("Who said the following: I came, I saw?", "Caesar", false),
            ("How many moons has Venus?", "None", false),
        ] {
            let choices = vec![answer.to_owned(), "Other".to_owned()];
            let question = Question { text: text.to_owned(), choices, right: Some(0), ..Question::default() };
            assert_eq!(needs_choices(&question).is_some(), needs, "{text}");
        }
    }
}
