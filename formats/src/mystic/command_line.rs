//! The data of a door command: what Mystic hands to the shell.

use crate::placeholders::fill;

/// A door's data, taken apart.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DoorData {
    /// The folder that a leading `CD<folder>` names.
    pub start_folder: Option<String>,
    /// Whether `/DOS` asks for drop files with DOS's line ends.
    pub has_dos_switch: bool,
    /// The rest, with its placeholders.
    pub command: String,
}

impl DoorData {
    /// Reads any data.
    pub fn parse(data: &str) -> Self {
        let switch = data.to_ascii_uppercase().find("/DOS");
        let mut rest = data.to_owned();
        // Mystic takes the first /DOS out wherever it stands, even from a path.
        if let Some(at) = switch {
            rest.replace_range(at..at + "/DOS".len(), "");
        }
        let rest = rest.trim();
        let after_cd = rest.split_at_checked(3).filter(|(start, _)| start.eq_ignore_ascii_case("CD<"));
        let folder = after_cd.and_then(|(_, rest)| rest.split_once('>'));
        Self {
            start_folder: folder.map(|(folder, _)| folder.to_owned()),
            has_dos_switch: switch.is_some(),
            command: folder.map_or(rest, |(_, command)| command).trim().to_owned(),
        }
    }
}

/// What the `%` codes stand for in one call.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MenuCodes {
    /// `%3`.
    pub node: String,
    /// `%P`, with a separator at its end.
    pub drop_folder: String,
    /// `%U`, and the caller's other names. Without a caller, no code that describes the call has a value.
    pub caller: Option<String>,
}

impl MenuCodes {
    /// The command that runs. What only a live call knows, such as its speed, gets a usual value.
    /// A code that has none is the error.
    pub fn fill(&self, command: &str) -> Result<String, char> {
        fill(command, |code| {
            Some(match code {
                '3' => self.node.clone(),
                'P' => self.drop_folder.clone(),
                '1' => "1".to_owned(),
                _ if self.caller.is_none() => return None,
                'U' | 'A' => self.caller.as_ref()?.replace(' ', "_"),
                'R' | 'B' => self.caller.clone()?,
                '0' | '#' => "1".to_owned(),
                '2' => "38400".to_owned(),
                'T' => "60".to_owned(),
                _ => return None,
            })
        })
    }
}
