//! Putting one real folder on the scratch drives, at its usual DOS path and without its neighbours.

use std::path::{Path, PathBuf};
use std::{fs, io};

use doorwright_formats::DosPath;
use walkdir::WalkDir;

use super::DosError;
use super::scratch::{MOST_FILES, ScratchDrives};
use crate::board::disk::in_any_case;

pub(super) struct Attached {
    pub host: PathBuf,
    /// Every file in it.
    pub files: Vec<PathBuf>,
    place: DosPath,
    /// Windows cannot link to a network share, and Wine cannot link at all. Then DOS works on a copy.
    is_copy: bool,
}

impl Attached {
    pub fn new(scratch: &mut ScratchDrives, place: &DosPath, host: &Path) -> Result<Self, DosError> {
        let mut attached = Self::examine(place, host)?;
        scratch.make_folder(place)?;
        let link = scratch.host(place);
        let is_linked = fs::remove_dir(&link).and_then(|()| make_link(&attached.host, &link)).is_ok()
            && same_file::is_same_file(&attached.host, &link).unwrap_or(false);
        if is_linked {
            scratch.linked = Some(attached.host.clone());
        } else {
            attached.copy_in(scratch)?;
        }
        Ok(attached)
    }

    /// Refuses a folder from which DOSBox would follow a link to the outside.
    fn examine(place: &DosPath, host: &Path) -> Result<Self, DosError> {
        let failure = || DosError::during(format!("Reading the door's folder {}", host.display()));
        let host = dunce::canonicalize(host).map_err(failure())?;
        let mut files = Vec::new();
        for entry in WalkDir::new(&host) {
            let entry = entry.map_err(io::Error::from).map_err(failure())?;
            let leads_inside = || dunce::canonicalize(entry.path()).is_ok_and(|real| real.starts_with(&host));
            if entry.path_is_symlink() && !leads_inside() {
                return Err(DosError::Refused(format!(
                    "{} is a link that leads out of the door's folder, and a launched door may reach only that \
                     folder. Put a copy in its place, or remove it.",
                    entry.path().display()
                )));
            }
            if !entry.file_type().is_dir() {
                files.push(entry.into_path());
            }
            if files.len() > 5 * MOST_FILES {
                return Err(DosError::TooLarge(format!("{place} has more than {} files.", 5 * MOST_FILES)));
            }
        }
        Ok(Self { host, files, place: place.clone(), is_copy: false })
    }

    fn copy_in(&mut self, scratch: &mut ScratchDrives) -> Result<(), DosError> {
        self.is_copy = true;
        for entry in WalkDir::new(&self.host).into_iter().flatten() {
            let inside = entry.path().strip_prefix(&self.host).unwrap_or(entry.path());
            let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
            let Ok(inside) = format!(".\\{}", names.join("\\")).parse() else { continue };
            let path = self.place.join(&inside);
            if entry.path().is_dir() {
                scratch.make_folder(&path)?;
            } else {
                let read = fs::metadata(entry.path()).and_then(|facts| Ok((fs::read(entry.path())?, facts)));
                let (bytes, facts) = read.map_err(DosError::during(format!("Reading {path}")))?;
                scratch.write_like(&path, &bytes, &facts)?;
            }
        }
        Ok(())
    }

    /// Once DOSBox has ended, brings what changed on a copy into the real folder.
    pub fn finish(self, scratch: &ScratchDrives) -> Result<(), DosError> {
        if !self.is_copy {
            return Ok(());
        }
        let (copy, mut outcome) = (scratch.host(&self.place), Ok(()));
        for file in scratch.written()? {
            let Ok(changed) = file.path.parse().map(|path| scratch.host(&path)) else { continue };
            let Ok(inside) = changed.strip_prefix(&copy) else { continue };
            let spell = |folder: PathBuf, name| in_any_case(&folder.join(name)).unwrap_or(folder.join(name));
            let real = inside.iter().fold(self.host.clone(), spell);
            // One file that cannot be stored must not cost the player the others.
            let stored = store(&changed, &real).map_err(DosError::during(format!("Storing {}", file.path)));
            outcome = outcome.and(stored);
        }
        outcome
    }
}

/// Makes `real` what `changed` is, in one step.
fn store(changed: &Path, real: &Path) -> io::Result<()> {
    if !changed.exists() {
        return fs::remove_file(real);
    }
    let folder = real.parent().unwrap_or(real);
    fs::create_dir_all(folder)?;
    let new = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(changed, &new)?;
    Ok(new.persist(real)?)
}

#[cfg(unix)]
fn make_link(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(folder, link)
}

/// Unlike a symbolic link, a junction needs no administrator.
#[cfg(windows)]
fn make_link(folder: &Path, link: &Path) -> io::Result<()> {
    let made = junction::create(folder, link).and_then(|()| fs::read_dir(link).map(drop));
    if made.is_err() || !same_file::is_same_file(folder, link).unwrap_or(false) {
        let _ = fs::remove_dir(link);
    }
    made
}

#[cfg(test)]
mod tests {
    use super::*;

    fn door_with(files: &[&str]) -> tempfile::TempDir {
        let door = tempfile::tempdir().unwrap();
        fs::create_dir(door.path().join("data")).unwrap();
        files.iter().for_each(|file| fs::write(door.path().join(file), "old").unwrap());
        door
    }

    #[test]
    fn where_no_link_can_be_made_the_changes_come_back_from_a_copy() {
        let (door, mut scratch) =
            (door_with(&["data/players.dat", "gone", "same"]), ScratchDrives::new().unwrap());
        let mut attached = Attached::examine(&r"C:\DOORS\GAME".parse().unwrap(), door.path()).unwrap();
        attached.copy_in(&mut scratch).unwrap();
        for file in ["GAME/DATA/PLAYERS.DAT", "GAME/NEW", "OUTSIDE"] {
            fs::write(scratch.root().join("C/DOORS").join(file), "old and new").unwrap();
        }
        fs::remove_file(scratch.root().join("C/DOORS/GAME/GONE")).unwrap();
        attached.finish(&scratch).unwrap();
        let read = |file: &str| fs::read_to_string(door.path().join(file)).unwrap_or_default();
        let now = ["data/players.dat", "NEW", "gone", "same", "OUTSIDE"].map(read);
        assert_eq!(now, ["old and new", "old and new", "", "old", ""]);
    }

    #[test]
    fn removing_the_scratch_drives_leaves_the_real_folder_alone() {
        let (door, mut scratch) = (door_with(&["data/players.dat"]), ScratchDrives::new().unwrap());
        Attached::new(&mut scratch, &r"E:\".parse().unwrap(), door.path()).unwrap();
        let root = scratch.root().to_owned();
        assert!(in_any_case(&root.join("E/DATA/PLAYERS.DAT")).is_some());
        drop(scratch);
        assert!(!root.exists() && door.path().join("data/players.dat").exists());
    }
}
