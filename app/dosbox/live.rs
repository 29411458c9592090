//! A door on its real folder, for a live caller. DOS reaches that folder and the call's drop files, and nothing else.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use doorwright_formats::dos::batch::Command;
use doorwright_formats::dos::drop_file::{Call, Kind};
use doorwright_formats::{DosPath, DosText};

use super::attach::Attached;
use super::boot::Hardware;
use super::process::DosboxProcess;
use super::scratch::ScratchDrives;
use super::shell::Translator;
use super::{DosError, DosboxSettings, Mode, Processor, Recording, fossil};
use crate::board::disk::{self, in_any_case};
use crate::board::{Board, Bytes, FileKind};

/// How a door is started for one node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LiveSetUp {
    pub host_folder: PathBuf,
    /// Where DOS sees that folder. The commands begin there.
    pub dos_folder: DosPath,
    pub commands: Vec<String>,
    /// Each gets a drop file of every kind. One outside the door's folder lasts for this call only.
    pub drop_folders: Vec<DosPath>,
    pub com_port: u8,
    pub processor: Processor,
}

pub struct LiveDoor {
    dosbox: DosboxProcess,
    scratch: ScratchDrives,
    attached: Attached,
    drop_files_in_door: DropFilesInDoor,
}

/// Drop files in the door's own folder. Dropping this removes them, and brings back any that they have replaced.
#[derive(Default)]
struct DropFilesInDoor(BTreeSet<PathBuf>);

impl DropFilesInDoor {
    fn write(&mut self, file: PathBuf, bytes: &[u8]) -> io::Result<()> {
        // If one is set aside already, a call was killed, and the file is that call's.
        if file.exists() && !self.0.contains(&file) && !set_aside(&file).exists() {
            fs::rename(&file, set_aside(&file))?;
        }
        self.0.insert(file.clone());
        fs::write(file, bytes)
    }
}

impl Drop for DropFilesInDoor {
    fn drop(&mut self) {
        for file in &self.0 {
            let _ = fs::rename(set_aside(file), file).or_else(|_| fs::remove_file(file));
        }
    }
}

fn set_aside(file: &Path) -> PathBuf {
    file.with_added_extension("before-call")
}

impl LiveDoor {
    /// Of `board`, only the drives are used, to find the sysop's own FOSSIL driver.
    pub fn start(
        board: &Board,
        door: &LiveSetUp,
        call: &Call,
        setup: &DosboxSettings,
    ) -> Result<Self, DosError> {
        let program = setup.find()?;
        let mut scratch = ScratchDrives::new()?;
        let attached = Attached::new(&mut scratch, &door.dos_folder, &door.host_folder)?;
        let batches = batch_files(&attached);
        let lines =
            batches.iter().flat_map(|(_, _, bytes)| DosText::parse(bytes).lines().collect::<Vec<_>>());
        make_named_drives(&mut scratch, lines.chain(door.commands.iter().cloned()))?;
        let drop_files_in_door = write_drop_files(&mut scratch, door, call)?;
        let tools = scratch.free_drives()[0];
        let drive = door.dos_folder.drive().unwrap_or('C');
        let mut lines = Vec::from_iter((drive != 'C').then(|| format!("{drive}:")));
        lines.extend([format!("CD {}", door.dos_folder).replace('%', "%%"), "ECHO ON".to_owned()]);
        lines.extend(fossil::for_live_door(board, &scratch, setup)?);
        lines.extend(door.commands.iter().cloned());
        let batch = translator(&scratch, &batches, door, tools)?.batch(&lines, &door.dos_folder)?;
        let hardware = Hardware {
            mode: Mode::Caller,
            caller_port: door.com_port,
            has_own_fossil: setup.fossil.trim().is_empty(),
            has_share: true,
            processor: door.processor,
        };
        let dosbox = DosboxProcess::start(&program, &scratch, &batch, hardware)?;
        Ok(Self { dosbox, scratch, attached, drop_files_in_door })
    }

    /// What the door has sent to the caller.
    pub fn poll(&mut self) -> Result<Vec<u8>, DosError> {
        self.dosbox.poll()
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.dosbox.send(bytes);
    }

    /// Drops the carrier.
    pub fn hang_up(&mut self) {
        self.dosbox.hang_up();
    }

    pub fn recording(&self) -> &Recording {
        &self.dosbox.recording
    }

    /// The first of the door's commands that DOSBox could not run.
    pub fn not_imitated(&self) -> Option<&str> {
        self.dosbox.not_imitated()
    }

    pub fn has_exited(&self) -> bool {
        self.dosbox.has_exited()
    }

    /// How long the commands have run, by DOS's own clock.
    pub fn time(&self) -> Duration {
        self.dosbox.time()
    }

    /// Ends DOSBox, and sees that what the door wrote is in its folder.
    pub fn end(self) -> Result<Recording, DosError> {
        let recording = self.dosbox.shut_down();
        drop(self.drop_files_in_door);
        self.attached.finish(&self.scratch).map(|()| recording)
    }
}

fn write_drop_files(
    scratch: &mut ScratchDrives,
    door: &LiveSetUp,
    call: &Call,
) -> Result<DropFilesInDoor, DosError> {
    let mut in_door = DropFilesInDoor::default();
    for folder in &door.drop_folders {
        let mut call = call.clone();
        (call.home, call.com_port) = (folder.to_string(), door.com_port);
        let is_in_door = super::Folder { path: door.dos_folder.clone(), subfolders: true }.covers(folder);
        let in_door_at = in_any_case(&scratch.host(folder)).filter(|_| is_in_door);
        for kind in Kind::all() {
            let bytes = kind.write(&call)?;
            for name in BTreeSet::from([kind.file_name(1), kind.file_name(call.node)]) {
                match &in_door_at {
                    Some(host) => {
                        let file = in_any_case(&host.join(&name)).unwrap_or(host.join(&name));
                        in_door
                            .write(file, &bytes)
                            .map_err(DosError::during(format!("Writing {name} in {folder}")))?;
                    }
                    None if is_in_door => {}
                    None => scratch.write(&folder.join(&name.parse()?), &bytes)?,
                }
            }
        }
    }
    Ok(in_door)
}

/// Each of the door's batch files that its name alone picks out, with that name and its bytes.
fn batch_files(attached: &Attached) -> Vec<(&PathBuf, String, Bytes)> {
    let name = |file: &PathBuf| file.file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
    let all: Vec<_> = attached.files.iter().filter(|file| name(file).ends_with(".BAT")).collect();
    let is_meant = |file: &&PathBuf| {
        file.parent() == Some(attached.host.as_path())
            || all.iter().filter(|other| name(other) == name(file)).count() == 1
    };
    let read = |file: &PathBuf| disk::read_limited(file, FileKind::Batch.size_limit()).ok();
    all.iter().copied().filter(is_meant).filter_map(|file| Some((file, name(file), read(file)?))).collect()
}

/// Gives DOS an empty drive for each that a line changes to, so that what follows is not done in the door's folder.
fn make_named_drives(
    scratch: &mut ScratchDrives,
    lines: impl Iterator<Item = String>,
) -> Result<(), DosError> {
    let drive = |line: String| match Command::of_line(&line) {
        Command::Drive(letter) => Some(letter),
        Command::Cd(folder) => folder.parse::<DosPath>().ok()?.drive(),
        _ => None,
    };
    let mut drives = lines.filter_map(drive).chain(['C']).filter(|letter| *letter != 'Z');
    drives.try_for_each(|letter| scratch.make_folder(&DosPath::root(letter)))
}

/// The door's batch files must stay as they are. If DOSBox cannot run one of them, copies of them all are run.
fn translator(
    scratch: &ScratchDrives,
    batches: &[(&PathBuf, String, Bytes)],
    door: &LiveSetUp,
    tools: char,
) -> Result<Translator, DosError> {
    let mut translator = Translator::new(tools);
    translator.only_folder = Some(door.dos_folder.clone());
    if batches.iter().all(|(_, _, bytes)| translator.file(bytes, &door.dos_folder).is_none()) {
        return Ok(translator);
    }
    for (file, name, _) in batches {
        let place = format!("{tools}:\\DOOR\\{name}");
        // DOS prefers a program of the same name.
        if ["COM", "EXE"].iter().all(|ending| in_any_case(&file.with_extension(ending)).is_none()) {
            translator.moved.insert(name.trim_end_matches(".BAT").to_owned(), place.clone());
        }
        translator.moved.insert(name.clone(), place);
    }
    for (_, name, bytes) in batches {
        let translated = translator.file(bytes, &door.dos_folder);
        scratch.write_tool(&format!("DOOR/{name}"), translated.as_deref().unwrap_or(bytes))?;
    }
    Ok(translator)
}
