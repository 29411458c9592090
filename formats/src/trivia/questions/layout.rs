//! A description that has been checked, and what follows from it.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::field::trim;
use super::{Count, Description, Field, First, Role, Shape, Storage, floating};
use crate::Invalid;
use crate::dos::cp437;

pub(super) const MOST_FIELDS: usize = 64;
pub(super) const MOST_RECORD_BYTES: usize = 8192;
const MOST_HEADER_LINES: usize = 64;

/// How a question file is laid out. It is always usable, even when read from a damaged settings
/// file, and cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Description", into = "Description")]
pub struct Layout(Arc<CheckedLayout>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct CheckedLayout {
    description: Description,
    /// Each field's bytes, were the record fixed.
    spans: Vec<Range<usize>>,
    /// Each category as its field spells it, if one does. Empty where it has no name.
    stored_names: Vec<Vec<u8>>,
}

impl Layout {
    /// Checks a description, or says what it lacks.
    pub fn new(description: Description) -> Result<Self, Invalid> {
        check_sizes(&description)?;
        check_roles(&description.fields)?;
        for (index, field) in description.fields.iter().enumerate() {
            check_field(description.shape, field)
                .map_err(|why| Invalid::new(format!("Field {} ({}) {why}.", index + 1, field.role.name())))?;
        }
        if let Some(count) = &description.count {
            check_count(&description, count).map_err(|why| Invalid::new(format!("The count {why}.")))?;
        }
        let mut end = 0;
        let spans = description.fields.iter().map(|field| {
            end += field.width;
            end - field.width..end
        });
        let named =
            description.fields.iter().find(|field| field.role == Role::Category && field.first.is_name());
        let names = description.category_names.iter();
        let stored_names = names.filter_map(|name| Some(stored_name(named?, name))).collect();
        Ok(Self(Arc::new(CheckedLayout { spans: spans.collect(), stored_names, description })))
    }

    /// See [`Description::with_category_names`].
    #[must_use]
    pub fn with_category_names(&self, names: &[String]) -> Self {
        Self::new(self.description().clone().with_category_names(names)).unwrap_or_else(|_| self.clone())
    }

    pub fn description(&self) -> &Description {
        &self.0.description
    }

    pub fn shape(&self) -> Shape {
        self.description().shape
    }

    pub fn fields(&self) -> &[Field] {
        &self.description().fields
    }

    /// The bytes in a record; `None` for a text file.
    pub fn record_size(&self) -> Option<usize> {
        self.0.spans.last().filter(|_| self.shape() == Shape::Fixed).map(|span| span.end)
    }

    /// The bytes before the first record; `None` for a text file.
    pub fn header_size(&self) -> Option<usize> {
        (self.shape() == Shape::Fixed).then_some(self.description().header)
    }

    /// The most characters a role can hold, or 0 if the layout lacks it. For the question that is all
    /// its lines together, though wrapping may leave some unused. `Answer`, `Wrong` and `Choice` all
    /// give what any answer can hold.
    pub fn capacity(&self, role: Role) -> usize {
        let is_answer = |role| matches!(role, Role::Answer | Role::Wrong | Role::Choice);
        if role == Role::Question {
            let spaces = if self.description().hard_split { 0 } else { self.count_of(role) - 1 };
            return self.with_role(role).map(|(_, field)| field.capacity()).sum::<usize>() + spaces;
        }
        let alike = |field: &&Field| field.role == role || is_answer(field.role) && is_answer(role);
        self.fields().iter().filter(alike).map(Field::capacity).min().unwrap_or(0)
    }

    /// How many answers a question offers: 1 when the answer is typed.
    pub fn choice_count(&self) -> usize {
        self.choice_fields().count()
    }

    /// Whether a record of either layout can go into a file of the other byte for byte. Headers may differ.
    pub fn shares_records_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.description(), other.description());
        let same = |(a, b): (&Field, &Field)| {
            (a.role, a.storage, a.first) == (b.role, b.storage, b.first)
                && (a.width == b.width || ours.shape != Shape::Fixed)
        };
        (ours.shape, ours.hard_split, ours.bare_line_feeds, ours.fields.len())
            == (theirs.shape, theirs.hard_split, theirs.bare_line_feeds, theirs.fields.len())
            && ours.fields.iter().zip(&theirs.fields).all(same)
    }

    /// Where a record has both a number and a name, the number.
    pub(super) fn category_field(&self) -> Option<(usize, &Field)> {
        self.with_role(Role::Category).min_by_key(|(_, field)| field.first.is_name())
    }

    /// Which category or choice `raw` stands for, from 0.
    pub(super) fn place_in(&self, field: &Field, raw: &[u8]) -> Option<usize> {
        if !field.first.is_name() {
            return field.place(raw);
        }
        let name = trim(field.content(raw));
        self.0.stored_names.iter().position(|known| !name.is_empty() && known.eq_ignore_ascii_case(name))
    }

    pub(super) fn stored_name(&self, place: usize) -> Option<&[u8]> {
        self.0.stored_names.get(place).map(Vec::as_slice).filter(|name| !name.is_empty())
    }

    pub(super) fn fixed_spans(&self) -> &[Range<usize>] {
        &self.0.spans
    }

    pub(super) fn line_end(&self) -> &'static [u8] {
        if self.description().bare_line_feeds { b"\n" } else { b"\r\n" }
    }

    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = (usize, &Field)> {
        self.fields().iter().enumerate().filter(move |(_, field)| field.role == role)
    }

    pub fn count_of(&self, role: Role) -> usize {
        self.with_role(role).count()
    }

    /// The fields that a caller picks from. An answer that only repeats a choice is not one.
    pub(super) fn choice_fields(&self) -> impl Iterator<Item = (usize, &Field)> {
        let has_choices = self.count_of(Role::Choice) > 0;
        self.fields().iter().enumerate().filter(move |(_, field)| match field.role {
            Role::Choice | Role::Wrong => true,
            Role::Answer => !has_choices,
            _ => false,
        })
    }
}

impl TryFrom<Description> for Layout {
    type Error = Invalid;

    fn try_from(description: Description) -> Result<Self, Invalid> {
        Self::new(description)
    }
}

impl From<Layout> for Description {
    fn from(layout: Layout) -> Self {
        layout.description().clone()
    }
}

/// A door keeps as much of a long name as its field holds.
fn stored_name(field: &Field, name: &str) -> Vec<u8> {
    let mut bytes = cp437::encode(name).unwrap_or_default();
    bytes.truncate(field.capacity());
    if field.first == First::CapitalName {
        bytes.make_ascii_uppercase();
    }
    bytes.trim_ascii_end().to_vec()
}

fn require(holds: bool, otherwise: impl Into<String>) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(otherwise)) }
}

fn check_sizes(description: &Description) -> Result<(), Invalid> {
    let Description { shape, header, fields, .. } = description;
    require(fields.len() <= MOST_FIELDS, format!("A record has at most {MOST_FIELDS} fields."))?;
    let size = fields.iter().fold(0_usize, |size, field| size.saturating_add(field.width));
    require(size <= MOST_RECORD_BYTES, format!("A record has at most {MOST_RECORD_BYTES} bytes."))?;
    let (most, unit) =
        if *shape == Shape::Fixed { (MOST_RECORD_BYTES, "bytes") } else { (MOST_HEADER_LINES, "lines") };
    require(*header <= most, format!("A header has at most {most} {unit}."))
}

fn check_roles(fields: &[Field]) -> Result<(), Invalid> {
    let count = |role| fields.iter().filter(|field| field.role == role).count();
    for role in [Role::Answer, Role::Right, Role::Alias] {
        require(count(role) <= 1, format!("Only one field can be the {}.", role.name()))?;
    }
    let named = fields.iter().filter(|field| field.role == Role::Category && field.first.is_name()).count();
    require(count(Role::Category) > 0, "One field must be the category.")?;
    require(
        named <= 1 && count(Role::Category) - named <= 1,
        "Two fields hold the category in the same way. Change one of them.",
    )?;
    require(count(Role::Question) > 0, "At least one field must be the question.")?;
    require(count(Role::Choice) + count(Role::Wrong) <= 9, "A question has at most 9 choices.")?;
    require(
        count(Role::SecondAnswer) == 0 || count(Role::Choice) + count(Role::Wrong) == 0,
        "A second answer is for callers who type, so it cannot go with choices or wrong answers.",
    )?;
    let reason = match (count(Role::Answer), count(Role::Wrong), count(Role::Choice), count(Role::Right)) {
        (1, _, 0, 0) | (1, 0, 2.., 0) | (0, 0, 2.., 1) => return Ok(()),
        (_, 1.., 1.., _) => "Use either choices or wrong answers, not both.",
        (_, _, 1, _) => "One choice is too few. Make it the answer, or add another.",
        (_, _, 0, 1) => "A right choice needs at least two fields that are choices.",
        (1, _, _, 1) => "Use either an answer field or a right choice field, not both. Mark one as unknown.",
        (_, _, 2.., _) => "Choices need a field that says which is right: the right choice, or the answer.",
        _ => "One field must be the answer, or several must be choices.",
    };
    Err(Invalid::new(reason))
}

fn check_field(shape: Shape, field: &Field) -> Result<(), Invalid> {
    require(Storage::options(shape, field.role).contains(&field.storage), "cannot be stored that way")?;
    require(field.capacity() > 0, "is too narrow to hold anything")?;
    if field.first.is_name() {
        require(field.role == Role::Category, "cannot be a category's name")?;
        let is_text = Storage::options(shape, Role::Question).contains(&field.storage);
        require(is_text, "is a name, so it must be stored as text")?;
    }
    if field.role.is_number() && field.storage.is_binary() {
        let is_floating = floating::STORAGES.contains(&field.storage);
        require(!is_floating || field.width == 4, "is floating point, so it must have 4 bytes")?;
        require(field.width <= 4, "is a binary number, so it must have 1 to 4 bytes")?;
        require(matches!(field.first, First::Zero | First::One), "is a binary number, not a letter")?;
    }
    let fill = cp437::encode(&field.fill).map_err(|_| Invalid::new("has a fill that DOS cannot show"))?;
    require(fill.len() <= field.width, "has a fill that is longer than the field")?;
    let breaks_record = |byte: &u8| match byte {
        b'\r' | b'\n' | 0x1A => shape != Shape::Fixed,
        b'"' => shape == Shape::Quoted || field.storage == Storage::Quoted,
        b',' => shape == Shape::Quoted && field.storage != Storage::Quoted,
        _ => false,
    };
    require(!fill.iter().any(breaks_record), "has a fill with a quote, comma or line end in it")
}

fn check_count(description: &Description, count: &Count) -> Result<(), Invalid> {
    check_field(description.shape, &count.field())?;
    require(count.width <= 32, "has at most 32 bytes")?;
    let length = if description.shape == Shape::Fixed { count.width } else { 1 };
    require(count.at.saturating_add(length) <= description.header, "must lie inside the header")
}
