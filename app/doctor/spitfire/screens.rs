//! Door screens that do not agree with the menu.

use doorwright_formats::Severity;

use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doctor::{Finding, RuleGroup};
use crate::software::spitfire::{self, SpitfireNode, screens};

pub(in crate::doctor) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "The callers' screens",
    rules: &[("screen-stale", "A door screen with a wrong letter or title, or a door too many or too few.")],
    examine,
};

fn examine(board: &Board, findings: &mut Vec<Finding>) {
    let mut reported = Vec::new();
    for home in SpitfireNode::homes(board) {
        // While doors are crossed, the screen may be right and the menu wrong. Realigning redraws the
        // screens.
        if !spitfire::crossed(board, &home).is_empty() {
            continue;
        }
        for (path, screen) in screens::door_screens(board, &home) {
            let correction = screen.mend();
            if correction.wrong.is_empty() || reported.contains(&path) {
                continue;
            }
            let level = screen.level().map(|level| format!(" for security {level}")).unwrap_or_default();
            let wrong = correction.wrong.join("; ");
            let mut message =
                format!("This door screen{level} does not agree with {}: {wrong}.", home.menu_path);
            let rival = screens::other_menu(board, &home, &path);
            match (&correction.bytes, &rival) {
                (_, Some(other)) => {
                    message += &format!(
                        " The node in {other} shows the same screen for a different menu, so give each \
                         node a screen of its own."
                    )
                }
                (Err(why), _) => {
                    message +=
                        &format!(" Doorwright cannot redraw it. {why} Correct it in your drawing program.")
                }
                _ => {}
            }
            let mut finding = Finding::new(Severity::Warning, "screen-stale", &path, message);
            if correction.bytes.is_ok() && rival.is_none() {
                let (folder, path) = (home.folder.clone(), path.clone());
                finding = finding.with_fix("Redraw its entries", move |board| mend(board, &folder, &path));
            }
            findings.push(finding);
            reported.push(path);
        }
    }
}

fn mend(board: &Board, folder: &BoardPath, path: &BoardPath) -> Result<Change, Refusal> {
    let found = screens::door_screens(board, &SpitfireNode::read(board, folder))
        .into_iter()
        .find(|(other, _)| other == path);
    let (_, screen) = found.ok_or_else(|| Refusal::at(path, "The file has changed since it was checked."))?;
    let change = screens::change_from(board, vec![(path.clone(), screen.mend())]);
    Ok(change.described(format!("Redrew the doors on {}", path.name())))
}
