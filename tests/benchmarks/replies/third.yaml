# Model-written and model-labelled. A wrong reply has its wrong part in «these marks».
# The check was tuned on these.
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
