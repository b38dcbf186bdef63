"""`python -m foothill` is the `foothill` command."""

from ._command import main

if __name__ == "__main__":
    raise SystemExit(main())
