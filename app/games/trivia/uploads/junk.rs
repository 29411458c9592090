//! Uploads that are no questions: mashed keys, line noise, tests, messages, adverts and insults.

use std::collections::BTreeSet;

use doorwright_formats::Question;

use super::word_list;
use crate::games::trivia::duplicates::words::words;
use crate::games::trivia::tidy::Case;
use crate::games::trivia::typed::{holds, spaced};

const KEY_ROWS: [&str; 6] = ["qwertyuiop", "poiuytrewq", "asdfghjkl", "lkjhgfdsa", "zxcvbnm", "mnbvcxz"];
/// Runs of keys that real words hold too: liberty, strewn.
const REAL_RUNS: [&str; 2] = ["erty", "trew"];
const PLACEHOLDERS: &str = "test testing tests hello hi hey blah foo bar lol haha yo ok abc xyz xxx 123 1 2 3 \
    question answer here ignore please just only this is a my does it work works nothing none whatever quit exit \
    help bye anyone there upload thing on";
const MESSAGE_OPENERS: &str = "how do i get out,how do i quit,how do i exit,how do i log,how do i upload,\
    how do i download,get me out,let me out,hey sysop,hi sysop,dear sysop,sysop please,sysop can,please give me,\
    please raise,can i have more,can i get more,can you give me,can you raise,i need more,give me more";
const SALES_OPENERS: &str = "call visit dial buy join check try come download get make earn send";
const SALES_WORDS: &str = "call,bbs,warez,free,cheap,elite,0 day,baud,nodes,gigs,megs,online,24 hours,24 hrs,\
    for sale,best,now,today,files,cash,money,my board,my new,my site,check out,leave mail,deals,click,discount,adult";
const INSULTS: &str = "loser idiot moron stupid dumb dummy lame lamer luser sucks suck stinks smells ugly jerk \
    dork dweeb nerd fat gay pathetic imbecile scum creep freak wimp weenie twit ass dick cock prick crap crappy dumbest stupidest \
    lamest ugliest fattest losers idiots morons lamers jackass butthead";
const TARGETS: &str = "sysop,cosysop,sysops,this bbs,this board,your bbs,your board,your mom,your mother,\
    your mama,yo mama,you are a,you are an,you are so,you are all,you all,you suck,your sister,your wife,\
    this game,this door,this place,user here,users here,caller here,on here";

/// Why it is no question. `is_word` knows the words of the language and of the bank.
pub fn why_junk(question: &Question, is_word: impl Fn(&str) -> bool) -> Option<&'static str> {
    let (text, asked) = (question.text.trim(), words(&question.text));
    let letters = |keep: &dyn Fn(&String) -> bool| {
        asked.iter().filter(|word| keep(word)).map(String::len).sum::<usize>()
    };
    let has_digits = text.contains(|sign: char| sign.is_ascii_digit());
    let is_one_case = matches!(Case::of(text), Case::Capitals | Case::Small);
    let is_mashed = letters(&|word| is_mashed(word) && !is_word(word)) * 2 > letters(&|_| true)
        || (is_one_case && asked.len() > 1 && !has_digits && !asked.iter().any(|word| is_word(word)));
    let is_one_word_over_and_over =
        !has_digits && asked.len() > 2 && asked.iter().all(|word| *word == asked[0]);
    let is_message = |opener: &str| asked.join(" ").starts_with(opener);
    if text.is_empty() {
        None
    } else if is_line_noise(text) || asked.is_empty() {
        Some("It looks like line noise.")
    } else if is_mashed {
        Some("It looks like mashed keys.")
    } else if asked.iter().all(|word| PLACEHOLDERS.split(' ').any(|listed| listed == word))
        && is_wordy(&asked)
    {
        Some("It looks like a test of the door.")
    } else if is_one_word_over_and_over
        || (asked.len() == 1 && text.chars().all(|sign| sign.is_ascii_digit()))
    {
        Some("It asks nothing.")
    } else {
        MESSAGE_OPENERS
            .split(',')
            .any(is_message)
            .then_some("It is a message, and not a question for callers.")
    }
}

/// "1+2" is a sum, though "test 1 2 3" is not.
fn is_wordy(asked: &[String]) -> bool {
    asked.iter().any(|word| word.len() > 1)
}

fn is_mashed(word: &str) -> bool {
    let is_key_run = |run: &str| !REAL_RUNS.contains(&run) && KEY_ROWS.iter().any(|row| row.contains(run));
    let has_key_run = (0..word.len()).filter_map(|at| word.get(at..at + 4)).any(is_key_run);
    let most_consonants =
        word.split(|sign: char| "aeiouy".contains(sign) || sign.is_ascii_digit()).map(str::len).max();
    let stutters = word
        .as_bytes()
        .windows(4)
        .any(|run| run.iter().all(|key| *key == run[0] && key.is_ascii_alphabetic()));
    has_key_run || stutters || most_consonants >= Some(5)
}

fn is_line_noise(text: &str) -> bool {
    let is_noise = |sign: char| "~{}|`\\".contains(sign) || ('\u{2500}'..='\u{25A0}').contains(&sign);
    let hung_up = text.ends_with("NO CARRIER")
        || text.starts_with("+++")
        || text.contains("+++ATH") && !text.ends_with('?');
    hung_up || text.chars().filter(|sign| is_noise(*sign)).count() >= 4
}

/// Several signs of selling together. A question may well hold one or two.
pub fn is_advert(question: &Question) -> bool {
    let all = all_texts(question).to_lowercase();
    let has_address = has_phone_number(&all)
        || ["www.", "http:", "https:", ".com", "telnet:"].iter().any(|part| all.contains(part));
    let asked = spaced(&question.text);
    let urges = SALES_OPENERS.split(' ').any(|opener| asked.split_whitespace().next() == Some(opener));
    let is_asked = question.text.contains('?');
    let shouts = question.text.contains("!!") || (!is_asked && question.text.contains('$'));
    let all = spaced(&all);
    let sales_words = SALES_WORDS.split(',').filter(|phrase| holds(&all, phrase)).count();
    let signs = 2 * usize::from(has_address) + usize::from(urges) + usize::from(shouts);
    signs > 0 && signs + sales_words >= 3 && (has_address || !is_asked)
}

/// Three digits, a hyphen and four digits; or with any other signs, if an area code comes first.
fn has_phone_number(text: &str) -> bool {
    let fits = |(sign, pattern): (&u8, &u8)| {
        if *pattern == b'-' { *sign == b'-' } else { sign.is_ascii_digit() == (*pattern == b'0') }
    };
    let text = format!(" {text} ");
    [" 000-0000 ", " 000 000 0000 ", " 000  000 0000 "].iter().any(|pattern| {
        text.as_bytes().windows(pattern.len()).any(|run| run.iter().zip(pattern.as_bytes()).all(fits))
    })
}

/// The callers who have uploads waiting, as [`insult`] wants them.
pub fn aliases(uploads: &[Question]) -> BTreeSet<String> {
    uploads.iter().map(|upload| words(&upload.author).join(" ")).filter(|alias| alias.len() > 2).collect()
}

/// A rude word that is disguised, or aimed at somebody on the board. "Who wrote The Idiot?" is fine.
pub fn insult(question: &Question, aliases: &BTreeSet<String>) -> Option<String> {
    let (asked, all) = (spaced(&question.text), spaced(&all_texts(question)));
    if let Some(disguised) = word_list::disguised(question, INSULTS.split(' ')) {
        return Some(disguised.to_owned());
    }
    let rude = INSULTS.split(' ').find(|word| holds(&all, word))?;
    let names_a_target =
        TARGETS.split(',').chain(aliases.iter().map(String::as_str)).any(|target| holds(&all, target));
    let calls_names = |word: &str| {
        ["is a", "is an", "such a", "is so"].iter().any(|lead| holds(&asked, &format!("{lead} {word}")))
    };
    let is_aimed =
        names_a_target || ["loser", "idiot", "moron", "stupid", "jerk", "lamer"].into_iter().any(calls_names);
    is_aimed.then(|| rude.to_owned())
}

fn all_texts(question: &Question) -> String {
    format!("{} | {}", question.text, question.choices.join(" | "))
}
