//! From columns to fields: how wide each is, who owns the bytes that no record uses, and what new
//! records get in unknown fields. Where the bytes cannot tell, a field is made narrow rather than wide.

use std::collections::BTreeMap;

use super::column::{Column, Kind};
use super::roles::with_role;
use crate::dos::cp437;
use crate::trivia::questions::{Field, First, Role, Shape, Storage};

const SCREEN_LINE: usize = 79;
const LONGEST_STRING: usize = 255;
const ALIAS_WIDTHS: std::ops::RangeInclusive<usize> = 10..=41;
const GUESSED_ALIAS: &str = "No question here has an alias. Doorwright assumes that a field which is always blank is for the \
    alias. If you are unsure, mark that field as unknown.";

pub(super) fn fields(
    shape: Shape,
    columns: Vec<Column<'_>>,
    rows: &[&[u8]],
    may_hide_alias: bool,
    doubts: &mut Vec<String>,
) -> Vec<Field> {
    let seek_alias = may_hide_alias && with_role(&columns, Role::Alias).is_empty();
    match shape {
        Shape::Fixed => fixed_fields(&columns, rows, seek_alias, doubts),
        _ => text_fields(columns, seek_alias, doubts),
    }
}

fn text_fields(mut columns: Vec<Column<'_>>, seek_alias: bool, doubts: &mut Vec<String>) -> Vec<Field> {
    let lines = with_role(&columns, Role::Question);
    let wrap = lines.iter().map(|line| columns[*line].longest()).max().unwrap_or(0);
    let mut blanks: Vec<_> = (0..columns.len()).filter(|index| columns[*index].kind == Kind::Blank).collect();
    let mut next_line = lines.last().map_or(0, |last| last + 1);
    let wraps = lines.len() > 1 || wrap <= SCREEN_LINE + 1;
    while wraps && blanks.contains(&next_line) {
        columns[next_line].field.role = Role::Question;
        blanks.retain(|blank| *blank != next_line);
        next_line += 1;
    }
    if let Some(blank) = blanks.first().filter(|_| seek_alias) {
        columns[*blank].field.role = Role::Alias;
        doubts.push(GUESSED_ALIAS.to_owned());
    }
    let several_lines = with_role(&columns, Role::Question).len() > 1;
    let field = |column: &Column<'_>| {
        let (field, longest) = (column.field.clone(), column.longest());
        match field.role {
            Role::Category | Role::Right if !field.first.is_name() => field,
            Role::Question if several_lines => Field { width: wrap, ..field },
            Role::Question => Field { width: longest.max(LONGEST_STRING), ..field },
            Role::Unknown => {
                let storage = if field.storage == Storage::Quoted { Storage::Quoted } else { Storage::Plain };
                Field { fill: text_fill(column), ..Field::new(Role::Unknown, storage, longest.max(1)) }
            }
            _ => Field { width: longest.max(SCREEN_LINE), ..field },
        }
    };
    columns.iter().map(field).collect()
}

fn fixed_fields(
    columns: &[Column<'_>],
    rows: &[&[u8]],
    seek_alias: bool,
    doubts: &mut Vec<String>,
) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for (index, column) in columns.iter().enumerate().filter(|(_, column)| column.field.width > 0) {
        let own = match column.field.role {
            Role::Unknown => Vec::new(),
            Role::Question => question_fields(columns, index, doubts),
            Role::Answer | Role::SecondAnswer | Role::Wrong | Role::Choice => {
                vec![answer_field(columns, column, seek_alias)]
            }
            _ => vec![column.field.clone()],
        };
        let spare = column.field.width - own.iter().map(|field| field.width).sum::<usize>();
        fields.extend(own);
        let unused = column.kind == Kind::Blank || column.field.role != Role::Unknown;
        let storage =
            if unused && column.field.storage == Storage::Padded { Storage::Padded } else { Storage::Binary };
        match fields.last_mut() {
            _ if spare == 0 => {}
            Some(last) if (last.role, last.storage) == (Role::Unknown, storage) => last.width += spare,
            _ => fields.push(Field::new(Role::Unknown, storage, spare)),
        }
    }
    let strings = with_role(columns, Role::Question).first().map(|line| columns[*line].field.storage);
    let (mut at, mut alias) = (0, strings.filter(|_| seek_alias));
    for field in &mut fields {
        let span = at..at + field.width;
        at = span.end;
        if field.role != Role::Unknown {
            continue;
        }
        let blank = || rows.iter().all(|row| row[span.clone()].iter().all(|byte| matches!(byte, 0 | b' ')));
        if let Some(storage) = alias.take_if(|_| ALIAS_WIDTHS.contains(&field.width) && blank()) {
            *field = Field::new(Role::Alias, storage, field.width);
            doubts.push(GUESSED_ALIAS.to_owned());
        } else {
            let fill: Vec<_> = span.map(|at| byte_fill(rows.iter().map(|row| row[at]))).collect();
            let padding = if field.storage == Storage::Padded { ' ' } else { '\0' };
            cp437::decode(&fill).trim_end_matches(padding).clone_into(&mut field.fill);
        }
    }
    fields
}

/// The bytes that a column's longest text takes up.
fn used(column: &Column<'_>) -> usize {
    (column.longest() + usize::from(column.field.storage != Storage::Padded)).min(column.field.width)
}

/// Lines are taken to be equally wide, so room for another behind the last is another.
fn question_fields(columns: &[Column<'_>], index: usize, doubts: &mut Vec<String>) -> Vec<Field> {
    let (lines, column) = (with_role(columns, Role::Question), &columns[index]);
    let (room, used) = (column.field.width, used(column));
    let line = |width| Field { width, first: First::One, ..column.field.clone() };
    let width = match lines[..] {
        [_] if room % 2 == 0 && (room * 2 / 5..=room / 2).contains(&used) && room / 2 <= SCREEN_LINE + 2 => {
            room / 2
        }
        [first, _, ..] if first != index => columns[first].field.width,
        _ => {
            if lines.len() == 1 && used * 2 <= room {
                doubts.push(format!(
                    "No question uses more than {used} of the {room} bytes given to it. The rest could be \
                     a further line, or another field that is always blank."
                ));
            }
            room
        }
    };
    let count = room / width;
    if used <= width && count > 0 || column.field.storage == Storage::Padded && used <= count * width {
        vec![line(width); count]
    } else {
        vec![line(room)]
    }
}

/// Answers are taken to be equally wide. A lone one may have a blank alias behind it.
fn answer_field(columns: &[Column<'_>], column: &Column<'_>, seek_alias: bool) -> Field {
    let is_answer = |other: &&Column<'_>| {
        matches!(other.field.role, Role::Answer | Role::SecondAnswer | Role::Wrong | Role::Choice)
    };
    let (room, used) = (column.field.width, used(column));
    let widths = || columns.iter().filter(is_answer).map(|other| other.field.width);
    let snug = column.longest().next_multiple_of(5) + used - column.longest().min(used);
    let width = match widths().filter(|width| *width >= used).min() {
        _ if widths().count() == 1 && seek_alias && room >= snug + 15 => snug,
        narrowest => narrowest.unwrap_or(room),
    };
    Field { width, ..column.field.clone() }
}

/// Each value with how often it occurs, the commonest first.
fn tally<T: Ord>(values: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

/// A flag or a score keeps its usual value, and a counter starts at zero.
fn byte_fill(bytes: impl ExactSizeIterator<Item = u8>) -> u8 {
    let total = bytes.len();
    let counts = tally(bytes);
    let never_zero = counts.len() <= 16 && counts.iter().all(|(byte, _)| *byte != 0);
    counts.first().filter(|(_, count)| never_zero || count * 2 > total).map_or(0, |(byte, _)| *byte)
}

fn text_fill(column: &Column<'_>) -> String {
    let counts = tally(column.raw.iter().map(|raw| column.field.content(raw)));
    match counts.first() {
        Some((usual, _)) if counts.len() <= 8 => cp437::decode(usual),
        _ if column.kind == Kind::Number => "0".to_owned(),
        _ => String::new(),
    }
}
