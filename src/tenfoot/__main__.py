"""`python -m tenfoot` is the command line."""

from tenfoot.cli.main import main

if __name__ == "__main__":
    main(prog_name="tenfoot")
