"""The untrained tasks, which every report shows together and apart from the trained game."""

from collections.abc import Iterator

from fextask.document.history import History, by_protocol
from fextask.document.parts import Bullets, Chapter, Paragraph, Part
from fextask.document.phrases import Phrases, phrases
from fextask.document.score_table import first_and_latest
from fextask.document.verdicts import change_sentences, device_caveats
from fextask.results.measures import MEASURES
from fextask.stats.change import Comparison, Verdict
from fextask.tasks.catalogue import TASKS
from fextask.wording import counted

HEADING = "Untrained tasks"
_VERDICTS = {
    Verdict.RISE: "better, by more than the usual ups and downs.",
    Verdict.FALL: "worse, by more than the usual ups and downs.",
    Verdict.UNCLEAR: "cannot tell whether it has changed.",
    None: "too early to tell. It takes a finished session both before and after.",
}
_CAUTION = (
    "Training does not rehearse these tasks. A second try or growing up can still raise a score, so only a controlled "
    "study can show that training carries over."
)


def _played(history: History) -> list[str]:
    return [game for game, task in TASKS.items() if task.untrained and history.sessions_of(game)]


def _verdict(history: History, game: str) -> Verdict | None:
    series = next(iter(history.series_of(game)), None)
    return series.change.verdict if series and series.change.comparison is not Comparison.NONE else None


def _doubtful(history: History, game: str) -> bool:
    deciding = [each for series in history.series_of(game)[:1] for each in series.deciding]
    return any(each.hindered or each.warnings for each in deciding)


def first_page(history: History) -> list[Chapter]:
    said = []
    for game in _played(history):
        verdict = _verdict(history, game)
        care = " Not every session went as usual." if verdict and _doubtful(history, game) else ""
        said.append(f"{phrases()(f'untrained.{game}')}: {_VERDICTS[verdict]}{care}")
    return [Chapter(HEADING, [Bullets(said)])] if said else []


def for_clinician(history: History) -> list[Chapter]:
    parts = [part for game in _played(history) for part in _details(history, game)]
    unvalidated = "They follow published paradigms, but these versions have not been validated."
    return [Chapter(f"{HEADING} in detail", [Paragraph(f"{_CAUTION} {unvalidated}"), *parts])] if parts else []


def _details(history: History, game: str) -> Iterator[Part]:
    task = TASKS[game]
    assert task.untrained
    for sessions in by_protocol(history.sessions_of(game)):
        yield Paragraph(f"{sessions[0].protocol_version}: {counted(len(sessions), 'session')}", "subheading")
        for series in history.series_of(game):
            if series.latest.protocol_hash == sessions[0].protocol_hash:
                verdict, *caveats = change_sentences(MEASURES[task.scoring.headline].label, series.change, False)
                caveats += device_caveats(series.deciding)
                yield Paragraph(verdict, "finding")
                if caveats:
                    yield Paragraph(" ".join(caveats))
        yield from first_and_latest(sessions, [MEASURES[name] for name in task.untrained.reported])


def for_parents(history: History, say: Phrases) -> list[Part]:
    verdicts = {game: _verdict(history, game) for game in _played(history)}
    said = [say(f"untrained.{found or 'early'}", game=say(f"untrained.{game}")) for game, found in verdicts.items()]
    if Verdict.RISE in verdicts.values():
        said.append(say("untrained.second_try"))
    if any(found and _doubtful(history, game) for game, found in verdicts.items()):
        said.append(say("limits.unusual"))
    return [Paragraph(" ".join([say("untrained.about"), *said]))] if said else []
