//! Reading a kind's file, and saying on which line it goes wrong.

use doorwright_formats::door_config::Style;
use doorwright_formats::dos::cp437;
use doorwright_formats::is_dos_name;
use toml_edit::{Document, Item};

use super::kind::NODE;
use super::{ConfigKind, DoorKind, NodeFacts, Setting, ValueType};

/// Why a kind's file cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KindFileError {
    pub line: usize,
    pub message: String,
}

/// The key at fault in one table, and what is wrong with it.
type Checked = Result<(), (&'static str, String)>;

impl KindFileError {
    pub(super) fn at_key(file: &[u8], key: &str, message: String) -> Self {
        Self::in_table(file, &[], (key, message))
    }

    /// `way` leads down through arrays of tables. A key that is missing is blamed on its table's heading.
    fn in_table(file: &[u8], way: &[(&str, usize)], (key, message): (&str, String)) -> Self {
        let start = || {
            let document = Document::parse(str::from_utf8(file).ok()?).ok()?;
            let table = way
                .iter()
                .try_fold(document.as_item(), |table, (name, index)| table.get(name)?.get(index))?;
            table.get(key).and_then(Item::span).or_else(|| table.span()).map(|span| span.start)
        };
        Self::at_byte(file, start().unwrap_or(0), message)
    }

    fn at_byte(file: &[u8], byte: usize, message: String) -> Self {
        Self { line: file.iter().take(byte).filter(|&&byte| byte == b'\n').count() + 1, message }
    }
}

pub(super) fn parse(id: &str, file: &[u8]) -> Result<DoorKind, KindFileError> {
    let mut kind: DoorKind = toml::from_slice(file).map_err(|error| {
        let message = format!("This line cannot be read: {}.", error.message().trim());
        KindFileError::at_byte(file, error.span().map_or(0, |span| span.start), message)
    })?;
    kind.id = id.to_owned();
    tidy(&mut kind);
    check_kind(&kind).map_err(|fault| KindFileError::in_table(file, &[], fault))?;
    let mut earlier = Vec::new();
    for (config_index, config) in kind.configs.iter_mut().enumerate() {
        let table = ("config", config_index);
        check_config(config).map_err(|fault| KindFileError::in_table(file, &[table], fault))?;
        for (index, described) in std::mem::take(&mut config.settings).into_iter().enumerate() {
            for setting in described.numbered() {
                check_setting(&setting, config, &earlier)
                    .map_err(|fault| KindFileError::in_table(file, &[table, ("setting", index)], fault))?;
                earlier.push(setting.name.clone());
                config.settings.push(setting);
            }
        }
    }
    Ok(kind)
}

/// Puts files' names in capitals, and fills in what a setting need not say twice.
fn tidy(kind: &mut DoorKind) {
    let capitals = |name: &mut String| *name = name.to_ascii_uppercase().replace("{NODE}", NODE);
    kind.recognise.iter_mut().chain(&mut kind.drop_files).for_each(capitals);
    for config in &mut kind.configs {
        config.file.iter_mut().chain(&mut config.node_file).for_each(capitals);
        for setting in &mut config.settings {
            if setting.name.is_empty() {
                setting.name = setting.keyword.clone().unwrap_or_else(|| name_from(&setting.label));
            }
            if !setting.choices.is_empty() {
                setting.value_type = ValueType::Choice;
            }
        }
    }
}

/// "Sysop's name" gives "sysop-name".
fn name_from(label: &str) -> String {
    let label = label.to_lowercase().replace("'s", "");
    label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

fn require(holds: bool, key: &'static str, message: &str) -> Checked {
    if holds { Ok(()) } else { Err((key, message.to_owned())) }
}

fn check_kind(kind: &DoorKind) -> Checked {
    require(!kind.name.trim().is_empty(), "name", "The door needs a name, such as name = \"Space Miner\".")?;
    let how = "Say which files the door's folder always holds, such as recognise = [\"MINER.EXE\"].";
    require(!kind.recognise.is_empty(), "recognise", how)?;
    kind.telling_files().try_for_each(|name| check_name("recognise", name))?;
    kind.drop_files.iter().try_for_each(|name| check_name("drop_files", name))?;
    if !kind.folder.is_empty() {
        check_name("folder", &kind.folder)?;
    }
    require(kind.most_nodes != Some(0), "most_nodes", "A door runs on at least one node.")?;
    kind.start.iter().try_for_each(|way| check_placeholders("start", way))?;
    kind.start_single.iter().try_for_each(|way| check_placeholders("start_single", way))
}

fn check_config(config: &ConfigKind) -> Checked {
    let is_named = config.file.is_some() || config.node_file.is_some();
    require(is_named, "file", "A config needs a file, or a node_file if each node has its own.")?;
    if let Some(name) = &config.file {
        require(!name.contains(NODE), "file", "A name with {node} in it belongs under node_file.")?;
        check_name("file", name)?;
    }
    if let Some(name) = &config.node_file {
        require(name.contains(NODE), "node_file", "Put {node} where the node's number goes.")?;
        check_name("node_file", name)?;
    }
    cp437::encode(&config.new_file).map(drop).map_err(|reason| ("new_file", reason.to_string()))
}

/// `config` holds the settings above this one, and `earlier` the names of those in all the door's configs.
fn check_setting(setting: &Setting, config: &ConfigKind, earlier: &[String]) -> Checked {
    require(!setting.label.trim().is_empty(), "label", "A setting needs a label.")?;
    let is_new = !earlier.iter().any(|name| name.eq_ignore_ascii_case(&setting.name));
    let needs_name = "An earlier setting has the same name. Give this one its own with name = \"...\".";
    require(is_new, "name", needs_name)?;
    if config.style == Style::Lines {
        let needs_style = "This needs style = \"keywords\" or \"key-value\" in its [[config]].";
        require(setting.keyword.is_none(), "keyword", needs_style)?;
        let has_line = setting.line.is_some_and(|line| (1..=10_000).contains(&line));
        require(has_line, "line", "A setting needs its line, from 1 to 10000.")?;
    } else {
        let needs_keyword = "In a config of this style, a setting has a keyword instead of a line.";
        require(setting.line.is_none(), "line", needs_keyword)?;
        let has_keyword = setting.keyword.as_ref().is_some_and(|keyword| !keyword.trim().is_empty());
        require(has_keyword, "keyword", "A setting needs its keyword.")?;
    }
    let is_free = config.settings.iter().all(|other| other.place() != setting.place());
    let place_key = if setting.line.is_some() { "line" } else { "keyword" };
    require(is_free, place_key, "An earlier setting has the same line or keyword.")?;
    let can_switch = setting.value_type != ValueType::Switch || config.style == Style::Keywords;
    require(can_switch, "type", "A switch works only with style = \"keywords\". Use choices instead.")?;
    let has_choices = setting.value_type != ValueType::Choice || !setting.choices.is_empty();
    require(has_choices, "type", "A choice needs choices = [[\"value\", \"title\"], ...].")?;
    let has_range = setting.max.is_none_or(|most| setting.min.unwrap_or(0) <= most);
    require(has_range, "max", "The max is below the min.")?;
    check_placeholders("default", &setting.default)?;
    let is_plain = !setting.default.is_empty() && !setting.default.contains('{');
    if let Some(fault) = setting.fault(&setting.default).filter(|_| is_plain) {
        return Err(("default", fault));
    }
    let misspelled = setting.spelled.values().find_map(|value| setting.fault(value));
    misspelled.map_or(Ok(()), |fault| Err(("spelled", fault)))
}

fn check_name(key: &'static str, name: &str) -> Checked {
    let message =
        format!("\"{name}\" is not a DOS name: at most 8 characters, a dot and 3 more, without a folder.");
    require(is_dos_name(&name.replace(NODE, "1")), key, &message)
}

fn check_placeholders(key: &'static str, text: &str) -> Checked {
    let facts = NodeFacts::default();
    if !facts.fill(text).contains('{') {
        return Ok(());
    }
    let known = facts.placeholders().map(|(name, _)| name).join(", ");
    Err((key, format!("Only these names can be used in braces: {known}.")))
}
