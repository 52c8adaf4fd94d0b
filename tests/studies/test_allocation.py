"""Drawing arms for children and for clusters."""

import hashlib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fextask.studies.allocation import drawing
from fextask.studies.allocation.drawing import Candidate, Unit, draw_arms, draw_cluster_arms
from fextask.studies.plan.model import Plan


def plan_with(arms):
    visit = {"name": "pre", "day": 0, "protocols": ["witch-assess"]}
    return Plan(name="x", sites=["a", "b", "c"], arms=list(arms), age_bands_months=[72, 84], visit=[visit])


def lot(text):
    return hashlib.sha256(text.encode()).hexdigest()


def in_one_stratum(earlier, waiting):
    return [Candidate(f"C{n}", "a", 70, arm) for n, arm in enumerate([*earlier, *[None] * waiting])]


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(60, 100)), max_size=60),
    st.integers(0, 60),
    st.integers(2, 4),
    st.integers(0, 10**9),
)
def test_a_batch_is_balanced_in_every_stratum_even_when_it_comes_later(people, early, count, seed):
    plan, children = plan_with("wxyz"[:count]), [Candidate(str(n), *each, None) for n, each in enumerate(people)]
    first = draw_arms(plan, children[:early], seed)
    assert draw_arms(plan, children[:early][::-1], seed) == first
    second = draw_arms(
        plan, [Candidate(each.code, each.site, each.age_months, first.get(each.code)) for each in children], seed
    )
    assert not first.keys() & second.keys()
    strata = {each.code: (each.site, (each.age_months >= 72) + (each.age_months >= 84)) for each in children}
    sizes = Counter((strata[code], arm) for code, arm in (first | second).items())
    assert sizes.total() == len(children)
    later = Counter(strata[code] for code in second)
    for stratum in strata.values():
        assert max(each := [sizes[stratum, arm] for arm in plan.arms]) - min(each) <= 1 + (later[stratum] == 1)
    if count == 2:
        assert abs(2 * list(first.values()).count("w") - len(first)) <= 1


def test_a_batch_follows_the_manuals_recipe():
    children = in_one_stratum("", 5)
    order = sorted((each.code for each in children), key=lambda code: lot(f"7/{code}"))
    expected = []
    for code in order[::2]:
        expected += sorted("tc", key=lambda arm: lot(f"7/{code}/{arm}"))
    assert draw_arms(plan_with("tc"), children, 7) == dict(zip(order, expected, strict=False))


@pytest.mark.parametrize(("earlier", "t", "c"), [("tc", 18, 18), ("t", 9, 18), ("cc", 18, 3), ("ttttt", 2, 18)])
def test_a_child_who_comes_alone_follows_the_manuals_lottery(earlier, t, c):
    code = f"C{len(earlier)}"
    for seed in range(40):
        expected = "t" if int(lot(f"{seed}/{code}"), 16) % (t + c) < t else "c"
        assert draw_arms(plan_with("tc"), in_one_stratum(earlier, 1), seed) == {code: expected}


@pytest.mark.parametrize("earlier", ["", "t", "tt", "tct", "tttttt"])
@pytest.mark.parametrize("waiting", [1, 2, 3])
def test_no_childs_arm_follows_from_the_earlier_arms(earlier, waiting):
    children = [*in_one_stratum(earlier, waiting), Candidate("alone", "a", 90, None)]
    seen = {pair for seed in range(60) for pair in draw_arms(plan_with("tc"), children, seed).items()}
    assert len(seen) == 2 * (waiting + 1)


def test_clusters_are_balanced_in_number_within_site_and_in_size():
    sizes = {"a": (30, 28, 12, 10), "b": (20, 21, 5, 6)}
    clusters = [Unit(f"{site}/{size}", site, 0, None, size) for site in sizes for size in sizes[site]]
    drawn = draw_cluster_arms("tc", clusters, 3)
    assert drawn == draw_cluster_arms("tc", clusters[::-1], 3)
    assert drawn["a/30"] == drawn["a/10"] != drawn["a/28"] == drawn["a/12"]
    assert drawn["b/20"] == drawn["b/6"] != drawn["b/21"] == drawn["b/5"]


@pytest.mark.parametrize("sizes", [(30,), (30, 10), (30, 10, 10)])
def test_no_clusters_arm_follows_from_the_earlier_arms_and_the_sizes(sizes, monkeypatch):
    monkeypatch.setattr(drawing, "CANDIDATE_DRAWS", 40)
    clusters = [Unit("x", "a", 0, "t", 30), Unit("y", "a", 0, "t", 30), Unit("z", "a", 0, "c", 10)]
    clusters += [Unit(str(n), "a", 0, None, size) for n, size in enumerate(sizes)]
    seen = {pair for seed in range(30) for pair in draw_cluster_arms("tc", clusters, seed).items()}
    assert len(seen) == 2 * len(sizes)
