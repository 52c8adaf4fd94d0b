"""Puts scenes on a Stage at the right moments and works out what each press means.

`show` returns at the scene's onset. The next `show` first draws its own scene out of sight, then waits out the
time left, then flips: so nothing but the flip remains to be done when a duration ends.
"""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from fextask.play import overlay, pacing
from fextask.play.controls import Interruption, Request, adult_request
from fextask.play.intent import ARROWS, Drumming, Echo
from fextask.play.language import Clip, Language
from fextask.play.ports import Stage
from fextask.play.records import Input, Lapse, Phase, Press, Settings
from fextask.play.scene import BACKDROP, Cue, Item, Picture, Scene, Sprite, Style, Target, target_at

AFTER_SPEECH_MS = 300
SOUND_LAG_MS = 200  # allowed for a sound card's delay, so that no sound runs on into the next scene
DRAW_AHEAD_MS = 250  # the end of a timed scene, which is kept for drawing the next
MARKERS_APART_MS = 20
ANY, GAP, PAUSE = "any", "gap", "pause"


@dataclass(frozen=True)
class Answer:
    target: str
    seat: int | None
    rt_ms: float | None  # None when an adult enters the answers
    input: str

    @property
    def number(self) -> int:
        """The number in a target's name, such as 3 for "cauldron:3"."""
        return int(self.target.rpartition(":")[2])


class Director:
    def __init__(self, stage: Stage, language: Language, settings: Settings, patch: bool) -> None:
        self.stage = stage
        self.language = language
        self.settings = settings
        self.style = Style(settings.accommodations.large_targets, settings.accommodations.reduced_motion)
        self.overlay = overlay.Overlay()
        self.voiced = stage.rig.sound
        self.backdrop = BACKDROP
        self.sounds = False  # whether the scenes' cues are played
        self.trial = 0  # the number that markers carry
        self.phases: list[Phase] = []  # since `begin`
        self.drumming = Drumming()
        self._patch = patch
        self._scene: Scene | None = None
        self._hand: Target | None = None
        self._phase = self._phase_before = Phase("start", -math.inf)
        self._ends_ms = -math.inf
        self._queue: deque[Press] = deque()
        self._last_press: Press | None = None
        self._last_taken_ms = -math.inf
        self._echo: Echo | None = None

    def begin(self) -> None:
        """Start a trial's list of phases. It opens with the gap on screen, whose presses are still coming in."""
        self.phases = [self._phase] if self._phase.name == GAP else []

    def prepare(self, scenes: Iterable[Scene]) -> None:
        dressed = [self._dress(scene) for scene in scenes]
        dressed += [self._selecting(scene, target) for scene in dressed for target in scene.targets[-1:]]
        speech = [clip for scene in dressed if (clip := self._clip(scene.line))]
        self.stage.prepare(dressed, speech + [clip for scene in dressed for _, clip in self._sounds(scene)])

    def show(self, scene: Scene) -> Phase:
        dressed = self._dress(scene)
        moving = self._scene is not None and self._scene.picture.motion_ms > 0
        if moving:  # an animation needs the hidden buffer until it ends
            self.settle()
        self.stage.draw(dressed)
        self.settle()
        onset = self.stage.flip()
        self.stage.mark(scene.name, self.trial)
        frame_ms = self.stage.rig.frame_ms
        timed = scene.duration_ms is not None and not (scene.targets or scene.any_press)
        planned = pacing.planned_ms(scene.duration_ms, frame_ms) if timed and scene.duration_ms else None
        self._scene, self._hand = scene, self.overlay.hand
        self._phase_before, self._phase = self._phase, Phase(scene.name, onset, planned)
        self.phases.append(self._phase)
        if scene.name == GAP:  # the next trial's answer may rightly be the same
            self._echo = None
        self._ends_ms = pacing.flip_at_ms(onset, planned, frame_ms) if planned else -math.inf
        if (clip := self._clip(scene.line)) and not self.stage.play(clip):
            self.voiced = False
            self.redraw(scene)
        if sounds := self._sounds(scene):
            self.stage.play_alongside(sounds)
        return self._phase

    def mark_condition(self, number: int, name: str) -> None:
        """Before a trial. It keeps clear of the phases' markers, so that each has its whole pulse."""
        while self._next_press(self._phase.onset_ms + MARKERS_APART_MS):
            pass
        self.stage.mark_condition(number, name, self.trial)
        self._ends_ms = max(self._ends_ms, self.stage.now_ms() + MARKERS_APART_MS)

    def say(self, name: str, picture: Picture, line: str, linger_ms: float = 0, cues: tuple[Cue, ...] = ()) -> None:
        """Show a picture, with input locked, until both its line and its motion have ended."""
        scene = replace(self.spoken(name, picture, line, linger_ms), cues=cues)
        self.prepare([scene])
        self.show(scene)

    def spoken(self, name: str, picture: Picture, line: str, linger_ms: float = 0) -> Scene:
        clip = self._clip(line)
        speech_ms = clip.duration_ms + AFTER_SPEECH_MS if clip else self.language.reading_ms(line)
        return Scene(name, picture, max(speech_ms, picture.motion_ms) + linger_ms, line=line)

    def settle(self) -> None:
        """Wait out the scene on screen. Presses are logged but answer nothing."""
        while self._next_press(self._ends_ms):
            pass

    def pastime_pressed(self) -> bool:
        """Wait for a press on the pastime of the scene on screen. False once there is no time left to answer one."""
        assert self._scene and self._scene.pastime
        while press := self._next_press(self._ends_ms - DRAW_AHEAD_MS):
            if target_at([self._scene.pastime], press.key, press.x, press.y):
                return True
        return False

    def cut(self) -> None:
        """Abandon the scene on screen and its speech."""
        self._ends_ms = -math.inf
        self.stage.hush()
        self.drumming.forget()

    def redraw(self, scene: Scene) -> None:
        """Change what is on screen without starting a new phase or a new clock."""
        self._scene = scene
        self.stage.draw(self._dress(scene))
        self.stage.flip()

    def ask(self, scene: Scene, confirmable: bool = True) -> Answer | None:
        self.show(scene)
        return self.listen(confirmable)

    def choose(self, scene: Scene) -> str:
        """The button pressed on a screen that is not measured and has no deadline."""
        self.prepare([scene])
        answer = self.ask(scene, confirmable=False)
        assert answer is not None
        return answer.target

    def listen(self, confirmable: bool = True, within_ms: float = math.inf) -> Answer | None:
        """The next answer to the scene on screen, or None at its deadline. No accommodation extends `within_ms`."""
        scene = self._scene
        assert scene is not None
        aids = self.settings.accommodations
        limit = math.inf if scene.duration_ms is None or aids.adult_entry else scene.duration_ms * aids.deadline_factor
        choices = [target for target in scene.targets if target.name]
        selected: Target | None = None
        selected_by: Press | None = None
        while press := self._next_press(self._phase.onset_ms + min(limit, within_ms)):
            if press.at_ms - self._last_taken_ms < aids.repeat_filter_ms and press.key not in ARROWS:
                continue
            if scene.any_press:
                return self._answer(ANY, None, press)
            hit = target_at(scene.targets, press.key, press.x, press.y)
            confirmed = selected if target_at([overlay.CONFIRM], press.key, press.x, press.y) else None
            if self._by_accident(press, confirmed or hit):
                continue
            if confirmed:
                self._last_taken_ms, self._echo = press.at_ms, Echo(press)
                return self._answer(confirmed.name, confirmed.seat, selected_by or press)
            if hit and not (aids.confirm and confirmable):
                self._echo = Echo(press)
                return self._answer(hit.name, hit.seat, press)
            if hit:
                selected, selected_by, self._last_taken_ms = hit, press, press.at_ms
            elif press.key in ARROWS and choices:
                place = choices.index(selected) + ARROWS[press.key] if selected else 0
                selected, selected_by = choices[place % len(choices)], None
            else:
                continue
            self.redraw(self._selecting(scene, selected))
        return None

    def _by_accident(self, press: Press, target: Target | None) -> bool:
        if self._echo and self._echo.absorbs(press):
            return True
        return target is not None and target.guarded and not self.drumming.meant(target)

    def _answer(self, target: str, seat: int | None, press: Press) -> Answer:
        self._last_taken_ms = max(self._last_taken_ms, press.at_ms)
        if self.settings.accommodations.adult_entry:
            return Answer(target, seat, None, "adult")
        pointer = Input.TOUCH if press.touch or self.settings.input is Input.TOUCH else Input.MOUSE
        return Answer(target, seat, press.at_ms - self._phase.onset_ms, Input.KEYBOARD if press.key else pointer)

    def _next_press(self, until_ms: float) -> Press | None:
        """The next press that began during this phase and before that time. Raises for a request to break in."""
        while True:
            if not self._queue:
                self._queue.extend(self.stage.wait(until_ms))
            if not self._queue or self._queue[0].at_ms > until_ms:
                return None
            press, previous = self._queue.popleft(), self._last_press
            self._last_press = press
            early = press.at_ms < self._phase.onset_ms
            hit = None if early else target_at(self._pressable(), press.key, press.x, press.y)
            logged = replace(press, target=hit.name, seat=hit.seat) if hit else press
            phase = self._phase_before if early else self._phase
            phase.presses.append(logged)
            on_hand = self._hand and not hit and target_at([self._hand], press.key, press.x, press.y)
            request = Request.CHILD_STOP if on_hand else adult_request(press, previous)
            if isinstance(request, Lapse) and self._phase.name == PAUSE:
                continue
            if request:
                raise Interruption(request, press.at_ms)
            self.drumming.hear(press)
            if not early:
                return press

    def _pressable(self) -> tuple[Target, ...]:
        if self._scene is None:
            return ()
        return (self._scene.pastime,) if self._scene.pastime else self._scene.targets

    def _sounds(self, scene: Scene) -> list[tuple[float, Clip]]:
        """Only those that end within their own scene."""
        if not (self.sounds and self.voiced):
            return []
        cues = [(cue.at_ms, self.language.sounds[cue.sound]) for cue in scene.cues]
        return [(at, clip) for at, clip in cues if at + clip.duration_ms + SOUND_LAG_MS <= (scene.duration_ms or 0)]

    def _clip(self, line: str | None) -> Clip | None:
        return self.language.clips.get(line) if self.voiced and line else None

    def _selecting(self, scene: Scene, target: Target) -> Scene:
        return replace(scene, overlay=(*scene.overlay, *overlay.selection(target)))

    def _dress(self, scene: Scene) -> Scene:
        items: tuple[Item, ...] = scene.overlay
        if scene.line and not self._clip(scene.line):
            items += overlay.caption(self.language.speech[scene.line])
        elif self.overlay.progress is not None:
            items += overlay.progress_path(round(self.overlay.progress * overlay.STONES), self.overlay.walker)
        if hand := self.overlay.hand:
            items += (Sprite("button_stop", hand.x, hand.y, hand.size),)
        if self.settings.input is Input.KEYBOARD:
            items += overlay.key_labels(scene.targets)
        patch = bool(scene.patch) if self._patch else None
        return replace(scene, overlay=items, style=self.style, patch=patch, backdrop=self.backdrop)
