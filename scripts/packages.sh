# shellcheck shell=bash
# Sourced by the other scripts: gets what they need from Debian's packages, or says what to install.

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
