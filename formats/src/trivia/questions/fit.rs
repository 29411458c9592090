//! Whether a file's bytes make sense in a layout.
//!
//! Callers can type anything, so only what the door itself writes can show that a record is out of place:
//! numbers, lengths and separators. Tidy text counts only when a layout is sought or first trusted.

use super::field::{Number, trim};
use super::record::Record;
use super::{Field, Layout, QuestionFile, Role, Shape, Storage};
use crate::Invalid;

/// One fault is a careless caller or line noise. A record with this many is not where it should be.
pub(super) const GARBLED: usize = 2;
const LONGEST_LINE: usize = 600;
const SPREAD_SAMPLE: usize = 200;
const LAST_SAMPLE: usize = 16;
/// A count can be out of date, but not by more than the file's own questions and this many.
const MOST_MISSING: usize = 1000;

impl<'a> QuestionFile<'a> {
    /// Checks that the file still fits its layout, on some hundreds of records spread through it and
    /// the last few. A few odd records do not make a misfit, nor does a last one cut short, nor any text.
    pub fn check_fit(&self) -> Result<(), Invalid> {
        self.check_header()?;
        let sample: Vec<_> = self.sample().map(|record| structural_faults(self.layout(), record)).collect();
        let at_least = |least| sample.iter().filter(|faults| **faults >= least).count();
        let (odd, garbled) = (at_least(1), at_least(GARBLED));
        let last_run = sample.iter().rev().take_while(|faults| **faults >= GARBLED).count();
        // Bytes lost in mid-file put every later record out of step, and leave a remainder.
        let out_of_step = last_run >= 3 || last_run > 0 && !self.tail().is_empty();
        if out_of_step && last_run < sample.len() && garbled < last_run * 2 || self.ends_in_a_whole_record() {
            let sound = self.records().rposition(|record| faults(self.layout(), record) < GARBLED);
            return Err(Invalid::new(format!(
                "From record {} on, the bytes are out of step with the layout. A record there may have \
                 been cut short before others were added.",
                sound.map_or(1, |index| index + 2).min(self.len())
            )));
        }
        if garbled * 2 > sample.len()
            || garbled > 2 && garbled * 10 > sample.len()
            || odd > 8 && odd * 2 > sample.len()
        {
            return Err(too_many_odd_records(odd, sample.len()));
        }
        self.check_ends()
    }

    /// Records spread through the file, then the last few. Unused ones say nothing, and are left out.
    pub(super) fn sample(&self) -> impl Iterator<Item = &'a [u8]> + '_ {
        let last_few = self.len().saturating_sub(LAST_SAMPLE);
        let spread = (0..last_few).step_by(last_few.div_ceil(SPREAD_SAMPLE).max(1));
        let records = spread.chain(last_few..self.len()).filter_map(|index| self.record(index));
        records.filter(|record| !trim(record).is_empty())
    }

    /// The next save writes the count, so it must not lie over something else.
    fn check_header(&self) -> Result<(), Invalid> {
        let (stated, count) = (self.stated_count(), self.len());
        if stated == Some(count) {
            return Ok(());
        }
        if self.layout().description().count.is_some() && self.header_is_a_question() {
            return Err(Invalid::new(
                "The layout expects a count of the questions at the start, but a question is there.",
            ));
        }
        if let Some(stated) = stated.filter(|stated| *stated > count * 2 + MOST_MISSING) {
            return Err(Invalid::new(format!(
                "The layout's count reads {stated}, but the file holds {count} questions, so those bytes are \
                 not a count."
            )));
        }
        let completes_the_tail = !self.tail().is_empty()
            && self.layout().record_size() == Some(self.header().len() + self.tail().len());
        if completes_the_tail
            && stated != Some(count + 1)
            && self.header().iter().any(u8::is_ascii_alphabetic)
        {
            return Err(Invalid::new(
                "The header and the bytes left over at the end make one whole record, so the file has no header.",
            ));
        }
        Ok(())
    }

    /// Whether what the layout takes for a header is itself a question.
    pub(super) fn header_is_a_question(&self) -> bool {
        let (layout, header) = (self.layout(), self.header());
        layout.description().header > 0
            && layout.record_size().is_none_or(|size| size == header.len())
            && is_sound(layout, header)
    }

    /// Whether the last record reads well when counted from the end of the file, and badly from its start.
    fn ends_in_a_whole_record(&self) -> bool {
        let (layout, tail) = (self.layout(), self.tail());
        let Some(last) = self.records().next_back() else { return false };
        layout.shape() == Shape::Fixed
            && !tail.is_empty()
            && faults(layout, last) > 0
            && is_sound(layout, &[&last[tail.len()..], tail].concat())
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

impl Layout {
    /// Whether a record has other fields than the layout, as when a caller typed a quote and a comma.
    pub fn is_damaged(&self, record: &[u8]) -> bool {
        Record::new(self, record).spans.len() != self.fields().len()
    }
}

pub(super) fn too_many_odd_records(odd: usize, checked: usize) -> Invalid {
    Invalid::new(format!("{odd} of the {checked} records checked make no sense in the layout."))
}

/// Whether a record is a question with an answer and nothing wrong.
pub(super) fn is_sound(layout: &Layout, bytes: &[u8]) -> bool {
    faults(layout, bytes) == 0 && is_answered(layout, bytes)
}

pub(super) fn is_answered(layout: &Layout, bytes: &[u8]) -> bool {
    let question = layout.decode(bytes);
    !question.text.is_empty() && !question.answer().is_empty()
}

/// How much is wrong with a record, counting untidy text. An unused, wholly blank one has no faults.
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
        Role::Category | Role::Right => code_faults(layout, field, record.raw(index)),
        _ if overruns(field, record.raw(index)) => GARBLED,
        _ => usize::from(is_untidy(field, record.raw(index), layout.description().hard_split)),
    };
    let is_blank = |(index, field): (usize, &Field)| trim(field.content(record.raw(index))).is_empty();
    let unasked = layout.with_role(Role::Question).next().is_some_and(is_blank);
    layout.fields().iter().enumerate().map(faults).sum::<usize>() + usize::from(unasked)
}

/// How much is wrong with what the door wrote around the caller's text.
pub(super) fn structural_faults(layout: &Layout, bytes: &[u8]) -> usize {
    let record = Record::new(layout, bytes);
    if record.spans.len() != layout.fields().len() {
        // A quote and a comma in a caller's text add a field, and spoil no other line.
        let has_more = layout.shape() == Shape::Quoted && record.spans.len() > layout.fields().len();
        let first = &layout.fields()[0];
        let starts_well = !first.role.is_number() || code_faults(layout, first, record.raw(0)) == 0;
        return if has_more && starts_well { 1 } else { GARBLED };
    }
    let fields = || layout.fields().iter().enumerate().map(|(index, field)| (field, record.raw(index)));
    let codes = fields().filter(|(field, _)| field.role.is_number());
    let in_codes: usize = codes.map(|(field, raw)| code_faults(layout, field, raw)).sum();
    in_codes + usize::from(fields().any(|(field, raw)| overruns(field, raw)))
}

/// The faults of a category or a right choice.
fn code_faults(layout: &Layout, field: &Field, raw: &[u8]) -> usize {
    if field.first.is_name() {
        // A name that the config lacks is no fault, since a category may be renamed in another editor.
        let name = trim(field.content(raw));
        let is_garbled = overruns(field, raw) || name.iter().any(u8::is_ascii_control);
        return if is_garbled { GARBLED } else { usize::from(name.is_empty()) };
    }
    let places = if field.role == Role::Right { layout.choice_count() } else { 16 };
    match field.number(raw) {
        Number::Garbled | Number::Value(256..) => GARBLED,
        // Zero or blank is what an unfinished upload has for its right choice.
        Number::Blank | Number::Value(0) if field.role == Role::Right => 0,
        _ => usize::from(field.place(raw).is_none_or(|place| place >= places)),
    }
}

/// Whether a length byte claims more than its field holds.
fn overruns(field: &Field, raw: &[u8]) -> bool {
    field.storage == Storage::Pascal && raw.first().is_some_and(|length| usize::from(*length) >= raw.len())
}

fn is_untidy(field: &Field, raw: &[u8], hard_split: bool) -> bool {
    let content = field.content(raw);
    let text = trim(content);
    let indented = !text.is_empty() && content.starts_with(b"  ") && !hard_split;
    let gap = field.storage == Storage::Padded && memchr::memmem::find(text, b"      ").is_some();
    indented || gap || text.iter().any(|byte| *byte < b' ' && *byte != b'\t')
}
