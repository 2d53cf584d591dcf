# shellcheck shell=bash
# What the scripts in this folder share. They source it from the top of the repository.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/botbout-ci
mkdir -p "$TOOLS"

# shellcheck disable=SC2034 # the scripts that source this file use them
{
    ENGINE_PACKAGES=(stockfish ethereal-chess toga2 glaurung gnuchess)
    SLURM_PACKAGES=(slurmctld slurmd slurm-client munge)
}

heading() {
    printf '\n== %s\n' "$1"
}

# step TITLE COMMAND...: runs the command, and prints how long it took.
step() {
    local title=$1 started=$SECONDS
    heading "$title"
    "${@:2}"
    echo "-- $title: passed in $((SECONDS - started)) s"
}

# in_parallel FUNCTION...: runs the functions at once, and fails if any of them does.
# Each one's output is printed in one piece, in the order given.
in_parallel() {
    local logs lane failed=()
    local -A ids
    logs=$(mktemp -d)
    # Without job control, Bash makes background commands ignore SIGINT, and some steps test Ctrl-C.
    set -m
    for lane in "$@"; do
        "$lane" </dev/null >"$logs/$lane" 2>&1 &
        ids[$lane]=$!
    done
    set +m
    # Each lane has its own process group, which Ctrl-C does not reach.
    trap 'kill -- "${ids[@]/#/-}" 2>/dev/null; exit 130' INT TERM
    for lane in "$@"; do
        wait "${ids[$lane]}" || failed+=("$lane")
        cat "$logs/$lane"
    done
    trap - INT TERM
    rm -r "$logs"
    if [ ${#failed[@]} -gt 0 ]; then
        heading "FAILED: the last step of ${failed[*]}"
        return 1
    fi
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

# Sets CHROMIUM and FIREFOX to the browsers' paths, unless they are set already.
install_browsers() {
    [[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null || install_packages chromium fonts-dejavu-core
    CHROMIUM=${CHROMIUM:-$(command -v chromium)}
    [[ -n ${FIREFOX:-} ]] || command -v firefox-esr >/dev/null || command -v firefox >/dev/null || install_packages firefox-esr
    FIREFOX=${FIREFOX:-$(command -v firefox-esr || command -v firefox)}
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
