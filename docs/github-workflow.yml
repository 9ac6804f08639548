# Copy to .github/workflows/hone.yml. The variable HONE_IMAGE names a Debian 12 image that has
# hone's package, git and your project's build tools.
name: hone
on: [push, pull_request]
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    container: ${{ vars.HONE_IMAGE }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/hone
          key: hone-${{ github.sha }}
          restore-keys: hone-
      - name: Configure
        run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Write SARIF
        run: hone check -p build --format sarif > hone.sarif || test $? = 1
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: hone.sarif
      - name: Fail on stale code
        run: hone check -p build --stale-only --format github
