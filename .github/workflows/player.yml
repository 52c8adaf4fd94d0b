# Publishes the player for tablets at https://OWNER.github.io/REPOSITORY/. In the repository's settings, under Pages,
# set the source to GitHub Actions. Tablets take each published version by themselves, so it runs only when asked.
name: player

on:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: scripts/build-player build/player
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/player

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
