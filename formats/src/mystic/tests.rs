use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// An item whose down arrow leads to the item with the id `down`.
fn item(text: &str, key: &str, id: usize, down: usize, commands: &[(&str, &str)]) -> String {
    let commands: Vec<_> = commands.iter().map(|(code, data)| format!("{code}\n\n{data}\n0\n\n\n")).collect();
    let jumps = format!("0\n{down}\n{}", "0\n".repeat(8));
    format!(
        "{text}\n\n\n{key}\ns10\n{:0<20}\n0\n0\n0\n{id}\n\n\n{jumps}{}\n{}",
        1,
        commands.len(),
        commands.concat()
    )
}

fn menu(items: &[String]) -> String {
    format!("Games\n\n\n{:0<20}\n9\n\n\n\n\n0\n0\n\n\n\n{}", "0002", items.concat())
}

fn games() -> String {
    menu(&[
        item("|09(|101|09) |03Darts|07", "1", 1, 2, &[("GT", "|CL"), ("DD", "./run.sh %3 darts")]),
        item("|09(|102|09) |03Maze    |08*", "2", 2, 3, &[("GX", "maze")]),
        item("(Q)uit", "Q", 3, 1, &[("GO", "main")]),
    ])
}

fn text(menu: &MysticMenu) -> String {
    String::from_utf8(menu.to_bytes()).unwrap()
}

#[test]
fn items_are_read_with_their_titles_and_doors() {
    let menu = MysticMenu::parse(games().as_bytes());
    let doors: Vec<_> =
        menu.items().iter().map(|item| item.door_command().map(|door| door.data.as_str())).collect();
    assert_eq!(doors, [Some("./run.sh %3 darts"), Some("maze"), None]);
    assert_eq!(menu.problems(), []);
    let titles = [
        ("|09(|101|09) |03Darts|07", "1", "Darts"),
        ("|[X10|15[A]|07 A Maze (new!) ", "A", "A Maze (new!)"),
        ("A Maze", "A", "A Maze"),
        ("(Q)uit", "Q", "(Q)uit"),
        ("12. Word Hunt", "12", "Word Hunt"),
        ("|14L|06ord", "L", "Lord"),
        ("Maze    |08*", "2", "Maze"),
    ];
    for (text, key, title) in titles {
        assert_eq!(item_text::title(text, key).unwrap(), title);
    }
}

#[test]
fn a_title_that_its_column_would_cut_is_refused() {
    let mut menu = MysticMenu::parse(
        menu(&[item("|09(|101|09) |03Darts|07", "1", 1, 0, &[("DD", "darts")])]).as_bytes(),
    );
    assert_eq!(menu.longest_title(), Some(35));
    let [fits, too_long] = [35, 36].map(|length| "x".repeat(length));
    assert!(menu.set_title(0, &too_long).unwrap_err().to_string().contains("room for 35"));
    assert!(menu.add("2", &too_long, "", "DD", "go").is_err());
    assert_eq!((menu.add("2", &fits, "", "DD", "go"), menu.set_title(0, &fits)), (Ok(()), Ok(())));
}

#[test]
fn a_door_in_a_lightbar_menu_gets_its_key_and_no_bar() {
    let bars =
        games().replacen("0002", "0102", 1).replacen("Darts|07\n\n\n", "Darts|07\n1 Darts\n|171 Darts\n", 1);
    let mut menu = MysticMenu::parse(bars.as_bytes());
    menu.add("3", "Dice", "", "DD", "dice").unwrap();
    assert_eq!([0, 2].map(|item| menu.lacks_bar(&menu.items()[item])), [false, true]);
    assert_eq!((menu.items()[2].key.as_str(), menu.items()[2].title.as_str()), ("3", "Dice"));
}

#[test]
fn a_new_title_keeps_the_colours_and_the_width() {
    let mut menu = MysticMenu::parse(games().as_bytes());
    menu.set_title(0, "Pub Darts").unwrap();
    menu.set_title(1, "Mazes").unwrap();
    assert_eq!(text(&menu), games().replace("|03Darts", "|03Pub Darts").replace("Maze    ", "Mazes   "));
}

#[test]
fn a_new_door_looks_like_its_neighbour_and_gets_a_new_id() {
    let mut menu = MysticMenu::parse(games().replace("    |08*", "").as_bytes());
    menu.add(&menu.free_key().unwrap(), "Dice", "s10", "DD", "dice %3").unwrap();
    let added = item("|09(|103|09) |03Dice", "3", 10, 0, &[("DD", "dice %3")]);
    assert!(text(&menu).contains(&format!("{added}(Q)uit")), "{}", text(&menu));
    assert_eq!(text(&menu).lines().nth(4), Some("10"));
}

#[test]
fn an_arrow_key_passes_over_a_removed_item() {
    let mut menu = MysticMenu::parse(games().as_bytes());
    menu.remove(1).unwrap();
    assert!(text(&menu).contains(&item(
        "|09(|101|09) |03Darts|07",
        "1",
        1,
        3,
        &[("GT", "|CL"), ("DD", "./run.sh %3 darts")]
    )));
}

#[test]
fn what_mystic_would_cut_or_misread_is_refused() {
    let mut menu = MysticMenu::parse(games().as_bytes());
    let refusals = [
        menu.set_command(0, "DD", &"x".repeat(161)),
        menu.set_access(0, &"s".repeat(31)),
        menu.set_title(0, "Darts|CL"),
        menu.add("q", "Quiz", "", "DD", "quiz"),
        menu.add("3", "Quiz", "", "DD", "two\nlines"),
    ];
    assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    assert_eq!(text(&menu), games());
}

#[test]
fn a_menu_that_lacks_any_one_line_is_read_only() {
    let file = games();
    let lines: Vec<_> = file.split_inclusive('\n').collect();
    // Mystic reads the last two lines, which are spare, as blank if they are missing.
    for missing in 0..lines.len() - 2 {
        let mut menu =
            MysticMenu::parse([&lines[..missing], &lines[missing + 1..]].concat().concat().as_bytes());
        assert!(menu.misfit().is_some() && menu.set_access(0, "").is_err(), "line {missing}");
    }
}

#[test]
fn only_rules_about_the_level_are_simplified() {
    for (rule, meaning) in [("", ">=0"), ("s10", ">=10"), ("!s21", "<=20"), ("s20&!s21", "=20")] {
        assert_eq!(access::read(&rule.to_uppercase()), meaning.parse().ok());
        assert_eq!(access::write(meaning.parse().unwrap()).unwrap(), rule);
    }
    assert!(access::check("(s10|u1)&!fA").is_ok() && access::check("level 10").is_err());
    assert!(["s10fA", "s10|u1", "s10!s30", "s300"].into_iter().all(|rule| access::read(rule).is_none()));
}

#[test]
fn a_command_line_is_taken_apart_and_filled() {
    let line = DoorData::parse(r"CD<c:\doors\darts> darts %3 %Pdoor.sys %U /dos");
    assert_eq!((line.start_folder.as_deref(), line.has_dos_switch), (Some(r"c:\doors\darts"), true));
    let call = MenuCodes { node: "2".into(), drop_folder: r"C:\T2\".into(), caller: Some("Ann Lee".into()) };
    assert_eq!(call.fill(&line.command).unwrap(), r"darts 2 C:\T2\door.sys Ann_Lee");
}

#[test]
fn the_settings_give_the_name_and_the_nodes() {
    let mut file = vec![0; 5282];
    for (at, field) in [(0, &b"\x081.12 A45"[..]), (989, b"\x04Dunes"), (4413, b"\x05")] {
        file[at..at + field.len()].copy_from_slice(field);
    }
    let settings = MysticDat::parse(&file).unwrap();
    assert_eq!((settings.board_name.as_deref(), settings.nodes), (Some("Dune"), Some(5)));
    file.resize(8192, 0);
    assert_eq!(MysticDat::parse(&file).unwrap().nodes, None);
}

fn any_menu() -> impl Strategy<Value = String> {
    let items = prop::collection::vec((r"(\|0[1-9])?[a-c ()]{0,6}", 0..4_usize), 1..6);
    (items, any::<bool>()).prop_map(|(items, is_dos)| {
        let item = |(id, (text, commands)): (usize, &(String, usize))| {
            item(text, &id.to_string(), id, 0, &vec![("DD", "go"); *commands])
        };
        let file = menu(&(1..).zip(&items).map(item).collect::<Vec<_>>());
        if is_dos { file.replace('\n', "\r\n") } else { file }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
        MysticDat::parse(&bytes);
        prop_assert_eq!(MysticMenu::parse(&bytes).to_bytes(), bytes);
    }

    #[test]
    fn adding_a_door_and_removing_it_changes_only_the_last_id(file in any_menu()) {
        let mut menu = MysticMenu::parse(file.as_bytes());
        menu.add("X", "Dice", "s5", "DD", "dice").unwrap();
        let added = menu.items().iter().position(|item| item.key == "X").unwrap();
        prop_assert_eq!(&menu.items()[added].title, "Dice");
        menu.remove(added).unwrap();
        prop_assert_eq!(text(&menu), file.replacen("\n9", "\n10", 1));
    }

    #[test]
    fn moving_an_item_and_moving_it_back_leaves_every_byte(file in any_menu(), from in 0..5_usize, to in 0..5_usize) {
        let mut menu = MysticMenu::parse(file.as_bytes());
        if menu.move_item(from, to).is_ok() {
            prop_assert_eq!(&menu.items()[to].key, &(from + 1).to_string());
            menu.move_item(to, from).unwrap();
        }
        prop_assert_eq!(text(&menu), file);
    }
}
