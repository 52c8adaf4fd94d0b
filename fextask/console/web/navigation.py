"""The console's menus, and which of their links is the current one."""

from dataclasses import dataclass

from flask import request

from fextask.console.web.guard import may_see


@dataclass(frozen=True)
class MenuLink:
    words: str
    endpoint: str
    also_for: tuple[str, ...] = ()  # other blueprints whose pages come under this link

    @property
    def is_current(self) -> bool:
        own_blueprint = self.endpoint.partition(".")[0]
        return request.blueprint == own_blueprint or request.blueprint in self.also_for


_MENUS = {
    "console": [
        MenuLink("Caseload", "caseload.index", also_for=("class_consent", "class_reports")),
        MenuLink("Courses", "courses.index"),
        MenuLink("Tablets", "tablets.index", also_for=("cards", "collecting")),
        MenuLink("Study", "due.index", also_for=("study_progress", "laptops", "assessor")),
        MenuLink("Table games", "board_games.index"),
        MenuLink("Protocols", "protocols.index"),
        MenuLink("Voice", "languages.index", also_for=("recording",)),
        MenuLink("Check this computer", "rig.index"),
        MenuLink("Data and ethics", "data.index", also_for=("ethics", "taking_over", "norms")),
    ],
    "child": [
        MenuLink("Overview", "child.overview"),
        MenuLink("Consent", "consent.index"),
        MenuLink("Course", "course.index"),
        MenuLink("Notes, phases and outcomes", "notes.index", also_for=("outcomes",)),
        MenuLink("Goals", "goals.index"),
        MenuLink("End of term", "term.index"),
        MenuLink("Level and probe", "levels.index"),
        MenuLink("Accommodations", "accommodations.index"),
        MenuLink("Details", "details.edit", also_for=("covariates",)),
        MenuLink("Export or erase", "erasure.erase", also_for=("handover",)),
    ],
    "study": [
        MenuLink("Due today", "due.index"),
        MenuLink("Progress", "study_progress.index"),
        MenuLink("Other laptops", "laptops.index"),
        MenuLink("Assessor's mode", "assessor.index"),
    ],
}


def menu(name: str) -> list[MenuLink]:
    """Without the pages that are hidden in assessor's mode."""
    return [link for link in _MENUS[name] if may_see(link.endpoint)]
