import ray
from database import connect, query, start_server
from ray_start import start_ray

start_ray()
address = start_server()
driver = connect(address)
assert query(driver, "RETURN 1") == 1


@ray.remote
def fetch(driver):
    return query(driver, "RETURN 42")


assert ray.get(fetch.remote(driver)) == 42
