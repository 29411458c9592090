//! Questions that come as keys and values, from JSON or YAML.

use serde_json::{Map, Value};

use super::ColumnRole;
use super::answer_style::{AnswerStyle, Offered};
use super::reader::{Draft, Reader};

/// With this many answers to every question, they are more likely choices than ways to say one thing.
const MANY_ANSWERS: usize = 4;

/// They are held until all are there, since only together do they show how an answer names its choice.
#[derive(Default)]
pub(super) struct Records {
    drafts: Vec<Draft>,
    offered: Vec<Offered>,
}

impl Records {
    /// `start` has the line, and what the file says outside the record.
    pub fn push(&mut self, start: Draft, fields: &Map<String, Value>, reader: &mut Reader) {
        let mut draft = Draft { literal: fields.contains_key("wrong"), ..start };
        let named = |key| ColumnRole::named(key).unwrap_or((ColumnRole::Unused, 0));
        let mut fields: Vec<_> = fields.iter().map(|(key, value)| (named(key), key, value)).collect();
        fields.sort_by_key(|(named, ..)| *named);
        let (mut choices, mut answers) = (Vec::new(), Vec::new());
        for ((role, _), key, value) in fields {
            match role {
                ColumnRole::Question if draft.text.is_empty() && texts_of(value).len() <= 1 => {
                    draft.text = text_of(value)
                }
                ColumnRole::Answer if answers.is_empty() => answers = texts_of(value),
                // Beside the correct one, "answers" are the choices.
                ColumnRole::Answer if value.is_array() => choices.extend(texts_of(value)),
                ColumnRole::SecondAnswer => draft.second_answers.extend(texts_of(value)),
                ColumnRole::Category => draft.category = text_of(value),
                ColumnRole::Author => draft.author = text_of(value),
                ColumnRole::Wrong | ColumnRole::WrongList => draft.wrong.extend(texts_of(value)),
                ColumnRole::Choice | ColumnRole::ChoiceList => choices.extend(texts_of(value)),
                _ if texts_of(value).is_empty() => {}
                _ => reader.leave_unused(key),
            }
        }
        // In "q" and "a", the second is the answer and not the first choice.
        if answers.is_empty() && choices.len() == 1 {
            answers = std::mem::take(&mut choices);
        }
        let mut answers = answers.into_iter();
        self.offered.push((answers.next().unwrap_or_default(), choices));
        draft.second_answers.extend(answers);
        self.drafts.push(draft);
    }

    pub fn len(&self) -> usize {
        self.drafts.len()
    }

    pub fn finish(self, reader: &mut Reader) {
        let style = AnswerStyle::of_most(&self.offered).unwrap_or(AnswerStyle::Text);
        let is_count_unknown = style == AnswerStyle::NumberFrom(1)
            && style.fits(&self.offered) == AnswerStyle::NumberFrom(0).fits(&self.offered);
        let with_many =
            self.drafts.iter().filter(|draft| draft.second_answers.len() + 1 >= MANY_ANSWERS).count();
        let lists_choices = with_many > 1 && with_many * 4 >= self.drafts.len() * 3;
        for (mut draft, (answer, choices)) in self.drafts.into_iter().zip(self.offered) {
            let fault = match style.find(&answer, &choices) {
                _ if lists_choices && choices.is_empty() => {
                    "It lists several answers, and does not say which is right."
                }
                None if !choices.is_empty() => "The answer is not the text of one of the choices.",
                Some(_) if is_count_unknown => {
                    "The answer is a number, and the file does not show whether choices count from 0 or from 1."
                }
                right => {
                    draft.answer = answer;
                    right
                        .into_iter()
                        .zip([choices])
                        .for_each(|(right, choices)| draft.choose(choices, right));
                    reader.add(draft);
                    continue;
                }
            };
            reader.report(draft.line, fault);
        }
    }
}

/// A value as a caller would read it. Of a list, the first.
pub(super) fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Value::Array(values) => values.first().map(text_of).unwrap_or_default(),
        Value::Null | Value::Object(_) => String::new(),
    }
}

/// Those of a list, or of choices under their letters.
pub(super) fn texts_of(value: &Value) -> Vec<String> {
    match value {
        Value::Array(values) => values.iter().map(text_of).collect(),
        Value::Object(values) if values.keys().all(|key| key.len() == 1) => {
            values.values().map(text_of).collect()
        }
        _ => vec![text_of(value)],
    }
}
