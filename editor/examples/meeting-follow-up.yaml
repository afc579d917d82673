format_version: 1
name: meeting-follow-up
title: Meeting follow-up
description: Turns rough notes into decisions, actions and open questions, then an email and the next agenda.
variables:
  - name: notes
    description: The meeting's notes or transcript
    type: long_text
    required: true
    default_value: |
      Launch moves from 3 to 17 March because payment testing is late.
      Design will send the new checkout screens by Friday. Support wants a help page, nobody assigned yet.
      Agreed to drop gift cards from the first release. Unclear whether legal must review the refund wording.
agents:
  - id: extractor
    role: Note taker
    system_prompt: You report only what the notes say. Where they leave something out, you write "not stated".
  - id: writer
    role: Writer
    system_prompt: You write short, plain messages that busy people will read to the end.
tasks:
  - id: Decisions
    position: {x: 0, y: 0}
    agent_id: extractor
    prompt_template: "List the decisions in these notes.\n\n{{ notes }}"
  - id: Actions
    position: {x: 0, y: 140}
    agent_id: extractor
    prompt_template: "Make a table of the actions in these notes, with an owner and a date for each.\n\n{{ notes }}"
  - id: Questions
    title: Open questions
    position: {x: 0, y: 280}
    agent_id: extractor
    prompt_template: "List what these notes leave unresolved.\n\n{{ notes }}"
  - id: Email
    title: Follow-up email
    position: {x: 340, y: 70}
    depends_on: [Decisions, Actions]
    agent_id: writer
    prompt_template: Write the follow-up email to everyone who attended.
  - id: Agenda
    title: Next agenda
    position: {x: 340, y: 210}
    depends_on: [Actions, Questions]
    agent_id: writer
    prompt_template: Write the agenda for the next meeting, in five items at most.
