//! Making a config's values fit one node of this board.

use doorwright_formats::door_config::{Role, ValuePosition, recognise};

use super::archive::{extension, stem};
use super::arguments::{DROP_FOLDER, Translator, split_foreign_path};
use super::configs::{in_archive, is_sample};
use super::installed_files::InstalledFiles;
use super::{Choices, Package, drop_files};
use crate::board::Board;
use crate::board::door_kinds::{ConfigKind, NodeFacts, Setting};
use crate::doors::configs::new_config;

/// What a config tells the door about its drop file.
#[derive(Default)]
pub(super) struct DropFileInConfig {
    /// Whether the commands name it, and there is no sample to make it from.
    pub is_missing: bool,
    pub place: bool,
    pub drop_file: Option<String>,
}

/// Writes configs into a door's files.
pub(super) struct ConfigAdapter<'a> {
    pub board: &'a Board,
    pub translator: Translator<'a>,
    pub choices: &'a Choices,
}

impl ConfigAdapter<'_> {
    /// Makes the file `name` fit one node.
    pub fn adapt(
        &self,
        files: &mut InstalledFiles<'_>,
        kind: &ConfigKind,
        name: &str,
        facts: &NodeFacts,
    ) -> DropFileInConfig {
        let is_made = !kind.optional && !kind.settings.is_empty() && !files.is_sysops(name);
        let (before, mut config) = match self.model(files, kind, name) {
            Some(model) => (model.clone(), kind.parse(&model)),
            None if is_made => (Vec::new(), kind.parse(&new_config(kind, facts))),
            None => {
                return DropFileInConfig {
                    is_missing: kind.settings.is_empty() && !files.has(name),
                    ..DropFileInConfig::default()
                };
            }
        };
        let (settings, facts) = match kind.settings.is_empty() {
            true => self.recognised(&before, facts),
            false => (kind.settings.clone(), facts.clone()),
        };
        for setting in &settings {
            let old = setting.read(&config);
            let mut new = self.chosen_value(setting, &facts);
            if new.is_none() && !files.is_sysops(name) {
                new = self.value_for_board(files, setting, &old, &facts);
            }
            let Some(new) = new.filter(|new| !is_same(setting, new, old.trim())) else { continue };
            let written = setting
                .fault(&new)
                .filter(|_| !new.is_empty())
                .map_or_else(|| setting.write(&mut config, &new).map_err(|why| why.to_string()), Err);
            if let Err(why) = written {
                files.note(format!(
                    "Doorwright could not write \"{new}\" into {name}, so set it by hand. {why}"
                ));
            }
        }
        files.rewrite(name, &before, config.to_bytes());
        let has = |roles: [Role; 2]| {
            settings.iter().any(|setting| setting.role.is_some_and(|role| roles.contains(&role)))
        };
        let drop_file = has([Role::DropPath, Role::DropFile]).then_some(facts.drop_file);
        DropFileInConfig { is_missing: false, place: has([Role::DropPath, Role::DropFolder]), drop_file }
    }

    /// The file itself, or else another node's, or else a sample.
    fn model(&self, files: &InstalledFiles<'_>, kind: &ConfigKind, name: &str) -> Option<Vec<u8>> {
        let others = (1..=9).map(Some).chain([None]).map(|node| kind.file_name(node));
        let samples = in_archive(self.translator.package).into_iter().filter(|other| {
            let is_unnumbered = name.starts_with(stem(other).get(..7).unwrap_or(stem(other)));
            match kind.settings.is_empty() {
                true => is_sample(other) || is_unnumbered || stem(other) == stem(self.translator.program),
                false => is_sample(other) && is_unnumbered,
            }
        });
        let mut names = std::iter::once(name.to_owned()).chain(others).chain(samples.map(str::to_owned));
        match files.is_sysops(name) {
            true => files.as_found(name),
            false => names.find_map(|name| files.as_found(&name)),
        }
    }

    /// The settings that can be recognised in an unknown config, and the facts with the drop file that it
    /// should name.
    fn recognised(&self, bytes: &[u8], facts: &NodeFacts) -> (Vec<Setting>, NodeFacts) {
        let Translator { package, program } = self.translator;
        let found = recognise(bytes, &[]);
        let text = doorwright_formats::dos::cp437::decode(bytes).to_ascii_uppercase();
        let named = found.iter().find_map(|found| drop_files::of_name(found.value.rsplit('\\').next()?));
        // Another line may give the type of drop file. That line cannot be recognised, so the type must stay.
        let is_needed = self.choices.drop_file.is_some()
            || named.is_some_and(|named| !drop_files::is_offered(self.board, named))
                && drop_files::is_offered(self.board, &facts.drop_file);
        let may_switch = is_needed
            && !text.contains("TYPE")
            && !text.contains("LINE #")
            && drop_files::is_read_by(package, program, &facts.drop_file);
        let drop_file = named.filter(|_| !may_switch).map_or_else(|| facts.drop_file.clone(), str::to_owned);
        let mut needs_drop_folder =
            !found.iter().any(|found| matches!(found.role, Role::DropPath | Role::DropFolder));
        let registered = names_may_be_registered(package, &text);
        let settings = found.into_iter().map(|found| {
            let is_drop_folder = needs_drop_folder
                && found.role == Role::OtherPath
                && split_foreign_path(&found.value).is_some()
                && self.translator.path(&found.value, true).starts_with(DROP_FOLDER);
            needs_drop_folder &= !is_drop_folder;
            let role = if is_drop_folder { Role::DropFolder } else { found.role };
            Setting {
                found_at: Some(found.place),
                role: Some(role),
                registered,
                optional: true,
                ..Setting::default()
            }
        });
        (settings.chain(board_type(package, &text)).collect(), NodeFacts { drop_file, ..facts.clone() })
    }

    /// The value that the sysop gave for a setting.
    fn chosen_value(&self, setting: &Setting, facts: &NodeFacts) -> Option<String> {
        let is_asked = match setting.role? {
            Role::BoardName => self.choices.board_name.is_some(),
            Role::SysopName | Role::SysopFirstName | Role::SysopLastName => self.choices.sysop_name.is_some(),
            Role::DropFile => self.choices.drop_file.is_some(),
            Role::DropFolder | Role::DropPath => !self.choices.drop_folders.is_empty(),
            _ => false,
        };
        setting.value_for(facts).filter(|_| is_asked)
    }

    /// What a sample's value should be on this board.
    fn value_for_board(
        &self,
        files: &mut InstalledFiles<'_>,
        setting: &Setting,
        old: &str,
        facts: &NodeFacts,
    ) -> Option<String> {
        let (old, new) = (old.trim(), setting.value_for(facts));
        match setting.role {
            Some(Role::BoardName | Role::SysopName | Role::SysopFirstName | Role::SysopLastName)
                if setting.registered =>
            {
                files.keeps_names |= new.is_some_and(|new| new != old);
                None
            }
            // A door that counts ports in its own way. A longer value is a port's address.
            Some(Role::ComPort) if !setting.spelled.is_empty() => {
                let first = (facts.node == "1").then(|| NodeFacts { com_port: Some(1), ..facts.clone() });
                new.or_else(|| setting.value_for(&first?)).filter(|_| old.len() <= 1)
            }
            // Blank or 0 takes the port from the drop file.
            Some(Role::ComPort) if ["", "0"].contains(&old) => None,
            Some(Role::ComPort) => Some(old.replacen(|c: char| c.is_ascii_digit(), &new?, 1)),
            Some(Role::DropFolder | Role::DoorFolder) => {
                let end = if old.ends_with('\\') || old.is_empty() && new.as_ref()?.ends_with('\\') {
                    "\\"
                } else {
                    ""
                };
                Some(format!("{}{end}", new?.trim_end_matches('\\')))
            }
            None | Some(Role::OtherPath) => {
                split_foreign_path(old)
                    .filter(|(before, _)| before.is_empty() && !files.leads_somewhere(old))?;
                Some(facts.fill(&self.translator.path(old, false)))
            }
            _ => new,
        }
    }
}

/// The line by which DDPlus and other door kits name the drop file, if this door knows their word for DOOR.SYS.
fn board_type(package: &Package, config: &str) -> Option<Setting> {
    const WORD: &str = "DOORSYS";
    let line = config.lines().position(|line| line.starts_with("BBSTYPE "))? + 1;
    let is_known =
        config.contains(WORD) || package.documents.iter().any(|document| document.text.contains(WORD));
    let spelled = [(drop_files::USUAL.to_owned(), WORD.to_owned())].into();
    is_known.then(|| Setting {
        found_at: Some(ValuePosition::Word(line, 1)),
        role: Some(Role::DropFile),
        spelled,
        ..Setting::default()
    })
}

/// Capitals matter in a name, but not in a path.
fn is_same(setting: &Setting, new: &str, old: &str) -> bool {
    let is_path = matches!(setting.role, Some(Role::DropFile | Role::DropPath | Role::DropFolder));
    new == old || is_path && !setting.capitals && new.eq_ignore_ascii_case(old)
}

/// Whether the config or a document speaks of a key that is made from a name.
fn names_may_be_registered(package: &Package, config: &str) -> bool {
    let speaks_of_key = |text: &str| {
        ["KEY", "REGIST", "SERIAL", "REGNUM", "REGCODE", "REG "].iter().any(|word| text.contains(word))
    };
    let paragraphs = package.documents.iter().flat_map(|document| document.text.split("\n\n"));
    speaks_of_key(config)
        || package.archive.files.keys().any(|path| extension(path) == "KEY")
        || paragraphs
            .map(str::to_ascii_uppercase)
            .any(|text| text.contains("REGIST") && text.contains("NAME"))
}
