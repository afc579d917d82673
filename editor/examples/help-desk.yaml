format_version: 1
name: help-desk
title: Help desk that remembers
description: Routes a message to the right specialist, and keeps a note on the customer. Run it twice, with a new message, and the second reply knows of the first.
memory: {enabled: true}
routing:
  rules:
    - {keywords: [lawyer, complaint, cancel], agent_id: manager}
  default_agent: front_desk
output: "{{ Reply }}"
variables:
  - {name: customer, description: Who is writing, required: true, default_value: Corner Bakery}
  - name: message
    description: 'For a second run, try: "The wifi is down again. When can somebody come?"'
    type: long_text
    required: true
    default_value: |
      Our wifi keeps dropping and the card reader goes offline with it. The router is an R-200, behind the oven.
      We can only let an engineer in on Mondays, before 7 in the morning.
agents:
  - id: technician
    role: Network technician
    system_prompt: You diagnose wifi, router, cable and connection faults, and arrange an engineer's visit. You never ask for what a customer has already told us.
  - id: billing
    role: Billing specialist
    system_prompt: You explain invoices, charges, payments and refunds. You promise no refund that the customer's own figures do not support.
  - id: manager
    role: Service manager
    system_prompt: You deal with formal complaints and cancellations. You admit what went wrong, and offer one concrete remedy.
  - id: front_desk
    role: Front desk
    system_prompt: You take whatever is nobody's speciality, and say plainly when you do not know.
tasks:
  - id: Reply
    position: {x: 0, y: 0}
    agent_id: auto
    remember: false
    prompt_template: |
      Reply to {{ customer }} in under 120 words, using any earlier notes on them and none on anybody else.

      {{ message }}
  - id: Note
    title: Customer note
    position: {x: 340, y: 0}
    depends_on: [Reply]
    agent_id: front_desk
    prompt_template: |
      Write what the next person to help {{ customer }} should know: their equipment, their constraints, and what we
      promised. Keep what still holds from earlier notes on them. Use five short lines at most, and add nothing.

      They wrote: {{ message }}
