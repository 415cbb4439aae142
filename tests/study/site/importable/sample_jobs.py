"""Jobs for real workers. Only this folder is on their path, so Slant is the installed one."""

import os
import time
from pathlib import Path


def describe(progress):
    return f"{os.getpid()} {os.nice(0)}"


def hang_once(progress, marker):
    if Path(marker).exists():
        return describe(progress)
    Path(marker).touch()
    progress(str(os.getpid()), 0, 0)
    time.sleep(300)
