//! Paths as a board on Linux or Windows writes them, on a board that may be a copy.

use std::path::{Component, Path, PathBuf, Prefix};

use crate::board::{Board, BoardPath, Located};

/// Where `text` leads from the folder `from`, whether or not anything is there. `None` if that is outside the board.
pub(in crate::software) fn resolve(board: &Board, from: &BoardPath, text: &str) -> Option<BoardPath> {
    let has_drive = text.as_bytes().get(1) == Some(&b':');
    let names: Vec<_> =
        text.split(['/', '\\']).skip(has_drive.into()).filter(|name| !matches!(*name, "" | ".")).collect();
    if !has_drive && !text.starts_with(['/', '\\']) {
        return walk(board, from, &names);
    }
    if has_drive && let Located::Found(path) = board.locate(&text.replace('/', "\\").parse().ok()?) {
        return Some(path);
    }
    // The board may have been moved or copied, so the end of the path is looked for in it.
    let tops = [from.parent(), from.clone(), BoardPath::root()];
    (0..names.len()).find_map(|skipped| {
        let rest = names.get(skipped..)?;
        let top = tops.iter().find(|top| rest.first().is_some_and(|name| board.find(top, name).is_some()))?;
        walk(board, top, rest).filter(|path| board.exists(path) || Path::new(text).starts_with(board.root()))
    })
}

fn walk(board: &Board, from: &BoardPath, names: &[&str]) -> Option<BoardPath> {
    names.iter().try_fold(from.clone(), |folder, name| match *name {
        ".." => (folder != BoardPath::root()).then(|| folder.parent()),
        _ if board.entries(&folder.join(name)).is_some() => Some(folder.join(name)),
        _ => Some(child(board, &folder, name)),
    })
}

/// What `folder` has of this name in any case, or else the name as it is written.
pub(in crate::software) fn child(board: &Board, folder: &BoardPath, name: &str) -> BoardPath {
    board.find(folder, name).unwrap_or_else(|| folder.join(name))
}

/// The way from one folder of the board to another, with a slash at its end.
pub(in crate::software) fn relative(board: &Board, from: &BoardPath, to: &BoardPath) -> String {
    let [from, to] = [from, to].map(|path| board.host_path(path));
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let up = from.iter().skip(shared).map(|_| "../".to_owned());
    up.chain(to.iter().skip(shared).map(|name| format!("{}/", name.to_string_lossy()))).collect()
}

/// The folder, at the top of the board or two below it, that is nearest the top and passes `test`.
pub(in crate::software) fn find_home(board: &Board, test: impl Fn(&BoardPath) -> bool) -> Option<BoardPath> {
    let depth = |folder: &BoardPath| folder.as_path().iter().count();
    let homes = board.folders().filter(|folder| depth(folder) <= 2 && test(folder));
    homes.min_by_key(|folder| depth(folder)).cloned()
}

/// The drive of a board that runs on Windows: the computer's own, or for a copy the folder above its home.
pub(in crate::software) fn windows_drive(board: &Board, home: &BoardPath) -> (char, PathBuf) {
    let host = board.host_path(home);
    match host.components().next() {
        Some(Component::Prefix(prefix)) if let Prefix::Disk(letter) = prefix.kind() => {
            let letter = char::from(letter.to_ascii_uppercase());
            (letter, format!("{letter}:\\").into())
        }
        _ => ('C', host.parent().unwrap_or(&host).to_owned()),
    }
}
