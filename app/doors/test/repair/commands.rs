//! Repairs of the command that starts a door.

use doorwright_formats::door_config::is_drop_file_name;
use doorwright_formats::dos::batch::{Command, Step};
use doorwright_formats::dos::drop_file::Kind;

use super::Repair;
use super::candidates::{RepairCandidates, replace_word};
use crate::board::FileGroup;
use crate::board::door_kinds::NODE;
use crate::doors::test::Cause;
use crate::doors::test::diagnosis::has_read_drop_file;

/// The arguments that doors most often want, the likeliest first. `{config}` is the door's config.
const USUAL_ARGUMENTS: [&str; 9] = [
    "",
    r"{drop_folder}\{drop_file}",
    "{config}",
    "/N{node} /P{drop_folder}",
    "{node}",
    "{drop_folder}",
    "{config} /FD",
    "/D{drop_folder}",
    r"-N {node} -D {drop_folder}\{drop_file}",
];

/// Other arguments to try: the given ones without the switches that say nothing about the board, and then the
/// usual ones. `{node}` and `{drop_folder}` are still in them.
pub fn other_arguments(given: &[String], config: Option<&str>, drop_file: &str) -> Vec<String> {
    let usual = USUAL_ARGUMENTS.iter().filter(|shape| config.is_some() || !shape.contains("{config}"));
    let fill =
        |shape: &&str| shape.replace("{config}", config.unwrap_or("")).replace("{drop_file}", drop_file);
    let mut all = Vec::new();
    for arguments in std::iter::once(without_switches(given)).chain(usual.map(fill)) {
        if !all.contains(&arguments) && !arguments.eq_ignore_ascii_case(&given.join(" ")) {
            all.push(arguments);
        }
    }
    all
}

fn without_switches(arguments: &[String]) -> String {
    let is_switch = |word: &&String| {
        let is_node = word.get(1..2).is_some_and(|letter| letter.eq_ignore_ascii_case("N"));
        word.starts_with(['/', '-']) && !word.contains(['\\', '{', '%', '.']) && !is_node
    };
    arguments.iter().filter(|word| !is_switch(word)).cloned().collect::<Vec<_>>().join(" ")
}

/// The argument with another number, if its only number is one that `is_it` accepts.
fn renumbered(word: &str, is_it: impl Fn(u8) -> bool, new: &str) -> Option<String> {
    let mut numbers = word.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let number = numbers.next().filter(|_| numbers.next().is_none() && !word.contains('\\'))?;
    (is_it(number.parse().ok()?) && !is_drop_file_name(word)).then(|| word.replace(number, new))
}

impl RepairCandidates<'_> {
    /// The programs that the node's own commands start, with their arguments, the last first.
    pub(super) fn own_runs(&self) -> impl Iterator<Item = (&Step, &[String])> {
        let own = self.evidence.plan.steps.iter().rev().filter(|step| step.file.is_none());
        own.filter_map(|step| match &step.command {
            Command::Run { arguments, .. } => Some((step, arguments.as_slice())),
            _ => None,
        })
    }

    fn replace_argument(&self, what: &str, step: &Step, old: &str, new: &str) -> Option<Repair> {
        let rewrite = |line: &str| {
            let (start, rest) = line.split_at_checked(line.find(&format!(" {old}"))?)?;
            Some(vec![format!("{start}{}", replace_word(rest, old, new)?)])
        };
        self.edit_step(format!("correct the {what}"), step, rewrite)
    }

    /// A block that was copied from another node often has that node's number still.
    pub(super) fn correct_node_number(&self) -> Option<Repair> {
        let (node, nodes) = (self.node.as_ref()?, self.board.nodes());
        let own = match node.shares_batch_file(self.board) {
            _ if self.entry().is_some() => NODE.to_owned(),
            true => node.variable.clone()?,
            false => node.number.to_string(),
        };
        let is_others = |number| number != node.number && nodes.iter().any(|other| other.number == number);
        self.own_runs().find_map(|(step, arguments)| {
            let mut words = arguments.iter().filter(|word| !word.to_ascii_uppercase().contains("COM"));
            words.find_map(|word| {
                self.replace_argument("node's number", step, word, &renumbered(word, is_others, &own)?)
            })
        })
    }

    pub(super) fn guess_port_argument(&self, wrong: u8) -> Option<Repair> {
        let right = self.evidence.plan.call.com_port.to_string();
        let corrected = |step, word| {
            self.replace_argument("port", step, word, &renumbered(word, |port| port == wrong, &right)?)
        };
        self.own_runs()
            .find_map(|(step, arguments)| arguments.iter().find_map(|word| corrected(step, word.as_str())))
    }

    /// Other arguments for the last program. Of a door that has found its drop file, only switches are taken away.
    pub(super) fn guess_arguments(&self) -> Vec<Option<Repair>> {
        let may_help =
            matches!(self.diagnosis.cause, Cause::Unknown | Cause::LocalOnly | Cause::RuntimeError)
                || self.diagnosis.is_about_drop_file();
        let last = self.own_runs().next().filter(|(step, _)| may_help && !step.starts_batch);
        let (Some((step, given)), Some(node)) = (last, &self.node) else { return Vec::new() };
        let Command::Run { program, .. } = &step.command else { return Vec::new() };
        let mut all = vec![without_switches(given)];
        let is_entry = self.entry().is_some();
        if !has_read_drop_file(self.evidence) && (is_entry || !node.shares_batch_file(self.board)) {
            let kind = [Kind::DoorSys].into_iter().find(|kind| node.drop_files.contains(kind));
            let drop_file = kind.or(node.drop_files.first().copied()).unwrap_or(Kind::DoorSys);
            let names = self.door_folder().map(|folder| self.board.dos_names_in(&folder)).unwrap_or_default();
            let configs: Vec<_> =
                names.iter().filter(|name| FileGroup::of(name) == FileGroup::Config).collect();
            let config = configs.first().filter(|_| configs.len() == 1).map(|name| name.as_str());
            all = other_arguments(given, config, &drop_file.file_name(node.number));
        }
        let repair = |arguments: String| {
            let arguments =
                if is_entry { arguments } else { arguments.replace(NODE, &node.number.to_string()) };
            let arguments = arguments.replace("{drop_folder}", &self.evidence.plan.drop_folder().to_string());
            let command = format!("{program} {arguments}").trim_end().to_owned();
            // A line with a condition, a variable or a redirection is left alone.
            let is_plain = |line: &str| line.split_whitespace().eq([program].into_iter().chain(given));
            self.edit_step(format!("run {command}"), step, |line| {
                is_plain(line).then(|| vec![command.clone()])
            })
        };
        all.into_iter().filter(|arguments| *arguments != given.join(" ")).map(repair).collect()
    }
}
