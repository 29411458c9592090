use proptest::prelude::*;

use super::*;

/// Each question as `line category|text|answer|wrong,wrong|author`, then each problem as `line message`.
#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &[&str]) {
    let bank = Bank::parse(file.as_ref(), Encoding::default()).unwrap();
    let entries = bank.entries.iter().map(|BankEntry { line, category, question, .. }| {
        let wrong = question.wrong().collect::<Vec<_>>().join(",");
        let all =
            format!("{line} {category}|{}|{}|{wrong}|{}", question.text, question.answer(), question.author);
        all.trim_end_matches('|').to_owned()
    });
    let problems =
        bank.problems.iter().map(|problem| format!("{} {}", problem.line.unwrap(), problem.message));
    assert_eq!(entries.chain(problems).collect::<Vec<_>>(), expected);
}

fn refusal(file: &[u8]) -> String {
    Bank::parse(file, Encoding::default()).unwrap_err().to_string()
}

#[test]
fn open_trivia_db_has_its_entities_decoded() {
    check(
        r#"{"response_code":0,"results":[{"category":"Art &amp; Craft","question":"Who&#039;s &quot;he&quot;?",
            "correct_answer":"Ren&eacute;","incorrect_answers":["Al",7]}]}"#,
        &["1 Art & Craft|Who's \"he\"?|René|Al,7"],
    );
}

#[test]
fn a_tables_only_choice_column_is_kept_beside_its_answer() {
    check("Question,Answer,Option 1\nIs Mars red?,Yes,No\n", &["2 |Is Mars red?|Yes|No"]);
}

#[test]
fn a_heading_below_an_unanswered_question_is_neither_its_text_nor_its_answer() {
    let read = |file: &str| {
        let bank = Bank::parse(file.as_bytes(), Encoding::default()).unwrap();
        let entries = bank.entries.iter().map(|it| format!("{} {}", it.question.text, it.question.answer()));
        (entries.collect::<Vec<_>>(), bank.problems.iter().filter_map(|it| it.line).min())
    };
    let (entries, reported) = read("Q: Red?\nA: Mars\nQ: Blue?\nA:\n\nSPORTS\n\nQ: Par?\nA: Golf\n");
    assert_eq!((entries.join(", "), reported), ("Red? Mars, Par? Golf".to_owned(), Some(3)));
    let (entries, reported) = read("Q: Red?\n\nSPORTS\n\nA: Mars\nQ: Par?\nA: Golf\n");
    assert_eq!((entries.join(", "), reported), ("Red? Mars, Par? Golf".to_owned(), Some(3)));
    let (entries, reported) = read("Q: Red?\nA:\n\nMars\n\nQ: Par?\nA:\n\nGolf\n");
    assert_eq!((entries.join(", "), reported), ("Red? Mars, Par? Golf".to_owned(), None));
}

#[test]
fn a_broken_json_question_loses_no_other() {
    check(
        "[\n{\"question\":\"A?\",\"answer\":\"a\"},\n{\"question\":\"B?\" \"answer\":\"b\"},\n\
         {\"question\":\"C?\",\"answer\":true},\n{\"question\":\"D",
        &[
            "2 |A?|a",
            "4 |C?|True",
            "3 This question is not valid JSON: expected `,` or `}`.",
            "5 This question is not valid JSON: EOF while parsing a string.",
        ],
    );
}

#[test]
fn an_open_trivia_qa_question_may_run_over_lines() {
    check(
        "\n#Q One\r\nA second line\n^ b\nA a\nB b\n\n#Q Two\n^ z\nA a\n\n#Q Three\n\n#Q Four\n^ x\r",
        &[
            "2 |One A second line|b|a",
            "14 |Four|x",
            "8 The answer after ^ is none of the choices.",
            "12 The question has no answer.",
        ],
    );
}

#[test]
fn good_time_trivia_takes_its_category_and_first_answer_from_metadata() {
    check(
        "-- QA metadata begin\n{\"category_name\": \"Modems\"}\n-- QA metadata end\n\nFast?\n\
         -- Answer metadata begin\n{\n\"answers\": [\"V.34\", \"V34\"]\n}\n-- Answer metadata end\n10\n\nBits?\n8\n5\n",
        &["5 Modems|Fast?|V.34", "13 Modems|Bits?|8"],
    );
}

#[test]
fn a_qa_question_with_a_line_too_few_or_many_shifts_no_other() {
    let fault = "Three lines are expected here: a question, its answer and its points.";
    check(
        "One?\na\n\nTwo?\n2\n10\n\nThree,\nin two lines?\nc\n10\nFour?\nd\n10\n",
        &["4 |Two?|2", "12 |Four?|d", &format!("1 {fault}"), &format!("8 {fault}")],
    );
}

#[test]
fn mox_quizz_keeps_the_part_of_an_answer_that_counts() {
    check(
        "# Question: not this\nCategory: Sea\nQuestion: Largest?\nAnswer: The #Pacific# Ocean\nTip: P\nAuthor: Kelp\n\n\
         Question: Keys?\nAnswer: C# and F#\nCatgory: Music\n\nQuestion: Lost?\n",
        &["3 Sea|Largest?|Pacific||Kelp", "8 Music|Keys?|C# and F#", "12 The question has no answer."],
    );
}

#[test]
fn an_irc_line_splits_where_the_question_ends() {
    check(
        "Sums: What is 2*3?*6*six\nWho said: hello*Al\nno separator\nTV: Korean war comedy*M*A*S*H\n",
        &[
            "1 Sums|What is 2*3?|6",
            "2 |Who said: hello|Al",
            "4 TV|Korean war comedy|M*A*S*H",
            "3 The line has no * between a question and its answer.",
        ],
    );
    check("Sea:\u{A0}Largest?*Pacific\0", &["1 Sea|Largest?|Pacific"]);
    check("the world`s top`Everest`Mt Everest", &["1 |the world`s top|Everest"]);
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    for table in [
        "\n\nCategory,Question,Answer,Wrong 1,Wrong 2\nSea,\"Big, wet?\",Pacific,Red,Dead\n,,,,\n",
        "sep=;\r\n\r\nINCORRECT_ANSWER_2;Incorrect answer 1;Correct Answer;Question Text;Topic;\r\nDead;Red;Pacific;Big, wet?;Sea;",
        "My quiz\r\rid\tcategory\tquestion\tA\tB\tC\tanswer\r1\tSea\tBig, wet?\tRed\tPacific\tDead\tb\r",
        "Quiz,,\n,,\nsubject, q, option 1, option 2, option 3, correct\nSea, \"Big,\nwet?\", Red, Dead, Pacific, 3\n",
        "\n\ncategory,question,answer,incorrect_answers\nSea,\"Big, wet?\",Pacific,\"['Red', 'Dead']\"",
        "\n\ncategory|question|answer|choice a|choice b\nSea|Big, wet?|Pacific|Red|Dead",
    ] {
        check(table, &["4 Sea|Big, wet?|Pacific|Red,Dead"]);
        let utf16: Vec<_> = format!("\u{FEFF}{table}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        check(utf16, &["4 Sea|Big, wet?|Pacific|Red,Dead"]);
    }
}

#[test]
fn the_other_rows_tell_whether_a_number_is_a_choice_or_its_place() {
    check("question,a,b,answer\n1+1?,2,1,1\nSky?,red,blue,2", &["2 |1+1?|2|1", "3 |Sky?|blue|red"]);
    check("question,a,b,answer\n0+1?,2,1,1\nSky?,red,blue,blue", &["2 |0+1?|1|2", "3 |Sky?|blue|red"]);
}

#[test]
fn a_bad_row_is_reported_and_the_rest_come_in() {
    check(
        "Q,A\n\"Open,a\n\"Jaws\" is by?,Spielberg\nOne, two?,b\n\"Fine, yes?\",c\n",
        &[
            "3 |\"Jaws\" is by?|Spielberg",
            "5 |Fine, yes?|c",
            "2 A quote opens a cell and is never closed.",
            "4 The row has more cells than the header. Put quotes round a text that holds the separator.",
        ],
    );
}

fn parsed(file: &str) -> Bank {
    Bank::parse(file.as_bytes(), Encoding::default()).unwrap()
}

#[test]
fn numbers_in_a_header_may_be_spelled_and_every_column_that_is_not_used_is_named() {
    let file =
        "id,question,right_answer,wrong_two,Wrong One,level,question,,\n7,Hot?,Sun,Io,Mars,easy,x,stray,\n";
    check(file, &["2 |Hot?|Sun|Mars,Io"]);
    check("question,answer,second_wrong,first wrong answer\nHot?,Sun,Io,Mars\n", &["2 |Hot?|Sun|Mars,Io"]);
    assert_eq!(parsed(file).unused, ["id", "level", "question", "column 8"]);
    assert_eq!(parsed(r#"[{"question":"Hot?","answer":"Sun","level":2,"flags":[]}]"#).unused, ["level"]);
}

#[test]
fn a_row_whose_cells_have_slipped_is_reported_and_not_read() {
    let good = "Sea,Which sea is saltiest?,Dead,Red,easy\nSea,Which ocean is widest?,Pacific,Arctic,easy\n";
    for slipped in [
        "Which fish has no jaw?,Lamprey,Cod,easy,",
        "Name the fish that has no jaw,Lamprey,Cod,hard,",
        "Sea,Which fish has no jaw?,Cod,easy,",
        "Sea,Which fish has no jaw?,Cod,hard",
        "Sea,Of all fish, which is jawless?,Lamprey,Cod",
        ",Sea,Which fish has no jaw?,Lamprey,Cod",
    ] {
        let bank = parsed(&format!("category,question,answer,wrong,level\n{good}{slipped}\n"));
        assert_eq!((bank.entries.len(), bank.problems.len()), (2, 1), "{slipped}");
        assert!(bank.problems[0].message.contains("slipped") && bank.problems[0].line == Some(4));
    }
    let sound =
        "Film,Name the film with a framed cartoon,Who Framed Roger Rabbit?,Tron,\nSea,Is ice wet?,No,Yes";
    assert_eq!(parsed(&format!("category,question,answer,wrong,level\n{good}{sound}")).entries.len(), 4);
}

#[test]
fn a_table_without_a_known_header_is_read_where_its_contents_leave_no_doubt() {
    check("What is 2*3?,6\n\"Red, or blue?\",Red\n", &["1 |What is 2*3?|6", "2 |Red, or blue?|Red"]);
    check("Frage;Antwort\nWer sang, wer nicht?;Udo\n", &["2 |Wer sang, wer nicht?|Udo"]);
    check("Sky\tHot?\tIo\tSun\tB\nSky\tRed?\tMars\tIo\tA", &["1 Sky|Hot?|Sun|Io", "2 Sky|Red?|Mars|Io"]);
}

#[test]
fn any_other_table_is_read_only_through_the_columns_that_are_given() {
    use ColumnRole::{Answer, Question, Wrong};
    let file = "Hot?,Io,Mars,Sun\nRed?,Io,Sun,Mars\n";
    assert!(parsed(file).entries.is_empty() && parsed(file).sheet.unwrap().is_guess);
    assert!(parsed("Sky,Which is hot?\nSea,Which is deep?\n").entries.is_empty());
    let through = |roles| {
        Bank::parse_with(file.as_bytes(), Encoding::default(), Some(&Columns { roles, has_header: None }))
    };
    let bank = through(vec![Question, ColumnRole::Unused, Wrong, Answer]).unwrap();
    assert_eq!((bank.entries[1].question.answer(), bank.unused), ("Mars", vec!["column 2".to_owned()]));
    assert!(through(vec![Question, Wrong]).unwrap_err().to_string().contains("must be the right answer"));
}

#[test]
fn a_title_of_several_cells_is_not_taken_for_a_header_with_unknown_names() {
    for title in ["Pub night, March,,", "Pub night, the first of March,,", "Quiz,by Kelp,,\nRound,1,"] {
        let bank = parsed(&format!("{title}\nNo,Poser,Reply,Notes\n1,Hot?,Sun,easy\n2,Red?,Mars,\n"));
        let answers: Vec<_> = bank.entries.iter().map(|entry| entry.question.answer()).collect();
        assert_eq!(answers, ["Sun", "Mars"], "{title}");
        assert_eq!(bank.unused, ["No", "Notes"]);
    }
    check("Poser,Reply\nLargest planet,Jupiter\nHot?,Sun\n", &["2 |Largest planet|Jupiter", "3 |Hot?|Sun"]);
}

/// The answers that were read, and the lines that were reported.
fn answers_and_reports(file: &str) -> (String, Vec<usize>) {
    let bank = parsed(file);
    let answers: Vec<_> = bank.entries.iter().map(|entry| entry.question.answer()).collect();
    (answers.join(" "), bank.problems.iter().filter_map(|problem| problem.line).collect())
}

#[test]
fn what_stands_among_the_questions_and_is_none_is_reported() {
    for (file, reported) in [
        ("Question,Answer\nHot?,Sun\nRed?,Mars\nTotal,2", &[4][..]),
        ("Hot?,Sun\nRed?,Mars\n\nCompiled by,Kelp\nPage,1", &[4, 5]),
        ("Question,Answer,Wrong\nHot?,Sun,Io\nSubtotal:,1,1\nRed?,Mars,Io", &[3]),
        ("Question,Answer\nHot star,Sun\nTotal Recall planet,Mars", &[]),
        ("Question,Answer\nHot star,Sun\nRed?,Mars", &[]),
        ("Pub evening,March\nPoser,Reply\nHot?,Sun\nRed?,Mars", &[1]),
        ("Quiz,March\nLa pregunta,La respuesta\nHot?,Sun\nRed?,Mars", &[1]),
        ("Questions, answers\nAnswer,Question\nSun,Hot?\nMars,Red?", &[]),
        ("# Stars\nQ: Hot?\nA: Sun\nplanets\nQ: Red?\nA: Mars", &[1, 4]),
        ("  Q: Hot?\n  A: Sun\n  Planets\n  Q: Red?\n  A: Mars", &[3]),
        ("Q: Hot?\nA: Sun\nA: Sol\n\nMoons\nA: Io\nQ: Red?\nA: Mars", &[3, 5, 6]),
        ("Q: Hot? A: Sun\nA: Sol\nQ: Red? A: Mars", &[2]),
        ("- Q: Hot?\n  A: Sun\n- Q: Big?\n  A: Io\n  A: Rhea\n- Q: Red?\n  A: Mars", &[3]),
    ] {
        assert_eq!(answers_and_reports(file), ("Sun Mars".to_owned(), reported.to_vec()), "{file}");
    }
}

#[test]
fn proposed_columns_follow_those_names_that_are_known() {
    use ColumnRole::{Answer, Question, Unused, Wrong};
    for header in ["Poser,Decoy A,Good one,Decoy B,Comments", "Poser,This,Answer,That,Level"] {
        let sheet = parsed(&format!("{header}\nHot?,Io,Sun,Mars,easy\nRed?,Io,Mars,Sun,\n")).sheet.unwrap();
        assert_eq!((sheet.roles, sheet.is_guess), (vec![Question, Wrong, Answer, Wrong, Unused], true));
    }
}

#[test]
fn a_yaml_text_that_a_number_sign_cuts_short_is_reported() {
    let cut = "YAML ends a text at a #, and takes the rest for a comment. Put quotes round the text.";
    check(
        "- question: Which café is #1?\n  answer: Rex\n- question: What does # mean?\n  answer: Sharp\n\
         - question: \"Who is #2?\"\n  answer: Io # checked\n",
        &["5 |Who is #2?|Io", &format!("1 {cut}"), &format!("3 {cut}")],
    );
    for record in [
        "question: The # key\n  answer: Hash",
        "question: Press # for\n  answer: x",
        "q: Key?\n  a: The\t# key",
    ] {
        check(format!("- {record}\n"), &[&format!("1 {cut}")]);
    }
    let commented = parsed("- question: Key? # easy\n  answer: Shift # 3\n  author: Kelp  # by mail\n");
    assert_eq!((commented.entries.len(), commented.unused), (1, vec!["“# 3” on line 2".to_owned()]));
    check("Which song?:\n- Mambo #5\nHot?:\n- Sun\n", &["3 |Hot?|Sun", &format!("1 {cut}")]);
}

#[test]
fn q_and_a_lines_are_read_in_their_usual_spellings() {
    for (question, answer) in [
        ("Q: ", "\nA: "),
        ("q:", "\na:"),
        ("Q. ", "\nA. "),
        ("Q1) ", "\nA1) "),
        ("Q1 ", "\nA1 "),
        ("1. Q: ", "\n   A: "),
        ("Q - ", "\nA - "),
        ("Question 1: ", "\nAnswer 1: "),
        ("**Q:** ", "\n**A:** "),
        ("1. ", "\nAns: "),
        ("Q: ", " A: "),
        ("", "\nAnswer: "),
        ("Q: ", "\n\nA:\n"),
        ("- Q: ", "\n  A: "),
        ("Question: ", "\nCorrect answer: "),
    ] {
        let bank =
            parsed(&format!("{question}How cold: very?{answer}-40\n{question}Who sang it?{answer}A-ha\n"));
        let read: Vec<_> = bank
            .entries
            .iter()
            .map(|entry| (entry.question.text.as_str(), entry.question.answer()))
            .collect();
        assert_eq!(read, [("How cold: very?", "-40"), ("Who sang it?", "A-ha")], "{question} {answer}");
        assert_eq!(bank.problems, []);
    }
    check(
        "My quiz\nCategory: Sky\n\nQ: Which is\n   hot?\nA) Io\nB) Sun\nAnswer: B\n\nQ: Red?\nA: Mars\nB: Io\n\nQ: Blue?\nA: The planet\n  of ours\n",
        &[
            "4 Sky|Which is hot?|Sun|Io",
            "14 Sky|Blue?|The planet of ours",
            "1 The line has no label such as Question: or Answer:, and is left out.",
            "10 No line says which choice is right. Add one such as Answer: B.",
        ],
    );
}

#[test]
fn a_numbered_question_may_have_paragraphs_and_its_choices_in_either_place() {
    check(
        "1.\nWho said:\n\nEureka\n\na. Zeno\nb. Archimedes\n\n* B - Archimedes - in his bath\n\n2. Hot?\nAnswer: Sun\nOptions: Io, Sun\n",
        &["1 |Who said: Eureka|Archimedes|Zeno", "11 |Hot?|Sun|Io"],
    );
}

#[test]
fn a_yaml_list_gives_each_question_its_first_answer_and_accepts_the_others() {
    let file = "AUTHOR: Kelp\nWhich agent?:\n- 007\n- Bond\n\"Is 1.10: more?\": [no]\nLost?:\n";
    check(file, &["2 |Which agent?|007", "5 |Is 1.10: more?|no", "6 The question has no answer."]);
    assert_eq!(parsed(file).entries[0].question.second_answers, ["Bond"]);
    assert_eq!(parsed(file).unused, ["AUTHOR"]);
    check(
        "Sky:\n  - question: Hot?\n    answers: [Io, Sun]\n    correct: 1\n  - question: Red?\n    options: [Mars, Io]\n    answer: 0\n",
        &["2 Sky|Hot?|Sun|Io", "5 Sky|Red?|Mars|Io"],
    );
}

#[test]
fn a_line_in_another_encoding_is_reported_with_the_remedy() {
    let file = b"#Q Drink?\n^ tea\nA tea\nB caf\x82\n#Q Next?\n^ yes\n";
    let remedy = "4 The line is not UTF-8. Pick the file's encoding, such as windows-1252 or cp437.";
    check(file, &["5 |Next?|yes", remedy]);
    let bank = Bank::parse(file, "CP437".parse().unwrap()).unwrap();
    assert_eq!(bank.entries[0].question.choices, ["tea", "café"]);
}

#[test]
fn what_is_no_bank_is_refused_with_the_cause() {
    assert_eq!(refusal(b" \r\n"), "The file is empty.");
    assert!(refusal(b"PK\x03\x04...").contains("Save it as CSV"));
    assert!(refusal(b"Just a note\nto myself\n").contains("No questions were recognised"));
    assert!(refusal(b"Big?:\n- Pacific\n\"Open?:\n- x\n").contains("is not valid YAML"));
    assert!(refusal(b"\x01\x02a*b\x03\x04").contains("No questions were recognised"));
    assert!(refusal(&vec![b'x'; Bank::MAX_BYTES + 1]).contains("64 MB"));
}

#[test]
fn the_answer_is_not_always_the_first_choice() {
    let rows: String = (0..40).map(|number| format!("Number {number}?,a,b,c,d\n")).collect();
    let bank =
        Bank::parse(format!("question,answer,wrong1,wrong2,wrong3\n{rows}").as_bytes(), Encoding::default());
    let entries = bank.unwrap().entries;
    assert!((0..4).all(|place| entries.iter().any(|entry| entry.question.right == Some(place))));
}

#[test]
fn characters_that_dos_lacks_get_their_nearest_spelling() {
    assert_eq!(dos_spelling("“Łódź” – café… 5 μm\u{AD}"), "\"Lódz\" - café... 5 µm");
}

fn question(text: &str, choices: &[&str], right: usize) -> Question {
    let choices = choices.iter().map(|choice| (*choice).to_owned()).collect();
    Question { text: text.to_owned(), choices, right: Some(right), ..Question::default() }
}

#[test]
fn exported_cells_stay_text_in_a_spreadsheet() {
    for risky in ["=1+1", "+1", "-x", "@A1", "007", "1/2", "March 4", "1e5", "5%", "3:30 PM", "True", "'=1"] {
        let file = Export::Csv.write(&[(0, "", &question("Apollo 11?", &[risky], 0))]);
        assert!(file.contains(&format!("\"Apollo 11?\",\"'{risky}\"")), "{file}");
    }
}

#[test]
fn a_qa_export_reads_back() {
    let (bits, dashes) = (question("Bits?", &["7", "8"], 1), question("1984", &["-- x"], 0));
    check(
        Export::Qa.write(&[(0, "Modems", &bits), (0, "Modems", &dashes)]),
        &["5 Modems|Bits?|8", "9 Modems|1984|-- x"],
    );
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn csv_and_json_import_back_unchanged(
        texts in prop::collection::vec("([a-c0-9é=+@'\",;|#{\\[*-]|&amp;|&LT;|x  y){1,6}", 4..8),
        right in 0..2_usize,
    ) {
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let original = Question { author: texts[1].to_owned(), ..question(texts[0], &texts[2..], right) };
        let back = |to: Export| {
            Bank::parse(to.write(&[(0, texts[1], &original)]).as_bytes(), Encoding::default()).unwrap().entries.remove(0)
        };
        let (csv, json) = (back(Export::Csv), back(Export::Json));
        prop_assert_eq!((csv.category.as_str(), &csv.question), (texts[1], &original));
        prop_assert_eq!(Export::Json.write(&[(0, &json.category, &json.question)]), Export::Json.write(&[(0, texts[1], &original)]));
    }

    #[test]
    fn a_row_with_an_id_that_nobody_edited_corrects_nothing(
        texts in prop::collection::vec("[a-c]([a-c0-9é=+@'\",;|#\u{A0}\t\x07]|&amp;|x  y){0,5}", 6),
        (right, blank) in (0..4_usize, 0..6_usize),
    ) {
        let mut texts: Vec<_> = texts.iter().map(String::as_str).collect();
        if blank != right && blank < 3 {
            texts[2 + blank] = "";
        }
        let stored = Question { author: texts[1].to_owned(), ..question(texts[0], &texts[2..], right) };
        let file = Export::CsvWithIds.write(&[(41, "Art", &stored)]);
        let entry = Bank::parse(file.as_bytes(), Encoding::default()).unwrap().entries.remove(0);
        let correction = entry.correction.unwrap();
        prop_assert_eq!((correction.place, correction.fingerprint), (41, Fingerprint::of(&stored)));
        prop_assert_eq!(correction.apply(&stored, &entry.question), stored);
    }

    #[test]
    fn whatever_is_read_has_a_question_an_answer_and_a_dos_spelling(
        file in "(q,a\n|Q: |\nA\\) |:\n- |\\?|\\[\\{|#Q |\n\\^ |Question:|\nAnswer:|-- Answer metadata begin|\"answer\":|[\n\r*`\",:}1é]|\\PC){0,30}",
    ) {
        for entry in Bank::parse(file.as_bytes(), Encoding::default()).into_iter().flat_map(|bank| bank.entries) {
            prop_assert!(!entry.question.text.is_empty() && !entry.question.answer().is_empty());
            prop_assert!(crate::dos::cp437::encode(&dos_spelling(&entry.question.text)).is_ok());
        }
    }
}
