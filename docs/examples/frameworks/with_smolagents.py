from smolagents import ToolCallingAgent, tool

from reliableweb.tools import Toolset


def ask(model, question):
    tools = Toolset()
    agent_tools = [tool(function) for function in tools.functions()]
    agent = ToolCallingAgent(agent_tools, model, instructions=tools.prompt)
    return agent.run(question)
