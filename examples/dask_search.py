"""A search on a Dask cluster that loses a worker. It finds what `agar search` does.

For a real cluster, give `Client` the scheduler's address. Each worker needs agar's package.
"""

import os
import sys
import threading
import time

from dask.distributed import Client, LocalCluster

import agar


def lose_a_worker(client: Client) -> None:
    """Ends one without warning, as soon as it has work."""
    while not (busy := [address for address, tasks in client.processing().items() if tasks]):
        time.sleep(0.001)
    client.run(os._exit, 1, workers=busy[:1], on_error="ignore")
    print("lost a worker")


if __name__ == "__main__":
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client:
        accident = threading.Thread(target=lose_a_worker, args=[client])
        accident.start()
        haul = agar.search(10_000, root="cluster", executor=client)
        accident.join()

    print(f"{haul.soups} soups: {list(haul.counts.items())[:5]}")
    if len(sys.argv) > 1:
        haul.save(sys.argv[1])
