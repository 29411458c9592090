//! `ctrl/xtrn.ini`: the door menu's sections and doors. Its editors, events and other groups are kept.

use std::collections::HashSet;

use super::{DropFileType, Flags, Group, Ini, ProgramKey, XtrnProgram};
use crate::{Invalid, Problem, Severity};

const LONGEST_CODE: usize = 16;

/// A `[sec:CODE]` group.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct XtrnSection {
    /// The name by which its doors refer to it.
    pub code: String,
    /// What callers see.
    pub name: String,
}

/// The list of doors. A door is addressed by its place in [`programs`](Self::programs).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Xtrn {
    ini: Ini,
    sections: Vec<XtrnSection>,
    programs: Vec<XtrnProgram>,
    /// Each program's place among the file's groups.
    groups: Vec<usize>,
    native_names: HashSet<String>,
}

impl Xtrn {
    /// Reads any bytes.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::of_ini(Ini::parse(bytes))
    }

    fn of_ini(ini: Ini) -> Self {
        let mut list = Self::default();
        for (index, group) in ini.groups().iter().enumerate() {
            if let Some(code) = group.named("sec") {
                let name = Some(group.get("name")).filter(|name| !name.is_empty()).unwrap_or(code);
                list.sections.push(XtrnSection { code: code.to_owned(), name: name.to_owned() });
            } else if let Some(name) = group.named("prog") {
                let (section, code) = name.split_once(':').unwrap_or(("", name));
                list.programs.push(XtrnProgram::read(group, section, code));
                list.groups.push(index);
            } else if let Some(name) = group.named("native") {
                list.native_names.insert(name.to_ascii_uppercase());
            }
        }
        Self { ini, ..list }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.ini.to_bytes()
    }

    /// Every group of the file, for those that are neither section nor door.
    pub fn ini(&self) -> &Ini {
        &self.ini
    }

    pub fn sections(&self) -> &[XtrnSection] {
        &self.sections
    }

    /// The section with this code, in any case.
    pub fn section(&self, code: &str) -> Option<&XtrnSection> {
        self.sections.iter().find(|section| section.code.eq_ignore_ascii_case(code))
    }

    /// The doors, in the file's order.
    pub fn programs(&self) -> &[XtrnProgram] {
        &self.programs
    }

    /// The doors of one section, in order.
    pub fn in_section(&self, code: &str) -> impl Iterator<Item = usize> {
        let all = self.programs.iter().enumerate();
        all.filter(move |(_, program)| program.section.eq_ignore_ascii_case(code)).map(|(door, _)| door)
    }

    /// The group that holds a door.
    pub fn group_of(&self, door: usize) -> Option<&Group> {
        self.ini.groups().get(*self.groups.get(door)?)
    }

    /// Whether Synchronet takes a door for a program of its own system.
    pub fn is_native(&self, program: &XtrnProgram) -> bool {
        let word = program.command.split(' ').next().unwrap_or_default().to_ascii_uppercase();
        let name = word.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        program.flags.has(Flags::NATIVE) || [name, stem].iter().any(|name| self.native_names.contains(*name))
    }

    /// A code that no door has, made from the letters and digits of `name`.
    pub fn free_code(&self, name: &str) -> String {
        let letters =
            name.to_ascii_uppercase().chars().filter(char::is_ascii_alphanumeric).take(12).collect();
        let stem = Some(letters).filter(|stem: &String| !stem.is_empty()).unwrap_or("DOOR".to_owned());
        let mut codes =
            std::iter::once(stem.clone()).chain((2..).map(|number: usize| format!("{stem}{number}")));
        codes.find(|code| !self.has_code(code)).unwrap_or_default()
    }

    fn has_code(&self, code: &str) -> bool {
        self.programs.iter().any(|program| program.code.eq_ignore_ascii_case(code))
    }

    /// Adds a door at the end of its section, which must exist.
    pub fn add(&mut self, program: &XtrnProgram) -> Result<(), Invalid> {
        let (section, code) = (self.existing_section(&program.section)?, &program.code);
        check_code(code, "code", "A door's")?;
        if self.has_code(code) {
            return Err(Invalid::new(format!("Another door has the code {code}.")));
        }
        ProgramKey::ALL.iter().try_for_each(|key| key.check(program.text(*key)))?;
        let mut keys = ProgramKey::ALL.map(|key| (key.name(), program.text(key).to_owned())).to_vec();
        keys.push(("type", program.drop_file.0.to_string()));
        keys.push(("settings", format!("{:#x}", program.flags.0)));
        let after = self.end_of(&section);
        self.edit(|ini| ini.insert(after, &format!("prog:{section}:{code}"), &keys))
    }

    /// Sets one of a door's text keys.
    pub fn set(&mut self, door: usize, key: ProgramKey, value: &str) -> Result<(), Invalid> {
        let (group, program) = self.existing(door)?;
        if program.text(key) == value {
            return Ok(());
        }
        key.check(value)?;
        self.edit(|ini| ini.set(group, key.name(), value))
    }

    /// Sets a door's drop file and flags.
    pub fn set_numbers(&mut self, door: usize, drop_file: DropFileType, flags: Flags) -> Result<(), Invalid> {
        let (group, program) = self.existing(door)?;
        let keys = [
            (program.drop_file != drop_file).then(|| ("type", drop_file.0.to_string())),
            (program.flags != flags).then(|| ("settings", format!("{:#x}", flags.0))),
        ];
        self.edit(|ini| keys.iter().flatten().try_for_each(|(key, value)| ini.set(group, key, value)))
    }

    /// Removes a door, and its comment. One above a section's first door may be a heading for them all, and one with
    /// an `=` a key of the door before, so those go only if they name this door.
    pub fn remove(&mut self, door: usize) -> Result<(), Invalid> {
        let (group, program) = self.existing(door)?;
        let names = [&program.code, &program.name].map(|name| name.to_uppercase());
        let is_first = self.in_section(&program.section).next() == Some(door);
        let is_own = |comment: &str| {
            let capitals = comment.to_uppercase();
            let is_word = |word: &str| word == names[0];
            let is_named = capitals.split(|one: char| !one.is_alphanumeric()).any(is_word)
                || capitals.contains(&names[1]);
            !comment.contains('[') && (is_named || !is_first && !comment.contains('='))
        };
        self.edit(|ini| ini.remove(group, is_own))
    }

    /// Makes a door that section's door number `position`, from 0, or its last.
    pub fn move_door(&mut self, door: usize, section: &str, position: usize) -> Result<(), Invalid> {
        let (group, program) = self.existing(door)?;
        let section = self.existing_section(section)?;
        if self.in_section(&section).nth(position) == Some(door) {
            return Ok(());
        }
        let others = self.in_section(&section).filter(|other| *other != door).nth(position);
        let next = others.and_then(|other| self.groups.get(other));
        let after = next.map_or_else(|| self.end_of(&section), |next| next - 1);
        let name = format!("prog:{section}:{}", program.code);
        let renamed = !program.section.eq_ignore_ascii_case(&section);
        self.edit(|ini| {
            if renamed {
                ini.rename(group, &name)?;
            }
            ini.move_after(group, after)
        })
    }

    /// The group behind which a section's next door goes. A door without a section is passed over,
    /// since Synchronet crashes on the doors below one.
    fn end_of(&self, section: &str) -> usize {
        let last_valid =
            || self.programs.iter().rposition(|program| self.section(&program.section).is_some());
        let door = self.in_section(section).last().or_else(last_valid);
        let last_section = self.ini.groups().iter().rposition(|group| group.named("sec").is_some());
        let above_first_door = self.groups.first().map(|first| first - 1);
        let without_doors = above_first_door.into_iter().chain(last_section).min();
        door.and_then(|door| self.groups.get(door).copied()).or(without_doors).unwrap_or(0)
    }

    fn existing(&self, door: usize) -> Result<(usize, &XtrnProgram), Invalid> {
        let found = self.groups.get(door).copied().zip(self.programs.get(door));
        found.ok_or_else(|| Invalid::new("The list has no such door."))
    }

    /// The section's code as its own group spells it.
    fn existing_section(&self, code: &str) -> Result<String, Invalid> {
        let usable = self.section(code).filter(|section| !section.code.contains(':'));
        usable.map(|section| section.code.clone()).ok_or_else(|| {
            let codes: Vec<_> = self.sections.iter().map(|section| section.code.as_str()).collect();
            Invalid::new(match codes.is_empty() {
                true => "The board has no door sections. Make one in SCFG first.".to_owned(),
                false => format!("There is no section {code}. The sections are {}.", codes.join(", ")),
            })
        })
    }

    /// Edits the file's groups. On a refusal nothing changes.
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Ini) -> Result<(), Invalid>) -> Result<(), Invalid> {
        let mut ini = self.ini.clone();
        edit(&mut ini)?;
        *self = Self::of_ini(ini);
        Ok(())
    }

    /// What Synchronet would misread.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::from_iter(self.ini.misfit().cloned());
        let include = self.ini.include_line();
        problems.extend(include.map(|line| {
            let message = "Doorwright does not read the file that this line names, so any doors in it are not shown. \
                           Synchronet 3.21e and later do not read it either.";
            Problem::new(Severity::Note, "list-include", line, message)
        }));
        let mut codes = HashSet::new();
        for (door, program) in self.programs.iter().enumerate() {
            let Some(group) = self.group_of(door) else { continue };
            let XtrnProgram { name, code, section, .. } = program;
            let mut add = |severity, rule, key: &str, message: String| {
                problems.push(Problem::new(severity, rule, group.line_of(key), message));
            };
            if self.section(section).is_none() {
                let message = format!(
                    "{name} is in the section \"{section}\", which does not exist. No caller sees it, and \
                     Synchronet can crash as it loads the doors below it. Move it to a section, or remove it."
                );
                let severity = if include.is_some() { Severity::Warning } else { Severity::Error };
                add(severity, "list-section", "", message);
            }
            if !codes.insert(code.to_ascii_uppercase().chars().take(LONGEST_CODE).collect::<String>()) {
                let message = format!(
                    "{name} has the code {code}, as an earlier door does. Whatever starts a door by its code \
                     gets the earlier one."
                );
                add(Severity::Warning, "list-duplicate", "", message);
            }
            for (key, what, limit) in ProgramKey::ALL.map(ProgramKey::facts) {
                if group.get(key).chars().count() > limit {
                    let message =
                        format!("Synchronet reads only {limit} characters of {name}'s {what}. Shorten it.");
                    let severity = if key == "name" { Severity::Warning } else { Severity::Error };
                    add(severity, "list-too-long", key, message);
                }
            }
            for key in ["type", "settings"] {
                if !group.get(key).is_empty() && group.number(key).is_none() {
                    let message = format!(
                        "{name} has {key}={}, but Synchronet reads only a number here. Set the door up again \
                         in SCFG.",
                        group.get(key)
                    );
                    add(Severity::Error, "list-number", key, message);
                }
            }
        }
        problems
    }
}

pub(super) fn check_code(code: &str, what: &str, whose: &str) -> Result<(), Invalid> {
    Invalid::if_longer(code, LONGEST_CODE, what, "Synchronet")?;
    let is_plain =
        !code.is_empty() && code.chars().all(|one| one.is_ascii_alphanumeric() || "-_".contains(one));
    is_plain.then_some(()).ok_or(Invalid::new(format!("{whose} code is made of letters, digits, - and _.")))
}
