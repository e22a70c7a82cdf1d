name: Pages

on:
  push:
    branches: [main]

permissions:
  contents: read
  id-token: write
  pages: write

concurrency: pages

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  publish:
    runs-on: ubuntu-24.04
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo xtask web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web/site
      - uses: actions/deploy-pages@v4
