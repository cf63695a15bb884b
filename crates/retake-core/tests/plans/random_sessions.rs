//! Random sessions, compared with the reference model.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retake_core::actions::{self, Action, ActionKind, ResolvedTarget, Target, Task};
use retake_core::error::ErrorCode;
use retake_core::history::StepRange;
use retake_core::view::{Later, Row, View};
use retake_log::{Step, Turn};

use crate::memory_host::{Ending, MemoryHost};
use crate::page::assert_turns_are_reachable;
use crate::reference_model::{INSTRUCTION, ReferenceModel, StepEnd, Take};

const PERSISTENT_CONTEXT: &str = "project instructions";

/// The events of one turn.
#[derive(Clone, Debug)]
struct Script {
    tool_steps: u8,
    prunes: bool,
    /// The number of nodes that the host compacts during the turn.
    compacts: usize,
    ending: u8,
}

#[derive(Clone, Debug)]
struct Choice {
    kind: ActionKind,
    take: usize,
    later: Later,
    edits: bool,
    /// A take that the user has selected by paging.
    selected_takes: Option<usize>,
}

#[derive(Clone, Debug)]
enum Move {
    Ask(Script),
    Act(Choice, Script),
    /// The write is torn after some rows. If the flag is set, the host then runs a turn without the plugin.
    Tear(Choice, usize, bool),
    Compact(usize),
    Branch(usize),
    /// A new take from a take's steps, through one of its `step_ends`. With a script, it makes a request.
    ShareSteps(Choice, usize, Option<Script>),
}

fn generate_script() -> impl Strategy<Value = Script> {
    (0..3u8, prop::bool::weighted(0.2), prop_oneof![5 => Just(0), 1 => 1..20usize], 0..6u8)
        .prop_map(|(tool_steps, prunes, compacts, ending)| Script { tool_steps, prunes, compacts, ending })
}

fn generate_choice() -> impl Strategy<Value = Choice> {
    use ActionKind::*;
    let kind = prop::sample::select(vec![
        Regenerate, Regenerate, Continue, Continue, Discard, Restore, Restore, Restore, Revise, Undo, Undo, Undo, Redo,
        Redo,
    ]);
    let later = prop::sample::select(vec![Later::Keep, Later::Drop]);
    (kind, 0..64usize, later, any::<bool>(), prop::option::weighted(0.15, 0..64usize))
        .prop_map(|(kind, take, later, edits, selected_takes)| Choice { kind, take, later, edits, selected_takes })
}

fn generate_move() -> impl Strategy<Value = Move> {
    prop_oneof![
        5 => generate_script().prop_map(Move::Ask),
        14 => (generate_choice(), generate_script()).prop_map(|(choice, script)| Move::Act(choice, script)),
        1 => (generate_choice(), 0..40usize, any::<bool>()).prop_map(|(choice, rows, runs_another_turn)| Move::Tear(choice, rows, runs_another_turn)),
        2 => (1..20usize).prop_map(Move::Compact),
        1 => (0..64usize).prop_map(Move::Branch),
        3 => (generate_choice(), 0..64usize, prop::option::of(generate_script())).prop_map(|(choice, end, script)| Move::ShareSteps(choice, end, script)),
    ]
}

struct SavedState {
    tree: ReferenceModel,
    /// The exact context, unless it was waiting for a reconciliation.
    context: Option<Vec<String>>,
}

struct Simulation {
    host: MemoryHost,
    tree: ReferenceModel,
    /// The states that Undo and Redo return to, the next one last.
    undo_stack: Vec<SavedState>,
    redo_stack: Vec<SavedState>,
    /// The entries that Undo has popped from `undo_stack`. Redo pushes them back.
    undone_states: Vec<SavedState>,
    /// Every turn that has made a request.
    request_turns: BTreeSet<u32>,
}

/// Whether `line` is the text of an answer, original or edited.
fn is_text(line: &str) -> bool {
    line.starts_with(['A', 'E'])
}

/// The turns that `rows` render, through `latest`.
fn list_rendered_turns(rows: &[Row], latest: u32) -> Vec<u32> {
    let turns = rows.iter().flat_map(|row| match row {
        Row::Turns { from, to } => (from.0..=to.map_or(latest, |to| to.0)).collect(),
        Row::Take { turns, .. } => turns.iter().map(|turn| turn.0).collect(),
        Row::Collapsed { .. } => Vec::new(),
    });
    turns.collect()
}

/// The rows that the page shows after paging to the inactive take `id`, whose question is displayed.
fn get_rows_after_paging(view: &View, id: u32) -> Vec<Row> {
    let (&key, question_id) =
        view.threads.iter().find(|(_, question_id)| question_id.takes.iter().any(|take| take.id.0 == id)).unwrap();
    let branch = &view.branches[&question_id.takes.iter().find(|take| take.id.0 == id).unwrap().branch.unwrap()];
    let is_question_row = |row: &Row| matches!(row, Row::Take { thread: question_id, .. } if *question_id == key);
    [
        &view.screen[..view.screen.iter().position(is_question_row).unwrap()],
        &branch[branch.iter().position(is_question_row).unwrap()..],
    ]
    .concat()
}

impl Simulation {
    fn new(first: &Script) -> Self {
        let (host, tree) = (MemoryHost::new(), ReferenceModel::default());
        let mut simulation = Self {
            host,
            tree,
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
            undone_states: Vec::new(),
            request_turns: BTreeSet::new(),
        };
        simulation.ask_question(first);
        simulation
    }

    fn apply_move(&mut self, next: &Move) {
        match next {
            Move::Ask(script) => self.ask_question(script),
            Move::Act(choice, script) => self.run_task(choice, script),
            Move::Tear(choice, rows, runs_another_turn) => self.tear_plan(choice, *rows, *runs_another_turn),
            Move::Compact(count) => self.host.compact_nodes(*count),
            Move::Branch(take) => self.assert_fork_context(*take),
            Move::ShareSteps(choice, end, script) => self.share_steps(choice, *end, script.as_ref()),
        }
    }

    fn assert_context_is(host: &MemoryHost, lines: &[String]) {
        let (persistent, other_lines): (Vec<_>, Vec<_>) =
            host.expanded_context().into_iter().partition(|line| line == PERSISTENT_CONTEXT);
        assert_eq!(other_lines, lines);
        assert!(persistent.len() <= 1, "the persistent context is duplicated");
    }

    fn assert_matches_model(&self) {
        let (tree, view) = (&self.tree, self.host.view());
        Self::assert_context_is(&self.host, &tree.list_lines(&tree.path));
        let mut on_screen = list_rendered_turns(&view.screen, self.host.turn);
        on_screen.retain(|turn| view.turns.get(&Turn(*turn)).is_none_or(|turn| turn.role.is_request_turn()));
        assert_eq!(on_screen, tree.list_turns(&tree.path));
        for (index, take) in tree.takes.iter().enumerate() {
            if tree.has_question(&tree.path, index) && !tree.path.contains(&index) {
                assert_eq!(
                    list_rendered_turns(&get_rows_after_paging(&view, take.id), 0),
                    tree.list_turns(&tree.switch_branch(&tree.path, index))
                );
            }
        }
    }

    /// Runs the rest of the open turn, which belongs to the take at `index`.
    fn run_script(&mut self, index: usize, script: &Script) {
        let (host, take) = (&mut self.host, &mut self.tree.takes[index]);
        let (turn, lines_before) = (host.turn, take.lines.len());
        take.turns.push(turn);
        self.request_turns.insert(turn);
        for step in 0..script.tool_steps {
            let (id, result, report) =
                (format!("c{turn}x{step}"), format!("R{turn}.{step}"), format!("report {turn}.{step}"));
            host.use_tool(&id, &result);
            take.lines.extend([format!("call {id}"), result]);
            if step == 1 {
                host.append_user_message("some-plugin", &report);
                take.lines.push(report);
            }
            take.step_ends.push(StepEnd { turn, step: u32::from(step) + 1, lines: take.lines.clone() });
        }
        if script.prunes {
            host.prune_results();
        }
        host.compact_nodes(script.compacts);
        let text = format!("A{turn}");
        let ending = match script.ending {
            0 => Ending::Fails(text.clone()),
            1 => Ending::Loses(text.clone()),
            2 => Ending::Refuses,
            _ => Ending::Answers(text.clone()),
        };
        take.is_broken = script.ending < 3;

        match ending {
            Ending::Answers(_) | Ending::Fails(_) => take.lines.push(text),
            Ending::Loses(_) => take.lost = Some(text),
            Ending::Refuses if take.lines.len() == lines_before => drop(take.lines.pop_if(|line| line == INSTRUCTION)),
            Ending::Refuses => {}
        }
        host.end_turn(&ending);
    }

    /// The host adds its persistent context to a request that lacks it.
    fn add_missing_instructions(&mut self) {
        if !self.host.expanded_context().iter().any(|line| line == PERSISTENT_CONTEXT) {
            self.host.append_user_message("agent-instructions", PERSISTENT_CONTEXT);
        }
    }

    fn ask_question(&mut self, script: &Script) {
        let (index, question) = (self.tree.takes.len(), format!("Q{}", self.host.turn + 1));
        let context = self.host.session().history.pending.is_empty().then(|| self.host.context());
        self.undo_stack.push(SavedState { tree: self.tree.clone(), context });
        self.redo_stack.clear();
        self.host.ask_question(&question);
        self.add_missing_instructions();
        let lines = vec![question.clone()];
        self.tree.takes.push(Take { question_id: index, id: self.host.turn, question, lines, ..Take::default() });
        self.tree.path.push(index);
        self.run_script(index, script);
    }

    fn create_task(&self, choice: &Choice) -> Task {
        let id = |take: usize| Turn(self.tree.takes[take % self.tree.takes.len()].id);
        let mut action = Action::new(choice.kind, Target::Turn(id(choice.take)), choice.later);
        action.text = (choice.edits || choice.kind == ActionKind::Revise).then(|| format!("E{}", self.host.turn + 1));
        action.selected_takes = choice.selected_takes.map(id).into_iter().collect();
        Task::Action(action)
    }

    /// The model after the action and before its request, with the take that the request extends. `None` if the action
    /// must be rejected.
    fn predict_model(&self, choice: &Choice) -> Option<(ReferenceModel, Option<usize>)> {
        let mut tree = self.tree.clone();
        let (count, turn) = (tree.takes.len(), self.host.turn + 1);
        let index = choice.take % count;
        let screen =
            choice.selected_takes.map_or(tree.path.clone(), |take| tree.switch_branch(&tree.path, take % count));
        let (from_here_on, mut take) = (choice.later == Later::Drop, tree.takes[index].clone());
        let earlier =
            if from_here_on { tree.get_prefix(&screen, index) } else { tree.list_earlier_takes(&screen, index) };
        let later_takes = if from_here_on { Vec::new() } else { tree.list_later_takes(&screen, index) };
        let (path, answered_take) = match choice.kind {
            ActionKind::Regenerate => {
                let question = if choice.edits { format!("E{turn}") } else { take.question };
                tree.takes.push(Take {
                    question_id: take.question_id,
                    id: turn,
                    lines: vec![question.clone()],
                    question,
                    ..Take::default()
                });
                ([earlier, vec![count], later_takes].concat(), Some(count))
            }
            ActionKind::Discard => (screen.contains(&index).then(|| [earlier, later_takes].concat())?, None),
            ActionKind::Restore => {
                let path =
                    if from_here_on { tree.switch_branch(&screen, index) } else { tree.insert_take(&screen, index) };
                (path != tree.path || take.lost.is_some()).then_some(())?;
                take.lines.extend(take.lost.take());
                tree.takes[index] = take;
                (path, None)
            }
            ActionKind::Continue => {
                take.lines.extend(take.lost.take());
                (take.is_broken && take.lines.len() > 1).then_some(())?;
                take.lines.extend(take.lines.last().is_some_and(|line| is_text(line)).then(|| INSTRUCTION.into()));
                tree.takes[index] = take;
                (tree.insert_take(&screen, index), Some(index))
            }
            ActionKind::Revise => {
                take.lost = None;
                take.lines.pop_if(|line| line == INSTRUCTION);
                let last = take.lines.iter().rposition(|line| is_text(line)).filter(|&last| last > 0)?;
                let mut first = last;
                while take.lines[first - 1] == INSTRUCTION {
                    first -= 2;
                }
                take.lines.splice(first..=last, [format!("E{turn}")]);
                tree.takes.push(Take { id: turn, removal: None, ..take });
                (tree.insert_take(&screen, count), None)
            }
            ActionKind::Undo | ActionKind::Redo => {
                let stack = if choice.kind == ActionKind::Undo { &self.undo_stack } else { &self.redo_stack };
                let before = &stack.last()?.tree;
                if choice.kind == ActionKind::Undo {
                    tree.split_takes(before)
                } else {
                    tree.merge_takes(before)
                }
                for &index in &before.path {
                    tree.takes[index] =
                        Take { removal: tree.takes[index].removal.clone(), ..before.takes[index].clone() };
                }
                (before.path.clone(), None)
            }
        };
        tree.set_path(path, &self.host.context(), &self.tree.list_lines(&self.tree.path));
        Some((tree, answered_take))
    }

    fn run_task(&mut self, choice: &Choice, script: &Script) {
        let (expected, context) = (self.predict_model(choice), self.host.context());
        let result = self.host.run_task(&self.create_task(choice));
        let Some((tree, answered_take)) = expected else { return assert_eq!(result, Err(ErrorCode::NothingToDo)) };
        assert_eq!(result, Ok(answered_take.is_some()));
        let index = choice.take % self.tree.takes.len();
        let previous = self.tree.takes[index].removal.as_ref().filter(|removal| {
            choice.kind == ActionKind::Restore
                && !self.tree.path.contains(&index)
                && removal.lines == tree.list_lines(&tree.path)
                && removal.path == tree.path
        });
        if let Some(removal) =
            previous.filter(|removal| tree.list_turns(&removal.path) == self.tree.list_turns(&removal.path))
        {
            assert_eq!(self.host.context(), removal.context, "a restored branch has its earlier context");
        }
        let previous = SavedState { tree: std::mem::replace(&mut self.tree, tree), context: Some(context) };
        match choice.kind {
            ActionKind::Undo => {
                let restored = self.undo_stack.pop().unwrap();
                if let Some(context) = &restored.context {
                    assert_eq!(&self.host.context(), context, "Undo is exact");
                }
                self.redo_stack.push(previous);
                self.undone_states.push(restored);
            }
            ActionKind::Redo => {
                assert_eq!(Some(self.host.context()), self.redo_stack.pop().unwrap().context, "Redo is exact");
                self.undo_stack.extend(self.undone_states.pop());
            }
            _ => {
                self.undo_stack.push(previous);
                self.redo_stack.clear();
            }
        }
        if let Some(take) = answered_take {
            self.add_missing_instructions();
            let request = [self.tree.list_earlier_takes(&self.tree.path, take), vec![take]].concat();
            Self::assert_context_is(&self.host, &self.tree.list_lines(&request));
            self.run_script(take, script);
        }
    }

    fn share_steps(&mut self, choice: &Choice, end_index: usize, script: Option<&Script>) {
        let (mut tree, context) = (self.tree.clone(), self.host.context());
        let (index, new_index) = (choice.take % tree.takes.len(), tree.takes.len());
        let mut take = tree.takes[index].clone();
        take.step_ends.truncate(end_index % take.step_ends.len().max(1) + 1);
        let Some(StepEnd { turn, step, lines }) = take.step_ends.last().cloned() else { return };
        take.turns.retain(|&other| other <= turn);
        tree.takes.push(Take { id: self.host.turn + 1, lines, is_broken: true, lost: None, removal: None, ..take });
        let path = match choice.later {
            Later::Keep => tree.insert_take(&tree.path, new_index),
            Later::Drop => [tree.get_prefix(&tree.path, index), vec![new_index]].concat(),
        };
        tree.set_path(path, &context, &self.tree.list_lines(&self.tree.path));
        self.undo_stack.push(SavedState { tree: std::mem::replace(&mut self.tree, tree), context: Some(context) });
        self.redo_stack.clear();
        self.host.share_steps(StepRange::from_start(Turn(turn), Some(Step(step))), choice.later, script.is_some());
        if let Some(script) = script {
            let request = [self.tree.list_earlier_takes(&self.tree.path, new_index), vec![new_index]].concat();
            Self::assert_context_is(&self.host, &self.tree.list_lines(&request));
            self.add_missing_instructions();
            self.run_script(new_index, script);
        }
    }

    fn tear_plan(&mut self, choice: &Choice, rows: usize, runs_another_turn: bool) {
        let context = self.host.context();
        let written_row_count = self.host.tear_plan(&self.create_task(choice), rows);
        // With no record, the turn is an empty one, which is an operation.
        if written_row_count == Ok(0) {
            self.undo_stack.push(SavedState { tree: self.tree.clone(), context: Some(context.clone()) });
        }
        if written_row_count.is_ok() && runs_another_turn {
            self.ask_question(&Script { tool_steps: 1, prunes: false, compacts: 0, ending: 3 });
        }
        self.host.reconcile_context();
        assert_eq!(self.host.context()[..context.len()], context, "a torn plan never happened");
    }

    fn assert_fork_context(&self, take: usize) {
        let (index, session) = (take % self.tree.takes.len(), self.host.session());
        let resolved = ResolvedTarget::new(&session, &Target::Turn(Turn(self.tree.takes[index].id)), &[]).unwrap();
        let fork = actions::plan_fork(&session, &resolved).unwrap();
        let mut child = MemoryHost::from_rows(&self.host.rows[..=fork.at_seq.0 as usize]);
        child.reconcile_context();
        std::assert_matches!(child.run_task(&Task::SetPath(fork.path)), Ok(false) | Err(ErrorCode::NothingToDo));
        Self::assert_context_is(
            &child,
            &self.tree.list_lines(&[self.tree.get_prefix(&self.tree.path, index), vec![index]].concat()),
        );
    }
}

/// `PROPTEST_CASES` overrides `default_cases`.
fn create_config(default_cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(default_cases, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(create_config(150))]

    #[test]
    fn the_context_and_the_view_match_the_reference_model_and_every_request_turn_is_reachable(first in generate_script(), moves in prop::collection::vec(generate_move(), 1..24)) {
        let mut simulation = Simulation::new(&first);
        for next in &moves {
            simulation.apply_move(next);
            simulation.assert_matches_model();
            assert_turns_are_reachable(&simulation.host, &simulation.request_turns);
        }
    }
}

proptest! {
    #![proptest_config(create_config(40))]

    #[test]
    fn n_undos_give_the_starting_context_and_n_redos_the_final_one(
        first in generate_script(),
        setup in prop::collection::vec(generate_move(), 0..5),
        operations in prop::collection::vec((prop::option::weighted(0.7, generate_choice()), generate_script()), 1..10),
    ) {
        let mut simulation = Simulation::new(&first);
        setup.iter().for_each(|next| simulation.apply_move(next));
        let (mut contexts, mut ids) = (vec![simulation.host.context()], Vec::new());
        for (choice, script) in &operations {
            let id = Turn(simulation.host.turn + 1);
            match choice {
                Some(choice) if choice.kind.has_target() => simulation.run_task(choice, script),
                _ => simulation.ask_question(script),
            }
            // A rejected action starts no turn.
            if simulation.host.turn >= id.0 {
                contexts.push(simulation.host.context());
                ids.push(id);
            }
        }
        let undos = (0..ids.len()).rev().map(|index| (ActionKind::Undo, ids[index], &contexts[index]));
        let redos = (0..ids.len()).map(|index| (ActionKind::Redo, ids[index], &contexts[index + 1]));
        let mut host = simulation.host;
        for (index, (kind, id, expected)) in undos.chain(redos).enumerate() {
            if index % 3 == 1 {
                host = MemoryHost::from_rows(&host.rows);
            }
            let action = Action { operation: Some(id), ..Action::new(kind, Target::FromEnd(0), Later::Keep) };
            assert_eq!(host.run_task(&Task::Action(action)), Ok(false));
            assert_eq!(&host.context(), expected);
        }
    }
}
