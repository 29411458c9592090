//! Merging question files: question by question, and within one question field by field.

use std::borrow::Cow;

use doorwright_formats::Question;
use doorwright_formats::trivia::questions::{Layout, QuestionFile, Role};

use super::pieces::{Clash, Keep, choose, merge_list};

/// The versions are the base, ours and theirs.
pub(super) fn merge(layout: &Layout, versions: [&[u8]; 3], keep: Option<Keep>) -> Result<Vec<u8>, Clash> {
    let [base, ours, theirs] = versions.map(|bytes| QuestionFile::parse(bytes, layout));
    let [base_records, our_records, their_records] =
        [&base, &ours, &theirs].map(|file| file.records().collect::<Vec<_>>());
    let records = merge_list(&base_records, &our_records, &their_records, |versions| {
        merge_fields(layout, versions, keep)
            .map(Cow::from)
            .or_else(|Clash| choose(versions, keep).map(Cow::from))
    })?;
    // A cut-short last record comes from the writer who changed it, by completing it or setting it aside.
    let tail = choose([base.tail(), ours.tail(), theirs.tail()], keep)?;
    let frame = if tail == theirs.tail() { &theirs } else { &ours };
    frame.rebuild(records.iter().map(AsRef::as_ref)).map_err(|_| Clash)
}

fn merge_fields(layout: &Layout, versions: [&[u8]; 3], keep: Option<Keep>) -> Result<Vec<u8>, Clash> {
    let [base, ours, theirs] = versions.map(|record| layout.decode(record));
    let spans = versions.map(|record| layout.spans(record));
    let is_another = |edited: &Question| edited.text != base.text && edited.answer() != base.answer();
    if is_another(&ours)
        || is_another(&theirs)
        || spans.iter().any(|spans| spans.len() != layout.fields().len())
    {
        return Err(Clash);
    }
    // Once choices have changed places, or an answer repeats one of them, they make sense only together.
    let is_reordered = |edited: &Question| {
        edited
            .choices
            .iter()
            .zip(&base.choices)
            .any(|(new, old)| new != old && !new.is_empty() && base.choices.contains(new))
    };
    let has = |role| layout.fields().iter().any(|field| field.role == role);
    let repeats_choice =
        has(Role::Answer) && has(Role::Choice) && (ours.right != base.right || theirs.right != base.right);
    let are_answers_one = is_reordered(&ours) || is_reordered(&theirs) || repeats_choice;
    let group = |index: usize| match layout.fields()[index].role {
        role @ (Role::Question | Role::Category) => Ok(role),
        Role::Answer | Role::Wrong | Role::Choice | Role::Right if are_answers_one => Ok(Role::Answer),
        _ => Err(index),
    };
    let field = |side: usize, index: usize| &versions[side][spans[side][index].clone()];
    let (mut merged, mut done) = (Vec::new(), 0);
    for (index, span) in spans[2].iter().enumerate() {
        let together: Vec<_> = (0..spans[2].len()).filter(|other| group(*other) == group(index)).collect();
        let sides =
            [0, 1, 2].map(|side| together.iter().map(|other| field(side, *other)).collect::<Vec<_>>());
        let place = together.iter().take_while(|other| **other < index).count();
        merged.extend(versions[2].get(done..span.start).ok_or(Clash)?);
        merged.extend(choose(sides, keep)?[place]);
        done = span.end;
    }
    merged.extend(&versions[2][done..]);
    Ok(merged)
}
