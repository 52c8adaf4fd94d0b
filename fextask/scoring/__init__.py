"""Tables in, tables out. What `__all__` names is public; docs/analysis.md describes it."""

from fextask.stats.agreement import icc, split_half
from fextask.stats.centiles import fit_norms
from fextask.stats.single_case import crawford_howell, nap, reliable_change, tau_u
from fextask.stats.trial_scores import dprime, post_error_slowing, rt_cost, speed_accuracy
from fextask.stats.trimming import trim
from fextask.tasks.witch.scores.ability import Calibration
from fextask.tasks.witch.scores.calibration import fit_calibration
from fextask.tasks.witch.scores.reliability import reliability
from fextask.tasks.witch.scores.sessions import score_sessions

__all__ = [
    "Calibration",
    "crawford_howell",
    "dprime",
    "fit_calibration",
    "fit_norms",
    "icc",
    "nap",
    "post_error_slowing",
    "reliability",
    "reliable_change",
    "rt_cost",
    "score_sessions",
    "speed_accuracy",
    "split_half",
    "tau_u",
    "trim",
]
