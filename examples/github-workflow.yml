# Save as .github/workflows/ptx.yml, and set the variable PTXPOST_URL to where you clone ptxpost from.
name: ptx
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install ptxpost
        env:
          PTXPOST_URL: ${{ vars.PTXPOST_URL }}
        run: |
          git clone --depth 1 "$PTXPOST_URL" "$RUNNER_TEMP/ptxpost"
          make -C "$RUNNER_TEMP/ptxpost" deps all
          sudo make -C "$RUNNER_TEMP/ptxpost" install
      - name: Build the PTX
        run: make
      - name: Annotate
        run: ptxpost check --strict -p policy.json --format github build/
      - name: Write SARIF
        if: always()
        run: ptxpost check -p policy.json --format sarif build/ >ptx.sarif || [ $? = 1 ]
      - uses: github/codeql-action/upload-sarif@v3
        if: always()
        with:
          sarif_file: ptx.sarif
