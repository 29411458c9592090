//! Telling an error message on the caller's screen from the text of a game.

/// An error counts only among this many lines of text at the end of the screen.
const LAST_LINES: usize = 6;
const COMPLAINTS: &str = "error|fatal|not found|cannot|cant|could not|couldnt|unable|missing|not \
                          exist|invalid|bad|corrupt|corrupted|failed";
/// Games complain too: "You cannot go that way". An error is about one of these, or names a file.
const SUBJECTS: &str =
    "file|files|config|configuration|cfg|setup|path|directory|dropfile|fossil|com port|runtime";
/// The door says that it can do without.
const RECOVERIES: &str =
    "creating|created|new|default|defaults|using|skipping|skipped|continuing|unregistered";
const KEY_PROMPTS: &str =
    "any key|a key|enter to|return to|press enter|hit enter|press return|hit return|pause|paused";

/// The error with which a screen ends, if it does. Only advice and a prompt for a key may follow it.
pub fn error_on(screen: &str) -> Option<&str> {
    let lines = screen.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic));
    let mut from_end = lines.rev().take(LAST_LINES).peekable();
    let last = *from_end.peek()?;
    let is_stopped = is_error(last) || has_any(last, KEY_PROMPTS) || has_any(last, "sysop");
    from_end.filter(|line| is_stopped && is_error(line)).last()
}

fn is_error(line: &str) -> bool {
    let is_file_name = |word: &str| {
        word.trim_matches(|c: char| !c.is_alphanumeric()).rsplit_once('.').is_some_and(|(stem, extension)| {
            stem.ends_with(char::is_alphanumeric)
                && extension.len() == 3
                && extension.chars().all(|c| c.is_ascii_alphabetic())
        })
    };
    let words = words(line);
    let has_number =
        words.split(" error ").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_technical = has_any(line, SUBJECTS) || has_number || line.split(' ').any(is_file_name);
    has_any(line, COMPLAINTS) && is_technical && !has_any(line, RECOVERIES)
}

/// Whether a line has one of the phrases, which `|` separates, as whole words.
fn has_any(line: &str, phrases: &str) -> bool {
    let words = words(line);
    phrases.split('|').any(|phrase| words.contains(&format!(" {phrase} ")))
}

/// The words in small letters, with a space before and after each.
fn words(line: &str) -> String {
    let line = line.to_lowercase().replace('\'', "");
    let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", words.collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::error_on;

    #[test]
    fn an_error_is_found_above_advice_and_a_prompt() {
        for error in
            ["** ERROR READING MAP.DAT! **", "Can't open the drop file.", "Bad config, line 3", "Error #53"]
        {
            for rest in ["", "\nRun the editor first.\n\nPress <ANY KEY>", "\nPlease tell your sysop."] {
                assert_eq!(error_on(&format!("Golf 1.0\n\n  {error}{rest}")), Some(error));
            }
        }
    }

    #[test]
    fn a_game_and_a_file_that_it_does_without_are_no_error() {
        for screen in [
            "You cannot go that way.\nPress any key",
            "The Tower of Terror, file one\nPress a key",
            "Error: invalid choice.",
            "The princess is missing...why?",
            "SCORES.DAT not found, creating it.\nPress any key",
            "Cannot open NEWS.TXT\nWhat is your name?",
            "",
        ] {
            assert_eq!(error_on(screen), None);
        }
    }
}
