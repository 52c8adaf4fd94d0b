"""The flags that say when a Clumsy Witch session's scores need care. `measures.FLAGS` defines each in words."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from fextask.stats.grouped import Groups, Mask
from fextask.tasks.witch.data.scores.ability import GUESS
from fextask.tasks.witch.data.scores.process.choices import Choices
from fextask.tasks.witch.data.scores.process.learning import rule_not_learned
from fextask.tasks.witch.data.scores.process.readings import read_sessions
from fextask.tasks.witch.data.scores.timing import mistimed_share
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import RING

ENOUGH_MOVES = 10
TOO_FAST_MS, TOO_FAST_SHARE = 500, 0.1
STUCK_SHARE, TIMED_OUT_SHARE, MISTIMED_SHARE = 0.5, 0.25, 0.05


def witch_flags(trials: Trials) -> Iterator[tuple[str, Mask]]:
    groups, moves = trials.groups, trials.moves
    n = groups.count(moves)
    yield from trials.session_flags()
    yield "ended_early", trials.sessions["stop_reason"].isin(["practice_not_passed", "stop_rule"]).to_numpy()
    yield "floor", groups.any(trials.failed_practice) & ~trials.silent
    yield "few_trials", (n > 0) & (n < ENOUGH_MOVES)
    as_many_by_luck = special.bdtrc(groups.count(moves & trials.right) - 1, np.maximum(n, 1), GUESS)
    yield "at_chance", (n >= ENOUGH_MOVES) & (as_many_by_luck > 0.05) & ~trials.silent
    yield "too_fast", groups.count(moves & (trials.move_rt < TOO_FAST_MS)) > TOO_FAST_SHARE * n
    counted = moves | trials.failed_practice
    timeouts = groups.count(counted & trials.equals("outcome", "timeout"))
    yield "timed_out", (timeouts > TIMED_OUT_SHARE * groups.count(counted)) | trials.silent
    readings = read_sessions(trials, Choices.of(trials))
    yield "disengaged", readings.disengaged
    yield "rule_not_learned", rule_not_learned(trials, readings)

    choice = np.where(
        trials.given("chosen_cauldron"), trials.number("chosen_cauldron"), trials.number("chosen_ingredient")
    )
    chose = moves & np.isfinite(choice)
    by_choice = Groups(groups.of_row * RING + np.nan_to_num(choice).astype(int), groups.size * RING).count(chose)
    favourite = by_choice.reshape(-1, RING).max(axis=1)
    yield (
        "stuck_on_one_answer",
        (groups.count(chose) >= ENOUGH_MOVES) & (favourite >= STUCK_SHARE * groups.count(chose)),
    )

    yield "badly_timed", mistimed_share(trials).value > MISTIMED_SHARE
    yield "mixed_input", groups.any(trials.scored & trials.given("input") & ~trials.usual_input)
    yield "trained_task", (trials.sessions["trained"] == 1).to_numpy()
