name: Release files

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        python: ["3.11", "3.12", "3.13"]
    runs-on: ${{ matrix.runner }}
    # Debian 12 has the oldest C library that Foothill supports.
    container: python:${{ matrix.python }}-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: tools/build_wheel.sh dist
      - run: tools/check_wheel.sh dist/*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}-${{ matrix.python }}
          path: dist

  site:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: ./build.sh --manual
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: build/site

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          run: g++ examples/polar.cc -lascendcl -lnnopbase -lopapi && ./a.out
