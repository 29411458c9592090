//! The `[event:CODE]` groups of `xtrn.ini`.

use super::xtrn::check_code;
use super::{Flags, ProgramKey, Xtrn, XtrnProgram};
use crate::Invalid;

const EVERY_DAY: u32 = 127;
const DISABLED: Flags = Flags(0x8);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct XtrnEvent {
    /// Its code, command, start folder and flags, which it has as a door does.
    pub program: XtrnProgram,
    /// A bit for each day from Sunday.
    pub days: u8,
    /// After midnight.
    pub minutes: u32,
    /// If not 0, it runs every so many minutes instead.
    pub interval: u32,
    /// Whether it runs only in some months, or on some days of the month.
    pub has_dates: bool,
    pub is_disabled: bool,
    /// 0 for any.
    pub node: u32,
    /// The command's line, from 1.
    pub line: usize,
}

impl Xtrn {
    pub fn events(&self) -> Vec<XtrnEvent> {
        let events = self.ini().groups().iter().filter_map(|group| Some((group, group.named("event")?)));
        let events = events.map(|(group, code)| {
            let (program, number) =
                (XtrnProgram::read(group, "", code), |key| group.number(key).unwrap_or(0));
            XtrnEvent {
                days: (number("days") & EVERY_DAY) as u8,
                minutes: number("time"),
                interval: number("freq"),
                has_dates: number("mdays") > 1 || number("months") != 0,
                is_disabled: program.flags.has(DISABLED),
                node: number("node_num"),
                line: group.line_of("cmd"),
                program,
            }
        });
        events.collect()
    }

    /// Adds an event that `node` runs once a day. Synchronet keeps it and the callers of `door` apart.
    pub fn add_daily_event(
        &mut self,
        program: &XtrnProgram,
        door: &str,
        node: u8,
        minutes: u16,
    ) -> Result<(), Invalid> {
        let (code, name) = (&program.code, format!("event:{}", program.code));
        check_code(code, "event's code", "An event's")?;
        if self.ini().group(&name).is_some() {
            return Err(Invalid::new(format!(
                "There is an event {code} already, and an event runs one command. Give the new one another code."
            )));
        }
        [ProgramKey::Command, ProgramKey::StartFolder]
            .iter()
            .try_for_each(|key| key.check(program.text(*key)))?;
        let keys = [
            ("cmd", program.command.clone()),
            ("days", EVERY_DAY.to_string()),
            ("time", minutes.to_string()),
            ("node_num", node.to_string()),
            ("settings", format!("{:#x}", program.flags.0)),
            ("startup_dir", program.start_folder.clone()),
            ("xtrn", door.to_owned()),
        ];
        let groups = self.ini().groups();
        let after =
            groups.iter().rposition(|group| group.named("event").is_some()).unwrap_or(groups.len() - 1);
        self.edit(|ini| ini.insert(after, &name, &keys))
    }

    pub fn remove_event(&mut self, code: &str) -> Result<(), Invalid> {
        let mut codes = self.ini().groups().iter().map(|group| group.named("event"));
        let group = codes.position(|own| own == Some(code));
        self.edit(|ini| group.map_or(Ok(()), |group| ini.remove(group, |_| false)))
    }
}
