"""A course for whoever chooses or changes it: what it costs in minutes, and what it can judge."""

from fextask.children.courses.design import comparisons
from fextask.children.courses.files import LoadedCourse, named_protocol
from fextask.document.names import protocol_name
from fextask.document.parts import Chapter, Paragraph, Part, TextTable
from fextask.sessions.courses import in_turn
from fextask.sessions.simulated.length import likely_minutes
from fextask.wording import counted, duration

LONG_VISIT_MINUTES = 25


def course_chapters(loaded: LoadedCourse) -> list[Chapter]:
    return [Chapter("Visits", _visits(loaded)), Chapter("What it can judge", _judged(loaded))]


def _visits(loaded: LoadedCourse) -> list[Part]:
    course, rows, total, given, too_long = loaded.course, [], 0.0, 0, False
    for section in course.sections:
        minutes = sum(likely_minutes(loaded.protocols[name]) for name in section.protocols)
        numbers = f"{given + 1} to {given + section.repeat}" if section.repeat > 1 else str(given + 1)
        rows.append([numbers, section.name, section.phase or "", in_turn(section.protocols), str(round(minutes))])
        given += section.repeat
        total += minutes * section.repeat
        too_long = too_long or minutes > LONG_VISIT_MINUTES
    said = [f"{counted(given, 'visit')}, and about {duration(round(total / 5) * 5)} of play with you."]
    if practice := course.practice:
        each = round(likely_minutes(named_protocol(practice.protocol)))
        said.append(
            f"Once the baseline is over, the child also plays {protocol_name(practice.protocol)} on a tablet, "
            f"for about {counted(each, 'minute')} on {counted(practice.days_a_week, 'day')} a week."
        )
    said.append("The minutes are those of a simulated child who seldom slips, and leave out fetching and settling.")
    parts: list[Part] = [
        TextTable(["Visit", "Name", "Phase", "Games", "Minutes"], rows, numbers=(4,)),
        Paragraph(" ".join(said)),
    ]
    if too_long:
        parts.append(Paragraph(f"A visit is likely to take more than {LONG_VISIT_MINUTES} minutes.", "finding"))
    return parts


def _judged(loaded: LoadedCourse) -> list[Part]:
    rows = [
        [protocol_name(each.protocol), str(each.before), str(each.after), each.remark] for each in comparisons(loaded)
    ]
    if not rows:
        return [Paragraph("Nothing, since it has no assessment or probe.", "finding")]
    return [TextTable(["Assessment", "Sessions before", "Sessions after", "Remark"], rows, numbers=(1, 2))]
