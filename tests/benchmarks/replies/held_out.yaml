# Model-written and model-labelled. A wrong reply has its wrong part in «these marks».
# The check was not tuned on these. Whoever tunes on them should write others.
- schema: clinic
  question: How many invoices over $200 are still open?
  sql: SELECT count(*) FROM invoices WHERE invoice_status = 'open' AND amount_cents > 20000
  replies:
    - "Happy to help! Right now **78** open invoices exceed $200. That only counts status = open, so voided ones are left out."
    - "We're sitting on close to 80 unpaid invoices above the $200 mark."
    - "I found «780» open invoices above $200."
    - "About «five dozen» invoices over $200 are open."
- schema: clinic
  question: Break payments down by method.
  sql: SELECT method, count(*) AS payments, sum(amount_usd) AS total_usd FROM payments GROUP BY 1 ORDER BY 3 DESC
  replies:
    - |-
      Here's how the 1,091 payments split:

      | Method | # | Amount | % of total |
      |---|---|---|---|
      | Insurer EFT | 396 | $65.0K | 47.1% |
      | Card | 445 | $43.8K | 31.7% |
      | Check | 82 | $14.9K | 10.8% |
      | Cash | 168 | $14.4K | 10.4% |

      💡 Insurers pay about $164 per transaction, versus $98 for cards.
    - "Insurers account for nearly half of the $138K collected. Cards bring in about $21K less despite having 49 more transactions. Checks are rare (82, under 8% of payments)."
    - "By amount: insurer EFT first, then card, with check narrowly ahead of cash."
    - |-
      | Method | Amount | % of total |
      |---|---|---|
      | Insurer EFT | $65.0K | 47.1% |
      | Card | $43.8K | «37.1%» |
      | Check | $14.9K | 10.8% |
      | Cash | $14.4K | 10.4% |
    - "Patients paid by cash «82» times, for $14,408."
    - "«Card» is the largest source of money, at $43,806."
- schema: clinic
  question: What are the shortest, average and longest waits?
  sql: SELECT min(wait_minutes) AS min_wait, round(avg(wait_minutes), 1) AS avg_wait, max(wait_minutes) AS max_wait FROM appointments
  replies:
    - "The typical wait is 17.4 minutes. At best patients were seen after a single minute; at worst they waited about an hour and a quarter (74 min)."
    - "Min 1, mean 17.4, max 74 (all in minutes) — a 73-minute spread."
    - "Waits average 17.4 minutes, and the worst case was «47 minutes»."
    - "Waits average «17.4 hours», from 1 to 74."
- schema: energy
  question: What share of bills is overdue, by tariff?
  sql: SELECT tariff_name, round(100.0 * avg((status = 'overdue')::INT), 1) AS overdue_pct, count(*) AS bills FROM bills JOIN accounts USING (account_id) JOIN tariffs USING (tariff_id) GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "Night Owl, Fixed 24 Green and Fixed 12 are tied at 8.8%, which is 0.9 points above Standard Variable (7.9%)."
    - "About 1 in 12 bills is overdue whichever tariff you look at. Fixed 12 has 342 bills, so its 8.8% means around 30 overdue."
    - "Business Flex has 137 bills, and «18%» of them are overdue."
    - "Fixed 12 has an 8.8% overdue rate on «483» bills."
- schema: energy
  question: Billed energy per quarter in 2024, with the change on the quarter before?
  sql: SELECT q AS quarter, kwh, kwh / lag(kwh) OVER (ORDER BY q) - 1 AS change FROM (SELECT quarter(issued_on) AS q, sum(billed_kwh) AS kwh FROM bills WHERE year(issued_on) = 2024 GROUP BY 1) ORDER BY 1
  replies:
    - |-
      - Q1: 169.1 MWh
      - Q2: 140.0 MWh (▼17%)
      - Q3: 136.3 MWh (▼3%)
      - Q4: 55.3 MWh (▼59%)

      From Q1 to Q4 that is a 67% decline.
    - "Q1 was the high point (169k kWh). Q2 and Q3 were within 4k kWh of each other."
    - "Billed energy «increased» 59% in Q4."
    - "«Q2» was the highest quarter of the year."
    - "The four quarters add up to «about 600,000 kWh»."
- schema: freight
  question: How many shipments are in each status?
  sql: SELECT status, count(*) AS n FROM shipments GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "The vast majority — 736, or roughly four in five — have been delivered. The remaining 164 are cancelled (86), returned (59), in transit (15) or lost (4)."
    - "delivered: 736 | cancelled: 86 | returned: 59 | in_transit: 15 | lost: 4"
    - "Of 900 shipments, 736 have been delivered. The remaining «146» have not."
    - "There are «15» lost shipments and 4 in transit."
- schema: freight
  question: Did invoiced revenue grow from Q1 2024 to Q1 2025?
  sql: SELECT year(issued_on) AS year, sum(total_cents) / 100.0 AS revenue FROM invoices WHERE quarter(issued_on) = 1 GROUP BY 1 ORDER BY 1
  replies:
    - "Unfortunately not: Q1 2025 revenue ($9,487) was only 52% of Q1 2024's ($18,285)."
    - "Year over year, Q1 revenue is down 48.1%, or about $8.8k."
    - "Q1 revenue is down «about $12k» year over year."
    - "Q1 2025 came in «higher» than Q1 2024, at $9,487."
- schema: clinic
  question: How many patients registered each year?
  sql: SELECT year(registered_at) AS year, count(*) AS patients FROM patients WHERE NOT is_test GROUP BY 1 ORDER BY 1
  replies:
    - "Sure thing. 2021: 77 patients. 2022: 103. 2023: 110. Growth slowed from 26 extra patients to 7."
    - "We've added 290 patients over three years, with more than a third of them joining in 2023."
    - "«2022» was the biggest year for registrations."
    - "We added 77 patients in 2021 and «130» in 2022."
- schema: clinic
  question: Which city has the most patients?
  sql: SELECT city FROM patients JOIN clinics ON clinic_id = home_clinic_id GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  replies:
    - "It's Portland, by some distance."
    - "Your largest patient base is in «Bend»."
- schema: energy
  question: How many outages did each region have, and how many customers were affected?
  sql: SELECT region_name, count(*) AS outages, sum(customers_affected) AS customers_affected FROM outages JOIN regions USING (region_code) GROUP BY 1 ORDER BY 3 DESC
  replies:
    - "Outages are concentrated in the North West (32 of 90, 36%), which also has 38% of affected customers. East Midlands saw the smallest impact: 6,655 customers across nine outages."
    - "On average an outage affects 975 customers. Yorkshire's 17 outages hit a little over 16,000."
    - "The South West had 24 outages affecting «16,101» customers."
    - "The North West had «twice» as many outages as the South West."
- schema: energy
  question: What is the average bill?
  sql: SELECT avg(net_pence + vat_pence) / 100 AS avg_bill FROM bills WHERE voided_at IS NULL
  replies:
    - "Customers are billed **£160.07** on average (net + VAT)."
    - "Roughly £160 a bill."
    - "The mean bill is «£1,600.68»."
    - "On average, a bill is «just under £150»."
- schema: freight
  question: Average parcel weight by packaging?
  sql: SELECT packaging, avg(weight_g) / 1000 AS avg_kg, count(*) AS parcels FROM parcels GROUP BY 1 ORDER BY 3 DESC
  replies:
    - "Weights vary enormously: 1.03 kg for an envelope, about 10 kg for boxes and tubes, and 180 kg for a pallet. Nearly three quarters of parcels are boxes."
    - "Tubes are slightly heavier than boxes (10.6 vs 9.8 kg), though there are only 125 of them."
    - "There are «141» tubes, averaging 10.6 kg."
    - "«Envelopes» are the most common packaging."
- schema: freight
  question: How many drivers have left?
  sql: SELECT count(*) AS drivers FROM drivers WHERE left_on IS NOT NULL
  replies:
    - "Just 4 so far."
    - "So far «twelve» drivers have left."
