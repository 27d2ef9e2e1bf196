"""A stand-in for the aggregation server."""

import threading

import zmq


def start_server():
    """Answers each number with its double. Returns the address."""
    socket = zmq.Context().socket(zmq.REP)
    port = socket.bind_to_random_port("tcp://127.0.0.1")

    def serve():
        while True:
            socket.send_json(socket.recv_json() * 2)

    threading.Thread(target=serve, daemon=True).start()
    return f"tcp://127.0.0.1:{port}"
