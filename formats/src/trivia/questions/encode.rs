//! A question to a record's bytes.

use super::record::Record;
use super::{Field, Layout, Role, Shape, Storage};
use crate::dos::cp437;
use crate::{Category, Invalid, Question};

impl Layout {
    /// The record for a question, or the reason why it does not fit. No text is ever cut short.
    ///
    /// Given the `old` record, only the fields whose values differ are written: unknown, stale and
    /// unedited bytes stay. In a new record, unknown fields get their fill.
    ///
    /// A question may have a different number of choices than the layout:
    /// - With fewer, such as true or false in a layout of four, the other fields are left blank.
    /// - With more, the right answer and the first wrong ones are kept. So a layout for typed answers
    ///   keeps the right answer alone. Compare with [`Layout::choice_count`] to tell the sysop first.
    /// - A typed answer is refused by a layout with choices, since it would be the only one offered.
    ///
    /// A layout without an alias field leaves the author out, and so with second answers that it has no field for.
    pub fn encode(&self, question: &Question, old: Option<&[u8]>) -> Result<Vec<u8>, Invalid> {
        let blank = self.blank_record();
        let whole = |old: &&[u8]| {
            self.record_size().is_none_or(|size| old.len() == size)
                && self.spans(old).len() == self.fields().len()
        };
        let old = old.filter(whole);
        let bytes = old.unwrap_or(&blank);
        let record = Record::new(self, bytes);
        let before = old.map(|_| record.question());
        let changed = |same: fn(&Question, &Question) -> bool| {
            before.as_ref().is_none_or(|before| !same(before, question))
        };
        let mut writer = RecordWriter { layout: self, record, edits: Vec::new() };
        if changed(|a, b| a.text == b.text) {
            writer.question(&question.text)?;
        }
        if changed(|a, b| (&a.choices, a.right) == (&b.choices, b.right)) {
            writer.answers(question)?;
        }
        if changed(|a, b| a.second_answers == b.second_answers) {
            let mut answers = question.second_answers.iter().filter(|answer| !answer.trim().is_empty());
            for field in self.with_role(Role::SecondAnswer) {
                writer.text(field, answers.next().map_or("", String::as_str), "The second answer")?;
            }
        }
        if changed(|a, b| a.category == b.category) {
            let category = question.category.ok_or_else(|| Invalid::new("Pick a category."))?;
            writer.place(Role::Category, category.index())?;
        }
        if let Some(alias) = self.with_role(Role::Alias).next() {
            writer.text(alias, &question.author, "The alias")?;
        }
        Ok(writer.finish(bytes))
    }

    /// The record with `category` in each of its category fields, and every other byte as it was.
    pub fn with_category(&self, record: &[u8], category: Category) -> Result<Vec<u8>, Invalid> {
        if self.spans(record).len() < self.fields().len() {
            return Err(Invalid::new("The record is cut short."));
        }
        let mut writer = RecordWriter { layout: self, record: Record::new(self, record), edits: Vec::new() };
        writer.place(Role::Category, category.index())?;
        Ok(writer.finish(record))
    }

    fn blank_record(&self) -> Vec<u8> {
        let blank = |field: &Field| {
            let fill = if field.role == Role::Unknown { field.fill.as_str() } else { "" };
            let fill = cp437::encode(fill).unwrap_or_default();
            field.store_text(self.shape(), &fill, &[]).unwrap_or_default()
        };
        let fields: Vec<_> = self.fields().iter().map(blank).collect();
        match self.shape() {
            Shape::Fixed => fields.concat(),
            Shape::Lines => [&fields.join(self.line_end()), self.line_end()].concat(),
            Shape::Quoted => [&fields.join(&b','), self.line_end()].concat(),
        }
    }
}

struct RecordWriter<'a> {
    layout: &'a Layout,
    record: Record<'a>,
    /// New bytes, by field.
    edits: Vec<(usize, Vec<u8>)>,
}

impl RecordWriter<'_> {
    fn question(&mut self, text: &str) -> Result<(), Invalid> {
        let bytes = encode_line(text, "The question")?;
        if bytes.is_empty() {
            return Err(Invalid::new("The question is empty."));
        }
        let mut rest = bytes.as_slice();
        for (index, field) in self.layout.with_role(Role::Question) {
            let line;
            (line, rest) = split(rest, field.capacity(), self.layout.description().hard_split);
            self.store((index, field), line, "The question")?;
        }
        let (length, room) = (bytes.len(), self.layout.capacity(Role::Question));
        match rest.len() {
            0 => Ok(()),
            _ if length > room => Err(too_long("The question", length, room)),
            over => Err(Invalid::new(format!(
                "The question is {over} characters too long once it is split into this file's lines. Shorten it."
            ))),
        }
    }

    fn answers(&mut self, question: &Question) -> Result<(), Invalid> {
        let (choices, right) = arrange(self.layout, question)?;
        for (place, field) in self.layout.choice_fields().enumerate() {
            let choice = choices.get(place).copied().unwrap_or_default();
            let what =
                if place == right { "The answer".to_owned() } else { format!("The choice \"{choice}\"") };
            self.text(field, choice, &what)?;
        }
        if self.layout.count_of(Role::Choice) > 0
            && let Some(answer) = self.layout.with_role(Role::Answer).next()
        {
            self.text(answer, question.answer(), "The answer")?;
        }
        self.place(Role::Right, right)
    }

    fn place(&mut self, role: Role, place: usize) -> Result<(), Invalid> {
        for (index, field) in self.layout.with_role(role) {
            let old = self.record.raw(index);
            if self.layout.place_in(field, old) == Some(place) {
                continue;
            }
            if field.first.is_name() {
                let name = self.layout.stored_name(place).ok_or_else(|| {
                    let number = place + 1;
                    Invalid::new(format!(
                        "This file stores categories by name, so name category {number} first."
                    ))
                })?;
                self.store((index, field), name, "The category's name")?;
            } else {
                let no_room = || {
                    let (name, number) = (role.name(), place + 1);
                    Invalid::new(format!("This file's {name} field is too narrow for number {number}."))
                };
                let bytes = field.store_place(self.layout.shape(), place, old).ok_or_else(no_room)?;
                self.edits.push((index, bytes));
            }
        }
        Ok(())
    }

    fn text(&mut self, field: (usize, &Field), text: &str, what: &str) -> Result<(), Invalid> {
        if self.record.text(field) == text {
            return Ok(());
        }
        self.store(field, &encode_line(text, what)?, what)
    }

    fn store(&mut self, (index, field): (usize, &Field), text: &[u8], what: &str) -> Result<(), Invalid> {
        let (shape, quoted) = (self.layout.shape(), field.storage == Storage::Quoted);
        if (quoted || shape == Shape::Quoted) && text.contains(&b'"') {
            let reason =
                format!("{what} has a double quote, which this file cannot store. Use an apostrophe.");
            return Err(Invalid::new(reason));
        }
        if !quoted && shape == Shape::Quoted && text.contains(&b',') {
            return Err(Invalid::new(format!("{what} has a comma, which this file cannot store.")));
        }
        let bytes = field.store_text(shape, text, self.record.raw(index));
        self.edits.push((index, bytes.ok_or_else(|| too_long(what, text.len(), field.capacity()))?));
        Ok(())
    }

    fn finish(mut self, old: &[u8]) -> Vec<u8> {
        let mut bytes = old.to_vec();
        // From the back, so that a field of a new length does not move those still to come.
        self.edits.sort_by_key(|(index, _)| std::cmp::Reverse(*index));
        for (index, field) in self.edits {
            if let Some(span) = self.record.spans.get(index) {
                bytes.splice(span.clone(), field);
            }
        }
        bytes
    }
}

/// The question's choices in the layout's order and number, and the place of the right one.
fn arrange<'a>(layout: &Layout, question: &'a Question) -> Result<(Vec<&'a str>, usize), Invalid> {
    let Some(right) = question.right.filter(|_| !question.answer().trim().is_empty()) else {
        return Err(Invalid::new("The question has no right answer."));
    };
    let count = layout.choice_count();
    let others = question.choices.iter().enumerate().filter(|(place, _)| *place != right);
    let mut choices: Vec<_> = others.map(|(_, choice)| choice.as_str()).collect();
    if count > 1 && choices.iter().all(|choice| choice.trim().is_empty()) {
        let reason = format!("This file offers {count} choices, so the question needs a wrong answer too.");
        return Err(Invalid::new(reason));
    }
    if choices.len() >= count {
        choices.retain(|choice| !choice.trim().is_empty());
    }
    choices.resize(count - 1, "");
    let own_place = layout.choice_fields().position(|(_, field)| field.role == Role::Answer);
    let right = own_place.unwrap_or(right.min(count - 1));
    choices.insert(right, question.answer());
    Ok((choices, right))
}

/// As much of `text` as a line of `room` takes, and the rest.
fn split(text: &[u8], room: usize, hard: bool) -> (&[u8], &[u8]) {
    if hard || text.len() <= room {
        return text.split_at(room.min(text.len()));
    }
    let (line, rest) = text.split_at(memchr::memrchr(b' ', &text[..=room]).unwrap_or(0));
    (line.trim_ascii_end(), rest.trim_ascii_start())
}

fn encode_line(text: &str, what: &str) -> Result<Vec<u8>, Invalid> {
    let text = text.trim_matches(' ');
    if text.contains(|character: char| character.is_ascii_control()) {
        return Err(Invalid::new(format!("{what} must be one line, without tabs or control codes.")));
    }
    cp437::encode(text)
}

fn too_long(what: &str, length: usize, room: usize) -> Invalid {
    Invalid::new(format!("{what} has {length} characters, and this file has room for {room}."))
}
