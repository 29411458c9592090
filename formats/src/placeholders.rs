//! Commands in which a board replaces `%` and one character.

/// Replaces each code with its `value`. The first that has none is the error.
pub(crate) fn fill(command: &str, value: impl Fn(char) -> Option<String>) -> Result<String, char> {
    let (mut filled, mut characters) = (String::new(), command.chars());
    while let Some(character) = characters.next() {
        if character != '%' {
            filled.push(character);
        } else if let Some(code) = characters.next() {
            filled.push_str(&value(code).ok_or(code)?);
        }
    }
    Ok(filled)
}
