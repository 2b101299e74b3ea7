"""Run `ncm` from a checkout: python cli.py demo"""

from ncm.cli.main import main

if __name__ == "__main__":
    main()
