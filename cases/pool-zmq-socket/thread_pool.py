from multiprocessing.pool import ThreadPool

import zmq
from server import start_server


class Client:
    def __init__(self, address):
        self.socket = zmq.Context().socket(zmq.REQ)
        self.socket.connect(address)

    def exchange(self, weight):
        self.socket.send_json(weight)
        return self.socket.recv_json()


def train(client, weight):
    return client.exchange(weight)


if __name__ == "__main__":
    client = Client(start_server())
    with ThreadPool(1) as pool:
        assert pool.apply_async(train, (client, 21)).get() == 42
