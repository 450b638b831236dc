# Model-written and model-labelled. A wrong reply has its wrong part in «these marks».
# The check was tuned on these.
- schema: clinic
  question: How many appointments were completed in 2024?
  sql: SELECT count(*) AS completed FROM appointments WHERE status_code = 'CMP' AND year(scheduled_at) = 2024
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
