//! `door install`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::Args;
use serde_json::json;

use super::test::{as_json, as_line};
use super::update::UpdateSaver;
use crate::board::diff::visible;
use crate::board::disk::OpenedBoard;
use crate::board::{Board, Refusal};
use crate::cli::session::{Saving, Target, open, quoted, resolve};
use crate::cli::spitfire::with_advice;
use crate::cli::{Outcome, Output};
use crate::doors::install::{self, Choices, Installation, NextStep, Package, Trial};
use crate::doors::test::{Attempt, Tester};
use crate::doors::upkeep::InstalledDoor;
use crate::doors::upkeep::update::{self, Update};
use crate::dosbox::DosboxSettings;
use crate::software::{Access, DoorId};

#[derive(Args)]
pub(in crate::cli) struct Install {
    #[command(flatten)]
    target: Target,
    /// A ZIP, ARJ or LZH archive, or a folder with the door's files
    archive: PathBuf,
    /// Who may enter: '>=10', '<=10' or '=10'. Needed on a board whose list of doors Doorwright edits
    #[arg(long, value_name = "RULE")]
    access: Option<String>,
    /// The door's title on the menu
    #[arg(long)]
    title: Option<String>,
    /// The section, menu or conference that lists it, on a board that has several
    #[arg(long, value_name = "S")]
    section: Option<String>,
    /// Where the door goes. A door that is already there is updated
    #[arg(long, value_name = "DOSPATH")]
    folder: Option<String>,
    /// Install it beside a door that is the same game, instead of updating that one
    #[arg(long)]
    second_copy: bool,
    /// A command that starts the door in its folder; repeat it for each line. {node} is the node's number
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// Which of the archive's programs is the game
    #[arg(long, value_name = "NAME", conflicts_with = "run")]
    program: Option<String>,
    /// The door's errorlevel, if Doorwright cannot work it out from SF.BAT
    #[arg(long, value_name = "N")]
    errorlevel: Option<u8>,
    /// The board's name to write into the door's configs, even if a registration key depends on it
    #[arg(long, value_name = "NAME")]
    board_name: Option<String>,
    /// The sysop's name to write into the door's configs, even if a registration key depends on it
    #[arg(long, value_name = "NAME")]
    sysop_name: Option<String>,
    /// The drop file that the board writes, such as DOOR.SYS
    #[arg(long, value_name = "NAME")]
    drop_file: Option<String>,
    /// The folder in which the board writes the drop file; repeat it for each node
    #[arg(long, value_name = "DOSPATH")]
    drop_folder: Vec<String>,
    /// Also replace the settings and players' data that are already in the folder
    #[arg(long)]
    replace: bool,
    /// Do not test the door under DOSBox
    #[arg(long)]
    no_test: bool,
    #[command(flatten)]
    saving: Saving,
}

impl Install {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = open(&self.target.board)?;
        let choices = self.choices(&opened.board)?;
        let package = Package::examine(install::read_archive(&self.archive)?)?;
        if let Some(door) = self.door_to_update(&opened.board, &package)? {
            return self.update(&mut opened, &door, &package, &choices, out);
        }
        let first = install::propose(&opened.board, &package, &choices);
        let trial = self.try_out(&opened.board, &package, &choices, first.is_ok());
        let choices = trial.as_ref().map_or(choices.clone(), |trial| trial.choices(&choices));
        let proposal = install::propose(&opened.board, &package, &choices).map_err(|reason| {
            let is_unsure = package.is_ambiguous() && choices.program.is_none();
            let advice =
                if is_unsure { " Name one with --program, or give its command with --run." } else { "" };
            Refusal::new(format!("{reason}{advice}"))
        })?;
        let mut installed =
            install::install(&opened.board, &package, &proposal, &choices).map_err(with_advice)?;
        if let Some(trial) = &trial {
            trial.finish(&opened.board, &proposal, &mut installed).map_err(with_advice)?;
        }
        if installed.keeps_names {
            eprintln!(
                "The board's name and the sysop's name in the door's config were not changed, because a \
                 registration key may depend on them. Change them with `door config`."
            );
        }
        self.saving.commit(&mut opened, &installed.change, out)?;

        let results = trial.as_ref().map(|trial| &trial.results);
        let next_step = trial.as_ref().and_then(|trial| trial.next_step(&opened.board, &package, &proposal));
        let setup = next_step.as_ref().and_then(|step| step.setup.clone());
        let next_step = next_step.map(|step| self.with_commands(&step, &installed));
        let verdict = match &trial {
            Some(trial) if trial.plays() => "works",
            _ if next_step.is_some() => "fails",
            _ => "untested",
        };
        match &next_step {
            Some(step) => eprintln!("The door does not play yet. {step}"),
            None if verdict == "untested" => {
                let reason = trial.as_ref().and_then(Trial::why_untested);
                eprintln!(
                    "The door is untested. {}",
                    reason.unwrap_or("This is only the best reading of its archive.")
                );
            }
            None => {}
        }
        let folder = proposal.folder.to_string();
        let result = json!({
            "letter": match &installed.name {
                DoorId::Listed(id) => id.clone(),
                DoorId::Folder(_) => folder.clone(),
            },
            "title": proposal.title,
            "folder": folder,
            "program": proposal.program,
            "commands": installed.commands,
            "drop_file": installed.drop_file,
            "drop_folders": proposal.drop_folders(),
            "batch_files": installed.batch_files,
            "changed": installed.changed,
            "verdict": verdict,
            "closed": installed.is_closed,
            "next_step": next_step,
            "setup": setup,
            "attempts": trial.as_ref().map(|trial| &trial.attempts),
            "test": results.map(|results| results.iter().map(as_json).collect::<Vec<_>>()),
        });
        out.results(&result, lines(&installed).into_iter().chain(results.into_iter().flatten().map(as_line)))
    }

    fn with_commands(&self, step: &NextStep, installed: &Installation) -> String {
        let (folder, door) = (self.target.board.to_string_lossy(), installed.name.to_string());
        let within = self.target.within.as_ref().map(|home| format!(" --in {}", quoted(home)));
        let door = format!("{} {}{}", quoted(&folder), quoted(&door), within.unwrap_or_default());
        let exec = step
            .setup
            .as_ref()
            .map(|setup| format!("\n    doorwright door exec {door} {} --window", quoted(setup)));
        let lead = if exec.is_some() { "These commands run it, and go on from there:" } else { "Then run:" };
        format!(
            "{}\n{lead}{}\n    doorwright door test {door} --fix",
            visible(&step.words),
            exec.unwrap_or_default()
        )
    }

    fn door_to_update(&self, board: &Board, package: &Package) -> Result<Option<InstalledDoor>, Refusal> {
        // On a board without a list, these ask for new batch files.
        let is_given_commands = !self.run.is_empty() || !self.drop_folder.is_empty();
        let sets_up = !board.software().about().has_list && is_given_commands;
        if self.second_copy || sets_up {
            return Ok(None);
        } else if let Some(folder) = &self.folder {
            return Ok(resolve(board, folder).and_then(|folder| update::door_in(board, &folder)));
        }
        let mut doors = update::doors_for(board, package);
        // Another title is meant for another game.
        doors.retain(|door| {
            self.title.as_ref().is_none_or(|title| title.trim().eq_ignore_ascii_case(&door.title))
        });
        if doors.len() > 1 {
            let ids = doors.iter().map(|door| door.id.to_string()).collect::<Vec<_>>().join(" and ");
            let why = format!(
                "Doors {ids} run this game. Update one with door update, or add another with --second-copy."
            );
            return Err(Refusal::new(why));
        }
        Ok(doors.pop())
    }

    fn update(
        &self,
        opened: &mut OpenedBoard,
        door: &InstalledDoor,
        package: &Package,
        choices: &Choices,
        out: &Output,
    ) -> Outcome {
        eprintln!(
            "Door {}, {}, is this game, so this is an update, and its entry and settings stay. \
             For another game beside it, pass --second-copy.",
            door.id, door.title
        );
        if !self.run.is_empty() || self.board_name.is_some() || self.sysop_name.is_some() {
            eprintln!(
                "Warning: An update does not use --run, --board-name or --sysop-name. Change the door's commands \
                 with `menu set`, and its settings with `door config`."
            );
        }
        let mut update = Update::examine(&opened.board, door, package, choices)?;
        for file in
            update.files.iter_mut().filter(|file| self.replace && file.standing != install::Standing::Dropped)
        {
            file.is_replaced = true;
        }
        let proposal = install::propose(
            &opened.board,
            package,
            &Choices { folder: Some(opened.board.display_path(&door.folder)), ..choices.clone() },
        )
        .ok();
        let as_installed = json!({
            "program": proposal.as_ref().map(|proposal| &proposal.program),
            "commands": opened.board.door(&door.id, &door.node)?.commands,
            "drop_file": proposal.as_ref().map(|proposal| &proposal.drop_file),
            "drop_folders": proposal.as_ref().map(|proposal| proposal.drop_folders()).unwrap_or_default(),
            "batch_files": [],
            "changed": [],
            "closed": false,
            "next_step": null,
            "setup": null,
            "attempts": null,
        });
        let saver = UpdateSaver { saving: &self.saving, no_test: self.no_test, anyway: false };
        saver.test_and_save(opened, &update, as_installed, out)
    }

    /// `None` if the door is not to be tested, or cannot be.
    fn try_out(
        &self,
        board: &Board,
        package: &Package,
        choices: &Choices,
        is_proposed: bool,
    ) -> Option<Trial> {
        let (setup, stop) = (DosboxSettings::load(), AtomicBool::new(false));
        if self.no_test || self.saving.dry_run || setup.find().is_err() {
            return None;
        }
        let tell = |attempt: &Attempt| {
            eprintln!("{}: {}", attempt.tried, visible(attempt.failure.as_deref().unwrap_or("It plays.")));
        };
        let trial = install::try_out(Tester::new(board, &setup, &stop), package, choices, &tell);
        if let (Err(declined), true) = (&trial, is_proposed) {
            eprintln!("The door could not be tested. {}", declined.reason);
        }
        trial.ok()
    }

    fn choices(&self, board: &Board) -> Result<Choices, Refusal> {
        Ok(Choices {
            access: self.access.as_deref().map(Access::from),
            title: self.title.clone(),
            section: self.section.clone(),
            home: self
                .target
                .within
                .as_ref()
                .map(|_| self.target.node(board, None))
                .transpose()?
                .map(|node| node.home),
            folder: self.folder.clone(),
            program: self.program.clone(),
            commands: self.run.clone(),
            errorlevel: self.errorlevel,
            board_name: self.board_name.clone(),
            sysop_name: self.sysop_name.clone(),
            drop_file: self.drop_file.clone(),
            drop_folders: self.drop_folder.clone(),
            replace: self.replace,
            ..Choices::default()
        })
    }
}

fn lines(installed: &Installation) -> Vec<String> {
    let changed = installed.changed.iter().map(|line| match line.from.trim() {
        "" => format!("{}:{}: {}", line.file, line.line, line.to.trim()),
        from => format!("{}:{}: {from} -> {}", line.file, line.line, line.to.trim().replace('\n', "; ")),
    });
    let commands = installed.commands.iter().map(|command| format!("    {command}"));
    changed.chain(["The door runs:".to_owned()]).chain(commands).collect()
}
