# shellcheck shell=bash
# Shared by start and test: system libraries on Debian and Ubuntu, then the virtual environment in .venv.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

# PortAudio, a font, and what Qt links against.
packages=(
    libportaudio2 libasound2-plugins fonts-dejavu-core
    libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libx11-xcb1 libxkbcommon-x11-0
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0
    libxcb-sync1 libxcb-xfixes0 libwayland-cursor0 libwayland-egl1
)

say() { echo "Talkapart: $*" >&2; }

# Install those of the named packages that are missing. Elsewhere than on Debian and its kin, do nothing.
install_packages() {
    command -v apt-get > /dev/null && command -v dpkg-query > /dev/null || return 0
    local present package missing=() admin=()
    # What a package provides counts too, since some were renamed.
    present=" $(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed' | tr ',\n' '  ')"
    for package in "$@"; do
        [[ $present == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing missing system packages with apt-get: ${missing[*]}"
    ((EUID == 0)) || admin=(sudo)
    "${admin[@]}" apt-get update -qq || true # one unreachable source is no reason to give up
    "${admin[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
        say "they could not be installed. Going on without them; if the window or sound fails, ask an administrator."
}

find_python() {
    local name
    for name in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; then
            echo "$name"
            return
        fi
    done
    say "Python 3.11 or newer is needed. Install it, or set PYTHON to where it is."
    return 1
}

# Make .venv, and install the project with the named extra, if any. This is redone when pyproject.toml has changed.
install_project() {
    local python stamp=$venv/installed-${1:-base} wanted
    wanted=$(echo "$root" && cat "$root/pyproject.toml")
    if [[ ! -x $venv/bin/python || ! -x $venv/bin/pip ]]; then
        python=$(find_python) || exit
        "$python" -c 'import ensurepip' 2> /dev/null || install_packages "$(basename "$python")-venv"
        say "making the Python environment in $venv"
        "$python" -m venv --clear "$venv"
    fi
    if [[ ! -f $stamp || $(< "$stamp") != "$wanted" ]]; then
        say "installing Python packages, which takes a minute or two the first time"
        (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable ".${1:+[$1]}")
        printf '%s\n' "$wanted" | tee "$stamp" > "$venv/installed-base"
    fi
}
