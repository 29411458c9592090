//! Updating a door, running its commands and uninstalling it. No player's data is lost at any step.

mod exec;
mod uninstall;
mod update;

use crate::board_packages::{pcboard, sample};
use crate::door_install::Download;
use crate::scratch::{Ran, Scratch};

/// A board with a door that Doorwright has installed.
struct Installed {
    board: Scratch,
    door: String,
    /// In the board, with a slash at its end.
    folder: String,
}

impl Installed {
    fn on(board: Scratch, files: &[(&str, &str)]) -> Self {
        let door =
            Download::of(files).install(&board, &[]).ok().json()["letter"].as_str().unwrap().to_owned();
        let program = board
            .files()
            .into_iter()
            .find(|(path, _)| path.ends_with(&format!("/{}", files[0].0)) && !path.starts_with('.'));
        let folder = program.unwrap().0.strip_suffix(files[0].0).unwrap().to_owned();
        Self { board, door, folder }
    }

    fn on_every_package(files: &[(&str, &str)]) -> [Self; 5] {
        let plain = Scratch::of(&[("RA/RA.EXE", b"MZ")]);
        [Scratch::sample(), sample("synchronet"), sample("mystic"), pcboard(), plain]
            .map(|board| Self::on(board, files))
    }

    fn run(&self, command: &str, arguments: &[&str]) -> Ran {
        self.board.run(&[&["--json", "door", command, ".", &self.door], arguments].concat())
    }

    fn text(&self, name: &str) -> String {
        self.board.text(&format!("{}{name}", self.folder))
    }

    fn has(&self, name: &str) -> bool {
        self.board.path(&format!("{}{name}", self.folder)).exists()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.board.write(&format!("{}{name}", self.folder), bytes);
    }

    /// Without Doorwright's own.
    fn board_files(&self) -> Vec<(String, Vec<u8>)> {
        self.board.files().into_iter().filter(|(path, _)| !path.starts_with('.')).collect()
    }

    fn restore(&self) {
        self.board.run(&["restore", ".", "--board-stopped"]).ok();
    }
}
