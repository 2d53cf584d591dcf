# shellcheck shell=bash
# What the scripts in this folder share. They source it from the top of the repository.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/botbout-ci
mkdir -p "$TOOLS"

step() {
    printf '\n== %s\n' "$1"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    local missing=()
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
}

# Puts tsc and eslint on the PATH.
install_web_tools() {
    npm ci --prefix .ci/web --no-audit --no-fund --ignore-scripts --loglevel error
    PATH=$PWD/.ci/web/node_modules/.bin:$PATH
}

# Its makers publish it as a Go module. conda-forge's build is quicker to get.
install_actionlint() {
    if [ -x "$TOOLS/actionlint/bin/actionlint" ]; then return; fi
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$TOOLS/actionlint" --channel conda-forge actionlint
    else
        GOBIN=$TOOLS/actionlint/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.8
    fi
}

# play_without_fault BOTBOUT FILE FOLDER: every entry plays, none has a fault, and the run verifies.
play_without_fault() {
    "$1" run "$2" --out "$3" >/dev/null
    "$1" standings "$3" --stage 1 --json | python3 -c 'import json, sys; sys.exit(json.load(sys.stdin)["not_playing"] or 0)'
    if grep -rl '"fault":' "$3/matches"; then return 1; fi
    "$1" verify "$3"
}
