"""Deploy the artifact ARTIFACT_ID to GitHub Pages, as the version VERSION, and wait for the outcome.

actions/deploy-pages always gives the workflow's commit as the version, and Pages may take a version that
it has seen for done. Scheduled runs share that commit. Pages accepts any other commit of the repository.
"""

import json
import os
import sys
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

FAILURES = ("deployment_failed", "deployment_content_failed", "deployment_cancelled", "deployment_lost")
DEPLOYMENTS = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/pages/deployments"


def call(url, token=os.environ["GITHUB_TOKEN"], body=None):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with urlopen(Request(url, body and json.dumps(body).encode(), headers), timeout=60) as response:
        return json.load(response)


def status_of(deployment):
    try:
        return call(f"{DEPLOYMENTS}/{deployment}")["status"]
    except OSError as error:
        return f"unknown ({error})"


identity = call(os.environ["ACTIONS_ID_TOKEN_REQUEST_URL"], os.environ["ACTIONS_ID_TOKEN_REQUEST_TOKEN"])
version = os.environ["VERSION"]
wanted = {"artifact_id": int(os.environ["ARTIFACT_ID"]), "pages_build_version": version}
try:
    created = call(DEPLOYMENTS, body=wanted | {"oidc_token": identity["value"]})
except HTTPError as error:
    sys.exit(f"{error}: {error.read().decode()}\nIs the repository's Pages source set to GitHub Actions?")
with open(os.environ["GITHUB_OUTPUT"], "a") as outputs:
    print(f"url={created['page_url']}", file=outputs)

# The job's time limit ends a wait that is too long.
while (status := status_of(created.get("id") or version)) != "succeed":
    print(status, flush=True)
    if status in FAILURES:
        sys.exit(1)
    time.sleep(5)
