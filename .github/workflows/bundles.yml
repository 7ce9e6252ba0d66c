name: Bundles

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that Qt allows, since a bundle needs the C library that built it.
        system: [ubuntu-22.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.12"
      - name: Install the system's libraries, and start a screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb libcups2 libgl1 libegl1 libglib2.0-0 libfontconfig1 \
            libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 \
            libxcb-keysyms1 libxcb-shape0 libwayland-client0 libwayland-cursor0 \
            poppler-utils fonts-noto-core fonts-noto-cjk
          Xvfb :99 -screen 0 1366x768x24 &
          echo DISPLAY=:99 >> "$GITHUB_ENV"
      - run: uv sync --locked --group bundle
      - name: Build the bundle
        run: uv run pyinstaller --noconfirm .bundle/runin.spec
      - name: Test the bundle
        run: uv run pytest .bundle/smoke_test.py
      - name: Pack it, keeping its links and permissions
        working-directory: dist
        env:
          NAME: Run-In-${{ runner.os }}-${{ runner.arch }}
        run: |
          case "$RUNNER_OS" in
            Linux) tar -czf "$NAME.tar.gz" Run-In ;;
            macOS) ditto -c -k --keepParent Run-In.app "$NAME.zip" ;;
            Windows) 7z a "$NAME.zip" Run-In ;;
          esac
      - uses: actions/upload-artifact@v5
        with:
          name: Run-In-${{ runner.os }}-${{ runner.arch }}
          path: dist/Run-In-*
          if-no-files-found: error
      - name: Test the source on this system
        run: uv run pytest
