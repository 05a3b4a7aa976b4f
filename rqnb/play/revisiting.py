"""Moving about in a fight's history, and correcting it."""

from itertools import takewhile

from rqnb.model.dice import whole_number
from rqnb.model.errors import InputError
from rqnb.model.history import Cause, Moment
from rqnb.play.playing import Playing
from rqnb.play.replay import Answered, Correction, Replay, answers_back, told
from rqnb.play.text.phrases import ending


class Revisiting(Playing):
    _replay: Replay | None = None
    _correction: Correction | None = None

    @property
    def answers(self) -> list[Answered]:
        """Every answer so far, numbered from 1 for `correct` and `jump`."""
        return list(answers_back(self._moment, self.rules))[::-1]

    @property
    def branches(self) -> list[str]:
        """The lines that were left by answering differently, in the order that `switch` takes."""
        return [text for _, text in self._other_lines()]

    def undo(self) -> None:
        """Take back the last answer or change, with any automatic answers that followed it."""
        with self._change(forwards=False):
            stops = (one.parent for one in self._moment.back() if not one.cause.automatic)
            earlier = next(stops, None)
            if earlier and earlier is not self._root:
                self._moment = earlier

    def redo(self) -> None:
        """Put back what was last undone."""
        with self._change(forwards=False):
            while self._moment.children:
                self._moment = self._moment.children[-1]
                if not any(later.cause.automatic for later in self._moment.children[-1:]):
                    break

    def restart(self) -> None:
        """Go back to the first question. The dice stay the same, and redo still works."""
        with self._change(forwards=False):
            self._moment = self._first

    def jump(self, number: int) -> None:
        """Go to the question that had this answer, earlier or later. One more is the line's end."""
        wanted, end = whole_number(number), self._line_end()
        if not 1 <= wanted <= end.answered + 1:
            raise InputError(f"there is no answer {wanted}; this line has {end.answered}.")
        with self._change(forwards=False):
            self._moment = next(one for one in end.back() if one.answered < wanted)

    def switch(self, branch: int) -> None:
        """Go to the end of one of `branches`, counting from 0."""
        lines, wanted = self._other_lines(), whole_number(branch)
        if not 0 <= wanted < len(lines):
            raise InputError(f"there is no branch {wanted}; there are {len(lines)}.")
        with self._change(forwards=False):
            self._moment = lines[wanted][0]
            self._moment.make_latest()

    def correct(self, number: int, value: object) -> Correction:
        """Change an earlier answer, and play on with the later ones wherever they still apply.

        The old line stays as a branch.
        """
        wanted, end = whole_number(number), self._moment
        if not 1 <= wanted <= end.answered:
            raise InputError(f"there is no answer {wanted}; so far there are {end.answered}.")
        *later, wrong = takewhile(lambda moment: moment.answered >= wanted, end.back())
        with self._change(forwards=False):
            assert wrong.parent
            self._moment = wrong.parent
            self._replay = Replay(later[::-1], end, self.rules)
            answer = self._typed(self._asking(), value)._replace(automatic=wrong.cause.automatic)
            self._go(Cause(answer, until=self._replay.hold))
        assert self._correction
        return self._correction

    def _line_end(self) -> Moment:
        moment = self._moment
        while moment.children:
            moment = moment.children[-1]
        return moment

    def _other_lines(self) -> list[tuple[Moment, str]]:
        here, lines = self._line_end(), []
        on_line = set(here.back())
        waiting: list[tuple[Moment, Moment]] = [(self._root, self._root)]
        while waiting:
            moment, fork = waiting.pop()
            waiting += [(one, one if moment in on_line else fork) for one in moment.children]
            if not moment.children and moment is not here:
                end = moment.question.text if moment.question else ending(moment.state.winner)
                lines.append((moment, f"{told(fork, self.rules)} … {end}"))
        return lines

    def _starting(self, forwards: bool) -> None:
        super()._starting(forwards)
        # Moving about in the history gives up on any answers that a correction left waiting.
        self._replay, self._correction = self._replay if forwards else None, None

    def _following(self, until: int | None) -> Cause | None:
        """After a correction, the next step towards where the old line had got to."""
        replay, question = self._replay, self.question
        if not replay:
            return super()._following(until)
        cause = replay.cause_for(self._moment)
        replay.waiting = False
        if not cause and question and not replay.caught_up(self._moment):
            if self._held:
                cause = Cause(until=replay.hold)
            elif automatic := super()._following(replay.hold):
                cause = automatic
            elif replay.needs_user(question):
                replay.waiting = True
            else:
                cause = Cause(self._automatic_answer(question), until=replay.hold)
        if not cause:
            self._correction = replay.report()
            self._replay = replay if replay.waiting else None
        return cause or (None if replay.waiting else super()._following(until))
