//! A door's score files, and publishing one as a bulletin.

use egui::{Button, TextStyle, Ui, vec2};

use super::SelectedDoor;
use crate::board::settings::PublishedScores;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doors::test::TestResult;
use crate::doors::upkeep::score_files::{ScoreFile, help, score_files};
use crate::doors::upkeep::{bulletins, scores};
use crate::gui::preview::ScreenView;
use crate::gui::{Cx, Job, Memo, widgets};
use crate::preview::screen_file::as_sent;
use crate::screen::Screen;
use crate::simulation::Caller;
use crate::software::DoorId;

/// With its words in the list.
type Bulletin = (BoardPath, String);

#[derive(Default)]
pub struct ScoresCard {
    /// Also by how much the door's tests have seen.
    files: Memo<(u64, DoorId, usize), Result<Vec<ScoreFile>, Refusal>>,
    /// A new one comes first.
    bulletins: Memo<(u64, DoorId, Option<BoardPath>), Vec<Bulletin>>,
    help: Memo<(u64, DoorId), Option<String>>,
    form: Form,
    preview: Option<Preview>,
}

/// What the sysop has chosen for one door.
#[derive(Default)]
struct Form {
    door: Option<DoorId>,
    file: FileChoice,
    bulletin: FileChoice,
    replaces: bool,
    publishing: Option<Job<Result<Change, Refusal>>>,
    refusal: Option<Refusal>,
}

#[derive(Default, Clone, PartialEq)]
enum FileChoice {
    /// The first that is offered.
    #[default]
    Usual,
    Listed(BoardPath),
    Typed(String),
}

struct Preview {
    path: BoardPath,
    screen: Memo<u64, Result<Screen, String>>,
    view: ScreenView,
}

impl ScoresCard {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, selected: &SelectedDoor<'_>) {
        let (board, door) = (cx.board, &selected.door.id);
        if self.form.door.as_ref() != Some(door) {
            self.form = Form { door: Some(door.clone()), ..Form::default() };
        }
        if let Some(change) = Job::finish(&mut self.form.publishing) {
            let refusal = change.and_then(|change| cx.try_apply(&change)).err();
            match refusal {
                Some(_) => self.form.refusal = refusal,
                None => self.form = Form { door: Some(door.clone()), ..Form::default() },
            }
        }
        let tests = cx.door_tests().of(door, selected.title);
        let key = (board.revision(), door.clone(), tests.iter().map(|test| test.requests.len()).sum());
        let tests = || tests.into_iter().cloned().collect::<Vec<TestResult>>();
        match &*self.files.get(key, || score_files(board, door, &tests())) {
            Ok(files) => {
                published(ui, cx, door, files);
                let help = self.help.get((board.revision(), door.clone()), || help(board, door));
                help.iter().for_each(|help| drop(widgets::note(ui, help)));
                self.publishing(ui, cx, door, files);
            }
            Err(why) => drop(ui.label(why.to_string())),
        }
        self.preview.take_if(|preview| !preview.show(ui, cx));
    }

    fn publishing(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorId, files: &[ScoreFile]) {
        let (board, form) = (cx.board, &mut self.form);
        let mut offered: Vec<_> = files.iter().collect();
        offered.sort_by_key(|file| !file.bulletins.is_empty());
        let words = |file: &&ScoreFile| {
            let unwritten = if file.exists { "" } else { " (not written yet)" };
            (file.path.clone(), format!("{}{unwritten}", file.path.dos_name()))
        };
        let offered: Vec<_> = offered.iter().map(words).collect();
        let help =
            "The file in which the door writes its scores or news. Name another from the door's folder.";
        let file = widgets::form_row(ui, "Score file", help, |ui| {
            form.file.show(ui, "Score file", &offered, "such as SCORES.ANS", |text| {
                bulletins::score_file(board, door, text)
            })
        });
        let chosen = file.clone().and_then(Result::ok);
        let bulletins = self.bulletins.get((board.revision(), door.clone(), chosen.clone()), || {
            bulletin_choices(board, door, chosen.as_ref())
        });
        let help =
            "The file that your board shows to callers. The scores are copied over it after each call.";
        let bulletin = widgets::form_row(ui, "Bulletin", help, |ui| {
            let typed = |text: &str| bulletins::bulletin(board, &chosen.clone().unwrap_or_default(), text);
            form.bulletin.show(ui, "Bulletin", &bulletins, r"such as C:\BBS\BULLET3.ANS", typed)
        });
        let target = bulletin.clone().and_then(Result::ok).filter(|path| board.exists(path));
        let is_own = |path: &BoardPath| {
            files.iter().any(|it| Some(&it.path) == chosen.as_ref() && it.bulletins.contains(path))
        };
        match target.as_ref().filter(|path| !is_own(path)) {
            Some(path) => {
                let help = "What it holds now is kept beside it, with the ending .OLD.";
                ui.checkbox(&mut form.replaces, format!("Replace what {} holds now", path.dos_name()))
                    .on_hover_text(help);
            }
            None => form.replaces = false,
        }
        ui.horizontal_wrapped(|ui| {
            let is_ready = file.is_some() && bulletin.is_some() && form.publishing.is_none();
            if ui.add_enabled(is_ready, Button::new("Publish it")).clicked()
                && let Some((file, bulletin)) = file.zip(bulletin)
            {
                let (board, door, replaces) = (board.clone(), door.clone(), form.replaces);
                let publish = move || {
                    scores::publish(
                        &board,
                        &door,
                        &PublishedScores { file: file?, bulletin: bulletin? },
                        replaces,
                    )
                };
                (form.publishing, form.refusal) = (Some(Job::start(ui.ctx(), publish)), None);
            }
            let scores = chosen.clone().filter(|path| board.exists(path));
            for (label, path) in [("Preview the scores", scores), ("Preview the bulletin", target.clone())] {
                if let Some(path) = path.filter(|_| ui.button(label).clicked()) {
                    self.preview =
                        Some(Preview { path, screen: Memo::default(), view: ScreenView::default() });
                }
            }
        });
        form.refusal.iter().for_each(|why| widgets::error(ui, why));
    }
}

fn published(ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorId, files: &[ScoreFile]) {
    let copies: Vec<_> =
        files.iter().flat_map(|file| file.bulletins.iter().map(|to| (&file.path, to))).collect();
    if files.is_empty() {
        ui.label(
            "No score file was found. Many doors write one only after a game, or once their setup names it.",
        );
    } else if copies.is_empty() {
        ui.label("Its scores are not copied to a bulletin.");
    }
    for (file, bulletin) in copies {
        ui.push_id((file, bulletin), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("{} is copied to {}.", file.dos_name(), cx.board.display_path(bulletin)));
                if ui
                    .button("Stop")
                    .accessible_name(format!("Stop copying to {}", bulletin.dos_name()))
                    .clicked()
                {
                    cx.apply(scores::unpublish(cx.board, door, Some(file), Some(bulletin)));
                }
            })
        });
    }
}

fn bulletin_choices(board: &Board, door: &DoorId, file: Option<&BoardPath>) -> Vec<(BoardPath, String)> {
    // The folder comes last, where a narrow window cuts it off.
    let in_words = |path: &BoardPath, about: &str| {
        format!("{}{about}, in {}", path.dos_name(), board.display_path(&path.parent()))
    };
    let new = bulletins::new_bulletin(board, door, &file.cloned().unwrap_or_default());
    let new = new.map(|path| (path.clone(), in_words(&path, " (new)")));
    let published = scores::all_published(board);
    let listed = bulletins::bulletins(board).into_iter().map(|path| {
        let from = published
            .iter()
            .find(|(_, copy)| copy.bulletin == path)
            .map(|(title, _)| format!(" (from {title})"));
        let words = in_words(&path, &from.unwrap_or_default());
        (path, words)
    });
    let mut all: Vec<_> = new.into_iter().chain(listed).collect();
    // A file that is published already is not offered a second bulletin unasked.
    all.sort_by_key(|(path, _)| {
        !published.iter().any(|(_, it)| it.bulletin == *path && Some(&it.file) == file)
    });
    all
}

impl FileChoice {
    /// A list, and a box for a file that it lacks. `None` while nothing is chosen.
    fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        offered: &[(BoardPath, String)],
        example: &str,
        find: impl Fn(&str) -> Result<BoardPath, Refusal>,
    ) -> Option<Result<BoardPath, Refusal>> {
        let typed = if let Self::Typed(_) = self { self.clone() } else { Self::Typed(String::new()) };
        let mut shown = match self {
            Self::Usual => offered.first().map_or(typed.clone(), |(path, _)| Self::Listed(path.clone())),
            _ => self.clone(),
        };
        let listed = offered.iter().map(|(path, words)| (Self::Listed(path.clone()), words.clone()));
        let options = listed.chain([(typed, "Another file…".to_owned())]);
        let mut is_changed = !offered.is_empty() && widgets::choice(ui, name, &mut shown, options).changed();
        let chosen = match &mut shown {
            Self::Usual => None,
            Self::Listed(path) => Some(Ok(path.clone())),
            Self::Typed(text) => {
                let text_box = widgets::text_box(text)
                    .font(TextStyle::Monospace)
                    .hint_text(widgets::placeholder(example));
                is_changed |= ui.add(text_box).accessible_name(format!("{name}'s path")).changed();
                (!text.trim().is_empty()).then(|| find(text))
            }
        };
        if is_changed {
            *self = shown;
        }
        chosen
    }
}

impl Preview {
    /// False once it is closed.
    fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>) -> bool {
        let (board, path) = (cx.board, &self.path);
        cx.follow(path);
        let screen = self.screen.get(board.revision_of(path), || {
            let bytes = if board.kind(path).is_none() {
                &[][..]
            } else {
                board.read(path).map_err(|why| why.to_string())?
            };
            as_sent(&path.dos_name(), bytes, &Caller::default()).whole().map_err(|why| why.to_string())
        });
        let title = format!("{}, as a caller sees it", path.dos_name());
        widgets::reading_dialog(ui, &title, 740.0, |ui| match &*screen {
            Ok(screen) => drop(self.view.show(ui, screen, false, vec2(ui.available_width(), f32::INFINITY))),
            Err(why) => widgets::error(ui, why),
        })
    }
}
