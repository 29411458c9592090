//! What installing a package would mean on a board: which game, under what title, where, and started how.

use std::sync::Arc;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Command;
use doorwright_formats::spitfire::menu::capitalise;

use super::archive::{extension, stem};
use super::arguments::Translator;
use super::{Choices, Package, configs, destination, drop_files, is_plain_name, start, title};
use crate::board::door_kinds::{DoorKind, NodeFacts};
use crate::board::{Board, BoardPath, FileGroup, Refusal};
use crate::software::batch_text::batch_path;
use crate::software::{DoorId, KnownSetUp};

#[derive(Debug, Clone)]
pub struct Proposal {
    pub title: String,
    pub folder: DosPath,
    /// The game's file; empty if the archive lacks it.
    pub program: String,
    /// The lines that start it in its folder, with `{node}` and `{drop_folder}` still in them.
    pub start: String,
    pub drop_file: String,
    /// The door on the menu that is to run from this folder, and so needs only its files.
    pub updates: Option<DoorId>,
    pub host_folder: BoardPath,
    pub(super) kind: Option<Arc<DoorKind>>,
    /// Whether the kind's configs go by their names without a node's number.
    pub(super) is_single: bool,
    pub(super) nodes: Vec<NodeFacts>,
    pub(super) notes: Vec<String>,
}

pub fn propose(board: &Board, package: &Package, choices: &Choices) -> Result<Proposal, Refusal> {
    let names: Vec<_> = package.archive.files.keys().cloned().collect();
    let kinds = board.door_kinds();
    let kind = choices.kind.as_ref().map_or_else(|| kinds.recognise(&names), |id| kinds.get(id)).cloned();
    let known = known_set_up(board, package)
        .filter(|_| kind.is_none() && choices.commands.is_empty() && choices.program.is_none());
    let choices = &known.map_or_else(
        || choices.clone(),
        |known| Choices {
            commands: known.commands,
            drop_file: choices.drop_file.clone().or(Some(known.drop_file)),
            ..choices.clone()
        },
    );
    let program = program(package, choices, kind.as_deref(), &names)?;
    let named = kind.as_ref().map(|kind| kind.name.replace('&', "and"));
    let named = named.or_else(|| title::in_documents(package, &program));
    let mut title = named.clone().unwrap_or_else(|| title::of_program(&program));

    let on_menu = destination::folders_on_menu(board);
    let holds_door = |folder: &BoardPath| {
        board.find(folder, &program).is_some()
            || kind.as_ref().is_some_and(|kind| kind.is_in(&board.dos_names_in(folder)))
    };
    let copies = copies_on_board(board, kind.as_deref(), &names, &program);
    let unlisted = copies
        .iter()
        .filter(|copy| !on_menu.contains_key(copy))
        .find_map(|copy| batch_path(&board.dos_path(copy)?.to_string()).ok());
    let folder = match (&choices.folder, unlisted) {
        (Some(folder), _) => batch_path(folder)?,
        (None, Some(folder)) => folder,
        (None, None) => {
            let usual =
                kind.as_ref().map(|kind| kind.folder.to_ascii_uppercase()).filter(|name| is_plain_name(name));
            destination::free_folder(
                board,
                &on_menu,
                &usual.unwrap_or_else(|| title::folder_name(&program, &title)),
            )?
        }
    };
    let host_folder = destination::host_folder(board, &folder)?;
    if !holds_door(&host_folder) {
        destination::check_is_free(board, &host_folder)?;
    }
    let updates = on_menu.get(&host_folder).cloned();
    let mut notes = Vec::new();
    for (file, _) in kinds.mistakes() {
        notes.push(format!(
            "{file} has a mistake, so Doorwright ignores that description of a door. The list of problems \
             says what is wrong."
        ));
    }
    if let Some((copy, letter)) =
        copies.iter().find_map(|copy| on_menu.get_key_value(copy)).filter(|_| updates.is_none())
    {
        let copy = board.display_path(copy);
        notes.push(format!(
            "Door {letter} already runs this game from {copy}, so this will be a second copy."
        ));
    }
    // The folder stays the one in which the door was tried.
    if let (None, Some(screen)) = (&named, &choices.first_screen) {
        title = title::on_screen(screen, &program).unwrap_or(title);
    }
    if let Some(most) = board.software().longest_title(board, choices.section.as_deref()) {
        title = title::within(title, most, kind.as_ref().map(|kind| kind.folder.as_str()));
    }
    if updates.is_none() {
        title = unused_title(board, &title);
    }

    let read_by_kind = kind.as_ref().and_then(|kind| kind.drop_files.first().cloned());
    let drop_file = match &choices.drop_file {
        Some(name) => drop_files::of_name(name).ok_or_else(|| unknown_drop_file(name))?.to_owned(),
        None => read_by_kind.unwrap_or_else(|| drop_files::best_on(board, package, &program).to_owned()),
    };
    let nodes = destination::node_facts(board, choices, &folder, &drop_file)?;
    let names = [names, board.dos_names_in(&host_folder)].concat();
    let is_single = kind.as_ref().is_some_and(|kind| is_single(kind, &nodes, &names));
    let start = match kind.as_deref().map(|kind| kinds_start(kind, &names, is_single)) {
        _ if !choices.commands.is_empty() => choices.commands.join("\n"),
        Some(start) if !start.is_empty() => start,
        _ => configs::with_config_for_each_node(
            start::propose(Translator { package, program: &program }),
            &nodes,
        ),
    };
    let title = capitalise(choices.title.as_ref().unwrap_or(&title).trim());
    Ok(Proposal {
        title,
        folder,
        program,
        start,
        drop_file,
        updates,
        host_folder,
        kind,
        is_single,
        nodes,
        notes,
    })
}

impl Proposal {
    /// Whether a file is in the door's folder, or below it.
    pub fn holds(&self, path: &BoardPath) -> bool {
        path.starts_with(&self.host_folder)
    }

    /// Where each node's drop file is.
    pub fn drop_folders(&self) -> Vec<&str> {
        self.nodes.iter().map(|node| node.drop_folder.as_str()).collect()
    }
}

/// How the board's own installer would start the door, unless it would first make a file that the commands name.
fn known_set_up(board: &Board, package: &Package) -> Option<KnownSetUp> {
    let file = |name: &str| package.archive.files.get(name).map(|bytes| bytes.as_slice());
    let known = board.software().known_set_up(board, &file)?;
    let is_lacking = |word: &str| FileGroup::is_config_ending(extension(word)) && file(word).is_none();
    let is_whole = !known.commands.join(" ").to_ascii_uppercase().split(' ').any(is_lacking);
    (is_whole && drop_files::of_name(&known.drop_file).is_some()).then_some(known)
}

fn unknown_drop_file(name: &str) -> Refusal {
    Refusal::new(format!(
        "{name} is not a drop file. The choices: {}.",
        drop_files::names().collect::<Vec<_>>().join(", ")
    ))
}

/// The game: as chosen, or as the sysop's commands or the kind's start it, or the one that stands out.
fn program(
    package: &Package,
    choices: &Choices,
    kind: Option<&DoorKind>,
    names: &[String],
) -> Result<String, Refusal> {
    let started_by = |lines: &str| {
        lines.lines().rev().find_map(|line| {
            let Command::Run { program, .. } = Command::of_line(line) else { return None };
            let program = program.to_ascii_uppercase();
            let is_it = |path: &&String| {
                stem(path) == stem(&program) && ["", extension(path)].contains(&extension(&program))
            };
            package.programs.iter().map(|program| &program.path).find(is_it).cloned()
        })
    };
    let by_kind = || {
        kind.and_then(|kind| {
            started_by(&kind.start.join("\n")).or_else(|| started_by(&kinds_start(kind, names, false)))
        })
    };
    if let Some(name) = &choices.program {
        return started_by(name)
            .ok_or_else(|| package.archive.refuse(format!("It has no program called {name}.")));
    }
    let known = started_by(&choices.commands.join("\n")).or_else(by_kind);
    match known.or_else(|| package.game().map(str::to_owned)) {
        Some(program) => Ok(program),
        None if kind.is_some() || !choices.commands.is_empty() => Ok(String::new()),
        None => Err(package.archive.refuse(why_no_game(package))),
    }
}

fn why_no_game(package: &Package) -> String {
    let others: Vec<_> = package
        .programs
        .iter()
        .map(|other| format!("{} is {}", other.path, other.purpose.describe()))
        .collect();
    let games: Vec<_> = package.may_be_game().collect();
    match (games.is_empty(), others.is_empty()) {
        (false, _) => {
            format!("It is not clear which program is the game. The choices: {}.", games.join(", "))
        }
        (true, true) => "It holds no DOS program.".to_owned(),
        (true, false) => format!("It holds no game for DOS: {}.", others.join(", ")),
    }
}

/// The folders that already hold this door: its kind's files, or its program and most of its other files.
fn copies_on_board(
    board: &Board,
    kind: Option<&DoorKind>,
    names: &[String],
    program: &str,
) -> Vec<BoardPath> {
    if let Some(kind) = kind {
        return board.folders_of(kind);
    }
    let names: Vec<_> = names.iter().filter(|name| !name.contains('\\')).collect();
    let is_copy = |folder: &&BoardPath| {
        let has = |name: &str| {
            board
                .entries(folder)
                .unwrap_or_default()
                .binary_search_by(|entry| entry.dos_name.as_str().cmp(name))
                .is_ok()
        };
        has(program) && names.iter().filter(|name| has(name)).count() * 4 > names.len() * 3
    };
    board.folders().filter(is_copy).cloned().collect()
}

fn unused_title(board: &Board, title: &str) -> String {
    let doors = board.every_door().into_iter().filter(|(door, _)| door.listed_at.is_some());
    let taken: Vec<_> = doors.map(|(door, _)| door.title).collect();
    let is_free = |title: &String| !taken.iter().any(|other| other.eq_ignore_ascii_case(title));
    let mut titles =
        std::iter::once(title.to_owned()).chain((2..=25).map(|number| format!("{title} #{number}")));
    titles.find(is_free).unwrap_or_else(|| title.to_owned())
}

/// Whether a board of one node can use the configs that have no number, and has no numbered ones instead.
fn is_single(kind: &DoorKind, nodes: &[NodeFacts], names: &[String]) -> bool {
    let suits = |config: &crate::board::door_kinds::ConfigKind| {
        names.contains(&config.file_name(None)) || !names.contains(&config.file_name(Some(1)))
    };
    matches!(nodes, [only] if only.node == "1") && kind.configs.iter().all(suits)
}

/// The kind's commands, with `{node}` and the other placeholders still in them.
fn kinds_start(kind: &DoorKind, names: &[String], is_single: bool) -> String {
    let slot = |name: &str| format!("{{{name}}}");
    let open = NodeFacts {
        node: slot("node"),
        door_folder: slot("door_folder"),
        drop_folder: slot("drop_folder"),
        drop_file: slot("drop_file"),
        ..NodeFacts::default()
    };
    let lines =
        if is_single { kind.single_start_commands(names, &open) } else { kind.start_commands(names, &open) };
    lines.join("\n")
}
