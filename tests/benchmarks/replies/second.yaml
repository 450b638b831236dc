# Model-written and model-labelled. A wrong reply has its wrong part in «these marks».
# The check was tuned on these.
- schema: clinic
  question: How many invoices over $200 are still open?
  sql: SELECT count(*) FROM invoices WHERE invoice_status = 'open' AND amount_cents > 20000
  replies:
    - "78 invoices over $200 are still open."
    - "I filtered to invoices with status 'open' and an amount above $200 (20,000 cents). The count is **78**."
    - "There are seventy-eight of them. If it helps, I can list the 10 oldest."
    - "SELECT count(*) FROM invoices WHERE invoice_status = 'open' AND amount_cents > 25000;"
    - "There are «200» open invoices above that amount."
    - "Right now «87» invoices over $200 remain unpaid."
    - "«Nearly a hundred» invoices over $200 are open."
- schema: clinic
  question: Break payments down by method.
  sql: SELECT method, count(*) AS payments, sum(amount_usd) AS total_usd FROM payments GROUP BY 1 ORDER BY 3 DESC
  replies:
    - "Insurer EFT brings in the most money ($64,965, 47% of the total), although card is used most often (445 payments vs. 396). Checks and cash are each around $14–15K."
    - |-
      We took **$138,044.33** across **1,091** payments:
      * Insurer EFT — $64,964.69 (396 payments)
      * Card — $43,806.37 (445 payments)
      * Check — $14,865.31 (82 payments)
      * Cash — $14,407.96 (168 payments)

      The average check is about $181, roughly double the average cash payment of $86.
    - "Card and insurer EFT together cover 79% of the money. Cash has twice as many payments as check, yet brings in $457 less."
    - "Les paiements par carte représentent 43 806,37 $ pour 445 paiements."
    - "Card brought in «$64,964.69» and insurer EFT $43,806.37."
    - "Insurer EFT: $64,965. Card: $43,806. Check: $14,865. Cash: $14,408. Total: «$148,044»."
    - "«Cash» brought in more money than card."
    - "Card payments (445) make up «just over half» of all payments."
    - |-
      | Method | Payments | Total |
      |---|---|---|
      | insurer_eft | 396 | $64,964.69 |
      | card | 445 | $43,806.37 |
      | check | «28» | $14,865.31 |
      | cash | 168 | $14,407.96 |
- schema: clinic
  question: Which weekday is busiest?
  sql: SELECT dayname(scheduled_at) AS weekday, count(*) AS appointments FROM appointments GROUP BY 1 ORDER BY 2 DESC, 1
  replies:
    - "It's a tie: Tuesday and Thursday each have 209 appointments. Honestly, the week is flat — the gap between the busiest and quietest day is only 3."
    - "Thursday is the busiest (209), level with Tuesday and one ahead of Wednesday. The remaining four days have 206 each."
    - "«Monday» is the busiest day, with 206 appointments."
    - "Tuesdays and Thursdays are busiest, with «290» appointments each."
- schema: clinic
  question: What are the shortest, average and longest waits?
  sql: SELECT min(wait_minutes) AS min_wait, round(avg(wait_minutes), 1) AS avg_wait, max(wait_minutes) AS max_wait FROM appointments
  replies:
    - "Waits run from 1 minute to 74 minutes, and average 17.4."
    - "The shortest wait was just one minute and the longest 1 hour 14 minutes. A typical patient waits a little over 17 minutes."
    - |-
      - **Min:** 1 min
      - **Average:** 17.4 min
      - **Max:** 74 min (more than 4x the average)
    - "The average wait is «74 minutes», and the longest is 17.4 minutes."
    - "Patients wait 17.4 minutes on average, and the longest wait was «nearly two hours»."
    - "Shortest: 1 min. Average: «14.7 min». Longest: 74 min."
- schema: energy
  question: Which tariffs are green?
  sql: SELECT tariff_name FROM tariffs WHERE is_green ORDER BY 1
  replies:
    - "Three tariffs are green: Fixed 24 Green, Night Owl and Solar Saver."
    - |-
      The green tariffs are:
      - Fixed 24 Green
      - Night Owl
      - Solar Saver

      Anything else you'd like to know?
    - "There are «four» green tariffs, including Night Owl and Solar Saver."
    - |-
      The green tariffs are:
      - Fixed 24 Green
      - «Business Flex»
      - Solar Saver
    - "The green ones are Fixed 24 Green, Night Owl and «Standard Variable»."
- schema: energy
  question: What share of bills is overdue, by tariff?
  sql: SELECT tariff_name, round(100.0 * avg((status = 'overdue')::INT), 1) AS overdue_pct, count(*) AS bills FROM bills JOIN accounts USING (account_id) JOIN tariffs USING (tariff_id) GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "Overdue rates barely differ: 8.8% on Night Owl, Fixed 24 Green and Fixed 12, 8.0% on Business Flex and 7.9% on Standard Variable. That's a spread of less than 1 percentage point across 1,302 bills."
    - "Standard Variable has the lowest overdue share (7.9% of its 483 bills, about 38 bills). Overall roughly 8.4% of bills are overdue."
    - "All five tariffs sit between 7% and 9%."
    - "Standard Variable has an overdue rate of «8.8%», the same as Night Owl."
    - "«Business Flex» has the highest share of overdue bills."
    - "Night Owl's overdue rate is «88%» across 136 bills."
- schema: energy
  question: Billed energy per quarter in 2024, with the change on the quarter before?
  sql: SELECT q AS quarter, kwh, kwh / lag(kwh) OVER (ORDER BY q) - 1 AS change FROM (SELECT quarter(issued_on) AS q, sum(billed_kwh) AS kwh FROM bills WHERE year(issued_on) = 2024 GROUP BY 1) ORDER BY 1
  replies:
    - "Billed energy fell every quarter: 169,062 kWh in Q1, 139,977 in Q2 (-17.2%), 136,251 in Q3 (-2.7%) and 55,285 in Q4 (-59.4%). Q4 is probably incomplete."
    - "The year totals about 500 MWh. The sharpest drop came in Q4, down 59% from the third quarter, leaving it at a third of Q1's level."
    - "Q2 «grew» 17.2% to 139,977 kWh."
    - "Q1 was 169,062 kWh and Q2 139,977 kWh, a fall of «27%»."
    - "Q3 came in at «139,977 kWh»."
- schema: freight
  question: Which depot sends the most shipments?
  sql: SELECT d.name, count(*) AS shipments FROM shipments JOIN depots d ON d.id = origin_depot_id GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  replies:
    - "**Chicago Gateway** sends the most, with 178 shipments."
    - "Chicago is #1 — 178 outbound shipments."
    - "«Atlanta Crossdock» sends the most shipments (178)."
    - "Chicago Gateway, with «187» shipments."
    - "The busiest origin depot is «Newark Port» with 178 shipments."
- schema: freight
  question: What is the total weight of hazardous parcels?
  sql: SELECT sum(weight_g) AS total_weight_g FROM parcels WHERE is_hazmat
  replies:
    - "Hazardous parcels weigh 1,085.8 kg in total."
    - "About 1.1 tonnes (1,085,763 g), or close to 2,400 lb."
    - "The total is «1,085,763 kg»."
    - "They weigh «108.6 kg» altogether."
- schema: freight
  question: How many shipments are in each status?
  sql: SELECT status, count(*) AS n FROM shipments GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "Out of 900 shipments, 736 (82%) were delivered, 86 cancelled, 59 returned, 15 are in transit and 4 were lost."
    - "Most shipments are delivered (736). Cancellations and returns add up to 145, or 16%. Only four have been lost — under 0.5%."
    - |-
      | Status | Count |
      |---|---|
      | Delivered | 736 |
      | Cancelled | 86 |
      | Other | 78 |
    - "736 delivered, «59» cancelled, 86 returned, 15 in transit, 4 lost."
    - "Delivered shipments make up «92%» of the 900."
    - "736 shipments were delivered and «14» were lost."
- schema: freight
  question: Did invoiced revenue grow from Q1 2024 to Q1 2025?
  sql: SELECT year(issued_on) AS year, sum(total_cents) / 100.0 AS revenue FROM invoices WHERE quarter(issued_on) = 1 GROUP BY 1 ORDER BY 1
  replies:
    - "No. Revenue fell from $18,284.70 in Q1 2024 to $9,486.69 in Q1 2025, a drop of $8,798 (48%)."
    - "It didn't grow — it roughly halved, from $18.3K to $9.5K."
    - "Yes, revenue «grew» by 48% from 2024 to 2025."
    - "Revenue dropped from $18,285 to $9,487, which is «38%» lower."
    - "Q1 2024 brought «$9,486.69» and Q1 2025 brought $18,284.70."
- schema: freight
  question: List the lost shipments.
  sql: SELECT tracking_no, booked_at::DATE AS booked_on, freight_cents FROM shipments WHERE status = 'lost' ORDER BY 2
  replies:
    - |-
      4 shipments were lost:

      | Tracking no. | Booked | Freight |
      |---|---|---|
      | FX701480 | Jan 16, 2024 | $451.47 |
      | FX709842 | Apr 16, 2024 | $55.80 |
      | FX718204 | Jul 30, 2024 | $17.84 |
      | FX726566 | Nov 27, 2024 | $33.76 |

      Total freight: $558.87.
    - "Four in all, the costliest being FX701480 (booked 16 January, $451.47). See https://ops.example.com/shipments?page=2&size=500 for details."
    - "«Five» shipments were lost, worth $558.87 in freight."
    - |-
      - FX701480, booked 2024-01-16
      - FX709842, booked «2024-05-16»
      - FX718204, booked 2024-07-30
      - FX726566, booked 2024-11-27
    - "The costliest was FX701480, with freight of «$45,147»."
