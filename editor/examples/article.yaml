format_version: 1
name: article
title: Draft, review, revise
description: A writer drafts a short article, two reviewers read it in parallel, and the writer revises.
output: '{{ Final }}'
variables:
  - name: topic
    description: What the article is about
    required: true
    default_value: Why bread goes stale faster in the fridge
  - name: audience
    description: Who will read it
    type: choice
    choices: [curious adults, ten-year-olds, specialists]
    default_value: curious adults
  - name: words
    description: About how long it should be
    type: number
    default_value: 250
agents:
  - id: writer
    role: Writer
    system_prompt: You write clear, concrete prose for {{ audience }}. You reply with the text alone.
  - id: fact_checker
    role: Fact checker
    system_prompt: You doubt every claim, and you say so when you cannot tell whether one is true.
  - id: editor
    role: Editor
    system_prompt: You cut what {{ audience }} would skip, and flag what they would not follow.
tasks:
  - id: Outline
    position: {x: 0, y: 80}
    agent_id: writer
    prompt_template: 'Outline a short article in four points: {{ topic }}'
  - id: Draft
    position: {x: 320, y: 80}
    depends_on: [Outline]
    agent_id: writer
    prompt_template: Write about {{ words }} words on "{{ topic }}", following this outline.
  - id: Facts
    title: Check the facts
    position: {x: 640, y: 0}
    depends_on: [Draft]
    agent_id: fact_checker
    prompt_template: List the claims in this draft that are wrong or doubtful, and correct them.
  - id: Style
    title: Check the style
    position: {x: 640, y: 160}
    depends_on: [Draft]
    agent_id: editor
    prompt_template: Give the three changes that would most improve this draft.
  - id: Final
    title: Revise
    position: {x: 960, y: 80}
    depends_on: [Facts, Style]
    agent_id: writer
    prompt_template: |
      Revise this draft using the two reviews that follow it. Keep it to about {{ words }} words.

      {{ Draft }}
