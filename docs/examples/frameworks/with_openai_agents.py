from agents import Agent, Runner, function_tool

from reliableweb.tools import Toolset


async def ask(model, question):
    tools = Toolset()
    agent_tools = [function_tool(function) for function in tools.functions()]
    agent = Agent("web", model=model, tools=agent_tools, instructions=tools.prompt)
    return (await Runner.run(agent, question)).final_output
