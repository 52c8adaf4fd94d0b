"""What follows an answer: nothing, a potion, the move acted out, or the rule that was missed."""

from dataclasses import replace

from fextask.play.records import Outcome
from fextask.play.scene import Cue, Picture, Scene
from fextask.tasks.witch.play.records import WitchResponse
from fextask.tasks.witch.play.rules.puzzle import Puzzle
from fextask.tasks.witch.play.rules.slips import Slip, likeliest_slip
from fextask.tasks.witch.play.screens.animations import ActedMove, PotionWon
from fextask.tasks.witch.play.screens.pictures import SearchPicture
from fextask.tasks.witch.play.screens.trial import TrialRun

EXPLAIN_LEAD_MS = 1200


def feedback_scenes(run: TrialRun, potions: int, for_trying: bool) -> list[Scene]:
    """With `for_trying`, a wrong answer earns a potion too."""
    block, puzzle = run.trial.block, run.trial.puzzle
    if block.feedback == "none" or block.asked == "any":
        return []
    response = max(run.responses.values(), key=lambda each: bool(each.correct))
    explain = block.feedback == "explain" and not response.correct
    placed = block.activity == "place"  # the child wants to see the figure walk
    acted = block.feedback == "move" or explain or (block.feedback == "explain" and (run.trial.practice or placed))
    line, die = missed_rule(puzzle, response) if explain else (None, None)
    searched_wrongly = response.chosen_cauldron == puzzle.cauldron and not response.correct
    scenes = []
    backdrop: Picture = run.empty
    if block.activity == "check":
        backdrop = replace(run.empty, flag=puzzle.flag, glowing=puzzle.cauldron)

    if acted and puzzle.move and not (explain and searched_wrongly):
        on_tiles = block.asked == "ingredient"
        picture = ActedMove(
            replace(run.empty, figures=puzzle.figures, roll=puzzle.roll, marked_die=die, flag=puzzle.flag),
            puzzle.move,
            block.step_ms,
            lead_ms=EXPLAIN_LEAD_MS if line else block.step_ms / 2,
            chosen=response.chosen_cauldron,
            answer_tile=puzzle.ingredient if on_tiles else None,
            chosen_tile=response.chosen_ingredient if on_tiles else None,
            wrong_square=None if response.correct else response.chosen_square,
        )
        linger_ms = 0 if response.correct else block.feedback_ms
        if line:
            scenes.append(replace(run.director.spoken("explain", picture, line), cues=picture.cues))
        else:
            scenes.append(Scene("act", picture, picture.motion_ms + linger_ms, cues=picture.cues))
        backdrop = replace(picture, before=replace(picture.before, roll=None))
    if acted and not response.correct and (searched_wrongly or block.task == "search"):
        solved = SearchPicture(puzzle.board[puzzle.cauldron], puzzle.figure, puzzle.search, response.chosen_ingredient)
        said = run.director.spoken("explain", solved, puzzle.search.value)
        scenes.append(said if explain else Scene("solution", solved, 2 * block.feedback_ms))
    if explain and block.task == "tap":
        scenes.append(
            run.director.spoken("explain", replace(run.empty, glowing=puzzle.cauldron, hinted=puzzle.cauldron), "tap")
        )
    earned = response.correct or (for_trying and response.outcome is Outcome.ANSWERED)
    if earned and block.feedback_ms:
        winner = response.seat if run.empty.players else None
        won = PotionWon(backdrop, potions, block.feedback_ms, run.empty.dice_y, winner, bool(response.correct))
        scenes.append(Scene("potion", won, block.feedback_ms, cues=(Cue("potion"),)))
    return scenes


def missed_rule(puzzle: Puzzle, response: WitchResponse) -> tuple[str, str | None]:
    """The line that states the rule which a wrong answer seems to have missed, and the die that it is about."""
    roll, figure = puzzle.roll, puzzle.figure
    if response.outcome is not Outcome.ANSWERED or roll is None or puzzle.move is None or puzzle.flag is not None:
        return "watch", None
    slip = likeliest_slip(puzzle, response.chosen_cauldron, response.chosen_ingredient)
    if slip is Slip.SEARCH_RULE:
        return puzzle.search.value, None
    if slip is Slip.WRONG_FIGURE:
        return figure.sign.value, "orange"
    if slip in (Slip.DIRECTION, Slip.OTHER_RULES):
        if roll.arrow is None:
            return figure.value, None
        return f"{figure}_{'green' if roll.arrow is puzzle.move.start.facing else 'turn'}", "green"
    if slip is Slip.SIDE:
        return f"{figure}_{roll.look}", "blue"
    return ("count", "purple") if slip is Slip.COUNT else ("watch", None)
