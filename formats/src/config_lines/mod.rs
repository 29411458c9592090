//! What the door configs have in common: one value a line, with no room for comments.

mod pasted;

use std::ops::Range;

pub(crate) use pasted::Pasted;

use crate::{DosPath, DosText, Invalid, Problem, Severity};

/// What a line holds, which decides where a comment on it can begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Path,
    Word,
    Number,
    Words,
}

/// What is wrong with one value, and the value that was meant if that is plain.
pub(crate) struct Flaw {
    severity: Severity,
    rule: &'static str,
    message: String,
    meant: Option<String>,
}

impl Flaw {
    pub(crate) fn new(severity: Severity, rule: &'static str, message: impl Into<String>) -> Self {
        Self { severity, rule, message: message.into(), meant: None }
    }

    pub(crate) fn error(rule: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, rule, message)
    }

    pub(crate) fn meant(self, value: impl Into<Option<String>>) -> Self {
        Self { meant: value.into(), ..self }
    }

    pub(crate) fn on_line(self, line: usize) -> ConfigProblem {
        let fault = ConfigProblem {
            problem: Problem::new(self.severity, self.rule, line, self.message),
            repair: None,
        };
        let Some(value) = self.meant else { return fault };
        let name =
            if value.is_empty() { format!("Empty line {line}") } else { format!("Change it to \"{value}\"") };
        fault.mend(name, line - 1..line, vec![value])
    }
}

/// Refuses a value whose flaw is an error.
pub(crate) fn accept(flaw: Option<Flaw>) -> Result<(), Invalid> {
    match flaw {
        Some(flaw) if flaw.severity == Severity::Error => Err(Invalid::new(flaw.message)),
        _ => Ok(()),
    }
}

/// Refuses any edit of a file whose lines are [`misplaced`], since each belongs to another setting.
pub(crate) fn accept_places(misplaced: Option<ConfigProblem>) -> Result<(), Invalid> {
    misplaced.map_or(Ok(()), |fault| {
        Err(Invalid::new(format!("Repair the file first. {}", fault.problem.message)))
    })
}

/// A problem, with its repair where only one makes sense.
pub(crate) struct ConfigProblem {
    pub problem: Problem,
    repair: Option<(String, Range<usize>, Vec<String>)>,
}

impl ConfigProblem {
    pub(crate) fn error(rule: &'static str, line: usize, message: impl Into<String>) -> Self {
        Flaw::error(rule, message).on_line(line)
    }

    pub(crate) fn mend(self, name: impl Into<String>, lines: Range<usize>, with: Vec<String>) -> Self {
        Self { repair: Some((name.into(), lines, with)), ..self }
    }
}

/// Makes the repair that belongs to `problem`, and returns its name.
pub(crate) fn repair(text: &mut DosText, faults: Vec<ConfigProblem>, problem: &Problem) -> Option<String> {
    let (name, lines, with) = faults.into_iter().find(|fault| fault.problem == *problem)?.repair?;
    text.splice(lines, with).ok().map(|()| name)
}

/// The fault of a file whose values are not on their own lines, so that checking them would only
/// mislead. `landmark` recognises the value that belongs on the line of index `place`.
pub(crate) fn misplaced(text: &DosText, place: usize, landmark: fn(&str) -> bool) -> Option<ConfigProblem> {
    if text.raw_line(0).is_some_and(|line| line.contains(&0)) {
        let message = "This is not plain DOS text (it may be UTF-16), so the door cannot read it. \
                       Save it again as plain text.";
        return Some(ConfigProblem::error("config-not-text", 1, message));
    }
    let found =
        text.lines().take(30).position(|line| line.to_ascii_uppercase().split_whitespace().any(landmark))?;
    let extra = found.checked_sub(place).filter(|&extra| extra > 0)?;
    let lines = if extra == 1 { "1 line".to_owned() } else { format!("{extra} lines") };
    let message = format!(
        "Every setting is {lines} too far down, so the door will read the wrong value for each. \
         A config can hold no heading, comment or spare blank line."
    );
    let fault = ConfigProblem::error("config-shifted", 1, message);
    let is_heading = |line: String| !line.contains('\\') || line.starts_with([';', '#']);
    Some(if text.lines().take(extra).all(is_heading) {
        fault.mend(format!("Remove the first {lines}"), 0..extra, Vec::new())
    } else {
        fault
    })
}

/// The flaw of a path that DOS cannot follow. `what` names it, as in "the drop file's folder".
pub(crate) fn path_flaw(what: &str, value: &str) -> Option<Flaw> {
    let path = value.trim();
    if path.is_empty() {
        return Some(Flaw::error("config-blank", format!("The door needs {what} here. Type its DOS path.")));
    }
    if path.contains('/') || path.starts_with(r"\\") {
        let message =
            format!(r"{path} is not a DOS path, so the door will not find {what}. Write it like C:\BBS\.");
        let has_drive = path.chars().nth(1) == Some(':');
        return Some(Flaw::error("host-path", message).meant(has_drive.then(|| path.replace('/', "\\"))));
    }
    match path.parse::<DosPath>() {
        Err(reason) => Some(Flaw::error("config-path", format!("The door will not find {what}. {reason}"))),
        Ok(path) => path.unopenable_names().next().map(|name| {
            let message = format!(
                "DOS cannot open \"{name}\", so the door will not find {what}. \
                 A name has at most 8 characters, a dot and 3 more, and no spaces."
            );
            Flaw::error("dos-name", message)
        }),
    }
}

/// The flaw of a value with blanks around it that the door may take as part of it.
pub(crate) fn blanks_flaw(what: &str, value: &str) -> Option<Flaw> {
    (value != value.trim()).then(|| {
        let message =
            format!("There are blanks around {what}, which the door may read as part of it. Remove them.");
        Flaw::new(Severity::Warning, "config-blanks", message).meant(value.trim().to_owned())
    })
}

/// A whole number above 0, in digits alone.
pub(crate) fn count(value: &str) -> Option<u32> {
    let digits = value.trim();
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok()).flatten().filter(|&n| n > 0)
}
