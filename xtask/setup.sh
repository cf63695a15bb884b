# shellcheck shell=bash
# Installs the pinned tools on first use, and puts them on PATH. Sourced by ./x.

NODE_MAJOR=26
# Exact, because the committed wasm must be reproducible byte for byte.
RUST_VERSION=1.100.1
BASE_PACKAGES=(zstd=1.5.7 python=3.15 pip)
HOST_PACKAGE=deepseek-harness-runtime-bin==0.2.1rc2
WINDOWS_TARGET=x86_64-pc-windows-gnu
WINE_DEBIAN=trixie

mkdir -p "${RETAKE_TOOLS:=.tools}"
tools=$(cd "$RETAKE_TOOLS" && pwd -P)
target=${CARGO_TARGET_DIR:-$root/target}

exit_with_error() {
  echo "x: $*" >&2
  exit 2
}

# install_once DIRECTORY PIN COMMAND...: runs COMMAND, unless DIRECTORY is already installed for the same PIN.
install_once() {
  local pin_file=$1/.retake-pin pin=$2
  shift 2
  [[ -f $pin_file && $(<"$pin_file") == "$pin" ]] && return
  "$@" >&2
  echo "$pin" >"$pin_file"
}

# ensure_conda_env NAME PACKAGE...
ensure_conda_env() {
  local prefix=$tools/$1
  shift
  install_once "$prefix" "$*" create_conda_env "$prefix" "$@"
  export PATH=$prefix/bin:$PATH
}

create_conda_env() {
  local prefix=$1
  shift
  command -v micromamba >/dev/null || exit_with_error 'micromamba is not on PATH. Install it first: https://mamba.readthedocs.io'
  echo "Installing $* into $prefix"
  rm -rf "$prefix"
  micromamba create --yes --quiet --no-rc --root-prefix "$tools/mamba" --prefix "$prefix" --channel conda-forge "$@"
}

ensure_node() {
  ensure_conda_env base "${BASE_PACKAGES[@]}"
  [[ $(node --version 2>/dev/null) == "v$NODE_MAJOR".* ]] || ensure_conda_env node "nodejs=$NODE_MAJOR"
}

# Through rustup, since conda-forge has no Rust this new. The user's default toolchain is unchanged.
ensure_rust() {
  command -v rustup >/dev/null || exit_with_error 'rustup is not on PATH. Install it first: https://rustup.rs'
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
  RUSTUP_AUTO_INSTALL=0 rustup which rustc &>/dev/null ||
    rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update >&2
  ensure_rustup_item component clippy
  ensure_rustup_item component rustfmt
  ensure_rustup_item target wasm32-unknown-unknown
  # Rust needs a linker, and zstd a C compiler.
  command -v cc >/dev/null && return
  [[ $tools != *' '* ]] || exit_with_error "conda's C compiler can't run from a path with a space; set RETAKE_TOOLS to another directory"
  ensure_conda_env c c-compiler
}

# ensure_rustup_item component|target NAME
ensure_rustup_item() { [[ $(rustup "$1" list --installed) == *"$2"* ]] || rustup "$1" add "$2" >&2; }

ensure_toolchain() {
  ensure_node
  ensure_rust
  install_once node_modules "$(cksum <package-lock.json)" npm ci --no-audit --no-fund --no-update-notifier --loglevel=error
  export PATH=$root/node_modules/.bin:$PATH
}

install_host() {
  echo "Installing $HOST_PACKAGE into $tools/host"
  rm -rf "$tools/host"
  python -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --target "$tools/host" "$HOST_PACKAGE"
}

# Sets RIG_PINNED_DSH to the pinned host's executable, and RIG_DSH to the same unless it is set.
ensure_host() {
  # The host runs shell commands on Linux only inside this sandbox.
  [[ $(uname) != Linux ]] || command -v bwrap >/dev/null || ensure_conda_env sandbox bubblewrap
  install_once "$tools/host" "$HOST_PACKAGE" install_host
  RIG_PINNED_DSH=$(PYTHONPATH=$tools/host python -c 'import deepseek_harness_runtime as r; print(r.bundled_runtime_path())')
  export RIG_PINNED_DSH RIG_DSH=${RIG_DSH:-$RIG_PINNED_DSH}
}

find_chromium() {
  local name
  for name in chromium-headless-shell chromium chromium-browser google-chrome \
    '/Applications/Chromium.app/Contents/MacOS/Chromium' '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'; do
    command -v "$name" && return
  done
  return 1
}

# Sets RIG_CHROMIUM to a browser's executable, unless it is set. conda-forge has no Chromium.
ensure_chromium() {
  [[ -n ${RIG_CHROMIUM:-} ]] && return
  if ! find_chromium >/dev/null && [[ $EUID == 0 ]] && grep -sqx ID=debian /etc/os-release; then
    apt-get update --quiet >&2
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends chromium-headless-shell fonts-noto-cjk >&2
  fi
  if ! RIG_CHROMIUM=$(find_chromium); then
    export PLAYWRIGHT_BROWSERS_PATH=$tools/browsers
    playwright-core install --no-shell chromium >&2 || exit_with_error 'could not download Chromium; name one in RIG_CHROMIUM'
    RIG_CHROMIUM=$(node --print 'require("playwright-core").chromium.executablePath()')
  fi
  export RIG_CHROMIUM
}

# A Debian 13 chroot, for its Wine 10: the Wine 8 of Debian 12 can't run the host.
install_wine() {
  echo "Installing Debian $WINE_DEBIAN, Wine and the Windows build of $HOST_PACKAGE into $RIG_WINE_ROOT"
  rm -rf --one-file-system "$RIG_WINE_ROOT"
  mkdir -p "$RIG_WINE_ROOT"
  apt-get update --quiet
  command -v debootstrap >/dev/null || apt-get install --yes --quiet --no-install-recommends debootstrap
  local mirror
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  debootstrap --variant=minbase --include=wine,wine64 "$WINE_DEBIAN" "$RIG_WINE_ROOT" "$mirror" >/dev/null
  python -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --no-deps \
    --platform win_amd64 --only-binary=:all: --target "$RIG_WINE_ROOT/opt/dsh" "$HOST_PACKAGE"
  mkdir -p "$RIG_WINE_ROOT/opt/prefix/drive_c"
  tests/windows/wine wineboot --init &>/dev/null
  tests/windows/wine wineboot --end-session &>/dev/null
}

# Sets RIG_DSH to the host's Windows build, under Wine.
ensure_wine() {
  [[ $EUID == 0 && $(uname -m) == x86_64 ]] && grep -sqx ID=debian /etc/os-release ||
    exit_with_error 'the windows suite runs Wine in a chroot, so it needs root on Debian x86-64'
  # Outside $tools: the chroot has symlinks to /, which a formatter or a search of the checkout would follow.
  export RIG_WINE_ROOT=${XDG_CACHE_HOME:-$HOME/.cache}/dsh-retake/wine
  export RIG_DSH=$root/tests/windows/dsh TMPDIR=/tmp
  install_once "$RIG_WINE_ROOT" "$WINE_DEBIAN $HOST_PACKAGE" install_wine
  command -v x86_64-w64-mingw32-gcc >/dev/null ||
    apt-get install --yes --quiet --no-install-recommends gcc-mingw-w64-x86-64 >&2
  ensure_rustup_item target "$WINDOWS_TARGET"
}
