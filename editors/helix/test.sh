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

# In a checkout, each of two files takes two fixes in a row while it is unsaved.
core="$home/game/source/core"
java="$core/src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java"
pool="$core/assets/configs/cardAcquisitionPool.json"
mkdir -p "$(dirname "$java")" "$(dirname "$pool")"
touch "$core/build.gradle"
cp examples/cards.json "$core/assets/configs/cards.json"
printf '{ "eligibleCardIds": [\n  "reed_shield"\n] }\n' >"$pool"
printf 'class T {\n  Set<String> PENDING_UPGRADES =\n      Set.of(\n"thorn_whip",\n"marsh_gas",\n"reed_shield");\n}\n' >"$java"
echo '{ "rules": { "artwork-missing": "off", "upgrade-costs-more": "off", "unknown-value": "off" } }' >"$core/cards-lsp.json"
keys ':open source/core/assets/configs/cards.json' Enter
see 'configs/cards.json +● 2 +● 2'

# Takes the first action on a card's id, and waits for the status line to show what is left.
fix() {
  keys "/\"$1\"" Enter Space a
  see "$2"
  keys Enter
  see "configs/cards.json +$3"
}
fix thorn_whip 'Add the card to the (game|pool)' '● 1 +● 2'
fix marsh_gas 'Add the card to the (game|pool)' '● 2 +1 sel'
fix thorn_whip 'Remove the card from PENDING' '● 1 +1 sel'
fix reed_shield 'Remove the card from PENDING' '1 sel'
keys ':write-all' Enter
wait_until grep -qx '  Set<String> PENDING_UPGRADES = Set.of("marsh_gas");' "$java"
wait_until grep -q marsh_gas "$pool"
[[ $(tr -d ' \n' <"$pool") == '{"eligibleCardIds":["reed_shield","thorn_whip","marsh_gas"]}' ]]

# A script stands in for Gradle, and shows that the run has started.
echo 'touch started' >"$core/../gradlew"
keys ':lsp-workspace-command cards-lsp.runTests' Enter
wait_until test -e "$core/../started"

echo "Helix: 1 passed, 0 failed"
