"""What came of collecting one file, and that in words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fextask.store.people.children import Child
from fextask.wording import counted, listed


@dataclass
class OfChild:
    """Each number counts sessions."""

    child: Child
    new: int = 0
    longer: int = 0  # they were here, and have been played on since
    already_here: int = 0
    left_out: int = 0  # wholly or in part, because they were played after a withdrawal
    withdrawn: set[str] = field(default_factory=set)  # the scopes
    arm_changed: bool = False  # visits were played as the ticket had them, after the child was moved to another arm


@dataclass(frozen=True)
class Collected:
    name: str  # of the file
    children: Sequence[OfChild]
    unknown_tickets: int
    blind: bool = False  # in assessor's mode, where the number of a child's sessions would give their arm away

    @property
    def new(self) -> int:
        return sum(each.new for each in self.children)

    @property
    def longer(self) -> int:
        return sum(each.longer for each in self.children)

    @property
    def already_here(self) -> int:
        return sum(each.already_here for each in self.children)

    @property
    def left_out(self) -> int:
        return sum(each.left_out for each in self.children)

    def in_words(self) -> str:
        """A sentence to a line."""
        lines = [f"{self.name}: collected."] if self.blind and self.new + self.longer else self._taken_in()
        for each in self.children:
            if each.left_out:
                what = "what was" if self.blind else f"all or part of {counted(each.left_out, 'session')},"
                scopes = " and ".join(sorted(each.withdrawn))
                lines.append(
                    f'Left out for "{each.child.code}": {what} played after consent for {scopes} was withdrawn. '
                    "Unless consent has been given again, have the child removed from the tablet."
                )
            if each.arm_changed and not self.blind:
                lines.append(
                    f'The arm of "{each.child.code}" was changed after their ticket was issued, so visits of the old '
                    "arm are deviations. Issue a new ticket."
                )
        if self.unknown_tickets:
            lines.append(
                f"Left out: the results of {counted(self.unknown_tickets, 'ticket')} that this laptop does not have, "
                "such as another therapist's or an erased child's."
            )
        return "\n".join(lines)

    def _taken_in(self) -> list[str]:
        new = [f'{each.new} for "{each.child.code}"' for each in self.children if each.new]
        longer = [f'{each.longer} for "{each.child.code}"' for each in self.children if each.longer]
        news = []
        if new:
            news.append(f"{counted(self.new, 'new session')} ({listed(new)})")
        if longer:
            news.append(f"more of {counted(self.longer, 'session')} that had been stopped ({listed(longer)})")
        lines = [f"{self.name}: {', and '.join(news) or 'nothing new'}."]
        if self.already_here and not self.blind:
            lines.append(f"{counted(self.already_here, 'session was', 'sessions were')} already here.")
        return lines
