"""Tables in, tables out. What `__all__` names is public; docs/reference/analysis.md describes it."""

from fextask.results.measures import rests_on_times
from fextask.scoring.any_task import score_trials
from fextask.stats.agreement import icc, split_half
from fextask.stats.centiles import fit_norms
from fextask.stats.single_case import crawford_howell, nap, reliable_change, tau_u
from fextask.stats.trial_scores import dprime, post_error_slowing, rt_cost, speed_accuracy
from fextask.stats.trimming import trim
from fextask.studies.effects.effect import arm_effect
from fextask.studies.effects.power import power
from fextask.studies.effects.table import allocated_children, study_children
from fextask.studies.effects.values import outcome_values, protocol_with, require_comparable, session_series
from fextask.tasks.witch.data.scores.ability import Calibration
from fextask.tasks.witch.data.scores.calibration import fit_calibration, predicted_errors
from fextask.tasks.witch.data.scores.reliability import reliability
from fextask.tasks.witch.data.scores.sessions import score_sessions

__all__ = [
    "Calibration",
    "allocated_children",
    "arm_effect",
    "crawford_howell",
    "dprime",
    "fit_calibration",
    "fit_norms",
    "icc",
    "nap",
    "outcome_values",
    "post_error_slowing",
    "power",
    "predicted_errors",
    "protocol_with",
    "reliability",
    "reliable_change",
    "require_comparable",
    "rests_on_times",
    "rt_cost",
    "score_sessions",
    "score_trials",
    "session_series",
    "speed_accuracy",
    "split_half",
    "study_children",
    "tau_u",
    "trim",
]
