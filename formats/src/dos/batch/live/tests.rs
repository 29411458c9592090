//! A small DOS of the tests' own resumes the new bytes at each place where it waited in the old ones.

use proptest::prelude::*;

use super::*;
use crate::spitfire::menu::{Letter, Menu};
use crate::spitfire::wiring::{LetterMap, Wiring};

/// A command that ran, the byte at which DOS waited for it, and how many labels it had passed before.
#[derive(Debug, Clone)]
struct Ran {
    command: String,
    resumes_at: usize,
    labels: usize,
}

/// What runs from a byte on, until SPITFIRE starts or the file ends. Every IF EXIST comes out as `exists`.
fn run(file: &str, mut at: usize, mut level: u8, exists: bool) -> Vec<Ran> {
    let (mut ran, mut labels) = (Vec::new(), 0);
    let key = |label: &str| label.trim().chars().take(8).collect::<String>().to_uppercase();
    let file = file.split('\x1a').next().unwrap();
    while let Some(line) = file.get(at..).and_then(|rest| rest.split_inclusive('\n').next()) {
        assert!(ran.len() < 200, "{file}");
        at += line.len();
        let line = line.trim().trim_start_matches('@').to_uppercase();
        let words: Vec<_> = line.split_whitespace().collect();
        let words = match &words[..] {
            ["IF", "ERRORLEVEL", least, rest @ ..] if level >= least.parse().unwrap() => rest,
            ["IF", "EXIST", _, rest @ ..] if exists => rest,
            ["IF" | "REM", ..] => continue,
            all => all,
        };
        match words {
            [] => {}
            [label, ..] if label.starts_with(':') => labels += usize::from(!label.starts_with("::")),
            ["GOTO", label] => {
                let is_other =
                    |line: &&str| line.strip_prefix(':').is_none_or(|name| key(name) != key(label));
                at = file.split_inclusive('\n').take_while(is_other).map(str::len).sum();
                assert!(at < file.len(), "no label {label}\n{file}");
            }
            _ => {
                ran.push(Ran { command: words.join(" "), resumes_at: at, labels });
                match words[0] {
                    "SPITFIRE" | "EXIT" => break,
                    "CD" | "CLS" | "COPY" | "DEL" | "ECHO" => {}
                    _ => level = 0,
                }
            }
        }
    }
    ran
}

fn commands(ran: &[Ran]) -> Vec<&str> {
    ran.iter().map(|one| one.command.as_str()).collect()
}

fn dos(text: &str) -> String {
    text.replace('\n', "\r\n")
}

fn saved(running: &str, wanted: &str) -> String {
    let bytes = lay_out(running.as_bytes(), wanted.as_bytes());
    String::from_utf8(bytes.unwrap_or_else(|why| panic!("{why}\n{running}\n-----\n{wanted}"))).unwrap()
}

fn tidied(file: &str) -> String {
    String::from_utf8(tidy(file.as_bytes())).unwrap()
}

/// One door's commands. The programs that only this door runs are named for it.
fn block(door: usize, shape: u8) -> Vec<String> {
    let text = match shape % 6 {
        0 => "CD \\G#\nGAME# /N1",
        1 => "CD \\G#\nGAME# /PREPARE\nGAME# /PLAY\nDEL BUSY#.FLG\nCD \\SF",
        2 => "COPY DOOR.SYS \\G#\nREM a note\nGAME#\n\nCOPY SCORES#.TXT \\SF",
        3 => "IF EXIST BUSY# GOTO BUSY#\nGAME# /ONE\nGOTO BACK\n:BUSY#\nGAME# /SORRY",
        4 => "GAME# /CHECK\nIF EXIST OLD# GOTO SKIP#\nGAME# /FIRST\n:SKIP#\nGAME# /PLAY /FAST",
        _ => "GAME# /A /VERY /LONG /LINE /OF /SWITCHES /THAT /FITS /NOWHERE",
    };
    text.replace('#', &door.to_string()).lines().map(str::to_owned).collect()
}

fn letter(index: usize) -> Letter {
    Letter::from_index(index).unwrap()
}

/// An SF.BAT with a door for each shape, and with the habits that the bits of `habits` choose.
fn board(shapes: &[u8], habits: u8) -> String {
    let has = |bit: u8| habits & (1 << bit) != 0;
    let mut text = "@ECHO OFF\n:BACK\nCD \\SF\n:LOOP\nSPITFIRE\n".to_owned();
    text += if has(0) { ":LADDER\nCLS\n" } else { "" };
    text += &if has(1) { format!("IF ERRORLEVEL {} GOTO END\n", 40 + shapes.len()) } else { String::new() };
    for door in (0..shapes.len()).rev() {
        text += &format!("IF ERRORLEVEL {} GOTO DOOR_{}\n", 40 + door, letter(door));
    }
    text +=
        if has(2) { "IF ERRORLEVEL 22 GOTO EVENT_A\nGOTO END\n" } else { "IF ERRORLEVEL 22 GOTO EVENT_A\n" };
    text += "\n:EVENT_A\nNIGHTLY /ALL /QUIET\nGOTO DOOR_B\n";
    for (door, shape) in shapes.iter().enumerate() {
        text += &if has(3) { format!("\nREM Door {}\n", letter(door)) } else { String::new() };
        text += &format!(":DOOR_{}\n{}\n", letter(door), block(door, *shape).join("\n"));
        text += ["GOTO LOOP\n", "goto back\n", "GOTO TIDY\n", "GOTO LOOP\n", ""][usize::from(shape / 6 % 5)];
    }
    text += ":TIDY\nDEL DOOR.SYS /QUIET\nGOTO LOOP\n:END";
    text += if has(4) { "\nUNLOAD /FOSSIL" } else { "" };
    dos(&(text + ["", "\n", "\n\x1a", "\n"][usize::from(habits >> 6)]))
}

/// A board being edited. `doors` holds the number that each letter's programs are named for.
struct Editing {
    doors: Vec<usize>,
    added: usize,
}

impl Editing {
    /// The file after an edit; `None` if the edit itself is refused.
    fn edit(&mut self, file: &str, (kind, one, other, shape): (u8, usize, usize, u8)) -> Option<String> {
        let count = self.doors.len();
        let (one, other, home) = (one % count, other % count, r"C:\SF".parse().unwrap());
        let menu = Menu::parse(&b"Game,10\r\n".repeat(count + usize::from(kind == 0)));
        let map: LetterMap = Letter::all().zip(40..).take(count).collect();
        let wiring = Wiring::read(&Batch::parse(file.as_bytes()), &menu, &map).unwrap();
        let mut doors = self.doors.clone();
        self.added += 1;
        let rewrite = match kind {
            0 if count < 20 => {
                doors.push(self.added);
                wiring.add_block(letter(count), &block(self.added, shape), &home)
            }
            1 if count > 2 => {
                doors.remove(one);
                wiring.remove_door(letter(one))
            }
            2 => wiring.set_commands(letter(one), &block(doors[one], shape), &home),
            _ => {
                let door = doors.remove(one);
                doors.insert(other, door);
                wiring.move_door(letter(one), letter(other))
            }
        };
        let bytes = rewrite.ok()?.bytes;
        self.doors = doors;
        String::from_utf8(bytes).ok()
    }
}

/// The commands up to the next label, which must not change, and then the doors and the like that follow.
fn way_on(ran: &[Ran], own: usize, most_programs: usize) -> (Vec<&str>, Vec<&str>) {
    let all = commands(ran);
    let (first, rest) = all.split_at(own.min(all.len()));
    let programs = rest.iter().filter_map(|command| command.split(' ').next());
    let mut programs: Vec<_> = programs.filter(|name| !["CD", "CLS", "COPY", "DEL"].contains(name)).collect();
    programs.dedup();
    programs.truncate(most_programs);
    (first.to_vec(), programs)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..crate::seeded() })]

    #[test]
    fn dos_goes_on_as_before_from_every_place_of_every_earlier_save(
        shapes in prop::collection::vec(0..30_u8, 3..7),
        habits: u8,
        saves in prop::collection::vec(prop::collection::vec((0..4_u8, 0..20_usize, 0..20_usize, 0..6_u8), 1..3), 1..9),
    ) {
        let mut file = board(&shapes, habits);
        let mut editing = Editing { doors: (0..shapes.len()).collect(), added: 100 };
        let in_spitfire = run(&file, 0, 0, false).last().unwrap().resumes_at;
        let entries = || [0, 22].into_iter().chain(39..56).flat_map(|level| [(level, false), (level, true)]);
        let (mut callers, mut programs) = (Vec::new(), usize::MAX);
        for edits in saves {
            for (level, exists) in entries() {
                let ran = run(&file, in_spitfire, level, exists);
                let is_slow = |one: &&Ran| !["CD", "CLS", "SPITFIRE"].iter().any(|name| one.command.starts_with(name));
                for waiting in ran.iter().filter(is_slow) {
                    callers.push((waiting.resumes_at, exists, run(&file, waiting.resumes_at, 0, exists)));
                }
            }
            let wanted = edits.iter().fold(file.clone(), |file, edit| editing.edit(&file, *edit).unwrap_or(file));
            // Where one door runs on into another that was edited, what follows that one may change.
            if edits.iter().any(|edit| edit.0 == 2) {
                programs = 1;
            }
            let new = saved(&file, &wanted);
            prop_assert_eq!(tidied(&new), tidied(&wanted));
            for (level, exists) in entries() {
                let (is, should) = (run(&new, in_spitfire, level, exists), run(&wanted, in_spitfire, level, exists));
                prop_assert_eq!(commands(&is), commands(&should), "{}\n{}", level, new);
            }
            for (at, exists, was) in &callers {
                let own = was.iter().take_while(|one| one.labels == 0).count();
                let is = run(&new, *at, 0, *exists);
                prop_assert_eq!(way_on(&is, own, programs), way_on(was, own, programs), "from {}\n{}\n-----\n{}", at, file, new);
            }
            file = new;
        }
    }

    #[test]
    fn any_jumble_of_lines_is_laid_out_so_that_dos_goes_on_as_before_or_is_refused(
        files in prop::collection::vec("((GAME [12] /SWITCH|GO|CD X|REM x|REM spare|:: padding|:DW1|:[AB]|IF EXIST X GOTO Z|EXIT|)\r\n){0,9}", 2..5),
    ) {
        let mut file = format!("{}:Z\r\n", files[0]);
        for wanted in &files[1..] {
            let wanted = format!("REM the top of the file\r\n{wanted}:Z\r\n");
            let Ok(new) = lay_out(file.as_bytes(), wanted.as_bytes()) else { continue };
            let new = String::from_utf8(new).unwrap();
            for exists in [false, true] {
                let (is, should) = (run(&new, 0, 0, exists), run(&wanted, 0, 0, exists));
                prop_assert_eq!(commands(&is), commands(&should));
                for waiting in run(&file, 0, 0, exists).iter().filter(|one| one.command.starts_with('G')) {
                    let is_whole = |one: &Ran| ["GAME 1 /SWITCH", "GAME 2 /SWITCH", "GO", "CD X", "EXIT"].contains(&&*one.command);
                    prop_assert!(run(&new, waiting.resumes_at, 0, exists).iter().all(is_whole), "{}\n-----\n{}", file, new);
                }
            }
            file = new;
        }
    }
}

#[test]
fn the_file_stays_readable_after_fifty_edits() {
    let mut file = board(&[0; 12], 0b0100_1110);
    let mut editing = Editing { doors: (0..12).collect(), added: 100 };
    for step in 0..50 {
        let edit = ((step % 4) as u8, step * 7, step * 3, [0, 5][step / 4 % 2]);
        file = saved(&file, &editing.edit(&file, edit).unwrap());
    }
    let filled = |file: &str| file.lines().filter(|line| !line.trim().is_empty()).count();
    assert!(filled(&file) < 2 * filled(&tidied(&file)), "{file}");
    assert_eq!(file.matches("IF ERRORLEVEL 40 ").count(), 1, "{file}");
    assert!(file.lines().all(|line| line.len() <= 127), "{file}");
}

#[test]
fn a_doors_own_batch_file_keeps_its_places() {
    let old = dos("@ECHO OFF\nCD \\GAME\nGAME /1\nDEL BUSY.FLG\n");
    let longer = format!("{old}COPY SCORES.TXT \\SF\r\n");
    assert_eq!(saved(&old, &longer), longer);
    let wanted = old.replace("GAME /1", "COPY \\SF\\DOOR.SYS\r\nGAME /1 /FAST");
    let new = saved(&old, &wanted);
    assert_eq!(commands(&run(&new, old.find("DEL").unwrap(), 0, false)), ["DEL BUSY.FLG"]);
    assert_eq!(commands(&run(&new, 0, 0, false)), commands(&run(&wanted, 0, 0, false)));
    assert_eq!(tidied(&new), wanted);
    assert_eq!(Batch::parse(new.as_bytes()).line(new.lines().count() - 1), Some("DEL BUSY.FLG"));
}

#[test]
fn the_spare_room_of_the_last_release_is_kept_and_read_past() {
    let room = format!("{:40}", "REM spare");
    let plain = board(&[0, 0, 0], 0b0100_0110);
    let old = plain.replace(":DOOR_C", &format!("{room}\r\nGOTO LOOP\r\n:DOOR_C"));
    assert_eq!(tidied(&old), plain);
    let mut editing = Editing { doors: vec![0, 1, 2], added: 100 };
    let new = [(0, 0, 0, 1), (1, 2, 0, 0), (2, 1, 0, 5)]
        .into_iter()
        .fold(old.clone(), |file, edit| saved(&file, &editing.edit(&file, edit).unwrap()));
    let start = old.find("REM spare").unwrap();
    for at in start + "REM spare".len()..start + room.len() {
        assert_eq!(commands(&run(&new, at, 0, false)), ["SPITFIRE"], "{new}");
    }
}

#[test]
fn a_laid_out_file_that_was_then_edited_by_hand_can_be_edited_again() {
    let mut editing = Editing { doors: vec![0, 1, 2], added: 100 };
    let old = board(&[0, 1, 2], 0b0101_0110);
    let laid_out = saved(&old, &editing.edit(&old, (0, 0, 0, 0)).unwrap());
    for by_hand in [
        format!("REM mine\r\n{laid_out}"),
        format!("{laid_out}GOODBYE\r\n"),
        laid_out.replace("GOTO TIDY", "GOTO CLEAN").replace("\n:TIDY", "\n:CLEAN"),
        laid_out.replace("GOTO EVENT_A", "GOTO EVENT_B").replace("\n:EVENT_A", "\n:EVENT_B"),
    ] {
        let wanted =
            Editing { doors: editing.doors.clone(), added: 200 }.edit(&by_hand, (0, 0, 0, 1)).unwrap();
        let (new, start) = (saved(&by_hand, &wanted), run(&by_hand, 0, 0, false).last().unwrap().resumes_at);
        for level in [0, 22, 40, 41, 42, 43] {
            assert_eq!(
                commands(&run(&new, start, level, false)),
                commands(&run(&by_hand, start, level, false))
            );
        }
    }
}

#[test]
fn what_cannot_keep_its_place_is_refused_with_the_reason() {
    let file = board(&[0, 0, 0], 0b0100_0110);
    for (running, wanted, reason) in [
        (file.clone(), file.replace("SPITFIRE", "CLS\r\nSPITFIRE"), "starts SPITFIRE"),
        (file.replace('\r', ""), file.clone(), "line ends"),
        (dos("GO\nDEL X\n"), dos("CD \\G\nGO\nDEL X\n"), "no room"),
    ] {
        let refusal = lay_out(running.as_bytes(), wanted.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
