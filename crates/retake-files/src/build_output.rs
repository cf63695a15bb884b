//! Distinguishes a build's outputs from its sources.
//!
//! Build tools compare modification times. A restored source gets the current time, so that it counts as changed. A
//! restored output gets the time that it had, so that it is older than any source that has been edited since.

use crate::path::{get_file_name, has_extension, is_listed};
use crate::record::{Change, State};

const ARTIFACT_EXTENSIONS: &str =
    "a bin class d dll dylib elf exe gch jar lib o obj out pch pdb pyc rlib so tsbuildinfo wasm";

const SOURCE_EXTENSIONS: &str =
    "asm c cc cpp cs cxx f90 go h hpp hs java jsx kt m ml mm proto py rs s scala swift tex ts tsx zig";

const BUILD_PROGRAMS: &str = "build c++ cc clang clang++ cmake g++ gcc gmake gradle gradlew javac latexmk make meson msbuild mvn \
    ninja nmake rake scons snakemake tsc";

/// Names of ignored directories that hold only output which a tool can write again.
const OUTPUT_DIRECTORIES: &str = ".cache build coverage dist log logs out";

/// Whether `path` is a log or an output directory, whose loss destroys no data of the user's.
pub fn is_disposable_name(path: &str) -> bool {
    has_extension(path, "log") || is_listed(get_file_name(path), OUTPUT_DIRECTORIES)
}

/// Whether a file that one of the `commands` changed is an output.
pub fn is_build_output(change: &Change, commands: &[&str]) -> bool {
    let name = get_file_name(&change.path);
    let is_executable = |state: &State| matches!(state, State::File { mode, .. } if mode & 0o100 != 0);
    if has_extension(name, ARTIFACT_EXTENSIONS) || (!name.contains('.') && is_executable(&change.after)) {
        return true;
    }
    let is_separator = |character: char| character.is_whitespace() || ";&|()<>/\\\"'".contains(character);
    let words: Vec<&str> = commands.iter().flat_map(|command| command.split(is_separator)).collect();
    let is_build_program = |word: &str| is_listed(word.split('.').next().unwrap_or(word), BUILD_PROGRAMS);
    let is_target = words.windows(2).any(|pair| pair[1] == name && (pair[0] == "-o" || is_build_program(pair[0])));
    let may_be_source = has_extension(name, SOURCE_EXTENSIONS) || (words.contains(&name) && !is_target);
    words.iter().any(|word| is_build_program(word)) && (change.is_ignored || !may_be_source)
}
