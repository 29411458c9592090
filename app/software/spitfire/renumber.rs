//! Rewriting one node's commands and settings for another node.

use doorwright_formats::dos::batch::program_name;

use super::SpitfireNode;
use crate::board::{Board, BoardPath, FileGroup};

/// The files that SPITFIRE and its converters write into each node's own folder.
const DROP_FILES: [&str; 7] =
    ["SFDOORS.DAT", "DOOR.SYS", "DORINFO", "PCBOARD.SYS", "SFMAIN.DAT", "SFMESS.DAT", "SFFILE.DAT"];
/// What stands right before a node's number in a command.
const NODE_PREFIXES: [&str; 5] = ["/N", "-N", "/N:", "NODE", "NODE="];
/// Commands whose first argument is the node.
const TAKE_NODE: [&str; 3] = ["TRIVIA", "BSTRIV", "START"];

pub struct Renumbering {
    /// The two nodes' DOS folders, in capitals.
    pub folders: [String; 2],
    pub numbers: [u8; 2],
}

impl Renumbering {
    pub fn between(from: &SpitfireNode, to: &SpitfireNode) -> Self {
        let nodes = [from, to];
        Self {
            folders: nodes.map(|node| node.dos_folder.to_string()),
            numbers: nodes.map(|node| node.number),
        }
    }

    /// A line with the other node's folder, drop file and number.
    pub fn line(&self, line: &str) -> String {
        let [old, new] = self.numbers.map(|number| number.to_string());
        let mut previous = "";
        let words = line.split(' ').map(|word| {
            let takes_node =
                TAKE_NODE.contains(&program_name(std::mem::replace(&mut previous, word)).as_str());
            let is_prefix = |start: &&str| {
                NODE_PREFIXES.iter().any(|prefix| start.to_ascii_uppercase().ends_with(prefix))
            };
            match word.strip_suffix(&old).filter(|start| is_prefix(start) || (takes_node && start.is_empty()))
            {
                Some(start) if !start.contains('\\') => format!("{start}{new}"),
                _ => self.path(word).unwrap_or_else(|| word.to_owned()),
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// A door's command, which also gets the other node's config: NODE2.CFG, or GAME2.CFG if the board has one.
    pub fn command(&self, board: &Board, line: &str) -> String {
        let line = self.line(line);
        let words = line.split(' ').map(|word| self.config(board, word).unwrap_or_else(|| word.to_owned()));
        words.collect::<Vec<_>>().join(" ")
    }

    fn config(&self, board: &Board, word: &str) -> Option<String> {
        let [old, new] = self.numbers;
        let (stem, extension) = word.rsplit_once('.')?;
        let start = stem
            .strip_suffix(&old.to_string())
            .filter(|start| !start.ends_with(|c: char| c.is_ascii_digit()))?;
        let renamed = format!("{start}{new}.{extension}");
        let name = renamed.rsplit('\\').next()?.to_ascii_uppercase();
        let is_a_nodes =
            || name.starts_with("NODE") || board.files().any(|(path, _)| path.dos_name() == name);
        (FileGroup::by_name(&BoardPath::new(&name)) == FileGroup::Config && is_a_nodes()).then_some(renamed)
    }

    /// A word that names the node's own folder, or a drop file in it.
    fn path(&self, word: &str) -> Option<String> {
        let [here, there] = self.folders.each_ref().map(String::as_str);
        let capitals = word.to_ascii_uppercase();
        let (here_on_drive, there_on_drive) = (here.get(2..).filter(|_| here != there)?, there.get(2..)?);
        if let Some(start) = capitals.strip_suffix(here_on_drive).filter(|start| ["", "CD"].contains(start)) {
            return Some(format!("{}{there_on_drive}", word.get(..start.len())?));
        }
        let (start, rest) = capitals.split_once(here)?;
        let is_drop_file =
            |file: &str| file.is_empty() || DROP_FILES.iter().any(|name| file.starts_with(name));
        let is_own = rest.is_empty() || rest.strip_prefix('\\').is_some_and(is_drop_file);
        let rest = word.get(start.len() + here.len()..)?;
        is_own.then_some(format!("{}{there}{rest}", word.get(..start.len())?))
    }
}
