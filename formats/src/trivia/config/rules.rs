//! The manual's rules for each line.

use strum::VariantArray;

use super::{LINES, Setting, UNREGISTERED_GAMES, UNREGISTERED_MINUTES, category_line};
use crate::config_lines::{self, ConfigProblem, Flaw, Pasted, Shape, blanks_flaw, count, path_flaw};
use crate::{Category, DosText, Severity};

/// How the comments beside the manual's example begin.
const COMMENTS: &[&str] = &[
    "Path To Drop",
    "Registration Key",
    "Sysop Name.",
    "BBS Name.",
    "Path & Name",
    "LINES 11 THROUGH",
    "NAMES OF THE TRIVIA",
    "THAT CALLERS MAY",
    "THERE ARE ORIGINAL",
    "FOR THE CATEGORIES",
    "WANT TO CHANGE ONE",
    "OR DELETE THE",
    "CATEGORY BY USING",
    "IN THE SAME DIRECTORY",
    "CATEGORY INFORMATION!",
    "MUST CONTAIN ALL",
    "THE GAME WILL EXIT",
    "ERROR!",
];

/// The door is a 16-bit program.
const LARGEST_COUNT: u32 = 32767;
const LONGEST_CATEGORY: usize = 79;

pub(super) fn faults(text: &DosText) -> Vec<ConfigProblem> {
    if let Some(fault) = misplaced(text) {
        return vec![fault];
    }
    let shapes: Vec<_> = Setting::VARIANTS.iter().copied().map(shape).chain([Shape::Words; 16]).collect();
    let pasted = Pasted::find(text, &shapes, COMMENTS);
    let registered = is_key(pasted.value(Setting::Key.line()));
    let settings = Setting::VARIANTS.iter().take(text.len()).map(|&setting| {
        let value = pasted.value(setting.line());
        (setting.line(), setting_flaw(setting, value).or_else(|| locked_flaw(setting, value, registered)))
    });
    let categories = Category::all().map(category_line).map(|line| (line, category_flaw(pasted.value(line))));
    let by_line = settings.chain(categories).filter(|(line, _)| !pasted.touches(*line));
    let by_line = by_line.filter_map(|(line, flaw)| Some(flaw?.on_line(line)));
    let across_lines = [same_bulletins(&pasted), length_fault(text)].into_iter().flatten();
    pasted.fault().into_iter().chain(by_line).chain(across_lines).collect()
}

pub(super) fn misplaced(text: &DosText) -> Option<ConfigProblem> {
    config_lines::misplaced(text, 1, is_drop_file).or_else(|| {
        // Without its N, the key and both limits stand a line too high.
        let is_number = |index| text.line(index).is_some_and(|line| line.trim().parse::<u64>().is_ok());
        let message = "The line that holds only N is missing, so the door will read the wrong value for \
                       every later setting. Put it back.";
        let fault = ConfigProblem::error("config-shifted", 3, message);
        let left_out = is_number(2) && is_number(3) && is_number(4) && !is_number(5) && text.len() > 5;
        left_out.then(|| fault.mend("Insert the line", 2..2, vec!["N".to_owned()]))
    })
}

fn shape(setting: Setting) -> Shape {
    match setting {
        Setting::DropFolder | Setting::AnsiBulletin | Setting::AsciiBulletin => Shape::Path,
        Setting::DropFile | Setting::Internal => Shape::Word,
        Setting::Key | Setting::GamesPerDay | Setting::MinutesPerGame => Shape::Number,
        Setting::SysopName | Setting::BoardName => Shape::Words,
    }
}

pub(super) fn is_drop_file(capitals: &str) -> bool {
    let node = capitals.strip_prefix("DORINFO").and_then(|rest| rest.strip_suffix(".DEF"));
    capitals == "DOOR.SYS" || matches!(node, Some("X" | "1" | "2" | "3" | "4"))
}

pub(super) fn is_key(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|key| key.contains(|c: char| c != '0' && !c.is_control()))
}

pub(super) fn setting_flaw(setting: Setting, value: &str) -> Option<Flaw> {
    match setting {
        Setting::DropFolder => {
            let what = "the drop file's folder";
            path_flaw(what, value)
                .or_else(|| file_for_folder_flaw(value))
                .or_else(|| capitals_flaw(value))
                .or_else(|| blanks_flaw(what, value))
        }
        Setting::DropFile => drop_file_flaw(value),
        Setting::Internal => (value.trim() != "N").then(|| {
            let message = "The door uses this line itself and needs it to be N.";
            Flaw::error("trivia-internal", message).meant("N".to_owned())
        }),
        Setting::Key if value.trim().is_empty() => {
            let message = "The door needs a registration key here, or 0 for none.";
            Some(Flaw::error("config-blank", message).meant("0".to_owned()))
        }
        Setting::Key => exact_flaw("The key", value),
        Setting::GamesPerDay => count_flaw("Games a day", value),
        Setting::MinutesPerGame => count_flaw("Minutes a game", value),
        Setting::SysopName => exact_flaw("The sysop's name", value),
        Setting::BoardName => exact_flaw("The board's name", value),
        Setting::AnsiBulletin => bulletin_flaw("the ANSI score bulletin", value),
        Setting::AsciiBulletin => bulletin_flaw("the ASCII score bulletin", value),
    }
}

pub(super) fn category_flaw(name: &str) -> Option<Flaw> {
    let length = name.trim().chars().count();
    if name.trim().contains(char::is_control) {
        let message = "This name holds a control code, which will garble the caller's screen. Remove it.";
        return Some(Flaw::error("trivia-category-name", message));
    }
    (length > LONGEST_CATEGORY).then(|| {
        let message = format!(
            "This name has {length} characters, and a caller's screen has room for {LONGEST_CATEGORY}. Shorten it."
        );
        Flaw::error("trivia-category-name", message)
    })
}

fn capitals_flaw(value: &str) -> Option<Flaw> {
    value.contains(|c: char| c.is_ascii_lowercase()).then(|| {
        let message = "This line must be in capitals, or the door will exit with an error.";
        Flaw::error("trivia-capitals", message).meant(value.trim().to_ascii_uppercase())
    })
}

fn file_for_folder_flaw(value: &str) -> Option<Flaw> {
    let capitals = value.trim().to_ascii_uppercase();
    let (folder, _) = capitals.rsplit_once('\\').filter(|(_, name)| is_drop_file(name))?;
    let message = "This line names only the folder; the drop file's name goes on line 2. As it is, the \
                   door will not find the file.";
    Some(Flaw::error("config-path", message).meant(format!("{folder}\\")))
}

fn drop_file_flaw(value: &str) -> Option<Flaw> {
    let name = value.trim();
    if !is_drop_file(&name.to_ascii_uppercase()) {
        let message = "The door reads only DORINFO1.DEF, DORINFOx.DEF or DOOR.SYS, and will exit with an \
                       error on anything else. Choose one of them.";
        return Some(Flaw::error("trivia-drop-file", message));
    }
    capitals_flaw(name)
        .filter(|_| name != "DORINFOx.DEF")
        .or_else(|| blanks_flaw("the drop file's name", value))
}

/// The key is worked out from lines 7 and 8, so every byte of all three counts.
fn exact_flaw(what: &str, value: &str) -> Option<Flaw> {
    let clean = value.replace(char::is_control, "").trim_end().to_owned();
    if clean.is_empty() {
        return Some(Flaw::new(Severity::Warning, "config-blank", format!("{what} is blank. Fill it in.")));
    }
    let (fault, remedy) = match value.contains(char::is_control) {
        true => ("holds a hidden control code", "code"),
        false => ("ends in a space", "space"),
    };
    let message = format!("{what} {fault}, so the registration key will be rejected. Remove the {remedy}.");
    (clean != value).then(|| Flaw::error("trivia-hidden-characters", message).meant(clean))
}

fn count_flaw(what: &str, value: &str) -> Option<Flaw> {
    let message =
        format!("{what} must be a whole number from 1 to {LARGEST_COUNT}, or callers may be unable to play.");
    count(value).is_none_or(|count| count > LARGEST_COUNT).then(|| Flaw::error("trivia-limit", message))
}

fn locked_flaw(setting: Setting, value: &str, registered: bool) -> Option<Flaw> {
    let (locked, unit) = match setting {
        Setting::GamesPerDay => (UNREGISTERED_GAMES, "games a day"),
        Setting::MinutesPerGame => (UNREGISTERED_MINUTES, "minutes a game"),
        _ => return None,
    };
    (!registered && count(value) != Some(locked)).then(|| {
        let message = format!(
            "Callers will get {locked} {unit}, not {}: an unregistered copy cannot change this. \
             Enter a key on line 4, or write {locked}.",
            value.trim()
        );
        Flaw::new(Severity::Warning, "trivia-unregistered", message).meant(locked.to_string())
    })
}

fn bulletin_flaw(what: &str, value: &str) -> Option<Flaw> {
    let folder_only = || {
        let message = format!("This is a folder, so the door cannot write {what}. Add the file's name.");
        value.trim().ends_with(['\\', ':']).then(|| Flaw::error("config-path", message))
    };
    path_flaw(what, value).or_else(folder_only).or_else(|| blanks_flaw(what, value))
}

fn same_bulletins(pasted: &Pasted) -> Option<ConfigProblem> {
    let [ansi, ascii] =
        [Setting::AnsiBulletin, Setting::AsciiBulletin].map(|s| pasted.value(s.line()).trim());
    let message = "Both score bulletins are the same file, so one will overwrite the other. Give this one another name.";
    let flaw = Flaw::new(Severity::Warning, "trivia-same-bulletin", message);
    (!ansi.is_empty() && ansi.eq_ignore_ascii_case(ascii))
        .then(|| flaw.on_line(Setting::AsciiBulletin.line()))
}

fn length_fault(text: &DosText) -> Option<ConfigProblem> {
    let length = text.len();
    if length >= LINES {
        let extra = (1..).zip(text.lines()).skip(LINES).find(|(_, line)| !line.trim().is_empty())?;
        let message =
            "The door has sixteen categories, on lines 11 to 26, so callers will not see this line.";
        return Some(Flaw::new(Severity::Note, "trivia-extra-lines", message).on_line(extra.0));
    }
    let fault = |remedy: &str| {
        let message = format!(
            "The file has {length} of its {LINES} lines, so the door will exit with an error. {remedy}"
        );
        ConfigProblem::error("trivia-line-count", length + 1, message)
    };
    if length < Setting::VARIANTS.len() {
        return Some(fault("Fill in the missing settings."));
    }
    let fault = fault("Add a blank line for each unused category.");
    Some(fault.mend("Add the missing blank lines", length..length, vec![String::new(); LINES - length]))
}
