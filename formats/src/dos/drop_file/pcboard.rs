//! PCBOARD.SYS as PCBoard 14 writes it: 128 bytes of fixed fields.

use super::{Call, DropField, PASSWORD, capitals, first_and_last};
use crate::Invalid;
use crate::dos::cp437;

enum Value {
    /// Filled with spaces.
    Text(String),
    /// Little-endian.
    Number(u16),
}

/// Each field's name, width and value, in the file's order.
fn layout(call: &Call) -> Vec<(&'static str, usize, Value)> {
    use Value::Number;
    let text = |text: &str| Value::Text(text.to_owned());
    let speed: String = call.baud.to_string().chars().take(5).collect();
    let connect = if call.local { "Local" } else { &speed };
    vec![
        ("Display on", 2, text("-1")),
        ("Printer on", 2, text(" 0")),
        ("Page bell", 2, text(" 0")),
        ("Caller alarm", 2, text(" 0")),
        ("Sysop flag", 1, text("")),
        ("Error correction", 2, text("-1")),
        ("Graphics", 1, text(if call.ansi { "Y" } else { "N" })),
        ("Chat status", 1, text("U")),
        ("Port speed", 5, text(&speed)),
        ("Connect speed", 5, text(connect)),
        ("User number", 2, Number(call.user_number)),
        ("First name", 15, text(first_and_last(&call.caller).0)),
        ("Password", 12, text(PASSWORD)),
        ("Logon, in minutes since midnight", 2, Number(call.minute_of_day())),
        ("Minutes used, negative", 2, Number(0)),
        ("Logon time", 5, text(&call.clock())),
        ("Minutes allowed", 2, Number(call.minutes_left())),
        ("KB allowed", 2, Number(1000)),
        ("Conference", 1, Number(0)),
        ("Conferences joined", 5, Number(0)),
        ("Conferences scanned", 5, Number(0)),
        ("Minutes added by a conference", 2, Number(0)),
        ("Minutes added by uploads", 2, Number(0)),
        ("Language", 4, text("")),
        ("Full name", 25, text(&capitals(call.caller.trim()))),
        ("Minutes left", 2, Number(call.minutes_left())),
        ("Node", 1, Number(call.node.into())),
        ("Event time", 5, text("00:00")),
        ("Event on", 2, text(" 0")),
        ("Not used", 2, text("")),
        ("Message number", 4, Number(0)),
        ("COM port", 1, text(&call.port().to_string())),
        ("Not used", 2, text("")),
    ]
}

pub(super) fn write(call: &Call) -> Result<Vec<u8>, Invalid> {
    let mut file = Vec::new();
    for (name, width, value) in layout(call) {
        let (mut bytes, filler) = match value {
            Value::Text(text) if text.chars().count() > width => {
                let name = name.to_lowercase();
                return Err(Invalid::new(format!(
                    "PCBOARD.SYS holds a {name} of {width} characters at most, and {text} is longer."
                )));
            }
            Value::Text(text) => (cp437::encode(&text)?, b' '),
            Value::Number(number) => (number.to_le_bytes().to_vec(), 0),
        };
        bytes.resize(width, filler);
        file.extend(bytes);
    }
    Ok(file)
}

pub(super) fn fields(file: &[u8]) -> Vec<DropField> {
    let mut fields = Vec::new();
    let mut offset = 0;
    for (name, width, kind) in layout(&Call::default()) {
        let Some(bytes) = file.get(offset..offset + width) else { break };
        let value = match (kind, bytes) {
            (Value::Text(_), _) => cp437::decode(bytes).trim().to_owned(),
            (Value::Number(_), &[byte]) => byte.to_string(),
            (Value::Number(_), &[low, high]) => i16::from_le_bytes([low, high]).to_string(),
            (Value::Number(_), _) => {
                bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
            }
        };
        fields.push(DropField { place: format!("byte {offset}"), name, value });
        offset += width;
    }
    fields
}
