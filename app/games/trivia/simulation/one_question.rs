//! "Preview this question": one question, asked again and again.

use doorwright_formats::Question;
use doorwright_formats::trivia::config::{TriviaConfig, UNREGISTERED_MINUTES};

use super::asking::AskedQuestion;
use super::{WORDING, draw, from_board};
use crate::screen::Screen;
use crate::simulation::{Assumption, Caller, Key, PreviewContext, PreviewTarget, Simulation, Time};

pub(super) struct OneQuestion {
    asking: AskedQuestion,
    /// `None` where callers are never offered it.
    category: Option<String>,
    caller: Caller,
    node: Option<u8>,
    minutes: u32,
}

impl OneQuestion {
    pub(super) fn new(
        question: &Question,
        config: Option<(Option<u8>, TriviaConfig)>,
        caller: &Caller,
    ) -> Self {
        let (node, config) = config.unzip();
        let name = config.as_ref().zip(question.category).map(|(config, category)| config.category(category));
        Self {
            asking: AskedQuestion::new(question.clone()),
            category: name.filter(|name| !name.is_empty()),
            caller: caller.clone(),
            node: node.flatten(),
            minutes: config.map_or(UNREGISTERED_MINUTES, |config| config.minutes_per_game()),
        }
    }
}

impl Simulation for OneQuestion {
    fn screen(&self) -> Screen {
        let mut screen = self.asking.draw(self.category.as_deref().unwrap_or("(no category)"), true);
        if !self.caller.ansi {
            screen.make_plain();
        }
        draw::status_bar(&mut screen, &draw::who(&self.caller, self.node), &format!("{} min", self.minutes));
        screen
    }

    fn key(&mut self, key: Key, _now: Time) {
        match self.asking.verdict {
            Some(_) => self.asking = AskedQuestion::new(self.asking.question.clone()),
            None => self.asking.key(key),
        }
    }

    fn update(&mut self, preview_target: &PreviewTarget, context: &PreviewContext<'_>) -> bool {
        let PreviewTarget::Question { folder, question } = preview_target else { return false };
        let fresh = Self::new(question, from_board::config(context.board, folder, None).ok(), context.caller);
        let before = std::mem::replace(self, fresh);
        if before.asking.question == *question {
            self.asking = before.asking;
        }
        true
    }

    fn note(&self) -> Option<String> {
        let note = match (&self.category, self.asking.question.answer()) {
            (None, _) => "No caller will be asked this: its category has no name.",
            (_, "") => "No caller can get this right: it has no right answer.",
            _ => return None,
        };
        Some(note.to_owned())
    }

    fn assumptions(&self) -> Vec<Assumption> {
        WORDING.map(Assumption::fixed).into()
    }
}
