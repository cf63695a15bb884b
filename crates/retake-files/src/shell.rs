//! Recognizes shell commands that cannot write a file. Any syntax or program that is not known here may write.

use crate::path::is_listed;

/// No option makes these write. The second line is PowerShell's.
const READ_ONLY_PROGRAMS: &str = "[ basename cat cd cmp cut date df diff dirname du echo egrep false grep head id jq ls \
    md5sum nl od printenv printf ps pwd readlink realpath seq sha256sum sleep stat tail test tr true uname wc which whoami \
    dir get-childitem get-command get-content get-date get-item get-location get-process measure-object select-object \
    select-string set-location start-sleep test-path type write-host write-output";

const READ_ONLY_GIT_COMMANDS: &str = "blame diff log ls-files rev-parse shortlog show status";

/// Programs that only read unless an argument starts with one of these prefixes.
const WRITING_OPTIONS: &[(&str, &[&str])] =
    &[("find", &["-delete", "-exec", "-fls", "-fprint", "-ok"]), ("rg", &["--pre", "--hostname-bin"])];

const HARMLESS_REDIRECTIONS: &[&str] = &["2>&1", ">&2", ">/dev/null", "> /dev/null", ">$null"];

pub fn is_read_only(script: &str) -> bool {
    split_commands(script).is_some_and(|commands| commands.iter().all(|words| is_read_only_command(words)))
}

fn is_read_only_command(words: &[String]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return true };
    let has_option = |prefix: &&str| arguments.iter().any(|argument| argument.starts_with(prefix));
    if program == "git" {
        return arguments.first().is_some_and(|command| is_listed(command, READ_ONLY_GIT_COMMANDS))
            && !["--ou", "--ext"].iter().any(has_option);
    }
    is_listed(program, READ_ONLY_PROGRAMS)
        || WRITING_OPTIONS.iter().any(|(name, options)| name == program && !options.iter().any(has_option))
}

/// The words of each simple command. None for a redirection, an expansion, an escape, a block or a background job.
fn split_commands(script: &str) -> Option<Vec<Vec<String>>> {
    let mut commands = vec![Vec::new()];
    let mut word = String::new();
    let mut rest = script;
    while let Some(character) = rest.chars().next() {
        let is_word_end = |after: &str| after.is_empty() || after.starts_with([' ', ';', '|', '&', '\n']);
        let redirection = HARMLESS_REDIRECTIONS.iter().find(|text| rest.strip_prefix(**text).is_some_and(is_word_end));
        let mut length = redirection.map_or(character.len_utf8(), |text| text.len());
        match character {
            _ if redirection.is_some() => {}
            '\'' | '"' => {
                let quoted = &rest[1..1 + rest[1..].find(character)?];
                if character == '"' && (quoted.contains(['$', '`']) || quoted.ends_with('\\')) {
                    return None;
                }
                word.push_str(quoted);
                length = quoted.len() + 2;
            }
            ' ' | '\t' | '\r' | '\n' | ';' | '|' | '&' => {
                if character == '&' {
                    length = rest.starts_with("&&").then_some(2)?;
                }
                commands.last_mut()?.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                if !matches!(character, ' ' | '\t') {
                    commands.push(Vec::new());
                }
            }
            '<' | '>' | '(' | ')' | '{' | '}' | '$' | '`' | '\\' | '#' | '…' => return None,
            _ => word.push(character),
        }
        rest = &rest[length..];
    }
    commands.last_mut()?.extend((!word.is_empty()).then_some(word));
    Some(commands)
}
