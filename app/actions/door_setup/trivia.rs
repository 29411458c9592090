//! Big State Trivia's configs and batch file, which its INSTALL.EXE would make.

use doorwright_formats::trivia_config::{self, Setting, TriviaConfig};
use doorwright_formats::{Category, DosPath};

use super::{
    Installed, batch_path, create, dos_file, expect_programs, go_to, host_folder, node_folders, within,
};
use crate::board::{Board, Change, Program, Refusal};

/// TRIVIA.BAT would never run, since DOS finds TRIVIA.EXE first.
const BATCH_FILE: &str = "BSTRIV.BAT";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trivia {
    /// Where each of one to four nodes writes its drop file.
    pub drop_folders: Vec<String>,
    pub drop_file: String,
    pub sysop_name: String,
    pub board_name: String,
    /// Where the score bulletins go; blank for the door's own folder.
    pub bulletin_folder: String,
}

impl Trivia {
    pub(super) fn install(
        &self,
        board: &Board,
        folder: &DosPath,
        home: Option<&DosPath>,
    ) -> Result<Installed, Refusal> {
        let host = host_folder(board, folder)?;
        let nodes = node_folders(&self.drop_folders, trivia_config::NODES.len(), &self.drop_file)?;
        let configs = board.install(Program::Trivia, host.clone()).configs;
        let model =
            configs.iter().find_map(|(_, path)| board.bytes(path)).map(|bytes| TriviaConfig::parse(bytes));
        let mut files = Change::default();
        for (node, drop_folder) in &nodes {
            let config = self.config(folder, drop_folder, model.as_ref())?;
            files = create(
                board,
                files,
                &board.path_for(&host, &trivia_config::file_name(*node)),
                config.to_bytes(),
            );
        }
        if model.is_none() {
            files = files.warn("The new configs name no categories yet. Name them on the trivia Setup page.");
        }
        let mut lines = vec!["@ECHO OFF".to_owned()];
        lines.extend(go_to(folder));
        match nodes.len() {
            1 => lines.extend(["TRIVIA".to_owned()].into_iter().chain(home.into_iter().flat_map(go_to))),
            _ => lines.push("TRIVIA %1".to_owned()),
        }
        let (path, bytes) = (board.path_for(&host, BATCH_FILE), dos_file(&lines)?);
        let is_ours = !board.exists(&path) || board.bytes(&path).is_some_and(|old| **old == bytes);
        let start = if is_ours { format!("CALL {BATCH_FILE}") } else { "TRIVIA".to_owned() };
        let block = |(node, _): &(Option<u8>, DosPath)| {
            let argument = node.map(|node| format!(" {node}")).unwrap_or_default();
            go_to(folder).into_iter().chain([format!("{start}{argument}")]).collect()
        };
        let files =
            expect_programs(board, create(board, files, &path, bytes.clone()), folder, &["TRIVIA.EXE"])?;
        Ok(Installed { files, blocks: nodes.iter().map(block).collect() })
    }

    /// Every config of a folder has the same categories and key, so those come from one that is there.
    fn config(
        &self,
        folder: &DosPath,
        drop_folder: &DosPath,
        model: Option<&TriviaConfig>,
    ) -> Result<TriviaConfig, Refusal> {
        let bulletins = if self.bulletin_folder.trim().is_empty() {
            folder.clone()
        } else {
            batch_path(&self.bulletin_folder)?
        };
        let mut config = TriviaConfig::new(&[
            (Setting::DropFolder, &within(drop_folder, "")),
            (Setting::DropFile, &self.drop_file),
            (Setting::SysopName, self.sysop_name.trim()),
            (Setting::BoardName, self.board_name.trim()),
            (Setting::AnsiBulletin, &within(&bulletins, "SCORES.ANS")),
            (Setting::AsciiBulletin, &within(&bulletins, "SCORES.ASC")),
        ])?;
        if let Some(model) = model {
            Category::all()
                .try_for_each(|category| config.set_category(category, &model.category(category)))?;
            let registered = [Setting::Key, Setting::GamesPerDay, Setting::MinutesPerGame];
            for setting in registered.into_iter().filter(|_| model.is_registered()) {
                config.set(setting, model.get(setting).trim())?;
            }
        }
        Ok(config)
    }
}
