//! What Big State Trivia and Super Guppy need from the commands that start them.

use doorwright_formats::dos::batch::{Command, Step, program_name};
use doorwright_formats::trivia::config::{Setting, TriviaConfig};
use doorwright_formats::{DosPath, Severity};

use super::commands::BatchLine;
use crate::board::door_kinds::CodedRules;
use crate::board::{BoardPath, Install, Located, Program};
use crate::doctor::Finding;
use crate::software::{existing_path, is_dos_tool};

const DOOR_PATCH: &str = "DORPCH35.EXE";

pub(super) fn findings(line: &BatchLine<'_>) -> Vec<Finding> {
    let Command::Run { program, arguments, .. } = &line.step.command else { return Vec::new() };
    let findings = match program_name(program).as_str() {
        _ if line.step.starts_batch => return Vec::new(),
        "TRIVIA" => vec![trivia_config(line, arguments)],
        "SUPERG" => vec![
            guppy_config(line, arguments),
            door_patch_mode(line),
            door_patch_folder(line),
            converter(line),
        ],
        _ => return Vec::new(),
    };
    findings.into_iter().flatten().collect()
}

fn current_folder(line: &BatchLine<'_>) -> Option<BoardPath> {
    existing_path(line.board, &line.step.environment.folder()?)
}

fn trivia_config(line: &BatchLine<'_>, arguments: &[String]) -> Option<Finding> {
    // Other doors are called TRIVIA too.
    let folder = current_folder(line)?;
    let install =
        line.board.installs(Program::Trivia).into_iter().find(|install| install.folder == folder)?;
    let error = |message| line.finding(Severity::Error, "door-without-config", message);
    let node = match arguments.first().map(|text| (text, text.parse::<u8>())) {
        None => None,
        Some((_, Ok(node))) if CodedRules::Trivia.has_node(node) => Some(node),
        Some((text, _)) if text.contains('%') => return None,
        Some((text, _)) => {
            return Some(error(format!(
                "Big State Trivia has nodes 1 to 4, not {text}, so it exits with an error."
            )));
        }
    };
    if install.configs.iter().any(|(number, _)| *number == node) {
        return None;
    }
    let start = |node: Option<u8>| node.map_or_else(|| "TRIVIA".to_owned(), |node| format!("TRIVIA {node}"));
    let choices: Vec<_> = install.configs.iter().map(|(node, _)| start(*node)).collect();
    let or_start =
        if choices.is_empty() { String::new() } else { format!(", or start it as {}", choices.join(" or ")) };
    let finding = error(format!(
        "{} reads {}, which is not in {}, so the door exits with an error. Create that config{or_start}.",
        start(node),
        CodedRules::Trivia.config_name(node),
        line.board.display_path(&folder)
    ));
    // A node's number can be written only into a file that no other node runs.
    let is_own_file = line.step.file.is_none() && !line.home.shares_batch_file(line.board);
    Some(match own_node(line, &install).filter(|_| node.is_none() && is_own_file) {
        Some(own) => line.replacing(finding, &format!("Start it as node {own}"), |text| {
            vec![format!("{} {own}", text.trim_end())]
        }),
        None => finding,
    })
}

/// The one node whose config reads its drop file from this node's folder.
fn own_node(line: &BatchLine<'_>, install: &Install) -> Option<u8> {
    let drop_folder = |path| TriviaConfig::parse(line.board.bytes(path)?).path(Setting::DropFolder);
    let is_home = |folder: DosPath| line.home.drop_folder == Some(folder);
    let mut own = install.configs.iter().filter(|(_, path)| drop_folder(path).is_some_and(is_home));
    own.next().filter(|_| own.next().is_none())?.0
}

fn guppy_config(line: &BatchLine<'_>, arguments: &[String]) -> Option<Finding> {
    current_folder(line)?;
    let fault = match arguments.iter().find(|argument| !argument.starts_with('/')) {
        None => "Super Guppy is started without the name of its config, so it cannot run. Start it as \
                 SUPERG SUPERG.CFG."
            .to_owned(),
        Some(config) => {
            let path = line.step.environment.resolve(config)?;
            matches!(line.board.locate(&path), Located::Missing(_)).then_some(())?;
            format!(
                "Super Guppy is started with {path}, which is not there, so it cannot run. Create that \
                 config."
            )
        }
    };
    Some(line.finding(Severity::Error, "door-without-config", fault))
}

fn door_patch_mode(line: &BatchLine<'_>) -> Option<Finding> {
    let fault = match line.step.environment.variable("DOORPCH") {
        Some(mode) if mode.trim().eq_ignore_ascii_case("PCB") || mode.contains('%') => return None,
        Some(mode) => format!("DOORPCH is set to {mode} here"),
        None => "neither the door's commands nor AUTOEXEC.BAT has that line".to_owned(),
    };
    let message = format!("Super Guppy does not start without SET DOORPCH=PCB, and {fault}.");
    Some(missing_variable(line, message, "SET DOORPCH=PCB"))
}

/// LIB matters only when Door Patch is on the board, but not beside the door.
fn door_patch_folder(line: &BatchLine<'_>) -> Option<Finding> {
    let (board, environment) = (line.board, &line.step.environment);
    let holds_it = |folder: &BoardPath| board.find(folder, DOOR_PATCH).is_some();
    let listed = environment.variable("LIB").into_iter().flat_map(|list| list.split(';'));
    let may_hold_it =
        |folder: &str| match environment.resolve(folder.trim()).map(|folder| board.locate(&folder)) {
            Some(Located::Found(folder)) => holds_it(&folder),
            Some(Located::Missing(_)) => false,
            _ => true,
        };
    if holds_it(&current_folder(line)?) || listed.filter(|folder| !folder.is_empty()).any(may_hold_it) {
        return None;
    }
    let folder = board.dos_path(board.folders().find(|folder| holds_it(folder))?)?;
    let set = format!("SET LIB={}", folder.to_string().replace('%', "%%"));
    let message = format!(
        "Super Guppy cannot find {DOOR_PATCH}, which is in {folder}. Add {set} to the door's commands or \
         to AUTOEXEC.BAT."
    );
    Some(missing_variable(line, message, &set))
}

fn missing_variable(line: &BatchLine<'_>, message: String, set: &str) -> Finding {
    let finding = line.finding(Severity::Error, "door-patch-variables", message);
    line.replacing(finding, &format!("Add {set}"), |text| vec![set.to_owned(), text.to_owned()])
}

fn converter(line: &BatchLine<'_>) -> Option<Finding> {
    let might_convert = |step: &Step| match &step.command {
        Command::Run { program, .. } => !step.starts_batch && !is_dos_tool(&program_name(program)),
        Command::Internal("COPY", arguments) => {
            arguments.iter().any(|one| one.to_ascii_uppercase().ends_with("PCBOARD.SYS"))
        }
        _ => false,
    };
    let message = "Super Guppy reads the caller's name from PCBOARD.SYS, and no command before it writes \
                   that file. Run a converter first, such as SFPCBDR /14 /P followed by the folder on line \
                   1 of Super Guppy's config.";
    let is_provided = line.home.drop_folder.is_none() || line.home.writes("PCBOARD.SYS");
    (!is_provided && !line.earlier.iter().any(might_convert))
        .then(|| line.finding(Severity::Warning, "door-without-converter", message))
}
