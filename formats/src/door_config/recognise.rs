//! Recognising values by their form in a config that nobody has described.

use serde::Deserialize;

use super::{DoorConfig, Style, USUAL_COMMENTS, ValuePosition, words};
use crate::dos::drop_file::is_drop_file_name;
use crate::{DosPath, is_dos_name};

/// What a setting tells a door about the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    DropFolder,
    DropPath,
    DropFile,
    DoorFolder,
    /// A DOS path whose purpose is not known.
    OtherPath,
    BoardName,
    SysopName,
    SysopFirstName,
    SysopLastName,
    /// The caller's port, as `1` or `COM1`.
    ComPort,
    Node,
    Fossil,
    /// Nothing is known but its keyword.
    #[serde(skip)]
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recognised {
    /// For a [`DoorConfig`] that is read with [`USUAL_COMMENTS`].
    pub place: ValuePosition,
    /// From 1.
    pub line: usize,
    pub value: String,
    pub role: Role,
    /// What stands before it on its line, if anything.
    pub keyword: String,
}

/// The paths, drop files, ports and names in any bytes. A name is told by its keyword or its
/// comment, or by being one of `names`.
pub fn recognise(bytes: &[u8], names: &[(Role, String)]) -> Vec<Recognised> {
    each_line(bytes, |line| line.values(names))
}

/// The same and, in a file that plainly has keywords, the value of every other keyword too.
pub fn recognise_with_keywords(bytes: &[u8], names: &[(Role, String)]) -> Vec<Recognised> {
    let found = recognise(bytes, names);
    // "Old Mill" could be a keyword and its value, so a blank counts as a separator only if every recognised
    // value follows a keyword.
    let by_blank = !found.is_empty() && found.iter().all(|found| !found.keyword.is_empty());
    each_line(bytes, |line| match line.values(names) {
        values if values.is_empty() => line.after_keyword(by_blank).into_iter().collect(),
        values => values,
    })
}

fn each_line(bytes: &[u8], values: impl Fn(&Line<'_>) -> Vec<Recognised>) -> Vec<Recognised> {
    const LONGEST_LINE: usize = 512;
    let config = DoorConfig::parse(bytes, Style::Lines, &USUAL_COMMENTS);
    let mut found = Vec::new();
    for (number, line) in (1..).zip(config.text.lines()) {
        let start = line.trim_start().to_ascii_uppercase();
        let is_comment = start.starts_with([';', '#', '*', '\'', '[', '/']) || start.starts_with("REM ");
        if !is_comment && line.len() <= LONGEST_LINE && !line.contains('\x1B') {
            found.extend(values(&Line { config: &config, number, text: &line }));
        }
    }
    found
}

struct Line<'a> {
    config: &'a DoorConfig,
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn values(&self, names: &[(Role, String)]) -> Vec<Recognised> {
        let values = self.paths_and_ports();
        if values.is_empty() { self.labelled(names).into_iter().collect() } else { values }
    }

    /// The value of `key=value` or, if `by_blank`, of `KEYWORD value`.
    fn after_keyword(&self, by_blank: bool) -> Option<Recognised> {
        let is_set_off = self.before(1).contains('=') || (by_blank && !self.text.contains('='));
        let is_keyword = !self.before(1).contains(',') && self.could_be_a_value(1);
        self.value(ValuePosition::Words(self.number, 1), Role::Unknown).filter(|_| is_set_off && is_keyword)
    }

    /// The first word that looks like a path, a drop file or a port, and any such words straight after it.
    fn paths_and_ports(&self) -> Vec<Recognised> {
        let spans = words(self.text);
        let word = |index: usize| self.text.get(spans.get(index)?.clone());
        let Some(first) = (0..spans.len()).find(|&index| word(index).and_then(role_by_look).is_some()) else {
            return Vec::new();
        };
        if !self.could_be_a_value(first) {
            return Vec::new();
        }
        // A long name with a space in it is one path, not two.
        let goes_on =
            |next: &str| next.contains('\\') && !next.contains(':') && !next.starts_with(['\\', '.']);
        if word(first + 1).is_some_and(goes_on) {
            return Vec::from_iter(self.value(ValuePosition::Words(self.number, first), Role::OtherPath));
        }
        let values = (first..).map_while(|index| {
            let mut found =
                self.value(ValuePosition::Word(self.number, index), role_by_look(word(index)?)?)?;
            if found.role == Role::OtherPath && self.label(&found).contains("DROP") {
                found.role = Role::DropFolder;
            }
            Some(found)
        });
        values.collect()
    }

    /// Whether a word starts the line or follows a keyword, and is not part of a remark.
    fn could_be_a_value(&self, word: usize) -> bool {
        let before = self.before(word).trim_end_matches([' ', '\t', '"']).trim_start();
        let is_keyword = before.starts_with(char::is_alphabetic) && before.len() > 1;
        let is_one_word = word == 1 || before.ends_with(['=', ':']);
        word == 0 || (is_keyword && is_one_word && !before.contains(';'))
    }

    /// A name or a port's number. These are recognised only by their keyword, their comment or `names`.
    fn labelled(&self, names: &[(Role, String)]) -> Option<Recognised> {
        let after_sign = self.text.find(['=', ':']).and_then(|sign| self.text.get(..sign));
        let starts = [0, 1, after_sign.map_or(0, |keyword| words(keyword).len())];
        starts.into_iter().filter(|&word| self.could_be_a_value(word)).find_map(|word| {
            let found = self.value(ValuePosition::Words(self.number, word), Role::BoardName)?;
            let known = names.iter().find(|(_, name)| name.eq_ignore_ascii_case(&found.value));
            let role = role_by_label(&self.label(&found)).or(known.map(|(role, _)| *role))?;
            let is_number = found.value.bytes().all(|byte| byte.is_ascii_digit());
            (is_number == (role == Role::ComPort)).then_some(Recognised { role, ..found })
        })
    }

    fn value(&self, place: ValuePosition, role: Role) -> Option<Recognised> {
        let (ValuePosition::Word(_, word) | ValuePosition::Words(_, word)) = place else { return None };
        let keyword = self.before(word).trim_matches([' ', '\t', '=', ':', '"']).to_owned();
        Some(Recognised { value: self.config.get(&place)?, place, line: self.number, role, keyword })
    }

    fn before(&self, word: usize) -> &str {
        words(self.text).get(word).and_then(|span| self.text.get(..span.start)).unwrap_or_default()
    }

    /// A value's keyword, or else its comment, in capital letters alone.
    fn label(&self, found: &Recognised) -> String {
        let comment = self.text.split_once(&found.value).map_or("", |(_, after)| after);
        let label = if found.keyword.is_empty() { comment } else { &found.keyword };
        label.to_ascii_uppercase().replace("'S", "").replace(|c: char| !c.is_ascii_alphabetic(), "")
    }
}

fn role_by_look(word: &str) -> Option<Role> {
    if let [b'C', b'O', b'M', b'1'..=b'9'] = word.to_ascii_uppercase().trim_end_matches(':').as_bytes() {
        return Some(Role::ComPort);
    }
    if is_drop_file_name(word) {
        return Some(Role::DropFile);
    }
    let path: DosPath = word.parse().ok().filter(|_| word.contains('\\'))?;
    let is_plain =
        |name: &String| name == ".." || (is_dos_name(name) && name.contains(char::is_alphanumeric));
    let has_drive = path.drive().is_some() && path.is_rooted();
    if !has_drive && (path.names().is_empty() || !path.names().iter().all(is_plain)) {
        return None;
    }
    let is_drop_file = is_drop_file_name(path.name());
    Some(if is_drop_file { Role::DropPath } else { Role::OtherPath })
}

fn role_by_label(label: &str) -> Option<Role> {
    let label = ["NAME", "YOUR", "THE", "OF", "NUMBER"]
        .iter()
        .fold(label.to_owned(), |label, filler| label.replace(filler, ""));
    Some(match label.as_str() {
        "BBS" | "BOARD" | "SYSTEM" => Role::BoardName,
        "SYSOP" => Role::SysopName,
        "SYSOPFIRST" => Role::SysopFirstName,
        "SYSOPLAST" => Role::SysopLastName,
        "COM" | "PORT" | "COMPORT" | "COMMPORT" => Role::ComPort,
        _ => return None,
    })
}
