//! Super Guppy's configs and batch files. It is a PCBoard door, built on Door Patch.

use doorwright_formats::DosPath;
use doorwright_formats::guppy_config::{self, GuppyConfig, Setting};
use doorwright_formats::menu::Access;

use super::{
    Installed, batch_path, create, dos_file, expect_programs, go_to, host_folder, node_folders, within,
};
use crate::board::{Board, Change, Refusal};

const MOST_NODES: usize = 9;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Guppy {
    /// Where each node's PCBOARD.SYS is.
    pub drop_folders: Vec<String>,
    pub sysop_name: String,
    pub board_name: String,
    /// The folder of DORPCH35.EXE; blank if it is beside the door.
    pub door_patch_folder: String,
    /// Where the high score bulletin is copied after each game; blank for nowhere.
    pub bulletin: String,
}

/// The line that lists the door in PCBoard's DOORS.DAT: its batch file, no password, the least security.
pub fn doors_dat_line(access: Access) -> String {
    format!("SUPERG,,{}", if matches!(access, Access::AtMost(_)) { 0 } else { access.level().get() })
}

impl Guppy {
    pub(super) fn install(
        &self,
        board: &Board,
        folder: &DosPath,
        access: Access,
    ) -> Result<Installed, Refusal> {
        let host = host_folder(board, folder)?;
        let optional = |text: &str| (!text.trim().is_empty()).then(|| batch_path(text)).transpose();
        let (library, bulletin) = (optional(&self.door_patch_folder)?, optional(&self.bulletin)?);
        let bulletin_name = bulletin.as_ref().and_then(|path| path.names().last());
        let (mut files, mut blocks) = (Change::default(), Vec::new());
        for (node, drop_folder) in node_folders(&self.drop_folders, MOST_NODES, "PCBOARD.SYS")? {
            let config = guppy_config::file_name(node);
            files =
                create(board, files, &board.path_for(&host, &config), self.config(&drop_folder)?.to_bytes());
            let mut game = vec!["SET DOORPCH=PCB".to_owned()];
            game.extend(
                library
                    .iter()
                    .filter(|library| *library != folder)
                    .map(|library| format!("SET LIB={library}")),
            );
            game.extend(go_to(folder).into_iter().chain([format!("SUPERG {config}")]));
            let elsewhere = bulletin.as_ref().filter(|path| path.parent() != *folder);
            game.extend(
                bulletin_name
                    .zip(elsewhere)
                    .map(|(name, path)| format!("IF EXIST {name} COPY {name} {path}")),
            );
            let for_pcboard =
                [&["@ECHO OFF".to_owned()], game.as_slice(), &go_to(&drop_folder), &["BOARD".to_owned()]]
                    .concat();
            let path = board.path_for(&host_folder(board, &drop_folder)?, "SUPERG");
            files = create(board, files, &path, dos_file(&for_pcboard)?);
            blocks.push([vec![format!("SFPCBDR /14 /P {drop_folder}")], game].concat());
        }
        if let Some(name) = bulletin_name {
            files = files.warn(format!(
                "When Super Guppy asks you where to keep its bulletin, answer {name}, without a folder."
            ));
        }
        let line = doors_dat_line(access);
        let files = files.warn(format!(
            "On a PCBoard system, add the line {line} to DOORS.DAT. SPITFIRE does not need it."
        ));
        Ok(Installed { files: expect_programs(board, files, folder, &["SUPERG.EXE"])?, blocks })
    }

    fn config(&self, drop_folder: &DosPath) -> Result<GuppyConfig, Refusal> {
        let name = self.sysop_name.trim();
        let (first, last) = name
            .split_once(' ')
            .ok_or_else(|| Refusal::new("Super Guppy needs the sysop's first and last name."))?;
        Ok(GuppyConfig::new(&[
            (Setting::DropFile, &within(drop_folder, "PCBOARD.SYS")),
            (Setting::BoardName, self.board_name.trim()),
            (Setting::SysopFirstName, first),
            (Setting::SysopLastName, last.trim()),
        ])?)
    }
}
