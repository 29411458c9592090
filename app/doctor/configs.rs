//! Every door of a known kind: its configs against the kind's description, and Trivia's node against node.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use doorwright_formats::trivia::config::{Setting, TriviaConfig, category_line};
use doorwright_formats::{Category, Problem, Severity};
use std::cell::LazyCell;

use super::routes::Route;
use super::{Finding, RuleGroup};
use crate::doors::configs::{ConfigFile, DoorConfigs, Value, missing_folder_message};
use crate::doors::files::DoorFiles;
use crate::games::trivia::setup;

use crate::board::{Board, BoardPath, Program};

pub(super) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "Doors' configs",
    rules: &[
        ("door-kind-mistake", "A mistake in your own description of a door."),
        ("config-missing", "A door without the config that it needs on a node."),
        ("config-value", "A value that the door's kind does not allow."),
        ("config-folder-missing", "A folder that a config names and that is not there."),
        ("config-not-text", "A config that is not plain text."),
        ("config-shifted", "An extra or missing line that puts settings on the wrong lines."),
        ("config-pasted", "A manual's comments or line numbers pasted into a config."),
        ("config-blank", "A line that needs a value and has none."),
        ("config-blanks", "Spaces around a path or a file's name."),
        ("config-path", "A path that DOS cannot follow, or a file and a folder mixed up."),
        ("host-path", "A Linux, macOS or network path where a DOS path belongs."),
        ("trivia-line-count", "Fewer than 26 lines."),
        ("trivia-extra-lines", "Text after line 26."),
        ("trivia-capitals", "Small letters on line 1 or 2."),
        ("trivia-drop-file", "A drop file that the door cannot read."),
        ("trivia-internal", "Line 3 is not N."),
        ("trivia-hidden-characters", "Trailing spaces or control codes on line 4, 7 or 8."),
        ("trivia-limit", "Games a day or minutes a game that are not a number from 1 to 32767."),
        ("trivia-unregistered", "Limits other than 3 games and 10 minutes without a key."),
        ("trivia-same-bulletin", "Both score bulletins written to one file."),
        ("trivia-category-name", "A category name with a control code, or wider than the screen."),
        ("trivia-categories-differ", "Nodes that name a category differently."),
        ("trivia-shared-drop-file", "Two nodes that read the same drop file."),
        ("guppy-line-count", "Fewer than the four lines that Door Patch needs."),
        ("guppy-drop-file", "Line 1 does not name PCBOARD.SYS."),
        ("guppy-name", "A control code in the board's or the sysop's name."),
        ("guppy-bank", "Break the bank is not a whole number."),
        ("guppy-bank-advice", "Break the bank outside the advised 100000 to 1000000."),
        ("guppy-ties", "Line 6 is not 0, 1 or blank."),
        ("guppy-ties-need-bank", "Line 6 is set while line 5 is blank."),
    ],
    examine,
};

/// After any of these problems, the settings are not on the lines where they belong.
const SHIFTED_LINE_RULES: [&str; 3] = ["config-not-text", "config-shifted", "config-pasted"];

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    for (path, mistake) in board.door_kinds().mistakes() {
        let message = format!("{} Doorwright ignores this file until you correct it.", mistake.message);
        findings.push(Finding::new(Severity::Error, "door-kind-mistake", path, message).at(mistake.line));
    }
    let on_menus = LazyCell::new(|| doors_on_menus(board));
    for configs in DoorConfigs::all(board).iter().filter(|configs| !configs.kind.configs.is_empty()) {
        match configs.kind.rules {
            Some(_) => by_coded_rules(board, configs, findings),
            None => by_description(board, configs, &on_menus, findings),
        }
    }
    for install in board.installs(Program::Trivia) {
        let nodes = readable_trivia_configs(board, &install.folder);
        differing_categories(&nodes, findings);
        // On Synchronet for Linux, D:\ is each node's own folder.
        let own_drive = board.nodes().first().and_then(|node| node.drop_folder.clone());
        let own_drive =
            own_drive.filter(|folder| folder.names().is_empty() && board.software().about().has_launcher);
        shared_drop_files(&nodes, own_drive.as_ref(), findings);
    }
}

/// A folder's trivia configs, without those whose settings are on the wrong lines.
pub(super) fn readable_trivia_configs(
    board: &Board,
    folder: &BoardPath,
) -> Vec<(Option<u8>, BoardPath, TriviaConfig)> {
    let mut nodes = setup::node_configs(board, folder);
    nodes.retain(|(.., config)| !has_shifted_lines(&config.problems()));
    nodes
}

fn has_shifted_lines(problems: &[Problem]) -> bool {
    problems.iter().any(|problem| SHIFTED_LINE_RULES.contains(&problem.rule))
}

/// Each door of each node, with that node's number; `None` on a board whose list is not known.
fn doors_on_menus(board: &Board) -> Option<Vec<(u8, DoorFiles)>> {
    let on_node = |route: &Route| Some((route.start.node.number, route.door.clone()?));
    board.software().about().has_list.then(|| Route::all(board).iter().filter_map(on_node).collect())
}

/// Doors come with sample configs for nodes that a board may never have, so only those in use are checked.
fn by_description(
    board: &Board,
    configs: &DoorConfigs,
    on_menus: &Option<Vec<(u8, DoorFiles)>>,
    findings: &mut Vec<Finding>,
) {
    let is_this = |door: &DoorFiles| {
        door.folder == configs.folder && door.kind.as_ref().is_some_and(|kind| kind.id == configs.kind.id)
    };
    let read_by = |(node, door): &(u8, DoorFiles)| is_this(door).then(|| configs.node_read_by(door, *node));
    let nodes: BTreeSet<_> = match on_menus {
        Some(doors) => doors.iter().filter_map(read_by).collect(),
        None => BTreeSet::from([configs.nodes().first().copied().flatten()]),
    };
    let mut seen = BTreeSet::new();
    for node in nodes {
        findings
            .extend(missing_config(board, configs, node).filter(|missing| seen.insert(missing.file.clone())));
        for file in configs.for_node(node).into_iter().filter(|file| seen.insert(file.path.clone())) {
            let mut valid = file.values(board).unwrap_or_default();
            valid.retain(|value| {
                let Some(fault) = value.setting.fault(&value.text) else { return true };
                findings
                    .push(Finding::new(Severity::Warning, "config-value", &file.path, fault).at(value.line));
                false
            });
            missing_folders(board, configs, file, &valid, findings);
        }
    }
}

fn by_coded_rules(board: &Board, configs: &DoorConfigs, findings: &mut Vec<Finding>) {
    if configs.files.is_empty() {
        findings.extend(missing_config(board, configs, None));
    }
    for file in &configs.files {
        let problems = file.coded_problems(board).unwrap_or_default();
        let mut valid = file.values(board).unwrap_or_default();
        valid.retain(|value| {
            !has_shifted_lines(&problems) && problems.iter().all(|problem| problem.line != value.line)
        });
        missing_folders(board, configs, file, &valid, findings);
        findings.extend(problems.into_iter().map(|problem| with_repair(board, file, problem)));
    }
}

fn missing_config(board: &Board, configs: &DoorConfigs, node: Option<u8>) -> Option<Finding> {
    let missing = configs.missing(node);
    let path = board.path_for(&configs.folder, missing.first()?);
    let on_node = node.map(|node| format!(" on node {node}")).unwrap_or_default();
    let message = format!(
        "{} has no {}, so it cannot start{on_node}. Create the file in the door's settings.",
        configs.kind.name,
        missing.join(" or "),
    );
    Some(Finding::new(Severity::Error, "config-missing", &path, message))
}

/// Each folder once, at the first of `values` that needs it.
fn missing_folders(
    board: &Board,
    configs: &DoorConfigs,
    file: &ConfigFile,
    values: &[Value<'_>],
    findings: &mut Vec<Finding>,
) {
    let mut seen = HashSet::new();
    for value in values {
        let Some(folder) = configs.missing_folder(board, value).filter(|folder| seen.insert(folder.clone()))
        else {
            continue;
        };
        let message = missing_folder_message(&folder, value.setting.role);
        let finding = Finding::new(Severity::Warning, "config-folder-missing", &file.path, message);
        findings.push(finding.at(value.line));
    }
}

fn with_repair(board: &Board, file: &ConfigFile, problem: Problem) -> Finding {
    let (finding, file) = (Finding::from_problem(&file.path, &problem), file.clone());
    let at_fault = file.values(board).into_iter().flatten().find(|value| value.line == problem.line);
    let host_path = at_fault.filter(|_| problem.rule == "host-path");
    let mended =
        host_path.and_then(|value| Some((value.setting.clone(), as_dos_path(board, value.text.trim())?)));
    if let Some((setting, dos)) = mended.filter(|(setting, dos)| file.set(board, setting, dos).is_ok()) {
        return finding
            .with_fix(format!("Change it to \"{dos}\""), move |board| file.set(board, &setting, &dos));
    }
    let Some((label, _)) = file.repair(board, &problem) else { return finding };
    finding.with_fix(label, move |board| {
        let repair = file.repair(board, &problem).map(|(_, change)| change);
        repair.ok_or_else(|| crate::doctor::out_of_date(&file.path))
    })
}

/// What DOS calls a host path that lies on one of the board's drives.
fn as_dos_path(board: &Board, value: &str) -> Option<String> {
    let host = Some(Path::new(value)).filter(|host| host.is_absolute() && !value.contains(".."))?;
    let mut dos = board.dos_path(&BoardPath::from_host(board.root(), host))?.to_string();
    if value.ends_with('/') && !dos.ends_with('\\') {
        dos.push('\\');
    }
    Some(dos)
}

fn differing_categories(nodes: &[(Option<u8>, BoardPath, TriviaConfig)], findings: &mut Vec<Finding>) {
    let shown = |name: &str| if name.is_empty() { "blank".to_owned() } else { format!("\"{name}\"") };
    for category in Category::all() {
        let names: Vec<_> = nodes.iter().map(|(_, path, config)| (path, config.category(category))).collect();
        let votes = |name: &String| names.iter().filter(|(_, other)| other == name).count();
        // `max_by_key` takes the last of equals, so after `rev` the lowest node wins a tie.
        let Some((usual_path, usual)) = names.iter().rev().max_by_key(|(_, name)| votes(name)) else {
            return;
        };
        for (path, name) in names.iter().filter(|(_, name)| name != usual) {
            let message = format!(
                "Category {category} is {} here but {} in {}. All nodes ask from one question file, so some \
                 callers will see the wrong subject. Choose one name for every node.",
                shown(name),
                shown(usual),
                usual_path.name(),
            );
            let finding = Finding::new(Severity::Error, "trivia-categories-differ", path, message);
            findings.push(finding.at(category_line(category)));
        }
    }
}

fn shared_drop_files(
    nodes: &[(Option<u8>, BoardPath, TriviaConfig)],
    own_drive: Option<&doorwright_formats::DosPath>,
    findings: &mut Vec<Finding>,
) {
    let mut seen = Vec::new();
    for (node, path, config) in nodes {
        let Some(node) = *node else { continue };
        let Some((folder, name)) = config.path(Setting::DropFolder).zip(config.drop_file(node)) else {
            continue;
        };
        let Ok(file) = name.parse().map(|name| folder.join(&name).in_capitals()) else { continue };
        if let Some((other, _)) = seen.iter().find(|(_, other)| *other == file && own_drive != Some(&folder))
        {
            let message = format!(
                "Node {other} also reads {file}, so two callers at once could play under one name. Unless \
                 each node has its own drive, give this node a folder of its own."
            );
            findings.push(Finding::new(Severity::Note, "trivia-shared-drop-file", path, message).at(1));
        }
        seen.push((node, file));
    }
}
