//! Where an item stands in the outline.

/// How deep an item sits in the outline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// An entry of the main menu.
    Topic,
    /// An entry of a topic's menu.
    Question,
    /// One step of a question's help.
    Answer,
}

impl Level {
    pub(super) const ALL: [Self; 3] = [Self::Topic, Self::Question, Self::Answer];

    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::Topic => "TOPIC",
            Self::Question => "QUESTION",
            Self::Answer => "ANSWER",
        }
    }
}

/// An item's position, each index from 0, whatever numbers the file gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum HintPosition {
    /// A topic.
    Topic(usize),
    /// A topic, then a question of it.
    Question(usize, usize),
    /// A topic, a question of it, then an answer to that.
    Answer(usize, usize, usize),
}

impl HintPosition {
    pub fn level(self) -> Level {
        match self {
            Self::Topic(..) => Level::Topic,
            Self::Question(..) => Level::Question,
            Self::Answer(..) => Level::Answer,
        }
    }

    pub fn index(self) -> usize {
        let (Self::Topic(index) | Self::Question(_, index) | Self::Answer(_, _, index)) = self;
        index
    }

    pub fn sibling(self, index: usize) -> Self {
        match self {
            Self::Topic(_) => Self::Topic(index),
            Self::Question(topic, _) => Self::Question(topic, index),
            Self::Answer(topic, question, _) => Self::Answer(topic, question, index),
        }
    }

    pub fn parent(self) -> Option<Self> {
        match self {
            Self::Topic(_) => None,
            Self::Question(topic, _) => Some(Self::Topic(topic)),
            Self::Answer(topic, question, _) => Some(Self::Question(topic, question)),
        }
    }

    /// The place of its child at `index`. Answers have none.
    pub fn child(self, index: usize) -> Option<Self> {
        match self {
            Self::Topic(topic) => Some(Self::Question(topic, index)),
            Self::Question(topic, question) => Some(Self::Answer(topic, question, index)),
            Self::Answer(..) => None,
        }
    }
}
