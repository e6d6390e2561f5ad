"""Makes a failing program smaller, by deleting subtrees and by replacing them with their own parts."""

from .campaign import compare_with_node
from .generator import STATEMENTS, Tree

_MAX_ATTEMPTS = 100


def shrink_failure(failure):
    """A smaller failure of the same kind. An edit that breaks the program fails in another way, so is not kept."""
    # The second pass deletes the declarations that were still in use during the first.
    return _try_edits(_try_edits(failure)) if len(failure.programs) == 1 else failure


def _try_edits(failure):
    tried = set()
    while len(tried) < _MAX_ATTEMPTS:
        (program,) = failure.programs
        # An edit is identified by its old and new text, not its position, so a rejected edit is not retried.
        edits = [edit for edit in _list_edits(program.tree) if edit[:2] not in tried]
        if not edits:
            break
        old, new, tree = max(edits, key=lambda edit: len(edit[0]) - len(edit[1]))
        tried.add((old, new))
        smaller = compare_with_node([program._replace(tree=tree)], [failure.build])
        if smaller and smaller.kind == failure.kind:
            failure = smaller
    return failure


def _list_edits(tree):
    """Each (old text, new text, whole tree after the change)."""
    for position, part in enumerate(tree.parts):
        if isinstance(part, Tree):
            for old, new, edited in (
                *((str(part), str(each), each) for each in _list_replacements(part)),
                *_list_edits(part),
            ):
                if len(new) < len(old):
                    yield old, new, tree._replace(parts=(*tree.parts[:position], edited, *tree.parts[position + 1 :]))


def _list_replacements(tree):
    if tree.category in (*STATEMENTS, "result"):
        yield Tree(tree.category, ())
    elif tree.category in ("num", "test", "any", "index") and len(str(tree)) > 4:
        yield Tree(tree.category, ("n",))
    family = STATEMENTS if tree.category in STATEMENTS else (tree.category,)
    yield from (part for part in tree.parts if isinstance(part, Tree) and part.category in family)
