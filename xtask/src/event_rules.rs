//! Compiles [`retake_core::event_rules`] to TypeScript. An interpreter of the same rules replays a log about a third slower.

use retake_core::event_rules::{Rule, create_fold_rules, create_summary_rules, declare_fold_role};
use serde_json::{Value, json};

/// Returns an expression that tests the expression `operand` against `pattern`.
fn compile_pattern(operand: &str, pattern: &Value) -> String {
    match pattern {
        Value::String(regex) => format!("typeof {operand} === 'string' && /{regex}/su.test({operand})"),
        Value::Array(items) if let [element @ Value::Object(_)] = &items[..] => {
            format!("{operand}?.some?.((element: any) => {})", compile_pattern("element", element))
        }
        Value::Array(values) => {
            let tests: Vec<_> = values.iter().map(|value| format!("{operand} === {value}")).collect();
            format!("({})", tests.join(" || "))
        }
        Value::Object(fields) => {
            let tests = fields.iter().map(|(name, field)| compile_pattern(&format!("{operand}?.{name}"), field));
            tests.collect::<Vec<_>>().join(" && ")
        }
        _ => format!("{operand} !== undefined"),
    }
}

/// Returns an exported function that gives the result of the first rule that matches its `event` parameter.
fn compile_rules<Output>(
    signature: &str,
    rules: &[Rule<Output>],
    mut compile_result: impl FnMut(&Output) -> String,
) -> String {
    let mut source = format!("export function {signature} {{\n  const {{ type }} = event;\n");
    for rule in rules {
        let mut tests = vec![compile_pattern("type", &rule.event_type)];
        tests.extend(rule.condition.as_ref().map(|condition| compile_pattern("event", condition)));
        let result = rule.result.as_ref().map_or("undefined".into(), &mut compile_result);
        source += &format!("  if ({}) return {result};\n", tests.join(" && "));
    }
    source + "  return undefined;\n}\n"
}

/// The distinct bodies of the output's `selectFields{index}` functions. `SELF` in a body is that function's name.
#[derive(Default)]
struct Selectors(Vec<String>);

impl Selectors {
    /// Returns an expression that applies `selection` to the expression `operand`.
    fn compile_selection(&mut self, operand: &str, selection: &Value) -> String {
        let body = match selection {
            Value::String(regex) => {
                format!("  return typeof value === 'string' ? (/{regex}/su.exec(value)?.[0] ?? '') : value;\n")
            }
            Value::Object(fields) => {
                let mut body = String::from(concat!(
                    "  if (typeof value !== 'object' || value === null) return value;\n",
                    "  if (Array.isArray(value)) return value.map(SELF);\n",
                    "  const selected: any = {};\n",
                ));
                for (name, field) in fields {
                    let selected = self.compile_selection(&format!("value.{name}"), field);
                    body += &format!("  if (value.{name} !== undefined) selected.{name} = {selected};\n");
                }
                body + "  return selected;\n"
            }
            _ => return operand.into(),
        };
        let index = self.0.iter().position(|existing| *existing == body).unwrap_or_else(|| {
            self.0.push(body);
            self.0.len() - 1
        });
        format!("selectFields{index}({operand})")
    }
}

/// Returns the source of `plugin/generated/event-rules.ts`.
pub fn generate_event_rules() -> String {
    let mut selectors = Selectors::default();
    let mut items = vec![
        "// Generated from crates/retake-core/src/event_rules.rs by `./x build core`.\n".into(),
        declare_fold_role(),
        compile_rules("getFoldRole(event: any): FoldRole | undefined", &create_fold_rules(), |role| {
            json!(role).to_string()
        }),
        compile_rules("selectSummaryFields(event: any): unknown", &create_summary_rules(), |selection| {
            selectors.compile_selection("event", selection)
        }),
    ];
    items.extend(selectors.0.iter().enumerate().map(|(index, body)| {
        let name = format!("selectFields{index}");
        format!("function {name}(value: any): unknown {{\n{}}}\n", body.replace("SELF", &name))
    }));
    items.join("\n")
}
