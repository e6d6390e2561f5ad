"""From machine IR to an object file: writes each partition, compiles those that are not cached, and links them."""

from collections.abc import Callable, Iterator, Sequence

from jsvm.codegen.module import ModuleWriter
from jsvm.codegen.parallel.jobs import COST_PER_CHARACTER, Job, load_cached_code, store_code
from jsvm.codegen.parallel.workers import WorkerPool
from jsvm.codegen.partitions import ProgramPlan
from jsvm.ir.graph import Function
lazy from jsvm.codegen.elf.format import InputObject
lazy from jsvm.codegen.elf.linker import link_objects


def compile_object(roots: Sequence[Function], workers: WorkerPool, begin_stage: Callable[[str], None]) -> bytes:
    begin_stage("write LLVM IR")
    target, options, _, uses_cache = workers.setup
    plan = ProgramPlan(roots, options, target.has_partitions)
    partitions = plan.divide()
    writers = [ModuleWriter(plan, partition, target, options) for partition in partitions]
    jobs: dict[ModuleWriter, Job] = {}
    objects: dict[Job, bytes | None] = {}

    def estimate_cost(index: int) -> int:
        members, _, pipeline = partitions[index]
        return COST_PER_CHARACTER[pipeline] * sum(
            plan.budget.get_size(each) for each in members if type(each) is Function
        )

    def write_missing_jobs() -> Iterator[Job]:
        """The longest come first, so that the workers finish together."""
        for index in sorted(range(len(writers)), key=estimate_cost, reverse=True):
            writer = writers[index]
            job = jobs[writer] = Job(writer.write(), target, options, writer.pipeline)
            if job not in objects:
                objects[job] = load_cached_code(job) if uses_cache else None
                if objects[job] is None:
                    yield job
        begin_stage("generate code")

    results = workers.compile_jobs(write_missing_jobs())
    compiled = dict(zip([job for job, code in objects.items() if code is None], results, strict=True))
    if uses_cache and compiled:
        store_code(compiled)
    codes = [objects[jobs[writer]] or compiled[jobs[writer]] for writer in writers]
    if not target.has_partitions:
        return codes[0]

    begin_stage("link partitions")
    return link_objects(
        [InputObject(code, writer.list_identities()) for code, writer in zip(codes, writers, strict=True)]
    )
