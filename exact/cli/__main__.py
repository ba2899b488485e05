"""`python -m exact.cli` is the `exact` program."""

from exact.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
