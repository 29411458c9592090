//! Where the first record starts, and whether what stands before it counts the questions.

use super::period::RecordLengthGuess;
use super::reading::{self, Sample};
use super::{Evidence, Proposal, best, reads_well, share};
use crate::dos::text::CTRL_Z;
use crate::trivia::questions::divide::mark_length;
use crate::trivia::questions::field::{Number, trim};
use crate::trivia::questions::fit::faults;
use crate::trivia::questions::record::line_spans;
use crate::trivia::questions::{Count, Description, Layout, QuestionFile, Role, Shape, Storage, floating};

const MOST_TITLE_LINES: usize = 16;

/// Tries each likely header and keeps the one that explains the file best.
pub(super) fn best_start(
    bytes: &[u8],
    period: &RecordLengthGuess,
    evidence: Evidence<'_>,
) -> Option<Proposal> {
    let scored = likely_headers(bytes, period, evidence.uploads).into_iter().filter_map(|header| {
        let layout = trial(bytes, period, header, evidence)?;
        Some((score(bytes, period, &layout, evidence.uploads), layout))
    });
    let (_, trial) = best(scored)?;
    let header = trial.description().header;
    let sample = Sample::of(bytes, period, header);
    let alone = reading::read(&sample, evidence)?;
    let mut proposal = with_uploads(&sample, &alone, period, header, evidence).unwrap_or(alone);
    proposal.layout = with_header(&proposal.layout, header, bytes)?;
    let file = QuestionFile::parse(bytes, &proposal.layout);
    file.check_fit().ok().filter(|()| !file.is_empty())?;
    proposal.doubts.extend(header_doubt(&file));
    Some(proposal)
}

fn likely_headers(bytes: &[u8], period: &RecordLengthGuess, uploads: &[u8]) -> Vec<usize> {
    let remainder = |bytes: &[u8]| {
        let marks = bytes.iter().rev().take_while(|byte| **byte == CTRL_Z).count();
        [bytes.len() % period.length, (bytes.len() - marks) % period.length]
    };
    let mut headers = match period.shape {
        Shape::Fixed => [[0, 2], [4, 4], remainder(bytes), remainder(uploads)].concat(),
        Shape::Lines => vec![0, 1, 2],
        Shape::Quoted => {
            let sparse =
                period.classes.iter().take(MOST_TITLE_LINES).take_while(|class| **class == 0).count();
            // The next line may hold the columns' titles.
            (0..=sparse + 1).collect()
        }
    };
    headers.sort_unstable();
    headers.dedup();
    headers
}

/// The layout when records start at `header`, or whole records later if the first are not questions.
fn trial(bytes: &[u8], period: &RecordLengthGuess, header: usize, evidence: Evidence<'_>) -> Option<Layout> {
    let mut sample = Sample::of(bytes, period, header);
    sample.thin_for_trial();
    let layout = with_header(&reading::read(&sample, evidence)?.layout, header, bytes)?;
    if period.shape != Shape::Fixed {
        return Some(layout);
    }
    let no_question = |record: &&[u8]| {
        let question = layout.decode(record);
        // The trial's fields may be too narrow for a record that it did not sample.
        let garbled = faults(&layout, record) > 0 && question.text.split_whitespace().count() < 4;
        let lacks = question.text.is_empty() || question.answer().is_empty() || garbled;
        lacks && !record.windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1] == b'?')
    };
    let skipped = QuestionFile::parse(bytes, &layout).records().take(4).take_while(no_question).count();
    with_header(&layout, header + skipped * period.length, bytes)
}

/// Uploads show fields that the bank never uses, above all the alias, if they share its layout.
fn with_uploads(
    bank: &Sample<'_>,
    alone: &Proposal,
    period: &RecordLengthGuess,
    header: usize,
    evidence: Evidence<'_>,
) -> Option<Proposal> {
    let is_whole = period.shape == Shape::Fixed && evidence.uploads.len().is_multiple_of(period.length);
    let is_headless = is_whole && !header.is_multiple_of(period.length);
    [header, 0].into_iter().skip(usize::from(is_headless)).find_map(|header| {
        let uploads = Sample::of(evidence.uploads, period, header);
        let both = reading::read(&bank.joined(&uploads)?, evidence)?;
        let agree = share(&bank.rows, |row| {
            let (before, after) = (alone.layout.decode(row), both.layout.decode(row));
            (&before.text, before.answer()) == (&after.text, after.answer())
        });
        let layout = with_header(&both.layout, header, evidence.uploads)?;
        let keeps_alias = both.layout.count_of(Role::Alias) > 0
            || uploads.rows.iter().all(|row| alone.layout.decode(row).author.is_empty());
        (agree > 0.9
            && keeps_alias
            && reads_well(&QuestionFile::parse(evidence.uploads, &layout).without_holes()))
        .then_some(both)
    })
}

fn score(bytes: &[u8], period: &RecordLengthGuess, layout: &Layout, uploads: &[u8]) -> f64 {
    let (file, uploads) = (QuestionFile::parse(bytes, layout), QuestionFile::parse(uploads, layout));
    let (header, count) = (layout.description().header, file.len());
    // Any header that starts with the true one has its count, so the count vouches only for usual sizes.
    let usual = header <= 4 || header.is_power_of_two() || header.is_multiple_of(period.length);
    let counted = match file.stated_count() {
        Some(_) if !usual => 0.0,
        Some(stated) if stated == count || stated == count + 1 => 5.0,
        Some(stated) if stated.abs_diff(count) * 4 <= count => 3.0,
        _ => 0.0,
    };
    let only_a_count = layout.description().count.as_ref().is_some_and(|count| count.width == header);
    let signs = [
        (file.tail().is_empty(), 4.0),
        (!uploads.is_empty() && uploads.tail().is_empty(), 2.0),
        (header == 0, 2.0),
        (only_a_count, header as f64 / 8.0),
        (counted == 0.0 && looks_like_records(period, header), -3.0),
        (file.header().contains(&b'?') && file.header().len() > 8, -6.0),
        (file.record(0).is_some_and(|first| faults(layout, first) > 0), -3.0),
    ];
    counted + signs.into_iter().filter(|(seen, _)| *seen).map(|(_, weight)| weight).sum::<f64>()
}

/// Whether the supposed header is of a kind with what later records have in the same columns.
fn looks_like_records(period: &RecordLengthGuess, header: usize) -> bool {
    let usual = |(at, class): (usize, &u8)| {
        period.classes.iter().skip(at + period.length).step_by(period.length).any(|later| later == class)
    };
    period.shape != Shape::Quoted && share(period.classes.iter().take(header).enumerate(), usual) > 0.9
}

fn with_header(layout: &Layout, header: usize, bytes: &[u8]) -> Option<Layout> {
    let uncounted = Description { header, count: None, ..layout.description().clone() };
    let file = QuestionFile::parse(bytes, &Layout::new(uncounted.clone()).ok()?);
    Layout::new(Description { count: find_count(&file), ..uncounted }).ok()
}

fn find_count(file: &QuestionFile<'_>) -> Option<Count> {
    let (header, records) = (file.header(), file.len() as u64);
    let places =
        if file.layout().shape() == Shape::Fixed { fixed_counts(header) } else { text_counts(header) };
    let with_value =
        |wanted| places.iter().find(|(_, value)| *value == wanted).map(|(count, _)| count.clone());
    let is_a_record = file.layout().record_size() == Some(header.len());
    let one_more =
        || Some(Count { plus_one: is_a_record && file.tail().is_empty(), ..with_value(records + 1)? });
    // A count that is simply out of date is only recognised when it is near, and nothing else is in the header.
    let stale = || {
        let alone = |(count, value): &&(Count, u64)| match file.layout().shape() {
            Shape::Fixed => count.at == 0 && *value > 0 && trim(&header[count.width..]).is_empty(),
            _ => true,
        };
        places
            .iter()
            .filter(|(_, value)| value.abs_diff(records) <= records / 2 + 20)
            .find(alone)
            .map(|(count, _)| count.clone())
    };
    with_value(records).or_else(one_more).or_else(stale)
}

/// Everything in a header that could be a count, with its value, the likeliest first.
fn fixed_counts(header: &[u8]) -> Vec<(Count, u64)> {
    let start = header.iter().take_while(|byte| **byte == b' ').count();
    let end = start + header[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let spaces = header[end..].iter().take_while(|byte| **byte == b' ').count();
    let digits = match header.first() {
        Some(b'0') => Count::new(Storage::ZeroFilled, end),
        Some(b' ') if start > 1 || spaces == 0 => Count::new(Storage::RightAligned, end),
        Some(b' ') => Count::new(Storage::Spaced, (end + spaces).min(6)),
        _ => Count::new(Storage::Padded, (end + spaces).min(6)),
    };
    let widths: &[usize] = match header.len() {
        1 => &[1],
        4 => &[4, 2],
        _ => &[2, 4],
    };
    let binary = (0..header.len().min(256))
        .flat_map(|at| widths.iter().map(move |width| Count { at, ..Count::new(Storage::Binary, *width) }));
    let is_floating =
        |storage: &Storage| header.get(..4).and_then(|raw| floating::read(*storage, raw)) > Some(0);
    let floating = floating::STORAGES.into_iter().filter(is_floating).map(|storage| Count::new(storage, 4));
    let digits = (digits.width > 1 && digits.width <= 32).then_some(digits);
    let counts = floating.chain(digits).chain(binary);
    counts.filter_map(|count| valued(header.get(count.at..count.at + count.width)?, count)).collect()
}

fn text_counts(header: &[u8]) -> Vec<(Count, u64)> {
    let header = &header[mark_length(header)..];
    let count = |(at, line): (usize, &[u8])| {
        let storage = if line.starts_with(b" ") { Storage::Spaced } else { Storage::Plain };
        valued(line, Count { at, ..Count::new(storage, 9) })
    };
    line_spans(header).map(|line| &header[line]).enumerate().filter_map(count).collect()
}

fn valued(raw: &[u8], count: Count) -> Option<(Count, u64)> {
    let Number::Value(value) = count.field().number(raw) else { return None };
    Some((count, value))
}

fn header_doubt(file: &QuestionFile<'_>) -> Option<String> {
    match file.stated_count() {
        Some(stated) if stated != file.len() && file.tail().is_empty() => Some(format!(
            "The number {stated} in the header seems to count the questions, but there are {}.",
            file.len()
        )),
        None if file.layout().description().header > 0 => {
            Some("No count of the questions was found in the header, so it will be left as it is.".into())
        }
        _ => None,
    }
}
