//! `door uninstall`.

use clap::Args;
use serde_json::json;

use super::OneDoor;
use crate::cli::session::Saving;
use crate::cli::spitfire::{warn_if_crossed, with_advice};
use crate::cli::{Outcome, Output};
use crate::doors::upkeep::uninstall::Uninstallation;
use crate::software::Scope;

#[derive(Args)]
pub(in crate::cli) struct Uninstall {
    #[command(flatten)]
    door: OneDoor,
    /// Take it off every node's menu, also with --node. Without --node, that is always done
    #[arg(long)]
    all_nodes: bool,
    #[command(flatten)]
    saving: Saving,
}

impl Uninstall {
    pub fn run(self, out: &Output) -> Outcome {
        let (mut opened, id, node) = self.door.open()?;
        let board = &opened.board;
        warn_if_crossed(board, &node);
        let scope = Scope { all_nodes: self.all_nodes || !self.door.names_node(), ..Scope::default() };
        let planned = Uninstallation::plan(board, &id, &node, scope).map_err(with_advice)?;
        let (change, deleted) = planned.change(board)?;
        let result = json!({
            "letter": id.to_string(),
            "title": planned.title,
            "folder": planned.folder.as_ref().map(|folder| board.display_path(folder)),
            "folder_deleted": planned.folder_stays.is_none(),
            "why_kept": planned.folder_stays,
            "files": deleted,
        });
        self.saving.commit(&mut opened, &change, out)?;
        out.results(&result, Vec::<String>::new())
    }
}
