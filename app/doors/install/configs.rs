//! Which of an unknown door's files are its configs, and what each node's is called.

use doorwright_formats::door_config::{Role, Style, USUAL_COMMENTS, recognise};

use super::archive::{extension, stem};
use super::documents::{is_document, text_of};
use super::{Package, drop_files};
use crate::board::FileGroup;
use crate::board::door_kinds::{ConfigKind, NODE, NodeFacts};

const LARGEST_CONFIG: usize = 32 << 10;
const MOST_CONFIGS: usize = 30;
const OTHER_TEXTS: &[&str] =
    &["BAT", "ANS", "ASC", "FRM", "HLP", "PAS", "BAS", "C", "H", "ASM", "LOG", "NEW", "UPD"];
const SAMPLE_NAMES: &[&str] = &["SAM", "SMP", "EXA", "EXM", "DIST", "DEFAULT"];

/// Whether a file of the archive could be a text config, by its name, size and first bytes.
pub(super) fn may_be_config(package: &Package, path: &str) -> bool {
    let is_small = package.archive.files.get(path).is_some_and(|bytes| bytes.len() <= LARGEST_CONFIG);
    let is_other =
        is_document(path) || OTHER_TEXTS.contains(&extension(path)) || drop_files::of_name(path).is_some();
    is_small && !path.contains('\\') && !is_other && text_of(&package.archive, path).is_some()
}

/// The archive's configs: those with a config's extension or name, and others that name a drop file's place.
pub(super) fn in_archive(package: &Package) -> Vec<&str> {
    let files = package.archive.files.iter().filter(|(path, _)| may_be_config(package, path));
    let configs = files.filter(|(path, bytes)| {
        FileGroup::is_config_ending(extension(path))
            || path.starts_with("NODE")
            || extension(path).parse::<u8>().is_ok()
            || recognise(bytes, &[])
                .iter()
                .any(|found| found.line <= 40 && matches!(found.role, Role::DropPath | Role::DropFolder))
    });
    configs.map(|(path, _)| path.as_str()).take(MOST_CONFIGS).collect()
}

/// `NODE{node}.CFG` for `NODE1.CFG`, or for another node's. Other names stay as they are.
pub(super) fn for_any_node(name: &str, program: &str) -> String {
    let (start, end) = name.rsplit_once(|c: char| c.is_ascii_digit()).unwrap_or_default();
    let is_number = !start.is_empty() && !start.ends_with(|c: char| c.is_ascii_digit());
    // The digit of GALAXY5.CFG is not a node's.
    let is_nodes = end.is_empty() || end.starts_with('.') && stem(name) != stem(program);
    if is_number && is_nodes { format!("{start}{NODE}{end}") } else { name.to_owned() }
}

pub(super) fn is_sample(name: &str) -> bool {
    SAMPLE_NAMES.iter().any(|mark| stem(name).starts_with(mark) || extension(name) == *mark)
}

/// What a config is called when the door reads it. A sample is to be copied to the name that a document
/// gives beside its own, or else to the program's.
fn name_in_use(package: &Package, program: &str, name: &str) -> String {
    if !is_sample(name) {
        return name.to_owned();
    }
    let lines =
        package.documents.iter().flat_map(|document| document.text.lines()).map(str::to_ascii_uppercase);
    let documented = lines.filter(|line| line.contains(name)).find_map(|line| {
        let mut words = line.split([' ', '"', ',', '(', ')']).map(|word| word.trim_end_matches('.'));
        let is_config =
            |word: &&str| FileGroup::is_config_ending(extension(word)) && super::is_plain_name(word);
        words.find(|word| is_config(word) && !is_sample(word)).map(str::to_owned)
    });
    documented.unwrap_or_else(|| format!("{}.CFG", stem(program)))
}

/// The config that the game most likely wants named on its command line.
pub(super) fn likeliest(package: &Package, program: &str) -> Option<String> {
    let tells_drop_file = |name: &&str| {
        let found = package.archive.files.get(*name).map(|bytes| recognise(bytes, &[])).unwrap_or_default();
        found.iter().any(|found| matches!(found.role, Role::DropPath | Role::DropFolder | Role::DropFile))
    };
    let configs = in_archive(package);
    let name = configs.iter().rev().max_by_key(|name| {
        (
            tells_drop_file(name),
            for_any_node(name, program).contains(NODE),
            !is_sample(name),
            stem(name) == stem(program),
        )
    })?;
    let wanted = for_any_node(&name_in_use(package, program, name), program);
    (tells_drop_file(name) || name.starts_with("NODE")).then_some(wanted)
}

/// The configs of a door that no kind describes: the archive's, and those that `commands` name.
/// Their settings are left empty, to be recognised in each file.
pub(super) fn of_unknown_door(package: &Package, program: &str, commands: &str) -> Vec<ConfigKind> {
    let named = commands
        .split([' ', '\n', '=', ':', '\\'])
        .map(|word| word.to_ascii_uppercase().replace("{NODE}", NODE).replace("%1", NODE));
    let named =
        named.filter(|word| FileGroup::is_config_ending(extension(word)) && !word.starts_with(['/', '-']));
    let named: Vec<_> = named.collect();
    let own = in_archive(package).into_iter().filter(|name| !is_sample(name) || named.is_empty());
    let own: Vec<_> = own.map(|name| for_any_node(&name_in_use(package, program, name), program)).collect();
    let mut names: Vec<_> =
        named.into_iter().filter(|name| super::is_plain_name(&name.replace(NODE, "1"))).chain(own).collect();
    names.sort();
    names.dedup();
    let config = |name: String| {
        let (file, node_file) = if name.contains(NODE) { (None, Some(name)) } else { (Some(name), None) };
        let comments = USUAL_COMMENTS.map(str::to_owned).into();
        ConfigKind { file, node_file, style: Style::Lines, comments, optional: true, ..ConfigKind::default() }
    };
    names.into_iter().map(config).collect()
}

/// A command with `GAME{node}.CFG` for `GAME.CFG`, if the nodes' drop files are in different folders.
pub(super) fn with_config_for_each_node(command: String, nodes: &[NodeFacts]) -> String {
    let numbered =
        |word: &str| match FileGroup::is_config_ending(extension(word)) && super::is_plain_name(word) {
            true => format!("{}{NODE}.{}", stem(word).chars().take(7).collect::<String>(), extension(word)),
            false => word.to_owned(),
        };
    match super::share_drop_folder(nodes) {
        true => command,
        false => command.split(' ').map(numbered).collect::<Vec<_>>().join(" "),
    }
}
