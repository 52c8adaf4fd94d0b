name: tests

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
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The tests ask for Debian's packages, and Ubuntu has Chromium only as a snap.
    container:
      image: debian:12
      # Some tests mount a small disk or make a network namespace, and some leave orphans for an init to collect.
      options: --init --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined
    env:
      LANG: C.UTF-8
    steps:
      - name: Install what the set-up takes for granted
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl git python3 python3-pip
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: bash .ci/run
      - run: scripts/test -m slow

  # These two skip the tests that need Linux, which include all that open the window.
  windows:
    runs-on: windows-2025
    timeout-minutes: 60
    env:
      PY_PYTHON: "3.11" # the script prefers `py`, which would take the runner's newest Python
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: scripts\test.cmd
        shell: cmd

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: scripts/test
