# Copy to .github/workflows/. Pull requests are paired with their base on one runner, which cancels
# that runner's noise. Pushes to main are judged against the last runs, and join the history.
# The job `code` needs no GPU, and fails on a new spill or a lower occupancy.
name: textures

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  pull-request:
    if: github.event_name == 'pull_request'
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - name: Install textune
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "$TEXTUNE_PACKAGE"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"
        env:
          TEXTUNE_PACKAGE: ${{ vars.TEXTUNE_PACKAGE }} # A wheel's path, or a git URL.
      - name: Time both kernels in turns
        run: >
          textune paired bench/spec.json --base-spec base/bench/spec.json --require-gpu
          --markdown gate/summary.md --junit gate/junit.xml -o gate
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat gate/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate

  code:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - name: Install textune and NVRTC
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "$TEXTUNE_PACKAGE" nvidia-cuda-nvrtc
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"
        env:
          TEXTUNE_PACKAGE: ${{ vars.TEXTUNE_PACKAGE }}
      - name: Compare what the compiler made of both kernels
        run: |
          textune check base/bench/spec.json --target sm_90 -o base.json
          textune check bench/spec.json --target sm_90 -o new.json
          textune compare base.json new.json --markdown "$GITHUB_STEP_SUMMARY"

  main:
    if: github.event_name == 'push'
    runs-on: [self-hosted, linux]
    concurrency: textune-history
    env:
      HISTORY: /var/lib/textune/history.jsonl # Anywhere on the runner that outlives a job.
    steps:
      - uses: actions/checkout@v4
      - name: Install textune
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "$TEXTUNE_PACKAGE"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"
        env:
          TEXTUNE_PACKAGE: ${{ vars.TEXTUNE_PACKAGE }}
      - name: Measure
        id: measure
        run: textune sweep bench/spec.json --require-gpu -o new.json
      - name: Compare with the last runs
        run: |
          if [ -e "$HISTORY" ]; then
            textune compare "$HISTORY" new.json --markdown "$GITHUB_STEP_SUMMARY"
          fi
      - name: Add to the history
        if: ${{ !cancelled() && steps.measure.outcome == 'success' }}
        run: |
          textune history "$HISTORY" --add new.json --commit "$GITHUB_SHA"
          textune history "$HISTORY"
