"""Abstract objects, divided into groups that only ever merge."""

from collections.abc import Sequence
from typing import final

from jsvm.infer.objects import AbstractObject


@final
class UnionFind:
    def __init__(self) -> None:
        self._groups: dict[AbstractObject, list[AbstractObject]] = {}

    def get_group(self, member: AbstractObject) -> list[AbstractObject]:
        return self._groups.get(member) or [member]

    def find_root(self, member: AbstractObject) -> AbstractObject:
        return self.get_group(member)[0]

    def unite(self, members: Sequence[AbstractObject]) -> None:
        for member in members[1:]:
            smaller, larger = sorted((self.get_group(member), self.get_group(members[0])), key=len)
            if smaller[0] is not larger[0]:
                larger += smaller
                self._groups.update(dict.fromkeys([larger[0], *smaller], larger))
