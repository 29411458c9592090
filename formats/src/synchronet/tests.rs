use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const LIST: &str = "[editor:ED]\n\tcmd=?ed %f\n[sec:GAMES]\n\tname=Games\n[sec:Tools]\n\tname=Tools\n\
    ; our oldest\n[prog:GAMES:DARTS]\n\tname = Darts\n\tars=LEVEL 50 AND NOT GUEST\n\tcmd=darts %f\n\ttype=3\n\
    \tsettings=0x41\n\tcost=7\n[prog:games:MAZE]\n\tname: \"The \\\"Maze\\\"\"\n\tcmd=bash maze.sh\n\
    [event:NIGHT]\n\tcmd=darts /maint\n[native:bash]\n";

fn text(list: &Xtrn) -> String {
    String::from_utf8(list.to_bytes()).unwrap()
}

fn door(section: &str, code: &str) -> XtrnProgram {
    XtrnProgram { section: section.into(), code: code.into(), name: code.into(), ..XtrnProgram::default() }
}

fn codes(list: &Xtrn) -> Vec<String> {
    list.programs().iter().map(|program| format!("{}:{}", program.section, program.code)).collect()
}

#[test]
fn doors_are_read_as_synchronet_reads_them() {
    let list = Xtrn::parse(LIST.as_bytes());
    let [darts, maze] = list.programs() else { panic!() };
    assert_eq!((darts.name.as_str(), darts.drop_file.file_name(1).unwrap().as_str()), ("Darts", "DOOR.SYS"));
    assert!(darts.flags.has(Flags::DROP_IN_START_FOLDER) && !list.is_native(darts));
    assert_eq!(maze.name, "The \"Maze\"");
    assert!(list.is_native(maze));
    assert_eq!(list.ini().get("event:night", "cmd"), "darts /maint");
    assert_eq!(list.problems(), []);
}

#[test]
fn an_edit_changes_only_its_own_line() {
    let mut list = Xtrn::parse(LIST.as_bytes());
    list.set(0, ProgramKey::Name, "Pub Darts").unwrap();
    list.set(1, ProgramKey::Access, "LEVEL 9").unwrap();
    let expected = LIST.replace("= Darts", "= Pub Darts").replace("maze.sh\n", "maze.sh\n\tars=LEVEL 9\n");
    assert_eq!(text(&list), expected);
}

#[test]
fn a_removed_door_takes_only_its_own_comment_along_and_never_an_include() {
    let file = "[sec:A]\n; The classics\n[prog:A:ONE]\n\tcmd=a\n\t;cmd=old\n!include more.ini\n\n; Paid for in 1994\n\
                [prog:A:TWO]\n;cmd=b\n[prog:A:THREE]\n;[prog:A:FOUR]\n[prog:A:FIVE]\n";
    let without = |door| {
        let mut list = Xtrn::parse(file.as_bytes());
        list.remove(door).unwrap();
        String::from_utf8(list.to_bytes()).unwrap()
    };
    let gone = [
        "[prog:A:ONE]\n\tcmd=a\n\t;cmd=old\n",
        "\n; Paid for in 1994\n[prog:A:TWO]\n",
        "[prog:A:THREE]\n",
        "[prog:A:FIVE]\n",
    ];
    assert_eq!([0, 1, 2, 3].map(without), gone.map(|lines| file.replace(lines, "")));
    assert_eq!(Xtrn::parse(file.as_bytes()).problems()[0].rule, "list-include");
}

#[test]
fn a_key_that_is_commented_out_stays_with_its_door() {
    let [one, two] = ["ONE", "TWO"].map(|code| format!("[prog:A:{code}]\n\tcmd=a\n\t;cmd=old {code}\n"));
    let mut list = Xtrn::parse(format!("[sec:A]\n{one}{two}").as_bytes());
    list.add(&door("A", "NEW")).unwrap();
    list.remove(2).unwrap();
    list.move_door(0, "A", 1).unwrap();
    assert_eq!(text(&list), format!("[sec:A]\n{two}{one}"));
}

#[test]
fn a_moved_door_takes_its_comment_along() {
    let mut list = Xtrn::parse(LIST.as_bytes());
    list.move_door(0, "tools", 0).unwrap();
    assert!(text(&list).contains("maze.sh\n; our oldest\n[prog:Tools:DARTS]\n"), "{}", text(&list));
}

#[test]
fn what_synchronet_would_cut_or_crash_on_is_refused() {
    let mut list = Xtrn::parse(LIST.as_bytes());
    let refusals = [
        list.set(0, ProgramKey::Name, &"x".repeat(41)),
        list.set(0, ProgramKey::Command, &"x".repeat(101)),
        list.set(0, ProgramKey::Command, "a\n[prog:X:Y]"),
        list.add(&door("NOWHERE", "NEW")),
        list.add(&door("GAMES", "darts")),
        list.add(&door("GAMES", "A:B")),
        list.move_door(0, "NOWHERE", 0),
    ];
    assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    assert_eq!(text(&list), LIST);
}

#[test]
fn a_new_door_never_stands_below_one_without_a_section() {
    let mut list = Xtrn::parse(b"[sec:A]\n[prog:GONE:OLD]\ncmd=old\n");
    assert_eq!(list.problems()[0].rule, "list-section");
    list.add(&door("A", "NEW")).unwrap();
    assert_eq!(codes(&list), ["A:NEW", "GONE:OLD"]);
}

#[test]
fn values_that_synchronet_misreads_are_problems() {
    let file = format!("[sec:A]\n[prog:A:X]\nsettings=XTRN_MULTIUSER\n[prog:A:x]\ncmd={}\n", "c".repeat(101));
    let problems = Xtrn::parse(file.as_bytes()).problems();
    let found: Vec<_> = problems.iter().map(|problem| (problem.rule, problem.line.unwrap())).collect();
    assert_eq!(found, [("list-number", 3), ("list-duplicate", 4), ("list-too-long", 5)]);
}

#[test]
fn a_file_that_does_not_fit_is_not_edited() {
    for (file, line, why) in
        [("[prog:A:X\n", 2, "closing bracket"), ("!include more.ini\nname=X\n", 3, "the other file")]
    {
        let mut list = Xtrn::parse(format!("[sec:A]\n{file}").as_bytes());
        let refusal = list.add(&door("A", "NEW")).unwrap_err().to_string();
        assert!(refusal.starts_with(&format!("Line {line}: ")) && refusal.contains(why), "{refusal}");
    }
}

#[test]
fn only_rules_about_the_level_are_simplified() {
    let read = |rule| access::read(rule).map(|access| access.to_string());
    for (rule, meaning) in
        [("", ">=0"), ("level 50", ">=50"), ("$L=20", "=20"), ("LEVEL NOT 10", "<=9"), ("60", ">=60")]
    {
        assert_eq!(read(rule).as_deref(), Some(meaning));
        assert_eq!(read(access::write(meaning.parse().unwrap()).unwrap().leak()).as_deref(), Some(meaning));
    }
    for rule in ["LEVEL 50 AND NOT GUEST", "SYSOP", "AGE 18", "NOT LEVEL 0", "LEVEL 10 OR 20", "LEVEL"] {
        assert_eq!(read(rule), None, "{rule}");
    }
    assert!(access::check("FLAG2A OR (AGE 18 AND USER Ann)").is_ok() && access::check("LEVLE 50").is_err());
    assert_eq!(["dos", "DOS AND SYSOP", "NOT DOS"].map(access::without_dos), ["", "SYSOP", "NOT DOS"]);
    assert!(access::write(">=100".parse().unwrap()).is_err());
}

#[test]
fn placeholders_are_filled_or_named() {
    let call = XtrnCodes {
        node: "12".into(),
        node_folder: r"D:\".into(),
        caller: Some("Ann Lee".into()),
        ..Default::default()
    };
    assert_eq!(call.fill("go%. %# %* /P%N %a %3 50%%").unwrap(), r#"go 12 012 /PD:\ "Ann Lee" 001 50%"#);
    assert_eq!(call.fill("go %h"), Err('h'));
    assert_eq!(DropFileType::DORINFO_BY_NODE.file_name(12).unwrap(), "DORINFOC.DEF");
}

#[test]
fn a_recipe_gives_the_entry_that_callers_play() {
    let file = "Name: Darts\nexe: darts.exe\n[md5: AB12]\n[prog:RESET]\ncmd=darts /reset\n[prog:DARTS]\n\
                cmd = darts %f\ntype = XTRN_GAP\nsettings = XTRN_ANSI | XTRN_STARTUPDIR\n[event:D]\ncmd=maint\n";
    let Recipe { program_file, sums, door, event_commands } = Recipe::parse(file.as_bytes()).unwrap();
    assert_eq!(
        (program_file, sums, event_commands),
        ("DARTS.EXE".into(), vec!["ab12".into()], vec!["maint".into()])
    );
    assert_eq!((door.name.as_str(), door.command.as_str()), ("Darts", "darts %f"));
    assert_eq!((door.drop_file, door.flags), (DropFileType::DOOR_SYS, Flags::DROP_IN_START_FOLDER));
    assert_eq!(Recipe::parse(b"[prog:X]\ncmd=?x.js\n"), None);
}

fn any_list() -> impl Strategy<Value = String> {
    let line = r"(\[prog:[AB]:[P-T]\]|\[event:E\]|\t?(name|cmd|ars) ?[=:] ?[a-c]{0,3}|; note|)(\n|\r\n)";
    prop::collection::vec(line, 0..24).prop_map(|lines| format!("[sec:A]\n[sec:B]\n{}", lines.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
        let list = Xtrn::parse(&bytes);
        list.problems();
        prop_assert_eq!(list.to_bytes(), bytes);
    }

    #[test]
    fn adding_a_door_and_removing_it_leaves_every_byte(file in any_list(), section in "[AB]") {
        let mut list = Xtrn::parse(file.as_bytes());
        let new = XtrnProgram { command: "go %f".into(), flags: Flags::NATIVE, ..door(&section, "NEW") };
        list.add(&new).unwrap();
        let added = list.in_section(&section).last().unwrap();
        prop_assert_eq!(&list.programs()[added], &new);
        list.remove(added).unwrap();
        prop_assert_eq!(text(&list), file);
    }

    #[test]
    fn a_moved_door_arrives_whole_and_the_others_keep_their_order(
        file in any_list(),
        door in 0..4_usize,
        section in "[AB]",
        position in 0..4_usize,
    ) {
        let mut list = Xtrn::parse(file.as_bytes());
        let mut others = list.programs().to_vec();
        if door < others.len() {
            let moved = XtrnProgram { section: section.clone(), ..others.remove(door) };
            list.move_door(door, &section, position).unwrap();
            let now = list.in_section(&section).take(position + 1).last().unwrap();
            let mut after = list.programs().to_vec();
            prop_assert_eq!(after.remove(now), moved);
            prop_assert_eq!(after, others);
            prop_assert_eq!(list.to_bytes().len(), file.len());
        }
    }
}
