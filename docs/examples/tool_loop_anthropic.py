import sys

from anthropic import Anthropic

from reliableweb.tools import Toolset

MAX_TURNS = 8


def ask(model, question):
    llm, tools = Anthropic(), Toolset()
    messages = [{"role": "user", "content": question}]
    for turn in range(1, MAX_TURNS + 1):
        reply = llm.messages.create(
            model=model,
            max_tokens=2048,
            system=tools.prompt,
            messages=messages,
            tools=tools.definitions("anthropic"),
            tool_choice={"type": "auto" if turn < MAX_TURNS else "none"},
        )
        if reply.stop_reason != "tool_use":
            break
        results = []
        for call in (block for block in reply.content if block.type == "tool_use"):
            text, is_error = tools.run(call.name, call.input)
            results.append({"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": is_error})
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return "".join(block.text for block in reply.content if block.type == "text")


if __name__ == "__main__":
    print(ask(model=sys.argv[1], question=sys.argv[2]))
