from multiprocessing import get_context

import zmq
from server import start_server


class Client:
    def __init__(self, address):
        self.socket = zmq.Context().socket(zmq.REQ)
        self.socket.connect(address)

    def exchange(self, weight):
        self.socket.send_json(weight)
        return self.socket.recv_json()


def train(weight):
    return client.exchange(weight)


if __name__ == "__main__":
    client = Client(start_server())
    with get_context("fork").Pool(1) as pool:
        assert pool.apply_async(train, (21,)).get(timeout=2) == 42
