//! Which small numbers are the category and the right choice, and where their numbering starts.

use std::collections::HashSet;

use super::column::{Column, Kind, tolerance};
use super::related::RelatedQuestions;
use super::roles::with_role;
use super::{Evidence, best, mean, share};
use crate::trivia::questions::{First, Role};

/// A column read as a number counted from `first`.
#[derive(Clone, Copy)]
struct NumberGuess {
    index: usize,
    first: First,
    score: f64,
}

/// Where the records also name their categories, `named` has those places, and a number need not be there, but
/// must agree.
pub(super) fn assign(
    columns: &mut [Column<'_>],
    own: usize,
    evidence: Evidence<'_>,
    named: Option<&[Option<usize>]>,
    doubts: &mut Vec<String>,
) -> Option<()> {
    let choices = with_role(columns, Role::Choice);
    let needs_right = with_role(columns, Role::Answer).is_empty();
    let related =
        RelatedQuestions::among(&columns[*with_role(columns, Role::Question).first()?].texts[..own]);
    let categories = guesses(columns, own, Role::Category, evidence, |index, places| {
        let agrees = named.is_none_or(|named| {
            share(named.iter().zip(places).filter(|(name, _)| name.is_some()), |(a, b)| a == b) > 0.8
        });
        let score = category_score(columns, index, places, evidence.names).filter(|_| agrees)?;
        Some(score + 4.0 * related.cohesion(places))
    });
    let rights = guesses(columns, own, Role::Right, evidence, |index, places| {
        right_score(columns, index, places, &choices).filter(|_| needs_right)
    });
    let by_name_alone = named.and(with_role(columns, Role::Category).first()).map(|index| NumberGuess {
        index: *index,
        first: columns[*index].field.first,
        score: 0.0,
    });
    let pairs = categories.iter().chain(&by_name_alone).flat_map(|category| {
        let others = rights.iter().filter(|right| right.index != category.index).map(Some).chain([None]);
        others.map(move |right| (category.score + right.map_or(0.0, |right| right.score), (category, right)))
    });
    let (score, (category, right)) = best(pairs.clone())?;
    if named.is_none() && own >= super::ENOUGH_QUESTIONS / 2 {
        let named_count = evidence.names.iter().filter(|name| !name.trim().is_empty()).count();
        let used = kinds(&columns[category.index].raw[..own]);
        // Then the number is something else, and the file gives its categories in some way that is not known.
        let is_right_choice = right.is_none() && rights.iter().any(|right| right.index == category.index);
        let has_codes = columns.iter().any(|column| {
            let texts = &column.texts[..own];
            column.kind == Kind::Text
                && texts.iter().all(|text| !text.is_empty())
                && kinds(texts) == named_count
        });
        if is_right_choice && named_count > choices.len() + 1 || has_codes && used * 2 <= named_count {
            return None;
        }
        if used * 2 <= named_count {
            doubts.push(format!(
                "The field taken for the category has only {used} values, though the config names {named_count} \
                 categories. It could be something else, such as a level of difficulty."
            ));
        }
    }
    let rivals: Vec<_> = pairs.filter(|(rival, _)| *rival > score - 0.15).map(|(_, pair)| pair).collect();
    if rivals.iter().any(|(rival, _)| rival.index != category.index) {
        doubts.push("Another field could be the category. Check that the questions suit theirs.".into());
    } else if rivals.iter().any(|(rival, _)| rival.first != category.first) {
        doubts.push(
            "Categories could be numbered from 0 or from 1. Check that the questions suit theirs.".into(),
        );
    }
    let key = |right: Option<&NumberGuess>| right.map(|right| (right.index, right.first));
    if rivals.iter().any(|(_, rival)| key(*rival) != key(right)) {
        doubts
            .push("The right choice could be read in another way. Check some answers that you know.".into());
    }
    for (guess, role) in [(Some(category), Role::Category), (right, Role::Right)] {
        if let Some(guess) = guess {
            (columns[guess.index].field.role, columns[guess.index].field.first) = (role, guess.first);
        }
    }
    if needs_right && right.is_none() {
        mark_answer_by_place(columns, &choices, doubts);
    }
    Some(())
}

fn kinds(cells: &[&[u8]]) -> usize {
    cells.iter().collect::<HashSet<_>>().len()
}

fn guesses(
    columns: &[Column<'_>],
    own: usize,
    role: Role,
    evidence: Evidence<'_>,
    score: impl Fn(usize, &[Option<usize>]) -> Option<f64>,
) -> Vec<NumberGuess> {
    let habit = evidence
        .other_layout
        .and_then(|other_layout| other_layout.with_role(role).next())
        .map(|(_, field)| (field.storage, field.first));
    let usual = if matches!(habit, Some((_, First::Zero))) { First::Zero } else { First::One };
    let mut guesses = Vec::new();
    for (index, column) in columns.iter().enumerate().filter(|(_, column)| column.kind == Kind::Number) {
        let firsts = match column.field.first {
            First::One => vec![First::One, First::Zero],
            letters => vec![letters],
        };
        for first in firsts {
            let field = column.field.clone().from(first);
            let places: Vec<_> = column.raw[..own].iter().map(|raw| field.place(raw)).collect();
            let unusual = matches!(first, First::Zero | First::One) && first != usual;
            // A few uploads cannot show which number is which, so the bank's habit counts.
            let is_habit = habit == Some((field.storage, first));
            let score = score(index, &places)
                .map(|score| score - 0.1 * f64::from(unusual) + 0.2 * f64::from(is_habit));
            guesses.extend(score.map(|score| NumberGuess { index, first, score }));
        }
    }
    guesses
}

/// Categories are those that have names, and questions tend to mention their category's name.
fn category_score(
    columns: &[Column<'_>],
    index: usize,
    places: &[Option<usize>],
    names: &[String],
) -> Option<f64> {
    let strays = places.iter().filter(|place| place.is_none_or(|place| place >= 16)).count();
    if strays > tolerance(places.len()) {
        return None;
    }
    let used: HashSet<_> = places.iter().flatten().copied().collect();
    let named: HashSet<_> =
        (0..names.len().min(16)).filter(|place| !names[*place].trim().is_empty()).collect();
    let agreement = if named.is_empty() {
        used.len().min(10) as f64 / 10.0
    } else {
        share(places, |place| place.is_some_and(|place| named.contains(&place)))
            + share(used.union(&named), |place| used.contains(place) && named.contains(place))
    };
    let stems: Vec<_> = names.iter().map(|name| stems(name)).collect();
    let questions = &columns[*with_role(columns, Role::Question).first()?].texts;
    let mentions = share(questions.iter().zip(places), |(text, place)| {
        let text = text.to_ascii_lowercase();
        let stems = place.and_then(|place| stems.get(place));
        stems.into_iter().flatten().any(|stem| memchr::memmem::find(&text, stem).is_some())
    });
    let counter = f64::from(columns[index].as_counter.is_some())
        + 3.0 * f64::from(stops_short(&columns[index], used.len()));
    let constant = f64::from(is_flag(places) && named.len() > 2) * (places.len() as f64 / 30.0).min(1.0);
    let at_an_end = f64::from(index == 0 || index + 1 == columns.len());
    let lost = 0.3 * f64::from(strays > 0);
    Some(
        agreement + 4.0 * mentions + 0.3 * unevenness(places) + 0.05 * at_an_end
            - 0.3 * counter
            - constant
            - lost,
    )
}

/// Whether nearly every record has the same value.
fn is_flag(places: &[Option<usize>]) -> bool {
    places.iter().take(16).any(|usual| share(places, |place| place == usual) > 0.85)
}

/// A counter that stops at a round number, such as 1000, never fills the last of its high byte's values.
fn stops_short(column: &Column<'_>, values: usize) -> bool {
    column.raw.iter().any(|raw| raw.first() == Some(&0))
        && column.as_counter.is_some_and(|most| most <= values * 256 / 100 * 100)
}

/// The first letters of each word of a name that is long enough to mean something.
fn stems(name: &str) -> Vec<Vec<u8>> {
    let words = name.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|word| word.len() >= 4);
    words.map(|word| word.bytes().take(5).map(|byte| byte.to_ascii_lowercase()).collect()).collect()
}

/// 0 when values are spread evenly and in no order, as right choices are; up to 1 when they are not.
fn unevenness(places: &[Option<usize>]) -> f64 {
    let kinds = places.iter().collect::<HashSet<_>>().len() as f64;
    let chance_alike = mean(places.iter().take(40).map(|place| share(places, |other| other == place)));
    let neighbours_alike = share(places.windows(2), |pair| pair[0] == pair[1]);
    let rotates = share(places.windows(2), |pair| pair[0].map(|place| place + 1) == pair[1]);
    ((chance_alike * kinds - 1.0) + (neighbours_alike.max(rotates) - 1.5 / kinds).max(0.0)).clamp(0.0, 1.0)
}

/// The right choice names a choice that is there, and in time names each of them.
fn right_score(
    columns: &[Column<'_>],
    index: usize,
    places: &[Option<usize>],
    choices: &[usize],
) -> Option<f64> {
    let names_a_choice = |row: usize| {
        let choice = places[row].and_then(|place| choices.get(place));
        choice.is_some_and(|choice| !columns[*choice].texts[row].is_empty())
    };
    let strays = (0..places.len()).filter(|row| !names_a_choice(*row)).count();
    let used = places.iter().flatten().collect::<HashSet<_>>();
    let is_usual = |choice: usize| columns[choice].filled().count() * 2 > places.len();
    let unused =
        (0..choices.len()).filter(|place| is_usual(choices[*place]) && !used.contains(place)).count();
    let is_letter = columns[index].field.first != First::One;
    let counter = used.contains(&0) && stops_short(&columns[index], choices.len());
    if strays > tolerance(places.len())
        || counter
        || used.len() == 1 && places.len() >= 8
        || (unused > 0 || is_flag(places)) && places.len() >= 30 && !is_letter
    {
        return None;
    }
    let beside = choices.iter().any(|choice| choice.abs_diff(index) == 1);
    Some(1.0 + 0.2 * f64::from(beside) + 0.1 * f64::from(is_letter) - 0.3 * unevenness(places))
}

/// With nothing to say which is right, it is the one that stands apart from the rest, or else the first.
fn mark_answer_by_place(columns: &mut [Column<'_>], choices: &[usize], doubts: &mut Vec<String>) {
    // In bytes, since leftover memory between two choices makes columns of its own.
    let stride =
        |pair: &[usize]| columns[pair[0]..pair[1]].iter().map(|column| column.field.width).sum::<usize>();
    let strides: Vec<_> = choices.windows(2).map(stride).collect();
    let (answer, which) = match (choices, &strides[..]) {
        ([.., before, last], [usual @ .., longer])
            if before + 1 < *last
                && !usual.is_empty()
                && usual.iter().all(|stride| *stride == usual[0] && stride < longer) =>
        {
            (*last, "last")
        }
        ([first, ..], _) => (*first, "first"),
        ([], _) => return,
    };
    for index in choices {
        columns[*index].field.role = if *index == answer { Role::Answer } else { Role::Wrong };
    }
    doubts.push(format!(
        "No field says which choice is right, so Doorwright assumes that it is the {which}. Check some \
         answers that you know."
    ));
}
