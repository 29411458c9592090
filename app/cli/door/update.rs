//! `door update`, which is also what `door install` does with a door that the board has.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::Args;
use serde_json::{Value, json};

use super::OneDoor;
use super::test::{as_json, as_line, keep};
use crate::board::Refusal;
use crate::board::disk::OpenedBoard;
use crate::cli::session::Saving;
use crate::cli::{Failure, Outcome, Output};
use crate::doors::install::{self, Choices, Package};
use crate::doors::test::{TestResult, Tester};
use crate::doors::upkeep::update::{self, UpdatedFile};
use crate::dosbox::DosboxSettings;

#[derive(Args)]
pub(in crate::cli) struct Update {
    #[command(flatten)]
    door: OneDoor,
    /// A ZIP, ARJ or LZH archive, or a folder with the new version's files
    archive: PathBuf,
    /// Leave this file as it is; repeat it for each file
    #[arg(long, value_name = "FILE")]
    keep: Vec<String>,
    /// Take the archive's version of this file, even if players have changed it; repeat it for each file
    #[arg(long, value_name = "FILE")]
    replace: Vec<String>,
    /// Do not test the door under DOSBox
    #[arg(long)]
    no_test: bool,
    /// Save the update even if the door then fails its test
    #[arg(long)]
    anyway: bool,
    #[command(flatten)]
    saving: Saving,
}

impl Update {
    pub fn run(self, out: &Output) -> Outcome {
        if let Some(name) =
            self.keep.iter().find(|name| self.replace.iter().any(|it| it.eq_ignore_ascii_case(name)))
        {
            return Err(Failure::WrongCall(format!("{name} cannot be both kept and replaced.")));
        }
        let (mut opened, door) = self.door.open_installed()?;
        let package = Package::examine(install::read_archive(&self.archive)?)?;
        let mut update = update::Update::examine(&opened.board, &door, &package, &Choices::default())?;
        for (names, is_replaced) in [(&self.replace, true), (&self.keep, false)] {
            names.iter().try_for_each(|name| update.choose(&opened.board, name, is_replaced))?;
        }
        let saver = UpdateSaver { saving: &self.saving, no_test: self.no_test, anyway: self.anyway };
        saver.test_and_save(&mut opened, &update, json!({}), out)
    }
}

pub(super) struct UpdateSaver<'a> {
    pub saving: &'a Saving,
    pub no_test: bool,
    pub anyway: bool,
}

impl UpdateSaver<'_> {
    /// `result` has any further keys for `--json`.
    pub fn test_and_save(
        &self,
        opened: &mut OpenedBoard,
        update: &update::Update,
        mut result: Value,
        out: &Output,
    ) -> Outcome {
        let change = update.change(&opened.board)?;
        let is_tested = !self.no_test && !self.saving.dry_run && change.files().next().is_some();
        let (setup, stop) = (DosboxSettings::load(), AtomicBool::new(false));
        let tested = match is_tested.then(|| setup.find()) {
            Some(Ok(_)) => Some(update.test(Tester::new(&opened.board, &setup, &stop))?),
            Some(Err(missing)) => {
                eprintln!("The update is untested. {missing}");
                None
            }
            None => None,
        };
        let is_worse = tested.as_ref().is_some_and(|tested| tested.new_fault.is_some());
        let results = tested.map(|tested| tested.results);
        let fails = results.iter().flatten().any(TestResult::fails);
        let works = results.as_ref().is_some_and(|all| !all.is_empty() && all.iter().all(TestResult::works));
        let is_saved = !is_worse || self.anyway;
        if fails && !is_worse {
            eprintln!("Warning: The door fails its test, as it did before the update.");
        }
        if is_saved {
            self.saving.commit(opened, &change, out)?;
            results.iter().for_each(|results| keep(&opened.board, results));
        }
        let file =
            |file: &UpdatedFile| json!({"file": file.name, "action": file.action(), "why": file.standing});
        for (key, value) in [
            ("letter", json!(update.door.id.to_string())),
            ("title", json!(update.door.title)),
            ("folder", json!(opened.board.display_path(&update.door.folder))),
            ("files", update.files.iter().map(file).collect()),
            (
                "verdict",
                json!(if fails {
                    "fails"
                } else if works {
                    "works"
                } else {
                    "untested"
                }),
            ),
            ("saved", json!(is_saved && update.changes_any() && !self.saving.dry_run)),
            ("test", json!(results.as_ref().map(|all| all.iter().map(as_json).collect::<Vec<_>>()))),
        ] {
            result[key] = value;
        }
        let width = update.files.iter().map(|file| file.name.len()).max().unwrap_or(0);
        let line = |file: &UpdatedFile| {
            format!("{:8}  {:width$}  {}", file.action(), file.name, file.standing.in_words())
        };
        out.results(
            &result,
            update.files.iter().rev().map(line).chain(results.iter().flatten().map(as_line)),
        )?;
        if update.files.iter().any(|file| !file.is_replaced) {
            eprintln!(
                "To take the archive's version of a file that was kept, pass --replace FILE to door update."
            );
        }
        let why = "The door fails its test with this update, so nothing was saved. To save it all the same, pass --anyway to door update.";
        if is_saved { Ok(()) } else { Err(Refusal::new(why).into()) }
    }
}
