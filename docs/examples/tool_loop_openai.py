import sys

from openai import OpenAI

from reliableweb.tools import Toolset

MAX_TURNS = 8


def ask(model, question):
    llm, tools = OpenAI(), Toolset()
    messages = [{"role": "system", "content": tools.prompt}, {"role": "user", "content": question}]
    for turn in range(1, MAX_TURNS + 1):
        reply = llm.chat.completions.create(
            model=model,
            messages=messages,
            tools=tools.definitions("openai"),
            tool_choice="auto" if turn < MAX_TURNS else "none",
        )
        message = reply.choices[0].message
        if not message.tool_calls:
            break
        messages.append(message)
        for call in message.tool_calls:
            text = tools.call(call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
    return message.content


if __name__ == "__main__":
    print(ask(model=sys.argv[1], question=sys.argv[2]))
