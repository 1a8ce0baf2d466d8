name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        step: [test, no_cuda, cuda13, lint]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: build/ccache
          key: ccache-${{ matrix.step }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.step }}-
      - run: .ci/run ${{ matrix.step }}
        env:
          # Each run installs the compilers afresh, so their dates say nothing.
          CCACHE_COMPILERCHECK: "%compiler% --version"

  release:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
      - run: .ci/release
      - uses: actions/upload-artifact@v4
        with:
          name: isolens-linux-x86_64
          path: |
            dist/*.tar.xz
            dist/*.whl
            dist/conda
          if-no-files-found: error
