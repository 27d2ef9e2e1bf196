"""Run the jobs of a GitHub workflow here: each in a clone of its own, with its own commands and artifacts."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import yaml

from support.project import REPOSITORY


def workflow(name):
    return yaml.safe_load((REPOSITORY / ".github/workflows" / name).read_text())


def git(folder, *arguments):
    identity = ["-c", "user.name=Tests", "-c", "user.email=tests@localhost"]
    return subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    ).stdout


class Runner:
    """One run of a workflow, with its artifacts and its jobs' outputs."""

    def __init__(self, folder, origin, variables, jobs):
        self.folder, self.origin, self.variables, self.jobs = folder, origin, variables, jobs
        self.artifacts = Path(tempfile.mkdtemp(dir=folder))
        self.uploaded = []
        self.outputs = {}

    def run(self, name, expressions):
        """Returns the working folder, and the exit status of each command."""
        job, known = self.jobs[name], dict(expressions)
        needs = job.get("needs", [])
        for needed in [needs] if isinstance(needs, str) else needs:
            known |= {f"needs.{needed}.outputs.{n}": v for n, v in self.outputs.get(needed, {}).items()}

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: str(known[match[1]]), text)

        work, statuses = Path(tempfile.mkdtemp(dir=self.folder)), []
        for step in job["steps"]:
            action, given = step.get("uses", "").partition("@")[0], step.get("with", {})
            outputs = {}
            if action == "actions/checkout":
                git(work, "clone", self.origin, ".")
            elif action in ("actions/upload-artifact", "actions/upload-pages-artifact"):
                outputs["artifact_id"] = len(self.uploaded)
                self.uploaded.append(self.artifacts / filled(given["name"]))
                shutil.copytree(work / given["path"], self.uploaded[-1])
            elif action == "actions/download-artifact":
                found = list(self.artifacts.glob(filled(given.get("name") or given["pattern"])))
                assert found, given
                for artifact in found:
                    place = work / given["path"] / (artifact.name if "pattern" in given else "")
                    shutil.copytree(artifact, place, dirs_exist_ok=True)
            elif "run" in step:
                variables = self.variables | {name: filled(v) for name, v in step.get("env", {}).items()}
                variables["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
                with tempfile.NamedTemporaryFile("r") as written:
                    variables["GITHUB_OUTPUT"] = written.name
                    done = subprocess.run(["bash", "-ec", step["run"]], cwd=work, env=os.environ | variables)
                    outputs = dict(line.rstrip().split("=", 1) for line in written)
                statuses.append(done.returncode)
            known |= {f"steps.{step.get('id')}.outputs.{n}": value for n, value in outputs.items()}
        self.outputs[name] = {n: filled(value) for n, value in job.get("outputs", {}).items()}
        return work, statuses


class Api(BaseHTTPRequestHandler):
    """As much of GitHub's API for issues and Pages as we use."""

    def answer(self):
        issues = self.server.issues
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if "/issues" not in self.path:
            return self.reply(self.for_pages(sent))
        if self.path.endswith("/comments"):
            issues[0]["comments"].append(sent["body"])
        elif self.command == "POST":
            issues.append(sent | {"number": 1, "html_url": "issue 1", "state": "open", "comments": []})
        elif self.command == "PATCH":
            issues[0] |= sent
        return self.reply(issues if self.command == "GET" else issues[-1])

    def for_pages(self, sent):
        self.server.deployments += [sent] if sent else []
        return {"value": "the-identity", "page_url": "the-site", "status": self.server.deployment_status}

    def reply(self, answer):
        self.send_response(200 if self.headers["Authorization"] == "Bearer the-token" else 401)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


def serve_api():
    server = HTTPServer(("127.0.0.1", 0), Api)
    server.issues, server.deployments, server.deployment_status = [], [], "succeed"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server
