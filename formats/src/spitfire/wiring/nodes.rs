//! How one SF.BAT tells the nodes that run it apart.

use std::collections::BTreeSet;

use crate::dos::batch::Batch;
use crate::dos::batch::statement::{Command, Statement, Test};
use crate::spitfire::settings::is_node_number;

/// Besides any name with NODE in it.
const NODE_NAMES: [&str; 6] = ["N", "NN", "NUM", "TASK", "LINE", "LINENO"];
/// What a mailer passes to SF.BAT in place of a node.
const OTHER_NAMES: [&str; 7] = ["BAUD", "SPEED", "BPS", "RATE", "PORT", "TIME", "COM"];

impl Batch {
    /// What may stand for the node's number in this file, such as `%NODE%` or `%1`, the likeliest first.
    pub fn node_words(&self) -> Vec<String> {
        let lines = || self.statements.iter().filter(|one| !one.is_inert());
        let assignments = || {
            lines().filter_map(|one| match &one.command {
                Command::Set(name, value) => Some((name.as_str(), value.trim())),
                _ => None,
            })
        };
        let word = |name: &str| format!("%{name}%");
        let copies: Vec<_> =
            assignments().filter(|(_, value)| *value == "%1").map(|(name, _)| name).collect();
        let mut named: Vec<_> = (lines().flat_map(|one| one.text.split('%').skip(1).step_by(2)))
            .chain(assignments().map(|(name, _)| name))
            .map(str::to_uppercase)
            .filter(|name| is_node_name(name))
            .collect();
        named.sort_by_key(|name| (!copies.contains(&name.as_str()), name.as_str() != "NODE"));
        let mut words: Vec<_> = named.iter().map(|name| word(name)).collect();
        if !copies.iter().any(|name| OTHER_NAMES.iter().any(|other| name.contains(other))) {
            let others = copies.into_iter().map(word).chain(["%1".to_owned()]);
            words.extend(others.filter(|word| self.is_used_as_node(word)));
        }
        let mut seen = BTreeSet::new();
        words.retain(|word| seen.insert(word.clone()));
        words
    }

    /// The nodes that the file speaks of: `IF %1==2`, or a comment such as `REM start with SF 2`.
    pub fn nodes_mentioned(&self, word: &str) -> BTreeSet<u8> {
        let comments = self.statements.iter().filter(|one| one.command == Command::Nothing);
        let in_comments = comments.flat_map(|comment| {
            let words: Vec<_> = comment.text.split([' ', '\t', '"', ',', '(', ')']).collect();
            let is_start = |first: &str| ["SF", "SF.BAT"].iter().any(|name| first.eq_ignore_ascii_case(name));
            let pairs = words.iter().zip(words.iter().skip(1));
            pairs
                .filter(|(first, _)| is_start(first))
                .filter_map(|(_, next)| node_number(next))
                .collect::<Vec<_>>()
        });
        let compared = [word, "%1"].into_iter().flat_map(|word| self.compared_with(word));
        compared.filter_map(|value| node_number(&value)).chain(in_comments).collect()
    }

    /// Whether the file compares a word with a node's number, or else only hands it to its doors.
    fn is_used_as_node(&self, word: &str) -> bool {
        let values = self.compared_with(word);
        let hands_on = |one: &Statement| {
            matches!(one.command, Command::Run { .. } | Command::Cd(_) | Command::Internal("COPY", _))
                && !one.starts_spitfire()
                && !one.restarts_board()
                && one.command_text().to_uppercase().contains(word)
        };
        values.iter().any(|value| node_number(value).is_some())
            || (values.is_empty() && self.statements.iter().any(hands_on))
    }

    /// The values that IF lines compare a word with, without the quotes or padding around both sides.
    fn compared_with(&self, word: &str) -> Vec<String> {
        let value = |ours: &str, theirs: &str| {
            let ours = ours.to_uppercase();
            let (before, after) = ours.split_once(word)?;
            Some(theirs.to_uppercase().strip_prefix(before)?.strip_suffix(after)?.to_owned())
        };
        let conditions = self.statements.iter().flat_map(|one| &one.conditions);
        let values = conditions.filter_map(|condition| match &condition.test {
            Test::Equal(left, right) => value(left, right).or_else(|| value(right, left)),
            _ => None,
        });
        values.filter(|value| !value.is_empty()).collect()
    }
}

/// Whether a variable's name, in capitals, is one that boards use for the node's number.
pub fn is_node_name(name: &str) -> bool {
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name && (name.contains("NODE") || NODE_NAMES.contains(&name))
}

fn node_number(text: &str) -> Option<u8> {
    text.parse().ok().filter(|number| is_node_number(*number))
}
