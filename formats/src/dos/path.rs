//! Paths as DOS programs write them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::Invalid;

/// A DOS path: perhaps a drive, perhaps rooted, then names. Its names hold no `/` or `\`, and
/// [`join`](Self::join) never climbs above a drive's root. Paths that differ only in case are equal.
#[derive(Debug, Clone, Default)]
pub struct DosPath {
    drive: Option<char>,
    rooted: bool,
    names: Vec<String>,
}

impl DosPath {
    pub fn root(drive: char) -> Self {
        Self { drive: Some(drive.to_ascii_uppercase()), rooted: true, names: Vec::new() }
    }

    /// The drive's capital letter, if the path names one.
    pub fn drive(&self) -> Option<char> {
        self.drive
    }

    pub fn is_rooted(&self) -> bool {
        self.rooted
    }

    /// The folders and the last name, as typed. Only a relative path can start with `..`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The last of its names. It is empty for a drive's root.
    pub fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    /// Those of its names that are not [DOS names](is_dos_name).
    pub fn unopenable_names(&self) -> impl Iterator<Item = &String> {
        self.names.iter().filter(|name| *name != ".." && !is_dos_name(name))
    }

    pub fn parent(&self) -> Self {
        let mut parent = self.clone();
        parent.names.pop();
        parent
    }

    /// The path as DOS itself spells it.
    pub fn in_capitals(&self) -> Self {
        Self { names: self.names.iter().map(|name| name.to_ascii_uppercase()).collect(), ..*self }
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

impl PartialEq for DosPath {
    fn eq(&self, other: &Self) -> bool {
        (self.drive, self.rooted, self.names.len()) == (other.drive, other.rooted, other.names.len())
            && self.names.iter().zip(&other.names).all(|(own, other)| own.eq_ignore_ascii_case(other))
    }
}

impl Eq for DosPath {}

impl Hash for DosPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.drive, self.rooted, self.in_capitals().names).hash(state);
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
    fn case_makes_no_other_path() {
        let paths = [r"c:\sf\Door.sys", r"C:\SF\DOOR.SYS", r"D:\SF\DOOR.SYS", r"C:SF\DOOR.SYS", r"C:\SF"];
        let different: std::collections::HashSet<DosPath> =
            paths.iter().map(|path| path.parse().unwrap()).collect();
        assert_eq!(different.len(), 4);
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
