format_version: 1
name: growing-research
title: Research that grows
description: A planner adds a task for each line of inquiry as the graph runs, and a second adds more where it finds gaps.
output: '{{ Briefing }}'
variables:
  - name: question
    description: What you want to understand
    type: long_text
    required: true
    default_value: Should a town of 50,000 people make its buses free?
agents:
  - id: director
    role: Plans the research
    system_prompt: You spend effort only where the answer could change the conclusion. Each task that you add asks one question, and makes sense to someone who has read nothing else.
  - id: researcher
    role: Answers one question in depth
    system_prompt: You work from what you know, and cannot look anything up. In under 250 words, keep what is well established apart from what is disputed or half remembered. Never invent a source or a figure.
  - id: sceptic
    role: Tests a finding
    system_prompt: You look for the other explanation, the case that does not fit and the evidence that is missing. In under 200 words, say how much of the finding survives.
  - id: writer
    role: Writes the final briefing
    system_prompt: You put the answer first, and claim no more than the findings support.
tasks:
  - id: Frame
    title: Frame the question
    position: {x: 0, y: 0}
    agent_id: researcher
    prompt_template: |
      Frame this question without answering it: {{ question }}

      Say what a good answer must settle, what the question takes for granted, and where informed people disagree.
  - id: Plan
    title: Plan the research
    type: PLANNER
    position: {x: 320, y: 0}
    depends_on: [Frame]
    agent_id: director
    max_new_tasks: 4
    prompt_template: |
      Plan the research into this question: {{ question }}

      Add two to four tasks for the researcher that can run side by side and do not overlap. Keep the tasks still to come.
  - id: Gaps
    title: Look for gaps
    type: PLANNER
    position: {x: 960, y: 0}
    depends_on: [Plan]
    agent_id: director
    max_new_tasks: 3
    prompt_template: |
      Review the findings on this question: {{ question }}

      Where a finding that matters is weak or contradicted, add a task for the sceptic that depends on it. Where something
      was missed, add one for the researcher. Add nothing if the findings are enough. Keep the briefing.
  - id: Briefing
    position: {x: 1600, y: 0}
    depends_on: [Gaps]
    agent_id: writer
    include_upstream: false
    prompt_template: |
      Write a one-page briefing that answers this question: {{ question }}

      Give the answer and how sure it is, the findings that support it, the best case against it, and what to verify
      before acting, since none of this was checked against sources.
      {% for name, finding in tasks.items() | reverse %}
      ## {{ name }}

      {{ finding }}
      {% endfor %}
