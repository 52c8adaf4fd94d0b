"""What was typed into the console's forms and not yet saved. It is held in memory, and never written to disk."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

Draft = dict[str, list[str]]  # of one form, by field. A box that is not ticked has no values.
_ADDRESS_WITH_A_PASSWORD = re.compile(r"\s*postgres\S*://([^/@]*:|.*password=)", re.IGNORECASE)


class Page(NamedTuple):
    mode: str  # so that an assessor never sees the therapist's typing, nor the example that of the real caseload
    child: str  # their UUID, or empty if the page is not one child's
    address: str  # the path, and any query, such as which study


@dataclass
class Unsaved:
    drafts: dict[Page, dict[str, Draft]] = field(default_factory=dict)  # by page, and then by form
    # The HTML of pages that only a sent form leads to, such as an import's preview, to come back to after the lock.
    held_pages: dict[Page, str] = field(default_factory=dict)
    codes: Mapping[str, str] = field(default_factory=dict)  # of the children who were there at the last look, by UUID

    @property
    def is_empty(self) -> bool:
        return not self.held_pages and not any(self.drafts.values())

    def keep(self, page: Page, form: str, name: str, values: list[str]) -> None:
        draft = self.drafts.setdefault(page, {}).setdefault(form, {})
        if any(_ADDRESS_WITH_A_PASSWORD.match(value) for value in values):
            draft.pop(name, None)
        else:
            draft[name] = values

    def forget(self, page: Page, form: str) -> None:
        self.drafts.get(page, {}).pop(form, None)

    def forget_entry(self, uuid: str) -> None:
        """Forget what was typed on the page of one note or goal."""
        self.drafts = {page: forms for page, forms in self.drafts.items() if uuid not in page.address}

    def forget_children_who_left(self, codes: Mapping[str, str]) -> None:
        """`codes` are the IDs of the children who are there now, by UUID.

        A page that is no one child's, such as the search or a class list's preview, may name anybody. So when a child
        leaves, only the other children's own pages keep their typing, apart from a box that holds that child's ID.
        """
        left = {code for uuid, code in self.codes.items() if uuid not in codes}
        self.codes = codes

        def stays(page: Page) -> bool:
            return page.child in codes if page.child else not left

        self.held_pages = {page: html for page, html in self.held_pages.items() if stays(page)}
        self.drafts = {page: forms for page, forms in self.drafts.items() if stays(page)}
        for forms in self.drafts.values():
            for form, draft in forms.items():
                forms[form] = {
                    name: values for name, values in draft.items() if left.isdisjoint(map(str.strip, values))
                }
