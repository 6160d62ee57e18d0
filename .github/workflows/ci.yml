name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # As root on Debian, .ci/run installs Chromium and Java by itself.
    container: python:3.11-bookworm
    timeout-minutes: 60
    env:
      HF_HOME: /tmp/huggingface
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Keep the ready models' downloads
        uses: actions/cache@v4
        with:
          path: /tmp/huggingface/hub
          key: models-${{ hashFiles('pipeline/ordo/ready/**/models.json') }}
          restore-keys: models-
      - run: bash .ci/run
