"""Deciding which speakers are the shop, and which the customer."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from deskwren.text.sanitize import one_line
from deskwren.transcripts.errors import Unclear
from deskwren.transcripts.pipeline.spool import Speaker, Spool
from deskwren.transcripts.readers.common.labels import label_of
from deskwren_storage.records import Role

_NAMES_SHOWN = 12


def plain_name(name: str) -> str:
    """Without the invisible marks, and the `~`, that messengers put round a name."""
    visible = "".join(character for character in name if unicodedata.category(character) != "Cf")
    return one_line(unicodedata.normalize("NFKC", visible)).removeprefix("~").strip()


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    return plain_name(name).casefold()


def listed(names: Iterable[str]) -> str:
    quoted = [f'"{name[:60]}"' for name in names]
    more = len(quoted) - _NAMES_SHOWN
    return ", ".join(quoted[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _shown(speaker: Speaker) -> str:
    return speaker.id if speaker.id and label_of(speaker.name).role else plain_name(speaker.name)


class SpeakerRoles:
    """A role that the file states wins over --agent."""

    def __init__(self, file: str, spool: Spool, agents: Sequence[str]) -> None:
        self._spool = spool
        self._agents = {_folded(agent) for agent in agents} - {""}
        self._others: dict[int, Role] = {}
        """By conversation, the role of its one unlabelled speaker: the opposite of everyone else's."""
        self.warnings: list[str] = []
        undecided: Counter[str] = Counter()
        matched = False
        for conversation in spool.sizes:
            speakers = spool.speakers(conversation)
            matched = matched or any(map(self._named, speakers))
            unknown = [speaker for speaker in speakers if speaker.role is None]
            known = {speaker.role for speaker in speakers if speaker.role}
            if len(unknown) == len(known) == 1:
                self._others[conversation] = Role.CUSTOMER if Role.AGENT in known else Role.AGENT
            else:
                undecided.update(plain_name(speaker.name) or speaker.id for speaker in unknown)
        if self._agents and not matched and len(undecided) == len(spool.sizes) == 1:
            # Among a shop's many exports, some customers never got an answer.
            self.warnings.append(f"{file}: only {listed(undecided)} speaks, and is taken for the customer.")
        elif undecided and not matched:
            # The shop is in more conversations than any customer.
            names = [name for name, _ in undecided.most_common()]
            cause = (
                f"nobody is called {listed(agents)}" if agents else "it does not say which side is the shop"
            )
            raise Unclear(
                file,
                f"{cause}: name the shop with --agent. The speakers are {listed(names)}.",
                "agent",
                names,
            )
        for conversation in spool.sizes:
            self._check(file, conversation)

    def role(self, conversation: int, speaker: Speaker) -> Role:
        if speaker.role:
            return speaker.role
        return Role.AGENT if self._named(speaker) else self._others.get(conversation, Role.CUSTOMER)

    def customers(self, conversation: int) -> list[Speaker]:
        speakers = self._spool.speakers(conversation)
        return [speaker for speaker in speakers if self.role(conversation, speaker) is Role.CUSTOMER]

    def _named(self, speaker: Speaker) -> bool:
        return _folded(speaker.name) in self._agents or _folded(speaker.id) in self._agents

    def _check(self, file: str, conversation: int) -> None:
        customers = self.customers(conversation)
        people = {speaker.id or _folded(speaker.name): _shown(speaker) for speaker in customers}
        if len(people) > 1:
            remedy = "" if all(one.role for one in customers) else " Name any that are staff with --agent."
            self.warnings.append(
                f"{file}: several speakers become one customer: {listed(people.values())}.{remedy}"
            )
        if overruled := [speaker.name for speaker in customers if self._named(speaker)]:
            self.warnings.append(
                f"{file} says that {listed(overruled)} is the customer, so --agent was not applied."
            )
