//! `menu screens`.

use clap::Args;
use serde_json::json;

use crate::board::{BoardPath, Change, Refusal};
use crate::cli::session::{Saving, open};
use crate::cli::{Outcome, Output};
use crate::software::spitfire::screen_roles::{self, ScreenRole};
use crate::software::spitfire::screens;

#[derive(Args)]
pub(in crate::cli) struct MenuScreens {
    /// The board's folder
    board: std::path::PathBuf,
    /// A screen that is the door menu, such as GAMES.BBS. It is corrected now, and redrawn with every edit
    #[arg(long, value_name = "FILE")]
    yes: Vec<String>,
    /// A screen that is not the door menu. It is never redrawn
    #[arg(long, value_name = "FILE")]
    no: Vec<String>,
    #[command(flatten)]
    saving: Saving,
}

impl MenuScreens {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = open(&self.board)?;
        let roles = screen_roles::roles(&opened.board);
        if self.yes.is_empty() && self.no.is_empty() {
            let as_json = |(path, role)| json!({"file": BoardPath::to_string(path), "role": role, "answer": screen_roles::answer(&opened.board, path)});
            let as_line = |(path, role): (&BoardPath, &ScreenRole)| match role {
                ScreenRole::DoorMenu => format!("{path}: the door menu, redrawn with every edit"),
                ScreenRole::Unsure => format!("{path}: may be the door menu; answer with --yes or --no"),
                ScreenRole::Other => format!("{path}: left alone"),
            };
            return out.results(&roles.iter().map(as_json).collect::<Vec<_>>(), roles.iter().map(as_line));
        }
        let (mut all, mut descriptions) = (Change::default(), Vec::new());
        let answers =
            self.yes.iter().map(|name| (name, true)).chain(self.no.iter().map(|name| (name, false)));
        for (name, is_door_menu) in answers {
            let ending = format!("/{}", name.replace('\\', "/").to_uppercase());
            let is_meant = |path: &&BoardPath| format!("/{path}").to_uppercase().ends_with(&ending);
            let meant: Vec<_> = roles.keys().filter(is_meant).collect();
            if meant.is_empty() {
                return Err(
                    Refusal::at(name, "No display screen has this name. menu screens lists them.").into()
                );
            }
            for path in meant {
                let change = screens::record_answer(&opened.board.with(&all)?, path, is_door_menu)?;
                descriptions.push(change.description().to_owned());
                all = all.and(change);
            }
        }
        descriptions.dedup();
        self.saving.commit(&mut opened, &all.described(descriptions.join(". ")), out)
    }
}
