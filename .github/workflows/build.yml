name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
    inputs:
      build-option:
        description: An option for `bootstrap.py build`
        type: string
        default: ""

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # An executable needs the glibc that it was built on, so Linux is the oldest that Qt allows.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/constraints.txt
      - name: Install system packages
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" -B packaging/bootstrap.py system
      - name: Test
        run: python packaging/bootstrap.py test
      - name: Lint
        if: runner.os == 'Linux'
        run: |
          .venv/bin/ruff check
          .venv/bin/ruff format --check
          .venv/bin/mypy
          .venv/bin/lint-imports
      - name: Check the wheel
        run: python packaging/bootstrap.py test tests/packaging/check_wheel.py
      - name: Build
        env:
          OPTION: ${{ inputs.build-option }}
        run: python packaging/bootstrap.py build ${OPTION:+"$OPTION"}
      - name: Check the executable
        run: python packaging/bootstrap.py test tests/packaging/check_executable.py
      - uses: actions/upload-artifact@v4
        with:
          name: tokenizer-inspector-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error
