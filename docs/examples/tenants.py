import functools
import os

import reliableweb


@functools.lru_cache(maxsize=256)
def client_for(tavily_key, calls_a_month):
    return reliableweb.Client(
        engines=["tavily"],
        readers=["direct"],  # no hosted reader sees the tenant's URLs
        api_keys={"tavily": tavily_key},
        discover_keys=False,  # never spend a key from this machine's variables or files
        require_keys=True,  # without a key, fail rather than use the free tier
        limits={"tavily": f"{calls_a_month}/month"},
        state=os.environ["REDIS_URL"],  # all workers keep one count, and it outlives them
    )


def search_for(tenant, query):
    return client_for(tenant.tavily_key, tenant.calls_a_month).search(query)
