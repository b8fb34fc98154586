# Sourced by launch.sh and install.sh.

FETCHED=3.13  # the newest on which ripgrep-python works

# Print the path of a Python that is new enough. `python3` may be too old, or a stub that fails.
find_python() {
    check='import sys; sys.version_info >= (3, 11) or sys.exit(1); print(sys.executable)'
    for name in python3 python python3.14 python3.13 python3.12 python3.11 \
        /opt/homebrew/bin/python3 /usr/local/bin/python3; do
        found=$("$name" -I -c "$check" 2>/dev/null </dev/null) && [ -n "$found" ] && break
        found=
    done
    [ -n "$found" ] || found=$(py -3 -I -c "$check" 2>/dev/null </dev/null) ||
        found=$(uv python find --no-project '>=3.11' 2>/dev/null </dev/null) || return 1
    printf '%s\n' "${found%"$(printf '\r')"}"
}

# Have uv fetch one, if it is installed, and print its path. Nothing is put on the user's PATH.
fetch_python() {
    UV_PYTHON_INSTALL_BIN=0 uv python install "$FETCHED" >/dev/null 2>&1 </dev/null && find_python
}

# Say why there is none. It goes into JSON, so it has no double quotes.
no_python() {
    if command -v uv >/dev/null; then
        echo "recall needs Python 3.11 or newer. It found none, and uv could not fetch one: 'uv python install $FETCHED' will say why."
    else
        echo "recall needs Python 3.11 or newer, and found none. Install one, or uv; or set RECALL_PYTHON to one that has recall-md."
    fi
}

# Set $python to the interpreter of the environment in $1.
use_environment() {
    python="$1/bin/python"
    [ -x "$python" ] || python="$1/Scripts/python.exe"
}
