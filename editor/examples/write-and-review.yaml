format_version: 1
name: write-and-review
title: Write and review
description: A writer rewrites until a reviewer scores the text 8 or more, for three passes at most. Then it waits for your approval.
output: '{{ Approve }}'
variables:
  - name: brief
    description: What to write, for whom, and the facts that it must give
    type: long_text
    required: true
    default_value: An email of under 150 words to the members of a climbing gym. It closes from 3 to 14 August for new walls. Memberships are extended by two weeks, and nobody needs to do anything.
tasks:
  - id: Polish
    title: Write, review, rewrite
    type: SUBGRAPH
    position: {x: 0, y: 0}
    graph: one-draft
    inputs:
      brief: '{{ brief }}'
      last_draft: '{{ previous.draft }}'
      advice: '{{ previous.advice }}'
    repeat: {until: result.score >= 8, max: 3}
  - id: Text
    title: Take the last draft
    type: TEMPLATE
    position: {x: 320, y: 0}
    depends_on: [Polish]
    template: '{{ Polish.draft }}'
  - id: Approve
    title: Your approval
    type: APPROVAL
    position: {x: 640, y: 0}
    depends_on: [Text]
    prompt_template: Is this ready to send? Approve it, edit it or reject it.
subgraphs:
  - document:
      name: one-draft
      title: One draft and its review
      output: '{{ dict(draft=Write | trim, score=Review.score, advice=Review.advice) | tojson(2) }}'
      variables:
        - {name: brief, type: long_text, required: true}
        - {name: last_draft, type: long_text, description: Empty on the first pass}
        - {name: advice, type: long_text, description: What the reviewer asked for}
      agents:
        - id: writer
          role: Writer
          system_prompt: You put what the reader most needs first, in plain words. You add no fact that the brief does not give, and reply with the text alone.
        - id: reviewer
          role: Reviewer
          system_prompt: |
            You score a text against its brief, from 1 to 10. A wrong, invented or missing fact scores 5 at most. 8 means that
            you would send it as it is. Your advice names the three changes that matter most, and quotes the words to change.
      tasks:
        - id: Write
          position: {x: 0, y: 0}
          agent_id: writer
          prompt_template: |
            Write to this brief: {{ brief }}
            {% if last_draft %}
            Start from your last draft. Follow the reviewer's advice, and keep what it does not touch.

            ## Your last draft

            {{ last_draft }}

            ## The advice

            {{ advice }}
            {% endif %}
        - id: Review
          position: {x: 320, y: 0}
          depends_on: [Write]
          agent_id: reviewer
          output_schema:
            type: object
            properties:
              advice: {type: string}
              score: {type: integer, minimum: 1, maximum: 10}
            required: [advice, score]
          prompt_template: |
            Review this text against its brief: {{ brief }}

            ## The text

            {{ Write }}
