"""Each system's input logic, with stand-ins for its calls. Message numbers are from the systems' own references."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from fextask.play.records import Lapse, Press
from fextask.stages.window import inputs, watchdog
from fextask.stages.window.checks import input_check
from fextask.stages.window.inputs import macos, windows
from fextask.stages.window.inputs.x11 import X11Inputs
from fextask.stages.window.window import why_no_window

NOW_MS = 50_000.0


@pytest.fixture
def handle(monkeypatch):
    """pyglet's window, 2048 by 1536."""
    for module in (macos, windows):
        monkeypatch.setattr(module, "now_ms", lambda: NOW_MS)
    return Mock(width=2048, height=1536, _event_handlers={}, _view_event_handlers={})


def to_canvas(x, y):
    return 1024 * x, 768 * y


def taken(reader):
    reader.read()
    return reader.take()


def test_windows_takes_two_fingers_at_contact_on_a_screen_left_of_the_main_one(handle):
    system = Mock(in_window=lambda x, y: (x + 2048, y), contact_age_ms={7: 4.0, 8: 9.0, 9: None, 10: 1e9}.get)
    reader = windows.WindowsInputs(handle, to_canvas, system)
    down, update, up = (handle._view_event_handlers[message] for message in (0x246, 0x245, 0x247))
    for finger, x, y in ((7, -1848, 100), (8, -48, 1500), (9, -1024, 768), (10, -1024, 768)):
        assert down(0x246, 0x16 << 16 | finger, y << 16 | x & 0xFFFF) == 0
    assert update(0x245, 7, 0) == up(0x247, 7, 0) == 0  # or Windows would add a click
    assert taken(reader) == [
        Press(NOW_MS - 9, x=1000, y=750, touch=True),
        Press(NOW_MS - 4, x=100, y=50, touch=True),
        *[Press(NOW_MS, x=512, y=384, touch=True)] * 2,  # with no stamp, or an impossible one
    ]


@pytest.mark.parametrize(("in_front", "reported"), [(False, [Lapse.UNFOCUSED]), (True, [])])
def test_losing_the_keyboard_is_reported_unless_it_has_come_back(handle, in_front, reported):
    reader = windows.WindowsInputs(handle, to_canvas, Mock(in_front=lambda: in_front))
    reader.on_deactivate()
    assert [press.key for press in taken(reader) + taken(reader)] == reported


@pytest.mark.parametrize(
    ("managed", "focused", "has"), [(False, False, True), (True, False, False), (True, True, True)]
)
def test_x11_assumes_the_keyboard_only_without_a_window_manager(handle, managed, focused, has):
    server = Mock(has_window_manager=lambda: managed, has_focus=lambda: focused)
    assert X11Inputs(handle, to_canvas, server).has_keyboard is has


def test_x11_counts_a_key_again_once_it_is_released_even_in_another_window(handle):
    passed = []
    handle._event_handlers = dict.fromkeys((2, 3), lambda event: passed.append((event.type, event.xkey.keycode)))
    reader = X11Inputs(handle, to_canvas, Mock())

    def send(*events):
        for kind, code in events:
            handle._event_handlers[kind](SimpleNamespace(type=kind, xkey=SimpleNamespace(keycode=code)))

    send((2, 10), (2, 10), (2, 11), (2, 10), (3, 10), (2, 10))
    reader.on_deactivate()
    send((2, 11))
    assert passed == [(2, 10), (2, 11), (3, 10), (2, 10), (2, 11)]


def cocoa_event(kind, typed="", code=0, flags=0, repeat=False, place=(0, 0), window=5):
    answers = {"type": kind, "charactersIgnoringModifiers": typed, "keyCode": code, "modifierFlags": flags}
    answers |= {"isARepeat": repeat, "locationInWindow": place, "windowNumber": window, "timestamp": 99.75}
    return Mock(**{f"{name}.return_value": value for name, value in answers.items()})


def mac(handle, *events):
    system = Mock(window_number=5, key_names={0: "a", 12: "q", 18: "1", 36: "return"}, uptime_s=lambda: 100.0)
    system.events.side_effect = [events, (), ()]
    system.can_be_seen.return_value = True
    return macos.MacInputs(handle, to_canvas, system), system


@pytest.mark.parametrize(
    ("event", "keys"),
    [
        (cocoa_event(10, "&", 18), ["1"]),
        (cocoa_event(10, "q", 0, flags=1 << 20), ["ctrl+q"]),
        (cocoa_event(10, "й", 12), ["q"]),
        (cocoa_event(10, "\r", 36), ["enter"]),
        (cocoa_event(10, "1", 18, repeat=True), []),
        (cocoa_event(11, "1", 18), []),
    ],
    ids=["AZERTY digit", "AZERTY Cmd+Q", "Russian", "Return", "held", "released"],
)
def test_a_mac_reads_keys_with_their_own_times_and_keeps_them_from_the_menu(handle, event, keys):
    reader, system = mac(handle, event)
    assert taken(reader) == [Press(NOW_MS - 250, key=key) for key in keys]
    system.pass_on.assert_not_called()


def test_a_mac_counts_each_click_on_the_picture_once(handle):
    clicks = [cocoa_event(1, place=(200, 1436)), cocoa_event(1, place=(9, 1550)), cocoa_event(3, window=6)]
    reader, system = mac(handle, *clicks)
    system.pass_on.side_effect = lambda event: reader.on_mouse_press(200, 1436, 1, 0)  # as pyglet's view would
    assert (taken(reader), system.pass_on.call_count) == ([Press(NOW_MS - 250, x=100, y=50)], 3)


def test_on_a_mac_quit_is_a_stop_and_a_hidden_window_is_reported_once(handle):
    reader, system = mac(handle)
    system.instead_of_quitting.call_args.args[0]()
    system.can_be_seen.return_value = False
    assert ([press.key for press in taken(reader) + taken(reader)], reader.hidden) == (["close", Lapse.COVERED], True)


def test_input_that_cannot_be_set_up_falls_back_to_polling_and_warns(handle, monkeypatch):
    monkeypatch.setattr(inputs, "_native", Mock(side_effect=AttributeError("GetPointerInfo")))
    reader = inputs.open_inputs(handle, to_canvas)
    reader.on_mouse_press(200, 1436, 1, 0)
    assert (reader.method, [(press.x, press.y) for press in taken(reader)]) == ("polling", [(100, 50)])
    check = input_check(reader.method, reader.problem)
    assert check.status == "warn" and "GetPointerInfo" in check.finding


@pytest.mark.parametrize(("ran_ms", "wall_s", "frozen"), [(900, 0.9, []), (1100, 1.1, [0]), (5, 60, [0]), (5, -60, [])])
def test_a_freeze_shows_on_either_clock(monkeypatch, ran_ms, wall_s, frozen):
    monkeypatch.setattr(watchdog, "now_ms", iter([0, ran_ms]).__next__)
    monkeypatch.setattr(watchdog, "time", SimpleNamespace(time=iter([0, wall_s]).__next__))
    reported = []
    watchdog.Watchdog(reported.append).check(1000)
    assert reported == frozen


@pytest.mark.parametrize(
    ("error", "system", "said", "unsaid"),
    [
        (ModuleNotFoundError("No module named 'six'", name="six"), "win32", "Install it again", "OpenGL"),
        (ImportError('Library "GLU" not found.'), "linux", "apt-get", "Install it again"),
        (RuntimeError("no context"), "win32", "graphics driver.", "apt-get"),
    ],
)
def test_a_window_that_does_not_open_is_blamed_on_the_right_thing(error, system, said, unsaid):
    why = str(why_no_window(error, system))
    assert said in why and unsaid not in why
