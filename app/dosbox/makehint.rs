//! Compiling a hint source with the sysop's own MAKEHINT.EXE.

use std::path::Path;
use std::time::Duration;

use doorwright_formats::hints::HintSource;
use doorwright_formats::{Severity, is_dos_name};

use super::{DosboxSettings, run_commands};
use crate::board::{FileKind, Refusal, disk};
use crate::games::hints::compile::{MAKEHINT, compiled_name};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Runs `makehint` on a copy of the source, and returns the .HNT that it wrote. It blocks until DOSBox ends.
pub fn compile_hints(
    setup: &DosboxSettings,
    makehint: &Path,
    source_name: &str,
    source: &[u8],
) -> Result<Vec<u8>, Refusal> {
    let source = HintSource::parse(source);
    let faults = source.faults();
    if let Some(error) =
        faults.iter().map(|fault| &fault.problem).find(|problem| problem.severity == Severity::Error)
    {
        let place =
            error.line.map_or_else(|| source_name.to_owned(), |line| format!("{source_name} line {line}"));
        return Err(Refusal::at(place, &error.message));
    }
    if !is_dos_name(&compiled_name(source_name)) {
        return Err(Refusal::at(
            source_name,
            "POPHINT could not open a file of this name. Rename it to 8 letters or fewer.",
        ));
    }
    let program = disk::read_limited(makehint, FileKind::Other.size_limit())
        .map_err(|error| Refusal::at(makehint.display(), disk::explain(&error)))?;
    let mut text = source.lines().clone();
    text.use_dos_habits();
    // The copy has a fixed name, so that no name of the sysop's becomes part of a command.
    let files = [(MAKEHINT, program.as_slice()), ("HINTS.TXT", &text.to_bytes())];
    let finished = run_commands(setup, &files, &["MAKEHINT HINTS.TXT"], TIME_LIMIT)?;
    let failure = match finished.created("HINTS.HNT") {
        _ if finished.timed_out => "MAKEHINT did not finish within two minutes",
        Some(compiled) if !compiled.is_empty() => return Ok(compiled.to_vec()),
        _ => "MAKEHINT wrote no .HNT file",
    };
    Err(Refusal::at(source_name, format!("{failure}. Its screen showed:\n{}", finished.output)))
}
