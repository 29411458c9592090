//! `door exec`.

use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::OneDoor;
use crate::board::Refusal;
use crate::cli::run::{Programs, seconds};
use crate::cli::session::Saving;
use crate::cli::{Failure, Outcome, Output};
use crate::doors::upkeep::exec::{self, ChangedFile, CommandRun};
use crate::dosbox::{FileChange, Mode, Session, play_at_console};
use crate::simulation::Key;

#[derive(Args)]
pub(in crate::cli) struct Exec {
    #[command(flatten)]
    door: OneDoor,
    /// What to type in the door's folder, such as 'BRE RESET'. Without it, the door's programs are listed
    command: Option<String>,
    /// Keys to type as the program asks for them, as in 'Y<Enter><Esc>'
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    keys: String,
    /// Run it in DOSBox's own window, and type there
    #[arg(long, conflicts_with = "keys")]
    window: bool,
    /// Stop it after this many seconds. Without it, it is stopped once it hangs or waits for a key that was not
    /// given, or after 10 minutes
    #[arg(long, value_name = "S", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Save what it changed even if it failed or had to be stopped
    #[arg(long)]
    anyway: bool,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    saving: Saving,
}

impl Exec {
    pub fn run(self, out: &Output) -> Outcome {
        let keys = Key::parse_all(&self.keys).map_err(|unknown| Failure::WrongCall(unknown.to_string()))?;
        let (mut opened, door) = self.door.open_installed()?;
        let Some(command) = &self.command else {
            let commands = exec::commands_in(&opened.board, &door.folder);
            return out.results(&commands, &commands);
        };
        let mut plan = exec::plan(&opened.board, &door.folder, &door.node, command)?;
        if self.window {
            plan.mode = Mode::Local;
        }
        let session = Session::start(opened.board.clone(), plan, self.programs.setup(), || {});
        let timeout = self.timeout.or(self.window.then_some(Duration::MAX));
        let (screen, report) = play_at_console(&session, &keys, timeout).map_err(Refusal::from)?;
        let screen = if self.window { report.evidence.recording.screen.clone() } else { screen.text() };
        report.evidence.notes.iter().for_each(|note| eprintln!("{note}"));
        let run = CommandRun::of(&opened.board, &door.folder, report.evidence)?;
        let failure = run.failure();
        let is_kept = failure.is_none() || self.anyway;
        if is_kept {
            let change = run.change(&opened.board)?;
            self.saving.commit(&mut opened, &change, out)?;
        }
        let result = json!({
            "letter": door.id.to_string(),
            "command": command,
            "finished": run.is_finished,
            "errorlevel": run.exit_code,
            "saved": is_kept && !self.saving.dry_run,
            "files": run.files.iter().map(as_json).collect::<Vec<_>>(),
            "screen": screen.trim_end(),
        });
        let files = run.files.iter().map(|file| match file.doubt {
            Some(doubt) => format!("{}. Not kept. {doubt}", file.written.summary()),
            None => file.written.summary(),
        });
        out.results(&result, [screen.trim().to_owned(), String::new()].into_iter().chain(files))?;
        match failure {
            Some(failure) if is_kept => eprintln!("Warning: {failure}"),
            Some(failure) => {
                let keys =
                    if run.is_finished { "" } else { " If it was asking something, answer with --keys." };
                let anyway =
                    if run.is_empty() { "" } else { " To save its files as they are, pass --anyway." };
                return Err(Refusal::new(format!("{failure} Nothing was saved.{keys}{anyway}")).into());
            }
            None => {}
        }
        Ok(())
    }
}

fn as_json(file: &ChangedFile) -> serde_json::Value {
    let change = match file.written.change {
        FileChange::Created => "created",
        FileChange::Appended | FileChange::Changed => "changed",
        FileChange::Deleted => "deleted",
    };
    json!({"file": file.written.path, "change": change, "kept": file.is_kept})
}
