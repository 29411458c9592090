//! What the page shows, worked out once for each state of the board.

use std::ops::RangeInclusive;

use doorwright_formats::Severity;
use doorwright_formats::dos::batch::{Batch, Block, Wiring};
use doorwright_formats::spitfire::menu::{Access, Door, Letter, Menu};

use crate::board::{Board, BoardPath, FileGroup};
use crate::doctor::Finding;
use crate::doors::files::DoorFiles;
use crate::software::spitfire::{self, CrossedDoor, SpitfireNode};

pub(in crate::gui::pages) struct MenuView {
    pub home: SpitfireNode,
    pub rows: Vec<Row>,
    pub crossed: Vec<CrossedDoor>,
    /// Every node's number.
    pub nodes: Vec<u8>,
    /// The one that is shown, of several that share the folder.
    pub node: Option<u8>,
    /// The folders that have a menu. Nodes may share one.
    pub homes: Vec<BoardPath>,
    /// Whether every node's menu has the same titles in the same order.
    pub nodes_agree: bool,
}

pub(in crate::gui::pages) struct Row {
    pub door: Door,
    /// Its configs and batch files.
    files: Vec<BoardPath>,
    /// Its letter in the saved menu; `None` for a new door.
    pub was: Option<Letter>,
    pub rule_when_open: Option<Access>,
    pub block: Option<Block>,
    pub errorlevel: Option<u8>,
    pub program: Option<String>,
    /// Whether it has no block, and its errorlevel starts another door.
    pub starts_another: bool,
    /// The configs that are missing on the nodes that are shown, each with its node.
    pub lacks: Vec<(u8, String)>,
}

impl MenuView {
    pub fn of(board: &Board, folder: &BoardPath, node: Option<u8>) -> Self {
        let nodes = SpitfireNode::all(board);
        let in_folder = || nodes.iter().filter(|other| other.folder == *folder);
        let chosen = in_folder().find(|other| Some(other.number) == node);
        let home = chosen.cloned().unwrap_or_else(|| SpitfireNode::read(board, folder));
        let shown = chosen.map_or_else(|| in_folder().collect(), |chosen| vec![chosen]);
        let wiring = home.wiring.as_ref().ok();
        let row = |door: &Door| Row {
            door: door.clone(),
            files: own_files(board, &home, door.letter),
            was: None,
            lacks: shown.iter().flat_map(|node| missing_configs(board, node, door.letter)).collect(),
            rule_when_open: home.rule_when_open(board, door),
            block: wiring.and_then(|wiring| wiring.block(door.letter)),
            errorlevel: wiring.and_then(|wiring| wiring.errorlevel(door.letter)),
            program: home.main_program(board, door.letter),
            starts_another: wiring.is_some_and(|wiring| {
                wiring.block(door.letter).is_none() && wiring.starts_another_door(door.letter)
            }),
        };
        let mut rows: Vec<_> = home.menu.doors().iter().map(row).collect();
        find_old_letters(board, &home, &mut rows);
        let all = SpitfireNode::homes(board);
        Self {
            crossed: spitfire::crossed(board, &home),
            nodes: nodes.iter().map(|node| node.number).collect(),
            node: chosen.map(|node| node.number),
            homes: all.iter().map(|home| home.folder.clone()).collect(),
            nodes_agree: all.iter().all(|other| other.titles() == home.titles()),
            home,
            rows,
        }
    }

    pub fn is_guessed(&self) -> bool {
        self.home.wiring.as_ref().is_ok_and(|wiring| wiring.proposal().is_some())
    }

    /// Whether a finding is about a door's line of the menu, its block or its own files.
    pub fn concerns(&self, row: &Row, finding: &Finding) -> bool {
        let in_block = |line| row.lines().is_some_and(|lines| lines.contains(&line));
        (finding.file == self.home.menu_path && finding.line == Some(row.door.line))
            || (finding.file == self.home.batch_path && finding.line.is_some_and(in_block))
            || (row.files.contains(&finding.file) && finding.severity != Severity::Note)
    }
}

impl Row {
    /// Its label, its commands and the jump after them.
    fn lines(&self) -> Option<RangeInclusive<usize>> {
        self.block.as_ref().map(|block| block.line..=block.line + block.commands.len() + 1)
    }
}

/// With the configs that it lacks, since a finding names those too.
fn own_files(board: &Board, node: &SpitfireNode, letter: Letter) -> Vec<BoardPath> {
    let Some(door) = DoorFiles::of_door(board, &letter.into(), node.number) else { return Vec::new() };
    let nodes = node.sharing_batch(board);
    let missing = nodes.iter().flat_map(|node| door.missing_configs(board, node.number));
    let present = door.of_group(FileGroup::Config).chain(door.of_group(FileGroup::Batch));
    present.map(|file| file.path.clone()).chain(missing.map(|name| door.folder.join(&name))).collect()
}

fn missing_configs(board: &Board, node: &SpitfireNode, letter: Letter) -> Vec<(u8, String)> {
    let door = DoorFiles::of_door(board, &letter.into(), node.number);
    let names = door.map(|door| door.missing_configs(board, node.number)).unwrap_or_default();
    names.into_iter().map(|name| (node.number, name)).collect()
}

type Likeness<'a> = &'a dyn Fn(&Row, &Door) -> bool;

/// Pairs doors with those of the saved menu: by title, then renamed ones by their commands or place.
fn find_old_letters(board: &Board, home: &SpitfireNode, rows: &mut [Row]) {
    let menu = board.saved_bytes(&home.menu_path).map(|bytes| Menu::parse(bytes)).unwrap_or_default();
    let batch = board.saved_bytes(&home.batch_path).map(|bytes| Batch::parse(bytes)).unwrap_or_default();
    let levels = rows.iter().filter_map(|row| Some((row.door.letter, row.errorlevel?))).collect();
    let wiring = Wiring::read(&batch, &menu, &levels).ok();
    let same_commands = |row: &Row, old: &Door| {
        let old = wiring.as_ref().and_then(|wiring| wiring.block(old.letter));
        old.zip(row.block.as_ref()).is_some_and(|(old, new)| old.commands == new.commands)
    };
    let likenesses: [Likeness<'_>; 4] = [
        &|row, old| row.door.title == old.title && same_commands(row, old),
        &|row, old| row.door.title == old.title,
        &same_commands,
        &|row, old| row.door.letter == old.letter,
    ];
    let mut unpaired: Vec<_> = menu.doors().iter().collect();
    for is_alike in likenesses {
        for row in rows.iter_mut().filter(|row| row.was.is_none()) {
            row.was = unpaired.iter().position(|old| is_alike(row, old)).map(|at| unpaired.remove(at).letter);
        }
    }
}
