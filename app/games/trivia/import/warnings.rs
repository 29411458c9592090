//! What the sysop should know before an import is applied.

use doorwright_formats::Question;
use doorwright_formats::trivia::banks::Bank;
use doorwright_formats::trivia::questions::QuestionFile;

use super::Row;
use crate::games::trivia::categories::unnamed;
use crate::words::count;

pub(super) fn of(
    rows: &[Row],
    source: &Bank,
    bank: &QuestionFile,
    names: Option<&[String; 16]>,
) -> Vec<String> {
    let written = || rows.iter().filter(|row| row.is_written()).map(|row| &row.question);
    let (room, mut warnings) = (bank.layout().choice_count(), Vec::new());
    let with_choices = written().filter(|question| question.choices.len() > 1).count();
    if room == 1 && with_choices > 0 {
        let affected = count(with_choices, "question");
        warnings.push(format!(
            "Callers type their answers in this bank, so the wrong choices of {affected} are left out."
        ));
    }
    let kept = rows.iter().zip(&source.entries).filter(|(row, _)| row.is_written());
    let with_fewer =
        kept.filter(|(row, entry)| row.question.second_answers.len() < entry.question.second_answers.len());
    if let (1, affected @ 1..) = (room, with_fewer.count()) {
        warnings.push(format!(
            "The bank has no room for some other accepted answers of {}, so those are left out.",
            count(affected, "question")
        ));
    }
    let has_blanks = |question: &Question| !question.text.is_empty() && question.wrong().count() + 1 < room;
    let with_blanks = written().filter(|question| has_blanks(question)).count();
    if with_blanks > 0 && !bank.is_empty() && !bank.questions().any(|question| has_blanks(&question)) {
        warnings.push(format!(
            "{} would have fewer than {room} choices, unlike those in the bank. The door may show blank \
             choices to callers.",
            count(with_blanks, "question")
        ));
    }
    let used = written().filter_map(|question| question.category);
    warnings.extend(
        unnamed(names, used).into_iter().map(|category| {
            format!("Category {category} has no name yet. Name it, or callers cannot pick it.")
        }),
    );
    warnings
}
