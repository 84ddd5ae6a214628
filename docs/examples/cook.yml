# Copy this to .github/workflows/ in a vxcook project. Set two repository variables:
# VXCOOK_GIT, the address of vxcook's repository, and VXCOOK_REV, the commit that made vxcook.lock.
name: Cook

on: [push, pull_request]

permissions:
  contents: read

jobs:
  cook:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - id: vxcook
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/vxcook
          key: vxcook-${{ runner.os }}-${{ vars.VXCOOK_REV }}
      - if: steps.vxcook.outputs.cache-hit != 'true'
        env:
          GIT: ${{ vars.VXCOOK_GIT }}
          REV: ${{ vars.VXCOOK_REV }}
        run: |
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 install --locked --git "$GIT" --rev "$REV" vxcook

      # A saved cache never changes, so each lock file gets a new one that starts from the latest.
      - uses: actions/cache@v4
        with:
          path: .vxcook/cache
          key: cook-${{ vars.VXCOOK_REV }}-${{ hashFiles('vxcook.lock') }}
          restore-keys: cook-${{ vars.VXCOOK_REV }}-

      - run: vxcook cook --locked --deny-warnings

      - uses: actions/upload-artifact@v4
        with:
          name: pak
          path: dist/voxelmon/
