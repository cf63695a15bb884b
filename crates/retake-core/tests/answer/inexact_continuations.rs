//! Tests joining with the typical ways in which a model's continuation is inexact.

use retake_core::answer::{join, join_streaming};

/// In `marked`, `✂` is the cut, `⟦…⟧` is model output that must be dropped, and `⟨…⟩` is text that must be inserted.
#[track_caller]
fn assert_join(marked: &str) {
    let remove_spans = |text: &str, open, close| -> String {
        let kept: String = text.split([open, close]).step_by(2).collect();
        kept.replace(['⟦', '⟧', '⟨', '⟩'], "")
    };
    let (text, continuation) = marked.split_once('✂').unwrap();
    assert_eq!(
        join(text, &remove_spans(continuation, '⟨', '⟩')),
        [text, &remove_spans(continuation, '⟦', '⟧')].concat()
    );
}

const TABLE: &str = "| Planet | Moons |\n|---|---|\n";

#[test]
fn drops_reopened_fence() {
    assert_join("```python\nx = 1\n✂⟦```python\n⟧y = 2\n```");
    assert_join("```python\nx = 1\n✂⟦\n\n```py\n⟧y = 2\n```");
    assert_join("```python\nx = compu✂⟦```python\n⟧te()\n```");
    assert_join("```python\nx = compu✂⟦```python\nx = compu⟧te()\n```");
    assert_join("```python\ndef f():\n    ret✂⟦\n```python\n    ret⟧urn 1\n```");
    assert_join("```python\ndef f():\n    return✂⟦```python\ndef f():\n    return⟧ 1\n```");
    assert_join("Here:\n\n```js\nstart();✂⟦```js\n⟧⟨\n⟩stop();\n```");
    assert_join("```js\nconst total = pr✂⟦```js\n⟧⟨\n⟩const total = cost\n```");
    assert_join("```js✂⟦\n```js\n⟧⟨\n⟩go()\n```");
    assert_join("1. Run:\n   ```sh\n   make\n✂⟦```sh\n⟧   make test\n   ```");
    assert_join("~~~c\nint a;\n✂⟦~~~c\n⟧int b;\n~~~");
}

#[test]
fn bare_fence_reopens_only_before_code() {
    assert_join("```\none\n✂⟦```\n⟧two\n```\n\nDone.");
    assert_join("```\non✂⟦```\n⟧e\n```");
    assert_join("```\none\n✂```\n\nThen:\n\n```\ntwo\n```");
    assert_join("```\none\n✂```\nThen:\n```sh\ntwo\n```");
    assert_join("```js\ngo()✂⟨\n⟩```\n\nDone.");
}

#[test]
fn preserves_nested_fence() {
    assert_join("````md\nLike this:\n✂```sh\nls\n```\n````");
    assert_join("```markdown\nLike this:\n✂```sh\nls\n```\n```");
}

#[test]
fn joins_cut_inside_fence_marker() {
    assert_join("Here:\n\n``✂`js\ngo()\n```");
    assert_join("Here:\n\n``✂⟦``⟧`js\ngo()\n```");
    assert_join("Here:\n\n```✂⟦```⟧js\ngo()\n```");
    assert_join("Here:\n\n```py✂⟦```py⟧thon\ngo()\n```");
    assert_join("```js\ngo()\n``✂⟦``⟧`\n\nDone.");
    assert_join("```js\ngo()\n```✂⟨\n\n⟩That is all.");
    assert_join("`✂```js\ngo()\n````");
}

#[test]
fn deduplicates_restarted_line() {
    assert_join("Intro.\n\nThe keeper wro✂⟦The keeper wro⟧te a line.");
    assert_join("Intro.\n\nThe keeper wro✂⟦\n\nThe keeper wro⟧te a line.");
    assert_join("- Apple\n- Ba✂⟦- Ba⟧nana");
    assert_join("- Apple\n-✂⟦-⟧ Banana");
    assert_join("1. One\n2. ✂⟦2. ⟧Two");
    assert_join("1. One\n2. T✂⟦\n2. T⟧wo");
    assert_join("Intro.\n\n## Se✂⟦## Se⟧tup");
    assert_join("```py\nif a:\n    return a +✂⟦return a +⟧ b\n```");
    assert_join("前言。\n\n守塔人每晚✂⟦守塔人每晚⟧只写一行字。");
}

#[test]
fn deduplicates_repeated_suffix() {
    assert_join("```py\nfirst()\nsecond(value)\n✂⟦second(value)\n⟧third()\n```");
    assert_join("It was late. The keeper climbed the ✂⟦The keeper climbed the ⟧stairs.");
    assert_join("It was late and the keeper climbed✂⟦...the keeper climbed⟧ the stairs.");
    assert_join("It was an extraord✂⟦extraord⟧inary day.");
    assert_join("三十年来，他每晚只在日志里✂⟦……每晚只在日志里⟧写一行字。");
    assert_join("# Title\n\nAll of it ag✂⟦# Title\n\nAll of it ag⟧ain.");
}

#[test]
fn joins_table_without_splitting_it() {
    assert_join(&format!("{TABLE}| Earth | 1 |\n✂⟦{TABLE}⟧| Mars | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |✂⟦{TABLE}⟧⟨\n⟩| Mars | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |\n| Ma✂⟦\n\n|Planet|Moons|\n| --- | --- |\n| Ma⟧rs | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |\n| Ma✂⟦| Ma⟧rs | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |\n|✂⟦|⟧ Mars | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |\n| Ma✂⟦\n⟧rs | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |\n✂⟦\n⟧| Mars | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |\n✂⟦| Earth | 1 |\n⟧| Mars | 2 |"));
    assert_join(&format!("{TABLE}| Earth | 1 |✂⟨\n⟩| Mars | 2 |"));
    assert_join(&format!("{TABLE}| 1 ✂| 1 |"));
}

#[test]
fn drops_line_break_inside_sentence() {
    assert_join("For thirty years the keeper wrote only one✂⟦\n\n⟧⟨ ⟩line a night.");
    assert_join("The keeper wrote ✂⟦\n\n⟧one line.");
    assert_join("The lighthouse stood alone, and in the light✂⟦\n\n⟧house lived a keeper.");
    assert_join("三十年来，守塔人每晚只在日志里写下✂⟦\n\n⟧一行字。");
    assert_join("For thirty years the keeper wrote only one line.✂\n\nnpm is something else.");
    assert_join("A short title✂\n\nand its text");
}

#[test]
fn inserts_missing_separator() {
    assert_join("He wrote one line,✂⟨ ⟩and went to bed.");
    assert_join("He wrote one line.✂⟨ ⟩The sea was calm.");
    assert_join("He slowly climbed✂⟨ ⟩the stairs.");
    assert_join("- Apple\n- Banana✂⟨\n⟩- Cherry");
    assert_join("1. One\n2. Two.✂⟨\n⟩3. Three");
    assert_join("That is all.✂⟨\n\n⟩## Next");
    assert_join("Run this:✂⟨\n\n⟩```sh\nls\n```");
    assert_join("Call fmt.✂Println to print.");
    assert_join("He filled the pages, and✂⟨ ⟩every one was about ships.");
    assert_join("He filled the pages with✂out a pause.");
    assert_join("Now brea✂the out.");
}

#[test]
fn preserves_intentional_repetition() {
    assert_join("It is very ✂very good.");
    assert_join("He had✂ had enough.");
    assert_join("```py\nimport os.path✂\nimport os.path.join\n```");
    assert_join("```py\nnext(reader)✂\nnext(reader)\n```");
    assert_join("```py\nnext(reader)\nnext(reader)\n✂next(reader)\n```");
    assert_join("```py\nnext(reader)\n✂next(reader)\nnext(reader)\n```");
    assert_join("```c\n    }\n✂    }\n```");
    assert_join("## Installing the command line tool✂\n\nInstalling the command line tool is easy.");
    assert_join("我们再研究✂研究。");
}

#[test]
fn buffers_stream_only_while_overlap_is_possible() {
    let text = "```js\nconst total = price * quan";
    let continuation = "```js\nconst total = price * quantity\nconsole.log(total, quantity)\n```";
    assert_eq!(join_streaming(text, "``"), None);
    assert_eq!(join_streaming(text, "```js\nconst total = price *"), None);
    assert_eq!(
        join_streaming(text, &continuation[..continuation.len() - 9]).as_deref(),
        Some(&continuation[..continuation.len() - 9])
    );
}

#[test]
fn indentation_is_not_doubled_when_the_line_is_restarted() {
    assert_join("```py\ndef f():\n  ✂⟦  ⟧  return 1\n```");
    assert_join("```py\ndef f():\n    ✂⟦    ⟧return 1\n```");
    assert_join("```py\ndef f():\n    if a:\n      ✂⟦      ⟧  go()\n```");
    assert_join("```py\ndef f():\n    a = 1\n    ✂⟦    ⟧b = 2\n```");
    assert_join("```py\ndef f():\n    if a:\n        go()\n  ✂⟦  ⟧  stop()\n```");
    assert_join("```js\nfunction f() {\n  if (a) {\n    go()\n  ✂⟦  ⟧}\n}\n```");
    assert_join("```go\nfunc f() {\n\t✂⟦\t⟧return\n}\n```");
    assert_join("```py\ndef f():\n    a = 1\n  ✂⟦```py\n  ⟧  b = 2\n```");
    assert_join("- one\n  - two\n ✂⟦ ⟧ - three");
}

#[test]
fn indentation_that_is_completed_is_kept() {
    assert_join("```py\ndef f():\n  ✂  return 1\n```");
    assert_join("```py\ndef f():\n    if a:\n    ✂    go()\n```");
    assert_join("```py\ndef f():\n    if a:\n        go()\n    ✂    stop()\n```");
    assert_join("```js\nfunction f() {\n  items\n  ✂  .map(go)\n}\n```");
    assert_join("- one\n  - two\n  ✂  - three");
}

#[test]
fn a_lead_in_before_a_reopened_block_is_dropped() {
    assert_join("```js\nstart()\n✂⟦Here is the rest of the code:\n\n```js\n⟧stop()\n```");
    assert_join("```js\nconst total = pri✂⟦\n\nSure, continuing.\n```javascript\nconst total = pri⟧ce\n```");
    assert_join("```py\nx = 1\n✂⟦好的，接着上面的代码：\n\n```python\n⟧y = 2\n```");
    assert_join("```\none\n✂⟦**Continued:**\n```\n⟧two\n```");
    assert_join(&format!("{TABLE}| Ma✂⟦Here is the rest:\n\n{TABLE}| Ma⟧rs | 2 |"));
    assert_join("```text\nIt ✂is the end.\n```\n\nNext:\n\n```text\nmore\n```");
    assert_join("```py\nif a ✂and b:\n    go()\n```");

    let (text, continuation) =
        ("```js\nstart()\n", "Here is the remaining part of the code:\n\n```js\nstopEverythingAtOnce()\n```");
    let expected = join(text, continuation);
    let shown: Vec<_> = (1..=continuation.len()).filter_map(|end| join_streaming(text, &continuation[..end])).collect();
    assert!(!shown.is_empty() && shown.iter().all(|shown| expected.starts_with(shown)), "{shown:?}");
}

#[test]
fn an_inline_span_that_is_restarted_is_shown_once() {
    assert_join("Then run `npm i✂⟦`npm i⟧nstall` in `app`.");
    assert_join("Then run `n✂⟦ run `n⟧pm` again.");
    assert_join("Then run `✂⟦`⟧npm` again.");
    assert_join("然后调用`ma✂⟦`ma⟧in`函数。");
    assert_join("Write ``a ` b✂⟦``a ` b⟧ c`` there.");
    assert_join("This is **ve✂⟦**ve⟧ry** good.");
    assert_join("Both `s✂`s differ from `t`.");
    assert_join("Write `✂`a b`` there.");
}

#[test]
fn deduplicates_overlap_in_any_script() {
    for (text, overlap, rest) in [
        ("रात हो गई थी। ", "रखवाला धीरे धीरे सीढ़ियाँ चढ़कर", " ऊपर पहुँचा और उसने दीपक जलाया, फिर वह सो गया।"),
        ("ดึกแล้ว ", "ผู้ดูแลประภาคารเดินขึ้นบันได", "ไปจุดตะเกียงแล้วจึงเข้านอน"),
        ("გვიანი იყო. ", "მცველი ნელა ავიდა", " კიბეზე და ლამპა აანთო."),
        ("Было поздно. ", "Смотритель поднялся", " по лестнице и зажёг лампу."),
        ("늦은 밤이었다. ", "등대지기는 천천히", " 계단을 올라가서 불을 밝혔다."),
        ("夜だった。", "キーパーはゆっくりと", "階段を上って明かりをつけた。"),
    ] {
        let (text, continuation) = ([text, overlap].concat(), [overlap, rest].concat());
        let expected = [&text, rest].concat();
        assert_eq!(join(&text, &continuation), expected);
        assert_eq!(join_streaming(&text, &continuation), Some(expected));
    }
}

#[test]
fn repeated_symbols_are_not_an_overlap() {
    assert_join("It was ×÷×+÷÷×-×÷÷+×××÷÷✂×÷×+÷÷×-×÷÷+×××÷÷ in all.");
}
