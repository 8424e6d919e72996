# For the game's .github/workflows. A release has this file with the `uses:` line filled in.
name: Cards

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - name: Check the cards, and post their changes to the job summary
        uses: OWNER/REPOSITORY@VERSION
