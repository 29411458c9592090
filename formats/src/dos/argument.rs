//! The path in one word of a command, which may be joined to a switch.

/// A word such as `/PC:\SF`, `-D..\NODE1` or `DROP=C:\SF`, split in front of its path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Argument<'a> {
    /// Empty if the path is the whole word, or if nothing shows where it begins.
    pub switch: &'a str,
    /// The rest of the word.
    pub path: &'a str,
}

/// A switch with more letters than this cannot be told from a switch and the first name of a path.
const SWITCH_LETTERS: usize = 2;
/// How far into `/cfg:GAME.CFG` a file's name may begin.
const LONGEST_SWITCH: usize = 5;

impl<'a> Argument<'a> {
    /// Splits any word. Quotation marks around it are left out.
    pub fn parse(word: &'a str) -> Self {
        let word = word.trim_matches('"');
        let (switch, path) = path_start(word).and_then(|at| word.split_at_checked(at)).unwrap_or(("", word));
        Self { switch, path }
    }

    /// The word's path, if that starts at a drive's root.
    pub fn rooted_path(word: &'a str) -> Option<&'a str> {
        Some(Self::parse(word).path).filter(|path| is_rooted(path))
    }

    /// Whether the path starts outside the current folder: at a root, at `..` or at a variable.
    pub fn leaves_folder(self) -> bool {
        is_rooted(self.path)
            || (self.path.starts_with(['.', '%'])
                && self.path.contains('\\')
                && !self.path.starts_with(r".\"))
    }

    /// Every file name that the word may hold, the likeliest first. Only a look at the folder can tell
    /// whether `/CGAME.CFG` names GAME.CFG or AME.CFG.
    pub fn possible_paths(self) -> impl Iterator<Item = &'a str> {
        let skipped = if self.path.starts_with(['/', '-']) { 1..=LONGEST_SWITCH } else { 0..=0 };
        skipped.filter_map(move |skip| self.path.get(skip..))
    }
}

fn is_rooted(path: &str) -> bool {
    matches!(path.as_bytes(), [b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\', ..])
}

fn path_start(word: &str) -> Option<usize> {
    let (before, _) = word.split_once('\\')?;
    let before_drive =
        before.strip_suffix(':').and_then(|rest| rest.strip_suffix(|c: char| c.is_ascii_alphabetic()));
    let switch_name = before.strip_prefix(['/', '-']);
    match before_drive {
        // In `/P:\SF` the letter is the switch.
        Some("/" | "-") => Some(before.len()),
        Some(switch) => Some(switch.len()),
        None if before.ends_with('%') => before.find('%'),
        None if before.ends_with('.') => Some(before.trim_end_matches('.').len()),
        None if switch_name.is_some_and(|name| name.len() <= SWITCH_LETTERS) => Some(before.len()),
        None => before.rfind(['=', '>', '<']).map(|sign| sign + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_switch_is_split_from_its_path() {
        for (word, switch, leaves_folder) in [
            (r"/PC:\SF", "/P", true),
            (r"-cfg:C:\SF\A.CFG", "-cfg:", true),
            (r"/P:\SF", "/P:", true),
            (r"/P\SF", "/P", true),
            (r"-D..\NODE1", "-D", true),
            (r"/D%HOME%\X", "/D", true),
            (r"DROP=C:\SF", "DROP=", true),
            (r">\LOG", ">", true),
            (r#""C:\SF""#, "", true),
            (r"\SF", "", true),
            (r"DROP=NODE1\X", "DROP=", false),
            (r"/D.\DATA", "/D", false),
            (r"DATA\X.CFG", "", false),
            (r"/CDATA\X.CFG", "", false),
            ("/N1", "", false),
        ] {
            let argument = Argument::parse(word);
            assert_eq!((argument.switch, argument.leaves_folder()), (switch, leaves_folder), "{word}");
            assert_eq!([argument.switch, argument.path].concat(), word.trim_matches('"'));
        }
    }

    #[test]
    fn a_bare_name_may_begin_anywhere_after_a_switch() {
        assert!(Argument::parse("/CGAME.CFG").possible_paths().any(|name| name == "GAME.CFG"));
        assert!(Argument::parse("GAME.CFG").possible_paths().eq(["GAME.CFG"]));
    }
}
