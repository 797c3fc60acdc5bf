"""`python -m tst`."""

from tst.cli.main import main

main()
