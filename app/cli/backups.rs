//! `backups` and `restore`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::session::{self, Saving};
use super::{Outcome, Output};
use crate::board::Refusal;
use crate::board::diff::visible;
use crate::board::disk::{self, Backup};

/// `--json` has them all.
const MOST_FILES_NAMED: usize = 4;

#[derive(Args)]
pub(super) struct ListBackups {
    /// The board's folder
    board: PathBuf,
}

#[derive(Args)]
pub(super) struct Restore {
    /// The board's folder
    board: PathBuf,
    /// A save's id, as `backups` lists it [default: the last save]
    id: Option<String>,
    /// Restore the menu and SF.BAT even if an edit that was made outside Doorwright cannot be kept
    #[arg(long)]
    discard_outside_edits: bool,
    #[command(flatten)]
    saving: Saving,
}

impl ListBackups {
    pub fn run(self, out: &Output) -> Outcome {
        let listed = disk::backups(session::open(&self.board)?.board.root());
        listed.iter().filter_map(|backup| backup.as_ref().err()).for_each(|damaged| eprintln!("{damaged}"));
        let backups: Vec<_> = listed.into_iter().flatten().collect();
        if backups.is_empty() {
            eprintln!("Nothing has been saved to this board yet.");
        }
        let files = |backup: &Backup| backup.paths().map(ToString::to_string).collect::<Vec<_>>();
        let as_json = |backup: &Backup| {
            json!({
                "id": backup.id(),
                "time": backup.time().to_string(),
                "description": backup.description(),
                "files": files(backup),
            })
        };
        let as_line = |backup: &Backup| {
            let (id, time, what) = (backup.id(), backup.local_time(), backup.description());
            let mut named = files(backup);
            if named.len() > MOST_FILES_NAMED + 1 {
                let more = named.split_off(MOST_FILES_NAMED).len();
                named.push(format!("and {more} more"));
            }
            visible(&format!("{id:<4} {time}  {what} ({})", named.join(", ")))
        };
        out.results(&backups.iter().map(as_json).collect::<Vec<_>>(), backups.iter().map(as_line))
    }
}

impl Restore {
    pub fn run(self, out: &Output) -> Outcome {
        let newest = || disk::backups(&self.board).into_iter().flatten().next().map(|backup| backup.id());
        let before_recovery = (self.id.is_none() && disk::has_interrupted_save(&self.board)).then(newest);
        let mut opened = session::open(&self.board)?;
        // The sysop means the interrupted save, and opening has taken that back.
        if let Some(id) = before_recovery.flatten().filter(|id| newest().as_ref() == Some(id)) {
            let advice = format!("To take back the save before it too, give its id: {id}.");
            return Err(Refusal::new(format!(
                "The last save did not finish, so nothing more was restored. {advice}"
            ))
            .into());
        }
        let listed = disk::backups(opened.board.root());
        if let (None, Some(Err(damaged))) = (&self.id, listed.first()) {
            return Err(damaged.clone().into());
        }
        let backups: Vec<_> = listed.into_iter().flatten().collect();
        let is_meant = |backup: &Backup| self.id.as_ref().is_none_or(|id| backup.id() == *id);
        let at = backups.iter().position(is_meant).ok_or_else(|| {
            let reason = match &self.id {
                Some(id) => format!("There is no backup {id}. `doorwright backups` lists them."),
                None => "There is no backup, because nothing has been saved to this board yet.".to_owned(),
            };
            Refusal::at(self.board.display(), reason)
        })?;
        let (later, backup) = (&backups[..at], &backups[at]);
        let files = backup.restorable(later)?;
        if let Some(loss) = files.lost_outside_edit(&opened.board).filter(|_| !self.discard_outside_edits) {
            let advice = "Nothing was restored. To give up the edit, pass --discard-outside-edits.";
            return Err(Refusal::new(format!("{loss} {advice}")).into());
        }
        let change = files.change(&opened.board);
        self.saving.commit(&mut opened, &change, out)
    }
}
