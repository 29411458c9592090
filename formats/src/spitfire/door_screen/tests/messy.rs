//! Screens with more on them than the list, and lists that are no door menu.

use super::*;

const KEYS: [&str; 4] = ["[A] LORD     ", "[B] TW2002   ", "[C] BRE      ", "[D] Usurper  "];
const WITHOUT_FIRST: [&str; 4] = ["[A] TW2002   ", "[B] BRE      ", "[C] Usurper  ", BLANK];
const BLANK: &str = "             ";

fn beside(left: &[&str], right: &[&str]) -> String {
    let rows =
        left.iter().zip(right).map(|(left, right)| format!("{left}{right}").trim_end().to_owned() + "\n");
    rows.collect()
}

#[test]
fn a_notice_or_a_drawing_beside_the_list_stays_whole() {
    for side in [
        ["│ Calls are cut off at", "│ midnight for the mail", "│ run, so save your game", "│ early."],
        ["  CALLS ARE CUT OFF AT", "  MIDNIGHT FOR THE", "  MAIL RUN, SO SAVE YOUR", "  GAME EARLY."],
        ["     |\\", "     | \\", "   __|__\\_", "   \\_____/"],
        ["    (o)(o)", "   /      \\", "  |  \\__/  |", "   \\______/"],
        ["   ▄██▄", "  ██████", "  ██████", "   ▀██▀"],
        ["  ┌───────┐", "  │ Happy │", "  │ 1995! │", "  └───────┘"],
        ["  ####   ###", "  #   # #   #", "  #   # #   #", "  ####   ###"],
        ["  8888b.", "  88  Y8", "  88  d8", "  8888P'"],
        ["  Sysop: Ada", "  Node: 1", "  Speed: 9600", "  Since: 1991"],
        ["  Last on:", "  Ada", "  Kit", "  Bo"],
        ["  Hi @FNAME@", "  Enjoy", "  Be fair", "  Go on"],
        ["  Best players", "  1. Ada", "  2. Kit", "  3. Bo"],
    ] {
        let screen = beside(&KEYS, &side);
        let moved = ["[A] Usurper  ", "[B] LORD     ", "[C] TW2002   ", "[D] BRE      "];
        check(&screen, last_to_first, &beside(&moved, &side));
        check(&screen, remove_first, &beside(&WITHOUT_FIRST, &side));
        assert!(
            edited("DOOR.BBS", &screen, add).bytes.unwrap().starts_with(&file(&format!("{screen}[E] Darts")))
        );
    }
}

#[test]
fn words_over_a_drawing_stay_whole() {
    let side = ["│ Ring us", "│ 555-0100", "│   /\\_/\\", "│  ( o.o )"];
    check(&beside(&KEYS, &side), remove_first, &beside(&WITHOUT_FIRST, &side));
}

#[test]
fn a_centred_title_does_not_make_a_table_of_a_notice() {
    for title in ["      The Swamp Doors", "     Swamp - Online Doors"] {
        let side = ["│ Welcome!", "│ No cheating", "│ No swearing", "│ Be kind"];
        let screen = format!("{title}\n{}", beside(&KEYS, &side));
        let refusal = edited("DOOR.BBS", &screen, remove_first).bytes.unwrap_err();
        assert!(refusal.to_string().contains("whether the text beside LORD"), "{title}");
    }
}

#[test]
fn a_column_of_the_doors_own_follows_them() {
    for side in [
        ["│ 10:00 │ May 1", "│ 20:00 │ May 9", "│ 15:00 │ Jun 2", "│ 45:00 │ Jul 4"],
        ["  ***", "  *", "  *****", "  **"],
        ["  Turns: 10", "  Turns: 25", "  Turns: 5", "  Turns: 40"],
        ["  NEW!", "", "", "  Reset soon"],
        ["│ Slay it", "│ Trade", "│ Rule a realm", "│ Brawl"],
        ["  slay it, and win", "  trade", "  rule", "  brawl"],
    ] {
        let (screen, [_, b, c, d]) = (beside(&KEYS, &side), side);
        check(&screen, remove_first, &beside(&WITHOUT_FIRST, &[b, c, d]));
    }
    let prices = beside(&["5 cr │ ", "2 cr │ ", "9 cr │ ", "1 cr │ "], &KEYS);
    check(&prices, remove_first, "2 cr │ [A] TW2002\n9 cr │ [B] BRE\n1 cr │ [C] Usurper\n");
}

#[test]
fn beside_doubtful_text_doors_keep_their_rows_and_none_leaves() {
    for side in [
        ["│ Welcome!", "│ No cheating", "│ No swearing", "│ Be kind"],
        ["│ We close at one.", "│ Scores are reset.", "│ Report bugs.", "│ Be kind!"],
        ["  Quest: slay it", "  Space: trade", "  War: rule", "  Fight: brawl"],
        ["  ▓▓▓▓░  Hard", "  ▓▓░░░  Easy", "  ▓░░░░  Easy", "  ▓▓▓░░  Fair"],
    ] {
        let screen = beside(&KEYS, &side);
        let relettered = ["[B] LORD     ", "[C] TW2002   ", "[D] BRE      ", "[A] Usurper  "];
        check(&screen, last_to_first, &beside(&relettered, &side));
        let refusal = edited("DOOR.BBS", &screen, remove_first).bytes.unwrap_err();
        assert!(refusal.to_string().contains("whether the text beside LORD"));
    }
}

#[test]
fn a_closed_door_comes_back_as_it_was() {
    let notice = [
        "  Slay it │ Calls are cut at",
        "  Trade   │ midnight, so",
        "  Rule    │ save your game",
        "  Brawl   │ early.",
    ];
    for screen in [
        "A) LORD      Slay it\nB) TW2002    Trade\nC) BRE       Rule\nD) Usurper   Brawl\n",
        "│ 5 cr │ A │ LORD    │ 10:00 │\n│ 2 cr │ B │ TW2002  │ 20:00 │\n│ 9 cr │ C │ BRE     │ 15:00 │\n│ 1 cr │ D │ Usurper │ 45:00 │\n",
        "(A) LORD\n    Slay it\n(B) TradeWars\n    Trade\n(C) BRE\n    Rule\n(D) Usurper\n    Brawl\n",
        &(beside(&KEYS, &["  Remember:", "  Time in doors", "  counts.", ""])
            + "Pick one of them, if you dare to.\n"),
        "FANTASY\n <A> LORD\n <D> Usurper\nSPACE\n <B> TradeWars\n <C> BRE\n",
        &beside(&KEYS, &notice),
    ] {
        for key in ['A', 'B', 'D'] {
            let mut closed = menu();
            closed.set_access(letter(key), ">=9999".parse().unwrap()).unwrap();
            let gone = DoorScreen::read("DOOR.BBS", &file(screen), &menu()).unwrap().follow(&closed);
            let without = DoorScreen::read("DOOR.BBS", &gone.bytes.unwrap(), &closed).unwrap();
            let back = without.remembering(gone.kept).follow(&menu());
            assert_eq!(cp437::decode(&back.bytes.unwrap()).replace('\r', ""), screen, "{key}");
            assert!(back.kept.is_empty());
        }
    }
}

#[test]
fn the_name_and_the_heading_tell_what_a_list_is_for() {
    for (name, heading, foot, expected) in [
        ("DOOR10.BBS", "", "", Purpose::DoorMenu),
        ("DOOR10.BBS", "Top Gun BBS\nDoors", "", Purpose::DoorMenu),
        ("DOOR10.BBS", "Game          Score", "", Purpose::DoorMenu),
        ("DOOR10.BBS", "High scores", "", Purpose::Unsure),
        ("M7.BBS", "-= D O O R S =-", "[Q] Quit", Purpose::DoorMenu),
        ("M7.BBS", "Our games", "", Purpose::Unsure),
        ("M7.BBS", "Games", "[Q] Quit\nRead which?", Purpose::Unsure),
        ("M7.BBS", "", "[Q] Quit", Purpose::Unsure),
        ("M7.BBS", "B U L L E T I N S", "[Q] Quit", Purpose::SomethingElse),
        ("M7.BBS", "Door game files", "[Q] Quit", Purpose::SomethingElse),
        ("FILE10.BBS", "", "[Q] Quit", Purpose::SomethingElse),
        ("DOORSCOR.BBS", "", "[Q] Quit", Purpose::SomethingElse),
    ] {
        let screen = file(&format!("{heading}\n{}\n{foot}", KEYS.join("\n")));
        assert_eq!(purpose(name, &screen, &menu()), expected, "{name} {heading} {foot}");
    }
}

#[test]
fn sentences_with_an_old_letter_are_reported() {
    for (sentence, is_reported) in [
        ("Press B for tradewars", true),
        ("Featured: [C] Barren Realms Elite", true),
        ("Try door D tonight!", true),
        ("LORD is door A.", true),
        ("Usurper (D) was reset", true),
        ("Press Q to quit", false),
        ("A new game starts on Friday", false),
        ("PICK A GAME", false),
        ("(C) 1994 Ada Example", false),
    ] {
        let done = edited("DOOR.BBS", &format!("{}\n\n\n{sentence}\n", KEYS.join("\n")), last_to_first);
        assert_eq!(done.remarks.iter().any(|remark| remark.contains(sentence)), is_reported, "{sentence}");
        assert!(cp437::decode(&done.bytes.unwrap()).contains(sentence));
    }
}

#[test]
fn a_sentence_with_the_right_letters_is_not_wrong() {
    for sentence in ["For trading press B, for Usurper press D.", "LORD (A) and Usurper (D) were reset"] {
        let screen = file(&format!("{}\n\n\n{sentence}\n", KEYS.join("\n")));
        assert_eq!(DoorScreen::read("DOOR.BBS", &screen, &menu()).unwrap().wrong_sentences(), [""; 0]);
    }
}

#[test]
fn cursor_codes_mean_what_they_mean_to_a_callers_terminal() {
    let drawn = |text: &str| cell::text_of(&Canvas::draw(&file(text)).unwrap().rows[0]).trim_end().to_owned();
    assert_eq!(drawn("ABCDEFGH\r\tZ"), "ABCDEFGHZ");
    assert_eq!(drawn("old§2K\rn"), "n");
    assert_eq!(drawn("§=7l§99Cab").trim_start(), "b");
}
