//! Commands that spoil a caller's visit to a door, whatever the door is.

use doorwright_formats::Severity;
use doorwright_formats::dos::batch::{Command, Step, program_name};

use super::commands::BatchLine;
use crate::board::settings::Shell;
use crate::doctor::Finding;
use crate::software::{existing_path, find_program};

pub(super) fn findings(line: &BatchLine<'_>) -> Vec<Finding> {
    let rules =
        [exit, windows_program, test_switch, pophint_left_loaded, hint_file_missing, runtime_off_the_path];
    rules.into_iter().filter_map(|rule| rule(line)).collect()
}

/// The arguments of a step that runs the program called `name`.
fn arguments_of<'a>(step: &'a Step, name: &str) -> Option<&'a [String]> {
    match &step.command {
        Command::Run { program, arguments, .. } if program_name(program) == name && !step.starts_batch => {
            Some(arguments)
        }
        _ => None,
    }
}

fn has_switch(arguments: &[String], switch: &str) -> bool {
    arguments.iter().any(|argument| argument.eq_ignore_ascii_case(switch))
}

fn exit(line: &BatchLine<'_>) -> Option<Finding> {
    let Command::Internal("EXIT", arguments) = &line.step.command else { return None };
    // An EXIT in SF.BAT itself takes the board down on purpose. SFMAIN.BAT and its like run in a shell of
    // their own, so they may use EXIT too.
    if line.step.file.is_none() || !line.must_return() || has_switch(arguments, "/B") {
        return None;
    }
    let message = "EXIT does not go back to SF.BAT. It closes the DOS session, which takes the board down. \
                   Remove it, and let this batch file run to its end.";
    let finding = line.finding(Severity::Error, "batch-exit", message);
    // Something else may start this file in a shell of its own, and need the EXIT.
    Some(if line.batch.ends_after(line.step.line) {
        line.replacing(finding, "Remove the EXIT", |_| Vec::new()).only_when_asked()
    } else {
        finding
    })
}

fn windows_program(line: &BatchLine<'_>) -> Option<Finding> {
    let Command::Run { program, .. } = &line.step.command else { return None };
    let severity = match line.board.settings().shell {
        Some(Shell::Dos) => Severity::Error,
        _ if line.purpose.is_for_a_caller() => Severity::Warning,
        _ => return None,
    };
    let file = existing_path(line.board, &find_program(line.board, &line.step.environment, program)?)?;
    let message = format!(
        "{} is a program for Windows or OS/2. DOS cannot run it, and even under Windows it cannot talk to \
         a DOS board's caller. Use the door's DOS version.",
        file.dos_name()
    );
    line.board.is_windows_program(&file).then(|| line.finding(severity, "windows-program", message))
}

fn test_switch(line: &BatchLine<'_>) -> Option<Finding> {
    let Command::Run { program, arguments, .. } = &line.step.command else { return None };
    if !line.purpose.is_for_a_caller() || line.step.starts_batch || !has_switch(arguments, "/TEST") {
        return None;
    }
    let effect = match program_name(program).as_str() {
        "SUPERG" => "callers can play any number of games a day",
        _ => "callers may get the door's test mode",
    };
    let message = format!("/TEST is left on, so {effect}. Take it off when you have finished testing.");
    let finding = line.finding(Severity::Warning, "door-test-switch", message);
    let is_switch = |word: &&str| word.eq_ignore_ascii_case("/TEST");
    if !line.text()?.split(' ').any(|word| is_switch(&word)) {
        return Some(finding);
    }
    let without =
        |text: &str| vec![text.split(' ').filter(|word| !is_switch(word)).collect::<Vec<_>>().join(" ")];
    Some(line.replacing(finding, "Take /TEST off", without).only_when_asked())
}

fn pophint_left_loaded(line: &BatchLine<'_>) -> Option<Finding> {
    let unloads =
        |step: &Step| arguments_of(step, "POPHINT").is_some_and(|arguments| has_switch(arguments, "/U"));
    arguments_of(line.step, "POPHINT").filter(|_| line.purpose.is_for_a_caller() && !unloads(line.step))?;
    let message = "POPHINT is loaded here and never unloaded, so it stays in memory under the board and leaves its hidden \
                   swap files behind. After the game, run it again with /U.";
    (!line.later.iter().any(unloads))
        .then(|| line.finding(Severity::Warning, "pophint-not-unloaded", message))
}

fn hint_file_missing(line: &BatchLine<'_>) -> Option<Finding> {
    let arguments = arguments_of(line.step, "POPHINT").filter(|arguments| !has_switch(arguments, "/U"))?;
    let fault = match arguments.first().filter(|first| !first.starts_with('/')) {
        None => "POPHINT is started without a hint file, so callers get no hints. Put the hint file's name \
                 after POPHINT."
            .to_owned(),
        Some(name) => {
            let is_missing = |name: &String| {
                let path = line.step.environment.resolve(name);
                path.is_some_and(|path| line.is_missing(&path) && !line.is_missing(&path.parent()))
            };
            (is_missing(name) && is_missing(&format!("{name}.HNT"))).then_some(())?;
            format!(
                "The hint file {} is not there, so callers get no hints. Compile it with MAKEHINT, or \
                 correct the name.",
                name.to_uppercase()
            )
        }
    };
    Some(line.finding(Severity::Warning, "hint-file-missing", fault))
}

/// BASIC's runtime is on the board, but DOS would not find it from here.
fn runtime_off_the_path(line: &BatchLine<'_>) -> Option<Finding> {
    const RUNTIME: &str = "BRUN30.EXE";
    arguments_of(line.step, "SUPERG")?;
    if find_program(line.board, &line.step.environment, RUNTIME).is_some() {
        return None;
    }
    existing_path(line.board, &line.step.environment.folder()?)?;
    let folder = line.board.folders().find(|folder| line.board.find(folder, RUNTIME).is_some())?;
    let message = format!(
        "{RUNTIME} is in {}, which is not on the PATH, so Super Guppy does not start. Copy the file into \
         the door's folder, or add its folder to the PATH. Setting LIB is not enough.",
        line.board.display_path(folder)
    );
    Some(line.finding(Severity::Warning, "support-file-missing", message))
}
