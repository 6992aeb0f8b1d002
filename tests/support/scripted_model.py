"""A language model on a loopback server. It makes the tool calls that it is given, then repeats their results."""

import json

_EVENT_STREAM = {"Content-Type": "text/event-stream"}


class ScriptedModel:
    def __init__(self, server, calls):
        self.calls, self.requests = calls, []
        for path, answer in (("/v1/chat/completions", self._as_openai), ("/v1/messages", self._as_anthropic)):
            server.route(path, lambda handler, answer=answer: answer(handler, self._note(handler)))

    def _note(self, handler):
        self.requests.append(json.loads(handler.body))
        return self.requests[-1]

    def _as_openai(self, handler, request):
        results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
        if results:
            reply_as_openai(handler, request, text="\n".join(results))
        else:
            reply_as_openai(handler, request, calls=self.calls)

    def _as_anthropic(self, handler, request):
        message = {"id": "1", "type": "message", "role": "assistant", "model": "scripted"}
        message["usage"] = {"input_tokens": 1, "output_tokens": 1}
        results = tool_results(request)
        if results:
            message["content"] = [{"type": "text", "text": "\n".join(results)}]
            message["stop_reason"] = "end_turn"
        else:
            message["content"] = [
                {"type": "tool_use", "id": f"call_{n}", "name": name, "input": arguments}
                for n, (name, arguments) in enumerate(self.calls)
            ]
            message["stop_reason"] = "tool_use"
        if not request.get("stream"):
            return handler.reply(message)
        events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message))
        return handler.reply(events, headers=_EVENT_STREAM)


def reply_as_openai(handler, request, text=None, calls=()):
    """Answer a request for a chat completion with a text, or with calls given as names and arguments."""
    message = {"role": "assistant", "content": text}
    finish_reason = "stop"
    for number, (name, arguments) in enumerate(calls):
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": number, "id": f"call_{number}", "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(call)
        finish_reason = "tool_calls"
    choice = {"index": 0, "finish_reason": finish_reason}
    reply = {"id": "1", "created": 0, "model": "scripted"}
    reply["usage"] = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    if not request.get("stream"):
        return handler.reply(reply | {"object": "chat.completion", "choices": [choice | {"message": message}]})

    # As the real service does, each call comes in a chunk of its own.
    choices = [{"index": 0, "delta": {"role": "assistant", "content": text}}]
    choices += [{"index": 0, "delta": {"tool_calls": [call]}} for call in message.get("tool_calls", ())]
    choices.append(choice | {"delta": {}})
    chunks = [json.dumps(reply | {"object": "chat.completion.chunk", "choices": [each]}) for each in choices]
    return handler.reply("".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"]), headers=_EVENT_STREAM)


def tool_results(request):
    """The text of each tool result in a request to Anthropic's API."""
    contents = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
    results = [block["content"] for content in contents for block in content if block["type"] == "tool_result"]
    return [text_of(result) for result in results]


def text_of(content):
    """A message's content is a text, a list of parts, or null."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content)
    return content or ""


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
