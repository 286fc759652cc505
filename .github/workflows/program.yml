# Builds the one-file program on each system, and tries it there. A tag such as v1.2.3 also makes a
# draft release, which stays private until a maintainer publishes it.
name: Build the program

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [packaging/**, .github/workflows/program.yml, pyproject.toml, requirements.lock]
  workflow_dispatch:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows, runner: windows-latest, file: campaign-ledger.exe }
          - { system: macos-apple-silicon, runner: macos-latest, file: campaign-ledger }
          # A Linux program runs only on systems at least as new as the one that built it.
          - { system: linux, runner: ubuntu-22.04, file: campaign-ledger }
    env:
      PROGRAM: ${{ matrix.file }}
      ARCHIVE: campaign-ledger-${{ matrix.system }}.zip
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11" # the version that the tests run on
      - name: Install the locked packages
        run: |
          python -m pip install uv
          uv pip install --system --constraint requirements.lock --group build ".[discord,postgres]"
      - name: Build
        run: pyinstaller packaging/campaign-ledger.spec
      - name: Smoke test
        run: python packaging/smoke_test.py "dist/$PROGRAM"
      # A bare download would lose the file's permission to run.
      - name: Pack
        run: python -m zipfile --create "$ARCHIVE" "dist/$PROGRAM" LICENSE
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.system }}
          path: ${{ env.ARCHIVE }}
          if-no-files-found: error

  draft-release:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: >-
          gh release create "$GITHUB_REF_NAME" ./*.zip --draft --verify-tag
          --title "Campaign Ledger $GITHUB_REF_NAME"
          --notes "These programs are unsigned. docs/install.md says how to start them."
