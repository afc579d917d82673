format_version: 1
name: code-review
title: Code review panel
description: Three reviewers each look for one kind of fault, and a lead merges their findings.
variables:
  - name: code
    description: The code to review
    type: long_text
    required: true
    default_value: |
      def total_for(db, customer):
          rows = db.execute(f"SELECT id FROM orders WHERE customer = '{customer}'")
          prices = [db.execute("SELECT price FROM orders WHERE id = ?", row).fetchone()[0] for row in rows]
          return sum(prices[1:])
  - name: suggest_fix
    description: Also write the corrected code
    type: boolean
    default_value: true
agents:
  - id: reviewer
    role: Code reviewer
    system_prompt: |
      Report only faults that you can point to a line for. If you find none, say so.

      The code under review:

      ```
      {{ code }}
      ```
  - id: lead
    role: Lead reviewer
    system_prompt: You merge reviews into one short list, most serious first, with no repeats.
tasks:
  - id: Intent
    title: What it should do
    position: {x: 0, y: 140}
    agent_id: reviewer
    prompt_template: Say in two sentences what this code is meant to do.
  - id: Bugs
    position: {x: 320, y: 0}
    depends_on: [Intent]
    agent_id: reviewer
    prompt_template: Find inputs for which the code does not do what it is meant to.
  - id: Security
    position: {x: 320, y: 140}
    depends_on: [Intent]
    agent_id: reviewer
    prompt_template: Find places where the code trusts input that it should not.
  - id: Speed
    position: {x: 320, y: 280}
    depends_on: [Intent]
    agent_id: reviewer
    prompt_template: Find what would be slow with a thousand times more data.
  - id: Verdict
    position: {x: 640, y: 140}
    depends_on: [Bugs, Security, Speed]
    agent_id: lead
    prompt_template: |
      Merge the reviews below, and say whether the code can ship.
      {% if suggest_fix %}
      Then write the corrected code. The original:

      ```
      {{ code }}
      ```
      {% endif %}
