//! Adapting a door's batch files and configs to the board, so that every node's door finds its drop file.

use doorwright_formats::DosText;
use doorwright_formats::dos::batch::Command;

use super::archive::{extension, stem};
use super::arguments::{DOOR_FOLDER, DROP_FOLDER, NODE, Translator};
use super::authors_folders::SampleBatch;
use super::installed_files::InstalledFiles;
use super::{
    Choices, Package, Proposal, config_values, configs, drop_files, is_plain_name, sample_batch,
    share_drop_folder,
};
use crate::board::door_kinds::NodeFacts;
use crate::board::{Board, Refusal};
use crate::doors::one_caller;
use crate::doors::test::CONVERTER;
use crate::software::batch_text::{dos_file, go_to};
use crate::software::find_program;

/// Tells a batch file that all nodes share where this node's drop file is.
const DROP_VARIABLE: &str = "DROP";

pub(super) struct DoorCommands {
    /// A door's commands, as templates.
    lines: Vec<String>,
    pub drop_file: String,
}

impl DoorCommands {
    pub fn block(&self, facts: &NodeFacts) -> Vec<String> {
        let facts = NodeFacts { drop_file: self.drop_file.clone(), ..facts.clone() };
        self.lines.iter().map(|line| facts.fill(line)).collect()
    }
}

pub(super) fn to_board(
    board: &Board,
    files: &mut InstalledFiles<'_>,
    package: &Package,
    proposal: &Proposal,
    choices: &Choices,
) -> Result<DoorCommands, Refusal> {
    let translator = Translator { package, program: &proposal.program };
    let batch_text = adapt_batch_files(files, translator, proposal)?;
    let commands = format!("{}\n{batch_text}", proposal.start);
    let in_configs = adapt_configs(
        files,
        config_values::ConfigAdapter { board, translator, choices },
        proposal,
        &commands,
    );
    let in_commands = commands.split([' ', '\n', '\\']).find_map(drop_files::of_name).map(str::to_owned);
    let drop_file = in_commands.or(in_configs.drop_file).unwrap_or_else(|| proposal.drop_file.clone());

    let mut lines = converter(board, files, choices, &drop_file);
    lines.extend(go_to(&proposal.folder));
    if batch_text.contains(DROP_FOLDER) && !share_drop_folder(&proposal.nodes) {
        lines.push(format!("SET {DROP_VARIABLE}={DROP_FOLDER}"));
    }
    let names_folder = |node: &NodeFacts| commands.to_ascii_uppercase().contains(&node.drop_folder);
    let is_told = commands.contains(DROP_FOLDER)
        || commands.contains("{drop_path}")
        || proposal.nodes.iter().any(names_folder)
        || in_configs.tell_place;
    let is_written_there = proposal.nodes.iter().all(|node| node.drop_folder == node.door_folder);
    let adds_copy = (in_configs.need_copy || !is_told) && !is_written_there;
    let is_copy = |line: &str| line.contains(&format!(r"COPY {DROP_FOLDER}\")) && line.contains(DOOR_FOLDER);
    let needs_copy = adds_copy || batch_text.lines().any(is_copy) && !is_written_there;
    let mut start =
        Vec::from_iter(adds_copy.then(|| format!(r"COPY {DROP_FOLDER}\{drop_file} {DOOR_FOLDER} > NUL")));
    start.extend(with_plain_program(files, proposal).lines().map(str::to_owned));
    if adds_copy {
        files.set_aside_drop_files_but(&drop_file);
    }
    if needs_copy && !share_drop_folder(&proposal.nodes) && !board.software().admits_one_at_a_time(board) {
        start = for_one_caller(files, proposal, &drop_file, &start)?;
    }
    lines.extend(start);
    match proposal.kind.as_ref().and_then(|kind| kind.by_hand.clone()) {
        Some(by_hand) => files.note(by_hand),
        None => files.notes.extend(super::demands::in_manual(package, &proposal.program)),
    }
    if proposal.program.is_empty() && package.programs.is_empty() && choices.commands.is_empty() {
        files.note(format!(
            "Copy the door's own programs into {}, if they are not there yet.",
            proposal.folder
        ));
    }
    Ok(DoorCommands { lines, drop_file })
}

/// Nodes that copy their drop files to one place must take turns, or each caller could get the other's game.
fn for_one_caller(
    files: &mut InstalledFiles<'_>,
    proposal: &Proposal,
    drop_file: &str,
    start: &[String],
) -> Result<Vec<String>, Refusal> {
    let first = proposal.nodes.first().cloned().unwrap_or_default();
    let facts = NodeFacts {
        node: "%1".to_owned(),
        drop_folder: "%2".to_owned(),
        drop_file: drop_file.to_owned(),
        ..first
    };
    let commands: Vec<_> = start.iter().map(|line| facts.fill(line)).collect();
    let name = one_caller::FILE_NAME;
    if !files.is_sysops(name) {
        files.create(name, dos_file(&one_caller::batch_file(&proposal.folder, &commands))?);
    }
    files.note(format!(
        "The door reads {drop_file} from its own folder, so {name} lets in one caller at a time. A second caller goes \
         straight back to the board."
    ));
    Ok(vec![format!("CALL {name} {NODE} {DROP_FOLDER}")])
}

/// The door's commands. If the game's name is not a DOS name, or has characters that are special in a batch
/// file, it runs from a renamed copy.
fn with_plain_program(files: &mut InstalledFiles<'_>, proposal: &Proposal) -> String {
    let (program, start) = (&proposal.program, &proposal.start);
    let is_started = start.starts_with(stem(program)) && !is_plain_name(program);
    let Some(bytes) = files.as_found(program).filter(|_| is_started) else { return start.clone() };
    let letters: String = stem(program).chars().filter(char::is_ascii_alphanumeric).take(8).collect();
    let copy = format!("{letters}.{}", extension(program));
    let copy = if is_plain_name(&copy) && files.as_found(&copy).is_none_or(|other| other == bytes) {
        copy
    } else {
        format!("THEGAME.{}", extension(program))
    };
    files.note(format!("A batch file cannot safely start {program}, so the door runs from a copy, {copy}."));
    files.create(&copy, bytes);
    let arguments = start.strip_prefix(program.as_str()).or_else(|| start.strip_prefix(stem(program)));
    format!("{copy}{}", arguments.unwrap_or_default())
}

/// Adapts the archive's batch files that the door's commands start. Returns their lines as templates.
fn adapt_batch_files(
    files: &mut InstalledFiles<'_>,
    translator: Translator<'_>,
    proposal: &Proposal,
) -> Result<String, Refusal> {
    let first = proposal.nodes.first().cloned().unwrap_or_default();
    let drop_folder = if share_drop_folder(&proposal.nodes) {
        first.drop_folder.clone()
    } else {
        format!("%{DROP_VARIABLE}%")
    };
    let facts = NodeFacts { node: "%1".to_owned(), drop_folder, ..first };
    let mut all_lines = Vec::new();
    for SampleBatch { path: name, lines: templates } in
        sample_batch::adapt(translator, &proposal.start, |name| files.is_sysops(name))
    {
        let Some(sample) = files.as_found(&name) else { continue };
        let mut text = DosText::parse(&sample);
        let old: Vec<_> = text.lines().collect();
        for (index, template) in
            templates.iter().enumerate().filter(|(index, line)| old.get(*index) != Some(line))
        {
            let line = facts
                .fill(template)
                .replace(&format!("CD {}:", proposal.folder.drive().unwrap_or('C')), "CD ");
            text.splice(index..index + 1, [line])?;
        }
        text.use_dos_habits();
        files.rewrite(&name, &sample, text.to_bytes());
        all_lines.extend(templates.into_iter().filter(|line| Command::of_line(line) != Command::Nothing));
    }
    Ok(all_lines.join("\n"))
}

/// What a door's configs say of its drop file.
#[derive(Default)]
struct DropFileInConfigs {
    drop_file: Option<String>,
    tell_place: bool,
    /// Whether a config that all nodes share looks for it in the door's folder.
    need_copy: bool,
}

fn adapt_configs(
    files: &mut InstalledFiles<'_>,
    adapter: config_values::ConfigAdapter<'_>,
    proposal: &Proposal,
    commands: &str,
) -> DropFileInConfigs {
    let translator = adapter.translator;
    let described = proposal.kind.as_ref().map(|kind| kind.configs.clone());
    let configs = described
        .unwrap_or_else(|| configs::of_unknown_door(translator.package, translator.program, commands));
    let (mut found, last_node) =
        (DropFileInConfigs::default(), proposal.kind.as_ref().map_or(u8::MAX, |kind| kind.last_node()));
    for config in &configs {
        let is_shared = config.node_file.is_none() || proposal.is_single;
        for facts in proposal.nodes.iter().take(if is_shared { 1 } else { usize::MAX }) {
            let Some(node) = facts.node.parse().ok().filter(|node| *node <= last_node) else {
                files.note(format!("The door serves nodes 1 to {last_node} only."));
                continue;
            };
            let goes_by_copy = is_shared && !share_drop_folder(&proposal.nodes);
            let drop_folder = if goes_by_copy { &facts.door_folder } else { &facts.drop_folder };
            let facts = NodeFacts {
                drop_folder: drop_folder.clone(),
                com_port: facts.com_port.filter(|_| !is_shared || proposal.nodes.len() == 1),
                ..facts.clone()
            };
            let name = config.file_name(Some(node).filter(|_| !is_shared));
            let in_config = adapter.adapt(files, config, &name, &facts);
            if in_config.is_missing {
                let advice = match translator.package.setup_program() {
                    Some(setup) => format!("Its setup program, {setup}, may write it."),
                    None => "Its documents say how to write it.".to_owned(),
                };
                files.note(format!("The door's commands name {name}, which is not in the archive. {advice}"));
            }
            found.tell_place |= in_config.place;
            found.need_copy |= in_config.place && goes_by_copy;
            found.drop_file = found.drop_file.take().or(in_config.drop_file);
        }
    }
    found
}

/// The line that makes a drop file which the board does not write, where the board has a program for that.
fn converter(
    board: &Board,
    files: &mut InstalledFiles<'_>,
    choices: &Choices,
    drop_file: &str,
) -> Vec<String> {
    let nodes = board.nodes();
    let Some(node) = nodes.first().filter(|node| node.drop_folder.is_some() && node.may_lack(drop_file))
    else {
        return Vec::new();
    };
    if drop_file == "PCBOARD.SYS" && find_program(board, &node.environment, CONVERTER).is_some() {
        return vec![format!("{CONVERTER} /14 /P {DROP_FOLDER}")];
    }
    // Of a door that has played, its test says which drop file it really read.
    if choices.first_screen.is_some() && drop_files::is_offered(board, drop_file) {
        return Vec::new();
    }
    let such_as = if drop_file == "PCBOARD.SYS" { format!(", such as {CONVERTER},") } else { String::new() };
    files.note(format!(
        "The door reads {drop_file}. If your {} does not write it, put a converter{such_as} first in \
         the door's commands.",
        board.software().about().name
    ));
    Vec::new()
}
