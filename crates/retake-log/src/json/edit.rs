//! Edits individual values of a JSON line and preserves all other bytes.

use std::ops::Range;

use super::value::Json;

/// Serializes `text` as a JSON string literal.
pub fn quote_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Pending edits within one JSON value. The edited spans must not overlap.
#[derive(Debug)]
pub struct Edits<'a> {
    root: Json<'a>,
    replacements: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(root: Json<'a>) -> Self {
        Self { root, replacements: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    /// Replaces `value` with `json`. Does nothing if `value` is missing.
    pub fn replace(&mut self, value: Json<'a>, json: impl ToString) {
        if value.exists() {
            self.replacements.push((value.span(), json.to_string()));
        }
    }

    /// Sets the member `key` of `object` to `json`. Does nothing if `object` is empty.
    pub fn set(&mut self, object: Json<'a>, key: &str, json: impl ToString) {
        match (object.get(key), object.members().last()) {
            (value, _) if value.exists() => self.replace(value, json),
            (_, Some((_, last))) => {
                let end = last.span().end;
                self.replacements.push((end..end, format!(",{}:{}", quote_string(key), json.to_string())));
            }
            (_, None) => {}
        }
    }

    /// Removes the members of `object` whose keys are not in `known_keys`. Does nothing if none would remain.
    pub fn retain(&mut self, object: Json<'a>, known_keys: &[&str]) {
        self.retain_members(object, |key| key.is_any(known_keys));
    }

    /// Removes the members `keys` from `object`. Does nothing if none would remain.
    pub fn remove(&mut self, object: Json<'a>, keys: &[&str]) {
        self.retain_members(object, |key| !key.is_any(keys));
    }

    fn retain_members(&mut self, object: Json<'a>, should_keep: impl Fn(Json<'a>) -> bool) {
        let Some((first_kept, _)) = object.members().find(|(key, _)| should_keep(*key)) else { return };
        let mut previous_end = object.span().start + 1;
        self.replacements.push((previous_end..first_kept.span().start, String::new()));
        for (key, value) in object.members() {
            if !should_keep(key) && key.span().start > first_kept.span().start {
                self.replacements.push((previous_end..value.span().end, String::new()));
            }
            previous_end = value.span().end;
        }
    }

    /// Returns the root value's bytes with all edits applied.
    pub fn apply(mut self) -> Vec<u8> {
        self.replacements.sort_by_key(|(range, _)| range.start);
        let Range { mut start, end } = self.root.span();
        let mut edited = Vec::new();
        for (range, json) in &self.replacements {
            edited.extend_from_slice(&self.root.line[start..range.start]);
            edited.extend_from_slice(json.as_bytes());
            start = range.end;
        }
        edited.extend_from_slice(&self.root.line[start..end]);
        edited
    }

    /// Like [`Self::apply`], for a line that is known to be valid UTF-8.
    pub fn apply_as_text(self) -> String {
        // `from_utf8_lossy_owned` is slower on valid text.
        String::from_utf8(self.apply()).unwrap_or_else(|error| error.into_utf8_lossy())
    }
}

impl Json<'_> {
    /// Returns the value's bytes with every integral number in canonical form, such as `1` for `1.0`.
    pub fn normalize_integers(self) -> Vec<u8> {
        let mut edits = Edits::new(self);
        for (value, integer) in self.iter_flattened().filter_map(|value| Some((value, value.integer()?))) {
            edits.replace(value, integer);
        }
        edits.apply()
    }
}
