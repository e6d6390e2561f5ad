"""Where inference lost precision, ranked by how much it lost, for `--explain`."""

from collections import Counter

from jsvm.infer.analysis import Analysis
from jsvm.infer.saturation import MAX_OBJECTS
from jsvm.ir import ops
from jsvm.syntax.source import Span

_MAX_CAUSES = 8
_ACCESSES = (ops.GET, ops.SET)


def explain_precision_loss(analysis: Analysis) -> list[tuple[Span | None, str]]:
    """A summary, and then the causes that affect the most objects. It is empty if nothing was saturated."""
    summaries = analysis.saturation.summaries.values()
    if not summaries:
        return []
    get_span = analysis.singletons.get_source_span
    escapes: Counter[Span | None] = Counter()
    for node, count in analysis.saturation.escape_counts.items():
        escapes[get_span(node)] += count
    causes = [
        (count, span, f"{count} classes escape here, where more than {MAX_OBJECTS} meet or one meets an escaped class")
        for span, count in escapes.items()
    ]
    for summary in summaries:
        count, field = len(summary.members), summary.stores.unknown_key_field
        spans = dict.fromkeys(map(get_span, field.writers if field else ()))
        causes += [(count, span, f"this computed key may name any property of {count} classes") for span in spans]
    ranked = sorted((cause for cause in causes if cause[1] is not None), key=lambda cause: -cause[0])
    return [(None, _summarise(analysis)), *((span, f"saturated: {text}") for _, span, text in ranked[:_MAX_CAUSES])]


def _summarise(analysis: Analysis) -> str:
    nodes = [node for each in analysis.singletons.specializations if not each.is_runtime for node in each.nodes]
    accesses = [node for node in nodes if node.instr.op in _ACCESSES]
    generic_count = sum(bool(node.inputs[0].type.saturated) for node in accesses)
    sites = [node.call_site for node in nodes if node.call_site and node.instr.op not in _ACCESSES]
    call_count = sum(site.calls_unknown for site in sites)
    escaped_count = sum(len(summary.members) for summary in analysis.saturation.summaries.values())
    return (
        f"summary: {escaped_count} classes of objects escaped, so {generic_count} of {len(accesses)} property accesses "
        f"use an inline cache, and {call_count} calls have an unknown callee"
    )
