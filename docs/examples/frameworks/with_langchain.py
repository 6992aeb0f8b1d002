from langchain.agents import create_agent

from reliableweb.tools import Toolset


def ask(model, question):
    tools = Toolset()
    agent = create_agent(model, tools=tools.functions(), system_prompt=tools.prompt)
    return agent.invoke({"messages": [question]})["messages"][-1].text
