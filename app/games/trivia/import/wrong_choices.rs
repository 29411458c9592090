//! Proposes wrong choices for a question whose own are missing or too long. They are the answers of similar
//! questions in its category: "Which river...?" gets other rivers, and a year gets other years.

use std::hash::BuildHasher;

use doorwright_formats::trivia::questions::{Layout, Role};
use doorwright_formats::{Category, Question};
use foldhash::HashMap;
use foldhash::fast::FixedState;

/// How many answers of a group are tried, so that the work for one question does not grow with the bank.
const MOST_TRIED: usize = 24;
const OPPOSITES: [[&str; 2]; 2] = [["True", "False"], ["Yes", "No"]];
/// Words between "what" or "which" and the thing that is asked for.
const VAGUE_WORDS: [&str; 30] = [
    "is",
    "was",
    "are",
    "were",
    "s",
    "the",
    "a",
    "an",
    "of",
    "these",
    "this",
    "following",
    "name",
    "kind",
    "type",
    "sort",
    "one",
    "first",
    "last",
    "only",
    "most",
    "famous",
    "popular",
    "world",
    "main",
    "does",
    "did",
    "do",
    "has",
    "had",
];

/// What an answer looks like.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum AnswerKind {
    Year,
    Number,
    /// Such as "12 miles".
    Amount,
    Name,
    Words,
}

/// Answers that could replace each other. The more fields are known, the more alike they are.
#[derive(PartialEq, Eq, Hash)]
struct AnswerGroup {
    category: Option<Category>,
    answer_kind: AnswerKind,
    /// What the question asks for, such as "river" or "who".
    subject: Option<String>,
    /// One, two, or three and more.
    words: Option<usize>,
}

pub(super) struct SimilarAnswers<'a> {
    layout: &'a Layout,
    groups: HashMap<AnswerGroup, Vec<&'a str>>,
}

impl<'a> SimilarAnswers<'a> {
    pub fn among(questions: impl Iterator<Item = &'a Question>, layout: &'a Layout) -> Self {
        let (mut groups, room) = (HashMap::<_, Vec<_>>::default(), layout.capacity(Role::Answer));
        for question in questions {
            let answer = question.answer();
            if (1..=room).contains(&answer.chars().count())
                && opposite(answer).is_none()
                && !refers_to_other_choices(answer)
            {
                groups_of(question)
                    .into_iter()
                    .for_each(|group| groups.entry(group).or_default().push(answer));
            }
        }
        Self { layout, groups }
    }

    /// The question without the choices or the alias that do not fit, and with like answers in their place.
    pub fn mend(&self, question: &Question) -> Question {
        let fits = |text: &str, role| text.chars().count() <= self.layout.capacity(role);
        let most_wrong = self.layout.choice_count() - 1;
        let mut wrong: Vec<_> =
            question.wrong().filter(|wrong| fits(wrong, Role::Wrong)).take(most_wrong).collect();
        let wanted = match question.wrong().count() {
            0 => most_wrong,
            had => had.min(most_wrong),
        };
        match opposite(question.answer()) {
            Some(other) if wrong.is_empty() => wrong.push(other),
            Some(_) => {}
            // "All of these" would be false of choices that Doorwright adds.
            None if refers_to_other_choices(question.answer()) => return question.clone(),
            None => self.fill(question, &mut wrong, wanted),
        }
        let right = match question.wrong().next() {
            Some(_) => question.right.unwrap_or(0).min(wrong.len()),
            None if opposite(question.answer()).is_some() => {
                usize::from(matches!(wrong[..], ["True" | "Yes"]))
            }
            None => stable_hash(&question.text) % (wrong.len() + 1),
        };
        wrong.insert(right, question.answer());
        let author =
            if fits(&question.author, Role::Alias) { question.author.clone() } else { String::new() };
        let choices = wrong.into_iter().map(str::to_owned).collect();
        Question { choices, right: Some(right), author, ..question.clone() }
    }

    fn fill<'q>(&self, question: &'q Question, wrong: &mut Vec<&'q str>, wanted: usize)
    where
        'a: 'q,
    {
        let (text, answer) = (question.text.to_lowercase(), question.answer().to_lowercase());
        for group in groups_of(question).iter().filter_map(|group| self.groups.get(group)) {
            let (before, after) = group.split_at(stable_hash(&question.text) % group.len());
            for candidate in after.iter().chain(before).take(MOST_TRIED) {
                if wrong.len() >= wanted {
                    return;
                }
                let small = candidate.to_lowercase();
                let may_be_right =
                    small.contains(&answer) || answer.contains(&small) || text.contains(&small);
                if !may_be_right && !wrong.iter().any(|known| known.eq_ignore_ascii_case(candidate)) {
                    wrong.push(candidate);
                }
            }
        }
    }
}

/// The same for the same text, so that a proposal stays as it was shown.
fn stable_hash(text: &str) -> usize {
    FixedState::default().hash_one(text) as usize
}

/// From the most alike to the least.
fn groups_of(question: &Question) -> [AnswerGroup; 3] {
    let answer = question.answer();
    let words = Some(answer.split(' ').count().min(3));
    let group = |subject, words| AnswerGroup {
        category: question.category,
        answer_kind: answer_kind(answer),
        subject,
        words,
    };
    let subject = Some(subject(&question.text).unwrap_or_else(|| question.text.clone()));
    [group(subject.clone(), words), group(subject, None), group(None, words)]
}

fn answer_kind(answer: &str) -> AnswerKind {
    let has_digit = answer.starts_with(|first: char| first.is_ascii_digit() || first == '$');
    match answer.parse::<u32>() {
        Ok(1000..=2100) => AnswerKind::Year,
        _ if has_digit && !answer.contains(char::is_alphabetic) => AnswerKind::Number,
        _ if has_digit => AnswerKind::Amount,
        _ if answer.starts_with(char::is_uppercase) => AnswerKind::Name,
        _ => AnswerKind::Words,
    }
}

fn subject(text: &str) -> Option<String> {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_asking = |word: &String| {
        ["what", "which", "this", "name", "who", "whom", "whose", "where", "when", "why", "how"]
            .contains(&word.as_str())
    };
    let asking = words.by_ref().map(str::to_lowercase).find(is_asking)?;
    let is_telling = |word: &&str| {
        word.starts_with(char::is_lowercase)
            && !VAGUE_WORDS.contains(word)
            && (word.len() < 6 || !word.ends_with("est"))
    };
    match asking.as_str() {
        "what" | "which" | "this" | "name" | "how" => {
            words.find(is_telling).map(|word| word.trim_end_matches('s').to_owned())
        }
        _ => Some(asking),
    }
}

fn opposite(answer: &str) -> Option<&'static str> {
    OPPOSITES.into_iter().find_map(|[one, other]| match answer {
        _ if answer.eq_ignore_ascii_case(one) => Some(other),
        _ => answer.eq_ignore_ascii_case(other).then_some(one),
    })
}

fn refers_to_other_choices(answer: &str) -> bool {
    ["of the above", "of these", "of them"].iter().any(|ending| answer.ends_with(ending))
}
