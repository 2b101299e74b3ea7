"""Run `ncm` from a checkout: python cli.py demo"""

from ncm.commands.main import main

if __name__ == "__main__":
    main()
