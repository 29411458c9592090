//! Seeded question files in every family of layout. It has its own writer, so that a mistake in the
//! codec cannot hide one in the finder.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::text::{ALIASES, SUBJECTS};
use crate::dos::cp437;
use crate::{Category, Question};

pub type Source<'a> = &'a dyn Fn(&mut ChaCha8Rng) -> Question;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Family {
    Padded,
    Pascal,
    Nul,
    Lines,
    Quoted,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Code {
    Byte,
    Word,
    Digits,
    LeftDigits,
    ZeroDigits,
    Digit,
    Letter,
    /// As `STR$` writes it.
    Signed,
    Single,
    MbfSingle,
    /// One of [`SUBJECTS`], in a field this wide.
    Name(usize),
}

/// What lies behind a Pascal or C string.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Stale {
    Zeros,
    EarlierText,
    /// Earlier text, over a buffer that was never cleared.
    Uncleared,
    /// The same rubbish in every record.
    Frozen,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Part {
    Category(Code, usize),
    Question,
    Choices,
    Answer,
    Right(Code, usize),
    Alias,
    Counter(usize),
    Points,
    Flag,
    Date,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Header {
    None,
    Count(usize),
    Record,
}

#[derive(Debug, Clone)]
pub struct Plan {
    family: Family,
    parts: Vec<Part>,
    header: Header,
    stale: Stale,
    lines: usize,
    line_width: usize,
    hard_split: bool,
    choices: usize,
    answer_width: usize,
    alias_width: usize,
}

pub struct Made {
    pub bytes: Vec<u8>,
    pub record_size: Option<usize>,
    pub questions: Vec<Question>,
}

impl Plan {
    pub fn random(rng: &mut ChaCha8Rng) -> Self {
        use Code::*;
        use Family::*;
        let family = *[Padded, Padded, Pascal, Pascal, Nul, Nul, Lines, Quoted].choose(rng).unwrap();
        let fixed = !matches!(family, Lines | Quoted);
        let mut code = |codes: &[Code]| {
            let codes = if fixed { codes } else { &[Digit, Digit, Letter] };
            (*codes.choose(rng).unwrap(), usize::from(rng.random_bool(0.7)))
        };
        let codes =
            [Byte, Byte, Word, Word, Digits, LeftDigits, ZeroDigits, Letter, Signed, Single, MbfSingle];
        let category = code(if family == Padded { &codes } else { &codes[..8] });
        let right = code(&[Byte, Word, Digit, Letter]);
        let mut parts = vec![Part::Category(category.0, category.1), Part::Question];
        parts.extend(match rng.random_range(0..6) {
            0 => vec![Part::Answer],
            1 => vec![Part::Choices],
            2 => vec![Part::Choices, Part::Answer],
            _ => vec![Part::Choices, Part::Right(right.0, right.1)],
        });
        parts.extend(rng.random_bool(0.9).then_some(Part::Alias));
        let spares = [Part::Counter(2), Part::Counter(4), Part::Points, Part::Flag, Part::Date];
        parts.extend(spares.into_iter().filter(|_| rng.random_bool(0.15)));
        if rng.random_bool(0.6) {
            parts.shuffle(rng);
        }
        let lines = rng.random_range(1..=3);
        Self {
            family,
            choices: if parts.contains(&Part::Choices) { rng.random_range(2..=5) } else { 1 },
            parts,
            header: *[Header::None, Header::None, Header::Count(2), Header::Count(4), Header::Record]
                .choose(rng)
                .unwrap(),
            stale: *[Stale::Zeros, Stale::EarlierText, Stale::EarlierText, Stale::Uncleared, Stale::Frozen]
                .choose(rng)
                .unwrap(),
            lines,
            line_width: if lines == 1 { rng.random_range(80..=250) } else { rng.random_range(40..=80) },
            hard_split: rng.random_bool(0.25),
            answer_width: rng.random_range(12..=50),
            alias_width: rng.random_range(12..=36),
        }
    }

    pub fn with_named_categories(mut self, width: usize) -> Self {
        // A text file has no widths to cut a name to.
        let width = if self.is_fixed() { width } else { usize::MAX };
        for part in self.parts.iter_mut().filter(|part| matches!(part, Part::Category(..))) {
            *part = Part::Category(Code::Name(width), 0);
        }
        self
    }

    pub fn is_fixed(&self) -> bool {
        !matches!(self.family, Family::Lines | Family::Quoted)
    }

    /// A file of `count` questions in the first `categories`, of which a share have an alias.
    pub fn make(
        &self,
        rng: &mut ChaCha8Rng,
        source: Source<'_>,
        count: usize,
        categories: u8,
        credited: f64,
    ) -> Made {
        let (mut records, mut questions, mut previous) = (Vec::<u8>::new(), Vec::new(), Vec::new());
        let mut memory = vec![0; 2048];
        if matches!(self.stale, Stale::Uncleared | Stale::Frozen) {
            rng.fill(&mut memory[..]);
        }
        while questions.len() < count {
            let Some((mut question, lines)) = self.adapt(source(rng), rng) else { continue };
            question.category =
                Category::new(rng.random_range(1..=categories).min(rng.random_range(1..=categories + 4)));
            if self.parts.contains(&Part::Alias) && rng.random_bool(credited) {
                question.author = (*ALIASES.choose(rng).unwrap()).to_owned();
            }
            previous = self.record(&question, &lines, &memory, rng);
            if matches!(self.stale, Stale::EarlierText | Stale::Uncleared) {
                memory.clone_from(&previous);
            }
            records.extend(&previous);
            questions.push(question);
        }
        let mut bytes = match self.header {
            Header::None => Vec::new(),
            _ if !self.is_fixed() => format!("{count}\r\n").into_bytes(),
            Header::Count(width) => count.to_le_bytes()[..width].to_vec(),
            Header::Record => [&count.to_le_bytes()[..4], &vec![0; previous.len() - 4]].concat(),
        };
        bytes.extend(records);
        Made { bytes, record_size: self.is_fixed().then_some(previous.len()), questions }
    }

    /// The question as this plan can hold it, with its lines.
    fn adapt(&self, mut question: Question, rng: &mut ChaCha8Rng) -> Option<(Question, Vec<Vec<u8>>)> {
        question.choices.truncate(self.choices);
        for text in question.choices.iter_mut().chain([&mut question.text]) {
            if self.family == Family::Quoted {
                *text = text.replace('"', "'");
            }
            cp437::encode(text).ok()?;
        }
        for choice in &mut question.choices {
            *choice = choice.chars().take(self.answer_width).collect::<String>().trim_end().to_owned();
        }
        let answer = question.answer().to_owned();
        if self.parts.iter().any(|part| matches!(part, Part::Right(..) | Part::Answer)) {
            question.choices.shuffle(rng);
        }
        question.right = question.choices.iter().position(|choice| *choice == answer);
        let text = cp437::encode(&question.text).ok()?;
        let mut lines: Vec<Vec<u8>> = Vec::new();
        if self.hard_split {
            lines.extend(text.chunks(self.line_width).map(<[u8]>::to_vec));
        } else {
            for word in text.split(|byte| *byte == b' ') {
                match lines.last_mut() {
                    Some(line) if line.len() + 1 + word.len() <= self.line_width => {
                        line.extend([b" ", word].concat())
                    }
                    _ => lines.push(word.to_vec()),
                }
            }
        }
        let fits = lines.len() <= self.lines && lines.iter().all(|line| line.len() <= self.line_width);
        lines.resize(self.lines, Vec::new());
        fits.then_some((question, lines))
    }

    fn record(
        &self,
        question: &Question,
        lines: &[Vec<u8>],
        previous: &[u8],
        rng: &mut ChaCha8Rng,
    ) -> Vec<u8> {
        let mut out = Out { family: self.family, previous, fields: Vec::new() };
        let dos = |text: &str| cp437::encode(text).unwrap();
        for part in &self.parts {
            match *part {
                Part::Category(code, base) => out.code(code, question.category.unwrap().index(), base),
                Part::Right(code, base) => out.code(code, question.right.unwrap(), base),
                Part::Question => lines.iter().for_each(|line| out.text(line, self.line_width)),
                Part::Answer => out.text(&dos(question.answer()), self.answer_width),
                Part::Alias => out.text(&dos(&question.author), self.alias_width),
                Part::Choices => (0..self.choices).for_each(|place| {
                    out.text(&dos(question.choices.get(place).map_or("", String::as_str)), self.answer_width);
                }),
                Part::Counter(width) => out.number(rng.random_range(0..1000), width),
                Part::Points => out.number(*[10, 20, 50].choose(rng).unwrap(), 2),
                Part::Date => {
                    let (month, day) = (rng.random_range(1..=12), rng.random_range(1..=28));
                    out.text(format!("{month:02}-{day:02}-93").as_bytes(), 8);
                }
                Part::Flag => out.number(usize::from(rng.random_bool(0.95)), 1),
            }
        }
        match self.family {
            Family::Lines => [out.fields.join(&b"\r\n"[..]), b"\r\n".to_vec()].concat(),
            Family::Quoted => [out.fields.join(&b','), b"\r\n".to_vec()].concat(),
            _ => out.fields.concat(),
        }
    }
}

/// A record being written over the one before it, as a program's buffer is.
struct Out<'a> {
    family: Family,
    previous: &'a [u8],
    fields: Vec<Vec<u8>>,
}

impl Out<'_> {
    fn text(&mut self, text: &[u8], width: usize) {
        let at = self.fields.iter().map(Vec::len).sum::<usize>();
        let over_stale = |mut bytes: Vec<u8>| {
            bytes.extend((bytes.len()..=width).map(|n| self.previous.get(at + n).copied().unwrap_or(0)));
            bytes
        };
        self.fields.push(match self.family {
            Family::Padded => [text, &vec![b' '; width - text.len()]].concat(),
            Family::Pascal => over_stale([&[text.len() as u8], text].concat()),
            Family::Nul => over_stale([text, &[0]].concat()),
            Family::Lines => text.to_vec(),
            Family::Quoted => [b"\"", text, b"\""].concat(),
        });
    }

    fn number(&mut self, value: usize, width: usize) {
        self.fields.push(match self.family {
            Family::Lines | Family::Quoted => value.to_string().into_bytes(),
            _ => value.to_le_bytes()[..width].to_vec(),
        });
    }

    fn code(&mut self, code: Code, place: usize, base: usize) {
        let value = place + base;
        let text = match code {
            Code::Name(width) => {
                return self.text(&SUBJECTS[place].as_bytes()[..SUBJECTS[place].len().min(width)], width);
            }
            Code::Byte => return self.number(value, 1),
            Code::Word => return self.number(value, 2),
            Code::Single => return self.fields.push((value as f32).to_le_bytes().to_vec()),
            Code::MbfSingle => {
                let bits = usize::BITS - value.leading_zeros();
                let (mantissa, exponent) = ((value << (8 - bits)) as u8 & 0x7F, 0x80 + bits as u8);
                return self.fields.push(vec![0, 0, mantissa, if value == 0 { 0 } else { exponent }]);
            }
            Code::Signed => format!(" {value:<2}"),
            Code::Digits => format!("{value:>2}"),
            Code::LeftDigits => format!("{value:<2}"),
            Code::ZeroDigits => format!("{value:02}"),
            Code::Digit => value.to_string(),
            Code::Letter if self.family == Family::Quoted => {
                format!("\"{}\"", char::from(b'A' + place as u8))
            }
            Code::Letter => char::from(b'A' + place as u8).to_string(),
        };
        self.fields.push(text.into_bytes());
    }
}
