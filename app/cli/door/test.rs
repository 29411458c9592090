//! `door test`.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use clap::Args;
use serde_json::json;

use super::door_name;
use crate::board::disk::{self, Existing, OpenedBoard, Preferences};
use crate::board::{Board, Change, Refusal};
use crate::cli::session::{self, Saving, Target};
use crate::cli::{Failure, Outcome, Output};
use crate::doors::test::{self, TestedDoor, Tester};
use crate::dosbox::DosboxSettings;
use crate::screen::Blink;
use crate::software::{DoorId, Node};

#[derive(Args)]
pub(in crate::cli) struct Test {
    #[command(flatten)]
    target: Target,
    /// The doors, as `menu list` names them, or their folders. Without any, every door is tested
    #[arg(value_name = "LETTER")]
    doors: Vec<String>,
    /// Test on this node only
    #[arg(long, value_name = "N")]
    node: Option<u8>,
    /// Save each repair that made its door work on the copy
    #[arg(long)]
    fix: bool,
    /// Save each door's first screen as a picture in this folder
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
    #[command(flatten)]
    programs: crate::cli::run::Programs,
    #[command(flatten)]
    saving: Saving,
}

impl Test {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = session::open(&self.target.board)?;
        let names =
            self.doors.iter().map(|door| door_name(&opened.board, door)).collect::<Result<Vec<_>, _>>()?;
        let tested_doors = self.doors_to_test(&opened.board, &names)?;
        if tested_doors.is_empty() {
            let why = "No menu lists a door. Name the folder of the door to test.";
            return Err(Refusal::at(self.target.board.display(), why).into());
        }
        let mut results = self.test(&opened.board, &tested_doors)?;
        if self.fix {
            let fixed = self.repair(&mut opened, &tested_doors, &results, out)?;
            test::merge(&mut results, &self.test(&opened.board, &fixed)?);
        }
        out.results(&results.iter().map(as_json).collect::<Vec<_>>(), results.iter().map(as_line))?;
        eprintln!("{}.", test::tally(&results));
        tested_doors.iter().for_each(|door| self.offer_to_open(&opened.board, door, &results));
        if let Some(folder) = &self.png {
            save_pictures(folder, &results)?;
        }
        if results.iter().any(test::TestResult::fails) { Err(Failure::FoundErrors) } else { Ok(()) }
    }

    fn doors_to_test(&self, board: &Board, names: &[DoorId]) -> Result<Vec<TestedDoor>, Refusal> {
        if self.target.within.is_none() {
            return test::doors_to_test(board, names, self.node);
        }
        let first = self.target.node(board, self.node)?;
        let mut doors = test::doors_to_test(board, names, Some(first.number))?;
        if self.node.is_none() {
            let nodes = board.nodes();
            let in_home = nodes.iter().filter(|node| node.home == first.home).map(|node| node.number);
            doors.iter_mut().for_each(|door| door.nodes = in_home.clone().collect());
        }
        Ok(doors)
    }

    /// Install closes a door that does not play. So does a sysop, for reasons of their own, and so it is only offered.
    fn offer_to_open(&self, board: &Board, tested: &TestedDoor, results: &[test::TestResult]) {
        let mut own = results.iter().filter(|result| result.is_of(tested));
        if self.doors.is_empty() && !self.fix || !own.all(test::TestResult::works) {
            return;
        }
        let homes = board.homes();
        let is_closed = |home: &&Node| {
            tested.nodes.contains(&home.number)
                && board.door(&tested.name, home).is_ok_and(|door| door.reopens_to.is_some())
        };
        for home in homes.iter().filter(is_closed) {
            let command = self.target.command_for(board, "menu reopen", &tested.name, home);
            eprintln!("{} plays, but is closed to callers. To open it, run: {command}", tested.title);
        }
    }

    fn test(&self, board: &Board, tested_doors: &[TestedDoor]) -> Result<Vec<test::TestResult>, Refusal> {
        let setup: DosboxSettings = self.programs.setup();
        let results = Tester::new(board, &setup, &AtomicBool::new(false)).test(tested_doors, &|_| {})?;
        keep(board, &results);
        Ok(results)
    }

    /// Saves the repairs together, and gives the doors that they were for.
    fn repair(
        &self,
        opened: &mut OpenedBoard,
        tested_doors: &[TestedDoor],
        results: &[test::TestResult],
        out: &Output,
    ) -> Result<Vec<TestedDoor>, Failure> {
        let with_repair = |door| {
            let mut own = results.iter().filter(|result| result.is_of(door));
            Some((door, own.find_map(test::TestResult::repair)?))
        };
        let mut repairs: Vec<_> = tested_doors.iter().filter_map(with_repair).collect();
        // From the end of SF.BAT upwards, so that added lines do not move those that are still to be changed.
        let in_main_batch = |edit: &&test::LineEdit| edit.file.dos_name() == "SF.BAT";
        repairs.sort_by_key(|(_, repair)| {
            std::cmp::Reverse(repair.edits.iter().find(in_main_batch).map(|edit| edit.line))
        });
        let (mut all, mut fixed) = (Change::default(), Vec::new());
        for (tested_door, repair) in repairs {
            let (board, door) =
                (opened.board.with(&all)?, format!("{} {}", tested_door.name, tested_door.title));
            let savable = |change| board.check_savable(&change, self.saving.state()).map(|()| change);
            match repair.change(&board).and_then(savable).map_err(session::with_advice_to_stop) {
                Ok(change) => {
                    eprintln!("{door}: {}", repair.summary());
                    all = all.and(change);
                    fixed.push(tested_door.clone());
                }
                Err(refusal) => eprintln!("{door} was not fixed. {refusal}"),
            }
        }
        if !fixed.is_empty() {
            let description = format!("Fixed {}", crate::words::count(fixed.len(), "door"));
            self.saving.commit(opened, &all.described(description), out)?;
        }
        Ok(if self.saving.dry_run { Vec::new() } else { fixed })
    }
}

pub(super) fn as_json(result: &test::TestResult) -> serde_json::Value {
    json!({
        "letter": result.door,
        "title": result.title,
        "node": result.node,
        "verdict": result.verdict(),
        "cause": result.fault.as_ref().map(|fault| fault.cause),
        "message": result.message(),
        "needs": result.needs,
        "uses": result.uses,
        "warnings": result.warnings,
        "one_caller_at_a_time": result.admits_only_one,
        "notes": result.notes,
        "fix": result.repair().map(test::Repair::label),
        "fix_mends": result.repair().map(|repair| &repair.mends),
        "fix_leaves": result.repair().map(|repair| &repair.leaves),
    })
}

pub(super) fn as_line(result: &test::TestResult) -> String {
    let fix = result.repair().map(|repair| format!(" With --fix: {}", repair.summary()));
    result.line() + &fix.unwrap_or_default()
}

fn save_pictures(folder: &Path, results: &[test::TestResult]) -> Result<(), Refusal> {
    let refusal = |error| Refusal::at(folder.display(), disk::explain(&error));
    std::fs::create_dir_all(folder).map_err(refusal)?;
    for result in results {
        let Some(screen) = result.first_screen() else { continue };
        let name =
            format!("{}-node{}.png", result.door.replace(|c: char| !c.is_alphanumeric(), "_"), result.node);
        let picture = screen.png(Blink::Lit).map_err(refusal)?;
        disk::export(&folder.join(name), "png", &picture, Existing::Replace)?;
    }
    Ok(())
}

/// Stores results for the window and for `check`.
pub(super) fn keep(board: &Board, results: &[test::TestResult]) {
    if let Err(error) = test::store_results(&Preferences::folder(), board, results) {
        eprintln!("The results could not be kept for the window: {}", disk::explain(&error));
    }
}
