"""The measures and flags of Clumsy Witch. The codebook and the manual are generated from here."""

from fextask.stats.measures import Measure, for_groups


def _costs(name: str, label: str, contrast: str) -> list[Measure]:
    return [
        Measure(f"{name}_cost_ms", f"{label}, time", "ms", f"Median move RT of right moves: {contrast}."),
        Measure(f"{name}_cost_accuracy", f"{label}, accuracy", "points", f"Share of right moves: {contrast}."),
    ]


_OVERALL = [
    Measure(
        "ability",
        "Ability",
        "number",
        "The posterior mean of an item-response model of the cauldron choice, in logits. Empty in adaptive training.",
    ),
    Measure("level_reached", "Level reached", "level", "The highest rung whose practice was passed; 0 for none."),
    Measure(
        "accuracy", "Accuracy", "share", "Share of scored moves on which every step was right. A time-out is wrong."
    ),
    Measure("training_level", "Training level", "level", "The median level in an adaptive session."),
    Measure(
        "fatigue_accuracy",
        "Fatigue",
        "points",
        "Share of right moves: the closing easy trials minus the first rung.",
        groups_only=True,
    ),
]
_MEMORY = [
    *(
        Measure(f"accuracy_dice_{n}", f"Right with {dice}", "share", f"Share of right moves with {dice} covered.")
        for n, dice in enumerate(("one die", "two dice", "three dice", "four dice"), 1)
    ),
    Measure("accuracy_short_delay", "Right, short delay", "share", "Share of right moves after a delay of up to 1 s."),
    Measure("accuracy_long_delay", "Right, long delay", "share", "Share of right moves after a longer delay."),
]
_REVERSING = [
    *_costs("fex", "Reversal cost of Fex", "Fex minus the witch, with the same dice"),
    *_costs("hat", "Reversal cost of the hat", "hat minus face"),
    *_costs("turn", "Reversal cost of turning", "arrow against the facing minus arrow with it"),
]
_SWITCHING = [
    *_costs("switch", "Switch cost", "switch minus repeat trials in mixed blocks"),
    *_costs("mixing", "Mixing cost", "repeat trials in mixed blocks minus single-figure blocks with the same dice"),
    Measure(
        "perseveration_rate",
        "Perseverations",
        "points",
        "Share of trials on which the wrong figure is moved: switch minus repeat trials, allowing for other slips. "
        "One session's value can be below 0.",
    ),
]
_SPEED = [
    Measure("median_move_rt_ms", "Median move time", "ms", "Median time to the first press, on right moves."),
    Measure("median_search_rt_ms", "Median search time", "ms", "Median time to the ingredient, on right trials."),
    Measure("tapping_rt_ms", "Tapping baseline", "ms", "Median time to tap a glowing cauldron."),
    Measure(
        "search_baseline_rt_ms", "Search baseline", "ms", "Median time to search a cauldron with no move before it."
    ),
    Measure("rt_variability", "Variability", "number", "SD over mean of the move RTs of right moves.", timed=True),
    Measure(
        "post_error_slowing_ms",
        "Post-error slowing",
        "ms",
        "Mean of the RT after an error minus the RT before it, both right.",
        groups_only=True,
    ),
    Measure(
        "inverse_efficiency_ms", "Inverse efficiency", "ms", "Mean right RT over the share of answered moves right."
    ),
    Measure(
        "rate_correct_score",
        "Rate-correct score",
        "number",
        "Right moves per second spent on answered moves, untrimmed.",
        timed=True,
    ),
    Measure(
        "lisas_ms", "LISAS", "ms", "Mean right RT + error rate x SD of right RTs / SD of errors; both SDs use n - 1."
    ),
]
_ERRORS = [
    Measure(f"slip_{name}", label, "share", f"The rate per opportunity of {slip}.")
    for name, label, slip in [
        ("wrong_figure", "Wrong figure", "moving the figure that was not called"),
        ("other_rules", "The other figure's rules", "moving the right figure by the other's rules"),
        ("direction", "Wrong direction", "travelling the wrong way"),
        ("side", "Wrong side", "taking the cauldron on the wrong side"),
        ("count", "Miscounted", "counting one square too many or too few"),
        ("search_rule", "Wrong search", "taking the twin for the missing ingredient, or the reverse"),
        ("last_dice", "The last trial's dice", "using the dice of the trial before"),
        ("guess", "Guessed", "an answer unrelated to the dice"),
    ]
]

_TIMING = [
    Measure(
        "timing_slipped",
        "Trials that slipped",
        "share",
        "Trials whose dice or delay was a frame out; 17 ms with no vertical sync.",
        of_machine=True,
    ),
    Measure(
        "timing_worst_slip_ms",
        "Worst slip",
        "fine ms",
        "The furthest that the dice or the delay was from its plan.",
        of_machine=True,
    ),
]
GROUPS = {
    "Overall": _OVERALL,
    "Memory load": for_groups(*_MEMORY),
    "Reversal costs": for_groups(*_REVERSING),
    "Switching costs": for_groups(*_SWITCHING),
    "Speed": _SPEED,
    "Error profile": _ERRORS,
    "Timing": _TIMING,
}
MEASURES = {measure.name: measure for group in GROUPS.values() for measure in group}
GROUPS_ONLY = [name for name, each in MEASURES.items() if each.groups_only]
# Those that rest on response times, and so name their trimming rule.
TIMED = [name for name, each in MEASURES.items() if each.rests_on_times and not each.of_machine]

REASONS = {
    "ladder_too_short": "An assessment ladder has too few trials for one child's RT cost. Use witch-switch, on groups.",
    "no_answers": "The child answered none of the moves.",
    "no_cauldron_choice": "Only ingredients were chosen, and ability rests on the cauldron.",
    "adaptive": "The trials adapted to the child in ways that ability cannot allow for. Use training_level.",
    "figure_unclear": "So many moves went wrong that the answers do not show which figure was moved.",
    "counted_as_direction": "Without a search, these trials cannot tell this slip from a wrong direction.",
}
FLAGS = {
    "floor": "The first practice was failed, so ability rests on that practice and marks the floor of the scale.",
    "few_trials": "There are fewer than 10 scored moves.",
    "at_chance": "Guessing, at 1 in 10, would do as well more than 5% of the time.",
    "too_fast": "More than 10% of moves were answered within 500 ms.",
    "timed_out": "More than 25% of moves timed out, or none was answered.",
    "disengaged": "For a long stretch the child seems to have guessed or stopped answering. It decides no verdict.",
    "rule_not_learned": "The child kept missing one rule, in its practice or throughout, as if it were not known.",
    "stuck_on_one_answer": "Half of 10 or more moves got the same answer.",
    "badly_timed": "The timing of more than 5% of trials slipped.",
    "mixed_input": "Answers came in more than one way. RTs use only the commonest.",
    "trained_task": "The child has trained on this game, so scores show performance on the trained task.",
}
