//! Line ends and characters that DOS programs misread.

use doorwright_formats::{DosText, Severity};

use super::used::ReadBy;
use crate::board::{Board, BoardPath, Change};
use crate::doctor::Finding;

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Gives a file's bytes with one kind of damage repaired, or `None` if it must be repaired by hand.
type Mend = fn(&[u8]) -> Option<Vec<u8>>;

pub(super) fn examine(board: &Board, path: &BoardPath, reader: ReadBy, findings: &mut Vec<Finding>) {
    let Some(bytes) = board.bytes(path) else { return };
    let text = DosText::parse(bytes);
    let is_screen = matches!(reader, ReadBy::Caller | ReadBy::CallerThroughSpitfire);
    let misread = "a DOS program may read several lines as one and fail";
    // A screen or a hint still shows, however badly.
    let (severity, lf_harm) = match reader {
        ReadBy::Program => (Severity::Error, misread),
        ReadBy::LikelyDoor => (Severity::Warning, misread),
        ReadBy::Nothing => (Severity::Note, "DOS may misread the file if it is ever run"),
        ReadBy::HintCompiler => (Severity::Warning, "MAKEHINT may read several lines as one"),
        ReadBy::Caller | ReadBy::CallerThroughSpitfire => {
            (Severity::Warning, "callers will see its lines step across the screen")
        }
    };
    findings.extend(is_screen.then(|| modern_colours(path, &text)).flatten());
    let mut report = |severity, rule, index: usize, message: &str, label, mend| {
        let finding = with_fix(Finding::new(severity, rule, path, message).at(index + 1), bytes, label, mend);
        // A file that is only likely to be a DOS config may be another program's, and right as it is.
        let is_unsure = matches!(reader, ReadBy::LikelyDoor | ReadBy::Nothing);
        findings.push(if is_unsure { finding.only_when_asked() } else { finding });
    };
    if text.has_utf8_mark() {
        let message = "The file starts with a hidden UTF-8 mark, which DOS takes as three stray characters at \
                       the start of line 1. Remove it.";
        report(severity, "utf8-mark", 0, message, "Remove the UTF-8 mark", without_mark);
    }
    let is_foreign = |index: &usize| matches!(text.line_end(*index), Some(b"\n") | Some(b"\r"));
    // In a screen a bare CR is a way of drawing, and among lines that end in CR LF a bare LF is one of SPITFIRE's macros.
    let has_macros =
        reader == ReadBy::CallerThroughSpitfire && memchr::memmem::find(bytes, b"\r\n").is_some();
    let is_drawn = |index: &usize| is_screen && (has_macros || text.line_end(*index) == Some(b"\r"));
    if let Some(index) = (0..text.len()).find(|index| is_foreign(index) && !is_drawn(index)) {
        let end = if text.line_end(index) == Some(b"\n") { "LF" } else { "CR" };
        let message = format!("Lines end in {end} alone, so {lf_harm}. End them with CR LF.");
        let mend: Mend = if is_screen { with_cr_before_lf } else { with_dos_ends };
        report(severity, "line-ends", index, &message, "End the lines with CR LF", mend);
    }
    if let Some((index, line)) = utf8_lines(&text, is_screen).first() {
        let sample: String = line.chars().filter(|character| !character.is_ascii()).take(1).collect();
        let remedy = match as_cp437(bytes) {
            Some(_) => "Convert it to code page 437.",
            None => "Retype the characters that code page 437 lacks.",
        };
        let message = format!(
            "The text was saved as UTF-8, so callers will see two or three wrong characters for each \
             \"{sample}\". {remedy}"
        );
        let severity = severity.max(Severity::Warning);
        report(severity, "utf8-text", *index, &message, "Convert it to code page 437", as_cp437);
    }
}

fn modern_colours(path: &BoardPath, text: &DosText) -> Option<Finding> {
    let is_modern = |code: &str| {
        let (numbers, rest) =
            code.split_at(code.find(|c: char| !c.is_ascii_digit() && c != ';').unwrap_or(code.len()));
        let numbers: Vec<_> = numbers.split(';').collect();
        match rest.chars().next() {
            Some('m') => numbers.windows(3).any(|three| matches!(three, ["38" | "48", "2" | "5", _])),
            // PabloDraw's own 24-bit colour.
            Some('t') => numbers.len() == 4,
            _ => false,
        }
    };
    let index = text.lines().position(|line| line.split("\x1B[").skip(1).any(is_modern))?;
    let message = "This screen has 256-colour or 24-bit colour codes, which DOS terminals show as wrong colours or stray \
                   text. Save it again with 16 colours.";
    Some(Finding::new(Severity::Note, "modern-ansi", path, message).at(index + 1))
}

fn with_fix(finding: Finding, bytes: &[u8], label: &'static str, mend: Mend) -> Finding {
    if mend(bytes).is_none() {
        return finding;
    }
    let path = finding.file.clone();
    finding.with_fix(label, move |board| {
        let mended = mend(board.read(&path)?).ok_or_else(|| crate::doctor::out_of_date(&path))?;
        Ok(Change::new(format!("Made {} fit for DOS", path.name())).write(&path, mended))
    })
}

fn without_mark(bytes: &[u8]) -> Option<Vec<u8>> {
    bytes.strip_prefix(UTF8_MARK).map(<[u8]>::to_vec)
}

fn with_dos_ends(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut text = DosText::parse(bytes);
    let mark = if text.has_utf8_mark() { UTF8_MARK } else { &[] };
    text.use_dos_habits();
    Some([mark, &text.to_bytes()].concat())
}

fn with_cr_before_lf(bytes: &[u8]) -> Option<Vec<u8>> {
    let (drawing, record) = bytes.split_at(memchr::memchr(0x1A, bytes).unwrap_or(bytes.len()));
    let lines = drawing.split_inclusive(|&byte| byte == b'\n').flat_map(|line| match line {
        [text @ .., b'\n'] if !text.ends_with(b"\r") => [text, b"\r\n"],
        _ => [line, b""],
    });
    Some(lines.chain([record]).flatten().copied().collect())
}

/// The lines that are UTF-8, with their indexes. Line drawing can be valid UTF-8 by chance, so among
/// lines of DOS text only Western letters and signs count, and in a drawing nothing does.
fn utf8_lines(text: &DosText, is_drawing: bool) -> Vec<(usize, String)> {
    let lines = (0..text.len()).filter_map(|index| Some((index, text.raw_line(index)?)));
    let lines = lines.filter(|(_, line)| !line.is_ascii());
    let decoded: Vec<_> = lines.map(|(index, line)| (index, str::from_utf8(line).ok())).collect();
    let is_western =
        |character: char| !('\u{100}'..'\u{2000}').contains(&character) && character < '\u{2700}';
    let is_box_drawing =
        |character: char| character.encode_utf8(&mut [0; 4]).bytes().all(|byte| matches!(byte, 0xB0..=0xDF));
    let is_telling = |character: char| {
        !character.is_ascii()
            && (is_western(character)
                || character.is_alphabetic() && !is_box_drawing(character)
                || character > '\u{FFFF}')
    };
    let wholly = decoded.iter().all(|(_, line)| line.is_some())
        && (text.has_utf8_mark()
            || decoded.iter().flat_map(|(_, line)| line).any(|line| line.contains(is_telling)));
    let valid = decoded.into_iter().filter_map(|(index, line)| Some((index, line?.to_owned())));
    valid.filter(|(_, line)| wholly || (!is_drawing && line.chars().all(is_western))).collect()
}

fn as_cp437(bytes: &[u8]) -> Option<Vec<u8>> {
    let original = DosText::parse(bytes);
    let mut converted = bytes.get(..original.offset(0))?.to_vec();
    let mut utf8 = utf8_lines(&original, false).into_iter().peekable();
    for index in 0..original.len() {
        match utf8.next_if(|(at, _)| *at == index) {
            Some((_, line)) => converted.extend(doorwright_formats::dos::cp437::encode(&line).ok()?),
            None => converted.extend(original.raw_line(index)?),
        }
        converted.extend(original.line_end(index)?);
    }
    converted.extend(bytes.get(original.offset(original.len())..)?);
    Some(converted)
}
