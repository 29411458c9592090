//! DOS's wildcards, which work on a name of eight places and an ending of three.

/// Padded with spaces, and with a `*` spread out as question marks.
fn places(name: &str) -> Vec<char> {
    let (stem, ending) = name.split_once('.').unwrap_or((name, ""));
    let spread = |part: &str, width: usize| {
        let (fixed, filler) = part.split_once('*').map_or((part, ' '), |(fixed, _)| (fixed, '?'));
        fixed.to_ascii_uppercase().chars().chain(std::iter::repeat(filler)).take(width).collect::<Vec<_>>()
    };
    // A lone star is cmd.exe's way of writing *.*
    [spread(stem, 8), spread(if name == "*" { "*" } else { ending }, 3)].concat()
}

pub(super) fn matches(pattern: &str, name: &str) -> bool {
    places(pattern).into_iter().zip(places(name)).all(|(wanted, found)| wanted == '?' || wanted == found)
}

/// What `name` becomes when it is copied or renamed to `pattern`.
pub(super) fn renamed(name: &str, pattern: &str) -> String {
    let pick = |(new, old)| if new == '?' { old } else { new };
    let new: Vec<_> = places(pattern).into_iter().zip(places(name)).map(pick).collect();
    let parts = new.chunks(8).map(|part| part.iter().filter(|place| **place != ' ').collect::<String>());
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_and_rename_as_in_dos() {
        assert!(matches("dorinfo?.*", "DORINFO1.DEF") && matches("A??.*", "A") && !matches("*.D", "A.DAT"));
        let new = ["*.*", "*.BAK", "??????2.*", "NEW", "*."].map(|pattern| renamed("NODE001.DAT", pattern));
        assert_eq!(new, ["NODE001.DAT", "NODE001.BAK", "NODE002.DAT", "NEW", "NODE001"]);
    }
}
