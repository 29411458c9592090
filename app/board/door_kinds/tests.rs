use super::*;

const MINER: &str = "name = 'Miner'\nrecognise = ['miner.exe']\n\n[[config]]\nfile = 'MINER.CFG'\n\n\
                     [[config.setting]]\nline = 1\nlabel = 'Turns'\ntype = 'number'\n";

fn board_with(name: &str, text: &str) -> Board {
    Board::from_files(&[(format!(".doorwright/doors/{name}").as_str(), text), ("M/MINER.EXE", "")])
}

#[test]
fn every_built_in_kind_is_sound_and_says_what_was_checked() {
    let kinds = DoorKinds::default();
    assert_eq!(kinds.mistakes(), []);
    assert_eq!(kinds.all().len(), BUILT_IN_FILES.files().count());
    for kind in kinds.all() {
        assert!(
            !kind.checked.is_empty() && !kind.start.is_empty() && !kind.drop_files.is_empty(),
            "{}",
            kind.id
        );
    }
}

#[test]
fn the_sysops_file_adds_a_kind_or_replaces_one_of_the_same_name() {
    let board = board_with("LORD.toml", MINER);
    assert_eq!(board.kind_in(&BoardPath::new("M")).unwrap().id, "lord");
    assert_eq!(board.door_kinds().recognise(&["LORD.EXE".to_owned()]), None);
}

#[test]
fn a_mistake_is_reported_on_its_line() {
    let cases = [
        ("type = 'number'", "type = 'numbre'", 10, "numbre"),
        ("label = 'Turns'", "lable = 'Turns'", 9, "lable"),
        ("label = 'Turns'", "label = 'Turns", 9, "cannot be read"),
        ("line = 1", "line = 0", 8, "from 1"),
        ("line = 1\n", "", 7, "needs its line"),
        ("line = 1", "line = 9999\ntimes = 3", 8, "to 10000"),
        ("'MINER.CFG'", r"'..\MINER.CFG'", 5, "not a DOS name"),
        ("type = 'number'", "type = 'number'\ndefault = 'many'", 11, "whole number"),
        ("\n\n[[config]]", "\nstart = ['MINER {nod}']\n[[config]]", 3, "{node}"),
        ("\n\n[[config]]", "\nconfigs_of = 'nobody'\n[[config]]", 3, "nobody"),
    ];
    for (good, bad, line, words) in cases {
        let board = board_with("miner.toml", &MINER.replace(good, bad));
        let [(_, mistake)] = board.door_kinds().mistakes() else { panic!("{bad} passed") };
        assert!(mistake.line == line && mistake.message.contains(words), "{bad}: {mistake:?}");
        assert_eq!(board.kind_in(&BoardPath::new("M")), None);
    }
}

#[test]
fn a_door_starts_through_its_batch_file_only_if_that_is_there() {
    let kinds = DoorKinds::default();
    let facts = NodeFacts { node: "%NODE%".to_owned(), ..NodeFacts::default() };
    let start = |names: &[&str]| {
        let names: Vec<_> = names.iter().map(|name| name.to_string()).collect();
        kinds.recognise(&names).unwrap().start_commands(&names, &facts)
    };
    assert_eq!(start(&["LORD.EXE", "START.BAT"]), ["CALL START.BAT %NODE%"]);
    assert_eq!(start(&["LORD.EXE"]), ["LORD.EXE %NODE% /DREW"]);
}

#[test]
fn a_new_file_that_dos_cannot_hold_is_refused_at_its_line() {
    let file = "name = 'Moat'\nrecognise = ['MOAT.EXE']\n[[config]]\nfile = 'MOAT.CFG'\nnew_file = 'Søren'\n";
    let error = super::read::parse("moat", file.as_bytes()).unwrap_err();
    assert!(error.line == 5 && error.message.contains('ø'), "{error:?}");
}
