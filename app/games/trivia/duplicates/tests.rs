use super::*;

/// `text|answer|wrong|wrong`
fn question(line: &str) -> Question {
    let mut parts = line.split('|').map(str::to_owned);
    Question { text: parts.next().unwrap(), choices: parts.collect(), right: Some(0), ..Question::default() }
}

#[track_caller]
fn check(expected: Option<Likeness>, pairs: &[(&str, &str)]) {
    for (old, new) in pairs.iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        let found = DuplicateIndex::new(&[question(old)]).find(&question(new));
        assert_eq!(found.map(|found| found.likeness), expected, "{new} after {old}");
    }
}

#[test]
fn a_reworded_question_is_a_duplicate() {
    let old = "What is the largest moon of Saturn?|Titan";
    check(
        Some(Likeness::Duplicate),
        &[
            (old, "WHAT IS THE LARGEST MOON OF SATURN|TITAN."),
            (old, "whats the largest moon of saturn|titan"),
            (old, "What is teh largest moon of Satrun?|Titan"),
            (old, "What is the lrgets moon of Saturn?|Titan"),
            (old, "What is the largestmoon of Sat urn?|Titan"),
            (old, "What is the moon of Saturn?|Titan"),
            (old, "Of Saturn, which is the largest moon?|Titan"),
            (old, "What is the largest moon of Saturn?|Titen"),
            ("Which isn't in the U.S.A.?|Québec", "Which is NOT in the USA|Quebec"),
            ("How many seas are there?|Seven", "How many seas are there?|7"),
            ("Who wrote Emma?|Jane Austen", "Who wrote \"Emma\"?|Austen"),
        ],
    );
}

#[test]
fn the_same_question_with_another_answer_is_a_conflict() {
    check(
        Some(Likeness::Conflict),
        &[
            ("What is the capital of Brazil?|Brasilia", "what's the capital of brazil|Rio"),
            ("What is the capital of Brazil?|Brasilia", "What is captial of Brazil?|Rio"),
            ("What is pi, roughly?|3.14", "What is pi, roughly?|31.4"),
            ("Where does nitrogen boil?|-196", "Where does nitrogen boil?|196"),
            ("Which moon is the largest?|Titan|Io|Rhea", "Which is the largest moon?|Io|Titan|Rhea"),
            ("Where is Graz?|Austria", "Where is Graz?|Australia"),
            ("When did Apollo 11 land?|1969", "When did Apollo 11 land?|1968"),
            ("Which of these is a fish?|Eel|Orca", "Which of these is a fish?|Orca|Eel"),
        ],
    );
}

#[test]
fn questions_that_only_look_alike_are_neither() {
    check(
        None,
        &[
            ("What is the capital of Austria?|Vienna", "What is the capital of Australia?|Canberra"),
            ("What is the capital of Kerman?|Kerman", "What is the capital of Herman?|None"),
            ("What is 15 squared?|225", "What is 1.5 squared?|2.25"),
            ("What is 2 divided by 10?|0.2|5|8|20", "What is 10 divided by 2?|5|0.2|8|20"),
            ("How many gallons are in a pint?|0.125|4|2", "How many pints are in a gallon?|8|4|2"),
            ("In which continent is Iran?|Asia", "In which continent is Iraq?|Asia"),
            ("Who played in the 1986 final?|Argentina", "Who played in the 1990 final?|Argentina"),
            ("Who won in 1968?|Italy", "Who won in 1986?|Italy"),
            ("Which is a planet?|Mars", "Which is NOT a planet?|Pluto"),
            ("Pluto is a planet|False", "Pluto isn't a planet|False"),
            ("Who was the first man on the Moon?|Armstrong", "Who was the last man on the Moon?|Cernan"),
            ("Who lost World War I?|Germany", "Who lost World War II?|Germany"),
            ("Which food has vitamin A?|Carrot", "Which food has vitamin C?|Orange"),
            ("When was Mozart born?|1756", "Where was Mozart born?|Salzburg"),
            ("What is 3+2?|5", "What is 3*2?|6"),
            ("Who made C?|Ritchie", "Who made C++?|Stroustrup"),
            ("Which letter is dot dash?|A", "Which letter is dash dot?|N"),
            ("Which of these is a fish?|Eel|Orca", "Which of these is a fish?|Cod|Seal"),
            ("|", "?|"),
        ],
    );
}

#[test]
fn another_roman_numeral_makes_another_question_though_the_answer_is_the_same() {
    for (old, new) in [("I", "II"), ("XL", "XLI"), ("IX", "XI"), ("1", "II")] {
        let [old, new] =
            [old, new].map(|game| question(&format!("Which team won Super Bowl {game}?|Packers")));
        let bank = [old];
        let index = DuplicateIndex::new(&bank);
        assert_eq!(index.find(&new).or(index.find_similar(&new, 1)), None, "{}", new.text);
    }
}

#[test]
fn inside_a_bank_the_later_question_repeats_the_earlier_and_a_duplicate_outranks_a_conflict() {
    let bank =
        ["Red planet?|Venus", "Red planet?|Mars", "Ringed planet?|Saturn", "red planet|MARS"].map(question);
    let index = DuplicateIndex::new(&bank);
    let found: Vec<_> =
        (0..5).map(|at| index.find_earlier(at).map(|found| (found.index, found.likeness))).collect();
    assert_eq!(found, [None, Some((0, Likeness::Conflict)), None, Some((1, Likeness::Duplicate)), None]);
}

#[test]
fn a_repeat_is_found_among_thousands_made_from_one_pattern() {
    let bank: Vec<_> =
        (0..9000).map(|number| question(&format!("Is door {number} open today?|Yes"))).collect();
    let found = DuplicateIndex::new(&bank).find(&question("is dor 8321 open|yes"));
    assert_eq!(found, Some(Match { index: 8321, likeness: Likeness::Duplicate }));
}
