from editor.graph.prompts import TaskResult
from editor.graph.schema import SingleTask
from runs.llm.gateway import Allowance, ModelCall
from runs.tasks.context import RunContext


async def run_single(context: RunContext, task: SingleTask) -> TaskResult:
    agent = context.agents[task.agent_id]
    system, prompt = context.prompter.system(task, agent), context.prompter.prompt(task, task.prompt_template)
    messages = [{"role": "system", "content": system}] * bool(system) + [{"role": "user", "content": prompt}]
    answer = await context.gateway.call(
        ModelCall(task, "turn-1", agent, messages, Allowance(task.timeout_seconds))
    )
    return TaskResult(answer["text"])
