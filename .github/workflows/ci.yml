name: CI

on:
  push:
    branches: [main]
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
        step: [test, no_cuda, cuda13, windows, lint]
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
    if: github.event_name == 'workflow_dispatch'
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v5
      - run: .ci/release
        env:
          ISOLENS_DEBIAN_MIRROR: ${{ vars.DEBIAN_MIRROR }}
