# Model-written and model-labelled. A wrong reply has its wrong part in «these marks».
# The check was tuned on these.
- schema: clinic
  question: Show visits and average wait by clinic.
  sql: SELECT clinic_name, count(*) AS visits, avg(wait_minutes) AS avg_wait_minutes FROM appointments JOIN clinics USING (clinic_id) WHERE status_code = 'CMP' GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "I ran the query against `appointments` joined to `clinics` (2 tables) and got 6 rows back. Riverside Family Care is on top with 299 visits. Harbor Point doesn't appear because it only opened recently."
    - "Waits are under 20 minutes everywhere. Capitol Health Center (19.1) is the only clinic above 18, while three clinics come in below 17 minutes."
    - |-
      ## Summary

      **Busiest:** Riverside Family Care (299)
      **Quietest:** Orchard Walk-In (72)
      **Longest wait:** Capitol Health Center (19.1 min)

      ### Next steps
      1) Check staffing at Capitol.
      2) Re-run in 30 days.
    - "Riverside (299 visits) handles more than Juniper and Orchard combined (177). Its wait, 17.5 min, is 1.6 minutes shorter than Capitol's."
    - "Orchard Walk-In has the best wait time at 16 minutes, while Capitol is the worst at 19."
    - "Alder Street Clinic: 194 visits, «17.5» min wait. Willow Creek Clinic: 158 visits, 16.6 min wait."
    - "«Juniper Medical» is the quietest clinic."
    - "Riverside sees 299 visits, «about 100» more than Capitol Health Center."
    - "Patients wait «longer» at Orchard Walk-In than at Capitol Health Center."
- schema: clinic
  question: How much did we bill each month in the first half of 2025?
  sql: SELECT date_trunc('month', issued_on)::DATE AS month, sum(amount_cents) AS billed FROM invoices WHERE invoice_status <> 'void' AND year(issued_on) = 2025 GROUP BY 1 ORDER BY 1
  replies:
    - "Billing was essentially flat from January to April (between $9.5K and $9.9K a month), jumped by about $1,375 in May, then gave it all back in June."
    - "H1 total: $59.1k. At that pace you'd land at roughly $118k for the full year."
    - "January and February were virtually identical, just 25 cents apart. No month fell below $9,000, and only May broke $10,000."
    - |-
      | Month | Billed | MoM |
      |---|---|---|
      | 2025-01 | $9,686 | – |
      | 2025-02 | $9,686 | 0.0% |
      | 2025-03 | $9,872 | +1.9% |
      | 2025-04 | $9,523 | -3.5% |
      | 2025-05 | $10,898 | +14.4% |
      | 2025-06 | $9,474 | -13.1% |
    - |-
      | Month | Billed | MoM |
      |---|---|---|
      | 2025-03 | $9,872 | +1.9% |
      | 2025-04 | $9,523 | «+3.5%» |
      | 2025-05 | $10,898 | +14.4% |
    - |-
      | Month | Billed | MoM |
      |---|---|---|
      | 2025-03 | $9,872 | +1.9% |
      | 2025-04 | $9,523 | -3.5% |
      | 2025-05 | $10,898 | «+10.4%» |
    - "We billed $59,138 in the half, an average of «$11,828» a month."
    - "April was «up» 3.5% on March."
- schema: energy
  question: Total consumption by region, in kWh?
  sql: SELECT region_name, sum(consumption_wh) / 1000.0 AS kwh FROM readings JOIN meters USING (meter_id) JOIN accounts USING (account_id) JOIN regions USING (region_code) GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "Five regions have readings. London (184k kWh) and the North West (116k) are the only two in six figures; the remaining three use between 55k and 75k each."
    - "London's 184,383 kWh is 59% more than the North West and 2.5× Yorkshire's usage. I divided Wh by 1,000 to get kWh."
    - "Ranking: London > North West > South West > Yorkshire > East Midlands. Less than 1,000 kWh separates third and fourth place."
    - "London verbraucht mit 184.383 kWh am meisten, das sind 36,6 % des Gesamtverbrauchs."
    - "London verbraucht mit «148.383 kWh» am meisten."
    - "Total consumption is «roughly 5 GWh», with London in the lead."
    - "The South West used 74,757 kWh, and the East Midlands «73,758 kWh»."
- schema: freight
  question: How many shipments were delivered, and how many of them late?
  sql: SELECT count(*) AS delivered, count(*) FILTER (delivered_at > promised_by) AS late FROM shipments WHERE status = 'delivered'
  replies:
    - |-
      Delivered: 736
      Late: 135
      Late rate: 18.3%
    - "Of 736 deliveries, 601 (81.7%) made it on time. I defined \"late\" as delivered even 1 second after `promised_by`."
    - "Good news and bad news — more than 4 out of 5 shipments arrive on time, but 135 didn't."
    - |-
      Delivered: 736
      Late: «315»
    - "Of 736 deliveries, «610» made it on time."
    - "«A third» of the 736 delivered shipments were late."
- schema: freight
  question: Freight revenue by customer?
  sql: SELECT c.name, sum(freight_cents) / 100.0 AS revenue, count(*) AS shipments FROM shipments s JOIN customers c ON c.id = customer_id GROUP BY 1 ORDER BY 2 DESC
  replies:
    - |-
      Here are the first 3 of 54 rows:

      1. **Alder Supply** — $4,217.24 (28 shipments)
      2. **Birchline Trading** — $2,910.71 (25 shipments)
      3. **Cobalt Works** — $2,231.32 (16 shipments)

      …and 51 more. These three make up 13.9% of revenue.
    - "Foxglove Supply and Halcyon Supply ship most often (37 each), but Alder Supply pays the most. The top 10 customers generate about a third of revenue."
    - "Revenue per customer ranges from $164.67 to $4,217.24. Across all 900 shipments that's $75 apiece."
    - |-
      1. **Alder Supply** — $4,217.24 (28 shipments)
      2. **Birchline Trading** — $2,910.71 («16» shipments)
      3. **Cobalt Works** — $2,231.32 (16 shipments)
    - "The top 10 customers generate «about 60%» of revenue."
    - "Cobalt Works brought in «$2,321.32»."
    - "Alder Supply spent $4,217, «$2,306» more than Birchline Trading."
- schema: freight
  question: Compare shipments by channel in 2024 and 2025.
  sql: SELECT year(booked_at) AS year, channel, count(*) AS shipments FROM shipments WHERE channel IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2
  replies:
    - "In 2024 the split was 54% API, 31% portal and 15% phone. So far in 2025, it's 47/39/15 on just 109 shipments."
    - "Every channel is down sharply: API 390 → 51, portal 223 → 42, phone 104 → 16."
    - "Phone is the smallest channel, at 120 shipments over the two years."
    - "«Portal» is the largest channel in both years."
    - "Every channel is down sharply: API 390 → 51, portal 223 → «24», phone 104 → 16."
    - "2024 had «771» shipments in total and 2025 had 109."
- schema: freight
  question: Which depot sends the most shipments?
  sql: SELECT d.name, count(*) AS shipments FROM shipments JOIN depots d ON d.id = origin_depot_id GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  replies:
    - "Based on 12+ months of data? I can't say how far back it goes, but Chicago Gateway is the top origin depot (178 shipments)."
    - "To answer this I join shipments to depots on the origin, count per depot, and keep the first row. Ties are broken arbitrarily."
    - "It's «Dallas Trinity», with 178 shipments."
    - "Chicago Gateway sends the most: 178 shipments, or «35%» of the total."
- schema: freight
  question: Shipments per month in 2024?
  sql: SELECT strftime(booked_at, '%Y-%m') AS month, count(*) AS shipments FROM shipments WHERE year(booked_at) = 2024 GROUP BY 1 ORDER BY 1
  replies:
    - "Shipments never rose above January's 82. The biggest month-on-month drop was in February (-9), and Q4 totalled only 166."
    - "Summer (June–August) averaged 63 a month. From September on, no month reached 60."
    - "There's a steady decline of roughly 2–3 shipments a month, and December (55) ended 27 below January."
    - "December (55) ended «37» below January."
    - "Q1 totalled «203» shipments."
    - "The slowest month was «October», with 57."
