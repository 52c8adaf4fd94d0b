#!/bin/sh
# Double-click to set fextask up and open its console. This fetches uv; scripts/desktop.py does the rest.
# The macOS launcher runs this file too.
set -u
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

# A file manager may give no terminal, which would hide both progress and errors.
if [ $# -eq 0 ] && [ ! -t 0 ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] && [ -z "${FEXTASK_IN_TERMINAL:-}" ]; then
    export FEXTASK_IN_TERMINAL=1
    for terminal in "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "x-terminal-emulator -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal /bin/sh "$here/${0##*/}"
    done
fi

fail() {
    printf '\n%s\n%s\n' "$1" "$2" >&2
    if [ -t 0 ]; then
        echo "Press Enter to close." >&2
        read -r _
    fi
    exit 1
}

pin() {
    while read -r name value; do
        [ "$name" = "$1" ] && echo "$value"
    done <"$here/support/pins.txt"
}

fetch_uv() {
    expected=$(pin "$target")
    [ -n "$expected" ] || fail "There is no download for this computer ($target)." "Use a 64-bit Intel, AMD or ARM computer."
    url=${FEXTASK_UV_URL:-https://github.com/astral-sh/uv/releases/download/$(pin uv)/uv-$target.tar.gz}
    work=$(mktemp -d "$app/download.XXXXXX") || fail "Cannot write to $app." "Free some disk space and start this again."
    trap 'rm -rf "$work"' EXIT
    echo "Downloading the installer, uv $(pin uv)." >&2
    if command -v curl >/dev/null; then
        curl --fail --location --silent --show-error --connect-timeout 30 --output "$work/uv.tar.gz" "$url"
    elif command -v wget >/dev/null; then
        wget --no-verbose --timeout=30 --tries=2 --output-document="$work/uv.tar.gz" "$url"
    else
        fail "Neither curl nor wget is installed." "Ask your administrator to install one, and start this again."
    fi || fail "Could not download $url" "$retry"
    found=$({ sha256sum || shasum -a 256; } <"$work/uv.tar.gz" 2>/dev/null)
    [ "${found%% *}" = "$expected" ] ||
        fail "The download does not have the expected checksum, so it was not used." "Start this again. If it happens again, tell your administrator."
    # Moved into place only when whole, so that an interrupted start leaves no broken uv.
    { (cd "$work" && tar -xzf uv.tar.gz) && mv -f "$work/uv-$target/uv" "$uv"; } ||
        fail "Could not unpack the download in $app." "Free some disk space and start this again."
    rm -rf "$work"
}

[ -f "$here/support/pins.txt" ] && [ -f "$here/../scripts/desktop.py" ] ||
    fail "This launcher needs the rest of fextask." "Unzip the whole download, and start it from its launchers folder."

machine=$(uname -m)
[ "$machine" = arm64 ] && machine=aarch64
if [ "$(uname -s)" = Darwin ]; then
    target=$machine-apple-darwin
    app=${FEXTASK_APP:-$HOME/Library/Application Support/fextask-app}
else
    target=$machine-unknown-linux-gnu
    app=${FEXTASK_APP:-${XDG_DATA_HOME:-$HOME/.local/share}/fextask-app}
fi
retry="Put right the fault above and start this again. Set-up needs the internet and 2 GB of free disk.
Behind a proxy, ask your administrator to set HTTPS_PROXY."
mkdir -p "$app" || fail "Cannot make $app." "Free some disk space, or set FEXTASK_APP to a folder that you may write to."
app=$(CDPATH='' cd -- "$app" && pwd)
uv=$app/uv-$(pin uv)
export UV_CACHE_DIR="$app/cache" UV_PYTHON_INSTALL_DIR="$app/python" UV_SYSTEM_CERTS=1
[ -n "${FEXTASK_BASE_PYTHON:-}" ] || export UV_MANAGED_PYTHON=1

[ -x "$uv" ] || fetch_uv
"$uv" run --no-project --python "${FEXTASK_BASE_PYTHON:-$(pin python)}" python -E "$here/../scripts/desktop.py" "$app" ||
    fail "Set-up did not finish." "$retry"
exec "$app/env/bin/python" -I "$here/support/launch.py" "$@"
