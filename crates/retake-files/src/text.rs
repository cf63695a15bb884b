//! Merging and comparing text.

/// A diff takes time quadratic in the lines that differ, so anything longer counts as binary.
const MAX_LINES: usize = 30_000;
const MAX_BYTES: usize = 2 << 20;

fn is_text(bytes: &[u8]) -> bool {
    bytes.len() <= MAX_BYTES && !bytes.contains(&0) && bytes.iter().filter(|&&byte| byte == b'\n').count() <= MAX_LINES
}

/// Applies the edit from `from` to `to` to `current`. Line endings and encodings are preserved. None on a conflict.
pub fn merge_text(from: &[u8], to: &[u8], current: &[u8]) -> Option<Vec<u8>> {
    [from, to, current].into_iter().all(is_text).then(|| diffy::merge_bytes(from, current, to).ok())?
}

/// The hunks of a unified diff from `before` to `after`, for display. None if either is binary.
pub fn create_diff(before: &[u8], after: &[u8]) -> Option<String> {
    if !is_text(before) || !is_text(after) {
        return None;
    }
    let patch = diffy::create_patch_bytes(before, after).to_bytes();
    let hunks = patch.splitn(3, |&byte| byte == b'\n').nth(2)?;
    Some(String::from_utf8_lossy(hunks).into_owned())
}
