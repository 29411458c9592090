//! Whether a file's bytes make sense in a layout.

use super::field::{Number, trim};
use super::record::Record;
use super::{Field, Layout, QuestionFile, Role, Shape, Storage};
use crate::Invalid;

/// One fault is a careless caller or line noise. A record with this many is not where it should be.
const GARBLED: usize = 2;
const LONGEST_LINE: usize = 600;
const SPREAD_SAMPLE: usize = 200;
const LAST_SAMPLE: usize = 16;

impl QuestionFile<'_> {
    /// Checks that the file still fits its layout, on some hundreds of records spread through it and
    /// the last few. A few odd records do not make a misfit, nor does a last one cut short.
    pub fn check_fit(&self) -> Result<(), Invalid> {
        // That question would be hidden, and the next save would write a count over it.
        let counted = self.layout().description().count.is_some();
        if counted && self.stated_count() != Some(self.len()) && self.header_is_a_question() {
            return Err(Invalid::new("A question stands where the layout has the count of questions."));
        }
        let last_few = self.len().saturating_sub(LAST_SAMPLE);
        let spread = (0..last_few).step_by(last_few.div_ceil(SPREAD_SAMPLE).max(1));
        let faults_at = |index| faults(self.layout(), self.record(index).unwrap_or_default());
        let sample: Vec<_> = spread.chain(last_few..self.len()).map(faults_at).collect();
        let at_least = |least| sample.iter().filter(|faults| **faults >= least).count();
        let (odd, garbled) = (at_least(1), at_least(GARBLED));
        let last_run = sample.iter().rev().take_while(|faults| **faults >= GARBLED).count();
        // Bytes lost in mid-file put every later record out of step, and leave a remainder.
        let out_of_step = last_run >= 3 || last_run > 0 && !self.tail().is_empty();
        if out_of_step && last_run < sample.len() && garbled < last_run * 2 {
            let sound = (0..self.len()).rev().find(|index| faults_at(*index) < GARBLED);
            return Err(Invalid::new(format!(
                "From record {} on, the bytes are out of step with the layout. A record there may have \
                 been cut short before others were added.",
                sound.map_or(1, |index| index + 2)
            )));
        }
        if garbled * 2 > sample.len()
            || garbled > 2 && garbled * 10 > sample.len()
            || odd > 8 && odd * 2 > sample.len()
        {
            let reason =
                format!("{odd} of the {} records checked make no sense in the layout.", sample.len());
            return Err(Invalid::new(reason));
        }
        self.check_ends()
    }

    /// Whether what the layout takes for a header is itself a question.
    pub(super) fn header_is_a_question(&self) -> bool {
        let (layout, header) = (self.layout(), self.header());
        layout.description().header > 0
            && layout.record_size().is_none_or(|size| size == header.len())
            && is_sound(layout, header)
    }

    /// A file of another kind may have no records at all, with every byte in the tail or trailer.
    fn check_ends(&self) -> Result<(), Invalid> {
        let is_not_text = |bytes: &[u8]| {
            bytes.iter().any(|byte| *byte < b' ' && !byte.is_ascii_whitespace())
                || bytes.split(|byte| *byte == b'\n').any(|line| line.len() > LONGEST_LINE)
        };
        if self.layout().shape() != Shape::Fixed
            && self.is_empty()
            && ([self.header(), self.tail()].into_iter().any(is_not_text)
                || self.trailer().len() > LONGEST_LINE)
        {
            return Err(Invalid::new("The layout is for a text file, and this is not one."));
        }
        Ok(())
    }
}

/// Whether a record is a question with an answer and nothing wrong.
pub(super) fn is_sound(layout: &Layout, bytes: &[u8]) -> bool {
    faults(layout, bytes) == 0 && {
        let question = layout.decode(bytes);
        !question.text.is_empty() && !question.answer().is_empty()
    }
}

/// How much is wrong with a record. An unused, wholly blank one has no faults.
pub(super) fn faults(layout: &Layout, bytes: &[u8]) -> usize {
    let record = Record::new(layout, bytes);
    if record.spans.len() != layout.fields().len() {
        return GARBLED;
    }
    if trim(bytes).is_empty() {
        return 0;
    }
    let faults = |(index, field): (usize, &Field)| match field.role {
        Role::Unknown => 0,
        Role::Category => number_faults(field, record.raw(index), 16),
        Role::Right => number_faults(field, record.raw(index), layout.choice_count()),
        _ => text_faults(field, record.raw(index), layout.description().hard_split),
    };
    let is_blank = |(index, field): (usize, &Field)| trim(field.content(record.raw(index))).is_empty();
    let unasked = layout.with_role(Role::Question).next().is_some_and(is_blank);
    layout.fields().iter().enumerate().map(faults).sum::<usize>() + usize::from(unasked)
}

fn number_faults(field: &Field, raw: &[u8], places: usize) -> usize {
    match field.number(raw) {
        Number::Garbled | Number::Value(256..) => GARBLED,
        // Zero or blank is what an unfinished upload has for its right choice.
        Number::Blank | Number::Value(0) if field.role == Role::Right => 0,
        _ => usize::from(field.place(raw).is_none_or(|place| place >= places)),
    }
}

fn text_faults(field: &Field, raw: &[u8], hard_split: bool) -> usize {
    if field.storage == Storage::Pascal && raw.first().is_some_and(|length| usize::from(*length) >= raw.len())
    {
        return GARBLED;
    }
    let content = field.content(raw);
    let text = trim(content);
    let indented = !text.is_empty() && content.starts_with(b"  ") && !hard_split;
    let gap = field.storage == Storage::Padded && memchr::memmem::find(text, b"      ").is_some();
    usize::from(indented || gap || text.iter().any(|byte| *byte < b' ' && *byte != b'\t'))
}
