//! Which names from an archive may be created on a board.

use doorwright_formats::{is_device, is_dos_name};

/// DOS's limit on a whole path is lower still.
const LONGEST_PATH: usize = 200;

/// The folders and the name of an entry, in capitals, or what is wrong with it. There are none for what other
/// systems leave in archives. Adverts have names such as `<<*BBS*>>`, which get `_` for what no file may have.
pub(super) fn of_entry(entry: &str, is_folder: bool) -> Result<Vec<String>, &'static str> {
    let names: Vec<_> = entry.split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
    let (folders, file) = names.split_at(names.len().saturating_sub(usize::from(!is_folder)));
    let is_all_dots = |name: &&str| name.trim_matches(['.', ' ']).is_empty();
    let is_rooted = matches!(entry.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', ..]);
    if is_rooted || folders.iter().any(is_all_dots) || file == [".."] {
        Err("leads out of the door's folder.")
    } else if entry.len() > LONGEST_PATH {
        Err("is too long a path for DOS.")
    } else if names.iter().any(|name| is_device(&allowed(name))) {
        Err("has the name of a DOS device, so it cannot be a file.")
    } else if is_litter(folders, file) {
        Ok(Vec::new())
    } else {
        Ok(names.into_iter().map(allowed).collect())
    }
}

/// An entry's own name, without its folders.
pub(super) fn last(entry: &str) -> &str {
    entry.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(['.', ' '])
}

/// Whether DOS cannot ask for an entry by its name, even cut short.
pub(super) fn is_odd(entry: &str) -> bool {
    last(entry).contains(' ') || !is_dos_name(&cut_short(last(entry)))
}

fn is_litter(folders: &[&str], file: &[&str]) -> bool {
    folders.iter().any(|name| name.starts_with('.') || *name == "__MACOSX")
        || file.iter().any(|name| name.starts_with("._") || *name == ".DS_Store")
}

fn allowed(name: &str) -> String {
    let name = name.trim_end_matches(['.', ' ']).to_ascii_uppercase();
    let name = name.replace(|c: char| c.is_control() || "\"*:<>?|".contains(c), "_");
    if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name }
}

/// Other names for `path`, in its folder, that no door would look for: with the endings SAM, SA1, SA2 and so on.
pub(super) fn spare(path: &str) -> impl Iterator<Item = String> {
    let folder = path.rfind('\\').and_then(|last| path.get(..=last)).unwrap_or_default();
    let start = format!("{folder}{}", stem(path).replace(' ', "_").chars().take(8).collect::<String>());
    (0_u32..).map(move |number| match number {
        0 => format!("{start}.SAM"),
        1..10 => format!("{start}.SA{number}"),
        _ => format!("{folder}{number:08}.SAM"),
    })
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
