import ray
from database import connect, query, start_server
from ray_start import start_ray

start_ray()
address = start_server()
driver = connect(address)
assert query(driver, "RETURN 1") == 1


@ray.remote
class Database:
    def __init__(self):
        self.driver = connect(address)

    def fetch(self):
        return query(self.driver, "RETURN 42")


database = Database.remote()
assert ray.get(database.fetch.remote()) == 42
