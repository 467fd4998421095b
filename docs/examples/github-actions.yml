# .github/workflows/conformance.yml, in a repository that has mcpspar as the submodule tools/mcpspar.
name: Conformance
on: [push, pull_request]
permissions:
  contents: read

jobs:
  judge:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: ./tools/mcpspar
        # The gate decides, and it refuses a shard that failed or is missing.
        continue-on-error: true
        with:
          args: server --catalogue 2 --shard ${{ matrix.shard }}/${{ strategy.job-total }} -- ./my-server
          out: shard
          annotate: "false"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  gate:
    needs: judge
    # A job that is skipped counts as passed, so this one runs whatever became of the shards.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: ./tools/mcpspar
        with:
          args: gate shards/* --min-coverage must=90
          out: reports
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: reports
