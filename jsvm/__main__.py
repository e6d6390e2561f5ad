"""`python -m jsvm`."""

from jsvm.cli import main

main()
