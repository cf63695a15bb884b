//! Converts a path to rows, with a collapsed row at the position of each group of removed takes.

use std::collections::BTreeMap;

use retake_log::Turn;

use super::types::{Later, QuestionTakes, Row};
use crate::history::{OperationLog, Role, TakeState, Tree, TurnRange};

pub(super) struct Layout<'a> {
    pub tree: &'a Tree<'a>,
    pub questions: &'a BTreeMap<Turn, QuestionTakes>,
}

impl Layout<'_> {
    pub fn build_rows(&self, last_turns: &[Turn]) -> Vec<Row> {
        let mut rows = Vec::new();
        self.append_rows(&mut rows, last_turns);
        rows
    }

    pub fn build_screen(&self) -> Vec<Row> {
        let (tree, history) = (self.tree, self.tree.history);
        let mut extra_rows = self.build_collapsed_rows();
        // A turn that failed before its question was appended stays visible, with its error, until the next action.
        if history.rows.values().any(|row| row.role == Role::Empty) {
            let log = OperationLog::new(history, history.last_recorded_turn());
            extra_rows
                .extend(log.list_visible_empty_turns().map(|turn| (turn, Row::Turns { from: turn, to: Some(turn) })));
        }
        extra_rows.sort_by_cached_key(|(turn, _)| tree.get_sort_key(*turn).0);

        let mut rows = self.interleave_rows(tree.path(), extra_rows);
        let next = history.last_recorded_turn().next();
        match rows.last_mut() {
            Some(Row::Turns { to, .. }) if to.map(Turn::next) == Some(next) => *to = None,
            _ => rows.push(Row::Turns { from: next, to: None }),
        }
        rows
    }

    /// The rows of `last_turns`, with each of `extra_rows` inserted at its turn's sort key. `extra_rows` must be
    /// sorted.
    fn interleave_rows(&self, last_turns: &[Turn], extra_rows: Vec<(Turn, Row)>) -> Vec<Row> {
        let (mut rows, mut rest) = (Vec::new(), last_turns);
        for (turn, row) in extra_rows {
            let (above, below) = rest.split_at(self.tree.find_index(rest, turn));
            self.append_rows(&mut rows, above);
            rows.push(row);
            rest = below;
        }
        self.append_rows(&mut rows, rest);
        rows
    }

    fn append_rows(&self, rows: &mut Vec<Row>, last_turns: &[Turn]) {
        let history = self.tree.history;
        // A question's first turn may have no entry in `history.rows`.
        let find_next_question = |from| self.questions.range(from..).next().map(|(&question_id, _)| question_id);
        for range in TurnRange::split(last_turns, |from| {
            history.find_next_row(from).into_iter().chain(find_next_question(from)).min()
        }) {
            let (last_turn, question_id) = (range.from, history.get_question_id(range.from));
            match rows.last_mut() {
                _ if self.questions.contains_key(&question_id) => {
                    rows.push(Row::Take {
                        thread: question_id,
                        take: history.get_take_id(last_turn),
                        turns: history.list_request_turns(last_turn),
                    });
                }
                Some(Row::Turns { to: Some(to), .. }) if to.next() == last_turn => *to = range.to,
                _ => rows.push(Row::Turns { from: last_turn, to: Some(range.to) }),
            }
        }
    }

    /// The removed takes, grouped by collapsed row. Takes that are reachable through a pager are omitted.
    fn group_removed_takes(&self) -> Vec<Vec<Turn>> {
        let (tree, history) = (self.tree, self.tree.history);
        let mut groups = Vec::<Vec<Turn>>::new();
        let mut group_by_question = BTreeMap::<Turn, usize>::new();
        for last_turn in tree.list_absent_takes() {
            let find_group = |turn| group_by_question.get(&history.get_question_id(turn)).copied();
            let is_visible = |turn| {
                tree.find_last_turn(tree.path(), turn).is_some()
                    || find_group(turn).is_some()
                    || tree.get_sort_key(turn) > tree.get_sort_key(last_turn)
            };
            let group = match tree.find_removal_predecessor(last_turn) {
                Some(predecessor) => {
                    find_group(predecessor).filter(|&group| groups[group].last() == Some(&predecessor))
                }
                None if tree.get_removal(last_turn).and_then(|removal| removal.after).is_none_or(is_visible) => {
                    groups.push(Vec::new());
                    Some(groups.len() - 1)
                }
                None => None,
            };
            if let Some(group) = group {
                groups[group].push(last_turn);
                group_by_question.insert(history.get_question_id(last_turn), group);
            }
        }
        groups
    }

    /// The top-level collapsed rows, each with the last turn of its first take. A rewound row nests the rows removed
    /// before it.
    fn build_collapsed_rows(&self) -> Vec<(Turn, Row)> {
        let groups = self.group_removed_takes();
        let (mut rows, mut rest) = (Vec::new(), groups.as_slice());
        while let [group, later @ ..] = rest {
            let nested_count = later.iter().take_while(|other| self.is_nested_in_rewind(other[0], group[0])).count();
            let nested =
                later[..nested_count].iter().map(|other| (other[0], self.build_collapsed_row(other, Vec::new())));
            rows.push((group[0], self.build_collapsed_row(group, nested.collect())));
            rest = &later[nested_count..];
        }
        rows
    }

    /// Whether `last_turn` was removed before the earlier take `rewound` was rewound, with no active take between them.
    fn is_nested_in_rewind(&self, last_turn: Turn, rewound: Turn) -> bool {
        let tree = self.tree;
        let get_change = |last_turn| tree.get_removal(last_turn).map(|removal| removal.change);
        tree.get_state(rewound) != TakeState::Discarded
            && get_change(last_turn) < get_change(rewound)
            && tree.find_index(tree.path(), last_turn) == tree.find_index(tree.path(), rewound)
    }

    fn build_collapsed_row(&self, group: &[Turn], nested: Vec<(Turn, Row)>) -> Row {
        let is_discarded = self.tree.get_state(group[0]) == TakeState::Discarded;
        Row::Collapsed {
            take: self.tree.history.get_take_id(group[0]),
            state: if is_discarded { TakeState::Discarded } else { TakeState::Rewound },
            count: group.len(),
            rows: self.interleave_rows(group, nested),
            later: if is_discarded && group.len() == 1 { Later::Keep } else { Later::Drop },
        }
    }
}
