//! `door install`, on small archives of doors that no kind describes.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::door_config::{MINER_CONFIG, miner_board};
use crate::scratch::{Ran, Scratch, run};

const DOS: &str = "MZ a program";

pub fn zipped<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An archive outside any board.
pub struct Download(TempDir);

impl Download {
    pub fn of<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        let download = Self(TempDir::new().unwrap());
        std::fs::write(download.path(), zipped(files)).unwrap();
        download
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("download.zip")
    }

    pub fn install(&self, board: &Scratch, options: &[&str]) -> Ran {
        self.install_tested(board, &[&["--no-test"], options].concat())
    }

    pub fn install_tested(&self, board: &Scratch, options: &[&str]) -> Ran {
        let path = self.path();
        let call = ["--json", "door", "install", ".", path.to_str().unwrap(), "--access", ">=10"];
        board.run(&[&call, options].concat())
    }

    /// What a dry run on the sample board says.
    fn proposed(&self) -> Ran {
        self.install(&Scratch::sample(), &["--dry-run"]).ok()
    }
}

/// What the door runs once it is in its folder.
fn start(result: &Value) -> Vec<&str> {
    result["commands"].as_array().unwrap().iter().skip(2).map(|line| line.as_str().unwrap()).collect()
}

fn windows_program() -> Vec<u8> {
    let mut bytes = [b"MZ".as_slice(), &[0; 0x7E], b"PE\0\0"].concat();
    bytes[0x3C] = 0x80;
    bytes
}

#[test]
fn the_samples_door_installs_as_one_save_that_can_be_restored() {
    let board = Scratch::sample();
    let before = board.text("SF/SF.BAT");
    let result = run(&board, "--json door install . FILES/DICE10.ZIP --no-test --access >=10").ok().json();
    assert_eq!((&result["letter"], &result["folder"]), (&json!("F"), &json!(r"C:\DOORS\DICE")));
    assert_eq!(result["commands"], json!(["C:", r"CD\DOORS\DICE", "CALL START.BAT"]));
    let line = json!({"file": "DOORS/DICE/DICE.CFG", "line": 1, "from": r"C:\MYBBS\DOOR.SYS", "to": r"C:\SF\DOOR.SYS"});
    assert!(result["changed"].as_array().unwrap().contains(&line), "{result:#}");
    assert_eq!(
        board.text("DOORS/DICE/START.BAT"),
        "@ECHO OFF\r\nCD \\DOORS\\DICE\r\nDICE DICE.CFG\r\nREM CD \\MYBBS\r\nREM EXIT\r\n"
    );
    assert!(board.text("SF/SFDOOR.MNU").contains("Harbour Dice,SEC>=10"));

    let backups = run(&board, "--json backups .").ok().column("id");
    assert_eq!(backups.len(), 1);
    board.run(&["restore", ".", &backups[0], "--board-stopped"]).ok();
    assert!(board.text("SF/SF.BAT") == before && !board.path("DOORS/DICE/DICE.COM").exists());
}

#[test]
fn the_samples_zip_holds_the_texts_of_its_source() {
    let board = Scratch::sample();
    let archive = doorwright::doors::install::read_archive(&board.path("FILES/DICE10.ZIP")).unwrap();
    for (name, bytes) in archive.files.iter().filter(|(name, _)| *name != "DICE.COM") {
        let source =
            std::fs::read_to_string(format!("{}/sample-door/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(String::from_utf8_lossy(bytes).lines().eq(source.lines()), "{name}: run sample-door/build");
    }
}

#[test]
fn the_command_comes_from_the_documents() {
    let cases: &[(&str, &[&str])] = &[
        (r"    MOAT /N1 /PC:\BBS\NODE1", &[r"MOAT /N1 /PC:\SF"]),
        (r#"Type "moat /l" to play. A board runs "moat d:\ra\door.sys"."#, &[r"MOAT C:\SF\DOOR.SYS"]),
        ("Usage: MOAT <node number> [/L] -d <drop file directory>", &[r"MOAT 1 -d C:\SF"]),
        (r"C:\MOAT>MOAT.EXE %PCBDIR%\DOOR.SYS NODE=%PCBNODE%   (PCBoard)", &[r"MOAT C:\SF\DOOR.SYS NODE=1"]),
        (
            "It reads DORINFO1.DEF from its own folder.",
            &[r"COPY C:\SF\DORINFO1.DEF C:\DOORS\MOAT > NUL", "MOAT"],
        ),
        (r"MOAT C:\BBS\DOOR.SYS >C:\SF\SF.BAT|DEL", &[r"MOAT C:\SF\DOOR.SYS"]),
    ];
    for (document, commands) in cases {
        let download = Download::of(&[("MOAT.EXE", DOS), ("SYSOP.DOC", document)]);
        assert_eq!(start(&download.proposed().json()), *commands, "{document}");
    }
}

#[test]
fn the_game_is_told_from_its_tools_inside_an_inner_archive() {
    let list = "KEEP.EXE - The main program\nTURN.EXE - Nightly maintenance\n";
    let inner = zipped(&[
        ("dos/keep.exe", DOS.as_bytes()),
        ("dos/keepcfg.exe", &[b'x'; 90_000]),
        ("dos/uedit.exe", DOS.as_bytes()),
        ("dos/turn.exe", &[b'x'; 90_000]),
        ("dos/files.doc", list.as_bytes()),
        ("win/keep.exe", &windows_program()),
    ]);
    let description = b"-=[ THE OLD KEEP v2.1 ]=- by nobody".to_vec();
    let download =
        Download::of(&[("K21.ZIP", inner), ("FILE_ID.DIZ", description), ("CALLUS.COM", vec![0xC3])]);
    let board = Scratch::sample();
    let result = download.install(&board, &[]).ok().json();
    assert_eq!((&result["title"], &result["program"]), (&json!("The Old Keep"), &json!("KEEP.EXE")));
    assert_eq!(board.text("DOORS/KEEP/KEEP.EXE"), DOS);
}

#[test]
fn when_unsure_it_refuses_with_the_choices() {
    let (board, download) =
        (Scratch::sample(), Download::of(&[("ALPHA.EXE", DOS), ("BETA.EXE", DOS), ("SETUP.EXE", DOS)]));
    let before = board.files();
    download.install(&board, &[]).refused("The choices: ALPHA.EXE, BETA.EXE.");
    Download::of(&[("GAME.EXE", windows_program())]).install(&board, &[]).refused("GAME.EXE is a Windows");
    Download::of(&[("../SF/SF.BAT", ""), ("GAME.EXE", DOS)]).install(&board, &[]).refused("leads out");
    let too_deep = zipped(&[("C.ZIP", zipped(&[("GAME.EXE", DOS)]))]);
    Download::of(&[("B.ZIP", too_deep)]).install(&board, &[]).refused("2 archives deep");
    download.install(&board, &["--run", "BETA", "--folder", r"C:\SF"]).refused("belongs to another program");
    assert!(board.files() == before);
    assert_eq!(
        start(&download.install(&board, &["--run", "BETA /N{node}"]).ok().json()),
        [r"COPY C:\SF\DOOR.SYS C:\DOORS\BETA > NUL", "BETA /N1"]
    );
}

#[test]
fn a_header_that_makes_a_library_panic_is_refused_as_damage() {
    let board = Scratch::sample();
    // An ARJ header of one byte, with the right checksum.
    board.write("BAD.ARJ", b"\x60\xEA\x01\x00\x00\x8D\xEF\x02\xD2");
    let ran = run(&board, "door install . BAD.ARJ --access >=10");
    assert_eq!(ran.err.lines().count(), 1, "{ran:?}");
    ran.refused("BAD.ARJ: The archive is damaged or cut short (its headers make no sense)");
}

#[test]
fn a_sample_config_is_copied_to_the_name_that_the_door_reads() {
    let document = "Copy SAMPLE.CFG to WATER.CFG and edit it. Then run:\n\n  MOAT\n";
    let board = Scratch::sample();
    let files = [("MOAT.EXE", DOS), ("SAMPLE.CFG", "C:\\BBS\\\r\nDOOR.SYS\r\n"), ("READ.ME", document)];
    assert_eq!(start(&Download::of(&files).install(&board, &[]).ok().json()), ["MOAT"]);
    assert_eq!(board.text("DOORS/MOAT/WATER.CFG"), "C:\\SF\\\r\nDOOR.SYS\r\n");
}

#[test]
fn each_node_gets_its_own_config_and_drop_folder() {
    let config = "D:\\WC\\NODE1\\DOOR.SYS\r\nBBSNAME Their Board\r\nD:\\WC\\BULL\\MOAT.ANS\r\n";
    let batch = "d:\r\ncd \\wc\\temp\r\ndel *.*\r\ncd \\wc\\moat\r\nmoat node1.cfg\r\nif errorlevel 1 exit\r\ncd \\wc\r\nwildcat\r\n";
    let board = Scratch::two_homes();
    Download::of(&[("MOAT.EXE", DOS), ("NODE1.CFG", config), ("GO.BAT", batch)]).install(&board, &[]).ok();
    assert_eq!(
        board.text("DOORS/MOAT/GO.BAT").lines().collect::<Vec<_>>(),
        [
            "REM d:",
            r"REM cd \wc\temp",
            "REM del *.*",
            r"CD \DOORS\MOAT",
            "moat NODE%1.CFG",
            "if errorlevel 1 GOTO TO_BOARD",
            r"REM cd \wc",
            "REM wildcat",
            ":TO_BOARD"
        ]
    );
    for (node, home) in [(1, "SF"), (2, "SF2")] {
        assert!(board.text(&format!("{home}/SF.BAT")).contains(&format!("CALL GO.BAT {node}\r\n")));
        let config = board.text(&format!("DOORS/MOAT/NODE{node}.CFG"));
        assert_eq!(
            config,
            format!("C:\\{home}\\DOOR.SYS\r\nBBSNAME Lantern Hill BBS\r\nC:\\DOORS\\MOAT\\MOAT.ANS\r\n")
        );
    }
}

#[test]
fn registered_names_change_only_when_asked() {
    let config = "DropFile=C:\\BBS\\DOOR.SYS\r\nSysop=Pat Doe\r\nRegKey=8812\r\n";
    let download = Download::of(&[("MOAT.EXE", DOS), ("MOAT.CFG", config)]);
    for (options, name) in [(&[][..], "Pat Doe"), (&["--sysop-name", "Sam Roe"], "Sam Roe")] {
        let board = Scratch::sample();
        download.install(&board, options).ok();
        assert_eq!(board.text("DOORS/MOAT/MOAT.CFG"), config.replace("BBS", "SF").replace("Pat Doe", name));
    }
}

#[test]
fn installing_again_keeps_players_and_settings() {
    let version = |program| {
        Download::of(&[("MOAT.EXE", program), ("MOAT.CFG", "C:\\BBS\\DOOR.SYS\r\n"), ("PLAYERS.DAT", "")])
    };
    let board = Scratch::sample();
    version("MZ 1").install(&board, &[]).ok();
    board.write("DOORS/MOAT/PLAYERS.DAT", "a year of play");
    board.write("DOORS/MOAT/MOAT.CFG", "C:\\MINE\\DOOR.SYS\r\n");
    let menu = board.text("SF/SFDOOR.MNU");
    let same_folder = ["--folder", r"C:\DOORS\MOAT"];
    assert_eq!(version("MZ 2").install(&board, &same_folder).ok().json()["letter"], "F");
    let files =
        || ["MOAT.EXE", "PLAYERS.DAT", "MOAT.CFG"].map(|name| board.text(&format!("DOORS/MOAT/{name}")));
    assert_eq!(files(), ["MZ 2", "a year of play", "C:\\MINE\\DOOR.SYS\r\n"]);
    assert_eq!(board.text("SF/SFDOOR.MNU"), menu);

    assert_eq!(version("MZ 3").install(&board, &["--second-copy"]).ok().json()["folder"], r"C:\DOORS\MOAT-2");
    assert_eq!(files()[..2], ["MZ 2", "a year of play"]);
    version("MZ 3").install(&board, &[&same_folder[..], &["--replace"]].concat()).ok();
    assert_eq!(files(), ["MZ 3", "", "C:\\SF\\DOOR.SYS\r\n"]);
}

#[test]
fn an_installers_batch_file_is_followed_but_not_run() {
    let installer =
        "md data\r\nmd ..\\evil\r\nmd mail\r\ncopy *.map data\r\ndel c:\\sf\\sf.bat\r\nunpack -d\r\n";
    let extractor = [b"MZ".to_vec(), zipped(&[("MOAT.EXE", DOS)])].concat();
    let board = Scratch::sample();
    let files = [("INSTALL.BAT", installer.into()), ("UNPACK.EXE", extractor), ("A.MAP", b"map".to_vec())];
    Download::of(&files).install(&board, &[]).ok();
    assert_eq!(board.text("DOORS/MOAT/DATA/A.MAP"), "map");
    assert!(board.path("DOORS/MOAT/MAIL").is_dir() && !board.path("DOORS/EVIL").exists());
}

#[test]
fn another_board_gets_a_batch_file_and_is_told_what_to_enter() {
    let board = Scratch::of(&[("RA/RA.EXE", b"MZ")]);
    let download = Download::of(&[("MOAT.EXE", DOS), ("README.TXT", r"MOAT C:\BBS\DOOR.SYS")]);
    let ran = download.install(&board, &["--drop-folder", r"C:\RA"]).ok();
    assert_eq!(ran.json()["letter"], r"C:\DOORS\MOAT");
    assert!(ran.err.contains(r"write DOOR.SYS in C:\RA, and then run C:\DOORS\MOAT\RUNDOOR.BAT"), "{ran:?}");
    assert_eq!(
        board.text("DOORS/MOAT/RUNDOOR.BAT"),
        "@ECHO OFF\r\nC:\r\nCD\\DOORS\\MOAT\r\nMOAT C:\\RA\\DOOR.SYS\r\nC:\r\nCD\\RA\r\n"
    );
}

#[test]
fn an_unpacked_door_of_a_known_kind_is_set_up_where_it_is() {
    let board = Scratch::two_homes();
    board.write("GAMES/SG/SUPERG.EXE", DOS);
    board.write("GAMES/SG/SUPERG.CFG", "C:\\PCB\\PCBOARD.SYS\r\nTheir Board\r\nPat\r\nDoe\r\n");
    let call = "--json door install . GAMES/SG --no-test --access >=10 --sysop-name 'Sam Roe'";
    assert_eq!(run(&board, call).ok().json()["folder"], r"C:\GAMES\SG");
    assert_eq!(
        board.text("GAMES/SG/SUPERG2.CFG"),
        "C:\\SF2\\PCBOARD.SYS\r\nLantern Hill BBS\r\nSam\r\nRoe\r\n"
    );
    assert!(board.text("SF2/SF.BAT").contains("SUPERG SUPERG2.CFG"));
}

#[test]
fn a_kind_from_a_toml_file_alone_is_installed() {
    let board = miner_board(MINER_CONFIG);
    let download = Download::of(&[("MINER.EXE", DOS), ("DIGGER.EXE", DOS)]);
    let result = download.install(&board, &["--folder", r"C:\DEEP", "--title", "deep miner"]).ok().json();
    assert_eq!((&result["title"], start(&result)), (&json!("Deep Miner"), vec!["MINER 1"]));
    assert_eq!(board.text("DEEP/MINE1.OPT"), "Drop=C:\\SF\\\r\nTurns=10\r\n");
}

#[test]
fn text_from_an_archive_stays_text_in_the_menu_and_sf_bat() {
    let board = Scratch::sample();
    let files = [("D&D%1.EXE", DOS), ("FILE_ID.DIZ", "Dens & Dragons, >C:\\SF\\SF.BAT |DEL %PATH% v1.0")];
    let result = Download::of(&files).install(&board, &[]).ok().json();
    assert_eq!(
        (&result["title"], &result["folder"]),
        (&json!("Dens And Dragons"), &json!(r"C:\DOORS\DENSANDD"))
    );
    assert_eq!((start(&result).pop(), board.text("DOORS/DENSANDD/DD1.EXE").as_str()), (Some("DD1.EXE"), DOS));
}

#[test]
fn a_door_kits_control_file_is_told_of_door_sys() {
    let board = Scratch::sample();
    let control = "; BBSTYPE is QUICK or DOORSYS\r\nBBSTYPE QUICK\r\n";
    Download::of(&[("MOAT.EXE", DOS), ("MOAT.CTL", control), ("DORINFO1.DEF", "a test call")])
        .install(&board, &[])
        .ok();
    assert!(board.text("DOORS/MOAT/MOAT.CTL").ends_with("\r\nBBSTYPE DOORSYS\r\n"));
    assert!(!board.path("DOORS/MOAT/DORINFO1.DEF").exists());
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_does_not_play_is_added_closed() {
    let board = Scratch::sample();
    board.write("FILES/QUIT/QUIT.COM", [0xC3]);
    for (door, verdict) in [("FILES/DICE10.ZIP", "works"), ("FILES/QUIT", "fails")] {
        let result = board.run(&["--json", "door", "install", ".", door, "--access", ">=10"]).ok().json();
        assert_eq!(result["test"][0]["verdict"], verdict, "{result:#}");
        assert_eq!([result["closed"] == true, result["next_step"].is_string()], [verdict == "fails"; 2]);
    }
}

#[test]
fn a_batch_file_keeps_its_conditions_and_loses_its_authors_paths() {
    let batch = "IF [%1]==[] GOTO END\r\nIF EXIST D:\\RA\\DOOR.SYS D:\\RA\\MOAT\\MOAT D:\\RA\\DOOR.SYS /N%1\r\n:END\r\n";
    let board = Scratch::sample();
    let download = Download::of(&[("MOAT.EXE", DOS), ("GO.BAT", batch), ("FILES.BBS", "")]);
    assert_eq!(start(&download.install(&board, &[]).ok().json()), ["CALL GO.BAT 1"]);
    assert_eq!(
        board.text("DOORS/MOAT/GO.BAT"),
        batch.replace(r"D:\RA\MOAT\", "").replace(r"D:\RA", r"C:\SF")
    );
    assert!(!board.path("DOORS/MOAT/FILES.BBS").exists());
}

#[test]
fn the_title_is_not_taken_from_the_middle_of_a_sentence() {
    let description =
        "This is a special build.\nMoat Wars 3000 is one of the best\ngames of all! The new version 3.09";
    let download = Download::of(&[("MW3000.EXE", DOS), ("FILE_ID.DIZ", description)]);
    assert_eq!(download.proposed().json()["title"], "Moat Wars 3000");
}

#[test]
fn two_nodes_are_warned_of_what_they_share_only_where_it_harms() {
    let board = Scratch::two_homes();
    let display = br"C:\SF\DISPLAY\";
    for (home, number) in [("SF", 1), ("SF2", 2)] {
        let mut node = [0; 512];
        (node[47], node[191], node[194]) = (display.len() as u8, number, number);
        node[48..48 + display.len()].copy_from_slice(display);
        board.write(&format!("{home}/SFNODE.DAT"), node);
    }
    board.write(".doorwright/doors/moat.toml", "name = ");
    let ran = Download::of(&[("MOAT.EXE", DOS)]).install(&board, &[]).ok();
    assert!(board.text("SF/DISPLAY/DOOR20.BBS").contains("MOAT"));
    assert!(!ran.err.contains("not redrawn"), "{ran:?}");
    ran.says("one caller at a time").says("moat.toml has a mistake");
}

#[test]
fn a_title_is_no_file_name_label_or_door_kit() {
    for description in [
        "MOAT20.ZIP - Moat Wars ver 2.0",
        "MOAT20.ZIP /  Bin  Bytes : 900\nTitle    :  MOAT WARS 2.0",
        "*** NEW! *** Moat Wars v1.02 *** NEW! ***",
        "Author: Pat Doe\nDDPlus v7.1\nMoat Wars",
    ] {
        let download = Download::of(&[("MW.EXE", DOS), ("FILE_ID.DIZ", description)]);
        assert_eq!(download.proposed().json()["title"], "Moat Wars");
    }
}

#[test]
fn a_drop_file_that_the_board_offers_is_left_in_the_config() {
    let board = Scratch::sample();
    let files = [("MOAT.EXE", "MZ CHAIN.TXT DOOR.SYS"), ("MOAT.CFG", "C:\\BBS\r\nDorinfo1.def\r\n7\r\n")];
    Download::of(&files).install(&board, &[]).ok();
    assert_eq!(board.text("DOORS/MOAT/MOAT.CFG"), "C:\\SF\r\nDorinfo1.def\r\n7\r\n");
}

#[test]
fn what_the_manual_demands_is_said() {
    for (manual, demand) in [
        ("Put this into your nightly event:\n  MOAT /MAINT", Some("MOAT /MAINT must run each night.")),
        ("Add UTILS to your event batch file.", Some("UTILS must run each night.")),
        ("Run UTILS.EXE once a day.", Some("UTILS must run each night.")),
        ("Run UTILS before the first caller plays.", Some("Run UTILS before the first game.")),
        ("2. Run UTILS to create the world", Some("Run UTILS before the first game.")),
        ("The first player to enter\nbecomes a god.", Some("play before any caller does")),
        ("There is no need to run UTILS nightly.\n\nYou may play MOAT once a day.", None),
    ] {
        let download = Download::of(&[("MOAT.EXE", DOS), ("UTILS.EXE", DOS), ("SYSOP.DOC", manual)]);
        let said = download.proposed().err;
        assert!(demand.map_or(!said.contains("SYSOP.DOC says"), |demand| said.contains(demand)), "{said}");
    }
}

#[test]
fn a_kind_that_counts_ports_from_zero_gets_its_own_number() {
    let board = Scratch::sample();
    let config = "C:\\BBS\\DOOR.SYS\r\n2\r\nTheir Board\r\nPat Doe\r\n0\r\n1\r\n0\r\n2\r\n";
    Download::of(&[("AXE.EXE", DOS), ("NODE1.CFG", config)]).install(&board, &[]).ok();
    assert_eq!(board.text("DOORS/AXE/NODE1.CFG").lines().nth(5), Some("0"));
}

#[test]
fn a_placeholder_that_names_a_drop_file_gets_that_one() {
    let files = [("MOAT.EXE", "MZ DORINFO1.DEF"), ("SYSOP.DOC", "  MOAT <path to DOOR.SYS>")];
    let result = Download::of(&files).install(&Scratch::sample(), &["--dry-run"]).ok().json();
    assert_eq!(result["commands"].as_array().unwrap().last().unwrap(), r"MOAT C:\SF\DOOR.SYS");
}
