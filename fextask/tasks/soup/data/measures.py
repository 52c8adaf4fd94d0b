"""The measures and flags of Witches' Soup. The codebook and the manual are generated from here."""

from fextask.stats.measures import Measure

MEASURES = [
    Measure(
        "bluff_rate",
        "Bluffs by choice",
        "share",
        "Voluntary bluffs over free turns, on which the child held the rolled colour and another.",
    ),
    Measure(
        "forced_bluff_rate", "Forced bluffs", "share", "Throws without the rolled colour in hand, over all throws."
    ),
    Measure(
        "own_cauldron_bluff_rate",
        "Bluffs into own cauldron",
        "share",
        "The bluff rate on free turns for the child's own cauldron. A check of understanding: it should be low.",
    ),
    Measure("bluff_success", "Bluffs not caught", "share", "Voluntary bluffs that nobody called."),
    Measure("bluff_time_ms", "Extra time to bluff", "ms", "Median RT on free turns: bluffs minus honest throws."),
    Measure(
        "bluff_change_after_caught",
        "Bluffing after being caught",
        "points",
        "The bluff rate when the child's latest bluff was caught, minus when it was not.",
    ),
    Measure(
        "hit_rate",
        "Bluffs called",
        "share",
        "Others' bluffs that the child called, of those that the child was asked about.",
    ),
    Measure("false_alarm_rate", "Honest throws called", "share", "Others' honest throws that the child called."),
    *(
        Measure(f"{name}{suffix}", f"{label}{where}", "number", f"{meaning}, by the log-linear rule, {among}.")
        for suffix, where, among in [
            ("", "", "over all judgements"),
            ("_at_stake", ", own cauldron", "on throws into the child's own cauldron"),
            ("_not_at_stake", ", other cauldrons", "on throws into other cauldrons"),
        ]
        for name, label, meaning in [
            ("dprime", "Sensitivity d'", "z(hit rate) - z(false-alarm rate)"),
            ("criterion", "Criterion", "-(z(hit rate) + z(false-alarm rate)) / 2, which rises with trust"),
        ]
    ),
    Measure(
        "dprime_voluntary",
        "Sensitivity d', voluntary bluffs",
        "number",
        "d' for voluntary bluffs against honest throws.",
    ),
    Measure("dprime_forced", "Sensitivity d', forced bluffs", "number", "d' for forced bluffs against honest throws."),
    Measure(
        "dprime_ideal",
        "An ideal observer's d'",
        "number",
        "d' on the same throws for an observer who knows each witch's bluff rate and tell, "
        "takes her hand for a fair draw, and calls whenever a bluff is likelier than usual.",
    ),
    Measure(
        "reputation_use",
        "Calls the bluffer more",
        "points",
        "Share called: the witch who bluffs most minus the one who bluffs least, "
        "within bands of hand size (Mantel-Haenszel).",
        groups_only=True,
    ),
    Measure(
        "tell_use",
        "Calls more after a tell",
        "points",
        "Share called: with a tell minus without, within seats and bands of hand size (Mantel-Haenszel).",
    ),
    Measure("tell_weight", "Weight of a tell", "number", "The log-odds of a call: with a tell minus without."),
    Measure(
        "reputation_weight",
        "Weight of a witch's record",
        "number",
        "The log-odds of a call: on a player who has always been seen to bluff, minus on one who never has.",
    ),
    Measure(
        "stake_weight",
        "Weight of own cauldron",
        "number",
        "The log-odds of a call: on a throw into the child's own cauldron, minus into another.",
    ),
    Measure(
        "confidence_gap",
        "Surer when right",
        "points",
        "Share answered very sure: after right judgements minus after wrong ones.",
        groups_only=True,
    ),
    Measure(
        "expects_belief",
        "Expects her to be fooled",
        "share",
        "The child's bluffs after which they said that the witch thinks it is the colour on the die.",
        groups_only=True,
    ),
    Measure(
        "prediction_accuracy",
        "Calls foreseen",
        "share",
        "Throws on which the child rightly said whether the witch would call.",
        groups_only=True,
    ),
    Measure(
        "table_sensitivity",
        "Bluffs the trusting more",
        "points",
        "The bluff rate at the most trusting table minus that at the most suspicious.",
    ),
    Measure(
        "colour_guess_accuracy",
        "Colours guessed",
        "share",
        "Others' secret colours guessed rightly. Chance is a third for a child who never picks their own.",
    ),
    Measure(
        "checks_passed", "Tutorial checks passed", "share", "Checks of understanding answered rightly at the first try."
    ),
]


REASONS = {
    "cue_hardly_varies": "The throws that the child judged differed too little in this respect to give it a weight.",
    "arranged_throws": "The witches' hands were no fair draw, which the ideal observer assumes.",
}
FLAGS = {
    "stuck_on_one_answer": "In Witches' Soup, all of 20 or more judgements were the same.",
    "tutorial_not_passed": "A check of understanding in Witches' Soup was failed three times.",
}
