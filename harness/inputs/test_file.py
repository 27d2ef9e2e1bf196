"""Tell a file of tests, which does nothing unless pytest runs it, from a script."""

import ast
import re
from collections.abc import Iterator, Sequence

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
PYTEST_NAME = re.compile(r"test_.*\.py|.*_test\.py")
# As a statement, these run the tests and throw the outcome away.
HEEDLESS_RUNNER = re.compile(r"pytest\.main\(|.*\bmain\(.*exit=False|.*[Rr]unner\b.*\.run\(")
RUNNER = re.compile(r"\b(?:main|run_tests|run_module_suite)\(|[Rr]unner\b.*\.run\(")
# Calls that only set the stage.
SETUP = re.compile(r"(?:sys\.path|os|warnings|logging|pytest)\.|[\w.]*(?:seed|\.use)\(")


def is_test_file(name: str, source: bytes) -> bool:
    """In doubt pytest is the safer choice, as it runs the file's top-level code too."""
    named = bool(PYTEST_NAME.fullmatch(name))
    try:
        return _needs_pytest(list(_statements(ast.parse(source).body)), named=named)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # The cell's Python may know a syntax that ours does not.
        return named and b"def test" in source and b"__main__" not in source


def _needs_pytest(statements: Sequence[ast.stmt], *, named: bool) -> bool:
    definitions = {node.name: node for node in statements if isinstance(node, Definition)}
    tests = {name for name, node in definitions.items() if _is_test(node, named=named)}
    code = [node for node in statements if not isinstance(node, Definition)]
    calls = [ast.unparse(n) for n in code if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
    if not tests:
        return False
    if any(map(HEEDLESS_RUNNER.match, calls)):
        return True
    used = _used_by(code, definitions)
    if any(_is_test_case(definitions[name]) for name in tests):
        return not any(RUNNER.search(ast.unparse(_without_body(node))) for node in code)
    guarded = any(isinstance(node, ast.If) and "__main__" in ast.unparse(node.test) for node in code)
    if "unittest.main()" in calls:
        # It would find no test among plain functions.
        return guarded and all(isinstance(node, FUNCTIONS) for node in definitions.values())
    if guarded or tests & used:
        return False
    acts = any(isinstance(node, ast.Assert | ast.Raise | ast.For | ast.While | ast.With) for node in code)
    has_own_work = acts or bool(used) or not all(map(SETUP.match, calls))
    uses_pytest = any(re.match(r"(?:import|from) pytest\b", ast.unparse(node)) for node in code)
    return named or uses_pytest or not has_own_work


def _statements(body: Sequence[ast.AST]) -> Iterator[ast.stmt]:
    """Those that run on import, however deep in `if` and `try`."""
    for node in body:
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, Definition | ast.expr):
            yield from _statements(list(ast.iter_child_nodes(node)))


def _without_body(node: ast.stmt) -> ast.stmt:
    return ast.Pass() if hasattr(node, "body") else node


def _is_test(node: Definition, *, named: bool) -> bool:
    if isinstance(node, FUNCTIONS):
        return node.name.startswith("test")
    methods = any(isinstance(member, FUNCTIONS) and member.name.startswith("test") for member in node.body)
    # Its tests, or its being a TestCase, may be inherited.
    inherits = named and bool(node.bases)
    if node.name.startswith("Test") or _is_test_case(node):
        return methods or inherits or (_is_test_case(node) and len(node.bases) > 1)
    return methods and inherits


def _is_test_case(node: Definition) -> bool:
    return isinstance(node, ast.ClassDef) and any(ast.unparse(b).endswith("TestCase") for b in node.bases)


def _used_by(code: Sequence[ast.stmt], definitions: dict[str, Definition]) -> set[str]:
    """The file's own functions and classes that this code reaches."""
    used: set[str] = set()
    waiting = list(code)
    for statement in waiting:
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        new = (names & definitions.keys()) - used
        used |= new
        waiting += [definitions[name] for name in new]
    return used
