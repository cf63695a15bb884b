//! The view of a session for the page: the visible turns, their order, and the actions available on each.

mod rows;
mod types;

use std::collections::BTreeMap;

use retake_log::Turn;
pub use types::*;

use crate::history::{History, LastText, Role, TakeState, Tree, TurnFailures};

impl View {
    pub fn from_history(history: &History) -> Self {
        let mut view = Self::from_takes(history);
        for (turn, broken) in build_broken_turns(&history.failures) {
            view.turns.entry(turn).or_insert(broken);
        }
        view
    }

    /// The view without the failed turns that no action has affected, which the caller caches. Actions change only this
    /// part.
    pub fn from_takes(history: &History) -> Self {
        let tree = Tree::new(history, history.last_recorded_turn());
        let mut turns: BTreeMap<_, _> = history.rows.keys().map(|&turn| (turn, build_turn_view(&tree, turn))).collect();
        let mut questions = build_questions(&tree);
        for (&question_id, question) in &questions {
            for &turn in question.takes.iter().flat_map(|take| &take.turns) {
                turns.entry(turn).or_insert_with(|| build_turn_view(&tree, turn)).thread = Some(question_id);
            }
        }
        let layout = rows::Layout { tree: &tree, questions: &questions };
        let mut branches = BTreeMap::new();
        for change in questions.values().flat_map(|question| &question.takes).filter_map(|take| take.branch) {
            branches.entry(change).or_insert_with(|| layout.build_rows(&tree.get_branch(change)));
        }
        let screen = layout.build_screen();
        set_row_indexes(&mut questions, None, &screen);
        for (&change, rows) in &branches {
            set_row_indexes(&mut questions, Some(change), rows);
        }
        Self { screen, branches, threads: questions, turns }
    }
}

/// The view of each turn in `failures`, valid until an action affects that turn.
pub fn build_broken_turns(failures: &TurnFailures) -> BTreeMap<Turn, TurnView> {
    let history = History { failures: failures.clone(), ..History::default() };
    let tree = Tree::new(&history, Turn(0));
    failures.keys().map(|&turn| (turn, build_turn_view(&tree, turn))).collect()
}

/// Sets [`Take::row_index`] for each take in `rows` whose [`Take::branch`] is `branch`.
fn set_row_indexes(questions: &mut BTreeMap<Turn, QuestionTakes>, branch: Option<Turn>, rows: &[Row]) {
    for (index, row) in rows.iter().enumerate() {
        if let Row::Take { thread: question_id, take: id, .. } = row
            && let Some(question) = questions.get_mut(question_id)
            && let Some(take) = question.takes.iter_mut().find(|take| take.id == *id && take.branch == branch)
        {
            take.row_index = Some(index);
        }
    }
}

fn build_turn_view(tree: &Tree, turn: Turn) -> TurnView {
    let history = tree.history;
    let (role, last_turn) = (history.get_row(turn).role, tree.get_last_turn(turn));
    let is_last = history.get_last_request_turn(last_turn) == turn;
    let broken = history.get_turn_failure(last_turn, turn).map(|failure| BrokenTurn {
        ending: failure.ending,
        text: failure.text,
        chars: failure.chars,
        keepable: is_last && history.is_keepable(last_turn),
        unsaid: failure.lost_reasoning || (failure.source.is_some() && failure.text != LastText::KeptLater),
        onward: history.get_continuation(last_turn).filter(|_| is_last),
        attempts: failure.attempts,
        usage: failure.usage,
    });
    let role = if role.is_request_turn() || role == Role::Empty { role } else { Role::Hidden };
    TurnView { role, thread: None, askable: history.has_question_message(last_turn), broken }
}

/// The questions that have several takes, or a take of several turns, by question id.
fn build_questions(tree: &Tree) -> BTreeMap<Turn, QuestionTakes> {
    let history = tree.history;
    let mut ids = BTreeMap::<Turn, Vec<Turn>>::new();
    for (&turn, row) in &history.rows {
        if let Some(question_id) = row.question_id {
            ids.entry(question_id).or_insert_with(|| vec![question_id]).extend(row.take.is_none().then_some(turn));
        }
    }
    let build_question =
        |ids: Vec<Turn>| QuestionTakes { takes: ids.iter().map(|&id| build_take(tree, id, &ids)).collect() };
    ids.into_iter().map(|(question_id, ids)| (question_id, build_question(ids))).collect()
}

fn build_take(tree: &Tree, id: Turn, siblings: &[Turn]) -> Take {
    let history = tree.history;
    let (last_turn, state) = (tree.get_last_turn(id), tree.get_state(id));
    let first = history.get_row(history.list_turns(last_turn)[0]);
    Take {
        id,
        turns: history.list_request_turns(last_turn),
        model: first.model.clone(),
        state,
        branch: tree.get_removal(last_turn).filter(|_| state != TakeState::Active).map(|removal| removal.change),
        row_index: None,
        hint: first.hint.clone(),
        edited: history.list_turns(id).into_iter().any(|turn| history.get_row(turn).role == Role::Revise),
        fallback: history
            .get_failure(last_turn)
            .filter(|_| state == TakeState::Active)
            .and_then(|_| find_fallback(tree, id, siblings)),
    }
}

/// The sibling to offer instead of `broken`: the most recently active complete take, or else one that can be continued.
fn find_fallback(tree: &Tree, broken: Turn, siblings: &[Turn]) -> Option<Turn> {
    let get_rank = |id: Turn| {
        let last_turn = tree.get_last_turn(id);
        let is_complete = tree.history.get_failure(last_turn).is_none();
        (is_complete || tree.history.get_continuation(last_turn).is_some())
            .then(|| (is_complete, tree.get_removal(last_turn).map(|removal| removal.change)))
    };
    siblings.iter().copied().filter(|&id| id != broken && get_rank(id).is_some()).max_by_key(|&id| get_rank(id))
}
