//! `door one-caller`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::door_name;
use crate::cli::session::{Saving, open};
use crate::cli::{Outcome, Output};
use crate::doors::one_caller;

#[derive(Args)]
pub(in crate::cli) struct OneCaller {
    /// The board's folder
    board: PathBuf,
    /// The door, as `menu list` names it
    door: String,
    /// Let several callers in at once again
    #[arg(long)]
    off: bool,
    #[command(flatten)]
    saving: Saving,
}

impl OneCaller {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = open(&self.board)?;
        let door = door_name(&opened.board, &self.door)?;
        let change = one_caller::switch(&opened.board, &door, !self.off, self.saving.state())?;
        self.saving.commit(&mut opened, &change, out)?;
        out.results(
            &json!({"letter": door.to_string(), "one_caller_at_a_time": !self.off}),
            Vec::<String>::new(),
        )
    }
}
