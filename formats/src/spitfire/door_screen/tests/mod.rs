use super::*;
use crate::dos::cp437;
use crate::spitfire::menu::Letter;

mod messy;
mod seeded;

const MENU: &str =
    "Legend Of The Red Dragon,10\r\nTradeWars 2002,10\r\nBarren Realms Elite,20\r\nUsurper,10\r\n";

fn menu() -> Menu {
    Menu::parse(MENU.as_bytes())
}

fn letter(key: char) -> Letter {
    Letter::from_char(key).unwrap()
}

fn file(text: &str) -> Vec<u8> {
    cp437::encode(&text.replace('\n', "\r\n").replace('§', "\x1B[")).unwrap()
}

fn edited(name: &str, text: &str, edit: impl FnOnce(&mut Menu) -> Result<(), Invalid>) -> Correction {
    let mut after = menu();
    edit(&mut after).unwrap();
    DoorScreen::read(name, &file(text), &menu()).expect("a door screen").follow(&after)
}

#[track_caller]
fn check(text: &str, edit: impl FnOnce(&mut Menu) -> Result<(), Invalid>, expected: &str) {
    let bytes = edited("GAMES.BBS", text, edit).bytes.unwrap();
    let shown = cp437::decode(&bytes).replace("\r\n", "\n").replace("\x1B[", "§");
    assert_eq!(shown, expected, "\n{shown}");
}

fn add(menu: &mut Menu) -> Result<(), Invalid> {
    menu.add("Darts", ">=10".parse()?).map(drop)
}

fn remove_first(menu: &mut Menu) -> Result<(), Invalid> {
    menu.remove(letter('A'))
}

fn last_to_first(menu: &mut Menu) -> Result<(), Invalid> {
    menu.move_door(letter('D'), letter('A'))
}

#[test]
fn short_titles_and_descriptions_move_with_their_doors() {
    check(
        "A) LORD      Slay it\nB) TW2002    Trade\nC) B.R.E.    Rule\nD) Usurper   Brawl\nQ) Quit\n",
        last_to_first,
        "A) Usurper   Brawl\nB) LORD      Slay it\nC) TW2002    Trade\nD) B.R.E.    Rule\nQ) Quit\n",
    );
    check(
        "│ A │ LORD    │ Slay it │\n│ B │ TW2002  │ Trade   │\n│ C │ BRE     │ Rule    │\n│ D │ Usurper │ Brawl   │\n",
        remove_first,
        "│ A │ TW2002  │ Trade   │\n│ B │ BRE     │ Rule    │\n│ C │ Usurper │ Brawl   │\n",
    );
}

#[test]
fn a_nickname_goes_by_its_letter() {
    check(
        "[A] Slay The Wyrm\n[B] Trade Wars\n[C] Barren Rlms\n[D] Usurper\n",
        last_to_first,
        "[A] Usurper\n[B] Slay The Wyrm\n[C] Trade Wars\n[D] Barren Rlms\n",
    );
}

#[test]
fn doors_stay_under_their_headings() {
    check(
        "FANTASY\n <A> LORD\n <D> Usurper\nSPACE\n <B> TradeWars\n <C> BRE\n",
        last_to_first,
        "FANTASY\n <A> Usurper\n <B> LORD\nSPACE\n <C> TradeWars\n <D> BRE\n",
    );
    check(
        "WARRIORS        TRADERS\n<A> LORD        <C> BRE\n<B> TradeWars   <D> Usurper\n",
        last_to_first,
        "WARRIORS        TRADERS\n<B> LORD        <A> Usurper\n<C> TradeWars   <D> BRE\n",
    );
}

#[test]
fn a_description_on_the_next_row_stays_with_its_door_and_goes_with_it() {
    let screen =
        "(A) LORD\n    Slay it\n(B) TradeWars\n    Trade\n(C) BRE\n    Rule\n(D) Usurper\n    Brawl\n";
    check(screen, remove_first, "(A) TradeWars\n    Trade\n(B) BRE\n    Rule\n(C) Usurper\n    Brawl\n");
    check(screen, add, &format!("{screen}(E) Darts\n"));
}

#[test]
fn a_full_box_gains_a_row_with_its_shadow_and_quit_stays_last() {
    check(
        "┌──────────────────────────┐\n│ A. LORD      D. USURPER  │▒\n│ B. TW2002    G. GOODBYE  │▒\n│ C. BRE       Q. QUIT     │▒\n└──────────────────────────┘▒\n",
        add,
        "┌──────────────────────────┐\n│ A. LORD      E. DARTS    │▒\n│ B. TW2002                │▒\n│ C. BRE       G. GOODBYE  │▒\n│ D. USURPER   Q. QUIT     │▒\n└──────────────────────────┘▒\n",
    );
}

#[test]
fn each_door_keeps_its_own_colour_but_stripes_stay() {
    let screen = |rows: [(u8, &str); 4]| -> String {
        rows.iter()
            .zip('A'..)
            .map(|((colour, title), key)| format!("§0m[{key}] §{colour}m{title}\n"))
            .collect()
    };
    let looks = |text: &[u8]| Canvas::draw(text).unwrap().rows;
    for (before, after) in [([31, 32, 33, 34], [34, 31, 32, 33]), ([31, 32, 31, 32], [31, 32, 31, 32])] {
        let old =
            screen([(before[0], "LORD"), (before[1], "TW2002"), (before[2], "BRE"), (before[3], "Usurper")]);
        let new =
            screen([(after[0], "Usurper"), (after[1], "LORD"), (after[2], "TW2002"), (after[3], "BRE")]);
        assert!(looks(&edited("D.CLR", &old, last_to_first).bytes.unwrap()) == looks(&file(&new)));
    }
}

#[test]
fn prose_and_macros_are_left_alone() {
    let around = |list: &str| {
        format!("\x0CHi @FNAME@! Try (B) TradeWars today.\n\n{list}\nPress (A) for a fight.@PROMPT@")
    };
    check(
        &around("(A) LORD\n(B) TradeWars\n(C) BRE\n(D) Usurper\n"),
        remove_first,
        &around("(A) TradeWars\n(B) BRE\n(C) Usurper\n"),
    );
}

#[test]
fn other_screens_with_letters_are_no_door_screens() {
    for screen in [
        "<M> Messages\n<F> Files\n<B> TradeWars\n<D> Usurper\n<C> Comment\n<Y> Your stats\n<G> Goodbye\n",
        "BULLETINS\nA) LORD\nB) TradeWars 2002\nC) BRE\n",
        "A) LORD Scores\nB) TradeWars Scores\nC) Barren Realms News\n",
        "[L] LORD\n[T] TradeWars\n[B] BRE\n[U] Usurper\n",
        "Ahoy! Try LORD: door A. TradeWars: door B",
        "We have (A) LORD and (B) TradeWars, so come and play.",
        "",
    ] {
        assert!(DoorScreen::read("NEWS.BBS", &file(screen), &menu()).is_none(), "{screen}");
    }
}

#[test]
fn a_screen_for_one_level_follows_access() {
    let screen = "<A> LORD\n<B> TradeWars\n<D> Usurper\n";
    for name in ["DOOR10.BBS", "GAMES.BBS"] {
        let with = |key, rule: &str| edited(name, screen, |menu| menu.set_access(letter(key), rule.parse()?));
        assert_eq!(
            with('C', ">=5").bytes.unwrap(),
            file("<A> LORD\n<B> TradeWars\n<C> Barren Realms Elite\n<D> Usurper\n")
        );
        assert_eq!(with('A', ">=9999").bytes.unwrap(), file("<B> TradeWars\n<D> Usurper\n"));
        assert!(with('C', ">=30").wrong.is_empty());
    }
}

#[test]
fn a_stale_screen_is_mended_by_its_titles() {
    let stale = file("<A> LORD\n<B> Food Fight\n<C> TradeWars\n<D> BRE\n<Q> Quit\n");
    let mended = DoorScreen::read("DOOR20.BBS", &stale, &menu()).unwrap().mend();
    let wrong = [
        "B Food Fight should not be listed",
        "C TradeWars should be B",
        "D BRE should be C",
        "D Usurper is missing",
    ];
    assert_eq!(mended.wrong, wrong);
    assert_eq!(mended.bytes.unwrap(), file("<A> LORD\n<B> TradeWars\n<C> BRE\n<D> Usurper\n<Q> Quit\n"));
}

#[test]
fn what_cannot_be_done_cleanly_is_refused_with_the_entries_named() {
    let taken = edited("D.BBS", "<A> LORD\n<B> TradeWars\n<C> BRE\n<D> Usurper\n<E> Exit\n", add);
    assert_eq!(taken.wrong, ["E Darts is missing"]);
    assert_eq!(taken.bytes.unwrap_err().to_string(), "It uses E for Exit.");
    let beside_art =
        "<A> LORD       ▄\n<B> TradeWars ▄█▄\n<C> BRE      ▄███▄\n<D> Usurper  ▀ █ ▀\n▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀\n";
    assert!(edited("D.BBS", beside_art, add).bytes.unwrap_err().to_string().contains("no room"));
}

#[test]
fn a_long_title_is_shortened_to_its_column() {
    let rename = |menu: &mut Menu| menu.set_title(letter('A'), "Dragon Slayers Of The North");
    let done = edited("D.BBS", "| A - LORD            |\n| B - TradeWars       |\n", rename);
    assert_eq!(done.bytes.unwrap(), file("| A - Dragon Slayers  |\n| B - TradeWars       |\n"));
    assert_eq!(done.remarks.len(), 1);
}

#[test]
fn macros_are_expanded_in_both_spellings() {
    let sent = expand_macros(b"\x0CHi \x04, @SLEVEL@\x10@NOABORT@ a@b.c\r\n\n", |name| name.to_lowercase());
    assert_eq!(sent, b"\x1B[2JHi fname, slevel a@b.c\r\nuploads");
}

#[test]
fn keys_may_touch_their_titles_or_differ_in_style() {
    check("A-LORD\nB-TW2002\nC-BRE\nD-Usurper\n", remove_first, "A-TW2002\nB-BRE\nC-Usurper\n");
    check("<A> LORD\n<B> TW2002\n<C> BRE\n[D] Usurper\n", remove_first, "<A> TW2002\n<B> BRE\n[C] Usurper\n");
}

#[test]
fn quit_in_another_style_is_no_description() {
    check(
        "A) LORD\nB) TW2002\nC) BRE\nD) Usurper      (Q)uit\n",
        last_to_first,
        "A) Usurper\nB) LORD\nC) TW2002\nD) BRE          (Q)uit\n",
    );
}

#[test]
fn a_new_door_goes_below_entries_that_form_no_columns() {
    let screen = "[A] LORD  [B] TradeWars\n[C] BRE  [D] Usurper  [Q] Quit\n";
    check(screen, add, &format!("{screen}         [E] Darts\n"));
}

#[test]
fn a_door_that_may_be_above_the_screens_level_is_mentioned_and_not_added() {
    let add = |menu: &mut Menu| menu.add("Darts", ">=15".parse()?).map(drop);
    let done = edited("GAMES.BBS", "<A> LORD\n<B> TradeWars\n<D> Usurper\n", add);
    assert!(done.wrong.is_empty() && done.remarks[0].contains("cannot tell whether door E, Darts"));
}

#[test]
fn sauce_is_kept_and_told_the_new_size() {
    let with_sauce = |text: &str, rows: u8| {
        let (picture, mut record) = (file(text), [0; 128]);
        record[..7].copy_from_slice(b"SAUCE00");
        (record[90], record[98]) = (picture.len() as u8, rows);
        [&picture[..], b"\x1A", &record].concat()
    };
    let (screen, mut after) = ("A) LORD\nB) TW2002\nC) BRE\nD) Usurper\n", menu());
    add(&mut after).unwrap();
    let done = DoorScreen::read("D.CLR", &with_sauce(screen, 4), &menu()).unwrap().follow(&after);
    assert_eq!(done.bytes.unwrap(), with_sauce(&format!("{screen}E) Darts\n"), 5));
}
