//! Who may enter a door.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Invalid;

/// A caller's security level, from 0 to 9999.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SecurityLevel(u16);

impl SecurityLevel {
    pub const MIN: Self = Self(0);
    pub const MAX: Self = Self(9999);

    pub fn new(level: u16) -> Option<Self> {
        Some(Self(level)).filter(|level| *level <= Self::MAX)
    }

    pub fn get(self) -> u16 {
        self.0
    }
}

impl FromStr for SecurityLevel {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let digits = Some(text.trim()).filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
        digits
            .and_then(|digits| digits.parse().ok())
            .and_then(Self::new)
            .ok_or_else(|| Invalid::new("A security level is a whole number from 0 to 9999."))
    }
}

impl fmt::Display for SecurityLevel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A door's access rule. It displays as `>=10`, `<=10` or `=10`, and parses from those, with or
/// without `SEC` in front, or from a bare level, which means at least that. `>5` reads as
/// `>=6`, and `<20` as `<=19`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum LevelRule {
    AtLeast(SecurityLevel),
    AtMost(SecurityLevel),
    Exactly(SecurityLevel),
}

impl LevelRule {
    pub fn level(self) -> SecurityLevel {
        let (Self::AtLeast(level) | Self::AtMost(level) | Self::Exactly(level)) = self;
        level
    }

    pub fn admits(self, caller: SecurityLevel) -> bool {
        match self {
            Self::AtLeast(level) => caller >= level,
            Self::AtMost(level) => caller <= level,
            Self::Exactly(level) => caller == level,
        }
    }

    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::AtLeast(_) => ">=",
            Self::AtMost(_) => "<=",
            Self::Exactly(_) => "=",
        }
    }
}

impl FromStr for LevelRule {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let capitals = text.trim().to_ascii_uppercase();
        let rule = capitals.strip_prefix("SEC").unwrap_or(&capitals).trim_start();
        let level = rule.trim_start_matches(['<', '=', '>']);
        let unknown =
            || Invalid::new(format!("{:?} is not an access rule. Write >=10, <=10 or =10.", text.trim()));
        let kind = match rule.strip_suffix(level).unwrap_or_default() {
            ">=" | "=>" => Self::AtLeast,
            "<=" | "=<" => Self::AtMost,
            "=" | "==" => Self::Exactly,
            ">" => return next_to(level, 1).map(Self::AtLeast),
            "<" => return next_to(level, -1).map(Self::AtMost),
            "" if capitals.starts_with(|first: char| first.is_ascii_digit()) => Self::AtLeast,
            _ => return Err(unknown()),
        };
        level.parse().map(kind)
    }
}

fn next_to(level: &str, step: i16) -> Result<SecurityLevel, Invalid> {
    let next = level.parse::<SecurityLevel>()?.get().checked_add_signed(step).and_then(SecurityLevel::new);
    next.ok_or_else(|| Invalid::new("No security level from 0 to 9999 meets this rule."))
}

impl TryFrom<String> for LevelRule {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl From<LevelRule> for String {
    fn from(access: LevelRule) -> Self {
        access.to_string()
    }
}

impl fmt::Display for LevelRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.sign(), self.level())
    }
}
