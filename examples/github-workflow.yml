# Save as .github/workflows/ptx.yml, and set the variable PTXPOST_URL to where you clone ptxpost from.
# Commit a baseline, and write it again to accept a change:
#   ptxpost report build/libkernels.so --save-baseline kernels.json
name: ptx
on: [push, pull_request]
permissions:
  contents: read
  pull-requests: write
  security-events: write
env:
  KERNELS: build/libkernels.so # what you ship; with -rdc, the result of the device link
defaults:
  run:
    shell: bash # with pipefail
jobs:
  kernels:
    runs-on: ubuntu-latest # it must have what your build needs; no step needs a GPU
    steps:
      - uses: actions/checkout@v4
      - name: Install ptxpost
        env:
          PTXPOST_URL: ${{ vars.PTXPOST_URL }}
        run: |
          git clone --depth 1 "$PTXPOST_URL" "$RUNNER_TEMP/ptxpost"
          make -C "$RUNNER_TEMP/ptxpost" deps all
          sudo make -C "$RUNNER_TEMP/ptxpost" install
      - name: Build
        id: build
        run: make
      - name: Annotate
        run: ptxpost check --strict -p policy.json --format github "$KERNELS"
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: ptxpost check -p policy.json --format sarif "$KERNELS" >ptx.sarif || [ $? = 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: ptx.sarif
      - name: Compare with the baseline
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          ptxpost report -p policy.json --baseline kernels.json --format markdown "$KERNELS" |
            tee report.md >>"$GITHUB_STEP_SUMMARY"
      - name: Comment on the pull request
        # The token of a fork's pull request cannot write; its report is in the job's summary.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          if [ -s report.md ]; then
            gh pr comment "$PULL_REQUEST" --edit-last --create-if-none --body-file report.md
          fi
