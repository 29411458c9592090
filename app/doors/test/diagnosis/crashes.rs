//! A program that was stopped by its own language, or by want of memory.

use super::wording::has_any;
use super::{Cause, Diagnosis, line_with, printed};
use crate::dosbox::Evidence;

const PASCAL_ERRORS: [(u16, &str); 23] = [
    (2, "a file was not found"),
    (3, "a folder was not found"),
    (4, "too many files are open, so raise FILES in CONFIG.SYS"),
    (5, "DOS denied access to a file, which may be read-only or in use"),
    (6, "a file was used after it had been closed"),
    (15, "a drive is not there"),
    (100, "it read past the end of a file, which may be empty or cut short"),
    (101, "it could not write, and the disk may be full"),
    (102, "a file was used before it had a name"),
    (103, "a file was used that is not open"),
    (104, "a file was not open for reading"),
    (105, "a file was not open for writing"),
    (106, "it found text where it expected a number, often in a config or a drop file of the wrong kind"),
    (152, "a drive was not ready"),
    (162, "a device failed, or SHARE refused a file that is in use"),
    (
        201,
        "a range check failed: a number was too large or too small, often one from a damaged data file or the drop file",
    ),
    (202, "its stack overflowed"),
    (203, "it ran out of memory"),
    (204, "it misused its memory"),
    (205, "a number was too large"),
    (207, "a calculation was impossible"),
    (208, "its overlay file was not found"),
    (215, "a sum overflowed"),
];
const BASIC_ERRORS: [(u16, &str); 22] = [
    (5, "an illegal function call, often from a bad value in a config or the drop file"),
    (6, "an overflow: a number was too large, often the speed or the time in the drop file"),
    (7, "out of memory"),
    (9, "a subscript out of range, often from a damaged data file"),
    (11, "a division by zero"),
    (13, "a type mismatch: text stood where a number belongs"),
    (14, "out of string space"),
    (24, "that a device timed out, usually the COM port"),
    (52, "a bad file name or number"),
    (53, "that a file was not found"),
    (55, "that a file was open already"),
    (57, "that a device failed, usually the COM port"),
    (61, "that the disk is full"),
    (62, "that it read past the end of a file, such as a config or drop file with too few lines"),
    (63, "a bad record number"),
    (64, "a bad file name"),
    (67, "too many files, so raise FILES in CONFIG.SYS"),
    (68, "that a device is not available, usually the COM port"),
    (69, "that the COM port's buffer overflowed"),
    (70, "permission denied: a file is locked or read-only"),
    (75, "that it could not use a file, which may be read-only or in use"),
    (76, "that a folder was not found"),
];
/// The last words of Turbo Pascal, of compiled BASIC and of C.
const CRASHES: [&str; 7] = [
    "runtime error ",
    "run-time error ",
    " of module ",
    " in module ",
    "divide overflow",
    "divide error",
    "abnormal program termination",
];
const MEMORY_COMPLAINTS: &str =
    "out of memory|not enough memory|insufficient memory|more memory|too big to fit|memory allocation";

/// A line of a screen in quotes, and what its error number means.
pub(super) fn explained(line: &str) -> String {
    format!("\"{line}\"{}", meaning_of_number(line).unwrap_or_default())
}

/// A sentence, after a space, on what the error number in `line` means.
pub(super) fn meaning_of_number(line: &str) -> Option<String> {
    let line = line.to_lowercase();
    let rest = line.split_once("error")?.1.trim_start_matches([' ', '#', ':', '=', '(']);
    let rest =
        rest.trim_start_matches("number").trim_start_matches("code").trim_start_matches([' ', '#', ':']);
    let number: u16 = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let find = |table: &[(u16, &'static str)]| table.iter().copied().find(|(known, _)| *known == number);
    let pascal = find(&PASCAL_ERRORS).map(|(_, it)| format!(" In Pascal, error {number} means that {it}."));
    let basic = find(&BASIC_ERRORS).map(|(_, it)| format!(" In BASIC, error {number} means {it}."));
    match line.contains("runtime error") && line.contains(" at ") {
        true => pascal,
        false => Some(basic.into_iter().chain(pascal).collect()),
    }
}

pub(super) fn runtime_error_200(evidence: &Evidence) -> Option<Diagnosis> {
    let line = line_with(evidence, &["runtime error 200", "run-time error 200"])?;
    let message = format!(
        "{} stopped with runtime error 200. Programs written in Turbo Pascal do that on a fast computer. \
         Patch it with a tool for that error, such as TPPATCH, or get a later version.",
        program_that_printed(evidence, line)?
    );
    Some(Diagnosis::new(Cause::RuntimeError200, message))
}

pub(super) fn runtime_error(evidence: &Evidence) -> Option<Diagnosis> {
    let other = || {
        let line = line_with(evidence, &CRASHES)?;
        let message = format!("{} crashed: {}", program_that_printed(evidence, line)?, explained(line));
        Some(Diagnosis::new(Cause::RuntimeError, message))
    };
    runtime_error_200(evidence).or_else(other)
}

pub(super) fn out_of_memory(evidence: &Evidence) -> Option<Diagnosis> {
    let line = printed(evidence).find(|line| has_any(line, MEMORY_COMPLAINTS))?;
    let asked = evidence.recording.refused_memory.map(|memory| {
        let (asked, free) = (memory.asked_kb, memory.free_kb);
        format!(" It asked DOS for a block of {asked} KB, and the largest that was free had {free} KB.")
    });
    let message = format!(
        "{} stopped for want of memory: \"{line}\"{} The test's DOS has more free than most boards have.",
        program_that_printed(evidence, line)?,
        asked.unwrap_or_default()
    );
    Some(Diagnosis::new(Cause::OutOfMemory, message))
}

fn program_that_printed(evidence: &Evidence, line: &str) -> Option<String> {
    let programs = &evidence.recording.programs;
    Some(programs.iter().find(|program| program.screen.contains(line)).or(programs.last())?.path.to_string())
}

#[cfg(test)]
mod tests {
    use super::meaning_of_number;

    #[test]
    fn a_number_is_explained_in_each_language_that_could_have_printed_it() {
        for (line, pascal, basic) in [
            ("Runtime error 005 at 0A12:0345.", true, false),
            ("ERROR #53 in line 20", false, true),
            ("Error code: 5", true, true),
        ] {
            let meaning = meaning_of_number(line).unwrap();
            assert_eq!((meaning.contains("Pascal"), meaning.contains("BASIC")), (pascal, basic), "{meaning}");
        }
        assert_eq!(meaning_of_number("Error in line 5"), None);
    }
}
