//! What Synchronet's own installer knows of a door that is offered to install.

use doorwright_formats::synchronet::{Flags, Recipe, XtrnCodes};

use super::home::SbbsHome;
use crate::board::{Board, BoardPath};
use crate::software::lists::{DROP_FOLDER, NODE};
use crate::software::{FindFile, KnownSetUp};

/// The recipes that come with the board.
pub(super) fn files(board: &Board) -> Vec<BoardPath> {
    let folder = SbbsHome::of(board).beside(board, "xtrn").join("3rdp-install");
    let entries = board.entries(&folder).unwrap_or_default().iter();
    entries.filter(|entry| entry.dos_name.ends_with(".INI")).map(|entry| folder.join(&entry.name)).collect()
}

/// The door's own recipe, or else the board's for the same program. Names are not enough: many are TRIVIA.EXE.
pub(super) fn find(board: &Board, file: FindFile<'_>) -> Option<Recipe> {
    let is_for_it = |recipe: &Recipe| {
        file(&recipe.program_file)
            .is_some_and(|bytes| recipe.sums.contains(&format!("{:x}", md5::compute(bytes))))
    };
    let of_board =
        || files(board).iter().filter_map(|path| Recipe::parse(board.bytes(path)?)).find(is_for_it);
    file("INSTALL-XTRN.INI").and_then(Recipe::parse).or_else(of_board)
}

pub(super) fn set_up(board: &Board, file: FindFile<'_>) -> Option<KnownSetUp> {
    let Recipe { door, .. } = find(board, file)?;
    let (drop_file, drop_folder) = (door.drop_file.file_name(1)?, format!("{DROP_FOLDER}\\"));
    let placeholders = XtrnCodes {
        node: NODE.to_owned(),
        drop_file: format!("{drop_folder}{drop_file}"),
        node_folder: drop_folder,
        start_folder: r"{door_folder}\".to_owned(),
        on_windows: true,
        ..XtrnCodes::default()
    };
    let copy = door
        .flags
        .has(Flags::DROP_IN_START_FOLDER)
        .then(|| format!("COPY {} . >NUL", placeholders.drop_file));
    let own = [door.command, door.clean_up].into_iter().filter(|command| !command.is_empty());
    let commands = copy.map(Some).into_iter().chain(own.map(|command| placeholders.fill(&command).ok()));
    Some(KnownSetUp { title: door.name, commands: commands.collect::<Option<_>>()?, drop_file })
}
