//! SPITFIRE's own rules: its door menu, how SF.BAT is wired to it, and its callers' screens.

pub(super) mod screens;
mod wiring;

use doorwright_formats::Severity;
use doorwright_formats::spitfire::menu::Menu;
use doorwright_formats::spitfire::wiring::Wiring;

use super::Finding;
use super::doors::{HARM, with_repair};
use crate::board::{Board, Change};
use crate::software::Node;
use crate::software::spitfire::{self, SpitfireNode};

pub(super) fn findings(board: &Board) -> Vec<Finding> {
    let mut findings = Vec::new();
    for home in SpitfireNode::homes(board) {
        let warning = |rule, message: &str| Finding::new(Severity::Warning, rule, &home.menu_path, message);
        examine_menu(&home, &mut findings);
        if !board.exists(&home.menu_path) {
            let message =
                "The file is not there, so callers are offered no doors. Create it on the Doors page.";
            findings.push(warning("menu-missing", message));
        }
        match &home.wiring {
            Ok(wiring) => examine_wiring(board, &home, wiring, &mut findings),
            Err(why) if !home.menu.doors().is_empty() && board.fault(&home.batch_path).is_none() => {
                let message = format!("Doorwright cannot tell whether these doors start anything. {why}");
                findings.push(warning("batch-not-followed", &message));
            }
            Err(_) => {}
        }
    }
    findings.extend(shared_homes(&board.nodes()));
    findings
}

fn examine_menu(home: &SpitfireNode, findings: &mut Vec<Finding>) {
    for problem in home.menu.problems() {
        let (finding, path) = (Finding::from_problem(&home.menu_path, &problem), home.menu_path.clone());
        findings.push(match problem.rule {
            "menu-blank-line" => finding.with_fix("Remove the blank lines", move |board| {
                let mut menu = Menu::parse(board.read(&path)?);
                menu.remove_blank_lines();
                Ok(Change::new(format!("Removed the blank lines of {path}")).write(&path, menu.to_bytes()))
            }),
            _ => finding,
        });
    }
}

fn examine_wiring(board: &Board, home: &SpitfireNode, wiring: &Wiring, findings: &mut Vec<Finding>) {
    if let Some(map) = home.proposed_map(board) {
        let message = format!(
            "The labels in this file do not show which errorlevel each door has, so Doorwright has \
             guessed: {}. It will not change the file until you confirm this letter map on the Doors page.",
            spitfire::map_as_text(&map)
        );
        findings.push(Finding::new(Severity::Note, "letter-map-unconfirmed", &home.batch_path, message));
    }
    findings.extend(wiring::stray_errorlevels(home, wiring));
    let crossed = wiring::crossed_doors(board, home);
    // A block or a door that is left over is part of the same fault.
    let is_aligned = crossed.is_none();
    findings.extend(crossed);
    if is_aligned {
        findings.extend(wiring.menu_problems().iter().map(|one| Finding::from_problem(&home.menu_path, one)));
    }
    let has_menu = board.bytes(&home.menu_path).is_some();
    for (problem, repair) in wiring.problems() {
        if (has_menu && is_aligned) || problem.rule != "block-without-door" {
            findings.push(with_repair(board, &home.batch_path, &problem, repair));
        }
    }
}

fn shared_homes(nodes: &[Node]) -> impl Iterator<Item = Finding> {
    nodes.iter().filter_map(|node| {
        let sharing = nodes.iter().filter(|other| other.home == node.home);
        let mut numbers: Vec<_> = sharing.map(|other| other.number.to_string()).collect();
        let last = numbers.pop().filter(|last| *last == node.number.to_string() && !numbers.is_empty())?;
        let all = if numbers.len() == 1 { "both" } else { "all" };
        let message = format!(
            "Nodes {} and {last} {all} run SPITFIRE in {}, so they write the same drop files, and {HARM}. Give each node a \
             folder of its own.",
            numbers.join(", "), node.drop_folder.as_ref()?
        );
        Some(Finding::new(Severity::Warning, "nodes-share-drop-file", node.batch_file.as_ref()?, message))
    })
}
