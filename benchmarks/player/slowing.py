"""Let some processes run for only a quarter of each millisecond, until this program's input is closed.

Chromium's own throttle slows a page but not its workers, and so would spare the player's Python.
"""

import os
import select
import signal
import sys
import time

RUNNING_S, STOPPED_S = 0.00025, 0.00075

if __name__ == "__main__":
    processes = [int(pid) for pid in sys.argv[1:]]
    while not select.select([sys.stdin], [], [], RUNNING_S)[0]:
        for pid in processes:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(STOPPED_S)
        for pid in processes:
            os.kill(pid, signal.SIGCONT)
