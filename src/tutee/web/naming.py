"""Naming an object on the table, or in a photo."""

from __future__ import annotations

from tutee.agent.agent import Agent
from tutee.agent.objects import ObjectLesson
from tutee.errors import CannotDo
from tutee.formats.photos import Photo, read_photo
from tutee.names import folded
from tutee.objects.traits import KIND
from tutee.web.actions import Notice, Upload, action
from tutee.web.shapes import View, picture
from tutee.web.table import SeenTable


class Naming:
    def __init__(self, agent: Agent, table: SeenTable) -> None:
        self._agent, self._table = agent, table
        self._photo: Photo | None = None
        self._shown: tuple[int | None, View] = (None, {})  # as of a revision of the memory

    @action()
    def name(self, number: int, name: str) -> Notice:
        # For an object that was never named, correcting is teaching.
        lesson = self._agent.correct_object(name, self._table.entity(number).cloud)
        return self._learned(f"number {number}", lesson, name)

    @action()
    def show_photo(self, file: Upload) -> None:
        photo = read_photo(file.content)
        self._agent.progress("Looking at the photo…")
        self._agent.ask_object(photo)  # which refuses it now, if it is of no use
        self._photo, self._shown = photo, (None, {})

    @action()
    def name_photo(self, name: str) -> Notice:
        if self._photo is None:
            raise CannotDo("bad_usage", "Choose a photo first.")
        return self._learned("the photo", self._agent.correct_object(name, self._photo), name)

    @action()
    def close_photo(self) -> None:
        self._photo = None

    def view(self) -> View:
        if (photo := self._photo) is None:
            return {"photo": None}
        if (now := self._agent.memory.revision(KIND)) != self._shown[0]:
            guess = self._table.guess(self._agent.ask_object(photo))
            self._shown = now, {"picture": picture(photo.pixels), **guess}
        return {"photo": self._shown[1]}

    def _learned(self, subject: str, lesson: ObjectLesson, typed: str) -> Notice:
        if folded(typed) == lesson.category:  # and not a second name
            self._table.words.learn(typed)
        words = f"Learned: {subject} is “{lesson.category}”.{lesson.what_it_replaced()}"
        return Notice(words, undoable=True)
