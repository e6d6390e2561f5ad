"""Suggestions for names that were probably mistyped."""

from collections.abc import Iterable
lazy from difflib import get_close_matches


def suggest_spelling(name: str, candidates: Iterable[str]) -> str | None:
    by_folded = {candidate.lower(): candidate for candidate in candidates if candidate != name}
    matches = get_close_matches(name.lower(), by_folded, n=1, cutoff=0.7)
    return f"did you mean '{by_folded[matches[0]]}'?" if matches else None
