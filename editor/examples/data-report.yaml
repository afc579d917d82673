format_version: 1
name: data-report
title: Data report
description: Cleans a table, works out statistics and charts side by side, and writes a report from those values alone.
output: '{{ Report }}'
variables:
  - name: table
    description: A CSV or Excel file. The sample is synthetic, and holds no real orders.
    type: file
    accept: [table]
    required: true
    default_value: "sample:synthetic-orders.csv"
  - name: question
    description: What the report should answer
    type: long_text
    default_value: Where does our revenue come from, and how is it changing?
agents:
  - id: cleaner
    role: Data steward
    tools: [table_profile, sql]
    system_prompt: |
      You make tables fit for analysis while changing as little as you can. You never invent a value
      or drop a row for being unusual, and you count every row that a change touches.
  - id: statistician
    role: Statistician
    tools: [table_profile, sql]
    system_prompt: |
      Every number that you give is copied from a query's result. Work out shares, differences and
      rounding in SQL too, never in your head. Say how many rows a figure rests on where they are few.
  - id: illustrator
    role: Chart maker
    tools: [table_profile, sql, chart]
    system_prompt: |
      You draw charts that each make one point: a line for change over time, sorted bars to compare
      groups, a scatter for a relation. You name both axes and give units where they are known.
  - id: writer
    role: Report writer
    system_prompt: |
      You write short, plain reports for people who will act on them. You have not seen the data, so
      cite only figures that your colleagues gave you. You may round them, but do not add, subtract
      or count. Where a figure that you need is missing, say so. Do not offer causes as facts.
tasks:
  - id: Clean
    title: Load and clean
    position: {x: 0, y: 80}
    agent_id: cleaner
    prompt_template: |
      Prepare this table for analysis:

      {{ table }}

      1. Profile it, and read the notes.
      2. In one query, remove exact repeats, unify spellings of the same category, and convert any
         column that was left as text by mistake. Save the result as clean.parquet, even if nothing
         needed changing.
      3. Answer with the columns and their types, the rows before and after, each change with the
         rows that it touched, and any gap or doubt that remains. Say so if the data is synthetic.
  - id: Statistics
    position: {x: 320, y: 0}
    depends_on: [Clean]
    agent_id: statistician
    prompt_template: |
      Work out, from 'clean.parquet', the figures that answer this question: {{ question }}

      Give the overall totals, the two or three breakdowns that matter most, and the change over time
      if there is a date. Answer with small Markdown tables, each under a line that says what it counts.
  - id: Charts
    position: {x: 320, y: 160}
    depends_on: [Clean]
    agent_id: illustrator
    prompt_template: |
      Draw two or three charts, from 'clean.parquet', that answer this question: {{ question }}

      Save them in charts/. For each, answer with the Markdown image that the tool gave you, and one
      sentence on what it shows.
  - id: Report
    position: {x: 640, y: 80}
    depends_on: [Statistics, Charts]
    agent_id: writer
    prompt_template: |
      Write a Markdown report that answers this question: {{ question }}

      Open with a title and the answer in two sentences. Follow with the findings as bullets, each
      chart's image beside the finding that it supports, with its path unchanged. End with "About the
      data": what was cleaned, and what the figures cannot show.

      ## How the table was cleaned

      {{ Clean }}

      ## Statistics

      {{ Statistics }}

      ## Charts

      {{ Charts }}
  - id: Numbers
    title: Check the numbers
    type: CHECK
    position: {x: 960, y: 80}
    depends_on: [Report]
    expression: not unsupported_numbers(Report, Clean, Statistics, Charts, question)
    message: 'No source gives these numbers: {{ unsupported_numbers(Report, Clean, Statistics, Charts, question) | join("; ") }}'
