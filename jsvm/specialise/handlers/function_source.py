"""The source text of functions. It is kept only for those that inference finds as an operand of `function_source`."""

from bisect import bisect_left
from collections.abc import Iterator

from jsvm.infer.objects import AbstractObject
from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.ir.graph import Value, make_int
from jsvm.ir.memory import Data
from jsvm.specialise.emitter import Emitter, HandlerTable, Operand
from jsvm.syntax.parse.literals import to_code_units
from jsvm.syntax.source import Span

handler = HandlerTable()


@handler(ops.FUNCTION_SOURCE)
def _emit_function_source(e: Emitter, node: Node, function: Operand) -> Value:
    candidates = function.type.ordered
    if any(each.is_unknown for each in candidates):
        candidates = e.program.analysis.saturation.summaries[model.FUNCTION].members
    spans = {each: span for each in candidates if each.function_info and (span := each.function_info.get_source_span())}
    table = Data("function sources")
    for target, (text, start, end) in sorted(_share_text(spans), key=lambda entry: entry[0].number):
        fields = {"classId": target.number, "start": start, "end": end}
        table.chunks += e.core.get_struct("FunctionSource").record(text=e.core.get_string(text), **fields)
    address = e.get_address(table) if spans else make_int(0)
    return e.call_core("findFunctionSource", function.value, address, make_int(len(spans)), kinds=model.STRING)


def _share_text(spans: dict[AbstractObject, Span]) -> Iterator[tuple[AbstractObject, tuple[str, int, int]]]:
    """For each function, the text of the outermost one around it, and its own range of that in code units."""
    outer: Span | None = None
    for target, span in sorted(spans.items(), key=lambda item: (item[1].source.path, item[1].start, -item[1].end)):
        if outer is None or span.source is not outer.source or span.end > outer.end:
            outer, text = span, to_code_units(span.text)
            surrogate_pairs = [index for index, character in enumerate(span.text) if character > "\uffff"]
        start, end = (
            each - outer.start + bisect_left(surrogate_pairs, each - outer.start) for each in (span.start, span.end)
        )
        yield target, (text, start, end)
