//! Synchronet's access rules, where they say no more than a security level does.

use crate::Invalid;
use crate::spitfire::menu::{Access, SecurityLevel};

/// The highest security level.
pub const HIGHEST_LEVEL: u16 = 99;

/// What a rule such as `LEVEL 50` means; `None` if it asks for more than a level.
pub fn read(rule: &str) -> Option<Access> {
    let words = [("LEVEL", ""), ("$L", ""), ("NOT", "!"), ("EQUALS", "="), ("EQUAL TO", "="), ("EQUAL", "=")];
    let short =
        words.iter().fold(rule.to_ascii_uppercase(), |rule, (word, sign)| rule.replacen(word, sign, 1));
    let (signs, digits) = short.split_at(short.find(|one: char| one.is_ascii_digit()).unwrap_or(short.len()));
    let level = || digits.trim().parse::<u16>().ok().filter(|level| *level <= HIGHEST_LEVEL);
    match signs.replace(' ', "").as_str() {
        _ if rule.trim().is_empty() => Some(Access::AtLeast(SecurityLevel::MIN)),
        "" => SecurityLevel::new(level()?).map(Access::AtLeast),
        "=" => SecurityLevel::new(level()?).map(Access::Exactly),
        "!" => SecurityLevel::new(level()?.checked_sub(1)?).map(Access::AtMost),
        _ => None,
    }
}

/// The rule that means `access`.
pub fn write(access: Access) -> Result<String, Invalid> {
    let level = access.level().get();
    if level > HIGHEST_LEVEL {
        return Err(Invalid::new(format!("Synchronet's security levels go from 0 to {HIGHEST_LEVEL}.")));
    }
    Ok(match access {
        Access::AtLeast(SecurityLevel::MIN) => String::new(),
        Access::AtMost(_) if level == HIGHEST_LEVEL => String::new(),
        Access::AtLeast(_) => format!("LEVEL {level}"),
        Access::AtMost(_) => format!("NOT LEVEL {}", level + 1),
        Access::Exactly(_) => format!("LEVEL EQUAL {level}"),
    })
}
