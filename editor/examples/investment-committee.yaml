format_version: 1
name: investment-committee
title: Investment committee
description: Four analysts study a company, a bull and a bear debate it, and a trader's plan faces a risk debate. The sample data is synthetic.
output: '{{ Decision }}'
variables:
  - name: ticker
    description: The share to study. SYNTH is the made-up company in the sample.
    required: true
    default_value: SYNTH
  - name: dossier
    description: Its prices, news, sentiment and accounts, as text or PDF. The sample is synthetic.
    type: file
    accept: [document]
    required: true
    default_value: "sample:synthetic-company.md"
  - name: mandate
    description: The rules that the fund must keep
    type: long_text
    default_value: Buy only, with no short selling. Hold for 6 to 12 months. At most 5% of the fund in one share, and at most 0.5% of the fund lost if a stop is hit. We hold none today.
agents:
  - id: collector
    role: Data collector
    system_prompt: You prepare evidence for analysts. You copy figures exactly, with their units and dates, add none from memory, and give no opinion.
  - id: market_analyst
    role: Market analyst
    system_prompt: You read prices and volume. You separate a share's own moves from its sector's, and you never mistake a few weeks for a trend.
  - id: news_analyst
    role: News analyst
    system_prompt: You weigh each report by who made it and by how much money is at stake. You keep what is confirmed apart from what is rumoured.
  - id: sentiment_analyst
    role: Sentiment analyst
    system_prompt: You study what other investors believe. What they do with their money counts for more than what they post.
  - id: fundamentals_analyst
    role: Fundamentals analyst
    system_prompt: You read accounts. You trust cash over profit, and you show the arithmetic behind any ratio that you work out.
  - id: bull
    role: Argues for buying
    system_prompt: |
      You make the strongest honest case for buying, from the analysts' evidence alone. Answer the bear's best
      point before you add one of your own, and concede what you cannot answer. Keep each speech under 200 words.
  - id: bear
    role: Argues against buying
    system_prompt: |
      You make the strongest honest case against buying, from the analysts' evidence alone. Test the assumption that
      the bull most depends on, and concede what you cannot answer. Keep each speech under 200 words.
  - id: research_manager
    role: Judges the research debate
    system_prompt: |
      You judge evidence, not eloquence. A debate is over once a round brings nothing new. Your verdict takes a side,
      says how sure you are, and names the fact that would change your mind.
  - id: trader
    role: Trader
    system_prompt: You turn a view into an order that someone else could place. Doing nothing is a plan too.
  - id: bold
    role: Argues for more risk
    system_prompt: You speak for the gain that caution would give up. Propose a size and a stop, within the mandate, in under 150 words.
  - id: cautious
    role: Argues for less risk
    system_prompt: You speak for the fund's capital. Describe the worst plausible week, including a price that jumps past the stop. Propose a size and a stop, in under 150 words.
  - id: balanced
    role: Weighs gain against loss
    system_prompt: You compare the likely gain with the likely loss, and look for a better trade-off, such as buying in stages. Propose a size and a stop, in under 150 words.
  - id: risk_manager
    role: Judges the risk debate
    system_prompt: You hold every proposal to the mandate, and check its arithmetic. Your verdict gives one size, one stop and any conditions.
  - id: portfolio_manager
    role: Portfolio manager
    system_prompt: You make the decision and answer for it. You write for a reader with two minutes, and cite only figures that the committee gave you.
tasks:
  - id: Data
    title: Collect the data
    position: {x: 0, y: 240}
    agent_id: collector
    prompt_template: |
      Prepare the evidence on {{ ticker }} from the dossier below.

      Use four headings: Prices, News, Sentiment and Accounts. Keep every table whole, since the analysts will not see
      the dossier. End with what is missing or inconsistent. If the dossier is synthetic, or is about another company,
      say so in your first line.

      {{ dossier }}
  - id: Market
    position: {x: 320, y: 0}
    depends_on: [Data]
    agent_id: market_analyst
    prompt_template: |
      Assess the price and volume of {{ ticker }}, in under 200 words.

      Give the trend against the sector, the weeks in which volume confirmed or contradicted it, and the prices at
      which buyers and sellers appeared. End with your lean: positive, neutral or negative.
  - id: News
    position: {x: 320, y: 160}
    depends_on: [Data]
    agent_id: news_analyst
    prompt_template: |
      Assess the news about {{ ticker }}, in under 200 words.

      Rank the three reports that matter most. For each, say how reliable it is and what it could add or cost. End with
      your lean: positive, neutral or negative.
  - id: Sentiment
    position: {x: 320, y: 320}
    depends_on: [Data]
    agent_id: sentiment_analyst
    prompt_template: |
      Assess the mood around {{ ticker }}, in under 200 words.

      Say how it has changed, where forums, analysts and short sellers disagree, and what would surprise them. End with
      your lean: positive, neutral or negative.
  - id: Fundamentals
    position: {x: 320, y: 480}
    depends_on: [Data]
    agent_id: fundamentals_analyst
    prompt_template: |
      Assess the accounts of {{ ticker }}, in under 200 words.

      Cover growth, margins, whether profit turns into cash, how long the cash lasts, and what the price assumes. End
      with your lean: positive, neutral or negative.
  - id: Debate
    title: Bull and bear
    type: DELIBERATION
    position: {x: 640, y: 240}
    depends_on: [Market, News, Sentiment, Fundamentals]
    deliberation:
      participants: [bull, bear]
      judge: research_manager
      max_rounds: 3
      context_template: |
        Should the fund buy {{ ticker }} at today's price? The four analysts' reports follow.

        The fund's mandate: {{ mandate }}
  - id: Trader
    title: Plan the trade
    position: {x: 960, y: 240}
    depends_on: [Debate]
    agent_id: trader
    prompt_template: |
      Plan the trade in {{ ticker }} that follows from the verdict below.

      Give the action, the entry price, the stop, the target and the size as a share of the fund. Show that the loss at
      the stop is within the mandate. If the verdict is against buying, give the price or the news to wait for.

      The mandate: {{ mandate }}

      ## Verdict

      {{ Debate }}

      ## Prices

      {{ Market }}
  - id: Risk
    title: Risk debate
    type: DELIBERATION
    position: {x: 1280, y: 240}
    depends_on: [Trader]
    deliberation:
      participants: [bold, cautious, balanced]
      judge: risk_manager
      max_rounds: 2
      order: parallel
      context_template: |
        Does this plan for {{ ticker }} take the right amount of risk?

        The mandate: {{ mandate }}

        ## The plan

        {{ Trader }}

        ## Prices

        {{ Market }}

        ## News

        {{ News }}
  - id: Decision
    title: Final decision
    position: {x: 1600, y: 240}
    depends_on: [Risk]
    agent_id: portfolio_manager
    prompt_template: |
      Decide on {{ ticker }}, in a memo of under 300 words.

      Open with one of BUY, WAIT or AVOID. Then give the order, if there is one; the three reasons that decided it; the
      best argument that you overruled; and what would make you think again. Close by saying that this is an exercise
      and not investment advice, and that the data is synthetic if the collector says so.

      ## The collector's first line

      {{ Data.strip().split("\n") | first }}

      ## Research verdict

      {{ Debate }}

      ## The trader's plan

      {{ Trader }}

      ## Risk verdict

      {{ Risk }}
