//! Paths as DOS programs write them.

use std::fmt;
use std::str::FromStr;

use crate::Invalid;

/// A DOS path: perhaps a drive, perhaps rooted, then names. Its names hold no `/` or `\`, and
/// [`join`](Self::join) never climbs above a drive's root.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DosPath {
    drive: Option<char>,
    rooted: bool,
    names: Vec<String>,
}

impl DosPath {
    /// The root folder of a drive.
    pub fn root(drive: char) -> Self {
        Self { drive: Some(drive.to_ascii_uppercase()), rooted: true, names: Vec::new() }
    }

    /// The drive's capital letter, if the path names one.
    pub fn drive(&self) -> Option<char> {
        self.drive
    }

    /// Whether the path starts at a drive's root.
    pub fn is_rooted(&self) -> bool {
        self.rooted
    }

    /// The folders and the last name, as typed. Only a relative path can start with `..`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The path without its last name.
    pub fn parent(&self) -> Self {
        let mut parent = self.clone();
        parent.names.pop();
        parent
    }

    /// Where `other` leads when this is the current folder.
    pub fn join(&self, other: &Self) -> Self {
        let other_drive = other.drive.is_some() && other.drive != self.drive;
        let mut joined = if other.rooted || other_drive {
            Self { drive: other.drive.or(self.drive), rooted: true, names: Vec::new() }
        } else {
            self.clone()
        };
        other.names.iter().for_each(|name| joined.push(name));
        joined
    }

    fn push(&mut self, name: &str) {
        match name {
            "" | "." => {}
            ".." if self.names.last().is_some_and(|last| last != "..") => drop(self.names.pop()),
            ".." if self.rooted => {}
            _ => self.names.push(name.to_owned()),
        }
    }
}

impl FromStr for DosPath {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (drive, rest) = match text.split_once(':') {
            Some((letter, rest)) if matches!(letter.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z']) => {
                (letter.to_ascii_uppercase().chars().next(), rest)
            }
            _ => (None, text),
        };
        if text.is_empty() {
            return Err(Invalid::new("The path is empty."));
        }
        if rest.contains('/') || rest.starts_with(r"\\") {
            return Err(Invalid::new(format!(r"{text} is not a DOS path. Write it like C:\BBS\TRIVIA.")));
        }
        if let Some(bad) = rest.chars().find(|&c| c.is_control() || "\"*:<>?|".contains(c)) {
            return Err(Invalid::new(format!("A DOS path cannot hold the character {bad:?}.")));
        }
        let mut path = Self { drive, rooted: rest.starts_with('\\'), names: Vec::new() };
        rest.split('\\').for_each(|name| path.push(name));
        Ok(path)
    }
}

impl fmt::Display for DosPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(drive) = self.drive {
            write!(out, "{drive}:")?;
        }
        write!(out, "{}{}", if self.rooted { "\\" } else { "" }, self.names.join("\\"))
    }
}

/// Whether DOS can open a file or folder of this name: 8.3, without spaces or reserved characters.
pub fn is_dos_name(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let allowed = |c: char| {
        !c.is_control() && !" \"*+,./:;<=>?[\\]|".contains(c) && crate::dos::cp437::encode_char(c).is_some()
    };
    (1..=8).contains(&stem.chars().count())
        && extension.chars().count() <= 3
        && stem.chars().chain(extension.chars()).all(allowed)
}

/// Whether DOS or Windows opens a device for this name, whatever its extension.
pub fn is_device(name: &str) -> bool {
    let name = name.rsplit('\\').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    let name = name.trim_end().to_ascii_uppercase();
    matches!(name.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9'])
        || ["CON", "PRN", "AUX", "NUL", "CLOCK$", "CONIN$", "CONOUT$"].contains(&name.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(folder: &str, path: &str) -> String {
        folder.parse::<DosPath>().unwrap().join(&path.parse().unwrap()).to_string()
    }

    #[test]
    fn paths_resolve_as_in_dos() {
        assert_eq!(joined(r"c:\SF\", "GUESS"), r"C:\SF\GUESS");
        assert_eq!(joined(r"C:\SF", r"\BBS\.\TRIVIA"), r"C:\BBS\TRIVIA");
        assert_eq!(joined(r"C:\SF", r"D:GAMES"), r"D:\GAMES");
        assert_eq!(joined(r"C:\SF", r"..\..\..\ETC"), r"C:\ETC");
    }

    #[test]
    fn host_paths_are_refused() {
        for path in ["/home/bbs", r"\\server\share", "", r"C:\A|B"] {
            assert!(path.parse::<DosPath>().is_err(), "{path}");
        }
    }

    #[test]
    fn dos_names_are_eight_and_three() {
        assert!(["SUPERG", "bstriv1.cfg"].into_iter().all(is_dos_name));
        assert!(!["", "LONGERNAME.TXT", "A.B.C", "A B", "A.HTML"].into_iter().any(is_dos_name));
    }
}
