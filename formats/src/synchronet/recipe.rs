//! The recipes of Synchronet's own installer: a door's `install-xtrn.ini`, and those in `xtrn/3rdp-install`.

use super::{DropFileType, Flags, Ini, XtrnProgram};

/// The flags that matter to how a door starts, by their names in Synchronet's scripts.
const FLAGS: [(&str, Flags); 6] = [
    ("XTRN_MULTIUSER", Flags::MULTI_USER),
    ("XTRN_IO_INTS", Flags::STANDARD_IO),
    ("XTRN_STARTUPDIR", Flags::DROP_IN_START_FOLDER),
    ("XTRN_NATIVE", Flags::NATIVE),
    ("XTRN_SH", Flags::SHELL),
    ("XTRN_TEMP_DIR", Flags::DROP_IN_TEMP_FOLDER),
];

/// How Synchronet's installer would set up one door.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    /// The file by which the installer knows the door. Empty in a door's own recipe.
    pub program_file: String,
    /// The MD5 sums, in small letters, of the versions of that file that it knows.
    pub sums: Vec<String>,
    /// The entry that callers play, without a section or start folder.
    pub door: XtrnProgram,
    /// The commands of the timed events that it would add, but for those that it keeps to some days.
    pub event_commands: Vec<String>,
}

impl Recipe {
    /// Reads a recipe; `None` unless it is for a DOS door.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let ini = Ini::parse(bytes);
        let groups = |kind| ini.groups().iter().filter_map(move |group| Some((group, group.named(kind)?)));
        let doors = groups("prog").map(|(group, code)| {
            let mut door = XtrnProgram::read(group, "", code);
            // These two are written as JavaScript, in practice always names joined by |.
            door.drop_file = DropFileType::of_script_name(group.get("type")).unwrap_or(door.drop_file);
            for (name, flag) in FLAGS {
                let is_named = group.get("settings").split('|').any(|one| one.trim() == name);
                door.flags = door.flags.with(flag, is_named || door.flags.has(flag));
            }
            if group.get("name").is_empty() && !ini.get("", "name").is_empty() {
                door.name = ini.get("", "name").to_owned();
            }
            door
        });
        let for_dos = |door: &XtrnProgram| {
            !door.command.is_empty() && !door.is_script() && !door.flags.has(Flags::NATIVE)
        };
        Some(Self {
            program_file: ini.get("", "exe").to_ascii_uppercase(),
            sums: groups("md5").map(|(_, sum)| sum.trim().to_ascii_lowercase()).collect(),
            door: doors.filter(for_dos).min_by_key(|door| door.drop_file.0 == 0)?,
            event_commands: groups("event")
                .filter(|(group, _)| group.number("days").is_none_or(|days| days & 127 == 127))
                .map(|(group, _)| group.get("cmd").to_owned())
                .collect(),
        })
    }
}
