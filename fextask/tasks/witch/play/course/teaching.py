"""What a player must be told for a block, and what they have been told already."""

from collections.abc import Iterable

from fextask.tasks.witch.play.course.steps import Lesson, Steps
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.rules.moves import Direction, Figure, Look


def topics_of(block: Block) -> tuple[str, ...]:
    """The rules that a player must know for a block, in the order in which they are taught."""
    if block.task == "tap":
        return ("tap",)
    if block.task == "search":
        return (block.called[0].search.value,)
    topics = []
    for figure in block.called:
        topics.append(figure.value)
        topics += [f"{figure}_{die}" for die in ("green", "blue") if getattr(block.dice, die) != "out"]
        if block.searches:
            topics.append(figure.search.value)
    if len(block.figures) == len(Figure):
        topics.append("orange")
    if block.aided:
        topics.append("stones")
    if block.poses:
        topics.append(str(block.activity))
    elif block.response != "any":
        topics.append("tiles" if block.response == "ingredient" else "cauldron")
    if block.cover:
        topics.append("cover")
    if block.distracts:
        topics.append("firefly")
    return tuple(topics)


def turns_in(block: Block, figure: Figure) -> tuple[bool, ...]:
    """Whether the green die can point the way that this figure faces (False), and against it (True)."""
    if block.dice.green in tuple(Direction) and block.facing == "home":
        return (block.dice.green != figure.home_facing,)
    return (False, True)


def looks_in(block: Block) -> tuple[Look, ...]:
    return tuple(look for look in Look if block.dice.blue in ("rolled", look))


def _cases(topic: str, block: Block) -> set[tuple[str, object]]:
    """What a topic covers in this block. A later block may use a face of the die that this one leaves out."""
    name, _, die = topic.partition("_")
    cases: Iterable[object] = ["all"]
    if die:
        cases = turns_in(block, Figure(name)) if die == "green" else looks_in(block)
    elif name in tuple(Figure) and block.dice.blue == "out":
        cases = ["all", "without the blue die"]
    elif name == "orange":
        cases = block.called
    return {(topic, case) for case in cases}


class Teacher:
    def __init__(self, known: Iterable[str]) -> None:
        self.known = set(known)  # from earlier sessions too
        self.recap: Lesson | None = None  # what "repeat the instruction" shows
        self._heard: set[tuple[str, object]] = set()  # in this session

    def teach(self, block: Block) -> Steps[None]:
        """Teach what is new to the child, and recall what an earlier session taught."""
        self.recap = Lesson(topics_of(block), block, reminder=True)
        new = [topic for topic in self.recap.topics if not _cases(topic, block) <= self._heard]
        self._heard.update(*(_cases(topic, block) for topic in new))
        recalled = tuple(topic for topic in new if topic in self.known or block.teach == "reminder")
        taught = tuple(topic for topic in new if topic not in recalled)
        for topics, reminder in ((recalled, True), (taught, False)):
            if topics and block.teach != "none":
                yield Lesson(topics, block, reminder)
                self.known.update(topics)

    def is_new(self, block: Block) -> bool:
        """Whether the child has yet to be shown this block's own way of answering."""
        return block.poses and block.activity not in self.known

    def start_afresh(self) -> None:
        self._heard.clear()
