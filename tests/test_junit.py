"""JUnit XML."""

from xml.etree import ElementTree

from support.results import result, results

from harness.publish.junit import junit


def test_only_a_surprise_is_a_failure():
    cells = [
        result("1", "reproduced", reported=True),
        result("2", "passed", reported=True),
        result("3", "failed", change={"verdict": "passed"}, error={"type": "E", "message": "<&\x00\x1b"}),
        result("4", "failed"),
        result("5", "unavailable"),
        result("6", "incomplete"),
        result("7", "passed", scripts="before"),
    ]
    (suite,) = ElementTree.fromstring(junit(results(*cells)))
    marks = [test[0].tag for test in suite]
    assert marks == ["system-out", "failure", "failure", "system-out", "skipped", "error", "skipped"]
    assert suite.attrib == {"name": "demo", "tests": "7", "failures": "2", "errors": "1", "skipped": "2"}
    assert suite[2][0].get("message") == "passed before; now failed E: <&"
