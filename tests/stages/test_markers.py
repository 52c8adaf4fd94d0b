"""Event markers, over a serial port and LSL."""

import json
import os
import select
import subprocess
import sys
import time
from unittest.mock import Mock

import pytest
import serial

from fextask.stages.window import trigger_box
from fextask.stages.window.markers import MarkerPorts, Markers
from tests.support import ROOT
from tests.support.window import finished, short_protocol


def markers_on(monkeypatch, write):
    monkeypatch.setattr(serial, "Serial", lambda *_, **__: Mock(write=write))
    return Markers(MarkerPorts(serial="COM3"))


def test_a_code_is_not_cut_short_by_the_return_to_zero_of_the_one_before(monkeypatch):
    written = []
    monkeypatch.setattr(trigger_box, "PULSE_S", 0.3)
    markers = markers_on(monkeypatch, written.extend)
    assert markers.send("dice", 1) + markers.send("move", 1) == []
    markers.close()
    assert written == [3, 5, 0]


def test_a_slow_write_costs_one_marker_and_ten_in_a_row_cost_the_device(monkeypatch):
    def write(code):
        if code == b"\x03":
            raise serial.SerialTimeoutException

    markers = markers_on(monkeypatch, write)
    lost = [markers.send(phase, 1) for phase in ["dice", "move"] + ["dice"] * 11]
    markers.close()
    assert lost == [["marker"], [], *[["marker"]] * 9, ["serial"], []]


@pytest.fixture
def terminal():
    """A pseudo-terminal: the name that a program opens as a serial port, and the file that sees what it writes."""
    ours, theirs = os.openpty()
    with os.fdopen(ours, "rb", buffering=0) as near, os.fdopen(theirs, "wb") as far:
        yield os.ttyname(far.fileno()), near


def read_code(near):
    assert select.select([near], [], [], 60)[0], "no marker came"
    return near.read(1)[0]


QUICK = 'trials = 3\nresponse = "any"\nmove_deadline_ms = 400'


@pytest.mark.window
def test_serial_markers_come_with_their_screens_and_the_rig_check_is_stored(exported, launch, xvfb, tmp_path, terminal):
    path, _ = short_protocol(tmp_path, QUICK)
    path.write_text(path.read_text().replace("patch = true", ""))
    process = launch("run", path, "--guest", "--patch", "--serial", terminal[0])
    seen = []
    for _ in range(9):
        code = read_code(terminal[1])
        time.sleep(0.05)
        seen.append((code, xvfb.pixel(30, 30)[0], read_code(terminal[1])))
    finished(process)
    assert seen == [(3, 255, 0), (5, 0, 0), (1, 0, 0)] * 3
    assert "vertical_sync" in exported()["sessions"][0]["rig_warnings"].split()


@pytest.mark.window
def test_a_marker_device_that_fails_mid_session_costs_no_data(exported, launch, tmp_path, terminal):
    process = launch("run", short_protocol(tmp_path, QUICK)[0], "--guest", "--serial", terminal[0])
    read_code(terminal[1])
    terminal[1].close()
    assert "serial_lost" in finished(process)
    tables = exported()
    assert (len(tables["witch_trials"]), tables["sessions"][0]["status"], tables["sessions"][0]["faults"]) == (
        3,
        "complete",
        "serial_lost",
    )


@pytest.mark.window
def test_a_serial_port_that_is_not_there_is_refused_before_the_session(exported, launch, tmp_path):
    process = launch("run", "witch-timing", "--guest", "--serial", tmp_path / "ttyUSB9")
    assert "Cannot open the serial port" in process.communicate(timeout=60)[0]
    assert (process.returncode, exported()["sessions"]) == (1, [])


LISTENER = """
import json, socket, subprocess, sys
assert "lo" in dict(map(reversed, socket.if_nameindex())), "no loopback"
up = subprocess.run(["ip", "-o", "link", "show", "up"], capture_output=True, text=True).stdout.splitlines()
assert len(up) == 1, f"LSL must not run where there is a network: {up}"
import pylsl
session = subprocess.Popen([sys.executable, "-m", "fextask", *sys.argv[1:]], stdout=sys.stderr)
inlet = pylsl.StreamInlet(pylsl.resolve_byprop("name", "fextask", timeout=60)[0])
inlet.open_stream(timeout=30)
heard = []
while session.poll() is None:
    sample, at = inlet.pull_sample(timeout=0.1)
    heard += [(sample[0], at)] if sample else []
print(json.dumps(heard))
"""


@pytest.mark.window
def test_a_real_lsl_inlet_gets_each_onset(exported, xvfb, tmp_path):
    """LSL listens and broadcasts on every interface, so it runs in a network namespace that has only loopback."""
    (tmp_path / "lsl_api.cfg").write_text("[multicast]\nResolveScope = machine\n[ports]\nIPv6 = disable\n")
    path, _ = short_protocol(tmp_path, QUICK.replace("3", "5", 1))
    isolated = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode and not os.environ.get("CI"):
        pytest.skip("this user may not make a network namespace")
    command = [*isolated, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, "-c", LISTENER]
    env = xvfb.env | {"LSLAPICFG": str(tmp_path / "lsl_api.cfg"), "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [*command, "run", path, "--guest", "--lsl"], env=env, capture_output=True, text=True, timeout=150
    )
    assert done.returncode == 0, done.stderr
    heard = dict(json.loads(done.stdout)[-9:])
    assert list(heard) == [f"{phase} {trial}" for trial in (3, 4, 5) for phase in ("dice", "move", "gap")]
    shown = [1000 * (heard[f"move {trial}"] - heard[f"dice {trial}"]) for trial in (3, 4, 5)]
    assert shown == pytest.approx([float(row["dice_ms"]) for row in exported()["witch_trials"][2:]], abs=50)
