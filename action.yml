name: mcpspar
description: Judges a Model Context Protocol client, server or gateway, and fails the job if it does not conform.

inputs:
  args:
    description: >-
      The mcpspar command and its arguments, without --out, as in "server -- ./my-server",
      "client --host -- ./my-app {url}" or "gateway -- ./my-bridge {upstream}".
      Bash reads them, so they must not hold text from an untrusted source.
    required: true
  package:
    description: >-
      The .tar.gz that scripts/package made, or a pattern that matches only that. Without it, mcpspar is compiled.
    default: ""
  out:
    description: The folder for the reports.
    default: mcpspar-reports
  annotate:
    description: Whether to add annotations and a job summary, "true" or "false".
    default: "true"

outputs:
  status:
    description: The exit status. 0 passed, 1 failed, 2 wrong usage, 3 could not judge.
    value: ${{ steps.mcpspar.outputs.status }}

runs:
  using: composite
  steps:
    - id: mcpspar
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        MCPSPAR_ARGS: ${{ inputs.args }}
        MCPSPAR_PACKAGE: ${{ inputs.package }}
        MCPSPAR_OUT: ${{ inputs.out }}
        MCPSPAR_ANNOTATE: ${{ inputs.annotate }}
