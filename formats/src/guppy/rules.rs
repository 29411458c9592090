//! The manual's rules for each line.

use strum::VariantArray;

use super::{ADVISED_BANK, DEFAULT_BANK, Setting};
use crate::config_lines::{self, ConfigProblem, Flaw, Pasted, Shape, blanks_flaw, count, path_flaw};
use crate::{DosText, Severity};

/// How the comments beside the manual's example begin.
const COMMENTS: &[&str] = &[
    "Path/Name",
    "Your BBS Name",
    "Sysop's first",
    "Sysop's last",
    "Break the Bank value",
    "Allow \"ties\"",
];
const SHAPES: [Shape; 6] =
    [Shape::Path, Shape::Words, Shape::Words, Shape::Words, Shape::Number, Shape::Number];
const NEEDED_LINES: usize = 4;

pub(super) fn faults(text: &DosText) -> Vec<ConfigProblem> {
    if let Some(fault) = misplaced(text) {
        return vec![fault];
    }
    let pasted = Pasted::find(text, &SHAPES, COMMENTS);
    let by_line = Setting::VARIANTS.iter().take(text.len()).filter_map(|&setting| {
        let line = setting.line();
        let flaw = setting_flaw(setting, pasted.value(line)).filter(|_| !pasted.touches(line))?;
        Some(flaw.on_line(line))
    });
    let [bank, ties] = [Setting::BreakTheBank, Setting::Ties].map(|setting| pasted.value(setting.line()));
    // A line 5 that is not a number already has a fault of its own.
    let pair = pair_flaw(bank, ties).filter(|_| bank.trim().is_empty());
    let pair = pair.map(|flaw| {
        let default = vec![DEFAULT_BANK.to_string()];
        flaw.on_line(Setting::Ties.line()).mend(format!("Write {DEFAULT_BANK} on line 5"), 4..5, default)
    });
    pasted.fault().into_iter().chain(by_line).chain(pair).chain(length_fault(text.len())).collect()
}

pub(super) fn misplaced(text: &DosText) -> Option<ConfigProblem> {
    config_lines::misplaced(text, 0, |word| word.ends_with("PCBOARD.SYS"))
}

pub(super) fn setting_flaw(setting: Setting, value: &str) -> Option<Flaw> {
    match setting {
        Setting::DropFile => drop_file_flaw(value),
        Setting::BoardName => name_flaw("The board's name", value),
        Setting::SysopFirstName => name_flaw("The sysop's first name", value),
        Setting::SysopLastName => name_flaw("The sysop's last name", value),
        Setting::BreakTheBank => bank_flaw(value),
        Setting::Ties => (!matches!(value.trim(), "" | "0" | "1")).then(|| {
            Flaw::error(
                "guppy-ties",
                "The door understands only 1 here, to allow ties, or 0 or nothing to forbid them.",
            )
        }),
    }
}

pub(super) fn pair_flaw(bank: &str, ties: &str) -> Option<Flaw> {
    let message = "Ties are set on line 6, which the door reads only when line 5 holds a number, so callers \
        may not get the game you chose. Set \"Break the bank\" on line 5.";
    (!ties.trim().is_empty() && count(bank).is_none()).then(|| Flaw::error("guppy-ties-need-bank", message))
}

fn drop_file_flaw(value: &str) -> Option<Flaw> {
    let path = value.trim();
    let other_file = || {
        let last_name = path.rsplit(['\\', ':']).next().unwrap_or(path);
        let message = "This line must end in PCBOARD.SYS, or the door will not know who is calling.";
        let meant =
            (!last_name.contains('.')).then(|| format!(r"{}\PCBOARD.SYS", path.trim_end_matches('\\')));
        (!last_name.eq_ignore_ascii_case("PCBOARD.SYS"))
            .then(|| Flaw::error("guppy-drop-file", message).meant(meant))
    };
    path_flaw("PCBOARD.SYS", value).or_else(other_file).or_else(|| blanks_flaw("the path", value))
}

fn name_flaw(what: &str, value: &str) -> Option<Flaw> {
    if value.trim().contains(char::is_control) {
        let message =
            format!("{what} holds a control code, which will garble the caller's screen. Remove it.");
        return Some(Flaw::error("guppy-name", message).meant(value.replace(char::is_control, "")));
    }
    let message = format!("{what} is blank, though Door Patch expects it. Fill it in.");
    value.trim().is_empty().then(|| Flaw::new(Severity::Warning, "config-blank", message))
}

fn bank_flaw(value: &str) -> Option<Flaw> {
    let (least, most) = (ADVISED_BANK.start(), ADVISED_BANK.end());
    match count(value) {
        None if value.trim().is_empty() => None,
        None => {
            let message = "Break the bank must be a whole number above 0, in digits alone, or the door may \
                           restart players at the wrong amount.";
            // "100,000" is plain, but "100,50" may be cents.
            let groups: Vec<_> = value.trim().trim_start_matches('$').split([',', ' ']).collect();
            let meant =
                count(&groups.concat()).filter(|_| groups.iter().skip(1).all(|group| group.len() == 3));
            Some(Flaw::error("guppy-bank", message).meant(meant.map(|bank| bank.to_string())))
        }
        Some(bank) if ADVISED_BANK.contains(&bank) => None,
        Some(bank) => {
            let effect = if bank < *least { "start again very soon" } else { "seldom reach the bulletin" };
            let message =
                format!("At {bank}, players will {effect}. The door's author advises {least} to {most}.");
            Some(Flaw::new(Severity::Note, "guppy-bank-advice", message))
        }
    }
}

fn length_fault(length: usize) -> Option<ConfigProblem> {
    let message = format!(
        "The file has {length} of the {NEEDED_LINES} lines that Door Patch needs, so the door will not start. \
         Fill in the missing settings."
    );
    (length < NEEDED_LINES).then(|| ConfigProblem::error("guppy-line-count", length + 1, message))
}
