use proptest::prelude::*;

use super::*;

/// `title: topic [question = answer | answer] ...`, with each answer on one line.
fn outline(text: &str) -> String {
    let hints = Hints::from_walkthrough(text.as_bytes(), Encoding::default()).unwrap();
    let question =
        |question: &HintQuestion| format!(" [{} = {}]", question.text, question.answers.join(" | "));
    let topic = |topic: &Topic| {
        format!(" {}{}", topic.title, topic.questions.iter().map(question).collect::<String>())
    };
    format!("{}:{}", hints.title, hints.topics.iter().map(topic).collect::<String>()).replace('\n', " ")
}

#[test]
fn plain_text_gives_topics_questions_and_answers_without_their_marks() {
    let text = "GANNET ROCK SOLVED\nby Kit\n\nThe Jetty\n---------\n\nHow do I pass the gull?\nIt is hungry.\n\
        Did you bring lunch?\n\nQ: Where is the oar\nA: Under the boat.\n\nTHE TOWER\n\nWhat opens the door?\n\
        1. A key.\n2) The brass key, which hangs\n   in the shed.\n\n== The Lamp ==\n\
        Climb the stairs to the very top and wait there until the keeper has\ngone to sleep in his chair by the \
        window, with the cat on his knees.\nThen light it.\n";
    let expected = "GANNET ROCK SOLVED: The Jetty [How do I pass the gull? = It is hungry. | Did you bring lunch?] \
        [Where is the oar = Under the boat.] THE TOWER [What opens the door? = A key. | The brass key, which hangs \
        in the shed.] The Lamp [What do I do here? = Climb the stairs to the very top and wait there until the \
        keeper has gone to sleep in his chair by the window, with the cat on his knees. Then light it.]";
    for line_end in ["\n", "\r\n", "\r", "  \n"] {
        assert_eq!(outline(&text.replace('\n', line_end)), expected);
    }
}

#[test]
fn markdown_gives_the_same_and_keeps_its_maps() {
    let text = "# Gannet\nA short game.\n\n## Jetty\n### The gull\n* **Feed** it `BREAD`.\n* See [the map](x.png).\n\n\
        **How do I leave?**\n\nROW\n\n## Cave\n### Which way?\n```\nA--B\n```\n";
    let expected = "Gannet: Jetty [The gull = Feed it BREAD. | See the map.] [How do I leave? = ROW] Cave [Which way? = A--B]";
    assert_eq!(outline(text), expected);
}

#[test]
fn numbered_questions_may_have_lists_of_their_own() {
    let text = "1. How do I see?\n   a. Is it dark?\n   b. Find a lamp.\n2. How do I swim?\n   a. You can’t.";
    assert_eq!(
        outline(text),
        ": General [How do I see? = Is it dark? | Find a lamp.] [How do I swim? = You can't.]"
    );
}

#[test]
fn pasted_answers_join_wrapped_lines_and_lose_their_bullets() {
    let pasted =
        "- Go to the far end of the jetty, and look under the\r\n  boat.\r\n- Row.\r\ngo north\r\ntake lamp";
    assert_eq!(
        answers(pasted),
        ["Go to the far end of the jetty, and look under the boat.", "Row.", "go north", "take lamp"]
    );
}

#[test]
fn another_encoding_is_named_with_its_line() {
    let bytes = b"Why?\nThe caf\x82.";
    assert!(
        Hints::from_walkthrough(bytes, Encoding::default())
            .unwrap_err()
            .to_string()
            .starts_with("Line 2 is not")
    );
    let hints = Hints::from_walkthrough(bytes, "cp437".parse().unwrap()).unwrap();
    assert_eq!(hints.topics[0].questions[0].answers, ["The café."]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_is_refused_or_becomes_a_source_that_reads_back(
        text in "(# |- |1\\. |Q: |A: |\\*\\*|```|---|é|“|\\[|\\]\\(|\\)|  |\t|Word |WORD|\\?|\\.|\n|\n\n){0,40}",
    ) {
        if let Ok(hints) = Hints::from_walkthrough(text.as_bytes(), Encoding::default()) {
            prop_assert_eq!(hints.to_source().unwrap().count(None), hints.topics.len());
        }
    }
}

#[test]
fn a_list_of_contents_is_no_topic() {
    let body = "1. The Jetty\nFeed the gull.\n\n2. The Tower\nClimb it.\n\n3. The Lamp\nLight it.\n";
    let expected = "Rock Guide: 1. The Jetty [What do I do here? = Feed the gull.] 2. The Tower [What do I do here? = \
        Climb it.] 3. The Lamp [What do I do here? = Light it.]";
    for contents in [
        "INDEX\n 1. The Jetty\n 2. The Tower\n 3. The Lamp",
        "Table of Contents\n=================\n\nTHE JETTY ..... 1\n\nTHE TOWER ..... 2\n\nTHE LAMP ...... 4",
        "Contents:\n- [The Jetty](#a)\n- [The Tower](#b)\n- [The Lamp](#c)",
        "I) The Jetty\nII) The Tower\nIII) The Lamp",
    ] {
        assert_eq!(outline(&format!("Rock Guide\n\n{contents}\n\n{body}")), expected, "{contents}");
    }
    assert!(outline("THE CHEST\nOpen it.\n\nContents:\n- a key\n- a map").ends_with("a key | a map]"));
}

#[test]
fn sibling_headings_are_read_alike() {
    let text = "Rock Guide\n\nPart 1: Jetty\n-------------\nRow.\n\nPart 2: Up!\nThe stairs:\n- Climb.\n\nSAVE HERE\n\n\
        Part 3: Where now?\n==================\nLook.\n\nThe lamp:\n- Light it.\n";
    let expected = "Rock Guide: Part 1: Jetty [What do I do here? = Row.] Part 2: Up! [What do I do here? = The stairs: | \
        Climb. | SAVE HERE] Part 3: Where now? [What do I do here? = Look.] [The lamp = Light it.]";
    assert_eq!(outline(text), expected);
    let text = "# Rock Guide\n## Island\n### Jetty\nRow.\n### Tower\nHow do I climb?\nSlowly.\n";
    assert_eq!(
        outline(text),
        "Rock Guide: Jetty [What do I do here? = Row.] Tower [How do I climb? = Slowly.]"
    );
}

#[test]
fn steps_above_the_only_heading_are_hints() {
    let steps: String = (1..=20).map(|step| format!("{step}. Pull the lever, and go on.\n")).collect();
    for end in ["", "\nNOTE\nSave often.\n"] {
        let text = format!("Rock Solution\n\nTyped in by Kit.\n\n{steps}{end}");
        let hints = Hints::from_walkthrough(text.as_bytes(), Encoding::default()).unwrap();
        assert_eq!((hints.topics[0].questions[0].answers.len(), hints.credits.len()), (20, 1));
    }
}

#[test]
fn prose_becomes_one_hint_a_sentence() {
    for expected in [
        &["Ask Dr. J. Moss.", "Go N, then W.", "SAY \"HELLO.\"", "Is he deaf?", "Shout (once. Not twice)!"][..],
        &["get oar. n. e.", "row boat."],
        &["2.  Pay 1.50 for it.", "Run!"],
        &["A---B. Go on.\n|\nC. Stop."],
    ] {
        assert_eq!(crate::hints::sentences(&expected.join(" ")), expected);
    }
}

#[test]
fn numbered_headings_that_mostly_ask_are_all_questions() {
    let text = "Rock FAQ\n\n1. Who is Kit?\n--------------\nA gull.\n\n2. Where is he?\n---------------\nUp.\n\n\
        3. Trivia\n---------\nHe bites.\n";
    assert_eq!(
        outline(text),
        "Rock FAQ: General [1. Who is Kit? = A gull.] [2. Where is he? = Up.] [3. Trivia = He bites.]"
    );
}
