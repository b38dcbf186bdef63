"""Makes the generated pages of the manual. `./build.sh --manual` builds its site."""
