//! A run-length encoded list of turns. It stays small in a long session, since most turns are consecutive.

use retake_log::Turn;
use serde::{Deserialize, Serialize};

/// Consecutive turns, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TurnRange {
    pub from: Turn,
    pub to: Turn,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TurnList(Vec<TurnRange>);

impl TurnRange {
    /// Splits `turns` into consecutive ranges, with a separate range for each exception. `next_exception` returns the
    /// first exception at or after a turn.
    pub fn split(mut turns: &[Turn], next_exception: impl Fn(Turn) -> Option<Turn>) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let from = *turns.first()?;
            let end = next_exception(from).map_or(u32::MAX, |exception| exception.0);
            let length =
                turns.iter().zip(from.0..end).take_while(|(turn, expected)| turn.0 == *expected).count().max(1);
            let to = turns[length - 1];
            turns = &turns[length..];
            Some(Self { from, to })
        })
    }

    fn contains(self, turn: Turn) -> bool {
        self.from <= turn && turn <= self.to
    }
}

impl TurnList {
    pub fn push(&mut self, range: TurnRange) {
        match self.0.last_mut() {
            Some(last) if last.to.next() == range.from => last.to = range.to,
            _ => self.0.push(range),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Turn> + '_ {
        self.0.iter().flat_map(|range| (range.from.0..=range.to.0).map(Turn))
    }

    pub fn contains(&self, turn: Turn) -> bool {
        self.rank(turn).is_some()
    }

    /// A key that sorts `turn` by its position in the list, or `None` if the list lacks it.
    pub fn rank(&self, turn: Turn) -> Option<impl Ord + use<>> {
        Some((self.0.iter().position(|range| range.contains(turn))?, turn))
    }

    /// The highest turn number.
    pub fn newest(&self) -> Option<Turn> {
        self.0.iter().map(|range| range.to).max()
    }
}

impl Extend<Turn> for TurnList {
    fn extend<Turns: IntoIterator<Item = Turn>>(&mut self, turns: Turns) {
        turns.into_iter().for_each(|turn| self.push(TurnRange { from: turn, to: turn }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_preserves_turn_order_in_the_fewest_ranges() {
        let turns = [1, 2, 3, 4, 9, 6, 7].map(Turn);
        let ranges: Vec<_> = TurnRange::split(&turns, |from| Some(Turn(3)).filter(|&turn| turn >= from)).collect();
        let ends: Vec<_> = ranges.iter().map(|range| (range.from.0, range.to.0)).collect();
        assert_eq!(ends, [(1, 2), (3, 3), (4, 4), (9, 9), (6, 7)]);

        let mut list = TurnList::default();
        ranges.into_iter().for_each(|range| list.push(range));
        assert_eq!((list.0.len(), list.iter().collect::<Vec<_>>()), (3, turns.to_vec()));
        assert!(list.rank(Turn(4)) < list.rank(Turn(9)) && list.rank(Turn(9)) < list.rank(Turn(6)));
        assert_eq!((list.contains(Turn(5)), list.newest()), (false, Some(Turn(9))));
    }
}
