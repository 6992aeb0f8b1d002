from llama_index.core.agent.workflow import FunctionAgent

from reliableweb.tools import Toolset


async def ask(model, question):
    tools = Toolset()
    agent = FunctionAgent(llm=model, tools=tools.functions(), system_prompt=tools.prompt)
    return str(await agent.run(question))
