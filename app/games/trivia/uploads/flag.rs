//! Why an upload deserves a second look, and what to do about it.

use doorwright_formats::trivia::questions::QuestionFile;
use doorwright_formats::{Category, Question};

use crate::board::{Board, Change, Refusal};
use crate::games::trivia::duplicates::{Likeness, Match};

/// The flags and suggestions that can be switched off, by name, each with what it finds.
pub const SWITCHES: [(&str, &str); 15] = [
    ("duplicate", "The bank or an earlier upload has the question"),
    ("conflict", "The same question is there with another answer"),
    ("similar", "The same question is there in other words"),
    ("rejected-before", "The question was sent before, and rejected"),
    ("language", "A word on the word list, even in disguise"),
    ("insult", "An insult to the sysop, a caller or the board"),
    ("advert", "An advert"),
    ("junk", "Mashed keys, line noise, a test or a message"),
    ("choices-alike", "Two choices are the same"),
    ("given-away", "The question holds its own answer"),
    ("needs-choices", "Callers type their answers, and this one cannot be typed"),
    ("capitals", "The question is all in capitals"),
    ("typo", "Suggestion: a likely typo"),
    ("better-category", "Suggestion: a category that fits better"),
    ("no-capitals", "Suggestion: the question has no capitals"),
];

#[derive(Debug, Clone, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Flag {
    /// Something is missing, as this sentence says.
    Incomplete(&'static str),
    /// This category has no name, or it has none of the sixteen.
    Category(Option<Category>),
    /// The bank's layout cannot hold it, for this reason.
    Misfit(String),
    /// It holds what an arrow key or a backspace leaves.
    ControlCodes,
    Repeats(RepeatedQuestion),
    RejectedBefore,
    /// It holds this entry of the word list.
    Language(String),
    /// It calls somebody this.
    Insult(String),
    Advert,
    /// It is no question, for this reason.
    Junk(&'static str),
    /// This choice is offered twice.
    ChoicesAlike(String),
    /// The question holds this much of its answer.
    GivenAway(String),
    /// A caller who types could not answer it, for this reason.
    NeedsChoices(&'static str),
    Capitals,
    /// Each word as typed, and as probably meant.
    Typos(Vec<(String, String)>),
    /// With its name.
    BetterCategory(Category, String),
    NoCapitals,
}

/// The question that an upload repeats.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RepeatedQuestion {
    pub likeness: Likeness,
    pub question: Question,
    /// Otherwise it is an earlier upload.
    pub in_bank: bool,
    /// Its place in its file, from 1.
    pub number: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Reject,
    Edit,
    Tidy,
    CleanUp,
    FixTypos,
    Move,
}

impl RepeatedQuestion {
    pub(super) fn of(Match { index, likeness }: Match, file: &QuestionFile, in_bank: bool) -> Option<Self> {
        Some(Self { likeness, question: file.question(index)?, in_bank, number: index + 1 })
    }
}

impl Flag {
    /// The lasting name that scripts see.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Repeats(repeated) => match repeated.likeness {
                Likeness::Duplicate => "duplicate",
                Likeness::Conflict => "conflict",
                Likeness::Similar => "similar",
            },
            Self::Typos(_) => "typo",
            named_as_its_variant => named_as_its_variant.into(),
        }
    }

    /// Whether it keeps the upload from being merged unseen. Otherwise it is a suggestion.
    pub fn holds_back(&self) -> bool {
        !matches!(self, Self::Typos(_) | Self::BetterCategory(..) | Self::NoCapitals)
    }

    /// Whether the upload is junk or a duplicate, so that suggestions would be wasted on it.
    pub(super) fn is_worthless(&self) -> bool {
        matches!(self, Self::Junk(_) | Self::Repeats(RepeatedQuestion { likeness: Likeness::Duplicate, .. }))
    }

    pub(super) fn is_cosmetic(&self) -> bool {
        !self.holds_back() || *self == Self::Capitals
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Incomplete(gap) => format!("{gap} Complete it or reject it."),
            Self::Category(Some(category)) => {
                format!("Category {category} has no name, so no caller can pick it. Choose another.")
            }
            Self::Category(None) => "It has no valid category. Choose one.".to_owned(),
            Self::Misfit(reason) => format!("It does not fit the bank's layout. {reason}"),
            Self::ControlCodes => "It holds control codes, which can move a caller's cursor.".to_owned(),
            Self::Repeats(RepeatedQuestion { likeness, in_bank, .. }) => {
                let asker = if *in_bank { "The bank" } else { "An earlier upload" };
                match likeness {
                    Likeness::Duplicate => format!("{asker} already asks this."),
                    Likeness::Conflict => format!("{asker} asks this too, with another answer."),
                    Likeness::Similar => format!("{asker} seems to ask this in other words."),
                }
            }
            Self::RejectedBefore => "This question was sent before, and you rejected it.".to_owned(),
            Self::Language(word) => format!("“{word}” is on your word list."),
            Self::Insult(word) => format!("It seems to insult somebody: “{word}”."),
            Self::Advert => "It reads like an advert.".to_owned(),
            Self::Junk(reason) | Self::NeedsChoices(reason) => (*reason).to_owned(),
            Self::ChoicesAlike(choice) => format!("“{choice}” is offered twice."),
            Self::GivenAway(answer) => format!("The question gives its answer away: “{answer}”."),
            Self::Capitals => "It is all in capitals.".to_owned(),
            Self::Typos(typos) => {
                let each: Vec<_> =
                    typos.iter().map(|(typed, meant)| format!("“{typed}” for “{meant}”")).collect();
                format!("A likely typo: {}.", each.join(", "))
            }
            Self::BetterCategory(_, name) => format!("The bank keeps questions like this in {name}."),
            Self::NoCapitals => "It has no capitals.".to_owned(),
        }
    }

    pub fn remedy(&self) -> Remedy {
        match self {
            Self::Incomplete(_)
            | Self::Category(_)
            | Self::Misfit(_)
            | Self::ChoicesAlike(_)
            | Self::NeedsChoices(_)
            | Self::GivenAway(_) => Remedy::Edit,
            Self::Repeats(_)
            | Self::RejectedBefore
            | Self::Language(_)
            | Self::Insult(_)
            | Self::Advert
            | Self::Junk(_) => Remedy::Reject,
            Self::ControlCodes => Remedy::CleanUp,
            Self::Capitals | Self::NoCapitals => Remedy::Tidy,
            Self::Typos(_) => Remedy::FixTypos,
            Self::BetterCategory(..) => Remedy::Move,
        }
    }

    /// The upload with this mended and what was done, if the flag itself knows how.
    pub fn mended(&self, upload: &Question) -> Option<(Question, String)> {
        Some(match self {
            Self::ControlCodes => (upload.without_control_codes(), "Removed the control codes".to_owned()),
            Self::Typos(typos) => {
                let text = super::suggestions::corrected(&upload.text, typos);
                (Question { text, ..upload.clone() }, "Corrected the spelling".to_owned())
            }
            Self::BetterCategory(category, name) => (
                Question { category: Some(*category), ..upload.clone() },
                format!("Moved the upload to {name}"),
            ),
            _ => return None,
        })
    }
}

/// Switches some of the [`SWITCHES`] on and some off, for this board.
pub fn switch(board: &Board, on: &[&str], off: &[&str]) -> Result<Change, Refusal> {
    let said = [("on", on), ("off", off)].into_iter().filter(|(_, names)| !names.is_empty());
    let said: Vec<_> = said.map(|(state, names)| format!("{state} {}", names.join(", "))).collect();
    board.change_settings(format!("Switched {}", said.join(", and ")), |settings| {
        settings.flags_off.retain(|name| !on.contains(&name.as_str()));
        settings.flags_off.extend(off.iter().map(|name| (*name).to_owned()));
    })
}
