"""The Docker engine and the base image."""

import io
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import docker
from docker.errors import DockerException, ImageNotFound
from docker.utils import parse_repository_tag
from requests import RequestException

from harness.errors import Unavailable
from harness.hashing import digest

DOCKERFILE = Path(__file__).with_name("Dockerfile").read_bytes()
DEFAULT_IMAGE = f"compatrix-base:{digest(DOCKERFILE)}"
ENGINE_ERRORS = (DockerException, RequestException)
WITHOUT_REGISTRY = "Without a registry, make the image with `compatrix image --rootfs FILE`."


def image_name() -> str:
    return os.environ.get("COMPATRIX_IMAGE") or DEFAULT_IMAGE


@contextmanager
def unavailable_if_failing(what: str, hint: str = "") -> Iterator[None]:
    try:
        yield
    # A DOCKER_HOST that is no address gives the ValueError.
    except (*ENGINE_ERRORS, ValueError) as error:
        raise Unavailable(what, hint=hint, log=str(error)) from None


def connect() -> docker.DockerClient:
    with unavailable_if_failing("no Docker engine answers"):
        return docker.from_env(timeout=300, max_pool_size=64)


def ensure_image(client: docker.DockerClient) -> str:
    """The image's id. The default one is built when missing; a user's own must be there already."""
    name = image_name()
    with unavailable_if_failing("the Docker engine failed"):
        try:
            return str(client.images.get(name).id)
        except ImageNotFound:
            if name != DEFAULT_IMAGE:
                hint = "Pull it, or make it with `compatrix image`."
                raise Unavailable(f"Docker has no image {name}", hint=hint) from None
    return _build(client, name)


def make_image(rootfs: Path | None) -> str:
    name = image_name()
    with closing(connect()) as client:
        if rootfs is None:
            with unavailable_if_failing("the Docker engine failed"):
                present = client.images.list(name)
            if not present:
                _build(client, name)
            return name
        with unavailable_if_failing(f"Docker cannot import {rootfs}"), rootfs.open("rb") as archive:
            repository, tag = parse_repository_tag(name)
            answer = client.api.import_image_from_data(archive, repository, tag or "latest")
        # The engine reports a bad archive in the body of a successful response.
        if '"errorDetail"' in answer:
            raise Unavailable(f"Docker cannot import {rootfs}", log=answer)
    return name


def _build(client: docker.DockerClient, name: str) -> str:
    with unavailable_if_failing("the base image cannot be built", WITHOUT_REGISTRY):
        image, _ = client.images.build(
            fileobj=io.BytesIO(DOCKERFILE), tag=name, forcerm=True, network_mode="host"
        )
    return str(image.id)
