import asyncio
import functools
import threading
from concurrent.futures import ThreadPoolExecutor

from django.http import JsonResponse

import reliableweb

# These threads mostly wait. asyncio's own pool is sized by the number of cores, and would make requests queue.
threads = ThreadPoolExecutor(max_workers=64)


async def in_thread(function, *args, **kwargs):
    """Await a search, fetch or research. Cancelling the task also stops the call."""
    cancel = threading.Event()
    call = functools.partial(function, *args, cancel=cancel, **kwargs)
    try:
        return await asyncio.get_running_loop().run_in_executor(threads, call)
    except asyncio.CancelledError:
        cancel.set()
        raise


async def search(request):
    try:
        found = await in_thread(reliableweb.search, request.GET.get("q", ""), budget=8)
    except reliableweb.WebError as error:
        return JsonResponse({"error": error.code}, status=503 if error.retryable else 400)
    return JsonResponse({"results": [result.to_dict() for result in found]})
