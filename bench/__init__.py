"""The side-by-side benchmark. `./build.sh --bench` runs it; docs/performance.md has the method."""
