//! Installing a door: its files, its configs for each node, its menu line and its block, as one change.
//!
//! [`Package::examine`] looks at the archive alone, [`propose`] decides what it would be on a board, and
//! [`install`] makes the change. [`try_out`] finds the set-up that plays. The sysop's [`Choices`] override whatever is proposed.

mod adapt;
pub mod archive;
mod arguments;
mod authors_folders;
mod config_values;
mod configs;
mod demands;
mod destination;
mod documents;
mod drop_files;
mod file_commands;
mod installed_files;
mod next_step;
mod package;
mod present_files;
mod programs;
mod proposal;
mod read_archive;
mod sample_batch;
mod set_ups;
mod start;
mod title;
mod trial;
mod usage;
mod wwiv;

use doorwright_formats::dos::drop_file::Kind;

pub use destination::folders_on_menu;
pub use documents::Document;
pub use drop_files::names as drop_file_names;
pub use installed_files::{ChangedLine, path_in};
pub use next_step::NextStep;
pub use package::{Package, has_archive_name};
pub use present_files::{NewFile, Standing};
pub use programs::{DoorProgram, Purpose};
pub use proposal::{Proposal, propose};
pub use read_archive::read_archive;
pub use trial::{Trial, try_out};

use crate::board::door_kinds::NodeFacts;
use crate::board::{Board, BoardPath, Change, FileGroup, Refusal};
use crate::software::batch_text::{batch_path, dos_file, go_to, is_plain_name};
use crate::software::{Access, Declined, Door, DoorEdit, DoorId, NewDoor, Node, Scope};
use adapt::DoorCommands;
use installed_files::InstalledFiles;

/// What the sysop has decided. Whatever is left empty is proposed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choices {
    /// Needed on a board with a menu.
    pub access: Option<Access>,
    pub title: Option<String>,
    /// What the door showed a caller, once it has played. It gives the title if nothing else does.
    pub first_screen: Option<String>,
    /// The id of the section that lists the door.
    pub section: Option<String>,
    /// The home of the only nodes that get the door.
    pub home: Option<BoardPath>,
    /// A DOS path.
    pub folder: Option<String>,
    /// The id of the door's kind, where the archive does not show it.
    pub kind: Option<String>,
    /// Which of the archive's programs is the game.
    pub program: Option<String>,
    /// What starts the door in its folder. `{node}` and `{drop_folder}` are filled in for each node.
    pub commands: Vec<String>,
    /// For an SF.BAT that shows no pattern.
    pub errorlevel: Option<u8>,
    /// Names that are given are written even where a registration key depends on them.
    pub board_name: Option<String>,
    pub sysop_name: Option<String>,
    pub drop_file: Option<String>,
    /// Where each node writes its drop file, from node 1.
    pub drop_folders: Vec<String>,
    /// Whether the archive's files replace the settings and players' data already in the folder.
    pub replace: bool,
    pub scope: Scope,
}

impl Choices {
    fn includes(&self, node: &Node) -> bool {
        self.home.as_ref().is_none_or(|home| node.home == *home)
    }
}

#[derive(Debug, Clone)]
pub struct Installation {
    pub change: Change,
    pub name: DoorId,
    /// What the first node runs.
    pub commands: Vec<String>,
    pub changed: Vec<ChangedLine>,
    /// The drop file that the door will read.
    pub drop_file: String,
    /// On a board whose list Doorwright cannot edit, the batch file for each node.
    pub batch_files: Vec<String>,
    /// Whether a sample's names were left, because a registration key may depend on them.
    pub keeps_names: bool,
    /// Whether files that are already in the folder stay in place of the archive's.
    pub keeps_files: bool,
    /// Whether callers are kept out, because the door did not play.
    pub is_closed: bool,
}

pub fn install(
    board: &Board,
    package: &Package,
    proposal: &Proposal,
    choices: &Choices,
) -> Result<Installation, Declined> {
    if let Some(door) = &proposal.updates
        && !package.archive.files.is_empty()
        && holds_program(board, &proposal.host_folder)
    {
        let why = format!(
            "Door {door} already runs from this folder. Update that door, or give this one another folder."
        );
        return Err(Refusal::at(&proposal.folder, why).into());
    }
    let mut files = InstalledFiles::new(board, package, proposal, choices.replace)?;
    files.notes.extend(proposal.notes.iter().cloned());
    let door_commands = adapt::to_board(board, &mut files, package, proposal, choices)?;
    let first = proposal.nodes.first().cloned().unwrap_or_default();
    let mut homes = board.homes();
    homes.retain(|home| board.software().about().has_list && choices.includes(home));
    let batch_files =
        if homes.is_empty() { write_batch_files(&mut files, proposal, &door_commands)? } else { Vec::new() };
    let mut installation = Installation {
        change: files.to_change(),
        name: proposal.updates.clone().unwrap_or_else(|| DoorId::Folder(proposal.host_folder.clone())),
        commands: door_commands.block(&first),
        drop_file: door_commands.drop_file.clone(),
        keeps_files: files.keeps_any(),
        batch_files,
        is_closed: false,
        keeps_names: files.keeps_names,
        changed: files.changed,
    };
    if proposal.updates.is_none() {
        for (index, home) in homes.iter().enumerate() {
            // The last of the nodes that show the same screens redraws them, when all have the door.
            let keep_screens = choices.scope.keep_screens
                || homes.iter().skip(index + 1).any(|later| show_same_screens(board, home, later));
            let choices = Choices { scope: Scope { keep_screens, ..choices.scope }, ..choices.clone() };
            add_to_menu(board, home, proposal, &choices, &door_commands, &mut installation)?;
        }
    }
    let title = &proposal.title;
    let description = match (&proposal.updates, &installation.name) {
        (Some(letter), _) => format!("Put the files of door {letter} in {}", proposal.folder),
        (None, DoorId::Listed(letter)) => {
            format!("Installed {title} as door {letter}, in {}", proposal.folder)
        }
        (None, DoorId::Folder(_)) => format!("Installed {title} in {}", proposal.folder),
    };
    installation.change = installation.change.described(description);
    demands::with_nightly(board, package, proposal, installation)
}

pub fn holds_program(board: &Board, folder: &BoardPath) -> bool {
    board.files_in(folder).iter().any(|path| FileGroup::by_name(path) == FileGroup::Program)
}

/// What installing would write if `folder` were empty. An archive that is no whole door is left as it is.
pub fn fitted_files(board: &Board, package: &Package, folder: &BoardPath, choices: &Choices) -> Vec<NewFile> {
    let choices = Choices { folder: Some(board.display_path(folder)), ..choices.clone() };
    let fit = || {
        let mut files = InstalledFiles::as_if_empty(board, package, folder.clone());
        adapt::to_board(board, &mut files, package, &propose(board, package, &choices)?, &choices)?;
        Ok::<_, Refusal>(files)
    };
    fit().unwrap_or_else(|_| InstalledFiles::as_if_empty(board, package, folder.clone())).new_files().0
}

fn show_same_screens(board: &Board, one: &Node, other: &Node) -> bool {
    let titles = |node| board.doors(node).into_iter().map(|door| door.title);
    one.display_folder.is_some()
        && one.display_folder == other.display_folder
        && titles(one).eq(titles(other))
}

fn add_to_menu(
    board: &Board,
    home: &Node,
    proposal: &Proposal,
    choices: &Choices,
    door_commands: &DoorCommands,
    installation: &mut Installation,
) -> Result<(), Declined> {
    let access =
        choices.access.clone().ok_or_else(|| Refusal::new("Say who may enter the door, such as >=10."))?;
    let before = board.with(&installation.change)?;
    let old = board.doors(home);
    if before.doors(home).len() > old.len() {
        // It has followed another home that runs the same batch file.
        return Ok(());
    }
    let mut facts = proposal
        .nodes
        .iter()
        .find(|facts| facts.node == home.number.to_string())
        .cloned()
        .unwrap_or_default();
    facts.node = home.variable.clone().unwrap_or(facts.node);
    let commands = door_commands.block(&facts);
    facts.node = arguments::NODE.to_owned();
    if choices.drop_folders.is_empty() {
        facts.drop_folder = arguments::DROP_FOLDER.to_owned();
    }
    let add = DoorEdit::Add(NewDoor {
        section: choices.section.clone(),
        folder: Some(proposal.folder.clone()),
        drop_file: Kind::of_file_name(&door_commands.drop_file),
        errorlevel: choices.errorlevel,
        ..NewDoor::new(&proposal.title, access, door_commands.block(&facts))
    });
    let added = board.software().edit(&before, home, &add, Scope { all_nodes: false, ..choices.scope })?;
    let doors = before.with(&added)?.doors(home);
    installation.change = std::mem::take(&mut installation.change).and(added);
    // Another door's id changes if it now has to name its section too.
    let is_old = |door: &Door| {
        old.iter().any(|it| {
            it.id == door.id
                || (&it.title, &it.section) == (&door.title, &door.section) && it.title != proposal.title
        })
    };
    let new = doors.into_iter().find(|door| !is_old(door));
    if let (DoorId::Folder(_), Some(door)) = (&installation.name, new) {
        (installation.name, installation.commands) = (door.id, commands);
    }
    Ok(())
}

/// For a board of unknown software: a batch file for each node, and what to enter in that board's setup.
fn write_batch_files(
    files: &mut InstalledFiles<'_>,
    proposal: &Proposal,
    door_commands: &DoorCommands,
) -> Result<Vec<String>, Refusal> {
    let mut paths = Vec::new();
    for facts in &proposal.nodes {
        let name = if proposal.nodes.len() == 1 {
            "RUNDOOR.BAT".to_owned()
        } else {
            format!("RUN{}.BAT", facts.node)
        };
        let mut lines = [vec!["@ECHO OFF".to_owned()], door_commands.block(facts)].concat();
        if facts.drop_folder != facts.door_folder {
            lines.extend(go_to(&batch_path(&facts.drop_folder)?));
        }
        if !files.is_sysops(&name) {
            files.create(&name, dos_file(&lines)?);
        }
        let path = format!(r"{}\{name}", proposal.folder);
        files.note(format!(
            "In your board's own setup, have node {} write {} in {}, and then run {path}.",
            facts.node, door_commands.drop_file, facts.drop_folder
        ));
        paths.push(path);
    }
    Ok(paths)
}

fn share_drop_folder(nodes: &[NodeFacts]) -> bool {
    nodes.iter().all(|node| nodes.first().is_some_and(|first| first.drop_folder == node.drop_folder))
}
