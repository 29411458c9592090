//! A kind for a door that nobody has described, made of what can be recognised in its configs.

use std::sync::Arc;

use doorwright_formats::door_config::{Recognised, Role, USUAL_COMMENTS, recognise_with_keywords};

use super::{ConfigFile, DoorConfigs};
use crate::board::door_kinds::{ConfigKind, DoorKind, NodeFacts, Setting, ValueType};
use crate::board::{Board, BoardPath, FileGroup};
use crate::doors::files::{self, DoorFile, DoorFiles};

const NAMES: [Role; 4] = [Role::BoardName, Role::SysopName, Role::SysopFirstName, Role::SysopLastName];
const HELP: &str = "Doorwright does not know this door, so it has guessed what this setting is for.";

pub(super) fn configs(board: &Board, door: &DoorFiles) -> DoorConfigs {
    // Where the commands name GAME2.CFG, GAME1.CFG is another node's, even if GAME2.CFG is missing.
    let family = |name: &str| name.to_ascii_uppercase().replace(|c: char| c.is_ascii_digit(), "");
    let arguments: Vec<_> =
        door.runs.iter().flat_map(|(_, given)| given).map(|given| family(given)).collect();
    let is_read = |file: &&DoorFile| {
        file.named || !arguments.iter().any(|argument| argument.ends_with(&family(&file.path.name())))
    };
    let mut paths: Vec<_> = door.of_group(FileGroup::Config).filter(is_read).collect();
    paths.sort_by_key(|file| !file.named);
    let (known, mut names) = (names_on(board), Vec::new());
    let describe = |file: &DoorFile| ConfigKind {
        file: Some(file.path.dos_name()),
        comments: USUAL_COMMENTS.map(str::to_owned).to_vec(),
        settings: values(board, &file.path, &known)
            .into_iter()
            .map(|found| setting(found, &mut names))
            .collect(),
        ..ConfigKind::default()
    };
    let configs = paths.iter().copied().map(describe).collect();
    let kind = Arc::new(DoorKind { name: door.folder.dos_name(), configs, ..DoorKind::default() });
    let file = |(index, file): (usize, &DoorFile)| ConfigFile {
        kind: kind.clone(),
        index,
        node: None,
        path: file.path.clone(),
    };
    DoorConfigs {
        files: paths.into_iter().enumerate().map(file).collect(),
        kind,
        folder: door.folder.clone(),
    }
}

/// The names that its software or any config gives the board and its sysop, so that a line with only a name can
/// be recognised.
fn names_on(board: &Board) -> Vec<(Role, String)> {
    let stated = super::nodes::with_names(board, NodeFacts::default());
    let mut names: Vec<_> = NAMES.into_iter().filter_map(|role| Some((role, stated.of(role)?))).collect();
    for (path, _) in board.files().filter(|(path, _)| FileGroup::by_name(path) == FileGroup::Config) {
        let labelled = files::values(board, path).into_iter().filter(|found| NAMES.contains(&found.role));
        names.extend(labelled.map(|found| (found.role, found.value)));
    }
    names
}

fn values(board: &Board, path: &BoardPath, names: &[(Role, String)]) -> Vec<Recognised> {
    board.bytes(path).map(|bytes| recognise_with_keywords(bytes, names)).unwrap_or_default()
}

/// `names` are those of the door's earlier settings: a second "path" is called "path-2".
fn setting(found: Recognised, names: &mut Vec<String>) -> Setting {
    let is_number = found.value.parse::<u32>().is_ok();
    let (name, label, value_type) = match found.role {
        Role::DropFolder => ("drop-folder", "Drop file folder", ValueType::Path),
        Role::DropPath => ("drop-path", "Drop file", ValueType::File),
        Role::DropFile => ("drop-file", "Drop file", ValueType::Text),
        Role::BoardName => ("board-name", "Board's name", ValueType::Text),
        Role::SysopName => ("sysop-name", "Sysop's name", ValueType::Text),
        Role::SysopFirstName => ("sysop-first-name", "Sysop's first name", ValueType::Text),
        Role::SysopLastName => ("sysop-last-name", "Sysop's last name", ValueType::Text),
        Role::ComPort => {
            ("com-port", "COM port", if is_number { ValueType::Number } else { ValueType::Text })
        }
        Role::Unknown => ("value", found.keyword.as_str(), ValueType::Text),
        _ if found.keyword.is_empty() => ("path", "Path", ValueType::Path),
        _ => ("path", found.keyword.as_str(), ValueType::Path),
    };
    let is_one_word = !found.keyword.is_empty() && !found.keyword.contains([' ', '\\', '=']);
    let name = if is_one_word { &found.keyword } else { name };
    let earlier = names.iter().filter(|earlier| earlier.eq_ignore_ascii_case(name)).count();
    names.push(name.to_owned());
    Setting {
        name: if earlier == 0 { name.to_owned() } else { format!("{name}-{}", earlier + 1) },
        label: label.to_owned(),
        help: HELP.to_owned(),
        value_type,
        role: Some(found.role),
        registered: NAMES.contains(&found.role),
        line: Some(found.line),
        found_at: Some(found.place),
        ..Setting::default()
    }
}
