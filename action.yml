name: cards-lsp
description: Checks cards.json, and posts a pull request's card changes to the job summary

inputs:
  path:
    description: The cards file, or a folder to search for it. If the job checks the game out with `path:`, this must lead into that folder
    default: .
  deny-warnings:
    description: Fail on warnings too
    default: "false"
  run-tests:
    description: Also run the game's tests with `cards-lsp test`. The job must have set up the game's JDK
    default: "false"
  downloads:
    description: The address of a folder with a release's files, in place of this action's own release
    default: ""

runs:
  using: composite
  steps:
    # This comes first: after another action has run, `action_repository` may name that one.
    - id: install
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        DOWNLOADS: ${{ inputs.downloads }}
      run: bash "$GITHUB_ACTION_PATH/tools/action/install"
    - if: steps.install.outputs.needs-checkout == 'true'
      uses: actions/checkout@v6
      with:
        fetch-depth: 0
    - shell: bash
      env:
        CARDS: ${{ inputs.path }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
        RUN_TESTS: ${{ inputs.run-tests }}
      run: bash "$GITHUB_ACTION_PATH/tools/action/check"

branding:
  icon: layers
  color: green
