//! The reference model of takes and paths. It shares no code with the core, and has no log.

pub const INSTRUCTION: &str = "Continue exactly where you left off, in the same language, without repeating anything.";

#[derive(Clone, Debug, Default)]
pub struct Take {
    /// The index of the question's first take. A path is always sorted by this.
    pub question_id: usize,
    /// The turn that identifies it. `turns` are those that the page renders.
    pub id: u32,
    pub turns: Vec<u32>,
    pub question: String,
    pub lines: Vec<String>,
    pub is_broken: bool,

    /// Each point after a tool step, at which a new take can start.
    pub step_ends: Vec<StepEnd>,
    pub lost: Option<String>,
    pub removal: Option<Removal>,
    /// The index of the take from which an Undo split it.
    pub split_from: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct StepEnd {
    pub turn: u32,
    pub step: u32,
    /// The take's lines up to that point.
    pub lines: Vec<String>,
}

/// The latest removal of a take from the path.
#[derive(Clone, Debug)]
pub struct Removal {
    /// The sequence number of the action.
    pub action: usize,
    pub path: Vec<usize>,
    /// The last request turn that each take of `path` had.
    last_turns: Vec<u32>,
    /// The exact context before the removal. `lines` are the lines of the path's takes then.
    pub context: Vec<String>,
    pub lines: Vec<String>,
    /// The nearest preceding take that the same action removed.
    pub with: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct ReferenceModel {
    pub takes: Vec<Take>,
    pub path: Vec<usize>,
    actions: usize,
}

impl ReferenceModel {
    pub fn list_lines(&self, path: &[usize]) -> Vec<String> {
        path.iter().flat_map(|&take| self.takes[take].lines.clone()).collect()
    }

    pub fn list_turns(&self, path: &[usize]) -> Vec<u32> {
        path.iter().flat_map(|&take| self.takes[take].turns.clone()).collect()
    }

    fn get_question_id(&self, take: usize) -> usize {
        self.takes[take].question_id
    }

    fn filter_path(&self, path: &[usize], has: impl Fn(usize) -> bool) -> Vec<usize> {
        path.iter().copied().filter(|&take| has(self.get_question_id(take))).collect()
    }

    pub fn list_earlier_takes(&self, path: &[usize], take: usize) -> Vec<usize> {
        self.filter_path(path, |question_id| question_id < self.get_question_id(take))
    }

    pub fn list_later_takes(&self, path: &[usize], take: usize) -> Vec<usize> {
        self.filter_path(path, |question_id| question_id > self.get_question_id(take))
    }

    pub fn has_question(&self, path: &[usize], take: usize) -> bool {
        path.iter().any(|&other| self.get_question_id(other) == self.get_question_id(take))
    }

    /// The takes that precede `take`, including earlier takes that were removed together with its question.
    pub fn get_prefix(&self, path: &[usize], take: usize) -> Vec<usize> {
        let (mut first, mut needed) = (take, Vec::new());
        while !self.has_question(path, first) {
            let siblings = self.takes.iter().filter(|other| other.question_id == self.get_question_id(first));
            let Some(removal) =
                siblings.filter_map(|other| other.removal.as_ref()).max_by_key(|removal| removal.action)
            else {
                break;
            };
            let is_still_absent = |other: &usize| {
                !self.path.contains(other) && self.takes[*other].removal.as_ref().unwrap().action == removal.action
            };
            let Some(predecessor) = removal.with.filter(is_still_absent) else { break };
            needed.push(predecessor);
            first = predecessor;
        }
        if let Some(removal) = needed.last().and_then(|&first| self.takes[first].removal.as_ref()) {
            let retained = self.list_earlier_takes(&self.list_later_takes(path, first), take).into_iter();
            let retained: Vec<_> =
                retained.filter(|&other| removal.path.contains(&other) && !self.has_question(&needed, other)).collect();
            needed.extend(retained);
        }
        needed.sort_by_key(|&take| self.get_question_id(take));
        [self.list_earlier_takes(path, first), needed].concat()
    }

    /// The path after restoring `take` with "From here on".
    pub fn switch_branch(&self, path: &[usize], take: usize) -> Vec<usize> {
        if path.contains(&take) {
            return path.to_vec();
        }
        let previous =
            if self.path.contains(&take) { &self.path } else { &self.takes[take].removal.as_ref().unwrap().path };
        [self.get_prefix(path, take), vec![take], self.list_later_takes(previous, take)].concat()
    }

    /// The path after restoring `take` with "Only this turn".
    pub fn insert_take(&self, path: &[usize], take: usize) -> Vec<usize> {
        [self.list_earlier_takes(path, take), vec![take], self.list_later_takes(path, take)].concat()
    }

    /// Replaces the index `old` with `new` in the path, and in each earlier path in which that take reached `turn`.
    fn replace_index(&mut self, old: usize, new: usize, turn: u32) {
        self.path.iter_mut().filter(|take| **take == old).for_each(|take| *take = new);
        for removal in self.takes.iter_mut().filter_map(|take| take.removal.as_mut()) {
            if let Some(index) = removal.path.iter().position(|&take| take == old)
                && removal.last_turns[index] >= turn
            {
                removal.path[index] = new;
                removal.with = removal.with.map(|take| if take == old { new } else { take });
            }
        }
    }

    /// For an Undo to `earlier`: each take that has gained a request turn since then becomes two takes.
    pub fn split_takes(&mut self, earlier: &Self) {
        for (index, shorter) in earlier.takes.iter().enumerate() {
            if let Some(&id) = self.takes[index].turns.get(shorter.turns.len()) {
                let longer = std::mem::replace(&mut self.takes[index], shorter.clone());
                self.takes.push(Take { id, split_from: Some(index), ..longer });
                self.replace_index(index, self.takes.len() - 1, id);
            }
        }
    }

    /// For a Redo to `later`: reverses `split_takes`.
    pub fn merge_takes(&mut self, later: &Self) {
        while self.takes.len() > later.takes.len() {
            let longer = self.takes.pop().unwrap();
            self.replace_index(self.takes.len(), longer.split_from.unwrap(), longer.id);
        }
    }

    /// `context` and `lines` are the values before the change.
    pub fn set_path(&mut self, path: Vec<usize>, context: &[String], lines: &[String]) {
        self.actions += 1;
        let mut with = None;
        let last_turns: Vec<_> = self.path.iter().map(|&take| *self.takes[take].turns.last().unwrap()).collect();
        for &take in self.path.iter().filter(|take| !path.contains(take)) {
            let (context, lines) = (context.to_vec(), lines.to_vec());
            self.takes[take].removal = Some(Removal {
                action: self.actions,
                path: self.path.clone(),
                last_turns: last_turns.clone(),
                context,
                lines,
                with,
            });
            with = Some(take);
        }
        self.path = path;
    }
}
