//! Paths and arguments that were written for somebody else's board, as templates for this one.
//!
//! The templates are those of a kind's commands: `{node}`, `{drop_folder}` and `{door_folder}`.

use super::archive::{extension, stem};
use super::{Package, configs, drop_files, is_plain_name};
use crate::board::FileGroup;
use doorwright_formats::dos::Argument;

pub(super) use crate::board::door_kinds::{DROP_FOLDER, NODE};

pub(super) const DOOR_FOLDER: &str = "{door_folder}";

/// Switches that start a door for the sysop, and not for a caller.
const NOT_FOR_CALLERS: &[&str] = &[
    "L", "LOCAL", "0", "?", "H", "HELP", "M", "MAINT", "RESET", "SETUP", "CFG", "CONFIG", "TEST", "EDIT",
    "SCORES",
];
const NODE_SWITCHES: &[&str] = &["N", "NODE", "TASK", "LINE"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ArgumentKind {
    Drop,
    Config,
    Node,
    /// A switch that says nothing about the board.
    Switch,
}

/// Turns the arguments in one door's samples and documents into templates.
#[derive(Clone, Copy)]
pub(super) struct Translator<'a> {
    pub package: &'a Package,
    pub program: &'a str,
}

impl Translator<'_> {
    /// What an argument means, with its template. `previous` is the argument before it.
    pub fn argument(&self, word: &str, previous: &str) -> Option<(ArgumentKind, String)> {
        let found = self.path_argument(word).or_else(|| self.placeholder(word, previous)).or_else(|| {
            let (switch, value) = split_switch(word);
            let is_for_node = |switch: &str| {
                let name = switch.trim_matches(['/', '-', '=', ':']).to_ascii_uppercase();
                NODE_SWITCHES.contains(&name.as_str()) || name.ends_with("NODE")
            };
            if let Some(name) = drop_files::of_name(value) {
                Some((ArgumentKind::Drop, format!(r"{switch}{DROP_FOLDER}\{name}")))
            } else if let Some(config) =
                self.config(word).or_else(|| Some(format!("{switch}{}", self.config(value)?)))
            {
                Some((ArgumentKind::Config, config))
            } else if is_node(value)
                && (is_for_node(switch)
                    || switch.is_empty() && (is_for_node(previous) || !is_switch(previous)))
            {
                Some((ArgumentKind::Node, format!("{switch}{NODE}")))
            } else {
                is_switch(word).then(|| (ArgumentKind::Switch, word.to_owned()))
            }
        })?;
        is_harmless(&found.1).then_some(found)
    }

    fn path_argument(&self, word: &str) -> Option<(ArgumentKind, String)> {
        let (switch, path) = split_foreign_path(word)?;
        let template = self.path(path, true);
        match template.strip_prefix(DOOR_FOLDER).and_then(|name| self.config(name.strip_prefix('\\')?)) {
            Some(config) => Some((ArgumentKind::Config, format!("{switch}{config}"))),
            None if template.starts_with(DROP_FOLDER) => {
                Some((ArgumentKind::Drop, format!("{switch}{template}")))
            }
            None => Some((ArgumentKind::Switch, format!("{switch}{template}"))),
        }
    }

    /// Words such as `<node>` and `/P[path to the drop file]`.
    fn placeholder(&self, word: &str, previous: &str) -> Option<(ArgumentKind, String)> {
        let (switch, words) = word.split_once(['<', '[', '{'])?;
        let words = words.to_ascii_uppercase();
        let has = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
        let follows_switch = !switch.is_empty() || is_switch(previous);
        let (meaning, value) = if has(&["CONFIG", "CFG"]) {
            (ArgumentKind::Config, configs::likeliest(self.package, self.program)?)
        } else if has(&["DIR", "FOLDER"])
            || has(&["PATH"]) && !has(&["NAME"]) && (follows_switch || !has(&["FILE", "."]))
        {
            (ArgumentKind::Drop, DROP_FOLDER.to_owned())
        } else if has(&["DROP", "DOOR", "DORINFO", "PATH"]) {
            let named = drop_files::named_in(words.as_bytes()).next();
            let name = named.unwrap_or_else(|| drop_files::best_for(self.package, self.program));
            (ArgumentKind::Drop, format!(r"{DROP_FOLDER}\{name}"))
        } else if has(&["NODE"]) || ["#", "N", "X"].contains(&words.trim_end_matches(['>', ']', '}'])) {
            (ArgumentKind::Node, NODE.to_owned())
        } else {
            return None;
        };
        Some((meaning, format!("{switch}{value}")))
    }

    /// A config's name, with `{node}` where each node has its own.
    fn config(&self, word: &str) -> Option<String> {
        let name = word.to_ascii_uppercase();
        let with_number = match name.split_once('%') {
            Some((start, rest)) => {
                format!("{start}1{}", rest.split_once('%').map_or(rest.get(1..)?, |(_, end)| end))
            }
            None => name.replace('#', "1"),
        };
        // Manuals write NODEx.CFG for any node's.
        let numbered = ["X.", "N."].iter().map(|mark| with_number.replacen(mark, "1.", 1));
        let mut names = std::iter::once(with_number.clone()).chain(numbered);
        let is_here = |name: &String| name.contains('.') && configs::may_be_config(self.package, name);
        let can_be_made = || is_plain_name(&with_number) && FileGroup::is_config_ending(extension(&name));
        let name = names.find(is_here).or_else(|| can_be_made().then(|| with_number.clone()))?;
        Some(configs::for_any_node(&name, self.program))
    }

    /// Where a path of the author's board leads on this one. A folder that is not the door's own is
    /// taken for that of the drop file, if `may_be_drop`.
    pub fn path(&self, path: &str, may_be_drop: bool) -> String {
        let upper = path.to_ascii_uppercase();
        let names: Vec<_> = upper.split(['\\', ':']).filter(|name| !name.is_empty()).collect();
        let last = names.last().copied().unwrap_or_default();
        let archive = &self.package.archive;
        let tails = (1..names.len().min(4) + 1).rev().filter_map(|count| names.get(names.len() - count..));
        let own = tails
            .map(|tail| tail.join("\\"))
            .find(|tail| archive.files.contains_key(tail) || archive.folders.contains(tail));
        let end = if path.ends_with('\\') { "\\" } else { "" };
        match (drop_files::of_name(last), own) {
            (Some(name), _) => format!(r"{DROP_FOLDER}\{name}"),
            (_, Some(own)) => format!(r"{DOOR_FOLDER}\{own}{end}"),
            _ if last.contains('.') && last != ".." => format!(r"{DOOR_FOLDER}\{last}"),
            _ if may_be_drop && !self.is_doors_folder(&names) => format!("{DROP_FOLDER}{end}"),
            _ => format!("{DOOR_FOLDER}{end}"),
        }
    }

    fn is_doors_folder(&self, names: &[&str]) -> bool {
        let start = |name: &str| name.chars().take(4).collect::<String>().to_ascii_uppercase();
        match names {
            [.., last] if last.starts_with("NODE") => false,
            [.., last]
                if [stem(self.program), stem(&self.package.archive.name)]
                    .iter()
                    .any(|own| start(own) == start(last)) =>
            {
                true
            }
            [.., parent, _] => ["DOORS", "DOOR", "GAMES", "XTRN"].contains(parent),
            _ => false,
        }
    }
}

/// A path that leaves the door's folder, and the switch or sign in front of it.
pub(super) fn split_foreign_path(word: &str) -> Option<(&str, &str)> {
    Some(Argument::parse(word)).filter(|argument| argument.leaves_folder()).map(|it| (it.switch, it.path))
}

pub(super) fn is_for_sysop(argument: &str) -> bool {
    NOT_FOR_CALLERS.contains(&argument.trim_start_matches(['/', '-']).to_ascii_uppercase().as_str())
}

fn is_switch(word: &str) -> bool {
    word.strip_prefix(['/', '-']).is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

/// `/N1` as `/N` and `1`, and `NODE=1` as `NODE=` and `1`.
fn split_switch(word: &str) -> (&str, &str) {
    let after_sign = word.find(['=', ':']).map(|sign| sign + 1);
    let after_name = || word.find(|c: char| c.is_ascii_digit() || "%#*".contains(c));
    let start = after_sign.or_else(|| is_switch(word).then(|| after_name().unwrap_or(2)));
    word.split_at_checked(start.unwrap_or(0)).unwrap_or(("", word))
}

/// A node's number, or one of the ways in which boards and manuals write it.
fn is_node(value: &str) -> bool {
    let value = value.to_ascii_uppercase();
    matches!(value.as_bytes(), [b'1'..=b'9'] | [b'%', b'1'..=b'9' | b'N' | b'#'])
        || ["#", "X", "N", "*", "*N"].contains(&value.as_str())
        || is_node_variable(&value)
}

pub(super) fn is_node_variable(word: &str) -> bool {
    let name = word
        .strip_prefix('%')
        .and_then(|rest| rest.strip_suffix('%'))
        .unwrap_or_default()
        .to_ascii_uppercase();
    name.contains("NODE") || name == "TASK"
}

/// Whether a template holds nothing that COMMAND.COM or cmd.exe would obey.
fn is_harmless(template: &str) -> bool {
    let text = [NODE, DROP_FOLDER, DOOR_FOLDER]
        .iter()
        .fold(template.to_owned(), |text, slot| text.replace(slot, ""));
    text.chars().all(|c| c.is_ascii_alphanumeric() || r"/\-_.:=+".contains(c))
}
