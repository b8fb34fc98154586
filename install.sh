#!/bin/sh
# Set recall up in one project: its own environment, the memory folder, and Claude Code's wiring.
set -eu

usage() {
    cat <<EOF
usage: ./install.sh [--no-import] [--link | --no-link] PROJECT

  --no-import  do not read the project's earlier Claude Code transcripts
  --link       put a recall command in ~/.local/bin without asking (--no-link: do not)
EOF
}
fail() { printf 'install.sh: %s\n' "$1" >&2; exit "${2-1}"; }

project='' import=yes link=ask
for argument; do
    case $argument in
        --no-import) import=no ;;
        --link) link=yes ;;
        --no-link) link=no ;;
        -h | --help) usage; exit ;;
        -*) fail "unknown option $argument; see --help" 2 ;;
        *) [ -z "$project" ] || fail "give one project at a time" 2; project=$argument ;;
    esac
done
[ -n "$project" ] || { usage >&2; exit 2; }
[ -d "$project" ] || fail "$project is not a folder. Give the project to set recall up in."

root=$(CDPATH='' cd "$(dirname "$0")" && pwd)
. "$root/hooks/python.sh"
if [ -n "${RECALL_PYTHON-}" ]; then
    python=$RECALL_PYTHON
else
    environment=${RECALL_HOME:-$HOME/.recall-md}/env
    python=$(find_python || fetch_python) || fail "$(no_python)"
    echo "Installing recall-md in $environment. This takes up to half a minute."
    "$python" -I "$root/hooks/build_env.py" "$root" "$environment" --force >&2
    use_environment "$(CDPATH='' cd "$environment" && pwd)"
fi
recall() { (CDPATH='' cd "$project" && "$python" -P -m recall_md "$@"); }

recall install
recall init
[ "$import" = no ] || recall import || echo "Carrying on without earlier sessions."
if [ "$link" = ask ] && [ -t 0 ] && [ -t 1 ]; then
    printf 'Put a recall command in ~/.local/bin, for your own terminal? [Y/n] '
    read -r answer || answer=n
    case $answer in [nN]*) link=no ;; *) link=yes ;; esac
fi
if [ "$link" = yes ]; then
    recall link || true
else
    echo "For a recall command in your own terminal: '$python' -m recall_md link"
fi
printf '\nThe next session will be told the rules in .claude/rules/recall.md, and this:\n\n'
recall context
printf '\nDone. Start Claude Code in %s, and type /recall-learn.\n' "$project"
echo "That draws rules from your past sessions there. If there are none, try /recall-write."
