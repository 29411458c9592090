//! Layouts in plain words, for the window and the command line alike.

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::questions::{Field, First, Layout, Role, Shape, Storage};

use crate::words::count;

pub const OTHER_ANSWERS_QUESTION: &str = "Is the field behind the answer a second answer that the door accepts, or a \
                                          wrong choice that it offers? The file does not show which.";

pub fn shape(shape: Shape) -> &'static str {
    match shape {
        Shape::Fixed => "Records of a fixed size",
        Shape::Lines => "Text, a line for each field",
        Shape::Quoted => "Text, with commas between fields",
    }
}

pub fn storage(storage: Storage) -> &'static str {
    match storage {
        Storage::Padded => "Padded",
        Storage::Pascal => "Length first",
        Storage::Nul => "NUL-ended",
        Storage::Binary => "Binary",
        Storage::Single => "IEEE single",
        Storage::MbfSingle => "MBF single",
        Storage::RightAligned => "Right-aligned",
        Storage::ZeroFilled => "Zero-filled",
        Storage::Spaced => "Spaced",
        Storage::Quoted => "In quotes",
        Storage::Plain => "Plain",
    }
}

pub fn first(first: First) -> &'static str {
    match first {
        First::Zero => "from 0",
        First::One => "from 1",
        First::CapitalA => "from A",
        First::Name => "by name",
        First::CapitalName => "by NAME",
        First::SmallA => "from a",
    }
}

/// The size of a record, and what comes before the first.
pub fn summary(layout: &Layout) -> String {
    let (description, fields) = (layout.description(), layout.fields().len());
    let (records, unit) = match layout.record_size() {
        Some(size) => (format!("Records of {size} bytes"), "byte"),
        None if layout.shape() == Shape::Lines => (format!("Text, {fields} lines a question"), "line"),
        None => (format!("Text, a line of {fields} fields a question"), "line"),
    };
    let counted = if description.count.is_some() { " that counts them" } else { "" };
    match description.header {
        0 => format!("{records}, with no header."),
        header => format!("{records}, after a header of {}{counted}.", count(header, unit)),
    }
}

/// Each field with its first byte, if the record is fixed.
pub fn offsets(layout: &Layout) -> impl Iterator<Item = (Option<usize>, &Field)> {
    layout.fields().iter().scan(0, |end, field| {
        *end += field.width;
        Some(((layout.shape() == Shape::Fixed).then_some(*end - field.width), field))
    })
}

/// Each field with where it is: "byte 72", or in a text file "field 3".
pub fn places(layout: &Layout) -> impl Iterator<Item = (String, &Field)> {
    offsets(layout).zip(1..).map(|((offset, field), number)| {
        (offset.map_or_else(|| format!("field {number}"), |offset| format!("byte {offset}")), field)
    })
}

/// What becomes of the bytes that have no known role.
pub fn new_records(layout: &Layout) -> String {
    let unknown = places(layout).filter(|(_, field)| field.role == Role::Unknown);
    let fills: Vec<_> = unknown.map(|(place, field)| format!("{} at {place}", fill(layout, field))).collect();
    match fills.is_empty() {
        true => "Every field is known, so new questions need no filler.".to_owned(),
        false => format!("Unknown fields are kept in old records. New records get {}.", fills.join(", ")),
    }
}

fn fill(layout: &Layout, field: &Field) -> String {
    let bytes = cp437::encode(&field.fill).unwrap_or_default();
    let padding = if field.storage == Storage::Binary { "zeros" } else { "spaces" };
    match (layout.shape() == Shape::Fixed, bytes.len()) {
        (true, 0) => padding.to_owned(),
        (true, length) if length < field.width => format!("hex {} and then {padding}", hex(&bytes)),
        (true, _) => format!("hex {}", hex(&bytes)),
        (false, 0) => "nothing".to_owned(),
        (false, _) => format!("\"{}\"", field.fill),
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
}
