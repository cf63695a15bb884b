//! The `context` command: prints the messages that the model would receive.

use std::io;

use retake_log::json::{Edits, Json, Parser, quote_string};
use retake_store::{Input, read};

use super::{create_fault_verdict, format_session_name, get_session_id, report_worst_finding};
use crate::output::{Report, Status};
use crate::scan::Scan;
use crate::style::{self, BOLD, DIM, apply_style};

pub fn run_command(scan: &Scan, json: bool) -> io::Result<Status> {
    let has_multiple_inputs = scan.inputs.len() > 1;
    scan.print_reports(|input, report| {
        let (verdict, messages) = match input {
            Input::Log(log) => read::read_context(log),
            Input::Fault(_, finding) => (create_fault_verdict(finding), None),
        };
        report_worst_finding(report, input.path(), &verdict);
        if has_multiple_inputs && !json && messages.is_some() {
            report.push_line(apply_style(BOLD, format!("==> {} <==\n", format_session_name(input, &verdict))));
        }
        let mut parser = Parser::default();
        for message in messages.unwrap_or_default() {
            let Ok(message) = parser.parse(&message) else { continue };
            if json {
                let mut edits = Edits::new(message);
                if let (true, Some(id)) = (has_multiple_inputs, get_session_id(&verdict)) {
                    edits.set(message, "session", quote_string(id));
                }
                report.push_json(&String::from_utf8_lossy(&edits.apply()));
            } else {
                describe_message(report, message);
            }
        }
    })
}

fn describe_message(report: &mut Report, message: Json<'_>) {
    let escape_word = |value: Json<'_>| style::escape_line(&value.text().unwrap_or_default()).into_owned();
    let escape_text = |value: Json<'_>| style::escape_block(&value.text().unwrap_or_default()).into_owned();
    let source = escape_word(message.get("source").get("kind"));
    report.push_line(format!(
        "{} {}",
        apply_style(BOLD, escape_word(message.get("role"))),
        apply_style(DIM, format!("({source})"))
    ));
    for block in message.get("content").items() {
        let (kind, name) = (escape_word(block.get("type")), block.get("attachment").get("name"));
        report.push_line(match kind.as_str() {
            "text" => escape_text(block.get("text")),
            "reasoning" => apply_style(DIM, format!("[reasoning] {}", escape_text(block.get("text")))),
            "tool-call" => {
                format!("[tool-call {}] {}", escape_word(block.get("name")), escape_text(block.get("arguments")))
            }
            _ if block.get("offloaded").is_true() => format!("[{kind}, offloaded]"),
            _ if name.is_nonempty_string() => format!("[{kind} {}]", escape_word(name)),
            _ if block.get("toolName").is_nonempty_string() => {
                format!("[{kind} {}]", escape_word(block.get("toolName")))
            }
            _ => format!("[{kind}]"),
        });
    }
    report.push_line("");
}
