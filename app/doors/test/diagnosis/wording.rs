//! Telling an error message or a refusal from the text of a game. Wording only supports what a door did.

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
/// Reasons for turning a caller away.
const REFUSALS: &str = "no time left|no time remaining|no more time|out of time|enough time|time limit|time has \
    expired|time expired|insufficient time|0 minutes left|0 minutes remaining|in use|another node|other node|already \
    playing|else is playing|else is using|is locked|is busy|one player at a time|one user at a time|one caller at a \
    time|access denied|not allowed|not authorized|not permitted|security level|access level|too low|locked out|have \
    access|no access|is closed|closed for|closed until|down for|maintenance|not available|unavailable|has \
    expired|is full|not open|requires ansi|must have ansi|ansi is required|not supported|\
    no turns|no more turns|out of turns|all your turns|time is up|already played|is shut|are closed|has closed|\
    somebody else is|someone else is|another player is|another caller is|another user is|trial is over|period is \
    over|trial has ended|period has ended|has run out|have run out|are banned|been banned|not been reset|must be \
    reset|needs to be reset|not been initialized|not been set up|not been configured|not configured|not set up";
/// A fortune may hold any phrase, but a refusal speaks of one of these.
const REFUSED: &str = "sorry|game|door|node|caller|sysop|board|bbs|today|play|playing|minutes|access|security|ansi|\
    left|remaining|limit|level|turns|player|trial|evaluation|right now|at the moment|come back|call back";
/// These suit a refusal, and a goodbye just as well.
const REGRETS: &str = "sorry|try again|try later|call back|call again|cannot|cant|may not|denied|no time";
/// Beside an errorlevel of failure, one of these is enough to doubt a screen.
const TROUBLES: &str = "error|fatal|corrupt|corrupted|damaged|invalid|unable|not found|abort|aborted|aborting|halted|\
    terminated|your sysop|the sysop|closed|shut|locked|busy|expired|refused|banned|barred|must be|required|requires|\
    come back|go away|too many|too slow|too late|not ready|no room|offline|disabled|to enter|may enter|no entry|\
    admitted|members only|not welcome";
/// Common words of other languages, in which a refusal cannot be told from a fortune.
const NOT_ENGLISH: &str =
    "ist|nicht|kein|keine|und|niet|geen|het|est|pas|vous|está|esta|puede|não|sono|inte|ikke";
/// A door says these of itself before it has shown anything.
const CREDITS: &str =
    "copyright|c|version|registered|unregistered|written by|rights reserved|loading|please wait";
const FEWEST_LETTERS_TO_READ: usize = 20;
/// A longer line may have a word such as "failed" in passing.
const LONGEST_COMPLAINT: usize = 6;
/// Screens with more lines than this are a game's own.
const LONGEST_REFUSAL: usize = 8;

/// The error with which a screen ends, if it does. Only advice and a prompt for a key may follow it.
pub fn error_on(screen: &str) -> Option<&str> {
    let mut from_end = last_lines(screen).peekable();
    let last = *from_end.peek()?;
    let is_stopped = is_error(last) || has_any(last, KEY_PROMPTS) || has_any(last, "sysop");
    from_end.filter(|line| is_stopped && is_error(line)).last()
}

/// The first error among the last lines of a program that has ended. A goodbye may stand below it.
pub fn error_before_exit(screen: &str) -> Option<&str> {
    last_lines(screen).filter(|line| is_error(line)).last()
}

/// A line among the last that complains of anything at all.
pub fn complaint_on(screen: &str) -> Option<&str> {
    let complains = |line: &&str| has_any(line, COMPLAINTS) && !has_any(line, RECOVERIES);
    error_before_exit(screen).or_else(|| last_lines(screen).filter(complains).last())
}

/// The line that turns the caller away. If the door `has_failed` by its errorlevel, weaker words will do.
pub fn refusal_on(screen: &str, has_failed: bool) -> Option<&str> {
    let is_sure = |line: &&str| has_any(line, REFUSALS) && (has_failed || has_any(line, REFUSED));
    last_lines(screen).filter(is_sure).last().or_else(|| {
        last_lines(screen).filter(|line| has_failed && is_short(screen) && has_any(line, REGRETS)).last()
    })
}

pub fn is_short(screen: &str) -> bool {
    lines_with_words(screen).count() <= LONGEST_REFUSAL
}

/// Whether a screen could be all that a door has to offer: it has text below its title, and no sign of trouble.
pub fn is_worth_reading(screen: &str) -> bool {
    let is_trouble = |line: &str| {
        [TROUBLES, NOT_ENGLISH].iter().any(|phrases| has_any(line, phrases))
            || has_any(line, COMPLAINTS) && line.split_whitespace().count() <= LONGEST_COMPLAINT
    };
    let text =
        lines_with_words(screen).skip(1).filter(|line| !is_only_pause(line) && !has_any(line, CREDITS));
    text.map(|line| line.matches(char::is_alphabetic).count()).sum::<usize>() >= FEWEST_LETTERS_TO_READ
        && !last_lines(screen).any(is_trouble)
        && refusal_on(screen, true).is_none()
}

/// Whether a prompt only asks for a key to go on.
pub fn is_pause(prompt: &str) -> bool {
    has_any(prompt, KEY_PROMPTS)
        || has_any(prompt, "more|continue|press space|hit space|anykey")
        || matches!(words(prompt).trim(), "enter" | "return")
}

/// A door may give its reason and ask for a key on one line.
fn is_only_pause(line: &str) -> bool {
    line.split(['.', '!']).filter(|sentence| sentence.contains(char::is_alphabetic)).all(is_pause)
}

/// What is most worth quoting of a screen: a complaint, or else the last line that is more than a pause.
pub fn last_words(screen: &str) -> Option<&str> {
    let lines = || lines_with_words(screen);
    complaint_on(screen)
        .or_else(|| lines().rfind(|line| !is_only_pause(line)))
        .or_else(|| lines().next_back())
}

/// From the foot of the screen upwards.
fn last_lines(screen: &str) -> impl Iterator<Item = &str> {
    lines_with_words(screen).rev().take(LAST_LINES)
}

fn lines_with_words(screen: &str) -> impl DoubleEndedIterator<Item = &str> {
    screen.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic))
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
pub fn has_any(line: &str, phrases: &str) -> bool {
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
    use super::*;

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
    fn a_refusal_is_told_from_a_fortune() {
        for refusal in [
            "Sorry, you are out of time.",
            "The game is in use on node 2.",
            "Your access level is too low",
            "Someone else is on the green right now.",
            "The club is shut. Come back at dawn.",
            "Your evaluation period has ended.",
            "The game has not been set up yet.",
        ] {
            assert_eq!(refusal_on(&format!("Golf\n{refusal}\nPress a key"), false), Some(refusal));
        }
        for fortune in [
            "Reply hazy, try again later.",
            "There is no time like the present.",
            "A mind that is closed gathers no wisdom.",
            "Someone else is always luckier.",
            "Day 3 of your evaluation period",
        ] {
            assert_eq!(refusal_on(&format!("Fortune\n{fortune}\nPress a key"), false), None);
        }
    }

    #[test]
    fn a_screen_is_worth_reading_if_it_has_text_and_no_trouble() {
        for (text, is_worth) in [
            ("Still waters make poor millers.", true),
            ("1912 The first mill on this pond failed within a year", true),
            ("", false),
            ("Copyright 1993 by the Pond Software Company", false),
            ("Initialization of the pond failed", false),
            ("The pond has dried up. Tell your sysop.", false),
            ("Das Spiel ist heute geschlossen", false),
            ("Your rank is not high enough to enter", false),
        ] {
            assert_eq!(
                is_worth_reading(&format!("Almanac\n{text}\nPress any key to go on")),
                is_worth,
                "{text}"
            );
        }
    }

    #[test]
    fn a_reason_is_quoted_though_a_pause_shares_its_line() {
        assert_eq!(
            last_words("Golf\nRain stops play. Hit a key.\n[Enter]"),
            Some("Rain stops play. Hit a key.")
        );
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
