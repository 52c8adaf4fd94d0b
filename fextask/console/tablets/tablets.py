"""The page Tablets: make tickets, and set the player's address."""

import sys
from collections import defaultdict
from collections.abc import Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import IntegerField, SelectField, SelectMultipleField, StringField

from fextask.children.classes import same_class
from fextask.children.consent import missing_scopes
from fextask.console.classes.chosen import MOST_NAMED
from fextask.console.sessions.offered import is_offered, protocol_label
from fextask.console.state import database, require_own_database
from fextask.console.tablets.collecting import CollectForm
from fextask.console.web import forms
from fextask.play.records import Scope
from fextask.sessions.tickets.address import player_address, set_player_address
from fextask.sessions.tickets.issuing import IssuedTicket, TicketRequest, current_tickets, issue_tickets
from fextask.store.people.children import Child, class_names, search_children
from fextask.store.people.enrolments import study_names
from fextask.tasks.protocols import usable_protocols
from fextask.wording import counted, listed_up_to

pages = Blueprint("tablets", __name__, url_prefix="/tablets")
_USUAL = TicketRequest()


class TicketsForm(forms.Form):
    children = SelectMultipleField("Children", validate_choice=False)
    protocols = SelectMultipleField("What they play", default=list(_USUAL.protocols))
    days_a_week = IntegerField("Days a week", default=_USUAL.days_a_week)
    weeks = IntegerField("Weeks", default=_USUAL.weeks)
    study = SelectField(
        "Or a study's visits",
        default="",
        description="The study's plan then decides what is played and when, in place of the choices above.",
    )
    pin = StringField("Adult's PIN", description="Four digits. Leave it empty for a random one.")


class AddressForm(forms.Form):
    address = StringField("The player's address")


@pages.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    db = database()
    class_name = request.args.get("class_name") or None
    children = search_children(db, "", archived=False, skip=0, count=sys.maxsize, class_name=class_name)
    form = TicketsForm("tickets", children=request.args.getlist("child"))
    form.protocols.choices = _protocols_for_one()
    form.study.choices = {"": "No study"} | forms.choices(study_names(db).values())
    ticked = [child for child in children if child.uuid in (form.children.data or [])]
    if form.sent and "again" in request.form:
        if current_tickets(db, ticked):
            return _to_the_cards(ticked)
        form.refuse("children", "Tick at least one child who has a ticket.")
    elif form.accepted() and _issue(form, ticked):
        return _to_the_cards(ticked)

    address = AddressForm("address", address=player_address(db))
    if address.accepted():
        with address.refusals(beside="address"):
            require_own_database()
            is_set = set_player_address(db, address.address.data or "")
            flash(
                "The address is saved. Cards that you download from now on carry it."
                if is_set
                else "No address is set."
            )
            return redirect(url_for(".index", child=request.args.getlist("child"), class_name=class_name))

    return render_template(
        "tablets/tablets.html",
        form=form,
        address=address,
        has_address=bool(player_address(db)),
        collect=CollectForm("collect"),
        children=children,
        class_name=class_name,
        classes={name: same_class(name, class_name) for name in class_names(db)},
        lacks_consent=[child.uuid for child in children if missing_scopes(db, child, [Scope.TASKS, Scope.TABLET])],
        tickets={each.child.uuid: each.ticket for each in current_tickets(db, children)},
    )


def _protocols_for_one() -> dict[str, str]:
    """The usual one comes first."""
    offered = {name: each for name, each in usable_protocols().items() if each.players == 1 and is_offered(name, each)}
    names = sorted(offered, key=lambda name: name not in _USUAL.protocols)
    return {name: protocol_label(name, offered[name]) for name in names}


def _issue(form: TicketsForm, children: Sequence[Child]) -> bool:
    """Returns whether it worked. A refusal that names no field, such as for lack of consent, is about a child."""
    wanted = TicketRequest(
        protocols=form.protocols.data or [],
        days_a_week=form.days_a_week.data or 0,
        weeks=form.weeks.data or 0,
        study=bool(form.study.data),
        study_name=form.study.data or None,
        pin=(form.pin.data or "").strip() or None,
    )
    with form.refusals(beside="children"), form.refusals():
        require_own_database()
        issued = issue_tickets(database(), children, wanted)
        flash(f"Made {counted(len(issued), 'ticket')}.")
        tell_remarks(issued)
    return not form.errors


def tell_remarks(issued: Sequence[IssuedTicket]) -> None:
    """Each once, with the children whom it concerns unless that is all of them."""
    concerned = defaultdict(list)
    for each in issued:
        for remark in each.remarks:
            concerned[remark].append(each.child.code)
    for remark, codes in concerned.items():
        flash(remark if len(codes) == len(issued) else f"{listed_up_to(MOST_NAMED, codes)}: {remark}", "warning")


def _to_the_cards(children: Sequence[Child]) -> ResponseReturnValue:
    return redirect(url_for("cards.index", child=[child.uuid for child in children]))
