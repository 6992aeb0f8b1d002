"""A language model on a loopback server. It makes the tool calls that it is given, then repeats their results."""

import json


class ScriptedModel:
    def __init__(self, server, calls):
        self.calls, self.requests = calls, []
        for path, answer in (("/v1/chat/completions", self._as_openai), ("/v1/messages", self._as_anthropic)):
            server.route(path, lambda handler, answer=answer: answer(handler, self._note(handler)))

    def _note(self, handler):
        self.requests.append(json.loads(handler.body))
        return self.requests[-1]

    def _as_openai(self, handler, request):
        if results := [message["content"] for message in request["messages"] if message["role"] == "tool"]:
            message = {"content": "\n".join(results)}
        else:
            functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in self.calls]
            calls = [{"id": f"call_{n}", "type": "function", "function": call} for n, call in enumerate(functions)]
            message = {"content": None, "tool_calls": calls}
        choice = {"index": 0, "finish_reason": "stop" if results else "tool_calls"}
        choices = [choice | {"message": {"role": "assistant", **message}}]
        handler.reply({"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "choices": choices})

    def _as_anthropic(self, handler, request):
        if results := tool_results(request):
            blocks = [{"type": "text", "text": "\n".join(results)}]
        else:
            blocks = [
                {"type": "tool_use", "id": f"call_{n}", "name": name, "input": arguments}
                for n, (name, arguments) in enumerate(self.calls)
            ]
        message = {"id": "1", "type": "message", "role": "assistant", "model": "scripted", "content": blocks}
        message |= {"stop_reason": "end_turn" if results else "tool_use"}
        message |= {"usage": {"input_tokens": 1, "output_tokens": 1}}
        if not request.get("stream"):
            return handler.reply(message)
        events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message))
        return handler.reply(events, headers={"Content-Type": "text/event-stream"})


def tool_results(request):
    """The text of each tool result in a request to Anthropic's API."""
    contents = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
    results = [block["content"] for content in contents for block in content if block["type"] == "tool_result"]
    return [result if isinstance(result, str) else "".join(part["text"] for part in result) for result in results]


def _events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    yield {"type": "message_stop"}
