//! The words in which a layout is described. Nothing here is checked until it becomes a `Layout`.

use serde::{Deserialize, Serialize};

/// How records are told apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// Every record has the same number of bytes.
    Fixed,
    Lines,
    /// Text with one line a record and commas between its fields, as BASIC's `WRITE #` makes.
    Quoted,
}

/// What a field holds.
///
/// The right answer is told in one of four ways: `Answer` alone or with `SecondAnswer`s (it is typed),
/// `Answer` with `Wrong` ones, `Choice`s with an `Answer` that repeats one of them, or `Choice`s with `Right`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The category's number, letter or name. A record may have both a number and a name.
    Category,
    Question,
    Answer,
    /// Another answer that is accepted when typed. It may be blank.
    SecondAnswer,
    /// An answer that is always wrong.
    Wrong,
    /// A choice that may be the right one.
    Choice,
    /// The number or letter of the right choice.
    Right,
    /// The alias of the caller who uploaded the question.
    Alias,
    /// Something else. Old records keep it and new ones get the field's `fill`.
    Unknown,
}

impl Role {
    /// Whether the field holds a number or letter rather than words.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Category | Self::Right)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Category => "category",
            Self::Question => "question",
            Self::Answer => "answer",
            Self::SecondAnswer => "second answer",
            Self::Wrong => "wrong answer",
            Self::Choice => "choice",
            Self::Right => "right choice",
            Self::Alias => "alias",
            Self::Unknown => "unknown",
        }
    }
}

/// How a field's value is turned into bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Storage {
    /// Text, then spaces to the end of the field (QuickBASIC).
    Padded,
    /// A length byte, then text (Turbo Pascal).
    Pascal,
    Nul,
    /// A little-endian number.
    Binary,
    /// Four bytes of IEEE floating point, as `MKS$` writes them from QuickBASIC 4 on.
    Single,
    /// Four bytes of Microsoft Binary Format, as `MKS$` writes them in older BASICs.
    MbfSingle,
    /// Digits with spaces in front.
    RightAligned,
    ZeroFilled,
    /// Digits between spaces, as BASIC prints a number.
    Spaced,
    /// The text alone, in a text file.
    Plain,
    /// The text between double quotes, in a text file.
    Quoted,
}

impl Storage {
    /// Whether its bytes are a number as the machine keeps one, rather than characters.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Binary | Self::Single | Self::MbfSingle)
    }

    /// The ways in which a field of this role can be stored in a file of this shape, the usual first.
    pub fn options(shape: Shape, role: Role) -> &'static [Self] {
        use Storage::*;
        match (shape, role) {
            (Shape::Fixed, Role::Category | Role::Right) => {
                &[Binary, Padded, RightAligned, ZeroFilled, Spaced, Pascal, Nul, Single, MbfSingle]
            }
            (Shape::Fixed, Role::Unknown) => &[Binary, Padded],
            (Shape::Fixed, _) => &[Padded, Pascal, Nul],
            (_, Role::Category | Role::Right) => &[Plain, Quoted, RightAligned, ZeroFilled, Spaced],
            (Shape::Quoted, _) => &[Quoted, Plain],
            (Shape::Lines, _) => &[Plain, Quoted],
        }
    }
}

/// What stands for the first category or choice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum First {
    #[serde(rename = "0")]
    Zero,
    #[default]
    #[serde(rename = "1")]
    One,
    #[serde(rename = "A")]
    CapitalA,
    #[serde(rename = "a")]
    SmallA,
    /// A category's name, as the config spells it.
    #[serde(rename = "name")]
    Name,
    /// A category's name in capitals.
    #[serde(rename = "NAME")]
    CapitalName,
}

impl First {
    pub fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::CapitalName)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub role: Role,
    pub storage: Storage,
    /// In a fixed record its bytes, with any length byte or NUL. In a text file, the most characters
    /// that will be written to it.
    pub width: usize,
    /// For a category or right choice, where the numbering starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first: First,
    /// For an unknown field, what new records get: these CP437 characters, then zeros or spaces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: String,
}

impl Field {
    /// A field numbered from 1, with no fill.
    pub fn new(role: Role, storage: Storage, width: usize) -> Self {
        Self { role, storage, width, first: First::One, fill: String::new() }
    }

    #[must_use]
    pub fn from(self, first: First) -> Self {
        Self { first, ..self }
    }

    pub fn capacity(&self) -> usize {
        match self.storage {
            Storage::Pascal => self.width.saturating_sub(1).min(255),
            Storage::Nul => self.width.saturating_sub(1),
            _ => self.width,
        }
    }
}

/// Where a header keeps the number of questions.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    /// Its first byte, or in a text file its line, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: usize,
    pub storage: Storage,
    /// Its bytes, or in a text file its most digits.
    pub width: usize,
    /// Whether it is one more than the number of questions, as when the header counts as a record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plus_one: bool,
}

impl Count {
    /// A count at the very start of the file.
    pub fn new(storage: Storage, width: usize) -> Self {
        Self { at: 0, storage, width, plus_one: false }
    }

    pub(super) fn field(&self) -> Field {
        Field::new(Role::Category, self.storage, self.width)
    }
}

/// A layout as a form or a settings file holds it: open to any edit, and not yet checked.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub shape: Shape,
    /// The bytes, or in a text file the lines, before the first record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub header: usize,
    /// Whether a question runs on from a full field to the next, even in mid-word. Otherwise it is
    /// wrapped at a space.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hard_split: bool,
    /// Whether new lines of a text file end in LF alone rather than CR LF.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bare_line_feeds: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<Count>,
    /// The fields of a record in order, without gaps.
    pub fields: Vec<Field>,
    /// These belong to the door's config, so they are never stored with the layout.
    #[serde(skip)]
    pub(super) category_names: Vec<String>,
}

impl Description {
    pub fn new(shape: Shape, fields: Vec<Field>) -> Self {
        Self {
            shape,
            header: 0,
            hard_split: false,
            bare_line_feeds: false,
            count: None,
            fields,
            category_names: Vec::new(),
        }
    }

    /// Whether records spell out their category.
    pub fn names_categories(&self) -> bool {
        self.fields.iter().any(|field| field.role == Role::Category && field.first.is_name())
    }

    /// Gives it the config's category names, in order. Without them, spelled-out categories cannot be
    /// read or written. Other layouts ignore them.
    #[must_use]
    pub fn with_category_names(mut self, names: &[String]) -> Self {
        let needed = if self.names_categories() { 16 } else { 0 };
        self.category_names = names.iter().take(needed).map(|name| name.trim().to_owned()).collect();
        self
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
