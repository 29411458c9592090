//! YAML: each question with a list of its answers, or a list of records as in JSON.
//!
//! Every value is taken as the text that was typed, so that `no`, `007` and `1.10` stay what they are.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use super::ColumnRole;
use super::reader::{Draft, Reader};
use super::records::{Records, texts_of};
use crate::Invalid;

const MAX_DEPTH: usize = 16;
const MOST_SIGNS_A_LINE: usize = 8;
/// What trivia bots keep beside the questions.
const ABOUT_THE_LIST: [&str; 8] =
    ["author", "description", "config", "$schema", "title", "name", "version", "categories"];
const CUT_SHORT: &str =
    "YAML ends a text at a #, and takes the rest for a comment. Put quotes round the text.";

/// No whole text ends in one of these.
const JOINING_WORDS: [&str; 12] =
    ["the", "an", "of", "and", "or", "to", "in", "on", "at", "by", "for", "with"];

struct Node {
    line: usize,
    /// It is or holds a text that seems to go on behind a `#`.
    is_cut: bool,
    content: Content,
}

enum Content {
    Text(String),
    List(Vec<Node>),
    /// Keys and values in turn.
    Pairs(Vec<Node>),
}

impl Node {
    fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    fn pairs(&self) -> impl Iterator<Item = (&Self, &Self)> {
        let nodes = if let Content::Pairs(nodes) = &self.content { nodes.as_slice() } else { &[] };
        nodes.chunks_exact(2).map(|pair| (&pair[0], &pair[1]))
    }

    /// Whether it is a text, or a list of nothing else.
    fn is_flat(&self) -> bool {
        match &self.content {
            Content::List(items) => items.iter().all(|item| item.text().is_some()),
            _ => self.text().is_some(),
        }
    }

    fn is_record(&self) -> bool {
        let is_question = |key: &Self| {
            key.text().and_then(ColumnRole::named).is_some_and(|(role, _)| role == ColumnRole::Question)
        };
        self.pairs().any(|(key, value)| is_question(key) && value.is_flat())
    }

    fn repeats_a_key(&self) -> bool {
        let mut seen = HashSet::new();
        !self.pairs().all(|(key, _)| seen.insert(key.text()))
    }

    fn value(&self) -> Value {
        match &self.content {
            Content::Text(text) => text.as_str().into(),
            Content::List(items) => items.iter().map(Self::value).collect(),
            Content::Pairs(_) => {
                self.pairs().map(|(key, value)| (key.text().unwrap_or_default(), value.value())).collect()
            }
        }
    }
}

pub(super) fn is_yaml(opening: &[&str]) -> bool {
    let opens_list = |pair: &[&str]| pair[0].ends_with(':') && pair[1].starts_with("- ");
    let is_record = |line: &&str| {
        let key =
            line.strip_prefix("- ").and_then(|item| item.trim_start_matches(['{', ' ']).split_once(':'));
        key.is_some_and(|(key, _)| ColumnRole::named(key).is_some())
    };
    let asking =
        opening.iter().filter(|line| ["?: ", "?\": ", "?': "].iter().any(|end| line.contains(end))).count();
    opening.windows(2).any(opens_list) || opening.iter().any(is_record) || asking * 2 >= opening.len()
}

/// Refused if it is not valid YAML, since what follows a fault cannot be told apart.
pub(super) fn read(text: &str, reader: &mut Reader) -> Result<(), Invalid> {
    // A list copied from a web page may still have its fence.
    let lines: Vec<_> = text.lines().map(|line| if line.starts_with("```") { "" } else { line }).collect();
    let (documents, comments) = documents(&lines.join("\n"))?;
    let is_question_key =
        |(key, _): &(&Node, &Node)| key.text().and_then(ColumnRole::named) == Some((ColumnRole::Question, 0));
    if documents.iter().any(|document| document.pairs().filter(is_question_key).count() > 1) {
        return Err(Invalid::new("Each question of a YAML list starts with a dash."));
    }
    comments.iter().for_each(|comment| reader.leave_unused(comment));
    let mut records = Records::default();
    documents.iter().for_each(|document| collect(document, "", &mut records, reader));
    records.finish(reader);
    Ok(())
}

/// The comment, and the text before it, at each line and column where YAML may end a text at a `#`.
fn comments(text: &str) -> HashMap<(usize, usize), (&str, &str)> {
    let mut comments = HashMap::new();
    for (number, line) in (1..).zip(text.lines()) {
        let splits = line.match_indices('#').take(MOST_SIGNS_A_LINE).map(|(at, _)| line.split_at(at));
        for (before, comment) in splits.filter(|(before, _)| before.ends_with([' ', '\t'])) {
            comments.insert((number, before.trim_end().chars().count()), (before, comment));
        }
    }
    comments
}

/// Whether the text has ended, or the comment is set apart from it.
fn is_surely_a_comment(before: &str) -> bool {
    before.trim_end().ends_with(['?', '.', '!']) || before.ends_with("  ")
}

/// Whether a comment reads like more text: "the #1 hit", "What does # mean?", "The # key".
fn goes_on(before: &str, comment: &str) -> bool {
    let key = before.trim_start_matches(['-', ' ']).split(':').next().and_then(ColumnRole::named);
    let last_word = before.split_whitespace().last().unwrap_or_default().to_lowercase();
    let is_unfinished =
        matches!(key, Some((ColumnRole::Question, _))) || JOINING_WORDS.contains(&&*last_word);
    comment.trim_start_matches('#').starts_with(|next: char| next != ' ')
        || comment.contains('?') && !before.contains('?')
        || is_unfinished && !is_surely_a_comment(before)
}

/// With the comments that are left out although they could be the end of a text.
fn documents(text: &str) -> Result<(Vec<Node>, Vec<String>), Invalid> {
    let (comments, mut left_out) = (comments(text), Vec::new());
    let (mut open, mut done): (Vec<Node>, _) = (Vec::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            Invalid::new(format!(
                "Line {} is not valid YAML: {}. Put quotes round a text that holds a colon or starts with a sign.",
                error.marker().line(),
                error.info()
            ))
        })?;
        let is_plain =
            matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if !text.is_empty() && text != "~");
        let comment = comments.get(&(span.end.line(), span.end.col())).filter(|_| is_plain);
        let is_cut = comment.is_some_and(|(before, comment)| goes_on(before, comment));
        if let Some((_, comment)) = comment.filter(|(before, _)| !is_cut && !is_surely_a_comment(before)) {
            left_out.push(format!("“{comment}” on line {}", span.end.line()));
        }
        let node = |content| Node { line: span.start.line(), is_cut, content };
        let finished = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(Invalid::new(format!(
                    "Line {} is nested too deeply for a list of questions.",
                    span.start.line()
                )));
            }
            Event::SequenceStart(..) => {
                open.push(node(Content::List(Vec::new())));
                None
            }
            Event::MappingStart(..) => {
                open.push(node(Content::Pairs(Vec::new())));
                None
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop(),
            Event::Scalar(text, ..) if text != "~" => Some(node(Content::Text(text.into_owned()))),
            Event::Scalar(..) | Event::Alias(_) => Some(node(Content::Text(String::new()))),
            _ => None,
        };
        if let (Some(parent), Some(child)) = (open.last_mut(), &finished) {
            parent.is_cut |= child.is_cut;
        }
        match open.last_mut().map(|parent| &mut parent.content) {
            Some(Content::List(nodes) | Content::Pairs(nodes)) => nodes.extend(finished),
            _ => done.extend(finished),
        }
    }
    Ok((done, left_out))
}

fn collect(node: &Node, category: &str, records: &mut Records, reader: &mut Reader) {
    let start = |line| Draft { line, category: category.to_owned(), ..Draft::default() };
    let with_answers = |question: &Node, answers: Vec<String>| {
        let text = question.text().unwrap_or_default().to_owned();
        Draft { line: question.line, category: category.to_owned(), text, ..Draft::accepting(answers) }
    };
    match &node.content {
        _ if node.is_cut && (node.is_record() || node.is_flat()) => reader.report(node.line, CUT_SHORT),
        Content::Pairs(_) if node.is_record() && node.repeats_a_key() => {
            reader.report(node.line, "The question has two lines with the same label. Remove one.")
        }
        Content::Pairs(_) if node.is_record() => {
            records.push(start(node.line), node.value().as_object().unwrap_or(&Default::default()), reader);
        }
        Content::Pairs(_) => {
            let named = |key: &Node| key.text().and_then(ColumnRole::named).map(|(role, _)| role);
            let own = node
                .pairs()
                .find(|(key, _)| named(key) == Some(ColumnRole::Category))
                .and_then(|(_, name)| name.text());
            let category = own.unwrap_or(category);
            let holds_questions = node.pairs().any(|(key, _)| named(key) == Some(ColumnRole::Question));
            for (key, value) in node.pairs() {
                let name = key.text().unwrap_or_default();
                let is_list_of_records =
                    matches!(&value.content, Content::List(items) if items.iter().any(Node::is_record));
                if own.is_some() && named(key) == Some(ColumnRole::Category) {
                } else if value.is_flat() && holds_questions
                    || !is_list_of_records && ABOUT_THE_LIST.contains(&name.to_lowercase().as_str())
                {
                    reader.leave_unused(name);
                } else if value.is_flat() && value.is_cut {
                    reader.report(key.line, CUT_SHORT);
                } else if value.is_flat() {
                    reader.add(Draft {
                        category: category.to_owned(),
                        ..with_answers(key, texts_of(&value.value()))
                    });
                } else if name.contains('?') {
                    reader.report(key.line, "An answer holds a colon or a list. Put quotes round it.");
                } else {
                    let is_wrapper =
                        named(key).is_some() || ["conversations", "trivia", "quiz", "items"].contains(&name);
                    collect(value, if is_wrapper { category } else { name }, records, reader);
                }
            }
        }
        Content::List(items) => match items.split_first().filter(|_| node.is_flat()) {
            Some((question, [answer])) => reader.add(with_answers(question, texts_of(&answer.value()))),
            Some(_) => reader.report(
                node.line,
                "This list does not say which is the question and which the right answer.",
            ),
            None => items.iter().for_each(|item| collect(item, category, records, reader)),
        },
        Content::Text(text) if text.is_empty() => {}
        Content::Text(_) => reader.report(node.line, "The line has no answer. A colon ends a question."),
    }
}
