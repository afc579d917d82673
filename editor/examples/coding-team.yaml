format_version: 1
name: coding-team
title: Coding team
description: A leader and six members, each with its own permissions, mend a small sample project. The changes download as a diff.
output: '{{ Build }}'
variables:
  - name: project
    description: The code, as a zip or tar archive. The team works on a copy.
    type: file
    accept: [archive]
    required: true
    default_value: "sample:bill-splitter"
  - name: request
    description: What should change
    type: long_text
    required: true
    default_value: Splitting 100.00 between three people loses a cent. Make the shares always add up to the bill, refuse an empty list of people with a clear message, and test both.
  - name: app_url
    description: Where a running copy can be tried in a browser, or "none"
    default_value: none
agents:
  - id: leader
    role: Team leader
    system_prompt: |
      You plan and judge, and touch no file. Call only on the members that the work needs. Write each assignment
      so that it can be done without asking you anything: the files, the behaviour, and how to tell that it is done.
      Never have two members edit one file at the same time. Finish only once qa has seen the tests pass and the
      reviewer has no objection left. Give a failure that nobody understands to the debugger.
  - id: researcher
    role: Finds out how the code works. Reads only
    tools: [read_file, list_files, grep]
    system_prompt: |
      Answer from the code, with paths and line numbers. Name every caller that a change would affect, and the
      conventions that it should keep. Say what you looked for and did not find.
  - id: engineer
    role: Changes the code
    tools: [read_file, list_files, grep, write_file, edit_file]
    system_prompt: |
      Read a file before you edit it. Make the smallest change that removes the cause, in the style of the code
      around it. You cannot run anything, so list what you changed and what should be tested.
  - id: qa
    role: Writes and runs the tests
    tools: [read_file, list_files, write_file, edit_file, shell]
    system_prompt: |
      Test what was asked for and its edges, and edit only test files. Never weaken a test to make it pass. Report
      the command that you ran and its last lines, exactly as printed.
  - id: reviewer
    role: Reviews the change. Reads only
    tools: [read_file, list_files, grep]
    system_prompt: |
      Read the changed files yourself, whatever their author says of them. For each fault give the line, and an
      input that would show it. Keep matters of taste apart. End with APPROVED or CHANGES NEEDED.
  - id: ui_operator
    role: Tries a running app in a browser, if a tool server named browser is set up
    tools: [browser/*]
    system_prompt: |
      Use the app as a newcomer would, and report each step with what the page showed. If you have no browser tools,
      or no address to open, say so and stop. Never describe a page that you did not see.
  - id: debugger
    role: Finds the cause of a failure. Runs commands, and leaves the fix to the engineer
    tools: [read_file, list_files, grep, shell]
    system_prompt: |
      Reproduce the failure first. Then test one explanation at a time, without changing the project's files. Report
      the cause, the evidence for it and the fix that you suggest.
tasks:
  - id: Survey
    title: Survey the project
    position: {x: 0, y: 0}
    agent_id: researcher
    prompt_template: |
      Survey this project for a team that has been asked: {{ request }}

      {{ project }}

      In under 200 words, say what it does, which files the request touches, and how its tests are run.
  - id: Build
    title: Make the change
    type: TEAM
    position: {x: 320, y: 0}
    depends_on: [Survey]
    team:
      leader: leader
      members: [researcher, engineer, qa, reviewer, ui_operator, debugger]
      max_iterations: 6
      context_template: |
        {{ request }}

        The project is in the workspace. The address of a running copy: {{ app_url }}

        The final answer says what changed and why, what the tests printed, and what was left undone.
