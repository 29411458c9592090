//! Paths in the configs that a door's commands name. A door of a known kind has its settings checked instead.

use doorwright_formats::door_config::Role;
use doorwright_formats::{DosPath, Severity};

use super::drop_files::{other_owner, wrong_node_message};
use super::unique_findings::UniqueFindings;
use crate::board::{Board, FileGroup, Located};
use crate::doctor::Finding;
use crate::doors::configs::missing_folder_message;
use crate::doors::files::{self, DoorFiles};
use crate::software::Node;

pub(super) fn examine(
    board: &Board,
    nodes: &[Node],
    node: &Node,
    door: &DoorFiles,
    report: &mut UniqueFindings,
) {
    for file in door.of_group(FileGroup::Config).filter(|file| file.named) {
        for value in files::values(board, &file.path) {
            let Some(path) = value.value.trim().parse().ok().filter(DosPath::is_rooted) else { continue };
            let finding =
                |rule, message| Finding::new(Severity::Warning, rule, &file.path, message).at(value.line);
            let is_drop_path = matches!(value.role, Role::DropFolder | Role::DropPath);
            if let Some(owner) = other_owner(nodes, node, &path).filter(|_| is_drop_path) {
                report.extend([finding("node-reads-other", wrong_node_message(node, owner, &path))]);
            }
            // The door may be about to write the last name, so only the folder above it has to exist.
            let is_folder = value.value.trim().ends_with('\\')
                || matches!(value.role, Role::DropFolder | Role::DoorFolder)
                || (path.names().len() == 1 && !value.value.contains('.'));
            let folder = if is_folder { path } else { path.parent() };
            if door.kind.is_none() && matches!(board.locate(&folder), Located::Missing(_)) {
                let message = missing_folder_message(&folder, Some(value.role));
                report
                    .add_about(&format!("{} {folder}", file.path), finding("config-folder-missing", message));
            }
        }
    }
}
