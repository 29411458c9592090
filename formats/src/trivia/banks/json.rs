//! Open Trivia DB's JSON and Doorwright's own, read a question at a time so that one bad one loses no other.

use serde_json::{Deserializer, Map, Value};

use super::Bank;
use super::reader::{Draft, Reader};
use super::records::Records;

/// Reads `text` if it is JSON.
pub(super) fn read(text: &str, reader: &mut Reader) -> bool {
    let Some(mut rest) = list_of(text) else { return false };
    let mut line = 1 + newlines(text) - newlines(rest);
    let mut records = Records::default();
    while let Some(start) =
        rest.find('{').filter(|_| !reader.is_full() && records.len() <= Bank::MAX_QUESTIONS)
    {
        let (between, object) = rest.split_at(start);
        line += newlines(between);
        let mut stream = Deserializer::from_str(object).into_iter::<Map<String, Value>>();
        let length = match stream.next() {
            Some(Ok(fields)) => {
                records.push(Draft { line, ..Draft::default() }, &fields, reader);
                stream.byte_offset()
            }
            Some(Err(error)) => {
                let (whole, place) = (error.to_string(), error.line().saturating_sub(1));
                let cause = whole.split(" at line").next().unwrap_or_default();
                reader.report(line + place, format!("This question is not valid JSON: {cause}."));
                let lines_before: usize = object.split_inclusive('\n').take(place).map(str::len).sum();
                object.ceil_char_boundary((lines_before + error.column()).saturating_sub(1).max(1))
            }
            None => break,
        };
        let (read, after) = object.split_at(length);
        line += newlines(read);
        rest = after;
    }
    records.finish(reader);
    true
}

/// The text from where the questions start: inside a `results` or `questions` list, or at the top.
fn list_of(text: &str) -> Option<&str> {
    let is_preamble =
        |line: &&str| line.trim().is_empty() || line.starts_with("//") || line.starts_with("```");
    let preamble = text.split_inclusive('\n').take_while(is_preamble).map(str::len).sum();
    let body = text.get(preamble..)?.trim_start();
    if let Some(list) = body.strip_prefix('[') {
        return list.trim_start().starts_with(['{', ']']).then_some(list);
    }
    body.strip_prefix('{').filter(|fields| fields.trim_start().starts_with(['"', '}']))?;
    let inside = |key| body.split_once(key)?.1.trim_start().strip_prefix(':')?.trim_start().strip_prefix('[');
    Some(inside("\"results\"").or_else(|| inside("\"questions\"")).unwrap_or(body))
}

fn newlines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
