"""A contract for import-linter. Its own kinds can forbid a library by name, but cannot allow only a few."""

import sys
from typing import Any, cast

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class OnlyLibraries(Contract):
    """`source_modules`, and all that they import, use nothing but the standard library and `libraries`."""

    source_modules = fields.ListField(subfield=fields.StringField())
    libraries = fields.SetField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        allowed = {*sys.stdlib_module_names, *cast(set[str], self.libraries), *self.session_options["root_packages"]}
        reached: set[str] = set()
        for expression in cast(list[str], self.source_modules):
            for package in graph.find_matching_modules(expression):
                reached |= {package, *graph.find_descendants(package)}
                reached |= graph.find_upstream_modules(package, as_package=True)
        faults = [
            f"{module} imports {imported}"
            for module in sorted(reached)
            for imported in sorted(graph.find_modules_directly_imported_by(module))
            if imported.partition(".")[0] not in allowed
        ]
        return ContractCheck(kept=bool(reached) and not faults, metadata={"faults": faults})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for fault in check.metadata["faults"] or ["source_modules matches no module"]:
            output.print_error(fault)
