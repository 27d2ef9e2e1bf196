"""The real neo4j driver, and a stand-in server that speaks enough Bolt 3 to answer `RETURN n`."""

import contextlib
import re
import socketserver
import ssl
import subprocess
import threading

import neo4j

HELLO, GOODBYE, RUN, PULL = 0x01, 0x02, 0x10, 0x3F
SUCCESS, RECORD = b"\xb1\x70", b"\xb1\x71"


def connect(address, encrypted=True):
    if neo4j.__version__.startswith("1."):
        return neo4j.GraphDatabase.driver(f"bolt://{address}", encrypted=encrypted)
    return neo4j.GraphDatabase.driver(f"{'bolt+ssc' if encrypted else 'bolt'}://{address}")


def query(driver, statement):
    with driver.session() as session:
        return session.run(statement).single()[0]


def start_server(encrypted=True):
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Bolt)
    server.daemon_threads = True
    if encrypted:
        server.socket = self_signed_context().wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"127.0.0.1:{server.server_address[1]}"


def self_signed_context():
    with open("openssl.cnf", "w") as config:
        config.write("[req]\ndistinguished_name=name\n[name]\n")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -config openssl.cnf"
    command += " -keyout key.pem -out certificate.pem"
    subprocess.run(command.split(), stderr=subprocess.DEVNULL, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    return context


def text(value):
    return bytes([0x80 + len(value)]) + value.encode()


class Bolt(socketserver.StreamRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):
            self.rfile.read(20)
            self.wfile.write(b"\0\0\0\3")
            for message in iter(self.receive, b""):
                if message[1] == GOODBYE:
                    return
                for answer in self.answers(message):
                    self.wfile.write(len(answer).to_bytes(2, "big") + answer + b"\0\0")

    def receive(self):
        return b"".join(iter(lambda: self.rfile.read(int.from_bytes(self.rfile.read(2), "big")), b""))

    def answers(self, message):
        if message[1] == HELLO:
            return [SUCCESS + b"\xa1" + text("server") + text("Neo4j/3.5.0")]
        if message[1] == RUN:
            self.number = int(re.search(rb"RETURN (\d+)", message).group(1))
            return [SUCCESS + b"\xa1" + text("fields") + b"\x91" + text("n")]
        if message[1] == PULL:
            return [RECORD + b"\x91" + bytes([self.number]), SUCCESS + b"\xa0"]
        return [SUCCESS + b"\xa0"]
