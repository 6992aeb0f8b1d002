import math

from django.http import JsonResponse

import reliableweb


def search(request):
    try:
        found = reliableweb.search(request.GET.get("q", ""))
    except reliableweb.WebError as error:
        return failure(error)
    return JsonResponse({"results": [result.to_dict() for result in found]})


def preview(request):
    """Any visitor's URL is safe to pass on: private addresses are refused at every hop."""
    try:
        page = reliableweb.fetch(request.GET.get("url", ""))
    except reliableweb.WebError as error:
        return failure(error)
    return JsonResponse({"ok": page.ok, "url": page.url, "title": page.title, "text": page.markdown[:300]})


def failure(error):
    headers = {"Retry-After": math.ceil(error.retry_after)} if error.retry_after else {}
    return JsonResponse({"error": error.code}, status=503 if error.retryable else 400, headers=headers)
