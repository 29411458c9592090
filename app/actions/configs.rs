//! What can be done to any door config that holds one setting a line and has a copy for each node.

use std::fmt::Debug;
use std::hash::Hash;

use doorwright_formats::{Invalid, Problem};

use crate::board::{Board, BoardPath, Change, Install, Program, Refusal};

/// A kind of config. Implementing this gives it the actions below, its form and its doctor's rule.
pub trait Config: Sized + 'static {
    type Setting: Copy + Eq + Hash + Debug + Send + Sync + 'static;

    const PROGRAM: Program;
    const LAST_NODE: u8;
    const SETTINGS: &'static [Self::Setting];
    /// The path that leads to the drop file, which each node needs for itself.
    const DROP_PATH: Self::Setting;

    fn parse(bytes: &[u8]) -> Self;
    fn to_bytes(&self) -> Vec<u8>;
    fn get(&self, setting: Self::Setting) -> String;
    fn set(&mut self, setting: Self::Setting, value: &str) -> Result<(), Invalid>;
    fn problems(&self) -> Vec<Problem>;
    fn repair(&mut self, problem: &Problem) -> Option<String>;

    /// A first config, with what the rest of the board tells about its values.
    fn first(board: &Board, folder: &BoardPath) -> Self;
    fn file_name(node: Option<u8>) -> String;
    /// The command that starts the door on a node's config.
    fn command(node: Option<u8>) -> String;
    fn line(setting: Self::Setting) -> usize;
    fn label(setting: Self::Setting) -> &'static str;
}

pub fn read<C: Config>(board: &Board, path: &BoardPath) -> Result<C, Refusal> {
    board.read(path).map(|bytes| C::parse(bytes))
}

/// Each of a folder's configs that can be read, with its node and path.
pub fn read_all<C: Config>(board: &Board, folder: &BoardPath) -> Vec<(Option<u8>, BoardPath, C)> {
    let configs = board.install(C::PROGRAM, folder.clone()).configs.into_iter();
    configs.filter_map(|(node, path)| read(board, &path).ok().map(|config| (node, path, config))).collect()
}

/// The first config that the board has of this kind.
pub fn any<C: Config>(board: &Board) -> Option<C> {
    let mut paths = board.installs(C::PROGRAM).into_iter().flat_map(|install| install.configs);
    paths.find_map(|(_, path)| read(board, &path).ok())
}

pub fn node_name(node: Option<u8>) -> String {
    node.map_or_else(|| "Single node".to_owned(), |node| format!("Node {node}"))
}

/// Changes one setting of one node.
pub fn set<C: Config>(
    board: &Board,
    path: &BoardPath,
    setting: C::Setting,
    value: &str,
) -> Result<Change, Refusal> {
    let mut config = read::<C>(board, path)?;
    config.set(setting, value)?;
    Ok(Change::new(format!("Changed \"{}\" in {}", C::label(setting), path.name()))
        .write(path, config.to_bytes()))
}

/// Gives one node's value of a setting to every other node of its folder.
pub fn share<C: Config>(board: &Board, path: &BoardPath, setting: C::Setting) -> Result<Change, Refusal> {
    let value = read::<C>(board, path)?.get(setting);
    let change = Change::new(format!("Gave every node the same \"{}\"", C::label(setting)));
    board.install(C::PROGRAM, path.parent()).configs.iter().try_fold(change, |change, (_, other)| {
        Ok(change.and(
            set::<C>(board, other, setting, &value).map_err(|reason| Refusal::at(other.name(), reason))?,
        ))
    })
}

/// The repair for one of a config's problems, where only one makes sense. It is named as a command.
pub fn repair<C: Config>(board: &Board, path: &BoardPath, problem: &Problem) -> Option<(String, Change)> {
    let mut config = read::<C>(board, path).ok()?;
    let name = config.repair(problem)?;
    let place = problem.line.map(|line| format!(" line {line}")).unwrap_or_default();
    Some((name, Change::new(format!("Repaired {}{place}", path.name())).write(path, config.to_bytes())))
}

/// Creates the config of a single-node door in a folder that has none.
pub fn create<C: Config>(board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
    let path = board.path_for(folder, &C::file_name(None));
    if board.exists(&path) {
        return Err(Refusal::at(&path, "The file is already there."));
    }
    Ok(Change::new(format!("Created {}", board.display_path(&path)))
        .write(&path, C::first(board, folder).to_bytes()))
}

/// The node that [`add_node`] would add. An unnumbered config alone counts as node 1.
pub fn next_node<C: Config>(install: &Install) -> Option<u8> {
    let has = |node| install.configs.iter().any(|(number, _)| *number == Some(node));
    let only_single = matches!(install.configs.as_slice(), [(None, _)]);
    (if only_single { 2 } else { 1 }..=C::LAST_NODE).find(|&node| !has(node))
}

/// Adds the lowest free node, as a copy of the last with a drop path of its own.
pub fn add_node<C: Config>(board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
    let install = board.install(C::PROGRAM, folder.clone());
    let full = || Refusal::new(format!("{} runs on at most {} nodes.", C::PROGRAM.name(), C::LAST_NODE));
    let node = next_node::<C>(&install).ok_or_else(full)?;
    let (model_node, model_path) = install
        .configs
        .last()
        .ok_or_else(|| Refusal::new("Create the door's first config before adding a node."))?;
    let mut config = read::<C>(board, model_path)?;
    let mut change = Change::new(format!("Added node {node}"));
    if model_node.is_none() {
        // The unnumbered config stays: a running batch file may still start the door on it.
        change = change.write(&board.path_for(folder, &C::file_name(Some(1))), config.to_bytes()).warn(format!(
            "{} is now node 1's config. Change \"{}\" to \"{}\" where node 1 starts the door, then remove {}.",
            C::file_name(Some(1)),
            C::command(None),
            C::command(Some(1)),
            C::file_name(None),
        ));
    }
    if let Some(own) = own_drop_path(board, &config.get(C::DROP_PATH), model_node.unwrap_or(1), node) {
        config.set(C::DROP_PATH, &own)?;
    }
    let path = board.path_for(folder, &C::file_name(Some(node)));
    Ok(change.write(&path, config.to_bytes()).warn(format!(
        "Node {node} must start the door with \"{}\". Check that line 1 of {}, {}, leads to its own drop file.",
        C::command(Some(node)),
        path.name(),
        config.get(C::DROP_PATH).trim(),
    )))
}

/// Deletes a node's config, unless it is the only one.
pub fn remove_node<C: Config>(board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
    let configs = board.install(C::PROGRAM, path.parent()).configs;
    let (node, _) = configs
        .iter()
        .find(|(_, config)| config == path)
        .ok_or_else(|| Refusal::at(path, "The file is not there."))?;
    if configs.len() == 1 {
        return Err(Refusal::at(
            path.name(),
            "This is the door's only config, and it cannot start without one.",
        ));
    }
    let warning = format!(
        "Without {}, any batch file that still runs \"{}\" will fail.",
        path.name(),
        C::command(*node)
    );
    Ok(Change::new(format!("Removed {}", path.name())).delete(path).warn(warning))
}

/// A model node's drop path as it would be for another: renumbered, or in that node's SPITFIRE folder.
fn own_drop_path(board: &Board, model: &str, model_node: u8, node: u8) -> Option<String> {
    let model = model.trim().to_ascii_uppercase();
    let (folder, last) = match model.rsplit_once('\\') {
        Some((folder, last)) if last.is_empty() || last.contains('.') => (folder, format!("\\{last}")),
        _ => (model.as_str(), String::new()),
    };
    let stem = folder
        .strip_suffix(&model_node.to_string())
        .filter(|stem| !stem.ends_with(|c: char| c.is_ascii_digit()));
    let in_its_home = || {
        let homes = spitfire_homes(board);
        homes.get(usize::from(node) - 1).filter(|_| homes.contains(&folder.to_owned())).cloned()
    };
    let own = stem.map(|stem| format!("{stem}{node}")).or_else(in_its_home)?;
    Some(own + &last)
}

/// The DOS path of each node's SPITFIRE folder, in order.
pub(super) fn spitfire_homes(board: &Board) -> Vec<String> {
    let homes = board.installs(Program::Spitfire);
    homes.iter().filter_map(|home| board.dos_path(&home.folder)).map(|path| path.to_string()).collect()
}

/// Fills in the values that are known, leaving the default for any that this door would refuse.
pub(super) fn with_known<C: Config, const N: usize>(
    mut config: C,
    known: [(C::Setting, Option<String>); N],
) -> C {
    for (setting, value) in known {
        if let Some(value) = value.filter(|value| !value.trim().is_empty()) {
            config.set(setting, value.trim()).ok();
        }
    }
    config
}

#[cfg(test)]
mod tests {
    use doorwright_formats::guppy_config::{self, GuppyConfig};
    use doorwright_formats::trivia_config::{Setting, TriviaConfig};

    use super::*;

    fn board_with(name: &str, drop_folder: &str) -> Board {
        let config =
            TriviaConfig::new(&[(Setting::DropFolder, drop_folder), (Setting::SysopName, "Sample Sysop")]);
        let menu = || b"Trivia,10\r\n".to_vec();
        Board::from_files(&[
            (name, config.unwrap().to_bytes()),
            ("SF/SFDOOR.MNU", menu()),
            ("SFB/SFDOOR.MNU", menu()),
        ])
    }

    fn with_node(board: &Board) -> Board {
        board.with(&add_node::<TriviaConfig>(board, &BoardPath::new("T")).unwrap()).unwrap()
    }

    fn drop_folders(board: &Board) -> Vec<String> {
        let nodes = read_all::<TriviaConfig>(board, &BoardPath::new("T"));
        nodes
            .iter()
            .map(|(_, path, config)| format!("{} {}", path.name(), config.get(Setting::DropFolder)))
            .collect()
    }

    #[test]
    fn a_single_node_becomes_two_and_keeps_the_config_that_running_batch_files_use() {
        let board = with_node(&board_with("T/BSTRIV.CFG", r"C:\SF\"));
        assert_eq!(
            drop_folders(&board),
            [r"BSTRIV.CFG C:\SF\", r"BSTRIV1.CFG C:\SF\", r"BSTRIV2.CFG C:\SFB\"]
        );
    }

    #[test]
    fn new_nodes_follow_a_numbered_folder_up_to_the_fourth() {
        let board = with_node(&with_node(&with_node(&board_with("T/BSTRIV1.CFG", r"C:\SF\NODE1\"))));
        assert_eq!(drop_folders(&board)[3], r"BSTRIV4.CFG C:\SF\NODE4\");
        assert!(add_node::<TriviaConfig>(&board, &BoardPath::new("T")).is_err());
    }

    #[test]
    fn any_config_but_the_last_can_be_removed() {
        let board = with_node(&board_with("T/BSTRIV1.CFG", r"C:\SF\"));
        let board = board
            .with(&remove_node::<TriviaConfig>(&board, &BoardPath::new("T/BSTRIV1.CFG")).unwrap())
            .unwrap();
        assert_eq!(drop_folders(&board), [r"BSTRIV2.CFG C:\SFB\"]);
        assert!(remove_node::<TriviaConfig>(&board, &BoardPath::new("T/BSTRIV2.CFG")).is_err());
    }

    #[test]
    fn a_created_config_takes_its_names_from_the_other_door() {
        let board = board_with("T/BSTRIV.CFG", r"C:\SF\");
        let board = board.with(&create::<GuppyConfig>(&board, &BoardPath::new("SG")).unwrap()).unwrap();
        let file = board.bytes(&BoardPath::new("SG/SUPERG.CFG")).unwrap();
        assert_eq!(**file, b"C:\\SG\\PCBOARD.SYS\r\nMy BBS\r\nSample\r\nSysop\r\n100000\r\n0\r\n");
    }

    #[test]
    fn allowing_ties_spells_out_a_blank_break_the_bank() {
        let (path, board) =
            (BoardPath::new("SUPERG.CFG"), Board::from_files(&[("SUPERG.CFG", "PCBOARD.SYS\nA\nB\nC\n")]));
        let change = set::<GuppyConfig>(&board, &path, guppy_config::Setting::Ties, "1").unwrap();
        assert_eq!(
            **board.with(&change).unwrap().bytes(&path).unwrap(),
            b"PCBOARD.SYS\nA\nB\nC\n100000\n1\n"
        );
    }
}
