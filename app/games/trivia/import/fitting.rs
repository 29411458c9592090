//! Making a question from elsewhere into a record of the bank.

use doorwright_formats::Question;
use doorwright_formats::trivia::banks::dos_spelling;
use doorwright_formats::trivia::questions::{Layout, Shape, Storage};

/// Respells what the layout cannot hold, and returns each such text before and after.
pub(super) fn respell(question: &mut Question, layout: &Layout) -> Vec<(String, String)> {
    let has_quotes = layout.shape() == Shape::Quoted
        || layout.fields().iter().any(|field| field.storage == Storage::Quoted);
    let mut respelled = Vec::new();
    for text in [&mut question.text, &mut question.author]
        .into_iter()
        .chain(&mut question.choices)
        .chain(&mut question.second_answers)
    {
        let mut spelled = dos_spelling(text);
        if has_quotes && spelled.contains('"') {
            spelled = spelled.replace('"', "'").into();
        }
        if spelled != *text {
            let spelled = spelled.into_owned();
            respelled.push((std::mem::replace(text, spelled.clone()), spelled));
        }
    }
    respelled
}

/// The record that holds the whole of `question`, or the reason why there is none.
pub fn record(layout: &Layout, question: &Question, old: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let (offered, room) =
        (question.choices.iter().filter(|choice| !choice.is_empty()).count(), layout.choice_count());
    if offered > room && room > 1 {
        return Err(format!("It has {offered} choices, and this file has room for {room}."));
    }
    layout.encode(question, old).map_err(|invalid| invalid.to_string())
}
