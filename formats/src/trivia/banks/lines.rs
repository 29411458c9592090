//! The formats made of marked lines: OpenTriviaQA and IRC bots' lists.

use super::reader::{Draft, Reader, numbered, position_of};

pub(super) fn is_open_trivia_qa(opening: &[&str]) -> bool {
    opening.iter().any(|line| line.starts_with("#Q")) && opening.iter().any(|line| line.starts_with('^'))
}

pub(super) fn read_open_trivia_qa(text: &str, reader: &mut Reader) {
    let mut lines = numbered(text).peekable();
    while let Some((number, line)) = lines.next() {
        let Some(start) = line.strip_prefix("#Q") else {
            reader.report(number, "The line belongs to no question. A question starts with #Q.");
            continue;
        };
        let mut draft = Draft { line: number, text: start.to_owned(), ..Draft::default() };
        while let Some((_, more)) =
            lines.next_if(|(_, line)| !line.starts_with("#Q") && !line.starts_with('^'))
        {
            draft.text.extend([" ", more]);
        }
        if let Some((_, answer)) = lines.next_if(|(_, line)| line.starts_with('^')) {
            draft.answer = answer.trim_start_matches('^').trim().to_owned();
        }
        let mut choices = Vec::new();
        while let Some(choice) = lines.peek().and_then(|(_, line)| lettered(line)) {
            choices.push(choice.to_owned());
            lines.next();
        }
        match position_of(&draft.answer, &choices) {
            Some(right) => draft.choose(choices, right),
            None if choices.is_empty() || draft.answer.is_empty() => {}
            None => {
                reader.report(number, "The answer after ^ is none of the choices.");
                continue;
            }
        }
        reader.add(draft);
    }
}

fn lettered(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(|letter: char| letter.is_ascii_uppercase())?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim())
}

pub(super) fn irc_separator(opening: &[&str]) -> Option<char> {
    // Binary files, and UTF-16 without a mark, have stars too.
    let is_text = |line: &&&str| line.matches(|sign: char| sign.is_control() && sign != '\t').count() < 3;
    let count =
        |separator| opening.iter().filter(is_text).filter_map(|line| split_irc(line, separator)).count();
    let (stars, backticks) = (count('*'), count('`'));
    ((stars + backticks) * 3 >= opening.len()).then_some(if backticks > stars { '`' } else { '*' })
}

pub(super) fn read_irc(text: &str, separator: char, reader: &mut Reader) {
    let other = if separator == '*' { '`' } else { '*' };
    for (number, line) in numbered(text) {
        let Some((asked, answer)) = split_irc(line, separator).or_else(|| split_irc(line, other)) else {
            reader.report(number, format!("The line has no {separator} between a question and its answer."));
            continue;
        };
        let (category, text) = asked.split_once(": ").filter(is_category).unwrap_or(("", asked));
        let (category, text, answer) = (category.to_owned(), text.to_owned(), answer.to_owned());
        reader.add(Draft { line: number, category, text, answer, ..Draft::default() });
    }
}

/// The question and the first of its answers.
fn split_irc(line: &str, separator: char) -> Option<(&str, &str)> {
    let places = || line.match_indices(separator).map(|(at, _)| line.split_at(at));
    // A question may hold the separator itself: "What is 2*3?*6", "the World`s end`here".
    let is_apostrophe = |rest: &str| rest.starts_with("`s ") || rest.starts_with("`t ");
    let (asked, answers) = places()
        .find(|(asked, _)| asked.trim_end().ends_with('?'))
        .or_else(|| places().find(|(_, rest)| !is_apostrophe(rest)))?;
    // An answer that spells M*A*S*H is not four answers.
    let answers = answers.trim_matches(separator);
    let spelled =
        answers.split(separator).count() > 2 && answers.split(separator).all(|part| part.len() == 1);
    let answer = if spelled { answers } else { answers.split(separator).next()? };
    (!asked.is_empty()).then_some((asked, answer))
}

/// Whether the words before a colon name a category, rather than start the question.
fn is_category((name, rest): &(&str, &str)) -> bool {
    const OPENERS: [&str; 10] = ["who", "what", "which", "when", "where", "why", "how", "in", "on", "from"];
    let first = name.split([' ', '\'']).next().unwrap_or_default().to_lowercase();
    name.split_whitespace().count() <= 5
        && name.matches('"').count().is_multiple_of(2)
        && !OPENERS.contains(&first.as_str())
        && !rest.trim().is_empty()
}
