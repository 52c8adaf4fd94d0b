"""Stop and continue some processes by turns, until this program's input is closed.

python slowing.py STOPPED_MS PID...

Chromium's own throttle slows a page but not its workers, and so would spare the player's Python.
"""

import os
import select
import signal
import sys
import time

RUNNING_S = 0.00025  # at least; the system often lets them run longer

if __name__ == "__main__":
    stopped_s = float(sys.argv[1]) / 1000
    processes = [int(pid) for pid in sys.argv[2:]]
    while not select.select([sys.stdin], [], [], RUNNING_S)[0]:
        for pid in processes:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(stopped_s)
        for pid in processes:
            os.kill(pid, signal.SIGCONT)
