"""`python -m mcpspar`, for an environment that is not on the PATH."""

import os
import sys

from .program import program_path

if __name__ == "__main__":
    program = program_path()
    os.execvp(program, [program, *sys.argv[1:]])
