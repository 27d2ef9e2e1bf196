"""Copy what the table needs from the catalog into the results, so that publishing needs nothing else."""

from harness.catalog.case import Kind
from harness.catalog.folder import Case, names
from harness.catalog.imports import imports_of
from harness.catalog.matrix import Matrix
from harness.catalog.script import Script
from harness.results.schema import CaseRecord, VariantRecord


def case_record(case: Case, matrix: Matrix) -> CaseRecord:
    about, repro = case.about, case.variants[0].script
    return CaseRecord(
        title=about.title,
        source=about.source,
        cause=about.cause,
        emulates=about.emulates,
        reconstructs=about.reconstructs,
        symptoms=about.symptoms,
        clues=about.clues,
        modules=tuple(imports_of(repro.entry, repro.files).packages),
        reported=about.reported,
        writer_pins=about.writer.pins if about.writer else None,
        varies={name: tuple(dict.fromkeys(matrix.names_of(name))) for name in names(about.varies)},
        devices=about.devices,
        variants={v.name: variant_record(v.kind, v.about.summary, v.script) for v in case.variants},
    )


def variant_record(kind: Kind, summary: str, script: Script) -> VariantRecord:
    source = script.files.get(script.entry, b"").decode("utf-8-sig", errors="replace")
    return VariantRecord(kind=kind, summary=summary, source=source, scripts=script.hash)
