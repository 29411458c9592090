//! Putting a plan on the copy: its drop files, and the batch file that runs its commands.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Command;

use super::{Folder, Plan};
use crate::board::disk::read_limited;
use crate::board::{Board, FileKind};
use crate::dosbox::copy::is_user_file;
use crate::dosbox::scratch::ScratchDrives;
use crate::dosbox::shell::Translator;
use crate::dosbox::{DosError, DosboxSettings, fossil};

impl Plan {
    /// The plan's own folders, and those of its drop files and of the sysop's FOSSIL driver.
    pub(in crate::dosbox) fn all_folders(&self, setup: &DosboxSettings) -> Vec<Folder> {
        let driver = setup.fossil.split_whitespace().next().filter(|_| fossil::host_file(setup).is_none());
        let driver =
            driver.and_then(|driver| Some(self.start.join(&driver.to_ascii_uppercase().parse().ok()?)));
        let mut folders = self.folders.clone();
        for path in driver.iter().chain(&self.drop_files).map(|file| self.start.join(file).parent()) {
            if !folders.iter().any(|folder| folder.covers(&path)) {
                folders.push(Folder { path, subfolders: false });
            }
        }
        // What the commands themselves ask for is not in the recording.
        for step in &self.steps {
            let (Command::Run { arguments, .. } | Command::Internal(_, arguments)) = &step.command else {
                continue;
            };
            let paths = arguments.iter().filter_map(|word| step.environment.resolve(word));
            let user_files = paths.filter(|path| is_user_file(path.name()));
            folders.extend(user_files.map(|path| Folder { path, subfolders: false }));
        }
        folders.retain(|folder| {
            self.reaches(&folder.path) || driver.as_ref().is_some_and(|file| file.parent() == folder.path)
        });
        folders
    }

    /// Writes what the plan adds to the copy, and gives the batch file to run.
    pub(in crate::dosbox) fn prepare(
        &self,
        board: &Board,
        scratch: &mut ScratchDrives,
        setup: &DosboxSettings,
    ) -> Result<Vec<u8>, DosError> {
        scratch.make_folder(&DosPath::root('C'))?;
        scratch.make_folder(&self.start)?;
        for path in &self.drop_files {
            scratch.write(&self.start.join(path), &self.drop_file(path)?.1)?;
        }
        let monitor = format!(r"@{}:\MONITOR.COM", scratch.free_drives()[0]);
        let back_at_board = format!("{monitor} B");
        if let Some(batch) = self.batch_path().and_then(|path| board.dos_path(path)) {
            // A door's own batch file often ends by starting the board again.
            scratch.write(&batch, format!("{back_at_board}\r\n").as_bytes())?;
        }
        let mut lines: Vec<_> = self.variables.iter().map(|(name, value)| set_command(name, value)).collect();
        let drive = self.start.drive().unwrap_or('C');
        lines.extend((drive != 'C').then(|| format!("{monitor} :{drive}")));
        lines.push(format!("CD {}", self.start.to_string().replace('%', "%%")));
        lines.push("ECHO ON".to_owned());
        lines.extend(fossil::for_copy(scratch, setup)?);
        lines.extend(self.script.iter().cloned());
        lines.push(back_at_board);
        let mut translator = Translator::new(scratch.free_drives()[0]);
        translator.only_folder = self.launched.as_ref().map(|_| self.start.clone());
        for file in scratch.batch_files() {
            let bytes = read_limited(&scratch.host(&file), FileKind::Batch.size_limit());
            if let Some(translated) = bytes.ok().and_then(|bytes| translator.file(&bytes, &file.parent())) {
                scratch.write(&file, &translated)?;
            }
        }
        Ok(translator.batch(&lines, &self.start)?)
    }
}

fn set_command(name: &str, value: &str) -> String {
    // DOSBox's own commands stay within reach.
    let rest = if name == "PATH" { ";%PATH%" } else { "" };
    format!("SET {name}={value}{rest}")
}
