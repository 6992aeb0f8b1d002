from pydantic_ai import Agent

from reliableweb.tools import Toolset


def ask(model, question):
    tools = Toolset()
    agent = Agent(model, tools=tools.functions(), instructions=tools.prompt)
    return agent.run_sync(question).output
