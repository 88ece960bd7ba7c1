"""Start Tokenizer Inspector from a checkout. Workers import this file again: keep it light."""

import sys

from inspector.__main__ import main

if __name__ == "__main__":
    sys.exit(main())
