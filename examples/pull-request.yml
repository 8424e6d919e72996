# For the game's .github/workflows. Set the repository variable CARDS_LSP_URL to the address of
# cards-lsp-linux-x64.tar.gz in a release of cards-lsp.
name: Cards

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Check the cards
        env:
          CARDS_LSP_URL: ${{ vars.CARDS_LSP_URL }}
          BASE: origin/${{ github.base_ref }}
        shell: bash
        run: |
          curl -fsSL "$CARDS_LSP_URL" | tar -xz -C "$RUNNER_TEMP" cards-lsp
          "$RUNNER_TEMP/cards-lsp" changes --since "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          "$RUNNER_TEMP/cards-lsp" check --since "$BASE" --format github
