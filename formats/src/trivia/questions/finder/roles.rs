//! Which columns of text are the question, the answers and the alias.

use std::collections::HashSet;

use super::column::{Column, Kind};
use super::landmarks::is_stamp;
use super::{best, mean, share};
use crate::dos::cp437;
use crate::trivia::questions::other_answers::count_alike;
use crate::trivia::questions::{First, Layout, OtherAnswers, Role, Shape};

const SHORTEST_CUT_NAME: usize = 8;
const OPENERS: [&[u8]; 7] = [b"wha", b"whi", b"who", b"whe", b"why", b"how", b"in "];

pub(super) fn with_role(columns: &[Column<'_>], role: Role) -> Vec<usize> {
    (0..columns.len()).filter(|index| columns[*index].field.role == role).collect()
}

fn free_text(columns: &[Column<'_>]) -> Vec<usize> {
    (0..columns.len()).filter(|index| columns[*index].is_free_text()).collect()
}

fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|byte| *byte == b' ').filter(|word| !word.is_empty())
}

fn ends_sentence(text: &[u8]) -> bool {
    matches!(text, [.., b'?' | b'.' | b'!' | b':'] | [.., b'?' | b'.', b'"' | b')' | b'\''])
}

/// Marks the question's lines, and says whether they are split in mid-word.
pub(super) fn assign_question(
    columns: &mut [Column<'_>],
    shape: Shape,
    other_layout: Option<&Layout>,
) -> Option<bool> {
    let opens =
        |text: &&[u8]| text.get(..3).is_some_and(|a| OPENERS.iter().any(|b| a.eq_ignore_ascii_case(b)));
    let likeness = |column: &Column<'_>| {
        mean(column.texts.iter().map(|text| words(text).count() as f64)) + 20.0 * share(&column.texts, opens)
    };
    let (_, head) = best(free_text(columns).into_iter().map(|index| (likeness(&columns[index]), index)))?;
    columns[head].field.role = Role::Question;
    let (width, mut last) = (columns[head].longest(), head);
    while let Some(next) =
        (last + 1..columns.len()).find(|next| continues(&columns[last], &columns[*next], width))
    {
        columns[next].field.role = Role::Question;
        last = next;
    }
    let short_of_the_brim = shape == Shape::Fixed && width + 1 < columns[head].field.capacity();
    Some(!short_of_the_brim && is_hard_split(columns, width, other_layout))
}

/// A further line is used only when the one before is full or unfinished.
fn continues(line: &Column<'_>, next: &Column<'_>, width: usize) -> bool {
    if next.field.role != Role::Unknown || next.kind != Kind::Text {
        return false;
    }
    let pairs = || line.texts.iter().zip(&next.texts).filter(|(_, rest)| !rest.is_empty());
    let full = share(pairs(), |(start, rest)| {
        (start.len() + 1 + words(rest).next().map_or(0, <[u8]>::len)) * 10 >= width * 9
    });
    let unfinished = share(pairs(), |(start, _)| !start.is_empty() && !ends_sentence(start));
    let finishes = share(pairs(), |(_, rest)| ends_sentence(rest));
    let few = pairs().count() <= 3;
    full > 0.8 && (unfinished > 0.5 || few && finishes > 0.5) || unfinished > 0.8 && finishes > 0.7
}

fn is_hard_split(columns: &[Column<'_>], width: usize, other_layout: Option<&Layout>) -> bool {
    let lines = with_role(columns, Role::Question);
    let mut breaks = Vec::new();
    for pair in lines.windows(2) {
        let content =
            |index: usize| columns[index].raw.iter().map(move |raw| columns[index].field.content(raw));
        let both = content(pair[0]).zip(content(pair[1]));
        breaks.extend(both.filter(|(_, rest)| rest.iter().any(|byte| *byte > b' ')));
    }
    if share(&breaks, |(start, _)| start.trim_ascii_end().len() + 1 >= width) < 0.9 {
        return false;
    }
    // So few breaks may all have met the brim by chance. Then the file's words decide, and the other file.
    let habit = match other_layout.filter(|other_layout| other_layout.count_of(Role::Question) > 1) {
        Some(other_layout) if other_layout.description().hard_split => 2.0,
        Some(_) => -2.0,
        None => 0.0,
    };
    let bare = |word: &[u8]| word.strip_suffix(b"?").unwrap_or(word).to_ascii_lowercase();
    let inner_words = |text| {
        let all: Vec<_> = words(text).collect();
        all.get(1..all.len().saturating_sub(usize::from(!ends_sentence(text)))).unwrap_or_default().to_vec()
    };
    let texts = lines.iter().flat_map(|index| columns[*index].filled());
    let known: HashSet<_> = texts.flat_map(inner_words).map(bare).collect();
    let vote = |(start, rest): &(&[u8], &[u8])| {
        let (left, right) =
            (words(start).next_back().unwrap_or_default(), words(rest).next().unwrap_or_default());
        let is_word = |word: &[u8]| f64::from(known.contains(&bare(word)));
        let spaced = f64::from(start.len() == width && start.ends_with(b" ") || rest.starts_with(b" "));
        3.0 * (spaced + is_word(&[left, right].concat())) + 0.7 - is_word(left) - is_word(right)
    };
    breaks.len() >= 8 || breaks.iter().map(vote).sum::<f64>() + habit > 0.0
}

/// Marks a column that spells out each question's category, and gives those categories' places.
pub(super) fn take_category_names(
    columns: &mut [Column<'_>],
    names: &[String],
) -> Option<Vec<Option<usize>>> {
    let spelled: Vec<_> = names.iter().map(|name| cp437::encode(name.trim()).unwrap_or_default()).collect();
    let places = |column: &Column<'_>| {
        let longest = column.longest();
        let place = |text: &&[u8]| {
            // The longest texts may be names that were cut to fit.
            let is_name = |name: &Vec<u8>| {
                let kept = if longest >= SHORTEST_CUT_NAME { &name[..name.len().min(longest)] } else { name };
                !text.is_empty() && kept.trim_ascii_end().eq_ignore_ascii_case(text)
            };
            spelled.iter().position(is_name)
        };
        column.texts.iter().map(place).collect::<Vec<_>>()
    };
    // Some categories may have been renamed since their questions were written.
    let (column, places) = columns.iter_mut().filter(|column| column.is_free_text()).find_map(|column| {
        let places = places(column);
        (places.iter().flatten().count() >= 3 && share(&places, Option::is_some) > 0.3)
            .then_some((column, places))
    })?;
    let has_small = |text: &[u8]| text.iter().any(u8::is_ascii_lowercase);
    let in_capitals = !column.filled().any(has_small) && names.iter().any(|name| has_small(name.as_bytes()));
    column.field.role = Role::Category;
    column.field.first = if in_capitals { First::CapitalName } else { First::Name };
    Some(places)
}

/// Marks the alias and the answers. Choices stay `Choice` until the numbers have been looked at.
pub(super) fn assign_answers(
    columns: &mut [Column<'_>],
    own: usize,
    other_layout: Option<&Layout>,
    doubts: &mut Vec<String>,
) -> Option<()> {
    let mut answers = free_text(columns);
    if answers.iter().any(|index| !is_bookkeeping(&columns[*index])) {
        answers.retain(|index| !is_bookkeeping(&columns[*index]));
    }
    if take_second_answers(columns, &answers, own, doubts) {
        return Some(());
    }
    let mut alias_found = false;
    while answers.len() > 1 {
        let scored = answers.iter().map(|index| (strangeness(columns, *index, &answers, own), *index));
        let (score, stranger) = best(scored.rev())?;
        let enough = match other_layout {
            _ if alias_found => 1.5,
            // Uploads have an alias, and most likely as many answers as the bank.
            Some(other_layout) if other_layout.choice_count() + 1 == answers.len() => -0.1,
            Some(_) => 0.6,
            None => 1.0,
        };
        if score < enough {
            break;
        }
        answers.retain(|index| *index != stranger);
        if !std::mem::replace(&mut alias_found, true) {
            columns[stranger].field.role = Role::Alias;
            if score < 1.3 {
                doubts.push(
                    "The column that is read as the alias could be one more answer instead.".to_owned(),
                );
            }
        }
    }
    let repeats = |index: usize| {
        let others = || answers.iter().filter(move |other| **other != index).map(|other| &columns[*other]);
        share(columns[index].texts.iter().enumerate(), |(row, text)| {
            !text.is_empty() && others().any(|other| other.texts[row].eq_ignore_ascii_case(text))
        })
    };
    let (repeated, answer) = best(answers.iter().map(|index| (repeats(*index), *index)))?;
    answers.iter().for_each(|index| columns[*index].field.role = Role::Choice);
    if answers.len() == 1 || answers.len() > 2 && repeated > 0.85 {
        columns[answer].field.role = Role::Answer;
    }
    Some(())
}

/// Marks a typed answer, the second answers behind it and any alias, if that is what `texts` are.
fn take_second_answers(
    columns: &mut [Column<'_>],
    texts: &[usize],
    own: usize,
    doubts: &mut Vec<String>,
) -> bool {
    let follows = |answer: &Column<'_>, other: &Column<'_>| {
        let pairs: Vec<_> = answer.texts.iter().zip(&other.texts).take(own).collect();
        let (filled, alike) =
            (pairs.iter().filter(|(_, other)| !other.is_empty()).count(), count_alike(&pairs));
        // An alias is often blank too, but it repeats, and has a width of its own.
        let is_no_alias = alike > 0 && alike * 6 > filled
            || filled >= 5 && other.variety() > 0.85 && other.field.width >= answer.field.width;
        is_no_alias && OtherAnswers::judge(&pairs) != OtherAnswers::Wrong
    };
    let reading = |start: usize| {
        let (answer, behind) = texts.get(start..)?.split_first()?;
        let count = behind.iter().take_while(|other| follows(&columns[*answer], &columns[**other])).count();
        let (seconds, rest) = behind.split_at(count);
        let rest = [&texts[..start], rest].concat();
        let is_alias = |index: &usize| strangeness(columns, *index, &[*answer], own) >= 0.6;
        let is_typed = columns[*answer].filled().count() * 10 >= own * 9
            && share(columns[*answer].filled(), is_true_or_false) < 0.3;
        // An answer field that repeats one of the choices resembles each of them at times.
        let is_among_them = |row: usize| {
            seconds.iter().any(|other| columns[*other].texts[row] == columns[*answer].texts[row])
        };
        let are_choices = count > 1 && share(0..own, is_among_them) > 0.85;
        (count > 0 && is_typed && !are_choices && rest.len() <= 1 && rest.iter().all(is_alias))
            .then_some((*answer, seconds, rest))
    };
    let Some((answer, seconds, alias)) = reading(0).or_else(|| reading(1)) else { return false };
    columns[answer].field.role = Role::Answer;
    seconds.iter().for_each(|index| columns[*index].field.role = Role::SecondAnswer);
    alias.iter().for_each(|index| columns[*index].field.role = Role::Alias);
    doubts.push(super::Proposal::SECOND_ANSWER_DOUBT.to_owned());
    true
}

/// Some answers are numbers or dates, but hardly all in a column.
fn is_bookkeeping(column: &Column<'_>) -> bool {
    let is_number = |text: &[u8]| text.strip_prefix(b"-").unwrap_or(text).iter().all(u8::is_ascii_digit);
    share(column.filled(), is_stamp) > 0.9 || column.filled().count() >= 5 && column.filled().all(is_number)
}

/// How unlike the other answers a column is. Aliases repeat, are often blank, and are not numbers
/// when the answers are.
fn strangeness(columns: &[Column<'_>], index: usize, answers: &[usize], own: usize) -> f64 {
    let column = &columns[index];
    let others = || answers.iter().filter(|other| **other != index).map(|other| &columns[*other]);
    let (bank, uploads) = column.texts.split_at(own);
    let blank = share(bank, |text| text.is_empty());
    let only_uploads = blank > 0.5 && share(uploads, |text| !text.is_empty()) > 0.7;
    let true_or_false = share(column.filled(), is_true_or_false);
    let most_varied = others().map(Column::variety).fold(0.01, f64::max);
    let repetitive = (1.0 - column.variety() / most_varied - true_or_false).max(0.0);
    let is_number = |text: &[u8]| text.first().is_some_and(u8::is_ascii_digit);
    let beside_numbers: Vec<_> = (column.texts.iter().enumerate())
        .filter(|(row, text)| !text.is_empty() && others().any(|other| is_number(other.texts[*row])))
        .collect();
    let kinship = match share(&beside_numbers, |(_, text)| is_number(text)) {
        0.4.. => -1.2,
        ..0.1 if beside_numbers.len() >= 4 => 1.0,
        _ => 0.0,
    };
    let blank_together =
        |other: &Column<'_>| other.texts.iter().zip(&column.texts).all(|(a, b)| a.is_empty() == b.is_empty());
    let twin = blank > 0.0 && others().any(blank_together);
    let width = column.field.width;
    let odd_width = answers.len() > 2 && others().all(|other| other.field.width.abs_diff(width) > 2);
    let last_of_two = answers.len() == 2 && others().all(|other| other.field.width > width + 2);
    // A handful of records cannot show repetition, so their widths count for more.
    let width_weight = if column.texts.len() < 20 { 1.0 } else { 0.4 };
    2.0 * repetitive + 1.5 * blank + kinship + f64::from(only_uploads) - f64::from(twin)
        + width_weight * f64::from(odd_width || last_of_two)
}

fn is_true_or_false(text: &[u8]) -> bool {
    [&b"true"[..], b"false", b"yes", b"no"].iter().any(|word| text.eq_ignore_ascii_case(word))
}
