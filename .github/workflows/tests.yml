# Runs the tests on each system, and the linters on Linux.
name: tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/cache@v5
        with:
          path: ~/.cache/huggingface/hub
          key: models-${{ runner.os }}-${{ hashFiles('deg/registry/catalogue.py') }}
      - name: Test and lint
        if: runner.os == 'Linux'
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # PyPI's torch brings CUDA.
        run: |
          sudo apt-get update
          sudo apt-get install -y fonts-dejavu-core libegl1 libgl1 libxkbcommon0 nsis
          .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/run_tests.py
