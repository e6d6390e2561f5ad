"""Chooses the output section for code and constants.

Input sections that the same public symbols reach share one, since `--gc-sections` would keep or drop them together.
That saves their headers, and the relocations of the calls between them.
"""

from collections.abc import Hashable, Mapping, Sequence

from jsvm.codegen.elf.format import SHF_ALLOC, SHT_NOBITS, SHT_PROGBITS, InputSection, ParsedObject
from jsvm.ordering import find_strongly_connected

_KINDS = (b".text", b".rodata", b".data.rel.ro")
_MAX_GROUPS = 4000  # For each kind. With their relocation sections, they must fit a 16-bit index.


def choose_section_names(
    objects: Sequence[ParsedObject], definitions: Mapping[Hashable, InputSection]
) -> dict[InputSection, bytes]:
    """The name of the output section, for each input section that is grouped."""
    sections = [section for each in objects for section in each.sections.values()]
    users = _find_users(objects, definitions, sections)
    group_numbers: dict[int, int] = {}
    names: dict[InputSection, bytes] = {}
    for section in sections:
        if kind := next((each for each in _KINDS if (section.name + b".").startswith(each + b".")), None):
            number = group_numbers.setdefault(users.get(section, 0), len(group_numbers))
            names[section] = b"%s.js%d" % (kind, min(number, _MAX_GROUPS))
    return names


def _find_users(
    objects: Sequence[ParsedObject], definitions: Mapping[Hashable, InputSection], sections: list[InputSection]
) -> dict[InputSection, int]:
    """For each section, a mask of the public symbols that reach it. It is -1 if a finalizer does: it is always kept."""
    public = [each.sections[sym.section] for each in objects for sym in each.globals if sym.section and sym.is_public]
    users = {section: 1 << index for index, section in enumerate(public)}
    for section in sections:
        is_array = section.header.type not in (SHT_PROGBITS, SHT_NOBITS) and section.name != b".eh_frame"
        if is_array and section.header.flags & SHF_ALLOC:
            users[section] = -1
    targets = {section: _list_targets(section, definitions) for section in sections}
    for component in reversed(find_strongly_connected(list(users), targets.__getitem__).components):
        mask = 0
        for section in component:
            mask |= users.get(section, 0)
        for section in component:
            for target in (section, *targets[section]):
                users[target] = users.get(target, 0) | mask
    return users


def _list_targets(section: InputSection, definitions: Mapping[Hashable, InputSection]) -> list[InputSection]:
    owner = section.owner
    symbols = (owner.symbols[index] for index in dict.fromkeys(index for _, _, index, _ in section.relocations))
    targets = (owner.sections.get(each.section) or definitions.get(owner.get_identity(each)) for each in symbols)
    return [target for target in targets if target]
