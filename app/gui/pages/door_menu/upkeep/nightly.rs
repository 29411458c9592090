//! A door's maintenance in the board's events.

use doorwright_formats::dos::batch::Command;
use egui::{Button, RichText, TextStyle, Ui};

use super::SelectedDoor;
use crate::board::diff::visible;
use crate::board::{Board, Refusal};
use crate::doors::upkeep::DoorPlace;
use crate::doors::upkeep::nightly::{self, Need, Scheduled};
use crate::doors::upkeep::nightly_test::{self, JobTest, JobVerdict};
use crate::dosbox::DosboxSettings;
use crate::gui::{Cx, Job, Memo, widgets};
use crate::software::{DoorId, Event, NightlyJob};

#[derive(Default)]
pub struct NightlyCard {
    state: Memo<(u64, DoorId), Result<State, Refusal>>,
    form: Option<Form>,
    shows_events: bool,
}

struct State {
    jobs: Vec<Scheduled>,
    need: Option<Need>,
    help: Option<String>,
}

/// What the sysop has typed for one door, and its test. Dropping it stops the test.
struct Form {
    door: (DoorId, String),
    command: String,
    event: EventChoice,
    batch_file: String,
    test: Option<Job<JobTest>>,
    /// The job that is added if it passes.
    to_add: Option<NightlyJob>,
    tested: Option<JobTest>,
    refusal: Option<Refusal>,
}

#[derive(Clone, PartialEq)]
enum EventChoice {
    /// Enough where the board has one event, or makes one for each job.
    None,
    Listed(String),
    BatchFile,
}

impl State {
    fn of(board: &Board, door: &DoorId) -> Result<Self, Refusal> {
        let files = DoorPlace::of(board, door)?.files(board);
        let jobs = nightly::scheduled(board, door);
        let is_met = |need: &Need| jobs.iter().any(|job| job.command.to_uppercase().contains(&need.command));
        let help = files.kind.as_ref().and_then(|kind| kind.nightly_help.clone());
        Ok(Self { help, need: nightly::need(board, &files).filter(|need| !is_met(need)), jobs })
    }
}

impl NightlyCard {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, selected: &SelectedDoor<'_>) {
        let (board, door) = (cx.board, &selected.door.id);
        match &*self.state.get((board.revision(), door.clone()), || State::of(board, door)) {
            Ok(state) => {
                let key = (door.clone(), selected.title.to_owned());
                self.form.take_if(|form| form.door != key);
                self.form.get_or_insert_with(|| Form::new(board, key, state)).show(ui, cx, state);
            }
            Err(why) => drop(ui.label(why.to_string())),
        }
        if !board.events().is_empty() {
            self.shows_events |= ui.add(widgets::quiet_button("Show the board's events")).clicked();
        }
        self.shows_events = self.shows_events && show_events(ui, board);
    }
}

impl Form {
    fn new(board: &Board, door: (DoorId, String), state: &State) -> Self {
        let software = board.software();
        let event = match board.events().as_slice() {
            _ if software.has_event_for_each_job() => EventChoice::None,
            [] if !software.about().has_list => EventChoice::BatchFile,
            [only] => EventChoice::Listed(only.id.clone()),
            _ => EventChoice::None,
        };
        let command = state.need.as_ref().map(|need| need.command.clone()).unwrap_or_default();
        let batch_file = String::new();
        Self { door, command, event, batch_file, test: None, to_add: None, tested: None, refusal: None }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, state: &State) {
        if let Some(tested) = Job::finish(&mut self.test) {
            let has_failed = matches!(tested.verdict, JobVerdict::Fails(_));
            self.tested = Some(tested);
            if !has_failed {
                self.add(cx);
            }
        }
        for (index, job) in state.jobs.iter().enumerate() {
            ui.push_id(index, |ui| ui.horizontal_wrapped(|ui| self.scheduled(ui, cx, job)));
        }
        match &state.need {
            Some(Need { command, is_certain }) => {
                let who = if *is_certain { "This door needs" } else { "Its manual asks for" };
                widgets::warning(ui, format!("{who} {command} to run each night."));
            }
            None if state.jobs.is_empty() => {
                drop(ui.label("No event runs anything for this door. Many doors need nothing."))
            }
            None => {}
        }
        state.help.iter().for_each(|help| drop(widgets::note(ui, help)));
        let help = "The door's program or batch file, with its arguments. It runs once a night, in the door's folder.";
        let is_edited = widgets::form_row(ui, "Command", help, |ui| {
            let text = widgets::text_box(&mut self.command).font(TextStyle::Monospace);
            ui.add(text.hint_text(widgets::placeholder("such as MAINT")))
                .accessible_name("Nightly command")
                .changed()
        });
        if !cx.board.software().has_event_for_each_job() {
            self.event_choice(ui, cx.board);
        }
        if is_edited {
            self.reset();
        }
        ui.horizontal_wrapped(|ui| {
            self.buttons(ui, cx);
            let help = "For a door that needs none, or whose maintenance something else runs.";
            if state.need.is_some()
                && ui.add(widgets::quiet_button("Do not remind me")).on_hover_text(help).clicked()
            {
                cx.apply(nightly::dismiss_need(cx.board, &self.door.0));
            }
        });
        self.refusal.iter().for_each(|why| widgets::error(ui, why));
        self.tested.iter().for_each(|tested| show_test(ui, tested));
    }

    fn scheduled(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, job: &Scheduled) {
        let (door, command) = (self.door.0.clone(), &job.command);
        ui.label(visible(&format!("{}.", job.in_words())));
        if !job.event.starts.is_empty()
            && ui.button("Test").accessible_name(format!("Test {command}")).clicked()
        {
            self.reset();
            match nightly::job(cx.board, &door, command) {
                Ok(job) => self.start_test(cx, job),
                Err(why) => self.refusal = Some(why),
            }
        }
        if ui.button("Take out").accessible_name(format!("Take out {command}")).clicked() {
            self.reset();
            cx.apply(nightly::remove(cx.board, &door, Some(command), Some(&job.event.id)));
        }
    }

    fn event_choice(&mut self, ui: &mut Ui, board: &Board) {
        let help = "Choose one that your board runs once each night.";
        widgets::form_row(ui, "Event", help, |ui| {
            let events = board.events();
            let unchosen = if events.is_empty() { "This board has none" } else { "Choose one" };
            let unchosen =
                (self.event == EventChoice::None).then(|| (EventChoice::None, unchosen.to_owned()));
            let listed = events.iter().map(|event| (EventChoice::Listed(event.id.clone()), in_short(event)));
            let other = (EventChoice::BatchFile, "A batch file of mine…".to_owned());
            let options = unchosen.into_iter().chain(listed).chain([other]);
            if widgets::choice(ui, "Nightly event", &mut self.event, options).changed() {
                self.refusal = None;
            }
            if self.event == EventChoice::BatchFile {
                let text = widgets::text_box(&mut self.batch_file).font(TextStyle::Monospace);
                let example = widgets::placeholder(r"such as C:\BAT\NIGHTLY.BAT");
                ui.add(text.hint_text(example)).accessible_name("Nightly batch file");
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if self.test.is_some() {
            ui.label("Running it on a copy of the board…");
            if ui.button("Stop").clicked() {
                self.reset();
            }
            return;
        }
        if ui.add_enabled(!self.command.trim().is_empty(), Button::new("Test it and add it")).clicked() {
            self.reset();
            let job = nightly::job(cx.board, &self.door.0, &self.command);
            match job.and_then(|job| nightly::add(cx.board, &job, self.event_name()).map(|_| job)) {
                Ok(job) => {
                    self.to_add = Some(job.clone());
                    self.start_test(cx, job);
                }
                Err(why) => self.refusal = Some(why),
            }
        } else if self.to_add.is_some() && ui.button("Add it all the same").clicked() {
            self.add(cx);
        }
    }

    fn event_name(&self) -> Option<&str> {
        match &self.event {
            EventChoice::None => None,
            EventChoice::Listed(id) => Some(id),
            EventChoice::BatchFile => Some(self.batch_file.trim()).filter(|name| !name.is_empty()),
        }
    }

    fn start_test(&mut self, cx: &Cx<'_>, job: NightlyJob) {
        let (board, setup) = (cx.board.clone(), DosboxSettings::of(cx.preferences));
        self.test =
            Some(Job::stoppable(&cx.ctx(), move |stop| nightly_test::test(&board, &job, &setup, stop)));
    }

    fn add(&mut self, cx: &mut Cx<'_>) {
        let Some(job) = self.to_add.take() else { return };
        self.refusal = nightly::add(cx.board, &job, self.event_name()).and_then(|it| cx.try_apply(&it)).err();
        if self.refusal.is_none() {
            self.command.clear();
        }
    }

    fn reset(&mut self) {
        (self.test, self.to_add, self.tested, self.refusal) = (None, None, None, None);
    }
}

fn show_test(ui: &mut Ui, tested: &JobTest) {
    let message = visible(tested.verdict.message());
    match tested.verdict {
        JobVerdict::Works(_) => drop(ui.label(format!("✓ {message}"))),
        JobVerdict::Untested(_) => widgets::warning(ui, format!("It was not tested. {message}")),
        JobVerdict::Fails(_) => widgets::error(ui, format!("It failed its test. {message}")),
    }
    if !tested.screen.trim().is_empty() {
        widgets::folded_text(ui, "DOS's screen", false, || tested.screen.clone());
    }
}

/// Its name, with its first comment or else its first command.
fn in_short(event: &Event) -> String {
    let first =
        event.commands.iter().map(|line| line.trim()).find(|line| !line.is_empty() && !line.starts_with('@'));
    let words = first.map(|line| match Command::of_line(line) {
        Command::Nothing => line.get(3..).unwrap_or_default().trim(),
        _ => line,
    });
    visible(&words.map_or(event.id.clone(), |words| format!("{}: {words}", event.id)))
}

/// False once it is closed.
fn show_events(ui: &Ui, board: &Board) -> bool {
    widgets::reading_dialog(ui, "The board's events", 640.0, |ui| {
        for event in board.events().iter() {
            let when = event
                .schedule
                .in_words()
                .unwrap_or_else(|| format!("in {}", board.display_path(&event.file)));
            ui.label(widgets::bold(visible(&format!("{}, {when}", event.id))));
            let commands: Vec<_> = event.commands.iter().map(|line| visible(line)).collect();
            ui.label(RichText::new(commands.join("\n")).monospace());
        }
    })
}
