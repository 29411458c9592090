//! Which names from an archive may be created on a board.

use doorwright_formats::is_device;

/// DOS's limit on a whole path is lower still.
const LONGEST_PATH: usize = 200;

/// The folders and the name of an entry, in capitals, or what is wrong with it. There are none for
/// the hidden files that other systems leave in archives.
pub(super) fn of_entry(entry: &str) -> Result<Vec<String>, &'static str> {
    let names: Vec<_> = entry.split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
    let is_all_dots = |name: &&str| name.trim_matches(['.', ' ']).is_empty();
    if entry.starts_with(['/', '\\']) || entry.contains(':') || names.iter().any(is_all_dots) {
        Err("leads out of the door's folder.")
    } else if entry.len() > LONGEST_PATH {
        Err("is too long a path for DOS.")
    } else if entry.contains(|c: char| c.is_control() || "\"*<>?|".contains(c)) {
        Err("has a character that DOS does not allow in a name.")
    } else if names.iter().any(|name| is_device(name)) {
        Err("has the name of a DOS device, so it cannot be a file.")
    } else if names.iter().any(|name| name.starts_with('.') || *name == "__MACOSX") {
        Ok(Vec::new())
    } else {
        Ok(names.iter().map(|name| name.trim_end_matches(['.', ' ']).to_ascii_uppercase()).collect())
    }
}

/// The name that DOS looks for when it is given `name`.
pub(super) fn cut_short(name: &str) -> String {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let first = |count, text: &str| text.to_uppercase().chars().take(count).collect::<String>();
    format!("{}.{}", first(8, stem), first(3, extension))
}

/// The last name of a DOS path, without its extension.
pub fn stem(path: &str) -> &str {
    path.rsplit('\\').next().and_then(|name| name.split('.').next()).unwrap_or_default()
}

pub fn extension(path: &str) -> &str {
    path.rsplit('\\').next().and_then(|name| name.rsplit_once('.')).map_or("", |(_, extension)| extension)
}

/// An entry's name as a message can show it.
pub(super) fn printable(entry: &str) -> String {
    entry.chars().take(80).map(|c| if c.is_control() { '?' } else { c }).collect()
}
