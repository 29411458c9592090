//! Repairs of the commands in a door's own entry, which all nodes share. Only its package knows how they are written.

use doorwright_formats::DosPath;
use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Command, Step};
use doorwright_formats::dos::drop_file::is_drop_file_name;

use super::candidates::{RepairCandidates, replace_word};
use super::{HAS_CHANGED, LineEdit, Repair};
use crate::board::door_kinds::DROP_FOLDER;
use crate::board::{Board, Change, Refusal};
use crate::dosbox::FileRequest;
use crate::software::{Door, DoorEdit, DoorId, Scope};

impl RepairCandidates<'_> {
    /// The door, if its commands are its entry's and not part of a node's batch file.
    pub(super) fn entry(&self) -> Option<Door> {
        let node = self.node.as_ref().filter(|node| node.batch_file.is_none())?;
        self.board.door(&self.door.name, node).ok().filter(|door| door.listed_at.is_some())
    }

    pub(super) fn edit_entry(
        &self,
        what: String,
        step: &Step,
        rewrite: impl FnOnce(&str) -> Option<Vec<String>>,
    ) -> Option<Repair> {
        let door = self.entry()?;
        let old = door.commands.get(step.line.checked_sub(1)?)?.clone();
        // The package may have put a command of its own around the entry's.
        let is_that_step = match (Command::of_line(&old), &step.command) {
            (Command::Run { program, .. }, Command::Run { program: ran, .. }) => program == *ran,
            (written, ran) => written == *ran,
        };
        let new = rewrite(&old).filter(|new| is_that_step && new.as_slice() != std::slice::from_ref(&old))?;
        let new =
            new.into_iter().map(|line| if line == old { line } else { self.for_any_node(&line) }).collect();
        let edit = LineEdit {
            file: door.listed_at?.file,
            door: Some(door.id.to_string()),
            line: step.line,
            old,
            new,
        };
        Some(Repair { steps: vec![what], edits: vec![edit], ..Repair::default() })
    }

    /// A line with a placeholder wherever it names this node's own folder, or a drop file in it.
    fn for_any_node(&self, line: &str) -> String {
        let own = self.node.as_ref().and_then(|node| self.board.node(node.number).ok()?.drop_folder);
        let general = |word: &str| {
            let written = Argument::parse(word).path;
            let (path, own): (DosPath, _) = (written.parse().ok()?, own.as_ref()?);
            let name = path.names().last().filter(|name| is_drop_file_name(name) && path.parent() == *own);
            let placeholder = match name {
                Some(name) => format!(r"{DROP_FOLDER}\{name}"),
                None if path != *own => return None,
                None => format!("{DROP_FOLDER}{}", if written.ends_with('\\') { "\\" } else { "" }),
            };
            Some(word.replace(written, &placeholder))
        };
        line.split(' ')
            .map(|word| general(word).unwrap_or_else(|| word.to_owned()))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Makes the argument that led to `miss` lead to the same name in `folder`.
    pub(super) fn point_entry_at(&self, miss: &FileRequest, folder: &DosPath) -> Option<Repair> {
        self.own_runs().find_map(|(step, arguments)| {
            arguments.iter().find_map(|word| {
                let written = Argument::parse(word).path;
                let right = match miss.folder.join(&written.parse().ok()?) {
                    path if path == miss.path => folder.join(&miss.name().parse().ok()?).to_string(),
                    path if path == miss.path.parent() && path != miss.folder => {
                        let folder = folder.to_string();
                        if written.ends_with('\\') && !folder.ends_with('\\') {
                            folder + "\\"
                        } else {
                            folder
                        }
                    }
                    _ => return None,
                };
                let what = "correct the path in its commands".to_owned();
                self.edit_entry(what, step, |line| Some(vec![replace_word(line, written, &right)?]))
            })
        })
    }
}

/// The change that `edit` makes to the commands of `door`.
pub(super) fn change(board: &Board, door: &str, edit: &LineEdit) -> Result<Change, Refusal> {
    let (door, nodes) = (DoorId::Listed(door.to_owned()), board.nodes());
    let has_changed = || Refusal::at(&edit.file, HAS_CHANGED);
    let (node, index) = (nodes.first().ok_or_else(has_changed)?, edit.line.saturating_sub(1));
    let mut commands = board.door(&door, node)?.commands;
    if commands.get(index) != Some(&edit.old) {
        return Err(has_changed());
    }
    commands.splice(index..=index, edit.new.iter().cloned());
    let edit = DoorEdit::Commands { door, commands, errorlevel: None };
    board.software().edit(board, node, &edit, Scope::default()).map_err(|declined| declined.reason)
}
