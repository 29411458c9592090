use doorwright_formats::Category;
use doorwright_formats::trivia::banks::{Bank, Encoding};

use super::*;
use crate::board::{Board, BoardPath, Refusal};
use crate::games::trivia::duplicates::Progress;
use crate::games::trivia::questions::writable;
use crate::games::trivia::uploads::tests::board;

const SOURCE: &str = "category,question,answer,wrong 1,wrong 2
Space,Red planet,Mars,Io
space,Red planet?,Io,Mars
Space,“Ringed” planet?,Saturn,Io
Space,ringed planet,Saturn,Io
Space,Which of the planets is the hottest of them all?,Venus,Io
Space,Largest planet?,Jupiter,Io,Mars
Space,Nearest star?,Sun
Cooking,Spice from a crocus?,Saffron,Mace
";

fn plan(edit: impl FnOnce(&mut Choices), progress: Progress) -> Result<(Board, Plan), Refusal> {
    let (board, root) = (board(30, &["1|Red planet?|Mars|Venus"], &[]), BoardPath::root());
    let source = Bank::parse(SOURCE.as_bytes(), Encoding::default())?;
    let mut choices = Choices::by_name(&source, &board.category_names(&root).unwrap());
    edit(&mut choices);
    Plan::new(&board, &root, &source, &choices, progress).map(|plan| (board, plan))
}

#[test]
fn each_question_is_added_whole_or_passed_over_with_the_reason() {
    let (board, plan) = plan(|_| {}, &|_, _| true).unwrap();
    assert_eq!(
        plan.rows.iter().map(|row| row.reason().unwrap_or_default()).collect::<Vec<_>>(),
        [
            "It is a duplicate of question 1 of the bank: Red planet?",
            "It is in conflict with question 1 of the bank, which asks the same but has the answer Mars: Red planet?",
            "",
            "It is a duplicate of line 4 of the file: \"Ringed\" planet?",
            "It does not fit. The question has 48 characters, and this file has room for 30.",
            "It does not fit. It has 3 choices, and this file has room for 2.",
            "It does not fit. This file offers 2 choices, so the question needs a wrong answer too.",
            "Its category is not mapped to one of the board's.",
        ]
    );
    assert_eq!(plan.rows[2].respelled, [("“Ringed” planet?".to_owned(), "\"Ringed\" planet?".to_owned())]);
    let after = board.with(&plan.change(&board, &BoardPath::root()).unwrap()).unwrap();
    let texts: Vec<_> = writable(&after, &BoardPath::new("BSDATA.DAT"))
        .unwrap()
        .questions()
        .map(|question| question.text)
        .collect();
    assert_eq!(texts, ["Red planet?", "\"Ringed\" planet?"]);
}

#[test]
fn the_sysop_can_map_a_category_and_overrule_a_repeat() {
    let choose = |choices: &mut Choices| {
        choices.categories.insert("Cooking".to_owned(), Category::new(9).unwrap());
        choices.added_anyway.insert(0);
    };
    let (board, plan) = plan(choose, &|_, _| true).unwrap();
    assert_eq!(plan.added().map(|(row, _)| row.line).collect::<Vec<_>>(), [2, 4, 9]);
    assert!(
        plan.change(&board, &BoardPath::root()).unwrap().warnings()[0].contains("Category 9 has no name")
    );
}

#[test]
fn planning_stops_when_cancelled() {
    assert!(plan(|_| {}, &|done, _| done < 2).is_err());
}
