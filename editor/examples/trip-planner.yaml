format_version: 1
name: trip-planner
title: Trip planner
description: An agent picks the kind of trip, and only that branch runs. A tight budget adds a search for savings.
output: '{{ Itinerary }}'
variables:
  - name: wishes
    description: Who is going, from where, and what they enjoy
    type: long_text
    required: true
    default_value: Two adults from Lyon, by train, in late September. We like long walks, quiet places and a good dinner.
  - name: days
    description: How many days
    type: number
    default_value: 4
  - name: budget
    description: The whole budget, in euros
    type: number
    default_value: 700
agents:
  - id: adviser
    role: Travel adviser
    system_prompt: You plan trips that people can really make, with time to rest. You cannot check timetables or prices, so you mark yours as estimates.
  - id: guide
    role: Local guide
    system_prompt: You recommend one place and give your reasons. You name only places that you are sure exist, and you say what the season changes.
tasks:
  - id: Kind
    title: What kind of trip?
    type: CONDITION
    position: {x: 0, y: 160}
    agent_id: adviser
    choices: [city, outdoors, coast]
    prompt_template: 'Choose the kind of trip that these travellers would enjoy most: {{ wishes }}'
  - id: City
    title: Plan a city break
    position: {x: 320, y: 0}
    depends_on: [Kind]
    when: {Kind: city}
    agent_id: guide
    include_upstream: false
    prompt_template: |
      Choose a city for {{ days }} days. Give the district to stay in, the sights grouped so that each day can be
      walked, what must be booked ahead, and a plan for rain.

      The travellers: {{ wishes }}
  - id: Outdoors
    title: Plan walks
    position: {x: 320, y: 160}
    depends_on: [Kind]
    when: {Kind: outdoors}
    agent_id: guide
    include_upstream: false
    prompt_template: |
      Choose a base for {{ days }} days outdoors. Give routes from easy to hard with their hours and climb, how to
      reach each start, what to pack, and when the weather should turn them back.

      The travellers: {{ wishes }}
  - id: Coast
    title: Plan by the sea
    position: {x: 320, y: 320}
    depends_on: [Kind]
    when: {Kind: coast}
    agent_id: guide
    include_upstream: false
    prompt_template: |
      Choose a place on the coast for {{ days }} days. Give the beaches and whom each suits, how warm the water will be,
      one outing inland, and what closes out of season.

      The travellers: {{ wishes }}
  - id: Costs
    title: Estimate the cost
    position: {x: 640, y: 160}
    depends_on: [City, Outdoors, Coast]
    agent_id: adviser
    output_schema:
      type: object
      properties:
        lines: {type: array, items: {type: string}, description: Each cost with its amount}
        total: {type: number, description: In euros}
      required: [lines, total]
    prompt_template: |
      Estimate what this plan costs the whole party for {{ days }} days, in euros: travel, beds, food and tickets.

      The travellers: {{ wishes }}
  - id: OverBudget
    title: Over budget?
    type: CONDITION
    position: {x: 960, y: 60}
    depends_on: [Costs]
    expression: Costs.total > budget
  - id: Savings
    title: Find savings
    position: {x: 1280, y: 60}
    depends_on: [OverBudget]
    when: {OverBudget: true}
    agent_id: adviser
    include_upstream: false
    prompt_template: |
      Bring these costs down to {{ budget }} euros, giving up first what the travellers would miss least. If it cannot
      be done, say so, and give the lowest honest total.

      The travellers: {{ wishes }}

      {{ Costs }}
  - id: Itinerary
    title: Write the itinerary
    position: {x: 1600, y: 160}
    depends_on: [Costs, Savings]
    agent_id: adviser
    prompt_template: |
      Write the itinerary for {{ days }} days, day by day, with the journeys there and back. Apply any savings that are
      listed below. End with the cost against the budget of {{ budget }} euros, and what to book first.

      The travellers: {{ wishes }}

      ## The plan

      {{ City }}{{ Outdoors }}{{ Coast }}
