//! DOORS.LST, and the DOORS.DAT of version 14.0, whose lines have only the first three fields.

use std::collections::HashSet;

use crate::spitfire::menu::LevelRule;
use crate::{DosText, Invalid, Problem, Severity, is_dos_name};

// The fields of a line, from 0.
const NAME: usize = 0;
const PASSWORD: usize = 1;
const LEVEL: usize = 2;
const DOOR_SYS: usize = 4;
const FOLDER: usize = 5;
const SHELL: usize = 7;

/// How PCBoard writes "yes".
const YES: &str = "-1";
const LONGEST_NAME: usize = 8;

/// Commands that callers type at PCBoard's main prompt.
const BOARD_COMMANDS: &[&str] = &[
    "ALIAS", "BYE", "CHAT", "DB", "DOOR", "DOWNLOAD", "FLAG", "HELP", "JOIN", "LANG", "MENU", "NEWS", "NODE",
    "OPEN", "PPE", "QWK", "REPLY", "RM", "SELECT", "TEST", "TS", "UB", "UPLOAD", "USERS", "WHO",
];

/// One line of the list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedDoor {
    /// The line, from 1, which is also the number that callers type.
    pub number: usize,
    /// The name of its batch file, which callers can type too.
    pub name: String,
    /// Whether callers are asked for a password.
    pub has_password: bool,
    /// The lowest security level that may enter.
    pub level: u8,
    /// Whether PCBoard writes DOOR.SYS for it, beside PCBOARD.SYS.
    pub writes_door_sys: bool,
    /// What goes before the name to make the batch file's path.
    pub folder: String,

    /// Whether PCBoard waits for it. If not, PCBoard ends, and the batch file has to start it again.
    pub is_shelled: bool,
}

/// A conference's doors. A door is addressed by its place in [`doors`](Self::doors).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DoorList {
    text: DosText,
    doors: Vec<ListedDoor>,
    misfit: Option<Problem>,
}

impl DoorList {
    /// Reads any bytes.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::of_text(DosText::parse(bytes))
    }

    fn of_text(text: DosText) -> Self {
        let (mut doors, mut misfit) = (Vec::new(), None);
        for (number, line) in (1..).zip(text.lines()) {
            match read_line(number, &line) {
                Ok(door) => doors.extend(door),
                Err(why) => {
                    misfit = misfit.or(Some(Problem::new(Severity::Error, "list-layout", number, why)))
                }
            }
        }
        Self { text, doors, misfit }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// The doors, in order. A line without a name is none, but keeps its number.
    pub fn doors(&self) -> &[ListedDoor] {
        &self.doors
    }

    /// Why the file cannot be edited safely.
    pub fn misfit(&self) -> Option<&Problem> {
        self.misfit.as_ref()
    }

    /// Whether it has lines, and they all have only the three fields of version 14.0.
    pub fn is_short(&self) -> bool {
        !self.doors.is_empty() && self.text.lines().all(|line| line.split(',').count() <= LEVEL + 1)
    }

    /// Adds a door below the last. It gets DOOR.SYS, and PCBoard ends while it runs.
    /// Its batch file's `folder` ends in a backslash. Version 14.0 has no place for it.
    pub fn add(&mut self, name: &str, level: u8, folder: Option<&str>) -> Result<(), Invalid> {
        self.check_name(name, None)?;
        let line = match folder {
            Some(folder) => format!("{name},,{level},0,{YES},{},0,N", checked_folder(folder)?),
            None => format!("{name},,{level}"),
        };
        self.add_line(&line)
    }

    /// Adds a copy of another list's door below the last.
    pub fn add_copy(&mut self, from: &Self, door: usize) -> Result<(), Invalid> {
        let door = from.editable(door)?;
        self.check_name(&door.name, None)?;
        self.add_line(&from.text.line(door.number - 1).unwrap_or_default())
    }

    fn add_line(&mut self, line: &str) -> Result<(), Invalid> {
        let at = self.doors.last().map_or(0, |last| last.number);
        self.edit(|text| text.splice(at..at, [line]))
    }

    /// Gives a door the name of another batch file.
    pub fn set_name(&mut self, door: usize, name: &str) -> Result<(), Invalid> {
        self.check_name(name, Some(door))?;
        self.set_field(door, NAME, name)
    }

    /// Sets the lowest security level that may enter.
    pub fn set_level(&mut self, door: usize, level: u8) -> Result<(), Invalid> {
        self.set_field(door, LEVEL, &level.to_string())
    }

    fn set_field(&mut self, door: usize, field: usize, value: &str) -> Result<(), Invalid> {
        let index = self.editable(door)?.number - 1;
        let mut fields: Vec<_> =
            self.text.line(index).unwrap_or_default().split(',').map(str::to_owned).collect();
        let old =
            fields.get_mut(field).ok_or_else(|| Invalid::new("This list has no place for that setting."))?;
        *old = old.replacen(old.trim(), value, 1);
        self.edit(|text| text.set_line(index, &fields.join(",")))
    }

    /// Removes a door. Those below it get lower numbers.
    pub fn remove(&mut self, door: usize) -> Result<(), Invalid> {
        let number = self.editable(door)?.number;
        self.edit(|text| text.splice(number - 1..number, [""; 0]))
    }

    /// Gives a door the number that the door `to` has now.
    pub fn move_door(&mut self, door: usize, to: usize) -> Result<(), Invalid> {
        let (from, to) = (self.editable(door)?.number, self.editable(to)?.number);
        self.edit(|text| {
            text.move_lines(from - 1..from, to - 1);
            Ok(())
        })
    }

    fn check_name(&self, name: &str, own: Option<usize>) -> Result<(), Invalid> {
        Invalid::if_longer(name, LONGEST_NAME, "name", "PCBoard")?;
        let is_taken =
            |(at, door): (usize, &ListedDoor)| Some(at) != own && door.name.eq_ignore_ascii_case(name);
        let why = if !is_dos_name(name)
            || name.contains('.')
            || name.bytes().all(|byte| byte.is_ascii_digit())
        {
            "A PCBoard door has only a name, which its batch file has too. Use up to 8 letters and digits."
                .to_owned()
        } else if is_board_command(name) {
            format!("{name} is one of PCBoard's own commands. Choose another name.")
        } else if self.doors.iter().enumerate().any(is_taken) {
            format!("Another door of this list is named {name}.")
        } else {
            return Ok(());
        };
        Err(Invalid::new(why))
    }

    fn editable(&self, door: usize) -> Result<&ListedDoor, Invalid> {
        self.doors.get(door).ok_or_else(|| Invalid::new("The list has no such door."))
    }

    fn edit(&mut self, edit: impl FnOnce(&mut DosText) -> Result<(), Invalid>) -> Result<(), Invalid> {
        self.misfit.as_ref().map_or(Ok(()), |misfit| Err(misfit.read_only()))?;
        edit(&mut self.text)?;
        *self = Self::of_text(std::mem::take(&mut self.text));
        Ok(())
    }

    /// What keeps callers from a door.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::from_iter(self.misfit.clone());
        let mut names = HashSet::new();
        for ListedDoor { number, name, .. } in &self.doors {
            if is_board_command(name) {
                let message = format!(
                    "{name} is also one of PCBoard's own commands, which runs instead. Rename the door."
                );
                problems.push(Problem::new(Severity::Error, "list-name", *number, message));
            } else if !names.insert(name.to_ascii_uppercase()) {
                let message = format!(
                    "An earlier door is named {name} too. Callers reach this one only by its number."
                );
                problems.push(Problem::new(Severity::Note, "list-duplicate", *number, message));
            }
        }
        problems
    }
}

/// The level for a door's line, which can say only who is the lowest to enter.
pub fn lowest_level(access: LevelRule) -> Result<u8, Invalid> {
    match access {
        LevelRule::AtLeast(level) => {
            level.get().try_into().map_err(|_| Invalid::new("PCBoard's security levels go from 0 to 255."))
        }
        _ => Err(Invalid::new("PCBoard takes only the lowest level that may enter. Write it like >=10.")),
    }
}

fn read_line(number: usize, line: &str) -> Result<Option<ListedDoor>, String> {
    let fields: Vec<_> = line.split(',').map(str::trim).collect();
    let field = |at: usize| fields.get(at).copied().unwrap_or_default();
    if field(NAME).is_empty() {
        return Ok(None);
    } else if fields.len() <= LEVEL {
        return Err(
            "A door's line has its name, password and security level, with commas between them.".to_owned()
        );
    } else if !is_dos_name(field(NAME)) {
        return Err(format!("{:?} is not the name of a batch file.", field(NAME)));
    }
    let level = if field(LEVEL).is_empty() { Ok(0) } else { field(LEVEL).parse() };
    Ok(Some(ListedDoor {
        number,
        name: field(NAME).to_owned(),
        has_password: !field(PASSWORD).is_empty(),
        level: level.map_err(|_| "The third field should be a security level from 0 to 255.")?,
        writes_door_sys: field(DOOR_SYS) == YES,
        folder: field(FOLDER).to_owned(),

        is_shelled: field(SHELL).starts_with(['Y', 'S', 'F']),
    }))
}

fn checked_folder(folder: &str) -> Result<&str, Invalid> {
    // PCBoard builds the batch file's path in 65 characters.
    Invalid::if_longer(folder, 65 - LONGEST_NAME, "folder", "PCBoard")?;
    if folder.contains(',') { Err(Invalid::new("The folder cannot hold a comma.")) } else { Ok(folder) }
}

fn is_board_command(name: &str) -> bool {
    matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        || BOARD_COMMANDS.iter().any(|command| command.eq_ignore_ascii_case(name))
}
