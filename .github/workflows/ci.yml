# This workflow passes actionlint, but has not run on GitHub.
name: ci

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The make targets are tried on Debian 12, and their tests mount file systems in private roots.
    container:
      image: debian:12
      options: --privileged
    timeout-minutes: 240
    env:
      # The tests mount overlays, whose layers the container's own overlay cannot hold.
      TMPDIR: /__w/_temp
    steps:
      - name: Install what the make targets need to install the rest
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends \
            bzip2 ca-certificates curl git make python3 python3-venv
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Run make test, the other quick targets and make lint
        run: .ci/run
      - name: Build the release's files, and try each
        if: github.ref_type == 'tag'
        run: make dist test-dist
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: anycl-${{ github.ref_name }}
          path: build/dist
          if-no-files-found: error

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      # conda's PoCL may bring a compiler of its own.
      CC: /usr/bin/cc
      CXX: /usr/bin/c++
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: anycl
          create-args: python=3.12 pocl cmake ninja
      - name: Build with Apple's compiler, and run the tests that are not for Linux alone
        run: |
          # PoCL links each kernel against the SDK. Apple's compiler may have warnings of its own.
          SDKROOT=$(xcrun --show-sdk-path) ANYCL_TEST_DRIVER=$CONDA_PREFIX/etc/OpenCL/vendors/pocl.icd \
            env -u CI make test
      - name: Show what the doctor makes of this Mac
        if: ${{ !cancelled() }}
        run: build/test/bin/anycl doctor || (($? == 1))
      - name: Install from the source with pip
        if: ${{ !cancelled() }}
        run: |
          python -m pip install .
          anycl info

  macos-files:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install what the make targets need to install the rest
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends \
            bzip2 ca-certificates curl git make python3 python3-venv
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Build the files for macOS, and check their exports, imports and signatures
        run: make test-dist-macos TARGETS='macos-arm64 macos-x86_64' PYTHONS=3.12
      - uses: actions/upload-artifact@v4
        with:
          name: macos-files
          path: build/dist
          if-no-files-found: error

  try-macos-files:
    needs: macos-files
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: anycl
          create-args: python=3.12 pocl
      - uses: actions/download-artifact@v4
        with:
          name: macos-files
          path: build/dist
      - run: SDKROOT=$(xcrun --show-sdk-path) scripts/try-on-macos build/dist
