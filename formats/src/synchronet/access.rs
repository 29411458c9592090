//! Synchronet's access rules, where they say no more than a security level does.

use crate::Invalid;
use crate::spitfire::menu::{LevelRule, SecurityLevel};

pub const HIGHEST_LEVEL: u16 = 99;

/// What a rule such as `LEVEL 50` means; `None` if it asks for more than a level.
pub fn read(rule: &str) -> Option<LevelRule> {
    let words = [("LEVEL", ""), ("$L", ""), ("NOT", "!"), ("EQUALS", "="), ("EQUAL TO", "="), ("EQUAL", "=")];
    let short =
        words.iter().fold(rule.to_ascii_uppercase(), |rule, (word, sign)| rule.replacen(word, sign, 1));
    let (signs, digits) = short.split_at(short.find(|one: char| one.is_ascii_digit()).unwrap_or(short.len()));
    let level = || digits.trim().parse::<u16>().ok().filter(|level| *level <= HIGHEST_LEVEL);
    match signs.replace(' ', "").as_str() {
        _ if rule.trim().is_empty() => Some(LevelRule::AtLeast(SecurityLevel::MIN)),
        "" => SecurityLevel::new(level()?).map(LevelRule::AtLeast),
        "=" => SecurityLevel::new(level()?).map(LevelRule::Exactly),
        "!" => SecurityLevel::new(level()?.checked_sub(1)?).map(LevelRule::AtMost),
        _ => None,
    }
}

/// The rule that means `access`.
pub fn write(access: LevelRule) -> Result<String, Invalid> {
    let level = access.level().get();
    if level > HIGHEST_LEVEL {
        return Err(Invalid::new(format!("Synchronet's security levels go from 0 to {HIGHEST_LEVEL}.")));
    }
    Ok(match access {
        LevelRule::AtLeast(SecurityLevel::MIN) => String::new(),
        LevelRule::AtMost(_) if level == HIGHEST_LEVEL => String::new(),
        LevelRule::AtLeast(_) => format!("LEVEL {level}"),
        LevelRule::AtMost(_) => format!("NOT LEVEL {}", level + 1),
        LevelRule::Exactly(_) => format!("LEVEL EQUAL {level}"),
    })
}

/// A rule that the sysop typed. Synchronet passes over what it does not know, which could let anybody in.
pub fn check(rule: &str) -> Result<String, Invalid> {
    const WORDS: &str = "ACTIVE AGE ANSI ASCII BPS COLS CP CREDIT DAY DELETED DIR DL DOS EXEMPT EXPERT EXPIRE FILE FLAG \
                         GROUP GUEST HOST INACTIVE IP LANG LASTON LEVEL LIB LINUX LOCAL LOGONS MAIN NODE OS PCR PETSCII \
                         PRO QNODE QUIET RANDOM REST RIP ROWS SEX SHELL SUB SYSOP TERM TIME TLEFT TUSED UD UL UNIX USER \
                         UTF WIN WIP";
    let capitals = rule.to_ascii_uppercase();
    let first = capitals.split([' ', '(', '!']).find(|word| !matches!(*word, "" | "NOT")).unwrap_or("0");
    let is_known = first.starts_with(|one: char| one == '$' || one.is_ascii_digit())
        || WORDS.split(' ').any(|word| first.starts_with(word));
    let why = || {
        format!(
            "{:?} is not one of Synchronet's rules. Write a level, or a rule such as LEVEL 50 AND NOT GUEST.",
            rule.trim()
        )
    };
    if is_known { Ok(rule.trim().to_owned()) } else { Err(Invalid::new(why())) }
}

/// The rule without the condition `DOS`, which is false on a board that cannot run DOS programs itself.
pub fn without_dos(rule: &str) -> String {
    let words: Vec<_> = rule.split_whitespace().collect();
    let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
    match words.as_slice() {
        [only] if is(only, "DOS") => String::new(),
        [dos, and, rest @ ..] | [rest @ .., and, dos] if is(dos, "DOS") && is(and, "AND") => rest.join(" "),
        _ => rule.to_owned(),
    }
}
