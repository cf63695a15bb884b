//! A text that is cut at any offset and continued exactly joins back to the original.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use retake_core::answer::{join, join_streaming};

/// A document with many intentional repetitions that must not be treated as overlaps.
const SAMPLE: &str = include_str!("sample.md");

fn list_cut_offsets(text: &str) -> Vec<usize> {
    text.char_indices().map(|(offset, _)| offset).skip(1).collect()
}

#[test]
fn sample_round_trips_at_every_offset() {
    for sample in [SAMPLE.replace('\r', ""), SAMPLE.replace('\r', "").replace('\n', "\r\n")] {
        let is_join_wrong = |&offset: &usize| join(&sample[..offset], &sample[offset..]) != sample;
        let get_adjacent_lines = |offset| (sample[..offset].rsplit('\n').next(), sample[offset..].split('\n').next());
        assert_eq!(
            list_cut_offsets(&sample).into_iter().filter(is_join_wrong).map(get_adjacent_lines).collect::<Vec<_>>(),
            []
        );
    }
}

/// Generates Markdown with every block type. Each `@` becomes a unique number, so no line is duplicated.
fn generate_document() -> impl Strategy<Value = String> {
    let blocks = select(vec![
        "## Part @",
        "The keeper wrote line @ in his log, and then line @. Nobody read it!",
        "守塔人写下第@行字，然后写下第@行。没有人读过。",
        "- first @\n- second @\n  - inner @",
        "1. one @\n2. two @\n3. three @",
        "Table @\n\n| Key @ | Value |\n|---|:-:|\n| a@ | yes |\n| b@ | yes |",
        "```rust\nfn run@() {\n    if ready(@) {\n        go(@);\n    }\n}\n```",
        "~~~\nplain @\n\nblock @\n~~~",
        "````md\n```sh\nls @\n```\n````",
        "> quoted @ 😀",
    ]);
    prop::collection::vec(blocks, 1..8).prop_map(|blocks| {
        let expand_placeholder =
            |(offset, character)| if character == '@' { format!("{offset}") } else { format!("{character}") };
        blocks.join("\n\n").chars().enumerate().map(expand_placeholder).collect()
    })
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..Config::default() })]

    #[test]
    fn document_round_trips_with_one_or_two_cuts(text in generate_document(), first: Index, second: Index) {
        let cuts = list_cut_offsets(&text);
        let (first, second) = (*first.get(&cuts), *second.get(&cuts));
        let (first, second) = (first.min(second), first.max(second));
        prop_assert_eq!(&join(&text[..first], &text[first..]), &text);
        prop_assert_eq!(&join(&join(&text[..first], &text[first..second]), &text[second..]), &text);
    }

    #[test]
    fn repeated_last_lines_are_deduplicated(text in generate_document(), cut: Index) {
        let cut = *cut.get(&list_cut_offsets(&text));
        let Some(from) = text[..cut].rmatch_indices('\n').map(|(offset, _)| offset + 1).find(|&from| {
            text[from..cut].chars().filter(char::is_ascii_alphanumeric).count() >= 8
        }) else { return Ok(()) };
        let (head, continuation) = (&text[..cut], &text[from..]);
        prop_assert_eq!(&join(head, continuation), &text);
        // Every intermediate streaming result is a prefix of the final text.
        for end in list_cut_offsets(continuation) {
            prop_assert!(join_streaming(head, &continuation[..end]).is_none_or(|shown| text.starts_with(&shown)), "at {end}");
        }
    }

    #[test]
    fn join_is_text_plus_suffix_of_continuation(
        tokens in prop::collection::vec(select(vec!["`", "```", "~", "|", "-", " ", "\n", "\r", "#", "1.", "é", "好", "😀", "word", "…"]), 0..40),
        cut: Index,
    ) {
        let (text, continuation) = tokens.split_at(cut.index(tokens.len() + 1));
        let (text, continuation) = (text.concat(), continuation.concat());
        let joined = join(&text, &continuation);
        let added = joined.strip_prefix(&text);
        prop_assert!(added.is_some_and(|added| continuation.ends_with(added.trim_start())));
        prop_assert!(join_streaming(&text, &continuation).is_none_or(|shown| shown == joined));
    }
}
