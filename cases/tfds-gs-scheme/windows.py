"""What tensorflow-datasets sees on Windows."""

import http.server
import os
import threading
import types

from tensorflow.python.lib.io import file_io
from tensorflow_datasets.core.utils import gcs_utils


def emulate_windows():
    file_io._pywrap_file_io = WithoutGcs(file_io._pywrap_file_io)
    gcs_utils.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})

    bucket = http.server.HTTPServer(("127.0.0.1", 0), EmptyBucket)
    threading.Thread(target=bucket.serve_forever, daemon=True).start()
    # Releases before 3.2 read the bucket over HTTP.
    gcs_utils.GCS_BUCKET = f"http://127.0.0.1:{bucket.server_port}"


class WithoutGcs:
    """TensorFlow's native file layer, with gs:// renamed to a scheme that nothing implements."""

    def __init__(self, layer):
        self.layer = layer

    def __getattr__(self, name):
        function = getattr(self.layer, name)
        return lambda *arguments: function(*map(renamed, arguments))


def renamed(argument):
    if isinstance(argument, (str, bytes)) and os.fsdecode(argument).startswith("gs://"):
        return b"windows" + os.fsencode(argument)
    return argument


class EmptyBucket(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"<ListBucketResult/>")
