//! Rewriting one node's commands and settings for another node.

use doorwright_formats::door_config::is_drop_file_name;
use doorwright_formats::dos::batch::program_name;
use doorwright_formats::spitfire::wiring::is_node_name;

use super::SpitfireNode;
use crate::board::{Board, BoardPath, FileGroup};

/// What SPITFIRE writes into each node's own folder besides the usual drop files.
const MENU_DROP_FILES: [&str; 3] = ["SFMAIN.DAT", "SFMESS.DAT", "SFFILE.DAT"];
/// What stands right before a node's number in a command.
const NODE_PREFIXES: [&str; 6] = ["/N", "-N", "/N:", "/N=", "NODE", "NODE:"];
/// Commands whose first argument is the node.
const TAKE_NODE: [&str; 3] = ["TRIVIA", "BSTRIV", "START"];

pub struct Renumbering {
    /// The two nodes' DOS folders, in capitals.
    pub folders: [String; 2],
    pub numbers: [u8; 2],
    /// Their COM ports, if both are known.
    pub ports: Option<[u8; 2]>,
}

impl Renumbering {
    pub fn between(from: &SpitfireNode, to: &SpitfireNode) -> Self {
        let nodes = [from, to];
        Self {
            folders: nodes.map(|node| node.dos_folder.to_string()),
            numbers: nodes.map(|own| own.node.number),
            ports: None,
        }
    }

    /// A line with the other node's folder, drop file, number and port.
    pub fn line(&self, line: &str) -> String {
        let pieces: Vec<_> = line.split_inclusive([' ', '\t']).collect();
        let words: Vec<_> = line.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
        let mut at = 0;
        let renumbered = pieces.into_iter().map(|piece| {
            let word = piece.trim_end_matches([' ', '\t']);
            let (before, rest) = words.split_at_checked(at).unwrap_or_default();
            at += usize::from(!word.is_empty());
            let new = self
                .number(word, before, rest.len() == 1)
                .or_else(|| self.port(word))
                .or_else(|| self.path(word));
            new.map_or_else(|| piece.to_owned(), |new| piece.replacen(word, &new, 1))
        });
        renumbered.collect()
    }

    /// A word that ends in the node's number: after a switch, as a variable's value, or as all that a batch file is given.
    fn number(&self, word: &str, before: &[&str], is_last: bool) -> Option<String> {
        let [old, new] = self.numbers;
        let start = word.strip_suffix(&old.to_string()).filter(|start| !start.contains('\\'))?;
        let capitals = start.to_ascii_uppercase();
        let is_node = match (start, before) {
            ("", [.., program]) if TAKE_NODE.contains(&program_name(program).as_str()) => true,
            ("", [.., call, _]) if call.trim_start_matches('@').eq_ignore_ascii_case("CALL") => is_last,
            ("", [.., program]) => is_last && program.to_ascii_uppercase().ends_with(".BAT"),
            _ => {
                NODE_PREFIXES.iter().any(|prefix| capitals.ends_with(prefix))
                    || capitals.trim_start_matches(['/', '-']).strip_suffix('=').is_some_and(is_node_name)
            }
        };
        is_node.then(|| format!("{start}{new}"))
    }

    fn port(&self, word: &str) -> Option<String> {
        let [old, new] = self.ports?;
        let start = word.trim_end_matches(':').strip_suffix(&old.to_string())?;
        let name =
            start.trim_start_matches(['/', '-', '>']).trim_end_matches(['=', ':']).to_ascii_uppercase();
        let is_port = ["COM", "COMPORT", "PORT"].contains(&name.as_str()) || name.ends_with("=COM");
        is_port.then(|| format!("{start}{new}{}", if word.ends_with(':') { ":" } else { "" }))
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
        let on_drive = here.get(2..).zip(there.get(2..)).filter(|_| here.get(..2) == there.get(..2));
        let replace = |(old, new): (&str, &str)| {
            let (start, rest) = capitals.split_once(old).filter(|_| old != new)?;
            // Without its drive, the folder must not be the end of a longer path.
            let is_whole =
                old == here || ["", "CD", "CHDIR"].contains(&start) || start.ends_with(['=', '<', '>']);
            let is_own = rest.is_empty() || rest.strip_prefix('\\').is_some_and(is_a_nodes_file);
            let rest = word.get(start.len() + old.len()..)?;
            (is_whole && is_own).then_some(format!("{}{new}{rest}", word.get(..start.len())?))
        };
        replace((here, there)).or_else(|| replace(on_drive?))
    }
}

/// Whether what follows a node's folder in a path is a drop file, a wildcard for some, or nothing.
fn is_a_nodes_file(rest: &str) -> bool {
    let name = rest.split(['>', '"', ',', ';']).next().unwrap_or_default();
    let is_pattern = name.contains(['*', '?']) || (name.starts_with("DORINFO") && name.contains('%'));
    name.is_empty()
        || is_drop_file_name(name)
        || MENU_DROP_FILES.contains(&name)
        || (is_pattern && !name.contains('\\'))
}
