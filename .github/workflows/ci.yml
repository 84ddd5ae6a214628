name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUST: "1.95"

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUST" --component clippy,rustfmt,rust-src && rustup default "$RUST"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: Swatinem/rust-cache@v2
      - run: bash .ci/run

  # Each platform must cook the pak whose digest is in goldens/pak.blake3.
  same-pak:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUST" --profile minimal && rustup default "$RUST"
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask cook --json --deny-warnings | tee cook.json
      - run: grep -qF "\"blake3\":\"$(head -c 64 goldens/pak.blake3)\"" cook.json
      - run: cargo test --workspace
