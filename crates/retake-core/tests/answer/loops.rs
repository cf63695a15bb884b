//! Repetition loops at the end of a text.

use retake_core::answer::trim_loops;
use retake_log::stream::VisibleText;

fn trim_text(text: &str) -> String {
    trim_loops(&VisibleText(vec![text.into()])).join_blocks()
}

#[test]
fn trims_loop_to_first_period() {
    assert_eq!(trim_text(&format!("Intro.\n{}Let me ch", "Let me check.\n".repeat(6000))), "Intro.\nLet me check.\n");
    assert_eq!(trim_text(&format!("A\n\n{}", "One\nTwo\n\n".repeat(500))), "A\n\nOne\nTwo\n");
    assert_eq!(trim_text(&format!("答案是{}", "好的，".repeat(900))), "答案是好的，");
    assert_eq!(trim_text(&"😀".repeat(900)), "😀");
    assert_eq!(trim_text(&format!("Done{}", "\n".repeat(3000))), "Done\n");
}

#[test]
fn ordinary_repetition_is_kept() {
    let numbered: String = (0..900).map(|number| format!("| {number} | 0 |\n")).collect();
    for text in
        [numbered.repeat(3), "0, ".repeat(256), "ab".repeat(3000) + " and so on", include_str!("sample.md").into()]
    {
        assert_eq!(trim_text(&text), text);
    }
}
