//! Validates request retries: `llm/retry` schedules a numbered retry in a chain, and `llm/retry-started` starts it.

use std::collections::HashMap;

use super::problem::{CheckResult, reject, require};
use super::turns::{StepLocation, Turns};
use crate::json::{Digest, Json};

#[derive(Clone, Debug)]
pub(super) struct Retry {
    id: RetryId,
    pub location: StepLocation,
    provider: Option<Digest>,
    policy: Digest,
}

impl Retry {
    pub fn read(chain_id: Digest, data: Json<'_>) -> CheckResult<Self> {
        let Some(number) = data.get("retry").count() else { reject!(BadRetry, "a retry has no number") };
        let provider = Some(data.get("provider")).filter(|provider| provider.exists()).map(Json::digest);
        Ok(Self {
            id: RetryId { chain_id, number },
            location: StepLocation::read(data),
            provider,
            policy: data.get("policyKey").digest(),
        })
    }
}

/// Identifies one retry within a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct RetryId {
    chain_id: Digest,
    number: u64,
}

/// The step, provider and policy that a chain retries. Each key has at most one chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ChainKey {
    location: StepLocation,
    provider: Option<Digest>,
    policy: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RetryState {
    Scheduled(StepLocation),
    Started,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Retries {
    latest: HashMap<ChainKey, RetryId>,
    scheduled: HashMap<RetryId, RetryState>,
}

impl Retries {
    pub fn schedule_retry(&mut self, retry: &Retry, turns: &Turns, provider: Option<Digest>) -> CheckResult {
        let current = StepLocation { turn: turns.open.turn, step: Some(turns.latest_step) };
        require!(
            current.turn.is_some() && retry.location == current,
            BadRetry,
            "llm/retry lies outside the step that it names"
        );
        require!(retry.provider == provider, BadRetry, "llm/retry names another provider than the request");
        let chain_key = ChainKey { location: retry.location, provider, policy: retry.policy };
        let follows = match self.latest.get(&chain_key) {
            Some(latest) => retry.id == RetryId { number: latest.number + 1, ..*latest },
            None => retry.id.number == 1 && !self.scheduled.contains_key(&retry.id),
        };
        require!(follows, BadRetry, "llm/retry does not follow on from the retry before it");
        self.latest.insert(chain_key, retry.id);
        self.scheduled.insert(retry.id, RetryState::Scheduled(retry.location));
        Ok(())
    }

    pub fn start_retry(&mut self, retry: &Retry) -> CheckResult {
        match self.scheduled.get_mut(&retry.id) {
            Some(state) if *state == RetryState::Scheduled(retry.location) => *state = RetryState::Started,
            _ => reject!(BadRetry, "llm/retry-started matches no retry that is waiting"),
        }
        Ok(())
    }
}
