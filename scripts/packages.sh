# shellcheck shell=bash
# Sourced by the other scripts: gets what they need from Debian or conda-forge, or says what to install.

# need COMMAND_OR_FILE=PACKAGE...
need() {
    local missing=() pair
    for pair in "$@"; do
        case ${pair%%=*} in
            /*) [ -e "${pair%%=*}" ] || missing+=("${pair#*=}") ;;
            *) command -v "${pair%%=*}" >/dev/null || missing+=("${pair#*=}") ;;
        esac
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    local as_root=()
    if [ "$(id -u)" != 0 ]; then
        as_root=(sudo)
        [ -t 0 ] || as_root+=(--non-interactive)
    fi
    echo "Installing: ${missing[*]}" >&2
    if ! command -v apt-get >/dev/null ||
        ! "${as_root[@]}" apt-get update -qq >&2 ||
        ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2; then
        echo "Install these packages (Debian's names), then run this again: ${missing[*]}" >&2
        return 1
    fi
}

# Debian's Node.js is too old to run TypeScript, so this installs nothing.
need_node() {
    [ "$(node -p 'parseInt(process.versions.node)' 2>/dev/null || echo 0)" -lt 26 ] || return 0
    echo "Install Node.js 26 or later, with npm, then run this again." >&2
    return 1
}

# from_conda VARIABLE NAME PACKAGE...
# Prints the directory that VARIABLE names, or else one that gets the packages on first use.
from_conda() {
    local variable=$1 prefix=${XDG_CACHE_HOME:-$HOME/.cache}/jarfs/$2
    shift 2
    if [ -z "${!variable:-}" ] && [ ! -e "$prefix/complete" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "Set $variable, or install micromamba to have this fetched: $*" >&2
            return 1
        fi
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --no-deps "$@" >&2 ||
            return
        touch "$prefix/complete"
    fi
    echo "${!variable:-$prefix}"
}
