//! From a sample of records to the layout that reads them best.

use super::column::{self, Column};
use super::grid::{Grid, transposed};
use super::period::RecordLengthGuess;
use super::{Evidence, Proposal, best, mean, numbers, roles, segment, share, widths};
use crate::trivia::questions::field::trim;
use crate::trivia::questions::fit::faults;
use crate::trivia::questions::layout::MOST_FIELDS;
use crate::trivia::questions::{Description, Field, Layout, QuestionFile, Role, Shape, Storage};

const SAMPLE_RECORDS: usize = 300;
const TRIAL_RECORDS: usize = 80;
const BEST_QUALITY: f64 = 5.0;
const RARE_RECORDS: usize = 40;
const LEFTOVERS: &str = "The texts are followed by leftover bytes. Doorwright treats these as spare room, but they could be \
    a field that never changes.";

/// Some records of a file, then perhaps some uploads.
#[derive(Clone)]
pub(super) struct Sample<'a> {
    shape: Shape,
    length: usize,
    pub rows: Vec<&'a [u8]>,
    /// How many of the rows come before the uploads.
    own: usize,
}

impl<'a> Sample<'a> {
    /// Records spread through the file, and some that use what those leave blank.
    pub(super) fn of(bytes: &'a [u8], period: &RecordLengthGuess, header: usize) -> Self {
        let all = records(bytes, period, header);
        // The step is uneven, lest it fall in with categories that come in rotation.
        let step = (all.len() / SAMPLE_RECORDS).max(1);
        let spread = all.chunks(step).enumerate().map(|(n, run)| run[n * n / 3 % run.len()]);
        let mut rows: Vec<_> = spread.filter(|row| !trim(row).is_empty()).collect();
        if step > 1 {
            rows.extend(rare_records(&all, &rows, period));
        }
        Self { shape: period.shape, length: period.length, own: rows.len(), rows }
    }

    /// Leaves out the first record, which may be a header, and enough others to be quick.
    pub(super) fn thin_for_trial(&mut self) {
        let step = (self.rows.len() / TRIAL_RECORDS).max(1) | 1;
        let skip = usize::from(self.shape == Shape::Fixed && self.rows.len() > 2);
        self.rows = self.rows.iter().copied().skip(skip).step_by(step).collect();
        self.own = self.rows.len();
    }

    pub(super) fn joined(&self, uploads: &Self) -> Option<Self> {
        let rows = self.rows.iter().chain(uploads.rows.iter().take(RARE_RECORDS)).copied().collect();
        (!uploads.rows.is_empty()).then_some(Self { rows, ..*self })
    }
}

fn records<'a>(bytes: &'a [u8], period: &RecordLengthGuess, header: usize) -> Vec<&'a [u8]> {
    if period.shape == Shape::Fixed {
        return bytes.get(header..).unwrap_or_default().chunks_exact(period.length).collect();
    }
    // Any layout with this many fields divides a text file in the same way.
    let roles =
        [Role::Category, Role::Question, Role::Answer].into_iter().chain([Role::Unknown; MOST_FIELDS]);
    let fields = roles.take(period.length).map(|role| Field::new(role, Storage::Plain, 1)).collect();
    let layout = Layout::new(Description { header, ..Description::new(period.shape, fields) });
    layout.map(|layout| QuestionFile::parse(bytes, &layout).records().collect()).unwrap_or_default()
}

/// Records with something in a stretch, or a text field, that is the same throughout `rows`.
fn rare_records<'a>(all: &[&'a [u8]], rows: &[&[u8]], period: &RecordLengthGuess) -> Vec<&'a [u8]> {
    let Some(first) = rows.first() else { return Vec::new() };
    if period.shape != Shape::Fixed {
        let cell = |row, index| column::cells(period.shape, row).nth(index).map(trim);
        let same = |index: &usize| rows.iter().all(|row| cell(row, *index) == cell(first, *index));
        let unusual = |index| all.iter().filter(move |row| cell(row, index) != cell(first, index));
        return (0..period.length)
            .filter(same)
            .flat_map(|i| unusual(i).take(RARE_RECORDS))
            .copied()
            .collect();
    }
    let same: Vec<_> =
        (0..period.length).filter(|at| rows.iter().all(|row| row[*at] == first[*at])).collect();
    let stretches = same.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() >= 8);
    let unusual = |run: &[usize]| {
        let span = run[0]..run[0] + run.len();
        let differing = all.iter().filter(move |row| row[span.clone()] != first[span.clone()]);
        differing.take(RARE_RECORDS).copied()
    };
    stretches.flat_map(unusual).take(RARE_RECORDS * 4).collect()
}

/// The best layout for the sample's records, without a header.
pub(super) fn read(sample: &Sample<'_>, evidence: Evidence<'_>) -> Option<Proposal> {
    let Sample { shape, length, rows, .. } = sample;
    if rows.len() < if *shape == Shape::Fixed { 2 } else { 1 } {
        return None;
    }
    let judge = |columns| {
        let proposal = propose(sample, columns, evidence)?;
        Some((quality(&proposal.layout, &rows[..rows.len().min(TRIAL_RECORDS)])?, proposal))
    };
    if *shape != Shape::Fixed {
        return judge(column::of_text(*shape, rows, *length)).map(|(_, proposal)| proposal);
    }
    // Later kinds of string can mimic earlier ones, so they must be clearly better.
    let columns = transposed(rows, *length);
    let mut found: Option<(f64, Proposal)> = None;
    for (strings, handicap) in [(Storage::Pascal, 0.0), (Storage::Nul, 0.6), (Storage::Padded, 0.7)] {
        if found.as_ref().is_some_and(|(score, _)| *score >= BEST_QUALITY - handicap) {
            break;
        }
        let grid = Grid::new(rows, &columns, sample.own, strings);
        let plain = judge(segment::columns(grid));
        let over_leftovers = grid.over_leftovers().and_then(|grid| {
            let (score, mut proposal) = judge(segment::columns(grid))?;
            proposal.doubts.push(LEFTOVERS.to_owned());
            Some((score + 0.1, proposal))
        });
        let readings = over_leftovers.into_iter().chain(plain);
        found = best(found.into_iter().chain(readings.map(|(score, proposal)| (score - handicap, proposal))));
    }
    found.map(|(_, proposal)| proposal)
}

fn propose(sample: &Sample<'_>, mut columns: Vec<Column<'_>>, evidence: Evidence<'_>) -> Option<Proposal> {
    let mut doubts = Vec::new();
    let hard_split = roles::assign_question(&mut columns, sample.shape, evidence.other_layout)?;
    let named = roles::take_category_names(&mut columns, evidence.names);
    roles::assign_answers(&mut columns, sample.own, evidence.other_layout, &mut doubts)?;
    numbers::assign(&mut columns, sample.own, evidence, named.as_deref(), &mut doubts)?;
    // Uploads always carry an alias, so if they are here and show none, there is none.
    let may_hide_alias = sample.own == sample.rows.len() && evidence.other_layout.is_none();
    let fields = widths::fields(sample.shape, columns, &sample.rows, may_hide_alias, &mut doubts);
    let bare_line_feeds = sample.shape != Shape::Fixed
        && share(&sample.rows, |row| row.ends_with(b"\n") && !row.ends_with(b"\r\n")) > 0.5;
    let description = Description { hard_split, bare_line_feeds, ..Description::new(sample.shape, fields) };
    Some(Proposal { layout: Layout::new(description.with_category_names(evidence.names)).ok()?, doubts })
}

/// How much the records look like trivia when read through a layout; `None` if not at all.
fn quality(layout: &Layout, rows: &[&[u8]]) -> Option<f64> {
    let questions: Vec<_> = rows.iter().map(|row| layout.decode(row)).collect();
    let sound = share(rows, |row| faults(layout, row) == 0);
    let answered = share(&questions, |question| !question.answer().is_empty());
    let words = mean(questions.iter().map(|question| question.text.split(' ').count() as f64));
    let opens = share(&questions, |question| question.text.starts_with(char::is_uppercase));
    let closes = share(&questions, |question| question.text.ends_with(['?', '.', ':']));
    let tidy = share(&questions, |question| question.choices.iter().all(|choice| !choice.contains("  ")));
    // A digit or a letter before padded text passes for a length, which then takes in some padding.
    let mimics = share(rows, |row| {
        let mut fields = layout.fields().iter().zip(layout.spans(row));
        fields.any(|(field, span)| {
            field.storage == Storage::Pascal && field.content(&row[span]).ends_with(b"  ")
        })
    });
    // Scrambled text can keep its letters, but loses its spaces.
    let letters = mean(questions.iter().map(|question| question.text.len() as f64));
    let is_mimicry = mimics > 0.5 && opens < 0.5;
    (sound > 0.7 && answered > 0.7 && words >= 3.0 && letters < words * 15.0 && !is_mimicry)
        .then_some(sound + answered + opens + closes + tidy - mimics)
}
