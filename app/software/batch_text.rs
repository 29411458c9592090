//! Paths and lines that are safe to write into a batch file.

use doorwright_formats::is_device;
use doorwright_formats::{DosPath, DosText, is_dos_name};

use crate::board::{Board, BoardPath, Refusal};

/// Whether DOS can open a name, and a batch file can hold it.
pub fn is_plain_name(name: &str) -> bool {
    is_dos_name(name) && !is_device(name) && !name.contains(['%', '&', '^', '`', '{', '}'])
}

/// A full DOS path, in capitals, that stays a path when it is written into a batch file.
pub fn batch_path(text: &str) -> Result<DosPath, Refusal> {
    if text.trim().is_empty() {
        return Err(Refusal::new(r"Fill in each folder, like C:\DOORS\GAME."));
    }
    let path: DosPath = text.trim().to_ascii_uppercase().parse()?;
    if path.drive().is_none() || !path.is_rooted() {
        return Err(Refusal::new(format!(
            r"{path} does not start with a drive. Write it like C:\DOORS\GAME."
        )));
    }
    match path.names().iter().find(|name| !is_plain_name(name)) {
        Some(name) if is_device(name) => Err(Refusal::new(format!("{name} is the name of a DOS device."))),
        Some(name) => Err(Refusal::new(format!(
            "{name} cannot go into a batch file. Use up to 8 letters and digits, without spaces or any of \
             % & ^ ` ; , = +."
        ))),
        None => Ok(path),
    }
}

/// The commands that make `folder` the current one, from any drive.
pub fn go_to(folder: &DosPath) -> [String; 2] {
    [format!("{}:", folder.drive().unwrap_or('C')), format!("CD\\{}", folder.names().join("\\"))]
}

pub fn dos_file(lines: &[String]) -> Result<Vec<u8>, Refusal> {
    let mut text = DosText::default();
    text.splice(0..0, lines)?;
    Ok(text.to_bytes())
}

pub(super) fn lines_of(board: &Board, file: &BoardPath) -> Option<Vec<String>> {
    Some(DosText::parse(board.bytes(file)?).lines().collect())
}
