#!/usr/bin/env bash
# Drives real Helix in tmux. Run it from the project's root, with cards-lsp, hx and tmux on PATH.
set -euo pipefail

home=$(mktemp -d)
terminal() { tmux -u -S "$home/tmux" "$@"; }
trap 'terminal kill-server 2>/dev/null; rm -rf "$home"' EXIT

mkdir -p "$home/config/helix" "$home/game"
cp -r editors/helix/languages.toml editors/helix/runtime "$home/config/helix"
cp examples/cards.json "$home/game/cards.json"
cp examples/cards.json "$home/game/other.json"

wait_until() {
  for _ in {1..600}; do
    "$@" && return
    sleep 0.05
  done
  terminal capture-pane -p
  echo "timed out waiting for: $*" >&2
  exit 1
}
shows() { grep -qE -- "$1" <<<"$(terminal capture-pane -p)"; }
see() { wait_until shows "$1"; }
keys() { terminal send-keys "$@"; }
# A key right after Escape would be read as Alt with that key.
escape() { keys Escape && see ' NOR '; }

terminal new-session -d -x 150 -y 70 -c "$home/game" \
  env XDG_CONFIG_HOME="$home/config" XDG_CACHE_HOME="$home/cache" hx other.json
see 'thorn_whip'
keys ':lsp-restart cards-lsp' Enter
see 'Unknown language server'

keys ':open cards.json' Enter
see 'cards.json +● 2'
keys '/BLOK' Enter
see 'Unknown effect type'

keys c
see ' INS '
keys C-x
see 'ENERGY_GAIN'
keys Tab Enter
see 'cards.json.* +● 1'
escape

keys '/Marsh Gas' Enter Space a
see 'Add upgrade \(POISON 3 → 4\)'
keys Enter
see '"Marsh Gas\+"'
keys ':write' Enter
wait_until grep -q 'Apply 4 Poison to all enemies for 2 turns' "$home/game/cards.json"
[[ $(grep -c '"type": "BLOCK"' "$home/game/cards.json") == 2 ]]

echo "Helix: 1 passed, 0 failed"
