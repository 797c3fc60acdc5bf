"""Lets `python -m tst` run the `tst` command."""

from tst.cli.main import main

main()
