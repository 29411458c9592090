//! Mystic's access rules, where they say no more than a security level does.

use crate::Invalid;
use crate::spitfire::menu::{LevelRule, SecurityLevel};

pub const HIGHEST_LEVEL: u16 = 255;

/// What a rule such as `s10` means; `None` if it asks for more than a level.
pub fn read(rule: &str) -> Option<LevelRule> {
    let rule = rule.trim().to_ascii_lowercase();
    let level = |text: &str| text.strip_prefix('s')?.parse::<u8>().ok().map(u16::from);
    let below = |text: &str| level(text)?.checked_sub(1);
    match rule.split_once('!') {
        None if rule.is_empty() => Some(LevelRule::AtLeast(SecurityLevel::MIN)),
        None => SecurityLevel::new(level(&rule)?).map(LevelRule::AtLeast),
        Some(("", limit)) => SecurityLevel::new(below(limit)?).map(LevelRule::AtMost),
        Some((least, limit)) => {
            let only =
                level(least.strip_suffix('&').unwrap_or(least)).filter(|least| Some(*least) == below(limit));
            SecurityLevel::new(only?).map(LevelRule::Exactly)
        }
    }
}

/// The rule that means `access`.
pub fn write(access: LevelRule) -> Result<String, Invalid> {
    let level = access.level().get();
    if level > HIGHEST_LEVEL {
        return Err(Invalid::new(format!("Mystic's security levels go from 0 to {HIGHEST_LEVEL}.")));
    }
    Ok(match access {
        LevelRule::AtLeast(SecurityLevel::MIN) => String::new(),
        LevelRule::AtMost(_) if level == HIGHEST_LEVEL => String::new(),
        LevelRule::AtMost(_) => format!("!s{}", level + 1),
        LevelRule::Exactly(_) if level < HIGHEST_LEVEL => format!("s{level}&!s{}", level + 1),
        LevelRule::AtLeast(_) | LevelRule::Exactly(_) => format!("s{level}"),
    })
}

/// A rule that the sysop typed: conditions of a letter and its number or flag, with `&`, `|`, `!` and brackets.
pub fn check(rule: &str) -> Result<String, Invalid> {
    let mut rest = rule.trim().as_bytes();
    loop {
        rest = match rest {
            [] => return Ok(rule.trim().to_owned()),
            [b'&' | b'|' | b'!' | b'(' | b')' | b'^' | b'%', rest @ ..] => rest,
            [letter, value, rest @ ..] if letter.is_ascii_alphabetic() && value.is_ascii_digit() => {
                rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count()).1
            }
            [b'd' | b'D' | b'f' | b'F' | b'o' | b'O', flag, rest @ ..] if flag.is_ascii_alphabetic() => rest,
            _ => {
                let rule = rule.trim();
                return Err(Invalid::new(format!(
                    "{rule:?} is not one of Mystic's rules. Write a level, or a rule such as s20&fA."
                )));
            }
        };
    }
}
