//! A DOS tool run to its end, unseen, in a scratch folder.

use std::time::Duration;

use doorwright_formats::{DosText, is_dos_name};

use super::boot::Hardware;
use super::process::{DosboxProcess, Mode, POLL};
use super::scratch::{ScratchDrives, WrittenFile};
use super::{DosError, DosboxSettings, Processor};

/// What [`run_commands`] saw.
#[derive(Debug, Clone)]
pub struct CommandsResult {
    /// The last 25 lines of the DOS screen.
    pub output: String,
    /// The files that were created or changed.
    pub written: Vec<WrittenFile>,
    /// Whether the commands were still running when time ran out.
    pub timed_out: bool,
}

impl CommandsResult {
    /// The contents of a file that the commands created, by its name in any case.
    pub fn created(&self, name: &str) -> Option<&[u8]> {
        let mut created = self.written.iter().filter(|file| file.change == super::FileChange::Created);
        created.find(|file| file.name().eq_ignore_ascii_case(name)).map(|file| file.bytes.as_slice())
    }
}

/// Puts `files`, by their 8.3 names, on an empty C:\ and runs `commands` there. It blocks until they
/// end or `timeout` passes. Each command is a batch line: the caller keeps users' text out of it.
pub fn run_commands(
    setup: &DosboxSettings,
    files: &[(&str, &[u8])],
    commands: &[&str],
    timeout: Duration,
) -> Result<CommandsResult, DosError> {
    let program = setup.find()?;
    let mut scratch = ScratchDrives::new()?;
    scratch.make_folder(&r"C:\".parse()?)?;
    for (name, bytes) in files {
        if !is_dos_name(name) {
            return Err(DosError::Refused(format!("DOS cannot open a file called {name}. Use an 8.3 name.")));
        }
        scratch.write(&name.parse()?, bytes)?;
    }
    let mut batch = DosText::default();
    batch.splice(0..0, commands)?;
    let hardware = Hardware {
        mode: Mode::Caller,
        caller_port: 1,
        has_own_fossil: false,
        has_share: true,
        processor: Processor::Usual,
    };
    let mut dosbox = DosboxProcess::start(&program, &scratch, &batch.to_bytes(), hardware)?;
    while !dosbox.has_exited() && dosbox.time() < timeout {
        std::thread::sleep(POLL);
        dosbox.poll()?;
    }
    let timed_out = !dosbox.has_exited();
    dosbox.end();
    let output = std::mem::take(&mut dosbox.recording.screen);
    if !timed_out && !dosbox.recording.has_finished {
        return Err(DosError::Refused(format!(
            "DOSBox ended before the commands did. Its screen showed:\n{output}"
        )));
    }
    Ok(CommandsResult { output, written: scratch.written()?, timed_out })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(files: &[(&str, &[u8])], commands: &[&str], seconds: u64) -> CommandsResult {
        run_commands(&DosboxSettings::default(), files, commands, Duration::from_secs(seconds)).unwrap()
    }

    #[test]
    #[ignore = "needs DOSBox"]
    fn commands_run_on_the_given_files_and_their_output_comes_back() {
        let commands = ["COPY in.txt OUT.TXT", "ECHO All done", "MISSING"];
        let finished = run(&[("in.txt", b"\x82\xFF")], &commands, 60);
        assert_eq!(finished.created("out.txt"), Some(b"\x82\xFF".as_slice()));
        assert!(
            finished.output.contains("All done\n") && finished.output.contains("MISSING"),
            "{finished:?}"
        );
        assert!(!finished.timed_out);
    }

    #[test]
    #[ignore = "needs DOSBox"]
    fn a_program_that_hangs_is_ended_and_its_screen_still_read() {
        let files = [("HANG.COM", b"\xEB\xFE".as_slice())];
        let commands = ["ECHO Before the hang", "HANG"];
        let finished = run(&files, &commands, 5);
        assert!(finished.timed_out);
        assert_eq!(finished.output, "Before the hang");
    }

    #[test]
    #[ignore = "needs DOSBox"]
    fn a_command_cannot_mount_a_host_folder() {
        let commands = ["MOUNT D .", r"IF EXIST D:\DOSBOX.LOG ECHO MOUNTED"];
        let finished = run(&[], &commands, 60);
        assert!(
            finished.output.contains("not permitted") && !finished.output.contains("MOUNTED"),
            "{finished:?}"
        );
    }

    #[test]
    #[ignore = "needs nasm"]
    fn the_built_in_programs_are_what_their_sources_assemble_to() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let pairs = [
            ("app/dosbox/dos/monitor.asm", "com"),
            ("app/dosbox/dos/drives.asm", "com"),
            ("app/dosbox/dos/ask.asm", "com"),
            ("sample-data/DOORS/HELLO/HELLO.ASM", "COM"),
        ];
        for (source, extension) in pairs {
            let built = tempfile::NamedTempFile::new().unwrap();
            let mut nasm = std::process::Command::new("nasm");
            nasm.current_dir(root.join(source).parent().unwrap());
            assert!(nasm.arg(root.join(source)).arg("-o").arg(built.path()).status().unwrap().success());
            let shipped = std::fs::read(root.join(source).with_extension(extension)).unwrap();
            assert_eq!(std::fs::read(built.path()).unwrap(), shipped, "{source}");
        }
    }
}
