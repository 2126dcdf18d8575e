"""The `spindrift` command: hands this process over to the program that the package carries."""

import os
import signal
import sys
from pathlib import Path

from ._cufft import cufft_in_wheel


def main() -> None:
    if cufft := cufft_in_wheel():
        folders = [os.environ.get("LD_LIBRARY_PATH"), str(cufft.parent)]
        os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = Path(__file__).with_name("bin") / "spindrift"
    # The program prints its own name in the command that resumes a job.
    os.execv(program, [str(program) if __name__ == "__main__" else sys.argv[0], *sys.argv[1:]])


if __name__ == "__main__":
    main()
