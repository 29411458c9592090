//! `door config`.

use clap::Args;
use serde::Serialize;

use super::door_name;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::cli::session::{self, Saving, Target};
use crate::cli::{Outcome, Output};
use crate::doors::configs::{ConfigFile, DoorConfigs, Value, missing_folder_message};
use crate::doors::files::DoorFiles;
use crate::software::DoorId;

#[derive(Args)]
pub(in crate::cli) struct Config {
    #[command(flatten)]
    target: Target,
    /// The door, as `menu list` names it, or its folder
    #[arg(value_name = "LETTER")]
    door: String,
    /// The settings to change, by the names that the list shows
    #[arg(value_name = "NAME=VALUE", value_parser = name_and_value)]
    changes: Vec<(String, String)>,
    /// Which node's configs to use. Without it, the first node's
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    node: Option<u8>,
    /// Make the changes in every node's copy of the config
    #[arg(long, conflicts_with = "node", requires = "changes")]
    all_nodes: bool,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Serialize)]
struct Row {
    name: String,
    value: String,
    file: BoardPath,
    line: usize,
    label: String,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("write the setting's name, an equals sign and its value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Config {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = session::open(&self.target.board)?;
        for (path, mistake) in opened.board.door_kinds().mistakes() {
            eprintln!(
                "Warning: {path} line {}: {} Doorwright ignores this file until you correct it.",
                mistake.line, mistake.message
            );
        }
        let (configs, node) = self.configs(&opened.board)?;
        let files = configs.for_node(node);
        // The scanner cannot tell from every name that a file is a config.
        configs.files.iter().for_each(|file| opened.load(&file.path));
        let mut change = Change::default();
        for (name, value) in &self.changes {
            let one = self.set(&opened.board.with(&change)?, &configs, &files, name, value)?;
            let description = [change.description(), one.description()].join(". ");
            change = change.and(one).described(description.trim_start_matches(". "));
        }
        let (rows, left_out) = rows(&opened.board.with(&change)?, &files)?;
        if !self.changes.is_empty() {
            self.saving.commit(&mut opened, &change, out)?;
        } else if !left_out.is_empty() {
            eprintln!("These settings are not in the file, but you can add them: {}.", left_out.join(", "));
        } else if rows.is_empty() {
            let advice = |setup| format!(" Use the door's own {setup} to change its settings.");
            let advice = configs.kind.setup.as_ref().map(advice).unwrap_or_default();
            eprintln!("Doorwright recognises no settings in the text files of door {}.{advice}", self.door);
        }
        let width = rows.iter().map(|row| row.name.len() + row.value.chars().count()).max().unwrap_or(0) + 1;
        let lines = rows.iter().filter(|_| self.changes.is_empty()).map(|row| {
            format!("{:width$}  {} line {}", format!("{}={}", row.name, row.value), row.file.name(), row.line)
        });
        out.results(&rows, lines)
    }

    /// The door's configs, and the node whose copies the command is about.
    fn configs(&self, board: &Board) -> Result<(DoorConfigs, Option<u8>), Refusal> {
        let nodes = board.nodes();
        let within = self.target.within.as_ref().map(|_| self.target.node(board, self.node)).transpose()?;
        let number = within.map(|node| node.number).or(self.node);
        let asked = nodes.iter().find(|node| number.is_none_or(|number| node.number == number));
        let (door, running_on) = match (door_name(board, &self.door)?, asked.or(nodes.first())) {
            (DoorId::Folder(folder), _) => (DoorFiles::in_folder(board, &folder), None),
            (letter, Some(node)) => {
                board.door(&letter, node)?;
                let door = DoorFiles::of_door(board, &letter, node.number).ok_or_else(|| {
                    Refusal::new(format!(
                        "The commands of door {letter} lead to no folder of this board. Name the door by \
                         its folder instead."
                    ))
                })?;
                (door, asked.map(|node| node.number))
            }
            (letter, None) => {
                return Err(Refusal::new(format!("There is no door {letter}.")));
            }
        };
        let configs = DoorConfigs::of_door(board, &door);
        let own = configs.nodes();
        let node = match (number, running_on) {
            (Some(node), _) if own.contains(&Some(node)) => Some(node),
            (Some(node), None) if node > 1 && board.node(node).is_err() => {
                return Err(Refusal::new(format!(
                    "The board has no node {node}, and the door has no config for one."
                )));
            }
            (Some(node), None) => Some(node).filter(|&node| node > 1 || !own.contains(&None)),
            (_, Some(node)) => configs.node_read_by(&door, node),
            (None, None) => own.first().copied().flatten(),
        };
        // Without --node, a door whose commands ask for a config that is not there still shows the one that it has.
        let node =
            if self.node.is_none() && !own.contains(&node) { own.first().copied().flatten() } else { node };
        let missing = match running_on.filter(|_| door.kind.is_none()) {
            Some(running_on) if self.node.is_some() || configs.files.is_empty() => {
                door.missing_configs(board, running_on)
            }
            _ => configs.missing(node),
        };
        let why = format!("The door's folder has no {}.", missing.join(" or "));
        if missing.is_empty() { Ok((configs, node)) } else { Err(Refusal::at(&configs.folder, why)) }
    }

    fn set(
        &self,
        board: &Board,
        configs: &DoorConfigs,
        files: &[&ConfigFile],
        name: &str,
        value: &str,
    ) -> Result<Change, Refusal> {
        let settings =
            files.iter().flat_map(|file| file.described().settings.iter().map(move |one| (*file, one)));
        let settings: Vec<_> = settings.collect();
        let Some((file, setting)) =
            settings.iter().find(|(_, setting)| setting.name.eq_ignore_ascii_case(name))
        else {
            let names: Vec<_> = settings.iter().map(|(_, setting)| setting.name.as_str()).collect();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Refusal::new(format!(
                "Door {} has no setting called {name}. It has: {known}.",
                self.door
            )));
        };
        let change = match self.all_nodes {
            true => configs.set_in_every_node(board, file, setting, value),
            false => configs.set(board, file, setting, value),
        };
        let found = file.values(board)?.into_iter().find(|found| found.setting == *setting);
        let line = found.and_then(|found| found.line);
        let place = line.map_or_else(|| file.path.to_string(), |line| format!("{} line {line}", file.path));
        let change = change.map_err(|reason| Refusal::at(place, reason))?;
        let missing = configs.missing_folder(board, &Value { setting, text: value.to_owned(), line });
        let about_folder = missing.map(|folder| missing_folder_message(&folder, setting.role));
        let about_key = setting
            .registered
            .then(|| format!("If the door is registered, its key may depend on \"{}\".", setting.label));
        Ok(about_folder.into_iter().chain(about_key).fold(change, Change::warn))
    }
}

/// The settings that the files have, and the names of those that they leave out.
fn rows(board: &Board, files: &[&ConfigFile]) -> Result<(Vec<Row>, Vec<String>), Refusal> {
    let (mut rows, mut left_out) = (Vec::new(), Vec::new());
    for file in files {
        let mut values = file.values(board)?;
        values.sort_by_key(|value| value.line);
        for Value { setting, text, line } in values {
            let (name, label) = (setting.name.clone(), setting.label.clone());
            match line {
                Some(line) => rows.push(Row { name, value: text, file: file.path.clone(), line, label }),
                None => left_out.push(name),
            }
        }
    }
    Ok((rows, left_out))
}
