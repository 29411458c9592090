//! What takes the bytes of an old piece: the new piece if it fits, or else what a waiting DOS needs of the old.

use super::Layout;
use super::marks::{LINK, PADDING, SPARE, Wait};
use super::output::{Line, widened, width};
use super::pieces::Piece;
use crate::dos::batch::flow::{Shell, reaches_next_line};
use crate::dos::batch::statement::Statement;

impl Layout<'_> {
    /// The lines of the wanted piece `index` in the bytes of `old`, if DOS would go on from each place as before.
    pub(super) fn fitted(&self, old: &Piece<'_>, index: usize, is_last: bool) -> Option<Vec<Line>> {
        let new = self.new.get(index).filter(|new| new.starts_board() == old.starts_board())?;
        let mut lines = self.lines_of(index, old.is_moved());
        let old_lines: Vec<_> = old.lines.clone().map(|line| self.running.ended_line(line)).collect();
        let places =
            old.reached().filter(|(_, one)| old.is_pinned() && (one.wait() > Wait::Never || one.is_spare()));
        let through_last = places.clone().next_back().map_or(0, |(line, _)| line + 1 - old.lines.start);
        // The top of a file is the same door whatever else changes, so lines may be added below its last command.
        if index == 0 && is_last && lines.get(..through_last) == old_lines.get(..through_last) {
            return Some(lines);
        }
        let first = places.clone().next();
        let held = first.map_or(old.lines.end, |(line, one)| line + usize::from(!one.is_spare()));
        let (mut tail, mut statements) = (Vec::new(), new.statements.iter().rev());
        for (line, was) in old.lines.clone().zip(old.statements).rev().take_while(|(line, _)| *line >= held) {
            let old_line = self.running.ended_line(line);
            if self.left_over.get(line) == Some(&true) {
                tail.push(old_line);
                continue;
            }
            let (new_line, is) = (lines.pop()?, statements.next()?);
            let is_awaited = old.first_wait().is_some_and(|wait| wait < line);
            let is_fit = match is_awaited {
                true => self.does_the_same(was, is, old.does_the_same_as(new)),
                false => is.wait() >= was.wait(),
            };
            let may_widen = is.is_inert() || is.target().is_some() || new_line.len() == old_line.len();
            tail.push(widened(&new_line, old_line.len()).filter(|_| is_fit && may_widen)?);
        }
        // A later save finds the places by the lines above them, so those must still be commands.
        let keeps_place = first.is_none_or(|(_, was)| {
            was.is_spare() || statements.next().is_some_and(|is| is.wait() >= was.wait())
        });
        let runs_on_alike = old.first_wait().is_none()
            || !old.runs_on()
            || old.starts_board()
            || (new.runs_on() && self.may_lead(old.lines.end, new.lines.end, old.does_the_same_as(new)));
        let head = self.padded(lines, old_lines.get(..held - old.lines.start)?)?;
        (keeps_place && runs_on_alike).then(|| head.into_iter().chain(tail.into_iter().rev()).collect())
    }

    fn does_the_same(&self, was: &Statement, is: &Statement, is_unchanged: bool) -> bool {
        let old = was.target().and_then(|name| self.running.find(name, Shell::Dos));
        match old.zip(is.target().and_then(|name| self.wanted.find(name, Shell::Dos))) {
            Some((old, new)) => was.conditions == is.conditions && self.may_lead(old, new, is_unchanged),
            None => was.text == is.text || (was.is_inert() && is.is_inert()),
        }
    }

    /// `lines`, made as wide as `old`: by spaces after a jump or label, or else by padding above them.
    fn padded(&self, mut lines: Vec<Line>, old: &[Line]) -> Option<Vec<Line>> {
        let missing = width(old).checked_sub(width(&lines))?;
        if missing == 0 || missing >= self.output.line(PADDING[0]).len() {
            return Some([self.output.padding(missing)?, lines].concat());
        }
        let may_widen = |line: &&mut Line| {
            let statement = Statement::parse(&String::from_utf8_lossy(line.trim_ascii_end()));
            statement.label().or(statement.target()).is_some()
        };
        match lines.iter_mut().filter(may_widen).min_by_key(|line| old.contains(line)) {
            Some(line) => *line = widened(line, line.len() + missing)?,
            None => drop(lines.splice(0..0, self.output.padding(missing)?)),
        }
        Some(lines)
    }

    /// Blanks an old piece, but for the lines that DOS would still run if it is waiting there.
    pub(super) fn leave_over(&mut self, old: &Piece<'_>) -> Option<()> {
        let last_command = || old.reached().rfind(|(_, one)| one.wait() > Wait::Never).map(|(line, _)| line);
        let Some(wait) = old.first_wait().or_else(|| last_command().filter(|_| old.is_pinned())) else {
            self.link_before(self.start_of(old.lines.end))?;
            self.pad_to(self.start_of(old.lines.end));
            return Some(());
        };
        let tail: Vec<_> = old.reached().filter(|(line, one)| *line > wait && !one.is_inert()).collect();
        let texts = tail.iter().map(|(_, one)| self.led_onward(one)).collect::<Option<Vec<_>>>()?;
        self.start_spare_room(old, wait, &texts)?;
        let mut blank_from = old.lines.start;
        for ((line, _), text) in tail.iter().zip(&texts) {
            self.blank(blank_from..*line, blank_from == old.lines.start);
            let room = self.start_of(line + 1).checked_sub(self.output.width())?;
            let same = Some(self.running.ended_line(*line)).filter(|old| old.len() == room);
            let same =
                same.filter(|_| self.running.statements.get(*line).is_some_and(|old| old.text == *text));
            self.output.lines.push(same.or_else(|| widened(&self.output.line(text), room))?);
            blank_from = line + 1;
        }
        if old.reached().all(|(_, one)| reaches_next_line(one) || one.is_link()) {
            self.blank(blank_from..old.lines.end, tail.is_empty());
            self.next = Some(self.onward(old.lines.end)?);
        } else {
            let is_only_a_jump = texts.len() == 1 && blank_from == old.lines.end;
            self.last_jump =
                texts.first().filter(|_| is_only_a_jump).map(|text| (text.clone(), self.output.lines.len()));
            self.pad_to(self.start_of(old.lines.end));
        }
        Some(())
    }

    /// Writes the link that may be due, and the comment that marks spare room. Both must end before `wait` does.
    fn start_spare_room(&mut self, old: &Piece<'_>, wait: usize, tail: &[String]) -> Option<()> {
        let text_end = |(line, one): (usize, &Statement)| {
            self.start_of(line) + if one.is_spare() { one.text.trim_end() } else { &one.text }.chars().count()
        };
        let limit = old.reached().find(|(line, _)| *line == wait).map(text_end)?;
        let first_place =
            old.reached().find(|(_, one)| one.wait() > Wait::Never).map_or(limit, text_end).min(limit);
        let own_label = self.running.is_left_over_label(old.lines.start);
        let joins = |(jump, lines): (String, usize)| {
            lines == self.output.lines.len() && matches!(tail, [only] if only.eq_ignore_ascii_case(&jump))
        };
        // Neighbours that end in the same jump share it, so that the file stays short.
        if self.last_jump.take().is_some_and(joins) && !own_label {
            let end = self.output.width();
            self.output.lines.pop();
            self.output.blank_to(end);
            return Some(());
        }
        self.link_before(limit.checked_sub(SPARE[1].len())?)?;
        if own_label {
            self.output.lines.push(self.running.ended_line(old.lines.start));
        }
        let fits = |mark: &&str, end: usize| self.output.width() + mark.len() <= end;
        let mark = SPARE.into_iter().find(|mark| fits(mark, first_place));
        self.output.push(mark.or(Some(SPARE[1]).filter(|mark| fits(mark, limit)))?);
        Some(())
    }

    /// Writes the link that may be due, so that it ends by the byte `limit`.
    fn link_before(&mut self, limit: usize) -> Option<()> {
        let Some(next) = self.next.take() else { return Some(()) };
        let name = self.name_of(&next);
        let room = limit.checked_sub(self.output.width())?;
        let forms = [format!("{LINK}{name:8}"), format!("{LINK}{name}")].map(|text| self.output.line(&text));
        let is_roomy = |line: &Line| line.len() + SPARE[0].len() <= room;
        let [wide, narrow] = forms;
        self.output
            .lines
            .push(Some(wide).filter(is_roomy).or(Some(narrow).filter(|line| line.len() <= room))?);
        Some(())
    }

    /// Turns old lines into spaces. Lines end only where they did, so DOS never resumes between CR and LF.
    fn blank(&mut self, lines: std::ops::Range<usize>, follows_mark: bool) {
        if !follows_mark && !lines.is_empty() {
            self.output.push("");
        }
        lines.for_each(|line| self.output.blank_to(self.start_of(line + 1)));
    }

    fn pad_to(&mut self, end: usize) {
        match self.output.padding(end.saturating_sub(self.output.width())) {
            Some(lines) => self.output.lines.extend(lines),
            None => self.output.blank_to(end),
        }
    }
}
