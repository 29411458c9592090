//! Saying once what several nodes share.

use std::collections::HashMap;

use doorwright_formats::Severity;

use super::Finding;
use crate::board::Board;
use crate::software::Node;
use crate::words::{count, node_list};

/// A finding is compared with no more problems than this, so that a file with thousands stays quick.
const MOST_COMPARED: usize = 32;

/// One fault, with its finding on each node or in each copy of a file.
pub struct SharedProblem<'a> {
    /// The one whose words and fix are shown.
    pub first: &'a Finding,
    pub all: Vec<&'a Finding>,
    /// The node of each finding, where that is known.
    nodes: Vec<Option<u8>>,
}

/// The findings in their order, with those that differ only by their node or file as one.
pub fn problems<'a>(board: &Board, findings: &'a [Finding]) -> Vec<SharedProblem<'a>> {
    let (homes, mut problems) = (board.homes(), Vec::<SharedProblem<'_>>::new());
    let mut similar = HashMap::<_, Vec<usize>>::new();
    for finding in findings {
        let node = named_node(&finding.message)
            .or_else(|| home_node(&homes, finding))
            .or_else(|| config_node(finding));
        let places =
            similar.entry((finding.rule, finding.severity, without_digits(&finding.message))).or_default();
        let known = places.iter().take(MOST_COMPARED).find(|place| problems[**place].takes(finding, node));
        let place = known.copied().unwrap_or_else(|| {
            places.push(problems.len());
            problems.push(SharedProblem { first: finding, all: Vec::new(), nodes: Vec::new() });
            problems.len() - 1
        });
        problems[place].all.push(finding);
        problems[place].nodes.push(node);
    }
    problems
}

impl SharedProblem<'_> {
    fn takes(&self, finding: &Finding, node: Option<u8>) -> bool {
        let mut known = self.all.iter().zip(&self.nodes);
        let is_elsewhere = known.all(|(known, its_node)| known.file != finding.file || *its_node != node);
        let first_node = self.nodes.first().copied().flatten();
        let is_alike = |(one, other): (&str, &str)| {
            one == other || without_number(one, first_node) == without_number(other, node)
        };
        let has_same_fix = self.first.fix.is_some() == finding.fix.is_some()
            && self.first.tested_door == finding.tested_door;
        has_same_fix
            && is_elsewhere
            && self.first.message.split(' ').zip(finding.message.split(' ')).all(is_alike)
    }

    /// The first finding's message, made to speak of every node.
    pub fn message(&self) -> String {
        let (message, mut nodes) =
            (&self.first.message, Vec::from_iter(self.nodes.iter().flatten().copied()));
        nodes.dedup();
        let is_same = self.all.iter().all(|finding| finding.message == *message);
        let Some((&first, others)) = nodes.split_first().filter(|(_, others)| !others.is_empty() && !is_same)
        else {
            return message.clone();
        };
        let on = |node: u8| format!("on node {node}");
        let mut each = self.all.iter().zip(self.nodes.iter().flatten());
        match each.all(|(finding, node)| finding.message == message.replacen(&on(first), &on(*node), 1)) {
            true => message.replacen(&on(first), &format!("on {}", node_list(&nodes)), 1),
            false => format!("{message} The same goes for {}.", node_list(others)),
        }
    }
}

/// Such as "1 error, 2 warnings, 0 notes".
pub fn tally(problems: &[SharedProblem<'_>]) -> String {
    let of =
        |(severity, noun)| count(problems.iter().filter(|one| one.first.severity == severity).count(), noun);
    [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")].map(of).join(", ")
}

/// The number after the first "on node".
fn named_node(message: &str) -> Option<u8> {
    let (_, rest) = message.split_once("on node ").or_else(|| message.split_once("On node "))?;
    rest.split(|one: char| !one.is_ascii_digit()).next()?.parse().ok()
}

fn home_node(homes: &[Node], finding: &Finding) -> Option<u8> {
    let above = homes.iter().filter(|node| homes.len() > 1 && finding.file.starts_with(&node.home));
    above.max_by_key(|node| node.home.as_path().as_os_str().len()).map(|node| node.number)
}

/// A door's config for one node is named after it, as NODE2.DAT is.
fn config_node(finding: &Finding) -> Option<u8> {
    let name = finding.rule.starts_with("config-").then(|| finding.file.name())?;
    name.trim_matches(|one: char| !one.is_ascii_digit()).parse().ok()
}

fn without_digits(message: &str) -> String {
    message.replace(|one: char| one.is_ascii_digit(), "")
}

/// `SF2\NODE02.DAT` without node 2's number is `SF\NODE.DAT`, as is `SF\NODE1.DAT` without node 1's.
fn without_number(word: &str, node: Option<u8>) -> Vec<u8> {
    let runs = word.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let is_number = |run: &&[u8]| node.is_some() && String::from_utf8_lossy(run).parse().ok() == node;
    runs.filter(|run| !is_number(run)).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::BoardPath;

    fn said(messages: &[&str]) -> Vec<String> {
        let finding = |text: &&str| Finding::new(Severity::Error, "rule", &BoardPath::new("SF.BAT"), *text);
        let findings: Vec<_> = messages.iter().map(finding).collect();
        problems(&Board::from_files(&[("SF.BAT", b"")]), &findings)
            .iter()
            .map(SharedProblem::message)
            .collect()
    }

    #[test]
    fn findings_that_differ_only_by_their_node_are_one() {
        assert_eq!(
            said(&["It fails on node 1. See line 1.", "It fails on node 12. See line 1."]),
            ["It fails on nodes 1, 12. See line 1."]
        );
        assert_eq!(
            said(&[r"No SF\N1.DAT on node 1.", r"No SF2\N2.DAT on node 2.", r"No SF3\N03.DAT on node 3."]),
            [r"No SF\N1.DAT on node 1. The same goes for nodes 2, 3."]
        );
    }

    #[test]
    fn other_faults_stay_apart() {
        for messages in [
            ["LORD fails on node 1.", "LORD2 fails on node 1."],
            ["Error 200 on node 1.", "Error 103 on node 2."],
            ["Question 1 is empty.", "Question 2 is empty."],
            ["Twice in one file.", "Twice in one file."],
        ] {
            assert_eq!(said(&messages), messages);
        }
    }
}
