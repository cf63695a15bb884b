//! Validates the token totals that the host's token meter computes before it displays a session.

use super::coercion::Operand;
use super::compaction::ShadowedRange;
use super::kind::Kind;
use super::problem::{CheckResult, Code, require};
use super::timing::FirstToken;
use super::turns::StepLocation;
use crate::json::Json;
use crate::{Run, Seq};

#[derive(Clone, Debug, Default, PartialEq)]
struct Usage {
    input: Operand,
    output: Operand,
    cache_read: Operand,
    cache_write: Operand,
}

impl Usage {
    fn read(usage: Json<'_>) -> Self {
        let read_required = |key| Operand::read(usage.get(key));
        let read_optional = |key| if usage.get(key).is_nullish() { Operand::default() } else { read_required(key) };
        Self {
            input: read_required("inputTokens"),
            output: read_required("outputTokens"),
            cache_read: read_optional("cacheReadTokens"),
            cache_write: read_optional("cacheWriteTokens"),
        }
    }

    fn combine_fields(&self, other: &Self, operation: fn(&Operand, &Operand) -> Operand) -> Self {
        Self {
            input: operation(&self.input, &other.input),
            output: operation(&self.output, &other.output),
            cache_read: operation(&self.cache_read, &other.cache_read),
            cache_write: operation(&self.cache_write, &other.cache_write),
        }
    }

    fn is_all_counts(&self) -> bool {
        [&self.input, &self.output, &self.cache_read, &self.cache_write].into_iter().all(Operand::is_count)
    }

    fn prompt_tokens(&self) -> Operand {
        self.input.js_add(&self.cache_read).js_add(&self.cache_write)
    }
}

/// The usage and first-token time of an attempt or assistant message.
#[derive(Clone, Debug)]
pub(super) struct Stream {
    usage: Option<Usage>,
    pub first_token: FirstToken,
}

impl Stream {
    pub fn read(kind: Kind, data: Json<'_>) -> CheckResult<Self> {
        let records = data.get("stream");
        require!(records.is_array(), MissingStream, "{kind} has no stream");
        let mut usage = if kind == Kind::Assistant { data.get("usage") } else { Json::default() };
        if usage.is_missing() {
            // The host searches backwards, so it throws only on a nullish record after the last usage.
            let mut has_nullish_record = false;
            for record in records.items() {
                let chunk = if record.get("type").is("chunk") { record.get("chunk") } else { record };
                has_nullish_record |= chunk.is_nullish();
                if chunk.span() != record.span() && chunk.get("type").is("usage") {
                    (usage, has_nullish_record) = (chunk.get("usage"), false);
                }
            }
            require!(!has_nullish_record, TokenMeter, "the stream of {kind} has an empty record");
        }
        require!(!usage.is_null(), TokenMeter, "the usage of {kind} is null");
        Ok(Self { usage: usage.exists().then(|| Usage::read(usage)), first_token: FirstToken::read(records) })
    }
}

/// The range declared by a summary or prune event. It applies only to the immediately following row.
#[derive(Clone, Copy, Debug)]
struct DeclaredRange {
    seq: Seq,
    range: Run,
    has_token_count: bool,
}

/// The usage of a step. A later usage in the same step replaces it.
#[derive(Clone, Debug)]
struct StepUsage {
    location: StepLocation,
    usage: Usage,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meter {
    declared_range: Option<DeclaredRange>,
    totals: Usage,
    /// The latest usage, or `None` if its step has since been retried.
    latest: Option<StepUsage>,
    /// The seq from which `totals` has not consisted of non-negative integers.
    invalid_since: Option<Seq>,
}

impl Meter {
    pub fn declare_range(&mut self, seq: Seq, span: &ShadowedRange) {
        self.declared_range = Some(DeclaredRange { seq, range: span.range, has_token_count: span.has_token_count });
    }

    pub fn require_declared_range(&self, kind: Kind, seq: Seq, replaces: Run) -> CheckResult {
        let Some(DeclaredRange { range, has_token_count, .. }) =
            self.declared_range.filter(|declared_range| declared_range.seq.next() == seq)
        else {
            return Ok(());
        };
        require!(range == replaces, TokenMeter, "{kind} replaces another run than the row before it announced");
        require!(has_token_count, TokenMeter, "the row before this {kind} has no whole shadowedTokenCount");
        require!(kind != Kind::System, TokenMeter, "{kind} may not replace a pruned or summarized run");
        Ok(())
    }

    pub fn record_retry(&mut self, location: StepLocation) {
        self.latest.take_if(|latest| latest.location == location);
    }

    pub fn record_usage(&mut self, seq: Seq, location: StepLocation, stream: &Stream) {
        let Some(usage) = &stream.usage else { return };
        let replaced = self.latest.take().filter(|latest| latest.location == location).map(|latest| latest.usage);
        if replaced.as_ref() != Some(usage) {
            let others = self.totals.combine_fields(&replaced.unwrap_or_default(), Operand::js_subtract);
            self.totals = others.combine_fields(usage, Operand::js_add);
        }
        self.latest = Some(StepUsage { location, usage: usage.clone() });
        let is_valid = self.totals.is_all_counts() && usage.prompt_tokens().is_count();
        self.invalid_since = if is_valid { None } else { self.invalid_since.or(Some(seq)) };
    }

    pub fn finish(&self) -> CheckResult {
        let create_problem =
            |seq| Code::TokenMeter.with_message("this usage does not add up to whole numbers of tokens").at_seq(seq);
        self.invalid_since.map_or(Ok(()), |seq| Err(create_problem(seq)))
    }
}
