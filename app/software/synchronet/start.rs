//! How Synchronet starts a door, and what it would get wrong.

use doorwright_formats::synchronet::{Flags, XtrnCodes, XtrnProgram};
use doorwright_formats::{Problem, Severity};

use super::home::SbbsHome;
use crate::board::{Board, BoardPath};
use crate::software::lists::launcher::BOARD_VARIABLES;
use crate::software::lists::{self, CALLER, DosDoor, ListRow, NODE, emulator};

pub(super) fn dos_door(
    board: &Board,
    home: &SbbsHome,
    program: &XtrnProgram,
    node: &str,
) -> Result<DosDoor, &'static str> {
    if program.is_script() {
        return Err("a script");
    }
    let start_folder = home.start_folder(board, program);
    let in_dos =
        |folder: &BoardPath| board.dos_path(folder).map(|path| ended(&path.to_string())).unwrap_or_default();
    let node_folder = ended(&lists::drop_folder(board, node).unwrap_or_default());
    let own_folder = start_folder.as_ref().map_or(node_folder.clone(), in_dos);
    let drop_folder = match program.flags {
        flags if flags.has(Flags::DROP_IN_START_FOLDER) => own_folder.clone(),
        flags if flags.has(Flags::DROP_IN_TEMP_FOLDER) => format!("{node_folder}TEMP\\"),
        _ => node_folder.clone(),
    };
    let drop_file = program.drop_file.file_name(node.parse().unwrap_or(1));
    let is_needed = |code: &str| program.command.contains(code) || program.clean_up.contains(code);
    let has_codes = ["%!", "%@", "%j", "%J", "%k", "%K", "%z", "%Z"].into_iter().any(is_needed);
    let named = |folder: &BoardPath| if has_codes { in_dos(folder) } else { String::new() };
    let placeholders = XtrnCodes {
        node: node.to_owned(),
        drop_file: format!("{drop_folder}{}", drop_file.clone().unwrap_or_default()),
        temp_folder: format!("{node_folder}TEMP\\"),
        start_folder: own_folder.clone(),
        exec_folder: named(&home.exec),
        data_folder: named(&home.data),
        ctrl_folder: named(&home.ctrl),
        text_folder: named(&home.beside(board, "text")),
        node_folder: node_folder.clone(),
        caller: (node != NODE).then(|| CALLER.to_owned()),
        sysop: home.main.get("", "operator").to_owned(),
        on_windows: home.on_windows,
    };
    let filled = |command: &str| placeholders.fill(command).map_err(|_| lists::TOLD_OF_THE_CALL);
    if !home.is_dos(program) {
        let from = start_folder.unwrap_or_else(|| home.ctrl.clone());
        let behind =
            filled(&program.command).ok().and_then(|command| emulator::dos_door(board, &from, &command));
        return behind.ok_or(if program.command.is_empty() { "empty" } else { "a native program" });
    }
    if start_folder.is_none() && !program.start_folder.is_empty() {
        return Err("a door outside the folder that is open");
    }
    let folder = own_folder.parse().map_err(|_| "a door on none of the board's DOS drives")?;
    let mut commands = vec![filled(&program.command)?];
    if !program.clean_up.is_empty() && !program.clean_up.starts_with(['?', '*']) {
        commands.push(filled(&program.clean_up)?);
    }

    let (drive, path) = node_folder.split_at_checked(2).unwrap_or_default();
    let values = [node_folder.as_str(), node, node, drive, path].map(str::to_owned);
    Ok(DosDoor {
        commands: commands.into_iter().map(|command| lists::called(board, &folder, command)).collect(),
        variables: BOARD_VARIABLES.into_iter().zip(values).collect(),
        drop_folder: Some(drop_folder),
        drop_files: Vec::from_iter(drop_file),
        folder,
    })
}

fn ended(folder: &str) -> String {
    format!("{}\\", folder.trim_end_matches('\\'))
}

/// What keeps a door from starting, other than its commands.
pub(super) fn problem(board: &Board, home: &SbbsHome, row: &ListRow) -> Option<(BoardPath, Problem)> {
    let program = home.list.programs().get(row.index)?;
    let (title, folder) = (&program.name, home.start_folder(board, program));
    let is_missing = |folder: &BoardPath| !board.exists(folder) && board.entries(&folder.parent()).is_some();
    let mut severity = Severity::Error;
    let message = if folder.is_some_and(|folder| is_missing(&folder)) {
        severity = if program.is_script() { Severity::Warning } else { severity };
        format!("{title} starts in {}, which is not there.", program.start_folder)
    } else if !home.is_dos(program) {
        return None;
    } else if !home.runs_dos() {
        let why =
            if home.has_option("NO_DOS") { "has the option NO_DOS" } else { "has UseDOSemu switched off" };
        let message = format!(
            "{title} is a DOS program, and cannot start because sbbs.ini {why}. Let Doorwright run it."
        );
        return Some(row.problem(Severity::Error, "board-without-dos", message));
    } else if program.start_folder.is_empty() && !home.on_windows {
        format!("{title} has no start folder. On Linux, Synchronet needs one for a DOS program.")
    } else if program.drop_file.is_misnamed_by_placeholder() && program.command.to_lowercase().contains("%f")
    {
        format!("For {title}'s kind of drop file, %f names XTRN.DAT. Write %n and the file's name.")
    } else {
        return None;
    };
    Some(row.problem(severity, "list-mistake", message))
}
