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
