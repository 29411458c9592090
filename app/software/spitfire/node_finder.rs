//! Working out which nodes a board has: a folder for each, or one SF.BAT that is told the node.

use std::collections::BTreeSet;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Environment, Trace, Wiring, program_name};
use doorwright_formats::spitfire::menu::Menu;
use doorwright_formats::spitfire::settings::{NodeFile, SystemFile, is_node_number};

use super::spitfire_node::{SpitfireNode, confirmed_letters};
use crate::board::{Board, BoardPath, FileKind, Program, Refusal};
use crate::software::{existing_path, find_batch, find_program, trace_autoexec};

/// An SF.BAT, and what is known about how it is started.
#[derive(Clone)]
struct MainBatch {
    path: BoardPath,
    batch: Batch,
    /// Its folder and variables when no other batch file is known to start it.
    after_autoexec: Environment,
    /// Its folder and variables from each batch file that does start it.
    launches: Vec<Environment>,
    /// What stands for the node in it.
    variable: Option<String>,
}

struct HomeFolder {
    folder: BoardPath,
    main: MainBatch,
    stated_number: Option<u8>,
}

/// Every node, in order of number.
pub(super) fn find(board: &Board) -> Vec<SpitfireNode> {
    let after_autoexec = trace_autoexec(board).environment;
    let launches = launches(board, &after_autoexec);
    let folders = board.installs(Program::Spitfire).into_iter().map(|install| install.folder);
    let mut homes: Vec<_> =
        folders.map(|folder| HomeFolder::read(board, folder, &after_autoexec, &launches)).collect();
    share_batch_files(board, &mut homes);
    let numbers = number(&homes);
    let mut nodes: Vec<_> =
        homes.iter().zip(numbers).map(|(home, number)| home.node(board, number)).collect();
    for (index, home) in homes.iter().enumerate() {
        let Some(first) = nodes.get(index).cloned() else { continue };
        for number in home.further_numbers(board, &first) {
            if !nodes.iter().any(|node| node.number == number) {
                nodes.extend(home.further_node(board, &first, number));
            }
        }
    }
    nodes.sort_by_key(|node| node.number);
    nodes
}

/// The node that a folder would have if SPITFIRE ran there.
pub(super) fn lone_node(board: &Board, folder: &BoardPath) -> SpitfireNode {
    HomeFolder::read(board, folder.clone(), &trace_autoexec(board).environment, &[]).node(board, 1)
}

pub(super) fn number_in_name(folder: &BoardPath) -> Option<u8> {
    let name = folder.name();
    name.strip_prefix(name.trim_end_matches(|c: char| c.is_ascii_digit()))?
        .parse()
        .ok()
        .filter(|node| *node > 0)
}

/// Each home folder's node number: the one that it states, else its place in the list, else the lowest free
/// one.
fn number(homes: &[HomeFolder]) -> Vec<u8> {
    let mut taken = BTreeSet::new();
    // A copied folder still states the number of the one that it was copied from.
    let stated: Vec<_> =
        homes.iter().map(|home| home.stated_number.filter(|number| taken.insert(*number))).collect();
    let numbers = stated.into_iter().zip(1..=u8::MAX).map(|(stated, place)| {
        stated.or_else(|| [place].into_iter().chain(1..=u8::MAX).find(|number| taken.insert(*number)))
    });
    numbers.flatten().collect()
}

/// A home folder without an SF.BAT uses the one that starts SPITFIRE there, for example after `CD\SF%NODE%`.
/// A folder that holds that SF.BAT but no menu is not a home folder itself.
fn share_batch_files(board: &Board, homes: &mut Vec<HomeFolder>) {
    let lenders: Vec<_> =
        homes.iter().map(|home| home.main.clone()).filter(|main| board.exists(&main.path)).collect();
    let mut lent = BTreeSet::new();
    for home in homes.iter_mut().filter(|home| !board.exists(&home.main.path)) {
        let number = home.stated_number.or_else(|| number_in_name(&home.folder)).unwrap_or(1);
        let leads_here = |main: &&MainBatch| {
            let folder = spitfire_folder(&main.start_up(board, number));
            folder.and_then(|folder| existing_path(board, &folder)).as_ref() == Some(&home.folder)
        };
        if let Some(main) = lenders.iter().find(leads_here) {
            lent.insert(main.path.parent());
            home.stated_number = home.stated_number.or(main.variable.as_ref().map(|_| number));
            home.main = main.clone();
        }
    }
    homes.retain(|home| !lent.contains(&home.folder) || board.find(&home.folder, "SFDOOR.MNU").is_some());
}

impl HomeFolder {
    fn read(
        board: &Board,
        folder: BoardPath,
        after_autoexec: &Environment,
        launches: &[(BoardPath, Environment)],
    ) -> Self {
        let main = MainBatch::read(board, &folder, after_autoexec, launches);
        let in_batch = || {
            main.launches
                .iter()
                .chain([&main.after_autoexec])
                .filter_map(|at| main.number_from(board, at))
                .min()
        };
        let stated_number = node_file(board, &folder).number.or_else(in_batch);
        Self { folder, main, stated_number }
    }

    fn node(&self, board: &Board, number: u8) -> SpitfireNode {
        let Self { folder, main, .. } = self;
        let menu_path = board.path_for(folder, "SFDOOR.MNU");
        let menu = board.bytes(&menu_path).map(|bytes| Menu::parse(bytes)).unwrap_or_default();
        let wiring = board.read(&main.path).and_then(|_| {
            Wiring::read(&main.batch, &menu, &confirmed_letters(board, &main.path))
                .map_err(|why| Refusal::at(&main.path, why))
        });
        let (dos_folder, file) = (dos_folder(board, folder), node_file(board, folder));
        let stated = |path: Option<DosPath>| existing_path(board, &dos_folder.join(&path?));
        let work_folder =
            stated(file.work_folder).or_else(|| board.find(folder, "WORK")).unwrap_or_else(|| folder.clone());
        let system = system_file(board, &work_folder);
        let start_up = main.start_up(board, number);
        SpitfireNode {
            number,
            is_numbered: self.stated_number == Some(number),
            variable: main.variable.clone(),
            folder: folder.clone(),
            work_folder,
            display_folder: stated(file.display_folder).or_else(|| board.find(folder, "DISPLAY")),
            com_port: file.com_port,
            sysop: system.sysop,
            sysop_level: system.sysop_level,
            menu_path,
            batch_path: main.path.clone(),
            menu,
            batch: main.batch.clone(),
            wiring,
            environment: at_spitfire(&start_up).clone().in_folder(&dos_folder),
            dos_folder,
            start_up,
        }
    }

    /// The numbers of the nodes that may run in this folder too.
    fn further_numbers(&self, board: &Board, first: &SpitfireNode) -> BTreeSet<u8> {
        let Some(variable) = &self.main.variable else { return BTreeSet::new() };
        let launched = self.main.launches.iter().filter_map(|at| self.main.number_from(board, at));
        let counted = 1..=system_file(board, &first.work_folder).nodes.unwrap_or(0);
        // Node 1 is often started by hand, and only the others by a batch file.
        let is_unstated = node_file(board, &self.folder).number.is_none();
        launched
            .chain(is_unstated.then_some(1))
            .chain(counted)
            .chain(self.main.batch.nodes_mentioned(variable))
            .collect()
    }

    /// Another node of this folder, if SF.BAT takes its number and starts SPITFIRE in the same place.
    fn further_node(&self, board: &Board, first: &SpitfireNode, number: u8) -> Option<SpitfireNode> {
        let start_up = self.main.start_up(board, number);
        let is_served = self.main.number_in(&start_up) == Some(number)
            && spitfire_folder(&start_up) == spitfire_folder(&first.start_up);
        let environment = at_spitfire(&start_up).clone().in_folder(&first.dos_folder);
        is_served.then(|| SpitfireNode {
            number,
            is_numbered: true,
            com_port: None,
            environment,
            start_up,
            ..first.clone()
        })
    }
}

impl MainBatch {
    fn read(
        board: &Board,
        folder: &BoardPath,
        after_autoexec: &Environment,
        launches: &[(BoardPath, Environment)],
    ) -> Self {
        let path = board.path_for(folder, "SF.BAT");
        let batch = board.bytes(&path).map(|bytes| Batch::parse(bytes)).unwrap_or_default();
        let launches =
            launches.iter().filter(|(started, _)| *started == path).map(|(_, at)| at.clone()).collect();
        let after_autoexec = after_autoexec.clone().in_folder(&dos_folder(board, folder));
        let mut main = Self { path, batch, after_autoexec, launches, variable: None };
        for word in main.batch.node_words() {
            main.variable = Some(word);
            let starts = main.launches.first().cloned().unwrap_or_else(|| main.environment_for(1));
            if main.number_from(board, &starts).is_some() {
                return main;
            }
        }
        Self { variable: None, ..main }
    }

    /// What the file runs before SPITFIRE when it is started for a node.
    fn start_up(&self, board: &Board, number: u8) -> Trace {
        let launched =
            self.launches.iter().filter(|_| self.variable.is_some()).map(|at| self.trace(board, at));
        let mut own = launched.filter(|trace| self.number_in(trace) == Some(number));
        own.next().unwrap_or_else(|| self.trace(board, &self.environment_for(number)))
    }

    /// How the file would be started for a node that no batch file is known to start.
    fn environment_for(&self, number: u8) -> Environment {
        let (at, number) =
            (self.launches.first().unwrap_or(&self.after_autoexec).clone(), number.to_string());
        match self.variable.as_deref().map(|variable| variable.trim_matches('%')) {
            None => self.after_autoexec.clone(),
            Some("1") => at.with_arguments("SF", &[number]),
            Some(name) => at.with_variable(name, &number).with_arguments("SF", &[number]),
        }
    }

    fn trace(&self, board: &Board, at: &Environment) -> Trace {
        self.batch.trace(at.clone(), &|at, name| find_batch(board, at, name))
    }

    fn number_from(&self, board: &Board, at: &Environment) -> Option<u8> {
        self.variable.as_ref().and_then(|_| self.number_in(&self.trace(board, at)))
    }

    fn number_in(&self, start_up: &Trace) -> Option<u8> {
        let value = at_spitfire(start_up).expand(self.variable.as_ref()?);
        value.trim().parse().ok().filter(|number| is_node_number(*number))
    }
}

fn at_spitfire(start_up: &Trace) -> &Environment {
    start_up.board_starts.first().map_or(&start_up.environment, |step| &step.environment)
}

fn spitfire_folder(start_up: &Trace) -> Option<DosPath> {
    Some(at_spitfire(start_up).folder()?.in_capitals())
}

fn dos_folder(board: &Board, folder: &BoardPath) -> DosPath {
    board.dos_path(folder).unwrap_or_else(|| DosPath::root('C'))
}

fn node_file(board: &Board, folder: &BoardPath) -> NodeFile {
    board.bytes(&board.path_for(folder, "SFNODE.DAT")).map(|bytes| NodeFile::parse(bytes)).unwrap_or_default()
}

fn system_file(board: &Board, folder: &BoardPath) -> SystemFile {
    board
        .bytes(&board.path_for(folder, "SFSYSTEM.DAT"))
        .map(|bytes| SystemFile::parse(bytes))
        .unwrap_or_default()
}

/// Each start of an SF.BAT by another batch file, such as AUTOEXEC.BAT or NODE2.BAT.
fn launches(board: &Board, after_autoexec: &Environment) -> Vec<(BoardPath, Environment)> {
    let mut launches = Vec::new();
    for path in board.files_of(FileKind::Batch) {
        let Some(bytes) = board.bytes(path).filter(|bytes| mentions_sf(bytes)) else { continue };
        let at = after_autoexec.clone().in_folder(&dos_folder(board, &path.parent()));
        let trace = Batch::parse(bytes).trace(at, &|_, _| None);
        for step in trace.steps.into_iter().chain(trace.board_starts) {
            let Command::Run { program, arguments, .. } = &step.command else { continue };
            if program_name(program) == "SF" && !arguments.iter().any(|argument| argument.contains('%')) {
                let started = find_program(board, &step.environment, program)
                    .and_then(|file| existing_path(board, &file));
                launches
                    .extend(started.map(|file| (file, step.environment.with_arguments(program, arguments))));
            }
        }
    }
    launches
}

fn mentions_sf(bytes: &[u8]) -> bool {
    bytes.split(|byte| !byte.is_ascii_alphanumeric()).any(|word| word.eq_ignore_ascii_case(b"SF"))
}
