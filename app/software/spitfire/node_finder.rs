//! Working out which nodes a board has: a folder for each, or one SF.BAT that is told the node.

use std::collections::BTreeSet;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Environment;
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::spitfire::menu::Menu;
use doorwright_formats::spitfire::settings::{NodeFile, SystemFile};
use doorwright_formats::spitfire::wiring::Wiring;

use super::main_batch::{MainBatch, at_spitfire, dos_folder, launches, spitfire_folder};
use super::spitfire_node::{SpitfireNode, confirmed_letters};
use crate::board::{Board, BoardPath, Program, Refusal};
use crate::software::{Node, existing_path, trace_autoexec};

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
        let Some(first) = nodes.get(index) else { continue };
        let mut further = home.further_numbers(board, first);
        further.retain(|number| nodes.iter().all(|own| own.node.number != *number));
        let further = further.into_iter().filter_map(|number| home.further_node(board, first, number));
        nodes.append(&mut further.collect());
    }
    nodes.sort_by_key(|own| own.node.number);
    nodes
}

/// The node that a folder would have if SPITFIRE ran there.
pub(super) fn lone_node(board: &Board, folder: &BoardPath) -> SpitfireNode {
    HomeFolder::read(board, folder.clone(), &trace_autoexec(board).environment, &[]).node(board, 1)
}

fn number_in_name(folder: &BoardPath) -> Option<u8> {
    let name = folder.name();
    name.strip_prefix(name.trim_end_matches(|c: char| c.is_ascii_digit()))?
        .parse()
        .ok()
        .filter(|node| *node > 0)
}

/// Each home folder's node number, by the best evidence that no other folder has taken.
fn number(homes: &[HomeFolder]) -> Vec<u8> {
    // The digits of a lone SF35 are more likely its version.
    let in_name =
        |home: &HomeFolder| number_in_name(&home.folder).filter(|number| homes.len() > 1 || *number < 10);
    type Evidence<'a> = &'a dyn Fn(&HomeFolder) -> Option<u8>;
    let evidence: [Evidence; 4] = [
        // A copied folder still states the number of the one that it was copied from.
        &|home| home.stated_number.filter(|number| in_name(home) == Some(*number)),
        &|home| home.stated_number,
        &in_name,
        &|home| home.main.number_given_to_trivia(),
    ];
    let (mut taken, mut numbers) = (BTreeSet::new(), vec![None; homes.len()]);
    for number_of in evidence {
        for (home, number) in homes.iter().zip(&mut numbers).filter(|(_, number)| number.is_none()) {
            *number = number_of(home).filter(|number| taken.insert(*number));
        }
    }
    numbers
        .into_iter()
        .filter_map(|number| number.or_else(|| (1..=u8::MAX).find(|free| taken.insert(*free))))
        .collect()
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
        let start_up = main.start_up(board, number);
        // Version 3.5 writes DOOR.SYS, and that of 1990 does not. A file that is left from a call settles it,
        // except for PCBOARD.SYS, which only a converter writes.
        let is_written = |kind: &Kind| match kind {
            Kind::SfDoors => true,
            Kind::PcBoard => false,
            _ => [number, 1].iter().any(|node| board.find(folder, &kind.file_name(*node)).is_some()),
        };
        let (drop_files, doubtful_drop_files) =
            [Kind::SfDoors, Kind::DoorSys, Kind::DorInfo, Kind::PcBoard].into_iter().partition(is_written);
        let node = Node {
            number,
            home: folder.clone(),
            drop_folder: Some(dos_folder.clone()),
            drop_files,
            doubtful_drop_files,
            com_port: file.com_port,
            environment: at_spitfire(&start_up).clone().in_folder(&dos_folder),
            variable: main.variable.clone(),
            batch_file: Some(main.path.clone()),
            work_folder: stated(file.work_folder).or(board.find(folder, "WORK")).or(Some(folder.clone())),
            display_folder: stated(file.display_folder).or_else(|| board.find(folder, "DISPLAY")),
        };
        SpitfireNode {
            node,
            folder: folder.clone(),
            menu_path,
            batch_path: main.path.clone(),
            menu,
            batch: main.batch.clone(),
            wiring,
            dos_folder,
            start_up,
        }
    }

    /// The numbers of the nodes that may run in this folder too.
    fn further_numbers(&self, board: &Board, first: &SpitfireNode) -> BTreeSet<u8> {
        let Some(variable) = &self.main.variable else { return BTreeSet::new() };
        let launched = self.main.launches.iter().filter_map(|at| self.main.number_from(board, at));
        let counted = 1..=system_file(board, &first.node).nodes.unwrap_or(0);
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
        let mut further = self.node(board, number);
        further.node.com_port = None;
        let is_served = self.main.number_in(&further.start_up) == Some(number);
        (is_served && spitfire_folder(&further.start_up) == spitfire_folder(&first.start_up))
            .then_some(further)
    }
}

fn node_file(board: &Board, folder: &BoardPath) -> NodeFile {
    board.bytes(&board.path_for(folder, "SFNODE.DAT")).map(|bytes| NodeFile::parse(bytes)).unwrap_or_default()
}

pub(super) fn system_file(board: &Board, node: &Node) -> SystemFile {
    let path = board.path_for(node.work_folder.as_ref().unwrap_or(&node.home), "SFSYSTEM.DAT");
    board.bytes(&path).map(|bytes| SystemFile::parse(bytes)).unwrap_or_default()
}
