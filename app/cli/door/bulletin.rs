//! `door bulletin`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::door_name;
use crate::board::disk::{OpenedBoard, Preferences};
use crate::board::settings::PublishedScores;
use crate::board::{Board, BoardPath, Refusal};
use crate::cli::preview::CallerOptions;
use crate::cli::session::{Saving, open};
use crate::cli::{Outcome, Output};
use crate::doors::test::load_results;
use crate::doors::upkeep::score_files::{ScoreFile, help, score_files};
use crate::doors::upkeep::{bulletins, scores};
use crate::preview::screen_file::as_sent;
use crate::software::DoorId;

#[derive(Args)]
pub(in crate::cli) struct Bulletin {
    /// The board's folder
    board: PathBuf,
    /// The door, as `menu list` names it
    door: String,
    /// Its score file, by name or by its path from the door's folder. Without it, its score files and the board's bulletins are listed
    file: Option<String>,
    /// The bulletin to copy it to after each call. Without it, the file is shown as a caller would see it
    #[arg(value_name = "DOSPATH")]
    bulletin: Option<String>,
    /// Let the scores replace a bulletin that is there. That is kept beside it, with the ending .OLD
    #[arg(long, requires = "bulletin")]
    replace: bool,
    /// Stop the copying: of FILE, or without it of every file
    #[arg(long, conflicts_with = "replace")]
    remove: bool,
    #[command(flatten)]
    caller: CallerOptions,
    #[command(flatten)]
    saving: Saving,
}

impl Bulletin {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = open(&self.board)?;
        let (board, door) = (opened.board.clone(), door_name(&opened.board, &self.door)?);
        let file = self.file.as_ref().map(|text| bulletins::score_file(&board, &door, text)).transpose()?;
        let bulletin = file
            .as_ref()
            .zip(self.bulletin.as_ref())
            .map(|(file, text)| bulletins::bulletin(&board, file, text));
        let change = match (file, bulletin.transpose()?) {
            (file, bulletin) if self.remove => {
                scores::unpublish(&board, &door, file.as_ref(), bulletin.as_ref())?
            }
            (Some(file), Some(bulletin)) => {
                let copy = PublishedScores { file, bulletin };
                scores::publish(&board, &door, &copy, self.replace).map_err(|why| {
                    let would_do = !self.replace && scores::publish(&board, &door, &copy, true).is_ok();
                    if would_do { Refusal::new(format!("{why} For that, pass --replace.")) } else { why }
                })?
            }
            (Some(file), None) => return self.show(&mut opened, &file, out),
            (None, _) => return list(&board, &door, true, out),
        };
        self.saving.commit(&mut opened, &change, out)?;
        list(&opened.board, &door, false, out)
    }

    fn show(&self, opened: &mut OpenedBoard, file: &BoardPath, out: &Output) -> Outcome {
        opened.load(file);
        let art = as_sent(&file.dos_name(), opened.board.read(file)?, &self.caller.caller());
        self.caller.show(&art.whole().map_err(|why| Refusal::at(file, why))?, out)
    }
}

fn list(board: &Board, door: &DoorId, has_text: bool, out: &Output) -> Outcome {
    let files = score_files(board, door, &load_results(&Preferences::folder(), board))?;
    let (bulletins, published) = (bulletins::bulletins(board), scores::all_published(board));
    let place = |path: &BoardPath| board.display_path(path);
    let filled_by =
        |path: &BoardPath| published.iter().find(|(_, copy)| copy.bulletin == *path).map(|(title, _)| title);
    let free = files
        .first()
        .and_then(|file| bulletins::new_bulletin(board, door, &file.path))
        .map(|path| place(&path));
    let copies = |file: &ScoreFile| file.bulletins.iter().map(place).collect::<Vec<_>>();
    let value = json!({
        "letter": door.to_string(),
        "files": Vec::from_iter(files.iter().map(|file| json!({
            "file": place(&file.path), "exists": file.exists, "found_by": file.found_by, "copied_to": copies(file),
        }))),
        "bulletins": Vec::from_iter(bulletins.iter().map(|path| json!({"file": place(path), "scores_of": filled_by(path)}))),
        "free_bulletin": free,
    });
    let heading =
        |is_empty: bool, what: &str| format!("{what}:{}", if is_empty { " none found" } else { "" });
    let mut lines = vec![heading(files.is_empty(), "The door's score files")];
    lines.extend(files.iter().map(|file| {
        let about = match copies(file).join(" and ") {
            to if to.is_empty() => file.found_by.in_words().to_owned(),
            to => format!("copied to {to}"),
        };
        format!("  {}  ({about}{})", place(&file.path), if file.exists { "" } else { "; not written yet" })
    }));
    lines.extend(help(board, door).map(|help| format!("  {help}")));
    lines.push(heading(bulletins.is_empty(), "The board's bulletins"));
    lines.extend(bulletins.iter().map(|path| {
        format!(
            "  {}{}",
            place(path),
            filled_by(path).map(|title| format!("  (from {title})")).unwrap_or_default()
        )
    }));
    lines.extend(free.map(|path| format!("A name that is free: {path}")));
    out.results(&value, lines.into_iter().filter(|_| has_text))
}
