# shellcheck shell=bash
# Fetches the tools that Debian does not have in the right version.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/phong-lab

# Takes a folder and conda-forge's packages. Puts their programs first on the PATH.
use_conda() {
    if [[ ! -e $1/installed ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "This needs ${*:2}. Install that, or install micromamba, with which this script fetches it." >&2
            return 1
        fi
        rm -rf "$1"
        micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}" >&2
        touch "$1/installed"
    fi
    export PATH=$1/bin:$PATH
}

# Takes a folder and a file of requirements. Makes the folder a Python environment that has them.
use_python() {
    if ! cmp --silent "$2" "$1/installed"; then
        install_missing python3-venv
        python3 -m venv "$1"
        "$1/bin/pip" install --quiet --requirement "$2"
        cp "$2" "$1/installed"
    fi
}

# Takes a target. Uses rustup where that can fetch it, and conda-forge's Rust otherwise.
use_target() {
    local own=$TOOLS/rust-$1
    if [[ ! -d $own ]] && { [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1" 2>/dev/null; }; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "Rust's library for $1 is missing. Add it with: rustup target add $1" >&2
        return 1
    fi
    use_conda "$own" "rust=1.96" "rust-std-$1"
}
