/// The text to append at a cut: `separator`, then `rest`, which is a suffix of the continuation.
pub(super) struct JoinPoint<'a> {
    pub separator: &'static str,
    pub rest: &'a str,
}
