#!/usr/bin/env bash
# The single entry script. It installs its dependencies with rustup and micromamba. See docs/development.md.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
root=$(pwd -P)
. xtask/setup.sh

SUITES=(host cli repair install assumptions model browser)
# crates/retake-wasm is the part "core", and crates/retake-wasm-NAME the part NAME.
PARTS=(core $(ls crates | sed -n 's/^retake-wasm-//p') server client)
# Cargo recompiles a library for each feature set. With these options, all native builds share one set.
WORKSPACE_OPTIONS=(--locked --workspace --all-features)

print_usage() {
  cat <<'USAGE'
Usage: ./x COMMAND

  demo [--port N]                   Start DSH with this bundle and a scripted model. Needs no API key.
  test                              Run every check and test.
  test WHAT... [-- OPTION...]       Run some: lint, fresh, rust, a suite or a test file. Options go to `node --test`.
                                    Suites: host, cli, repair, install, assumptions, model, browser.
  test windows                      Run the host's Windows build under Wine. It needs root, so `test` leaves it out.
  build [PART]...                   Rebuild lib/ and plugin/generated/: a wasm module such as core, server or client.
  fmt                               Format the Rust and the TypeScript.
  bench [NAME]...                   Measure, side by side with the stock host: start, host, cold, switch, stream,
                                    crash, files, cli, repair, page, paging.
  run COMMAND...                    Run a command with the pinned tools and the host at hand.
USAGE
}

print_heading() { printf '\n== %s\n' "$*" >&2; }

get_package_name() { [[ $1 == core ]] && echo retake-wasm || echo "retake-wasm-$1"; }

# compile_wasm NAME
compile_wasm() {
  # Panic messages contain paths. Remapping makes the output identical for any checkout directory and CARGO_HOME.
  local flags="--remap-path-prefix=$root=/retake" registry
  # With the rust-src component installed, the standard library's paths would be local ones.
  flags+=$'\x1f'"--remap-path-prefix=$(rustc --print sysroot)/lib/rustlib/src/rust="
  flags+=/rustc/$(rustc --version --verbose | sed -n 's/^commit-hash: //p')
  cargo fetch --quiet
  for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    flags+=$'\x1f'"--remap-path-prefix=$registry=/registry"
  done
  CARGO_ENCODED_RUSTFLAGS=$flags cargo build --package "$(get_package_name "$1")" --target wasm32-unknown-unknown --profile wasm
}

# bind_wasm NAME DIRECTORY: writes lib/NAME.wasm and its glue in plugin/generated/, under DIRECTORY.
bind_wasm() {
  local compiled
  compiled=$target/wasm32-unknown-unknown/wasm/$(get_package_name "$1" | tr - _).wasm
  cargo build "${WORKSPACE_OPTIONS[@]}" --bin xtask
  "$target/debug/xtask" "$1" "$compiled" "$2"
}

# build_parts DIRECTORY PART...: compiles all modules first, since binding blocks on cargo's lock.
build_parts() {
  local output_directory=$1 part
  shift
  for part in "$@"; do
    [[ " ${PARTS[*]} " == *" $part "* ]] || exit_with_error "there is no part '$part'; the parts are: ${PARTS[*]}"
    [[ $part == server || $part == client ]] || compile_wasm "$part"
  done
  for part in "$@"; do
    case $part in
      server | client) node xtask/bundle.ts "$part" "$output_directory" ;;
      *) bind_wasm "$part" "$output_directory" ;;
    esac
  done
}

# build_cli release|debug
build_cli() {
  case $1 in
    release) cargo build --release --bin dsh-retake ;;
    # With a test among the targets, cargo reuses the artifacts of `check_rust`.
    debug) cargo build "${WORKSPACE_OPTIONS[@]}" --bin dsh-retake --test commands ;;
  esac
  export RETAKE_CLI=$target/$1/dsh-retake
}

check_lint() {
  cargo fmt --all --check
  biome ci --error-on-warnings
  local project
  for project in tsconfig.json tsconfig.client.json; do tsc --project "$project"; done
  cargo clippy "${WORKSPACE_OPTIONS[@]}" --all-targets -- -D warnings
  # The CLI has Windows-only code. The override skips zstd's build script, which would need a cross compiler.
  ensure_rustup_item target "$WINDOWS_TARGET"
  cargo clippy "${WORKSPACE_OPTIONS[@]}" --bin dsh-retake --target "$WINDOWS_TARGET" \
    --config "target.$WINDOWS_TARGET.zstd.rustc-link-lib=[]" -- -D warnings
}

check_fresh() {
  local output_directory=$target/fresh
  rm -rf "$output_directory"
  build_parts "$output_directory" "${PARTS[@]}"
  if [[ $(uname -sm) != 'Linux x86_64' ]]; then
    echo 'The wasm is not compared here: rustc lays it out differently on each system, and ours is from Linux x86-64.'
    cp lib/*.wasm "$output_directory/lib/"
  fi
  diff -rq "$output_directory/lib" lib && diff -rq "$output_directory/plugin/generated" plugin/generated ||
    exit_with_error 'the built files do not match their source; run ./x build'
}

check_rust() { cargo test "${WORKSPACE_OPTIONS[@]}"; }

# Installs the tests' dependencies. That is network-bound, so it runs concurrently with the checks.
check_installs() { ensure_test_dependencies "${files[@]}"; }

# run_checks NAME...: runs them concurrently, since none saturates the CPU. Their output is printed in order.
run_checks() {
  local name jobs=() failed=()
  mkdir -p "$target"
  for name in "$@"; do
    "check_$name" &>"$target/$name.log" &
    jobs+=("$name:$!")
  done
  for name in "${jobs[@]}"; do
    print_heading "${name%:*}"
    wait "${name#*:}" || failed+=("${name%:*}")
    cat "$target/${name%:*}.log"
  done
  ((${#failed[@]} == 0)) || exit_with_error "these checks failed: ${failed[*]}"
}

# ensure_test_dependencies FILE...
ensure_test_dependencies() {
  ensure_host
  case " $* " in *tests/browser/* | *tests/install/* | *tests/repair/*) ensure_chromium ;; esac
}

# run_tests FILE..., with the options in $node_options
run_tests() {
  ensure_test_dependencies "$@"
  RIG_DSH_VERSION=$("$RIG_DSH" --version | tr -d '\r')
  export RIG_DSH_VERSION
  echo "DSH $RIG_DSH_VERSION"
  case " $* " in *tests/cli/* | *tests/model/* | *tests/repair/*) [[ -n ${RETAKE_CLI:-} ]] || build_cli debug ;; esac
  NODE_COMPILE_CACHE=$target/node node --test --test-reporter=spec --test-concurrency="${RETAKE_JOBS:-3}" \
    ${node_options[@]+"${node_options[@]}"} "$@"
}

# list_test_files DIRECTORY: at any depth. It skips a subdirectory NAME whose files NAME.test.ts imports.
list_test_files() {
  local entry
  for entry in "$1"/*; do
    if [[ -d $entry ]]; then
      grep -sq importTestDirectory "$entry.test.ts" || list_test_files "$entry"
    elif [[ $entry == *.test.ts ]]; then
      echo "$entry"
    fi
  done
}

handle_test_command() {
  local selected=() checks=() files=() wine_files=() selector file
  node_options=()
  while (($#)) && [[ $1 != -- ]]; do selected+=("$1") && shift; done
  (($#)) && shift && node_options=("$@")
  ((${#selected[@]})) || selected=(lint fresh rust "${SUITES[@]}")
  for selector in "${selected[@]}"; do
    if [[ $selector == lint || $selector == fresh || $selector == rust ]]; then
      checks+=("$selector")
    elif [[ " ${SUITES[*]} " == *" $selector "* ]]; then
      while read -r file; do files+=("$file"); done < <(list_test_files "tests/$selector")
    elif [[ $selector == windows ]]; then
      while read -r file; do wine_files+=("$file"); done < <(list_test_files tests/windows)
    elif [[ -f $selector && $selector == *tests/windows/* ]]; then
      wine_files+=("$selector")
    elif [[ -f $selector ]]; then
      files+=("$selector")
    else
      exit_with_error "'$selector' is not a check, a suite or a file; see ./x help"
    fi
  done
  if ((${#checks[@]} && ${#files[@]})); then checks+=(installs); fi
  if ((${#checks[@]})); then run_checks "${checks[@]}"; fi
  if ((${#files[@]})); then
    print_heading 'tests on the real host'
    run_tests "${files[@]}"
  fi
  if ((${#wine_files[@]})); then
    print_heading "tests on the host's Windows build, under Wine"
    ensure_wine
    cargo build --bin dsh-retake --target "$WINDOWS_TARGET"
    cp "$target/$WINDOWS_TARGET/debug/dsh-retake.exe" "$RIG_WINE_ROOT/opt/"
    run_tests "${wine_files[@]}"
  fi
}

handle_bench_command() {
  local name
  (($#)) || set -- start host cold switch stream crash files cli repair page paging
  ensure_host
  for name in "$@"; do
    case $name in
      cli) build_cli release ;;
      page | paging) ensure_chromium ;;
      *) [[ -f bench/$name.ts ]] || exit_with_error "there is no benchmark '$name'; see ./x help" ;;
    esac
    node "bench/$name.ts"
  done
}

handle_build_command() {
  (($#)) || set -- "${PARTS[@]}"
  build_parts "$root" "$@"
}

handle_fmt_command() {
  cargo fmt --all
  biome check --write --linter-enabled=false
}

handle_run_command() {
  ensure_host
  exec "$@"
}

command=${1:-help}
(($#)) && shift
case $command in
  demo)
    ensure_node
    ensure_host
    exec node demo/index.ts "$@"
    ;;
  test | build | fmt | bench | run)
    ensure_toolchain
    "handle_${command}_command" "$@"
    ;;
  help | -h | --help) print_usage ;;
  *)
    print_usage >&2
    exit 2
    ;;
esac
