//! Nodes that read or overwrite each other's drop files.

use std::collections::HashMap;

use doorwright_formats::door_config::is_drop_file_name;
use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::Command;
use doorwright_formats::{DosPath, Severity};

use super::commands::BatchLine;
use crate::doctor::Finding;
use crate::doors::one_caller;
use crate::software::Node;

pub(in crate::doctor) const HARM: &str = "two callers at once can each get the other's game";

/// The other node that `path` belongs to, as its home folder or one of its drop files.
pub(super) fn other_owner<'a>(nodes: &'a [Node], own: &Node, path: &DosPath) -> Option<&'a Node> {
    let is_drop_file = is_drop_file_name(path.name());
    let folder = Some(if is_drop_file { path.parent() } else { path.clone() });
    let owner = nodes.iter().find(|node| node.drop_folder == folder).filter(|_| own.drop_folder != folder)?;
    // A bare folder may be meant for the files that all nodes share.
    (is_drop_file || own.work_folder.as_ref() != Some(&owner.home)).then_some(owner)
}

pub(super) fn wrong_node_message(own: &Node, owner: &Node, path: &DosPath) -> String {
    format!(
        "On node {} the door reads {}, which belongs to node {}, so it will get the wrong caller's name. \
         Node {0}'s drop files are in {}.",
        own.number,
        path.in_capitals(),
        owner.number,
        own.drop_folder.as_ref().map(DosPath::to_string).unwrap_or_default()
    )
}

pub(super) fn read_from_another_node(line: &BatchLine<'_>) -> Option<Finding> {
    let words = match (&line.step.command, line.copy()) {
        _ if !line.purpose.is_for_a_caller() || line.step.conditional || line.step.starts_batch => {
            return None;
        }
        (_, Some((source, _))) => vec![source],
        (Command::Run { arguments, .. }, _) => {
            arguments.iter().filter_map(|word| Argument::rooted_path(word)).collect()
        }
        _ => return None,
    };
    let paths: Vec<_> = words.into_iter().filter_map(|word| line.step.environment.resolve(word)).collect();
    let (path, owner) =
        paths.iter().find_map(|path| Some((path, other_owner(line.nodes, line.home, path)?)))?;
    Some(line.finding(Severity::Warning, "node-reads-other", wrong_node_message(line.home, owner, path)))
}

/// The first node that copies a drop file to each place.
#[derive(Default)]
pub(super) struct DropFileCopies(HashMap<DosPath, (u8, Option<DosPath>)>);

impl DropFileCopies {
    /// Takes note of a line, and reports it with its target if another node copies a drop file there too.
    pub fn clash(&mut self, line: &BatchLine<'_>) -> Option<(String, Finding)> {
        // A condition in front is usually the flag that keeps a second caller out.
        let (source, target) =
            line.copy().filter(|_| line.purpose.is_for_a_caller() && !line.step.conditional)?;
        let (source, target) =
            (line.step.environment.resolve(source)?, line.step.environment.resolve(target)?);
        let name = source.names().last().filter(|name| is_drop_file_name(name))?;
        let is_file = target.name().contains('.');
        let target = if is_file { target } else { target.join(&name.parse().ok()?) }.in_capitals();
        let (first, its_home) =
            self.0.entry(target.clone()).or_insert((line.home.number, line.home.drop_folder.clone()));
        if *its_home == line.home.drop_folder || line.is_behind_a_flag() || line.is_called_for_one_caller() {
            return None;
        }
        let message = format!(
            "Nodes {first} and {} both copy their drop file to {target}, so {HARM}. Give each node its own copy, or let \
             only one caller in at a time.",
            line.home.number
        );
        Some((target.to_string(), line.finding(Severity::Warning, "nodes-share-drop-file", message)))
    }
}

impl BatchLine<'_> {
    /// Whether it runs between the lines of a ONEUSER.BAT.
    fn is_called_for_one_caller(&self) -> bool {
        [self.earlier, self.later].iter().all(|steps| {
            steps.iter().flat_map(|step| &step.file).any(|file| one_caller::is_its_file(&file.to_string()))
        })
    }

    /// Whether an `IF EXIST ... GOTO` stands between the block's label and this line.
    fn is_behind_a_flag(&self) -> bool {
        let above = (1..self.step.line).rev().filter_map(|number| self.batch.line(number));
        let is_label =
            |text: &str| text.trim_start().starts_with(':') && !text.trim_start().starts_with("::");
        let mut block = above.take_while(|text| !is_label(text)).map(str::to_ascii_uppercase);
        block.any(|text| text.contains("IF EXIST") && text.contains("GOTO"))
    }
}
