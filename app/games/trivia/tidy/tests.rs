use proptest::prelude::*;

use super::*;

/// `text|answer|wrong`
fn question(line: &str) -> Question {
    let mut parts = line.split('|').map(str::to_owned);
    Question { text: parts.next().unwrap(), choices: parts.collect(), right: Some(0), ..Question::default() }
}

fn bank() -> Spellings {
    let lines =
        ["Who played Dr. McCoy in Star Trek?|DeForest Kelley", "Which star is nearest to Texas?|The Sun"];
    Spellings::learn(lines.map(question).into_iter())
}

#[test]
fn capitals_spacing_and_the_question_mark_are_mended() {
    for (typed, expected) in [
        (
            "WHO IS MCCOY'S BOSS IN STAR TREK???|JAMES T. KIRK",
            "Who is McCoy's boss in Star Trek?|James T. Kirk",
        ),
        ("which star did JFK see , in texas ?|sirius", "Which star did JFK see, in texas?|sirius"),
        (
            "which star did jfk see in texas|deforest kelley",
            "Which star did JFK see in Texas?|DeForest Kelley",
        ),
        ("WHO WON WORLD WAR II IN THE 1940S|THE USA", "Who won world war II in the 1940s?|The USA"),
        ("IS AN OKAPI THE LIGHTEST MAMMAL|NO", "Is an okapi the lightest mammal?|No"),
        ("Which Berries Are Used To Make Gin|Juniper", "Which Berries are used to make Gin?|Juniper"),
        ("Who  sang\x08g Waterloo,first|ABBA", "Who sang Waterloo, first?|ABBA"),
    ] {
        assert_eq!(tidied(&question(typed), &bank()), question(expected));
    }
}

#[test]
fn a_word_that_may_be_a_name_is_pointed_out() {
    let typed = question("WHO DIDN'T LIKE OPHELIA'S KNITTING IN HAMLET|LAERTES");
    assert_eq!(tidied(&typed, &bank()), question("Who didn't like ophelia's knitting in hamlet?|Laertes"));
    assert!(doubt(&typed, &bank()).unwrap().ends_with(": OPHELIA, KNITTING, HAMLET."));
    assert_eq!(doubt(&question("WHICH STAR IS NEAREST TO TEXAS|THE SUN"), &bank()), None);
}

#[test]
fn what_is_tidy_stays() {
    for line in [
        "Pluto is a planet|False",
        "Who said \"Ask what you can do for your country.\"|Kennedy",
        "What flies at night (it is no bird.)|Bat",
        "When water boils it turns to|steam",
        "iPods came out in which year?|2001",
        "What is 1,000 in hex?|3E8|3e9",
        "Name the man who wrote \"Emma\".|NOBODY",
    ] {
        assert_eq!(tidied(&question(line), &bank()), question(line));
    }
}

proptest! {
    #[test]
    fn tidying_changes_no_letter_or_digit(text in "[a-dA-DéÉß1 ,.?'\"*]{0,30}") {
        let letters = |text: &str| text.to_uppercase().replace(|sign: char| !sign.is_alphanumeric(), "");
        let after = tidied(&question(&format!("{text}|{text}")), &bank());
        prop_assert_eq!((letters(&after.text), letters(after.answer())), (letters(&text), letters(&text)));
    }
}
