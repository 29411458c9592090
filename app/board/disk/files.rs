//! The file operations that saving is made of. Tests can fail or interleave with each one.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use doorwright_formats::trivia::questions::{Layout, QuestionFile};

use super::host_paths::canonical;
use super::in_use::{self, BRIEFLY};
use super::read::{explain, missing_as_none, read_limited};
use super::real_drives::RealDrives;
use super::{access, flush};
use crate::board::merge::slice;
use crate::board::settings::OWN_FOLDER;
use crate::board::{BoardPath, Bytes, FileMarks, Refusal, Settings};

/// The largest file that a save handles: more than any door or question bank.
pub(super) const LARGEST_FILE: u64 = 256 << 20;

const OTHER_SAVE_WAIT: Duration = Duration::from_secs(30);

/// A last record that is cut short counts as still being written for this long.
const HALF_WRITTEN: Duration = Duration::from_secs(2);

type Hook = Box<dyn Fn() -> io::Result<()> + Send>;

pub(super) struct Disk {
    root: PathBuf,
    half_written: Duration,
    has_real_drives: OnceCell<bool>,
    /// Files and folders that have been written, but that a power cut could still take back.
    unflushed: RefCell<BTreeSet<PathBuf>>,
    before_each_operation: Option<Hook>,
    hard_link: fn(&Path, &Path) -> io::Result<()>,
}

impl Disk {
    /// The board in `folder`, or in the folder of a file.
    pub fn at(folder: &Path) -> Result<Self, Refusal> {
        let refuse = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => Refusal::at(folder.display(), "There is no such folder."),
            // Windows reads the end of `"C:\My Board\"` as a quotation mark that belongs to the name.
            ErrorKind::InvalidFilename if folder.to_string_lossy().contains('"') => {
                Refusal::at(folder.display(), "Leave out the backslash before the closing quotation mark.")
            }
            _ => Refusal::at(folder.display(), explain(&error)),
        };
        let mut root = canonical(folder).map_err(refuse)?;
        if root.is_file() {
            root.pop();
        }
        fs::read_dir(&root).map_err(refuse)?;
        Ok(Self {
            root,
            half_written: HALF_WRITTEN,
            has_real_drives: OnceCell::new(),
            unflushed: RefCell::default(),
            before_each_operation: None,
            hard_link: |from, to| fs::hard_link(from, to),
        })
    }

    #[cfg(test)]
    pub fn hooked(mut self, hook: impl Fn() -> io::Result<()> + Send + 'static) -> Self {
        self.before_each_operation = Some(Box::new(hook));
        self
    }

    #[cfg(all(test, unix))]
    pub fn impatient(self) -> Self {
        Self { half_written: Duration::ZERO, ..self }
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn linking(self, hard_link: fn(&Path, &Path) -> io::Result<()>) -> Self {
        Self { hard_link, ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn own(&self, name: &str) -> PathBuf {
        self.root.join(OWN_FOLDER).join(name)
    }

    /// The file that `path` leads to, through any symbolic links.
    pub fn real(&self, path: &BoardPath) -> PathBuf {
        let host = path.under(&self.root);
        canonical(&host).unwrap_or(host)
    }

    /// Whether recovery may write to a path that it has read from the board's folder.
    pub fn allows_writing(&self, settings: &Settings, path: &BoardPath) -> bool {
        settings.allows_writing(&self.root, path)
            || *self.has_real_drives.get_or_init(|| RealDrives::of(&self.root).is_some())
    }

    /// Runs one operation on `path`, again while the file is in use, and words its failure for the sysop.
    pub fn run<T>(
        &self,
        path: &Path,
        mut operation: impl FnMut(&Path) -> io::Result<T>,
    ) -> Result<T, Refusal> {
        let allowed = self.before_each_operation.as_ref().map_or(Ok(()), |hook| hook());
        let done = allowed.and_then(|()| in_use::retry(BRIEFLY, || operation(path)));
        done.map_err(|error| Refusal::at(BoardPath::from_host(&self.root, path), explain(&error)))
    }

    pub fn read(&self, path: &Path) -> Result<Option<Bytes>, Refusal> {
        self.run(path, read_if_there)
    }

    /// Reads a question file, first waiting a little for a door that is in the middle of a record.
    pub fn read_whole_records(&self, path: &Path, layout: &Layout) -> Result<Option<Bytes>, Refusal> {
        let start = Instant::now();
        loop {
            let bytes = self.read(path)?;
            let cut_short = !QuestionFile::parse(slice(&bytes), layout).tail().is_empty();
            let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
            let is_fresh = modified.is_ok_and(|time| time.elapsed().unwrap_or_default() < self.half_written);
            if !(cut_short && is_fresh && start.elapsed() < self.half_written) {
                return Ok(bytes);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Writes a new file, with the owner and permissions of `like` or else of its folder.
    pub fn create(&self, path: &Path, bytes: &[u8], like: Option<&Path>) -> Result<(), Refusal> {
        let mut file = self.run(path, |path| File::create_new(path))?;
        match like.filter(|like| like.exists()) {
            Some(like) => access::copy(&file, path, like),
            None => access::inherit(&file, path),
        }
        self.run(path, |_| file.write_all(bytes))?;
        self.mark_unflushed(path);
        self.mark_folder_unflushed(path);
        Ok(())
    }

    /// Gives a file its date and read-only mark.
    pub fn mark(&self, path: &Path, marks: FileMarks) -> Result<(), Refusal> {
        self.run(path, |path| {
            access::set_read_only(path, false);
            let file = File::options().write(true).open(path)?;
            let since_1970 =
                marks.modified.and_then(|time| u64::try_from(time).ok()).map(Duration::from_secs);
            if let Some(time) = since_1970.and_then(|time| UNIX_EPOCH.checked_add(time)) {
                // Some shares let only a file's owner set its date, which is no reason to give up the save.
                let _ = file.set_modified(time);
            }
            // Windows cannot flush a file once it is read-only.
            if cfg!(windows) && marks.read_only {
                flush::file(&file)?;
                self.unflushed.borrow_mut().remove(path);
            }
            #[cfg(unix)]
            if let Some(mode) = marks.mode {
                let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode & 0o777));
            }
            access::set_read_only(path, marks.read_only);
            Ok(())
        })
    }

    /// Gives a file a second name. FAT cannot, nor can any disk give it one on another.
    pub fn link(&self, from: &Path, to: &Path) -> Result<bool, Refusal> {
        self.run(from, |from| Ok((self.hard_link)(from, to).is_ok()))
    }

    /// Puts `staged` in the place of `target`, or with `None` removes that, if it still holds what `is_expected`.
    pub fn replace(
        &self,
        target: &Path,
        staged: Option<&Path>,
        is_expected: impl Fn(&Option<Bytes>) -> bool,
    ) -> Result<(), Refusal> {
        // One operation, so that after a wait the file is compared again.
        self.run(target, |target| {
            check_unchanged(target, &is_expected)?;
            access::despite_read_only(target, || {
                staged.map_or_else(|| fs::remove_file(target), |staged| in_use::rename(staged, target))
            })
        })?;
        self.mark_folder_unflushed(target);
        Ok(())
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<(), Refusal> {
        self.run(to, |to| in_use::rename(from, to))?;
        self.mark_folder_unflushed(to);
        Ok(())
    }

    pub fn remove(&self, path: &Path) -> Result<(), Refusal> {
        self.run(path, |path| {
            missing_as_none(access::despite_read_only(path, || fs::remove_file(path))).map(drop)
        })
    }

    /// Makes a folder and those above it, each with the owner and permissions of the one that it is in.
    pub fn create_folder(&self, path: &Path) -> Result<(), Refusal> {
        let missing: Vec<_> = path.ancestors().take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            // Unlike `create_dir`, this does not fail if another Doorwright has just made the folder.
            self.run(folder, |folder| fs::create_dir_all(folder))?;
            File::open(folder).iter().for_each(|new| access::inherit(new, folder));
            self.mark_folder_unflushed(folder);
        }
        Ok(())
    }

    pub fn remove_folder(&self, path: &Path) -> Result<(), Refusal> {
        self.run(path, |path| missing_as_none(fs::remove_dir_all(path)).map(drop))
    }

    /// Waits until all that was written is safe from a power cut.
    pub fn flush(&self) -> Result<(), Refusal> {
        let paths = self.unflushed.take();
        self.run(&self.root, |_| flush::all(&paths))
    }

    fn mark_unflushed(&self, path: &Path) {
        self.unflushed.borrow_mut().insert(path.to_owned());
    }

    fn mark_folder_unflushed(&self, path: &Path) {
        self.mark_unflushed(path.parent().unwrap_or(path));
    }

    /// Refuses a file that is read-only or locked, which a rename would replace regardless.
    pub fn check_writable(&self, path: &Path, may_be_read_only: bool) -> Result<(), Refusal> {
        self.run(path, |path| match fs::metadata(path)?.permissions().readonly() {
            true if may_be_read_only => Ok(()),
            true => Err(io::Error::other("The file is read-only. Make it writable and save again")),
            false => in_use::check_unlocked(path),
        })
    }

    /// Keeps other Doorwrights from saving to this board until the returned file is dropped.
    pub fn lock(&self) -> Result<File, Refusal> {
        if !self.root.is_dir() {
            return Err(Refusal::at(
                self.root.display(),
                "The board's folder is not there. Save again when it is back.",
            ));
        }
        let own = self.root.join(OWN_FOLDER);
        if own.is_file() {
            let reason =
                "Doorwright needs this name for its folder of backups. Rename the file and save again.";
            return Err(Refusal::at(OWN_FOLDER, reason));
        }
        self.create_folder(&own)?;
        // A link here would carry backups, and their removal, out of the board.
        if let Some(link) =
            ["lock", "backups", "replaced"].map(|name| self.own(name)).iter().find(|own| own.is_symlink())
        {
            return Err(Refusal::at(
                link.display(),
                "This is a link. Remove it, so that Doorwright can keep its backups.",
            ));
        }
        self.run(&self.own("lock"), |path| {
            if let Ok(new) = File::create_new(path) {
                access::inherit(&new, path);
            }
            let file = File::options().create(true).append(true).read(true).open(path)?;
            in_use::retry(OTHER_SAVE_WAIT, || in_use::lock(&file))
                .map_err(|_| io::Error::other("Another Doorwright is still saving to this board"))?;
            Ok(file)
        })
    }
}

fn read_if_there(path: &Path) -> io::Result<Option<Bytes>> {
    missing_as_none(read_limited(path, LARGEST_FILE))
}

fn check_unchanged(path: &Path, is_expected: impl Fn(&Option<Bytes>) -> bool) -> io::Result<()> {
    match is_expected(&read_if_there(path)?) {
        true => Ok(()),
        false => Err(changed_meanwhile()),
    }
}

pub(super) fn changed_meanwhile() -> io::Error {
    io::Error::other("The file changed while it was being saved. Save again")
}
