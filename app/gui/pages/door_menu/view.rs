//! What the page shows, worked out once for each state of the board.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use doorwright_formats::Severity;

use super::door_tabs::shown_title;
use super::spitfire::SpitfireView;
use crate::board::{Board, BoardPath, Change, FileGroup, Refusal, Settings};
use crate::doctor::Finding;
use crate::doors::files::DoorFiles;
use crate::simulation::PreviewTarget;
use crate::software::{About, Door, DoorId, Node, Section, Start};

pub(in crate::gui::pages) struct MenuView {
    board: Board,
    pub about: &'static About,
    /// The node whose list is shown.
    pub node: Node,
    /// Whether it was chosen from several that share the list.
    pub is_chosen: bool,
    pub rows: Vec<Row>,
    pub unreadable: Option<Refusal>,
    pub sections: Vec<Section>,
    /// The folders that have a list. Nodes may share one.
    pub homes: Vec<BoardPath>,
    /// Whether every node's list has the same titles in the same order.
    pub nodes_agree: bool,
    pub(super) spitfire: Option<SpitfireView>,
}

pub(in crate::gui::pages) struct Row {
    pub door: Door,
    pub title: String,
    /// Its id in the saved list; `None` for a new door.
    pub was: Option<DoorId>,
    /// Only the rows in sight need them, and a list may have hundreds.
    facts: OnceLock<DoorFacts>,
}

pub(in crate::gui::pages) struct DoorFacts {
    pub runs: Option<String>,
    pub simulation: Option<PreviewTarget>,
    /// The lines that hold its commands.
    lines: Option<(BoardPath, RangeInclusive<usize>)>,
    /// Its configs and batch files, with the configs that it lacks, since a finding names those too.
    files: Vec<BoardPath>,
    /// The configs that are missing on the nodes that are shown, each with its node.
    pub lacks: Vec<(u8, String)>,
}

impl MenuView {
    /// Of the first home and its first node, unless the board has the ones that are asked for.
    pub fn of(board: &Board, home: Option<&BoardPath>, number: Option<u8>) -> Self {
        let (software, homes, nodes) = (board.software(), board.homes(), board.nodes());
        let first = homes.iter().find(|node| Some(&node.home) == home).or(homes.first()).cloned();
        let first = first.unwrap_or_else(|| Node::new(board, 1, BoardPath::root()));
        let chosen = nodes.iter().find(|node| node.home == first.home && Some(node.number) == number);
        let node = chosen.cloned().unwrap_or(first);
        let doors = software.doors(board, &node);
        let row = |door: &Door| Row {
            door: door.clone(),
            title: shown_title(board, door),
            was: None,
            facts: OnceLock::new(),
        };
        let mut rows: Vec<_> = doors.iter().flatten().map(row).collect();
        find_old_ids(board, &node, &mut rows);
        let titles = || rows.iter().map(|row| &row.door.title);
        let agrees = |other: &Node| {
            other.home == node.home || board.doors(other).iter().map(|door| &door.title).eq(titles())
        };
        Self {
            board: board.clone(),
            about: software.about(),
            is_chosen: chosen.is_some(),
            unreadable: doors.err(),
            sections: software.sections(board),
            homes: homes.iter().map(|node| node.home.clone()).collect(),
            nodes_agree: homes.iter().all(agrees),
            spitfire: SpitfireView::of(board, &node),
            node,
            rows,
        }
    }

    /// Works out every row's facts now, for a thread that has time.
    pub fn with_facts(self) -> Self {
        for row in &self.rows {
            self.facts(row);
        }
        self
    }

    pub fn facts<'a>(&self, row: &'a Row) -> &'a DoorFacts {
        row.facts.get_or_init(|| {
            let (board, door) = (&self.board, &row.door);
            let start = board.start(door, &self.node).ok();
            let lines = start.as_ref().and_then(|start| {
                let place = start.written_at.clone()?;
                // In a batch file, a label stands above the commands and a jump below them.
                let last = place.line + if start.is_in_batch_file { door.commands.len() + 1 } else { 0 };
                Some((place.file, place.line..=last))
            });
            let (mut files, mut lacks) = (Vec::new(), Vec::new());
            for node in board.nodes().iter().filter(|node| node.home == self.node.home) {
                let Some(own) = DoorFiles::of_door(board, &door.id, node.number) else { continue };
                let missing = own.missing_configs(board, node.number);
                let present = own.of_group(FileGroup::Config).chain(own.of_group(FileGroup::Batch));
                files.extend(present.map(|file| file.path.clone()));
                files.extend(missing.iter().map(|name| own.folder.join(name)));
                if !self.is_chosen || node.number == self.node.number {
                    lacks.extend(missing.into_iter().map(|name| (node.number, name)));
                }
            }
            DoorFacts {
                runs: start.as_ref().and_then(Start::what_it_runs),
                simulation: start.and_then(|start| PreviewTarget::of_steps(board, &start.trace.steps)),
                lines,
                files,
                lacks,
            }
        })
    }

    pub fn row_of(&self, door: &DoorId) -> Option<usize> {
        self.rows.iter().position(|row| row.door.id == *door)
    }

    pub fn section_of(&self, row: &Row) -> Option<&Section> {
        self.sections.iter().find(|section| Some(&section.id) == row.door.section.as_ref())
    }

    /// Whether a finding is about a door's line of the list, its commands or its own files.
    pub fn concerns(&self, row: &Row, finding: &Finding) -> bool {
        row.is_listed_at(finding)
            || self.is_in_commands(row, finding)
            || (finding.severity != Severity::Note && self.facts(row).files.contains(&finding.file))
    }

    pub fn is_in_commands(&self, row: &Row, finding: &Finding) -> bool {
        self.facts(row).lines.as_ref().is_some_and(|(file, lines)| {
            *file == finding.file && finding.line.is_some_and(|line| lines.contains(&line))
        })
    }
}

impl Row {
    pub fn is_listed_at(&self, finding: &Finding) -> bool {
        let place = self.door.listed_at.as_ref();
        place.is_some_and(|place| place.file == finding.file && Some(place.line) == finding.line)
    }

    /// Such as "B, Chess".
    pub fn name(&self) -> String {
        match &self.door.id {
            DoorId::Listed(id) => format!("{id}, {}", self.title),
            DoorId::Folder(_) => self.title.clone(),
        }
    }
}

/// Pairs doors with those of the saved list: by title, then renamed ones by their commands or id.
fn find_old_ids(board: &Board, node: &Node, rows: &mut [Row]) {
    let lists = rows.iter().filter_map(|row| Some(row.door.listed_at.clone()?.file));
    let files = lists.chain(node.batch_file.clone()).chain([Settings::path()]);
    let undone = files
        .filter(|file| board.is_unsaved(file))
        .fold(Change::default(), |change, file| change.set(&file, board.saved_bytes(&file).cloned()));
    let saved = board.with(&undone).unwrap_or_else(|_| board.clone());
    let same_commands = |new: &Door, old: &Door| !old.commands.is_empty() && old.commands == new.commands;
    type Likeness<'a> = &'a dyn Fn(&Door, &Door) -> bool;
    let likenesses: [Likeness; 4] = [
        &|new, old| new.title == old.title && same_commands(new, old),
        &|new, old| new.title == old.title,
        &same_commands,
        &|new, old| new.id == old.id,
    ];
    let mut unpaired = saved.doors(node);
    for is_alike in likenesses {
        for row in rows.iter_mut().filter(|row| row.was.is_none()) {
            row.was =
                unpaired.iter().position(|old| is_alike(&row.door, old)).map(|at| unpaired.remove(at).id);
        }
    }
}
