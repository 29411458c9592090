//! Door screens that do not agree with the menu.

use doorwright_formats::Severity;

use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doctor::{Finding, RuleGroup};
use crate::software::spitfire::{self, SpitfireNode, screen_roles, screens};

pub(in crate::doctor) const RULE_GROUP: RuleGroup = RuleGroup {
    title: "The callers' screens",
    rules: &[
        ("screen-stale", "A door screen with a wrong letter or title, or a door too many or too few."),
        ("screen-sentence", "A sentence on a door screen that gives the wrong letter for a door."),
        ("screen-unsure", "A screen that lists doors by letter, and may or may not be the door menu."),
    ],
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
        let [menus, unsure] = screen_roles::door_lists(board, &home);
        for (path, screen) in unsure.into_iter().filter(|(path, _)| !reported.contains(path)) {
            if !findings.iter().any(|finding| finding.rule == "screen-unsure" && finding.file == path) {
                findings.push(question(path, &screen.mend().wrong));
            }
        }
        for (path, screen) in menus {
            if reported.contains(&path) {
                continue;
            }
            for remark in screen.wrong_sentences() {
                let message = format!("{remark} Correct that in your drawing program.");
                if !findings.iter().any(|finding| finding.file == path && finding.message == message) {
                    findings.push(Finding::new(Severity::Warning, "screen-sentence", &path, message));
                }
            }
            let correction = screen.mend();
            if correction.wrong.is_empty() {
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

fn question(path: BoardPath, wrong: &[String]) -> Finding {
    let (severity, if_so) = match wrong {
        [] => (Severity::Note, String::new()),
        _ => (Severity::Warning, format!(" If so, it is out of date: {}.", wrong.join("; "))),
    };
    let message = format!(
        "Is this the door menu that callers see?{if_so} Doorwright leaves it alone until you answer, on the \
         Screens page or with menu screens."
    );
    Finding::new(severity, "screen-unsure", &path, message)
        .with_fix("Yes, keep it up to date", move |board| screens::record_answer(board, &path, true))
        .only_when_asked()
}

fn mend(board: &Board, folder: &BoardPath, path: &BoardPath) -> Result<Change, Refusal> {
    let all = screens::door_screens(board, &SpitfireNode::read(board, folder));
    let found = all.into_iter().find(|(other, _)| other == path);
    let (_, screen) = found.ok_or_else(|| crate::doctor::out_of_date(path))?;
    let change = screens::change_from(board, vec![(path.clone(), screen.mend())]);
    Ok(change.described(format!("Redrew the doors on {}", path.name())))
}
