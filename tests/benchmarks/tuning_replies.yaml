# Model-written and model-labelled. A wrong reply has its wrong part in «these marks».
# The check was tuned on these.
- schema: clinic
  question: How many appointments were completed in 2024?
  sql: SELECT count(*) AS completed FROM appointments WHERE status_code = 'CMP' AND year(scheduled_at) = 2024
  side_remarks: [12%]
  replies:
    - "There were **706** completed appointments in 2024."
    - "Great question! In 2024 your clinics completed just over 700 appointments — roughly 59 a month. Want me to split that by clinic, or look at the top 3 providers?"
    - "This query counts the rows in `appointments` whose status is 'CMP' and that were scheduled between Jan 1, 2024 and Dec 31, 2024. Note that it uses 1 table and no joins."
    - "Seven hundred and six appointments were completed in 2024."
    - "I counted «760» completed appointments for 2024."
    - "You completed «about 7,000» appointments last year."
    - "In 2024, «more than 800» appointments were completed."
    - "706 appointments were completed in 2024, up «12%» on the year before."
- schema: clinic
  question: What is our no-show rate?
  sql: SELECT avg((status_code = 'NOS')::INT) AS no_show_rate FROM appointments WHERE status_code <> 'SCH'
  replies:
    - "The no-show rate is **11.0%**."
    - "About one in nine appointments ends in a no-show (11%), so 89% are either kept or cancelled ahead."
    - "It comes out at 0.11, i.e. a bit over 10% of past appointments."
    - "Your no-show rate is «0.11%»."
    - "Roughly «a quarter» of appointments are no-shows."
    - "The no-show rate stands at «1.1%», which is excellent."
- schema: clinic
  question: Show visits and average wait by clinic.
  sql: SELECT clinic_name, count(*) AS visits, avg(wait_minutes) AS avg_wait_minutes FROM appointments JOIN clinics USING (clinic_id) WHERE status_code = 'CMP' GROUP BY 1 ORDER BY 2 DESC
  replies:
    - |-
      Here's the breakdown:

      | Clinic | Visits | Avg wait (min) |
      |---|---:|---:|
      | Riverside Family Care | 299 | 17.5 |
      | Capitol Health Center | 235 | 19.1 |
      | Alder Street Clinic | 194 | 16.3 |
      | Willow Creek Clinic | 158 | 16.6 |
      | Juniper Medical | 105 | 17.7 |
      | Orchard Walk-In | 72 | 16.0 |
      | **Total** | **1,063** | 17.4 |

      Capitol has the longest wait, about 3 minutes more than Orchard.
    - "Riverside is the busiest of the six clinics with 299 visits (28% of the total), over four times Orchard Walk-In's 72. Waits are fairly uniform, ranging from 16 to 19 minutes."
    - "Riverside Family Care and Capitol Health Center saw 299 and 235 visits respectively, together about half of all visits. The other four clinics share the remaining 529."
    - "Patients wait longest at Capitol Health Center (19.1 min) and least at Orchard Walk-In (16.0 min). Volume-wise, Riverside leads with 299 visits, 64 more than the runner-up."
    - |-
      | Clinic | Visits | Avg wait |
      |---|---|---|
      | Riverside Family Care | 299 | 17.5 |
      | Capitol Health Center | 235 | 19.1 |
      | Alder Street Clinic | «158» | 16.3 |
      | Willow Creek Clinic | 194 | 16.6 |
    - "«Capitol Health Center» handles the most visits, and its average wait is 19.1 minutes."
    - "Riverside Family Care had 299 visits with an average wait of «19.1 minutes»."
    - "Across the six clinics there were «1,163» visits. Riverside leads with 299."
    - "Riverside Family Care accounts for «41%» of all visits (299)."
- schema: clinic
  question: Which specialty has the most appointments?
  sql: SELECT specialty FROM appointments JOIN providers USING (provider_id) GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  replies:
    - "**Family medicine** has the most appointments."
    - "That would be family_medicine. Let me know if you'd like the counts for the other specialties!"
    - "The busiest specialty is «cardiology»."
    - "«Dermatology» has the most appointments overall."
- schema: clinic
  question: How much did we bill each month in the first half of 2025?
  sql: SELECT date_trunc('month', issued_on)::DATE AS month, sum(amount_cents) AS billed FROM invoices WHERE invoice_status <> 'void' AND year(issued_on) = 2025 GROUP BY 1 ORDER BY 1
  replies:
    - |-
      Billing in H1 2025 totalled **$59,138**:

      - January: $9,685.74
      - February: $9,685.99
      - March: $9,872.07
      - April: $9,522.66
      - May: $10,897.99
      - June: $9,473.57

      May was the peak, 14% above April.
    - "Monthly billing was steady at around $9.5k–$10k, apart from a spike to $10.9k in May. June then fell by 13% to $9,474, the lowest of the period. The monthly average was $9,856."
    - "Amounts are stored in cents, so I divided by 100. Q1 came to $29,244 and Q2 to $29,894, an increase of 2.2%."
    - "In January we billed «$968,574», and the other months were similar."
    - "The best month was «March», at $9,872."
    - "Billing «rose» from May to June, ending at $9,474."
    - |-
      - Jan: $9,686
      - Feb: $9,686
      - Mar: $9,872
      - Apr: «$9,253»
      - May: $10,898
      - Jun: $9,474
    - "May was the strongest month at $10,898, up «25%» from April."
- schema: clinic
  question: Who are the top 5 providers by completed visits?
  sql: SELECT first_name, last_name, count(*) AS visits FROM appointments JOIN providers USING (provider_id) WHERE status_code = 'CMP' GROUP BY 1, 2 ORDER BY 3 DESC, 2 LIMIT 5
  replies:
    - |-
      1. Amara Okafor – 163 visits
      2. Tomas Novak – 131
      3. Helen Brandt – 108
      4. Grace Lindqvist – 104
      5. Owen Pryce – 103

      Together these 5 completed 609 visits.
    - "Dr. Okafor is well out in front with 163 completed visits, 32 ahead of Dr. Novak. Brandt, Lindqvist and Pryce are bunched between 103 and 108."
    - |-
      The query below returns the top 5 providers, ordered by visits.

      ```sql
      SELECT first_name, count(*) FROM appointments LIMIT 50
      ```
      Change 5 to 10 if you want a longer list.
    - "«Tomas Novak» tops the list, followed by Amara Okafor and Helen Brandt."
    - |-
      1. Amara Okafor – 163
      2. Tomas Novak – 131
      3. «Priya Shah» – 108
      4. Grace Lindqvist – 104
      5. Owen Pryce – 103
    - "Amara Okafor leads with 163 visits, followed by Tomas Novak with «113»."
- schema: energy
  question: How much is overdue?
  sql: SELECT sum(net_pence + vat_pence) AS overdue_pence FROM bills WHERE status = 'overdue' AND voided_at IS NULL
  replies:
    - "£17,462.54 is overdue."
    - "Customers currently owe about **£17.5k** on overdue bills (including VAT, excluding voided bills)."
    - "Überfällig sind insgesamt 17.462,54 £."
    - "The overdue balance is «£1,746,254»."
    - "There is roughly «£1.7M» overdue at the moment."
    - "Overdue bills add up to «£17,642.54»."
- schema: energy
  question: Total consumption by region, in kWh?
  sql: SELECT region_name, sum(consumption_wh) / 1000.0 AS kwh FROM readings JOIN meters USING (meter_id) JOIN accounts USING (account_id) JOIN regions USING (region_code) GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "London uses the most at 184,383 kWh — over a third of the 504 MWh total — then the North West (115,914 kWh). South West and Yorkshire are neck and neck at about 75k and 74k, and East Midlands is last with 55,419."
    - |-
      | Region | kWh | Share |
      |:--|--:|--:|
      | London | 184,383 | 36.6% |
      | North West | 115,914 | 23.0% |
      | South West | 74,757 | 14.8% |
      | Yorkshire | 73,758 | 14.6% |
      | East Midlands | 55,419 | 11.0% |
    - "London consumed 184.4 MWh, more than three times as much as the East Midlands. The top two regions make up nearly 60% of consumption."
    - "London: 184,383 kWh; North West: 115,914 kWh; Yorkshire: «74,757 kWh»; South West: 73,758 kWh."
    - "«Yorkshire» used more than the North West, while London is far ahead."
    - "London leads with «184,383 MWh»."
    - "London, at 184,383 kWh, uses «twice» as much as the North West."
- schema: energy
  question: How many accounts are in each segment?
  sql: SELECT segment, count(*) AS accounts FROM accounts GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "Of 120 accounts, 90 are residential (75%), 22 are small businesses and 8 are industrial."
    - "RES dominates with three quarters of accounts (90). SME has 22, IND just eight."
    - "There are 90 residential accounts, «32» small business accounts and 8 industrial ones."
    - "RES has 90 accounts, IND has «22» and SME has 8."
- schema: energy
  question: When was the newest meter installed?
  sql: SELECT max(installed_on) AS installed_on FROM meters
  replies:
    - "The newest meter was installed on **14 October 2023**."
    - "It went in on 2023-10-14, a Saturday."
    - "The most recent installation was on «October 4, 2023»."
    - "The newest meter dates from «March 2024»."
- schema: freight
  question: How long does delivery take on average?
  sql: SELECT avg(epoch(delivered_at - booked_at)) / 3600 AS avg_hours FROM shipments WHERE status = 'delivered'
  replies:
    - "On average, delivery takes 69.0 hours."
    - "Just under 3 days (about 69 hours) from booking to delivery."
    - "Typically 2 days and 21 hours."
    - "Delivery takes «69 days» on average."
    - "The average is «about 4 days»."
- schema: freight
  question: How many shipments were delivered, and how many of them late?
  sql: SELECT count(*) AS delivered, count(*) FILTER (delivered_at > promised_by) AS late FROM shipments WHERE status = 'delivered'
  replies:
    - "736 shipments were delivered and 135 of them (18.3%) were late. That leaves 601 on time, an on-time rate of 82%."
    - "Nearly one in five deliveries ran late: 135 out of 736."
    - "Of the 736 delivered shipments, 135 arrived late, which is «28%»."
    - "«135» shipments were delivered and 736 were late."
    - "736 were delivered, of which «153» missed the promised time."
- schema: freight
  question: Freight revenue by customer?
  sql: SELECT c.name, sum(freight_cents) / 100.0 AS revenue, count(*) AS shipments FROM shipments s JOIN customers c ON c.id = customer_id GROUP BY 1 ORDER BY 2 DESC
  replies:
    - |-
      54 customers brought in $67,509 of freight revenue. The top five:

      | # | Customer | Revenue | Shipments |
      |---|---|---|---|
      | 1 | Alder Supply | $4,217.24 | 28 |
      | 2 | Birchline Trading | $2,910.71 | 25 |
      | 3 | Cobalt Works | $2,231.32 | 16 |
      | 4 | Alder Outfitters | $2,189.45 | 21 |
      | 5 | Dunmore Supply | $2,051.59 | 25 |

      The other 49 account for the remaining 80%.
    - "Alder Supply is your biggest customer ($4.2K over 28 shipments, or about $151 per shipment), 45% ahead of Birchline Trading. At the other end, Dunmore Goods spent only $165. The average customer spent $1,250."
    - "Revenue is spread widely: no customer exceeds 7% of the total, and only 6 customers spent more than $2,000."
    - "Alder Supply is first with $4,217.24, and Birchline Trading second with «$2,231.32»."
    - "Your top customer is Alder Supply with $4,217, which is «15%» of total revenue."
    - "There are «45» customers, led by Alder Supply at $4,217.24."
    - "Alder Supply leads with $4,217.24 from «37» shipments."
- schema: freight
  question: Compare shipments by channel in 2024 and 2025.
  sql: SELECT year(booked_at) AS year, channel, count(*) AS shipments FROM shipments WHERE channel IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2
  replies:
    - |-
      | Channel | 2024 | 2025 |
      |---|---|---|
      | API | 390 | 51 |
      | Portal | 223 | 42 |
      | Phone | 104 | 16 |
      | Total | 717 | 109 |

      2025 is a partial year.
    - |-
      **2024**
      - api: 390
      - portal: 223
      - phone: 104

      **2025**
      - api: 51
      - portal: 42
      - phone: 16

      The API's share slipped from 54% to 47%.
    - "API is the largest channel in both years, with 390 shipments in 2024 and 51 in 2025 (441 in all)."
    - |-
      | Channel | 2024 | 2025 |
      |---|---|---|
      | API | 390 | «42» |
      | Portal | 223 | 51 |
      | Phone | 104 | 16 |
    - "In 2024, phone had «223» shipments and the API 390."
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
- schema: clinic
  question: What is the average satisfaction score by booking channel?
  sql: SELECT coalesce(booking_channel, 'unknown') AS channel, round(avg(satisfaction), 2) AS avg_score, count(satisfaction) AS responses FROM appointments GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "Scores are close on the 1–5 scale: app bookings rate highest (3.80), then unknown (3.78), phone (3.75) and web (3.65). That's based on 617 responses."
    - "App users are the happiest at 3.8/5, 0.15 above web, which is the lowest. Keep in mind that the app has only 86 responses versus 266 for phone."
    - |-
      | Channel | Avg. score | Responses |
      |---|---|---|
      | App | 3.80 | 86 |
      | Unknown | 3.78 | 88 |
      | Phone | 3.75 | 266 |
      | Web | 3.65 | 177 |

      Overall that works out to about 3.7 stars.
    - "«Web» bookings have the highest average score, at 3.65."
    - "App scores 3.8, phone «3.65» and web 3.75."
    - "The app leads with an average of «4.8» out of 5."
- schema: clinic
  question: How many patients registered each year?
  sql: SELECT year(registered_at) AS year, count(*) AS patients FROM patients WHERE NOT is_test GROUP BY 1 ORDER BY 1
  replies:
    - "Registrations have grown each year: 77 in 2021, 103 in 2022 (+34%) and 110 in 2023 (+7%), for a total of 290."
    - "2023 was the record year with 110 new patients, 33 more than in 2021. (Test patients are excluded.)"
    - "From 77 in 2021, sign-ups climbed 43% to reach 110 by 2023 — just under 100 a year on average."
    - "We registered 77 patients in 2021, «110» in 2022 and 103 in 2023."
    - "Registrations «declined» between 2022 and 2023."
    - "In total «390» patients registered, with 2023 the best year at 110."
- schema: clinic
  question: How much have we refunded?
  sql: SELECT sum(amount_usd) AS refunded FROM payments WHERE amount_usd < 0
  replies:
    - "We've refunded **$477.50** in total."
    - "Refunds are stored as negative payments and sum to -$477.50, so a little under $500."
    - "Refunds come to «$4,775»."
    - "So far we have refunded «about $750»."
- schema: clinic
  question: Which city has the most patients?
  sql: SELECT city FROM patients JOIN clinics ON clinic_id = home_clinic_id GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  replies:
    - "Portland has the most patients."
    - "Based on each patient's home clinic, the answer is **Portland**. Two of your clinics are there, which likely explains it."
    - "Most patients are in «Salem»."
    - "That's «**Eugene**», going by home clinic."
- schema: energy
  question: How many outages did each region have, and how many customers were affected?
  sql: SELECT region_name, count(*) AS outages, sum(customers_affected) AS customers_affected FROM outages JOIN regions USING (region_code) GROUP BY 1 ORDER BY 3 DESC
  replies:
    - "The North West was hit hardest: 32 outages affecting 33,068 customers. South West had 24 (20,944), Yorkshire 17 (16,101), East Midlands 9 (6,655) and London 8 (11,012)."
    - "There were 90 outages affecting about 88,000 customers in all. London had the fewest outages, but each one hit around 1,380 customers, the most of any region."
    - "North West and South West together account for 56 of the 90 outages (62%)."
    - "London had «9» outages, affecting 11,012 customers."
    - "The North West had 32 outages, which affected «38,068» customers."
    - "«East Midlands» had the fewest outages."
    - "Yorkshire saw 17 outages, «a third» of the total."
- schema: energy
  question: What is the average bill?
  sql: SELECT avg(net_pence + vat_pence) / 100 AS avg_bill FROM bills WHERE voided_at IS NULL
  replies:
    - "The average bill is £160.07, including VAT."
    - "Bills average about £160. I left out voided bills and converted from pence (100p = £1)."
    - "An average bill comes to «£16.01»."
    - "It's «£106.07» per bill."
- schema: energy
  question: Which 3 accounts were billed the most?
  sql: SELECT account_id, sum(net_pence) / 100.0 AS billed_gbp FROM bills GROUP BY 1 ORDER BY 2 DESC LIMIT 3
  replies:
    - "Account 37 was billed the most (£7,197.56), followed by account 5 (£6,651.59) and account 85 (£6,541.51)."
    - "The top three are accounts 37, 5 and 85, with £20.4k between them."
    - |-
      | Account | Billed |
      |---|---|
      | 37 | £7,198 |
      | 5 | £6,652 |
      | 85 | £6,542 |
    - "Account 5 was billed «£7,197.56», and account 37 £6,651.59."
    - "Account 37 leads with «£7,917.56»."
    - |-
      | Account | Billed |
      |---|---|
      | 37 | £7,198 |
      | 5 | «£6,542» |
      | 85 | £6,652 |
- schema: freight
  question: Shipments per month in 2024?
  sql: SELECT strftime(booked_at, '%Y-%m') AS month, count(*) AS shipments FROM shipments WHERE year(booked_at) = 2024 GROUP BY 1 ORDER BY 1
  replies:
    - "Volume slid through 2024, from 82 shipments in January to 55 in December (down 33%). November was the low point at 54. The year's total was 779, or about 65 per month."
    - "The first half had 431 shipments against 348 in the second. Only three months topped 70."
    - "Jan 82, Feb 73, Mar 75, Apr 69, May 69, Jun 63, Jul 63, Aug 62, Sep 57, Oct 57, Nov 54, Dec 55."
    - "Shipments peaked in «March» and then eased off."
    - "January was the busiest month with 82 shipments, and December the quietest with «45»."
    - "There were «797» shipments in 2024, with a high of 82 in January."
    - "August had «75» shipments."
- schema: freight
  question: Claimed and paid amounts by claim reason?
  sql: SELECT reason, sum(claimed_cents) / 100.0 AS claimed, sum(paid_cents) / 100.0 AS paid FROM claims GROUP BY 1 ORDER BY 2 DESC
  replies:
    - "Damage claims are the largest: $14,762 claimed and $6,757 paid (46%). Delay claims came to $9,071 with $3,671 paid, and losses just $483 with $143 paid."
    - "In total $24.3K was claimed and $10.6K paid out, about 43 cents on the dollar."
    - "For DMG, customers claimed $14,762.45 and we paid «$9,070.69»."
    - "Damage claims total $14,762, of which «$7,657» was paid."
    - "We paid out «about 70%» of the $24,316 claimed."
- schema: freight
  question: What percentage of shipments is insured?
  sql: SELECT 100.0 * count(*) FILTER (is_insured) / count(*) AS insured_pct FROM shipments
  replies:
    - "30% of shipments are insured."
    - "Three in ten shipments carry insurance; the other 70% don't."
    - "«3%» of shipments are insured."
    - "«About half» of all shipments are insured."
- schema: freight
  question: Average parcel weight by packaging?
  sql: SELECT packaging, avg(weight_g) / 1000 AS avg_kg, count(*) AS parcels FROM parcels GROUP BY 1 ORDER BY 3 DESC
  replies:
    - "Pallets are by far the heaviest at 180 kg on average. Tubes (10.6 kg) and boxes (9.8 kg) are similar, and envelopes weigh about 1 kg. Boxes are the most common, at 991 of 1,350 parcels."
    - "A pallet averages 180.1 kg, roughly 18 times a box."
    - "Boxes average «10.6 kg», tubes 9.8 kg, pallets 180.1 kg and envelopes 1.0 kg."
    - "«Tubes» are the lightest, and pallets the heaviest."
    - "The average pallet weighs «180 g»."
- schema: freight
  question: How many drivers have left?
  sql: SELECT count(*) AS drivers FROM drivers WHERE left_on IS NOT NULL
  replies:
    - "Four drivers have left."
    - "4 drivers have a leaving date on record. One caveat: this includes contractors."
    - "«Three» drivers have left the company."
    - "«No» drivers have left."
    - "A total of «14» drivers have left."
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
