//! Putting the line that copies a door's scores among its commands, on every node.

use doorwright_formats::dos::batch::{Batch, Command, Step, program_name, with_call};

use super::door_lines::{DoorPlace, line_of};
use super::scores::copy_by;
use crate::board::settings::{PublishedScores, Shell};
use crate::board::{Board, Change, Refusal};
use crate::software::{DoorEdit, DoorId, Scope, Start, inserting, main_program};

/// Adds `line`, which makes `copy`, wherever a node's commands lack it after the game.
pub(super) fn add(
    board: &Board,
    door: &DoorId,
    place: &DoorPlace,
    copy: &PublishedScores,
    line: &str,
) -> Result<Change, Refusal> {
    let by_hand = |why: &str| {
        Refusal::new(format!("{why} Add this line by hand, after the one that runs the game: {line}"))
    };
    let copies = |board: &Board, start: &Start| {
        let mut after_game = start.trace.steps.iter().skip(game_step(start).unwrap_or(0));
        after_game.any(|step| copy_by(board, place, step).as_ref() == Some(copy))
    };
    let mut change = Change::default();
    for node in board.nodes().iter() {
        let before = board.with(&change)?;
        let start = match before.start_on(door, node.number) {
            // Another node's menu may have another door under this letter.
            Ok(start) if start.title == place.start.title => start,
            Err(why) if matches!(door, DoorId::Folder(_)) => return Err(why),
            _ => continue,
        };
        if copies(&before, &start) {
            continue;
        } else if before.software().about().has_launcher && start.drivers_from.is_none() {
            return Err(Refusal::new(format!(
                "A script of your own starts DOS for {}, and Doorwright cannot tell which folders that DOS has. Let \
                 Doorwright run the door, or have the script copy {} to {}.",
                start.title, copy.file, copy.bulletin
            )));
        }
        let added = match game_line(&before, &start) {
            Some(step) => after_step(&before, &start, step, line).map_err(|why| by_hand(&why.to_string()))?,
            None => to_entry(&before, door, &start, line)?,
        };
        change = change.and(added);
        let after = board.with(&change)?;
        if !copies(&after, &after.start_on(door, node.number)?) {
            return Err(by_hand(
                "Doorwright found no place among the door's commands that every call comes to.",
            ));
        }
    }
    Ok(change)
}

fn game_step(start: &Start) -> Option<usize> {
    let main = main_program(&start.trace.steps)?;
    let is_game =
        |step: &Step| matches!(&step.command, Command::Run { program, .. } if program_name(program) == main);
    start.trace.steps.iter().position(is_game)
}

/// The line of a batch file after which the game has been played: the outermost to which DOS comes back.
/// `None` where the commands are an entry of the board's list.
fn game_line<'a>(board: &Board, start: &'a Start) -> Option<&'a Step> {
    let steps = start.trace.steps.get(..=game_step(start)?)?;
    let (outer, game) = (steps.iter().rfind(|step| step.file.is_none())?, steps.last()?);
    let comes_back = !outer.starts_batch || matches!(outer.command, Command::Run { called: true, .. });
    match start.batch_file_of(board, outer) {
        Some(_) if comes_back => Some(outer),
        None if board.software().about().has_launcher => None,
        _ => Some(game).filter(|game| game.file.is_some()),
    }
}

/// Below the programs that follow it, which may be what writes the scores, and above any jump.
fn after_step(board: &Board, start: &Start, step: &Step, line: &str) -> Result<Change, Refusal> {
    let (file, batch, game) =
        line_of(board, start, step).ok_or_else(|| Refusal::new("Its batch file cannot be read."))?;
    let is_program = |next: &&Step| {
        matches!(&next.command, Command::Run { program, called, .. }
            if (*called || !next.starts_batch) && program_name(program) != "BOARD")
    };
    let programs = start.trace.steps.iter().filter(|next| next.file == step.file).filter(is_program);
    let programs: Vec<_> = programs.filter_map(|next| batch.index_of(next.line)).collect();
    let is_jump = |text: &&str| matches!(Command::of_line(text), Command::Goto(_) | Command::Label(_));
    let straight = batch.texts().skip(game + 1).take_while(|text| !is_jump(text)).count();
    let at = (game..=game + straight).rfind(|line| programs.contains(line)).unwrap_or(game) + 1;
    // COMMAND.COM's COPY leaves the errorlevel alone.
    if board.settings().shell == Some(Shell::Cmd) && batch.needs_errorlevel_at(at) {
        return Err(Refusal::at(
            &file,
            "Under cmd.exe, a COPY would change the errorlevel that the door's commands test.",
        ));
    }
    inserting(board, &file, at, &[line.to_owned()])
}

fn to_entry(board: &Board, door: &DoorId, start: &Start, line: &str) -> Result<Change, Refusal> {
    let node = board.node(start.node.number)?;
    let mut commands = match door {
        DoorId::Folder(folder) => crate::software::folders::proposed_commands(board, folder),
        DoorId::Listed(_) => board.door(door, &node)?.commands,
    };
    // The board came back from a batch file by itself, and another batch file does not.
    let starts_batch = start.trace.steps.first().is_some_and(|step| step.starts_batch);
    if let [only] = commands.as_mut_slice()
        && starts_batch
        && matches!(Command::of_line(only), Command::Run { called: false, .. })
    {
        *only = with_call(only);
    }
    let room = Batch::of_lines(&commands).room_from(0, &start.node.environment);
    commands.insert(room.last().map_or(commands.len(), |last| *last), line.to_owned());
    let edit = DoorEdit::Commands { door: door.clone(), commands, errorlevel: None };
    board.software().edit(board, &node, &edit, Scope::default()).map_err(|declined| declined.reason)
}
