format_version: 1
name: pros-and-cons
title: Pros and cons
description: Two agents argue opposite sides at the same time, and a third decides.
variables:
  - name: question
    description: A decision that you are weighing
    required: true
    default_value: Should our five-person team move to a four-day week?
agents:
  - id: analyst
    role: Analyst
    system_prompt: You frame decisions neutrally and briefly.
  - id: advocate
    role: Advocate
    system_prompt: You make the strongest honest case for the side you are given. You never invent figures.
  - id: decider
    role: Decision maker
    system_prompt: You weigh arguments on their evidence, and you commit to an answer.
tasks:
  - id: Frame
    title: Frame the decision
    position: {x: 0, y: 80}
    agent_id: analyst
    prompt_template: |
      {{ question }}

      List the three things that matter most in this decision, a sentence each.
  - id: Pros
    title: The case for
    position: {x: 320, y: 0}
    depends_on: [Frame]
    agent_id: advocate
    prompt_template: |
      Argue that the answer is yes, in under 150 words: {{ question }}

      Address these points:
      {{ Frame }}
  - id: Cons
    title: The case against
    position: {x: 320, y: 160}
    depends_on: [Frame]
    agent_id: advocate
    prompt_template: |
      Argue that the answer is no, in under 150 words: {{ question }}

      Address these points:
      {{ Frame }}
  - id: Decision
    title: Decide
    position: {x: 640, y: 80}
    depends_on: [Pros, Cons]
    agent_id: decider
    prompt_template: |
      {{ question }}

      Read both cases below. Give your decision, the reasons that settled it, and what would change your mind.
