//! JavaScript's type coercion in arithmetic. The host sums times and token counts without type checks, so coercion
//! determines whether a log loads when such a field is `true`, `""` or `[]`.

use crate::json::Json;

/// A value as an operand of `+` or `-`.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Operand {
    Number(f64),
    /// A string, array or object. `+` concatenates it with the other operand.
    Text(Box<str>),
    /// `undefined`, `null`, `true` or `false`. Coerces to `number` in arithmetic and to `literal` in concatenation.
    Literal {
        number: f64,
        literal: &'static str,
    },
}

impl Default for Operand {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl Operand {
    pub const UNDEFINED: Self = Self::Literal { number: f64::NAN, literal: "undefined" };

    pub fn read(value: Json<'_>) -> Self {
        match value.number() {
            Some(number) => Self::Number(number),
            None if value.is_missing() => Self::UNDEFINED,
            None if value.is_null() => Self::Literal { number: 0.0, literal: "null" },
            None if value.is_true() => Self::Literal { number: 1.0, literal: "true" },
            None if value.is_bool() => Self::Literal { number: 0.0, literal: "false" },
            None if value.is_array() => {
                let format_item = |item: Json<'_>| if item.is_null() { String::new() } else { Self::read(item).text() };
                Self::Text(value.items().map(format_item).collect::<Vec<_>>().join(",").into())
            }
            None => Self::Text(value.text().as_deref().unwrap_or("[object Object]").into()),
        }
    }

    /// Evaluates `value[index]`, which yields a character if `value` is a string.
    pub fn from_index(value: Json<'_>, index: usize) -> Self {
        match value.text() {
            Some(text) => {
                text.chars().nth(index).map_or(Self::UNDEFINED, |found| Self::Text(String::from(found).into()))
            }
            None => Self::read(value.items().nth(index).unwrap_or_default()),
        }
    }

    pub fn js_add(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Text(_), _) | (_, Self::Text(_)) => Self::Text((self.text() + &other.text()).into()),
            _ => Self::Number(self.number() + other.number()),
        }
    }

    pub fn js_subtract(&self, other: &Self) -> Self {
        Self::Number(self.number() - other.number())
    }

    /// Whether the operand is a non-negative integer without coercion.
    pub fn is_count(&self) -> bool {
        matches!(self, Self::Number(number) if *number >= 0.0 && is_safe_integer(*number))
    }

    /// Evaluates `Number(value)`.
    pub fn number(&self) -> f64 {
        match self {
            Self::Number(number) | Self::Literal { number, .. } => *number,
            Self::Text(text) => parse_number(text.trim()),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Number(number) if is_safe_integer(*number) => (*number as i64).to_string(),
            Self::Number(number) => serde_json::Value::from(*number).to_string(),
            Self::Text(text) => text.to_string(),
            Self::Literal { literal, .. } => literal.to_string(),
        }
    }
}

/// Whether `number` is a JavaScript safe integer.
pub(super) fn is_safe_integer(number: f64) -> bool {
    number.abs() < (1u64 << 53) as f64 && number as i64 as f64 == number
}

/// Evaluates `Number(text)`. Rust also parses `inf` as infinity where JavaScript gives NaN; the rules reject both.
fn parse_number(text: &str) -> f64 {
    let radix = match text.as_bytes() {
        [] => return 0.0,
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return text.parse().unwrap_or(f64::NAN),
    };
    u64::from_str_radix(&text[2..], radix).map_or(f64::NAN, |number| number as f64)
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn parses_numeric_strings_like_javascript() {
        let texts = ["", "007", "+1.", "-.5", "1.5E+2", "0x1f", "0b11"];
        assert_eq!(texts.map(parse_number), [0.0, 7.0, 1.0, -0.5, 150.0, 31.0, 3.0]);
        for text in [".", "+-1", "1e", "1_0", "1,2", "-0x1", "inf", "NaN", "1e999"] {
            assert!(!parse_number(text).is_finite(), "{text}");
        }
    }
}
