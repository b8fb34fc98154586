#!/bin/sh
# The plugin's entry point: run `recall hook`, building its environment first if need be.
# It exits 0 whatever happens, and starts no process but Python once the environment is built.

root=${CLAUDE_PLUGIN_ROOT:-$(cd "$(dirname "$0")/.." && pwd)}
environment=${CLAUDE_PLUGIN_DATA:-${RECALL_HOME:-$HOME/.recall-md}/plugin}/env
stamp=$environment/built-from
. "$root/hooks/python.sh"

# Several hooks run at a start. Only the first reports, so that the user reads one message.
give_up() {
    [ "$part" != briefing ] || printf '{"systemMessage": "%s"}\n' "$1"
    exit 0
}

is_built() {
    [ -f "$stamp" ] && IFS= read -r source <"$stamp" && [ "$source" = "$root" ] &&
        ! [ "$root/.claude-plugin/plugin.json" -nt "$stamp" ] &&
        ! [ "$root/pyproject.toml" -nt "$stamp" ] &&
        use_environment "$environment" && [ -x "$python" ]
}

part=${2-}
if [ -n "${RECALL_PYTHON-}" ]; then
    python=$RECALL_PYTHON
elif ! is_built; then
    # After a failure only a session's start tries again, or every tool call would wait for pip.
    [ -n "$part" ] || [ ! -f "$environment.log" ] || exit 0
    python=$(find_python) || { [ -n "$part" ] && python=$(fetch_python); } || give_up "$(no_python)"
    reason=$("$python" -I "$root/hooks/build_env.py" "$root" "$environment" --for-json </dev/null 2>/dev/null) ||
        give_up "$reason"
    use_environment "$environment"
fi
"$python" -P -m recall_md hook "$@" 2>/dev/null ||
    give_up "recall cannot start: its Python lacks recall-md. Check RECALL_PYTHON, or install the plugin again."
