//! The same edits under DOSBox's shell. DOSBox compares whole labels, so the rule of 8 characters
//! is tested with the batch reader instead.

use std::collections::BTreeMap;
use std::process::Command;

use super::for_each_edit;
use super::seeded::Edited;
use crate::scratch::{Ran, Scratch};

/// When the edited file takes the place of the one that is running.
#[derive(Clone, Copy, PartialEq)]
enum Swap {
    Never,
    InSpitfire,
    InADoor,
}

/// Runs ALL.BAT with `drive` as C:.
pub fn run_dosbox(drive: &Scratch) {
    drive.write("test.conf", "[cpu]\ncycles=max\n[mixer]\nnosound=true\n[autoexec]\nMOUNT C .\nC:\nALL\n");
    let mut dosbox = Command::new("timeout");
    dosbox.args(["60", "dosbox", "-conf", "test.conf"]).current_dir(drive.root());
    Ran::of(dosbox.env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy")).ok();
}

/// What SF.BAT logs for each errorlevel.
fn run(file: &[u8], replacement: &[u8], swap: Swap, levels: &[u8]) -> BTreeMap<u8, String> {
    let swap_in = |moment| if swap == moment { "COPY NEW.BAT SF.BAT\r\n" } else { "" };
    let drive = Scratch::of(&[("OLD.BAT", file), ("NEW.BAT", replacement)]);
    drive.write("SPITFIRE.BAT", format!("{}STOP\r\n", swap_in(Swap::InSpitfire)));
    drive.write("SAY.BAT", format!("ECHO %1>>LOG.TXT\r\n{}", swap_in(Swap::InADoor)));
    let mut script = String::new();
    for level in levels {
        drive.write(&format!("E{level}.COM"), [0xB8, *level, 0x4C, 0xCD, 0x21]);
        script += &format!(
            "COPY E{level}.COM STOP.COM\r\nCOPY OLD.BAT SF.BAT\r\nDEL RAN\r\nECHO #>>LOG.TXT\r\nCALL SF.BAT\r\n"
        );
    }
    drive.write("ALL.BAT", script + "EXIT\r\n");
    run_dosbox(&drive);
    let (log, in_one_line) =
        (drive.text("LOG.TXT"), |log: &str| log.split_whitespace().collect::<Vec<_>>().join(" "));
    let logs: Vec<_> = log.split('#').skip(1).map(in_one_line).collect();
    assert_eq!(logs.len(), levels.len());
    levels.iter().copied().zip(logs).collect()
}

fn compare(before: &BTreeMap<u8, String>, after: &BTreeMap<u8, String>, edited: &Edited, case: &str) {
    assert!(before[&22].starts_with("loop night"), "{case}");
    for (level, log) in after {
        match edited.sources[usize::from(*level)] {
            Some(source) => assert_eq!(log, &before[&source], "{level}: {case}"),
            None if edited.new_level == Some(*level) => {
                assert_eq!(log.replace(" tidy", ""), "loop new loop", "{level}: {case}")
            }
            None => assert!(log.split(' ').all(|word| word == "loop"), "{level} ran {log}: {case}"),
        }
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn dosbox_runs_the_same_commands_before_and_after_even_if_the_save_comes_while_spitfire_runs() {
    for_each_edit(0..8, 2, |seeded, edited, case| {
        let levels = seeded.levels_to_try();
        let before = run(&edited.before, b"", Swap::Never, &levels);
        compare(&before, &run(&edited.after, b"", Swap::Never, &levels), edited, case);
        compare(&before, &run(&edited.before, &edited.after, Swap::InSpitfire, &levels), edited, case);
    });
}

#[test]
#[ignore = "needs DOSBox"]
fn no_save_disturbs_a_caller_inside_a_door() {
    for_each_edit(20..28, 3, |seeded, edited, case| {
        let levels = seeded.levels_to_try();
        let undisturbed = run(&edited.before, b"", Swap::Never, &levels);
        assert_eq!(run(&edited.before, &edited.after, Swap::InADoor, &levels), undisturbed, "{case}");
    });
}
