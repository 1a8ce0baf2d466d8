name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v5
      - name: The tag names the project's version
        run: grep -qF "project(isolens VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: .ci/run
      # Ubuntu's own mirrors have other source packages, so a variable of the repository names one of Debian.
      - run: .ci/release windows archive wheel
        env:
          ISOLENS_DEBIAN_MIRROR: ${{ vars.DEBIAN_MIRROR }}
      - run: cd dist && sha256sum -- *.tar.xz *.whl *.zip >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: |
            dist/*.tar.xz
            dist/*.whl
            dist/*.zip
            dist/SHA256SUMS
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --repo "$GITHUB_REPOSITORY" -- *
        env:
          GH_TOKEN: ${{ github.token }}
