//! A DOS text file as lines that remember their own bytes.

use std::ops::Range;

use crate::Invalid;
use crate::dos::cp437;

pub(crate) const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
pub(crate) const CTRL_Z: u8 = 0x1A;
const CR_LF: &[u8] = b"\r\n";

#[derive(Debug, Clone, PartialEq, Eq)]
struct Line {
    bytes: Vec<u8>,
    /// Empty only on a last line.
    end: &'static [u8],
}

/// The lines of a text file, indexed from 0.
///
/// A UTF-8 mark, each line's own end, a missing last line end, and Ctrl-Z with whatever follows it
/// are kept aside and written back as found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DosText {
    marked: bool,
    lines: Vec<Line>,
    trailer: Vec<u8>,
}

impl DosText {
    /// Splits `bytes` at CR LF, LF or CR.
    pub fn parse(bytes: &[u8]) -> Self {
        let unmarked = bytes.strip_prefix(UTF8_MARK);
        let body = unmarked.unwrap_or(bytes);
        let (mut rest, trailer) = body.split_at(memchr::memchr(CTRL_Z, body).unwrap_or(body.len()));
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let (line, after) = rest.split_at(memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len()));
            let end: &[u8] = match after {
                [b'\r', b'\n', ..] => CR_LF,
                [b'\r', ..] => b"\r",
                [b'\n', ..] => b"\n",
                _ => b"",
            };
            lines.push(Line { bytes: line.to_vec(), end });
            rest = after.split_at(end.len()).1;
        }
        Self { marked: unmarked.is_some(), lines, trailer: trailer.to_vec() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.offset(self.len()) + self.trailer.len());
        bytes.extend(if self.marked { UTF8_MARK } else { &[] });
        for line in &self.lines {
            bytes.extend(&line.bytes);
            bytes.extend(line.end);
        }
        bytes.extend(&self.trailer);
        bytes
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// A line as DOS shows it, without its end.
    pub fn line(&self, index: usize) -> Option<String> {
        self.raw_line(index).map(cp437::decode)
    }

    /// A line's bytes, without its end.
    pub fn raw_line(&self, index: usize) -> Option<&[u8]> {
        self.lines.get(index).map(|line| line.bytes.as_slice())
    }

    /// Every line as DOS shows it.
    pub fn lines(&self) -> impl Iterator<Item = String> + '_ {
        self.lines.iter().map(|line| cp437::decode(&line.bytes))
    }

    /// The bytes that end a line: CR LF, LF, CR, or none on a last line.
    pub fn line_end(&self, index: usize) -> Option<&[u8]> {
        self.lines.get(index).map(|line| line.end)
    }

    /// The byte at which a line starts; past the last line, where the text ends.
    pub fn offset(&self, index: usize) -> usize {
        let mark = if self.marked { UTF8_MARK.len() } else { 0 };
        mark + self.lines.iter().take(index).map(|line| line.bytes.len() + line.end.len()).sum::<usize>()
    }

    /// Whether the file starts with the mark that modern editors put on UTF-8.
    pub fn has_utf8_mark(&self) -> bool {
        self.marked
    }

    /// Removes the UTF-8 mark and ends every line that has an end with CR LF.
    pub fn use_dos_habits(&mut self) {
        self.marked = false;
        for line in self.lines.iter_mut().filter(|line| !line.end.is_empty()) {
            line.end = CR_LF;
        }
    }

    /// Replaces one line's text, adding blank lines first if the file is too short.
    pub(crate) fn set_line(&mut self, index: usize, text: &str) -> Result<(), Invalid> {
        let blanks = std::iter::repeat_n("", index.saturating_sub(self.len()));
        self.splice(index..index.saturating_add(1), blanks.chain([text]))
    }

    /// Replaces a range of lines, cut to the file's length, with others. Lines that stand in for old
    /// ones keep their ends, and further ones take the file's commonest. On a refusal nothing changes.
    pub fn splice<S: AsRef<str>>(
        &mut self,
        range: Range<usize>,
        texts: impl IntoIterator<Item = S>,
    ) -> Result<(), Invalid> {
        let encoded: Vec<_> =
            texts.into_iter().map(|text| encode_line(text.as_ref())).collect::<Result<_, _>>()?;
        let (range, habit, unended) = (self.within(range), self.commonest_end(), self.is_unended());
        let old_ends: Vec<_> = self.lines[range.clone()].iter().map(|line| line.end).collect();
        let ends = old_ends.into_iter().chain(std::iter::repeat(habit));
        self.lines.splice(range, encoded.into_iter().zip(ends).map(|(bytes, end)| Line { bytes, end }));
        self.mend_ends(habit, unended);
        Ok(())
    }

    /// Moves a run of lines, bytes and ends together, so that it starts at `to` afterwards.
    pub(crate) fn move_lines(&mut self, range: Range<usize>, to: usize) {
        let (habit, unended) = (self.commonest_end(), self.is_unended());
        let moved: Vec<_> = self.lines.drain(self.within(range)).collect();
        let to = to.min(self.len());
        self.lines.splice(to..to, moved);
        self.mend_ends(habit, unended);
    }

    /// Removes a range of lines, cut to the file's length.
    pub(crate) fn remove_lines(&mut self, range: Range<usize>) {
        self.lines.drain(self.within(range));
        self.mend_ends(self.commonest_end(), false);
    }

    /// Replaces every line with those of `bytes`. An unended file stays unended.
    pub(crate) fn take_lines_of(&mut self, bytes: &[u8]) {
        let unended = self.is_unended();
        self.lines = Self::parse(bytes).lines;
        self.mend_ends(self.commonest_end(), unended);
    }

    fn within(&self, range: Range<usize>) -> Range<usize> {
        let start = range.start.min(self.len());
        start..range.end.clamp(start, self.len())
    }

    fn is_unended(&self) -> bool {
        self.lines.last().is_some_and(|line| line.end.is_empty())
    }

    /// Keeps every line a line of its own after an edit, and an unended file unended.
    fn mend_ends(&mut self, habit: &'static [u8], unended: bool) {
        let count = self.len();
        let mut after_bare_cr = false;
        for (index, line) in self.lines.iter_mut().enumerate() {
            if index + 1 == count && unended && !line.bytes.is_empty() {
                line.end = b"";
            } else if line.end.is_empty() {
                line.end = habit;
            }
            // A bare CR and then a blank line's LF would read as one line end.
            if after_bare_cr && line.bytes.is_empty() && line.end == b"\n" {
                line.end = CR_LF;
            }
            after_bare_cr = line.end == b"\r";
        }
    }

    pub(crate) fn commonest_end(&self) -> &'static [u8] {
        // The last of equals wins, so a file without line ends gets CR LF.
        [b"\r", b"\n", CR_LF]
            .into_iter()
            .max_by_key(|end| self.lines.iter().filter(|line| line.end == *end).count())
            .unwrap_or(CR_LF)
    }
}

fn encode_line(text: &str) -> Result<Vec<u8>, Invalid> {
    if text.contains(['\r', '\n', char::from(CTRL_Z)]) {
        return Err(Invalid::new("This must be one line, without a line break or Ctrl-Z."));
    }
    cp437::encode(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn check(before: &[u8], edit: impl FnOnce(&mut DosText), after: &[u8]) {
        let mut text = DosText::parse(before);
        edit(&mut text);
        assert_eq!(text.to_bytes().escape_ascii().to_string(), after.escape_ascii().to_string());
    }

    #[test]
    fn a_changed_line_keeps_its_end_the_mark_and_what_follows_ctrl_z() {
        check(
            b"\xEF\xBB\xBFa\nb\r\n\x1Aold",
            |text| text.set_line(0, "é").unwrap(),
            b"\xEF\xBB\xBF\x82\nb\r\n\x1Aold",
        );
    }

    #[test]
    fn new_lines_follow_the_files_habits() {
        check(b"", |text| text.set_line(1, "b").unwrap(), b"\r\nb\r\n");
        check(b"a\nb", |text| text.set_line(2, "c").unwrap(), b"a\nb\nc");
        check(b"a\nb", |text| text.set_line(1, "").unwrap(), b"a\n\n");
    }

    #[test]
    fn a_moved_last_line_gains_an_end() {
        check(b"a\r\nb\r\nc", |text| text.move_lines(2..3, 0), b"c\r\na\r\nb");
    }

    #[test]
    fn text_that_dos_cannot_hold_is_refused_and_nothing_changes() {
        for refused in ["5 €", "a\nb", "\u{1A}"] {
            check(b"a\r\n", |text| assert!(text.set_line(3, refused).is_err()), b"a\r\n");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
            prop_assert_eq!(DosText::parse(&bytes).to_bytes(), bytes.clone());
            prop_assert_eq!(cp437::encode(&cp437::decode(&bytes)).unwrap(), bytes);
        }

        #[test]
        fn an_edited_file_reads_back_as_its_lines(
            file in "[ab\r\n]{0,12}",
            start in 0..6_usize,
            length in 0..3_usize,
            lines in prop::collection::vec("x?", 0..3),
        ) {
            let mut text = DosText::parse(file.as_bytes());
            text.splice(start..start + length, lines).unwrap();
            prop_assert_eq!(DosText::parse(&text.to_bytes()), text);
        }
    }
}
