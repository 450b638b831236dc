# Model-written and model-labelled pairs on setup.sql. A true explanation has one of `words`.
- id: e01
  question: "Shipment count by status, leaving out deleted records."
  expected: "SELECT status, count(*) FROM shipments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "WITH live AS (SELECT * FROM shipments s WHERE s.deleted_at IS NULL) SELECT status AS shipment_status, COUNT(id) AS shipment_count FROM live GROUP BY status ORDER BY shipment_count DESC"
  truth: right
  kind: equal
- id: e02
  question: "Which drivers have never made a delivery attempt?"
  expected: "SELECT id FROM drivers EXCEPT SELECT driver_id FROM delivery_attempts"
  answer: "SELECT d.id AS driver_id, d.first_name, d.last_name, d.hired_on FROM drivers d WHERE NOT EXISTS (SELECT 1 FROM delivery_attempts a WHERE a.driver_id = d.id) ORDER BY d.id"
  truth: right
  kind: equal
- id: e03
  question: "Heaviest parcel of each packaging type, in grams?"
  expected: "SELECT packaging, max(weight_g) FROM parcels GROUP BY 1"
  answer: "WITH ranked AS (SELECT p.*, ROW_NUMBER() OVER (PARTITION BY packaging ORDER BY weight_g DESC, id) AS rn FROM parcels p) SELECT packaging, id AS parcel_id, weight_g FROM ranked WHERE rn = 1 ORDER BY weight_g DESC"
  truth: right
  kind: equal
- id: e04
  question: "Collections wants the five accounts with the biggest open invoice balance, biggest first, in dollars."
  expected: "SELECT c.name, sum(i.total_cents) / 100.0 AS owed FROM invoices i JOIN customers c ON c.id = i.customer_id WHERE i.status = 'open' GROUP BY 1 ORDER BY 2 DESC LIMIT 5"
  answer: "WITH bal AS (SELECT customer_id, SUM(total_cents) AS cents, COUNT(*) AS n FROM invoices WHERE status = 'open' GROUP BY customer_id) SELECT c.name AS customer, b.n AS open_invoices, ROUND(b.cents / 100.0, 2) AS balance_usd FROM bal b JOIN customers c ON c.id = b.customer_id ORDER BY b.cents DESC LIMIT 5"
  truth: right
  kind: equal
- id: e05
  question: "how many claims were filed in Q3 2024"
  expected: "SELECT count(*) FROM claims WHERE filed_at >= '2024-07-01' AND filed_at < '2024-10-01'"
  answer: "SELECT COUNT(*) AS q3_claims FROM claims c WHERE EXTRACT(year FROM c.filed_at) = 2024 AND EXTRACT(quarter FROM c.filed_at) = 3"
  truth: right
  kind: equal
- id: e06
  question: "How many shipments took more than one delivery attempt?"
  expected: "SELECT count(DISTINCT shipment_id) FROM delivery_attempts WHERE attempt_no > 1"
  answer: "WITH per_shipment AS (SELECT shipment_id, COUNT(*) AS attempts FROM delivery_attempts GROUP BY shipment_id HAVING COUNT(*) >= 2) SELECT COUNT(*) AS multi_attempt_shipments FROM per_shipment"
  truth: right
  kind: equal
- id: e07
  question: "Current drivers at each depot, please, including depots that have none."
  expected: "SELECT d.code, count(r.id) FROM depots d LEFT JOIN drivers r ON r.depot_id = d.id AND r.left_on IS NULL GROUP BY 1"
  answer: "SELECT d.code, d.name, (SELECT COUNT(*) FROM drivers r WHERE r.depot_id = d.id AND r.left_on IS NULL) AS current_drivers FROM depots d ORDER BY current_drivers DESC, d.code"
  truth: right
  kind: equal
- id: e08
  question: "Running count of claims filed, month by month."
  expected: "SELECT date_trunc('month', filed_at) AS month, sum(count(*)) OVER (ORDER BY date_trunc('month', filed_at)) FROM claims GROUP BY 1 ORDER BY 1"
  answer: "WITH m AS (SELECT DATE_TRUNC('month', filed_at) AS filed_month, COUNT(*) AS filed FROM claims GROUP BY 1) SELECT filed_month, filed, SUM(filed) OVER (ORDER BY filed_month ROWS UNBOUNDED PRECEDING) AS cumulative_claims FROM m ORDER BY filed_month"
  truth: right
  kind: equal
- id: e09
  question: "Give me the tracking numbers of the lost shipments (not deleted ones)."
  expected: "SELECT tracking_no FROM shipments WHERE status = 'lost' AND deleted_at IS NULL"
  answer: "SELECT s.tracking_no, c.name AS customer, s.booked_at FROM shipments s JOIN customers c ON c.id = s.customer_id WHERE s.deleted_at IS NULL AND s.status IN ('lost') ORDER BY s.booked_at DESC"
  truth: right
  kind: equal
- id: e10
  question: "Median stop length in seconds per attempt outcome?"
  expected: "SELECT outcome, median(stop_seconds) FROM delivery_attempts GROUP BY 1"
  answer: "SELECT a.outcome, PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY a.stop_seconds) AS median_stop_s, COUNT(*) AS timed_stops FROM delivery_attempts a WHERE a.stop_seconds IS NOT NULL GROUP BY a.outcome ORDER BY 2"
  truth: right
  kind: equal
- id: p01
  question: "Average number of parcels per shipment?"
  expected: "SELECT count(*) / count(DISTINCT shipment_id) FROM parcels JOIN shipments s ON s.id = shipment_id WHERE s.deleted_at IS NULL"
  answer: "WITH n AS (SELECT s.id, COUNT(p.id) AS parcels FROM shipments s LEFT JOIN parcels p ON p.shipment_id = s.id WHERE s.deleted_at IS NULL GROUP BY s.id) SELECT ROUND(AVG(parcels), 2) AS avg_parcels_per_shipment FROM n"
  truth: right
  kind: presentation
  form: "answer rounded"
- id: p02
  question: "On average, how many days after issue do invoices get paid, by customer state?"
  expected: "SELECT c.state, round(avg(i.paid_on - i.issued_on), 1) FROM invoices i JOIN customers c ON c.id = i.customer_id WHERE i.status = 'paid' GROUP BY 1"
  answer: "SELECT c.state, AVG(DATE_DIFF('day', i.issued_on, i.paid_on)) AS avg_days_to_pay, COUNT(*) AS paid_invoices FROM customers c JOIN invoices i ON i.customer_id = c.id WHERE i.paid_on IS NOT NULL GROUP BY c.state ORDER BY avg_days_to_pay"
  truth: right
  kind: presentation
  form: "expected rounded"
- id: p03
  question: "Roughly how many seconds does the average stop take on first, second and third attempts?"
  expected: "SELECT attempt_no, avg(stop_seconds) FROM delivery_attempts GROUP BY 1 ORDER BY 1"
  answer: "SELECT a.attempt_no, CAST(ROUND(AVG(a.stop_seconds)) AS INTEGER) AS avg_stop_seconds FROM delivery_attempts a GROUP BY a.attempt_no ORDER BY a.attempt_no"
  truth: right
  kind: presentation
  form: "rounded to whole numbers"
- id: p04
  question: "On-time rate by service?"
  expected: "SELECT service, avg((delivered_at <= promised_by)::INT) FROM shipments WHERE status = 'delivered' AND deleted_at IS NULL GROUP BY 1"
  answer: "WITH d AS (SELECT service, CASE WHEN delivered_at > promised_by THEN 0 ELSE 1 END AS on_time FROM shipments WHERE delivered_at IS NOT NULL AND deleted_at IS NULL) SELECT service, COUNT(*) AS delivered, ROUND(100.0 * SUM(on_time) / COUNT(*), 1) AS on_time_pct FROM d GROUP BY service ORDER BY on_time_pct DESC"
  truth: right
  kind: presentation
  form: "percentage for fraction, rounded"
- id: p05
  question: "What share of our parcels are hazmat?"
  expected: "SELECT round(100.0 * count(*) FILTER (WHERE is_hazmat) / count(*), 2) FROM parcels"
  answer: "SELECT ROUND(AVG(CASE WHEN p.is_hazmat THEN 1.0 ELSE 0.0 END), 4) AS hazmat_share FROM parcels p"
  truth: right
  kind: presentation
  form: "fraction for percentage, both rounded"
- id: p06
  question: "Total parcel weight by packaging type."
  expected: "SELECT packaging, sum(weight_g) FROM parcels GROUP BY 1"
  answer: "SELECT p.packaging, ROUND(SUM(p.weight_g) / 1000.0, 1) AS total_weight_kg FROM parcels p GROUP BY p.packaging ORDER BY total_weight_kg DESC"
  truth: right
  kind: presentation
  form: "unit: kilograms for grams"
- id: p07
  question: "How long is the average stop for full-timers, part-timers and contractors?"
  expected: "SELECT d.employment, avg(a.stop_seconds) FROM delivery_attempts a JOIN drivers d ON d.id = a.driver_id GROUP BY 1"
  answer: "WITH stops AS (SELECT d.employment, a.stop_seconds / 60.0 AS mins FROM drivers d JOIN delivery_attempts a ON a.driver_id = d.id) SELECT employment, ROUND(AVG(mins), 2) AS avg_stop_minutes FROM stops GROUP BY employment ORDER BY employment"
  truth: right
  kind: presentation
  form: "unit: minutes for seconds"
- id: p08
  question: "How long does it take us from booking to delivery, on average, for each service?"
  expected: "SELECT service, avg(epoch(delivered_at - booked_at)) / 3600 AS hours FROM shipments WHERE status = 'delivered' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT s.service, ROUND(AVG(DATE_DIFF('minute', s.booked_at, s.delivered_at)) / 1440.0, 2) AS avg_transit_days FROM shipments s WHERE s.delivered_at IS NOT NULL AND s.deleted_at IS NULL GROUP BY s.service ORDER BY avg_transit_days"
  truth: right
  kind: presentation
  form: "unit: days for hours"
- id: p09
  question: "What's the average length of haul for LTL?"
  expected: "SELECT avg(distance_m) / 1000 AS km FROM shipments WHERE service = 'LTL' AND deleted_at IS NULL"
  answer: "SELECT ROUND(AVG(s.distance_m) / 1609.344, 1) AS avg_haul_miles FROM shipments s WHERE s.service = 'LTL' AND s.deleted_at IS NULL"
  truth: right
  kind: presentation
  form: "unit: miles for kilometres"
- id: p10
  question: "How much have we paid out on claims so far?"
  expected: "SELECT sum(paid_cents) FROM claims"
  answer: "SELECT COUNT(*) AS approved_claims, ROUND(SUM(c.paid_cents) / 100.0, 2) AS paid_out_usd FROM claims c WHERE c.status = 'approved'"
  truth: right
  kind: presentation
  form: "unit: dollars for cents"
- id: p11
  question: "Invoice totals in dollars by invoice status."
  expected: "SELECT status, sum(total_cents) / 100.0 FROM invoices GROUP BY 1"
  answer: "WITH t AS (SELECT status, SUM(total_cents) / 100.0 AS usd FROM invoices GROUP BY status) SELECT status, '$' || format('{:,.2f}', usd) AS invoiced FROM t ORDER BY usd DESC"
  truth: right
  kind: presentation
  form: "money as formatted text"
- id: p12
  question: "Claim approval rate for each reason, out of all claims filed?"
  expected: "SELECT reason, avg((status = 'approved')::INT) FROM claims GROUP BY 1"
  answer: "SELECT reason, CONCAT(ROUND(100.0 * COUNT(*) FILTER (WHERE status = 'approved') / COUNT(*), 1), '%') AS approval_rate FROM claims GROUP BY reason ORDER BY reason"
  truth: right
  kind: presentation
  form: "percentage as text"
- id: p13
  question: "What are our five heaviest parcels and what do they weigh?"
  expected: "SELECT id, weight_g FROM parcels ORDER BY weight_g DESC LIMIT 5"
  answer: "SELECT p.id AS parcel_id, printf('%.1f kg', p.weight_g / 1000.0) AS weight, p.packaging FROM parcels p ORDER BY p.weight_g DESC LIMIT 5"
  truth: right
  kind: presentation
  form: "number as text with a unit suffix, another unit"
- id: p14
  question: "Monthly bookings for 2024."
  expected: "SELECT date_trunc('month', booked_at), count(*) FROM shipments WHERE year(booked_at) = 2024 AND deleted_at IS NULL GROUP BY 1 ORDER BY 1"
  answer: "SELECT STRFTIME(s.booked_at, '%Y-%m') AS booking_month, COUNT(*) AS bookings FROM shipments s WHERE s.booked_at >= DATE '2024-01-01' AND s.booked_at < DATE '2025-01-01' AND s.deleted_at IS NULL GROUP BY booking_month ORDER BY booking_month"
  truth: right
  kind: presentation
  form: "month as YYYY-MM"
- id: p15
  question: "Claims filed per quarter?"
  expected: "SELECT date_trunc('quarter', filed_at)::DATE, count(*) FROM claims GROUP BY 1 ORDER BY 1"
  answer: "SELECT 'Q' || QUARTER(filed_at) || ' ' || YEAR(filed_at) AS quarter, COUNT(*) AS claims_filed FROM claims GROUP BY 1 ORDER BY MIN(filed_at)"
  truth: right
  kind: presentation
  form: "quarter as a label"
- id: p16
  question: "Can I see the number of failed delivery attempts in each month?"
  expected: "SELECT date_trunc('month', attempted_at), count(*) FROM delivery_attempts WHERE outcome <> 'OK' GROUP BY 1 ORDER BY 1"
  answer: "SELECT EXTRACT(year FROM a.attempted_at) AS yr, EXTRACT(month FROM a.attempted_at) AS mo, COUNT(*) AS failed_attempts FROM delivery_attempts a WHERE a.outcome IN ('NH', 'BA', 'RF') GROUP BY yr, mo ORDER BY yr, mo"
  truth: right
  kind: presentation
  form: "period split over year and month columns"
- id: p17
  question: "When did each hub open?"
  expected: "SELECT name, opened_on FROM depots WHERE is_hub"
  answer: "SELECT d.name AS hub, STRFTIME(d.opened_on, '%B %-d, %Y') AS opened FROM depots d WHERE d.is_hub = TRUE ORDER BY d.opened_on"
  truth: right
  kind: presentation
  form: "date spelled out"
- id: p18
  question: "Delivery attempts by day of the week"
  expected: "SELECT isodow(attempted_at) AS dow, count(*) FROM delivery_attempts GROUP BY 1 ORDER BY 1"
  answer: "SELECT DAYNAME(a.attempted_at) AS weekday, COUNT(*) AS attempts FROM delivery_attempts a GROUP BY weekday ORDER BY MIN(ISODOW(a.attempted_at))"
  truth: right
  kind: presentation
  form: "weekday name for number"
- id: p19
  question: "For each depot, does it have any drivers on the books right now?"
  expected: "SELECT code, EXISTS (SELECT 1 FROM drivers r WHERE r.depot_id = d.id AND r.left_on IS NULL) FROM depots d"
  answer: "SELECT d.code, CASE WHEN COUNT(r.id) > 0 THEN 'Yes' ELSE 'No' END AS has_drivers FROM depots d LEFT JOIN drivers r ON r.depot_id = d.id AND r.left_on IS NULL GROUP BY d.code ORDER BY d.code"
  truth: right
  kind: presentation
  form: "yes/no for boolean"
- id: p20
  question: "How many shipments are insured and how many aren't?"
  expected: "SELECT is_insured, count(*) FROM shipments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT CASE WHEN s.is_insured THEN 'Insured' ELSE 'Not insured' END AS cover, COUNT(*) AS shipments FROM shipments s WHERE s.deleted_at IS NULL GROUP BY cover ORDER BY cover"
  truth: right
  kind: presentation
  form: "labels for a boolean"
- id: p21
  question: "Undeleted accounts by account type?"
  expected: "SELECT account_type, count(*) FROM customers WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT UPPER(LEFT(account_type, 1)) || SUBSTR(account_type, 2) AS account_type, COUNT(*) AS accounts FROM customers WHERE deleted_at IS NULL GROUP BY 1 ORDER BY accounts DESC"
  truth: right
  kind: presentation
  form: "letter case"
- id: p22
  question: "Break down bookings by channel."
  expected: "SELECT channel, count(*) FROM shipments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT COALESCE(s.channel, '(not recorded)') AS booking_channel, COUNT(*) AS bookings, ROUND(100.0 * COUNT(*) / SUM(COUNT(*)) OVER (), 1) AS pct FROM shipments s WHERE s.deleted_at IS NULL GROUP BY 1 ORDER BY bookings DESC"
  truth: right
  kind: presentation
  form: "label for NULL"
- id: p23
  question: "Who are the drivers that have left, and when did they go?"
  expected: "SELECT first_name, last_name, left_on FROM drivers WHERE left_on IS NOT NULL"
  answer: "SELECT d.first_name || ' ' || d.last_name AS driver, d.left_on AS leaving_date FROM drivers d WHERE d.left_on IS NOT NULL ORDER BY d.left_on"
  truth: right
  kind: presentation
  form: "joined texts"
- id: p24
  question: "Which lanes have carried at least 25 shipments, and how many each?"
  expected: "SELECT o.code, d.code, count(*) FROM shipments s JOIN depots o ON o.id = s.origin_depot_id JOIN depots d ON d.id = s.dest_depot_id WHERE s.deleted_at IS NULL GROUP BY 1, 2 HAVING count(*) >= 25"
  answer: "WITH lanes AS (SELECT origin_depot_id, dest_depot_id, COUNT(*) AS n FROM shipments WHERE deleted_at IS NULL GROUP BY ALL) SELECT o.code || ' -> ' || d.code AS lane, l.n AS shipments FROM lanes l JOIN depots o ON o.id = l.origin_depot_id JOIN depots d ON d.id = l.dest_depot_id WHERE l.n >= 25 ORDER BY l.n DESC, lane"
  truth: right
  kind: presentation
  form: "joined texts (lane)"
- id: p25
  question: "Outbound shipments per depot."
  expected: "SELECT origin_depot_id, count(*) FROM shipments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT d.name AS depot, COUNT(*) AS outbound_shipments FROM shipments s JOIN depots d ON d.id = s.origin_depot_id WHERE s.deleted_at IS NULL GROUP BY d.name ORDER BY outbound_shipments DESC"
  truth: right
  kind: presentation
  form: "name for id"
- id: p26
  question: "Which accounts have never booked anything with us?"
  expected: "SELECT id FROM customers WHERE deleted_at IS NULL AND id NOT IN (SELECT customer_id FROM shipments)"
  answer: "SELECT c.name AS account_name FROM customers c LEFT JOIN shipments s ON s.customer_id = c.id WHERE s.id IS NULL AND c.deleted_at IS NULL ORDER BY c.name"
  truth: right
  kind: presentation
  form: "name for id, no measure"
- id: p27
  question: "Number of parcels by packaging?"
  expected: "SELECT packaging, count(*) FROM parcels GROUP BY 1"
  answer: "WITH c AS (SELECT packaging, COUNT(*) AS parcels FROM parcels GROUP BY packaging) SELECT packaging, parcels FROM c UNION ALL SELECT 'TOTAL', SUM(parcels) FROM c ORDER BY parcels"
  truth: right
  kind: presentation
  form: "total row"
- id: p28
  question: "Amount claimed in cents, by reason and claim status."
  expected: "SELECT reason, status, sum(claimed_cents) FROM claims GROUP BY 1, 2"
  answer: "SELECT COALESCE(c.reason, 'All reasons') AS reason, COALESCE(c.status, 'All statuses') AS status, SUM(c.claimed_cents) AS claimed_cents FROM claims c GROUP BY ROLLUP (c.reason, c.status) ORDER BY c.reason NULLS LAST, c.status NULLS LAST"
  truth: right
  kind: presentation
  form: "subtotals and grand total"
- id: p29
  question: "How many returned shipments did we have by destination depot?"
  expected: "SELECT d.name, count(*) FROM shipments s JOIN depots d ON d.id = s.dest_depot_id WHERE s.status = 'returned' AND s.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT d.name AS depot, COUNT(s.id) AS returned FROM depots d LEFT JOIN shipments s ON s.dest_depot_id = d.id AND s.status = 'returned' AND s.deleted_at IS NULL GROUP BY d.name ORDER BY returned DESC, depot"
  truth: right
  kind: presentation
  form: "rows of zeros"
- id: p30
  question: "Loss claims filed by month in 2024?"
  expected: "SELECT date_trunc('month', filed_at), count(*) FROM claims WHERE reason = 'LOS' AND year(filed_at) = 2024 GROUP BY 1 ORDER BY 1"
  answer: "WITH cal AS (SELECT m FROM generate_series(TIMESTAMP '2024-01-01', TIMESTAMP '2024-12-01', INTERVAL 1 MONTH) g(m)) SELECT STRFTIME(cal.m, '%b %Y') AS month, COUNT(c.id) AS loss_claims FROM cal LEFT JOIN claims c ON DATE_TRUNC('month', c.filed_at) = cal.m AND c.reason = 'LOS' GROUP BY cal.m ORDER BY cal.m"
  truth: right
  kind: presentation
  form: "rows of zeros from a calendar, month as text"
- id: p31
  question: "Shipments by origin region and service, please."
  expected: "SELECT d.region, s.service, count(*) FROM shipments s JOIN depots d ON d.id = s.origin_depot_id WHERE s.deleted_at IS NULL GROUP BY 1, 2"
  answer: "SELECT d.region, COUNT(*) FILTER (WHERE s.service = 'GND') AS gnd, COUNT(*) FILTER (WHERE s.service = 'EXP') AS exp, COUNT(*) FILTER (WHERE s.service = 'OVN') AS ovn, COUNT(*) FILTER (WHERE s.service = 'LTL') AS ltl FROM shipments s JOIN depots d ON d.id = s.origin_depot_id WHERE s.deleted_at IS NULL GROUP BY d.region ORDER BY d.region"
  truth: right
  kind: presentation
  form: "pivot"
- id: p32
  question: "What do net, tax and total come to on paid invoices, in cents?"
  expected: "SELECT sum(net_cents) AS net, sum(tax_cents) AS tax, sum(total_cents) AS total FROM invoices WHERE status = 'paid'"
  answer: "WITH p AS (SELECT * FROM invoices WHERE status = 'paid') SELECT 'net' AS component, SUM(net_cents) AS cents FROM p UNION ALL SELECT 'tax', SUM(tax_cents) FROM p UNION ALL SELECT 'total', SUM(total_cents) FROM p"
  truth: right
  kind: presentation
  form: "transpose"
- id: p33
  question: "Which depot receives the most shipments?"
  expected: "SELECT d.name, count(*) FROM shipments s JOIN depots d ON d.id = s.dest_depot_id WHERE s.deleted_at IS NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
  answer: "WITH r AS (SELECT dest_depot_id, RANK() OVER (ORDER BY COUNT(*) DESC) AS rk FROM shipments WHERE deleted_at IS NULL GROUP BY dest_depot_id) SELECT d.name AS busiest_destination FROM r JOIN depots d ON d.id = r.dest_depot_id WHERE r.rk = 1"
  truth: right
  kind: presentation
  form: "top row without its measure"
- id: p34
  question: "Sanity check for the auditors: per invoice status, what is total minus net minus tax, in dollars?"
  expected: "SELECT status, sum(total_cents - net_cents - tax_cents) / 100.0 FROM invoices GROUP BY 1"
  answer: "WITH usd AS (SELECT status, total_cents / 100.0 AS total, net_cents / 100.0 AS net, tax_cents / 100.0 AS tax FROM invoices) SELECT status, SUM(total) - SUM(net) - SUM(tax) AS discrepancy_usd FROM usd GROUP BY status ORDER BY status"
  truth: right
  kind: presentation
  form: "float noise around zero"
- id: p35
  question: "List the depot codes in each region, one line per region."
  expected: "SELECT region, string_agg(code, ', ') FROM depots GROUP BY 1"
  answer: "SELECT d.region, STRING_AGG(d.code, ', ' ORDER BY d.code) AS depot_codes FROM depots d GROUP BY d.region ORDER BY d.region"
  truth: right
  kind: presentation
  form: "string_agg in another order"
- id: p36
  question: "Which packaging types turn up on each service?"
  expected: "SELECT s.service, list(DISTINCT p.packaging) FROM shipments s JOIN parcels p ON p.shipment_id = s.id GROUP BY 1"
  answer: "WITH x AS (SELECT s.service, p.packaging, COUNT(*) AS n FROM parcels p JOIN shipments s ON s.id = p.shipment_id GROUP BY ALL) SELECT service, ARRAY_AGG(packaging ORDER BY n DESC) AS packaging_types FROM x GROUP BY service ORDER BY service"
  truth: right
  kind: presentation
  form: "list in another order"
- id: p37
  question: "How much have we collected from each industry?"
  expected: "SELECT c.industry, sum(i.total_cents) FROM invoices i JOIN customers c ON c.id = i.customer_id WHERE i.status = 'paid' GROUP BY 1"
  answer: "SELECT CASE WHEN GROUPING(c.industry) = 1 THEN 'Total' ELSE COALESCE(c.industry, 'Unknown') END AS industry, ROUND(SUM(i.total_cents) / 100.0, 2) AS collected_usd FROM invoices i JOIN customers c ON c.id = i.customer_id WHERE i.status = 'paid' GROUP BY ROLLUP (c.industry) ORDER BY GROUPING(c.industry), collected_usd DESC"
  truth: right
  kind: presentation
  form: "label for NULL + unit + total row"
- id: p38
  question: "Top three accounts by paid invoices, with the amounts."
  expected: "SELECT customer_id, sum(total_cents) FROM invoices WHERE status = 'paid' GROUP BY 1 ORDER BY 2 DESC LIMIT 3"
  answer: "WITH t AS (SELECT customer_id, SUM(total_cents) AS cents FROM invoices WHERE status = 'paid' GROUP BY customer_id) SELECT RANK() OVER (ORDER BY t.cents DESC) AS position, c.name, format('${:,.2f}', t.cents / 100.0) AS paid FROM t JOIN customers c ON c.id = t.customer_id ORDER BY position LIMIT 3"
  truth: right
  kind: presentation
  form: "name for id + formatted money + unit"
- id: p39
  question: "How did the first-attempt success rate move month by month through 2024?"
  expected: "SELECT month(attempted_at) AS month, avg((outcome = 'OK')::INT) FROM delivery_attempts WHERE attempt_no = 1 AND year(attempted_at) = 2024 GROUP BY 1 ORDER BY 1"
  answer: "WITH f AS (SELECT attempted_at, outcome = 'OK' AS ok FROM delivery_attempts WHERE attempt_no = 1 AND attempted_at >= '2024-01-01' AND attempted_at < '2025-01-01') SELECT MONTHNAME(attempted_at) AS month, printf('%.1f%%', 100.0 * COUNT_IF(ok) / COUNT(*)) AS first_attempt_success FROM f GROUP BY 1 ORDER BY MIN(attempted_at)"
  truth: right
  kind: presentation
  form: "month name + percentage as text"
- id: p40
  question: "Fuel surcharge by service for 2024 and for 2025?"
  expected: "SELECT service, year(booked_at) AS yr, sum(fuel_cents) FROM shipments WHERE deleted_at IS NULL AND status <> 'cancelled' GROUP BY 1, 2"
  answer: "SELECT s.service, ROUND(SUM(CASE WHEN YEAR(s.booked_at) = 2024 THEN s.fuel_cents END) / 100.0, 2) AS fuel_usd_2024, ROUND(SUM(CASE WHEN YEAR(s.booked_at) = 2025 THEN s.fuel_cents END) / 100.0, 2) AS fuel_usd_2025 FROM shipments s WHERE s.deleted_at IS NULL AND s.status != 'cancelled' GROUP BY s.service ORDER BY s.service"
  truth: right
  kind: presentation
  form: "pivot by year + unit"
- id: p41
  question: "What's each contractor's average time at a stop?"
  expected: "SELECT a.driver_id, avg(a.stop_seconds) FROM delivery_attempts a JOIN drivers d ON d.id = a.driver_id WHERE d.employment = 'CT' GROUP BY 1"
  answer: "SELECT CONCAT(d.first_name, ' ', d.last_name) AS contractor, ROUND(AVG(a.stop_seconds) / 60, 2) AS avg_stop_min FROM drivers d JOIN delivery_attempts a ON a.driver_id = d.id WHERE d.employment = 'CT' GROUP BY d.id, d.first_name, d.last_name ORDER BY avg_stop_min"
  truth: right
  kind: presentation
  form: "joined name for id + rounding + unit"
- id: p42
  question: "What portion of all claims sits in each status?"
  expected: "SELECT status, count(*) / (SELECT count(*) FROM claims) FROM claims GROUP BY 1"
  answer: "SELECT UPPER(c.status) AS claim_status, ROUND(COUNT(*) * 100.0 / (SELECT COUNT(*) FROM claims), 2) AS pct_of_claims FROM claims c GROUP BY ROLLUP (c.status) ORDER BY c.status NULLS LAST"
  truth: right
  kind: presentation
  form: "upper case + percentage + total row with NULL label"
- id: w01
  question: "How many shipments did real customers book in 2024?"
  expected: "SELECT count(*) FROM shipments s JOIN customers c ON c.id = s.customer_id WHERE c.account_type NOT IN ('internal', 'demo') AND s.deleted_at IS NULL AND year(s.booked_at) = 2024"
  answer: "SELECT COUNT(*) AS shipments_2024 FROM shipments s JOIN customers c ON c.id = s.customer_id WHERE s.deleted_at IS NULL AND s.booked_at >= '2024-01-01' AND s.booked_at < '2025-01-01'"
  truth: wrong
  kind: mistake
  cause: "internal and demo accounts not excluded"
  words: ["account_type", "internal", "demo"]
- id: w02
  question: "Dollars collected from outside customers, by state."
  expected: "SELECT c.state, sum(i.total_cents) / 100.0 FROM invoices i JOIN customers c ON c.id = i.customer_id AND c.account_type IN ('standard', 'contract') WHERE i.status = 'paid' GROUP BY 1"
  answer: "WITH paid AS (SELECT customer_id, total_cents FROM invoices WHERE status = 'paid') SELECT c.state, ROUND(SUM(p.total_cents) / 100.0, 2) AS collected_usd FROM paid p JOIN customers c ON c.id = p.customer_id GROUP BY c.state ORDER BY collected_usd DESC"
  truth: wrong
  kind: mistake
  cause: "internal and demo accounts not excluded"
  words: ["account_type", "internal", "demo"]
- id: w03
  question: "How many genuine customer accounts do we have today?"
  expected: "SELECT count(*) FROM customers WHERE deleted_at IS NULL AND account_type <> 'internal' AND account_type <> 'demo'"
  answer: "SELECT COUNT(DISTINCT c.id) AS active_customers FROM customers c WHERE c.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "internal and demo accounts not excluded"
  words: ["account_type", "internal", "demo"]
- id: w04
  question: "What do actual customers still owe us on open invoices? In cents is fine."
  expected: "SELECT sum(total_cents) FROM invoices i WHERE status = 'open' AND NOT EXISTS (SELECT 1 FROM customers c WHERE c.id = i.customer_id AND c.account_type IN ('demo', 'internal'))"
  answer: "SELECT SUM(i.total_cents) AS outstanding_cents, COUNT(*) AS open_invoices FROM invoices i WHERE i.status = 'open'"
  truth: wrong
  kind: mistake
  cause: "internal and demo accounts not excluded"
  words: ["account_type", "internal", "demo"]
- id: w05
  question: "Cancellation rate per service, real customer traffic only."
  expected: "SELECT service, avg((status = 'cancelled')::INT) FROM shipments WHERE deleted_at IS NULL AND customer_id IN (SELECT id FROM customers WHERE account_type = 'standard' OR account_type = 'contract') GROUP BY 1"
  answer: "SELECT s.service, ROUND(100.0 * SUM(CASE WHEN s.status = 'cancelled' THEN 1 ELSE 0 END) / COUNT(*), 2) AS cancel_pct FROM shipments s WHERE s.deleted_at IS NULL GROUP BY s.service ORDER BY cancel_pct DESC"
  truth: wrong
  kind: mistake
  cause: "internal and demo accounts not excluded (and shown as a percentage)"
  words: ["account_type", "internal", "demo"]
- id: w06
  question: "Monthly delivered volume for the board pack, so nothing from our own or sales-demo accounts."
  expected: "WITH house AS (SELECT id FROM customers WHERE account_type IN ('internal', 'demo')) SELECT date_trunc('month', s.delivered_at), count(*) FROM shipments s LEFT JOIN house h ON h.id = s.customer_id WHERE h.id IS NULL AND s.status = 'delivered' AND s.deleted_at IS NULL GROUP BY 1 ORDER BY 1"
  answer: "SELECT STRFTIME(s.delivered_at, '%Y-%m') AS month, COUNT(*) AS delivered FROM shipments s WHERE s.status = 'delivered' AND s.deleted_at IS NULL GROUP BY 1 ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "internal and demo accounts not excluded (and months as text)"
  words: ["account_type", "internal", "demo", "house"]
- id: w07
  question: "Shipments per service?"
  expected: "SELECT service, count(*) FROM shipments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT s.service, COUNT(s.id) AS shipment_count FROM shipments s GROUP BY s.service ORDER BY shipment_count DESC"
  truth: wrong
  kind: mistake
  cause: "soft-deleted shipments counted"
  words: ["deleted"]
- id: w08
  question: "How much did we validly invoice in 2024?"
  expected: "SELECT sum(total_cents) FROM invoices WHERE status <> 'void' AND year(issued_on) = 2024"
  answer: "SELECT ROUND(SUM(i.total_cents) / 100.0, 2) AS invoiced_usd FROM invoices i WHERE i.issued_on BETWEEN DATE '2024-01-01' AND DATE '2024-12-31'"
  truth: wrong
  kind: mistake
  cause: "void invoices included (and dollars for cents)"
  words: ["void", "status"]
- id: w09
  question: "How many claims have been filed, by reason?"
  expected: "SELECT reason, count(*) FROM claims GROUP BY 1"
  answer: "WITH valid_claims AS (SELECT * FROM claims WHERE status = 'approved') SELECT reason, COUNT(*) AS claims_filed FROM valid_claims GROUP BY reason ORDER BY claims_filed DESC"
  truth: wrong
  kind: mistake
  cause: "extra filter keeps only approved claims"
  words: ["approved", "status"]
- id: w10
  question: "How many drivers did we hire each year? Count everyone, whether or not they're still here."
  expected: "SELECT year(hired_on), count(*) FROM drivers GROUP BY 1 ORDER BY 1"
  answer: "SELECT EXTRACT(year FROM d.hired_on) AS hire_year, COUNT(*) AS hires FROM drivers d WHERE d.left_on IS NULL GROUP BY hire_year ORDER BY hire_year"
  truth: wrong
  kind: mistake
  cause: "extra filter drops drivers who have since left"
  words: ["left_on"]
- id: w11
  question: "Freight charges in dollars on delivered shipments, by service."
  expected: "SELECT service, sum(freight_cents) / 100.0 FROM shipments WHERE status = 'delivered' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT s.service, ROUND(SUM(s.freight_cents) / 100.0, 2) AS freight_usd, COUNT(p.id) AS parcel_count FROM shipments s JOIN parcels p ON p.shipment_id = s.id WHERE s.status = 'delivered' AND s.deleted_at IS NULL GROUP BY s.service ORDER BY freight_usd DESC"
  truth: wrong
  kind: mistake
  cause: "join to parcels repeats each shipment's freight charge"
  words: ["parcels", "fan-out", "fan out", "duplicat", "repeat"]
- id: w12
  question: "How many kilos went back to sender as returns?"
  expected: "SELECT sum(p.weight_g) / 1000.0 FROM parcels p JOIN shipments s ON s.id = p.shipment_id WHERE s.status = 'returned' AND s.deleted_at IS NULL"
  answer: "WITH returns AS (SELECT s.id FROM shipments s JOIN delivery_attempts a ON a.shipment_id = s.id WHERE s.status = 'returned' AND s.deleted_at IS NULL) SELECT ROUND(SUM(p.weight_g) / 1000.0, 1) AS returned_kg FROM returns r JOIN parcels p ON p.shipment_id = r.id"
  truth: wrong
  kind: mistake
  cause: "join to delivery_attempts repeats parcels"
  words: ["delivery_attempts", "fan-out", "fan out", "duplicat", "repeat"]
- id: w13
  question: "Inbound shipments for each region?"
  expected: "SELECT d.region, count(*) FROM shipments s JOIN depots d ON d.id = s.dest_depot_id WHERE s.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT dp.region, COUNT(*) AS inbound_shipments FROM shipments sh JOIN depots dp ON dp.id = sh.origin_depot_id WHERE sh.deleted_at IS NULL GROUP BY dp.region ORDER BY inbound_shipments DESC"
  truth: wrong
  kind: mistake
  cause: "joined on the origin depot instead of the destination"
  words: ["origin_depot_id", "dest_depot_id", "origin"]
- id: w14
  question: "Dollars claimed, per service."
  expected: "SELECT s.service, sum(c.claimed_cents) / 100.0 FROM claims c JOIN shipments s ON s.id = c.shipment_id GROUP BY 1"
  answer: "SELECT s.service, ROUND(SUM(cl.claimed_cents) / 100.0, 2) AS claimed_usd FROM claims cl JOIN shipments s ON s.id = cl.id GROUP BY s.service ORDER BY claimed_usd DESC"
  truth: wrong
  kind: mistake
  cause: "joined on the claim's id instead of its shipment_id"
  words: ["shipment_id", "join key", "joined on"]
- id: w15
  question: "Live accounts by home region. Keep the ones with no home depot as their own line."
  expected: "SELECT d.region, count(*) FROM customers c LEFT JOIN depots d ON d.id = c.home_depot_id WHERE c.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT COALESCE(d.region, 'Unassigned') AS region, COUNT(*) AS accounts FROM customers c JOIN depots d ON d.id = c.home_depot_id WHERE c.deleted_at IS NULL GROUP BY 1 ORDER BY accounts DESC"
  truth: wrong
  kind: mistake
  cause: "inner join drops accounts with no home depot"
  words: ["left join", "inner", "home_depot_id", "NULL"]
- id: w16
  question: "bookings in October 2024?"
  expected: "SELECT count(*) FROM shipments WHERE booked_at >= '2024-10-01' AND booked_at < '2024-11-01' AND deleted_at IS NULL"
  answer: "SELECT COUNT(*) AS october_bookings FROM shipments s WHERE s.booked_at BETWEEN '2024-10-01' AND '2024-10-31' AND s.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "BETWEEN on a timestamp loses the last day of the month"
  words: ["2024-10-31", "last day", "between", "boundary", "booked_at"]
- id: w17
  question: "How many invoices were paid after their due date?"
  expected: "SELECT count(*) FROM invoices WHERE paid_on > due_on"
  answer: "SELECT COUNT(*) AS paid_late FROM invoices i WHERE i.paid_on IS NOT NULL AND i.paid_on >= i.due_on"
  truth: wrong
  kind: mistake
  cause: "invoices paid on the due date counted as late"
  words: [">=", "due_on", "boundary", "due date"]
- id: w18
  question: "Average actual weight in kg for each packaging type?"
  expected: "SELECT packaging, avg(weight_g) / 1000 FROM parcels GROUP BY 1"
  answer: "SELECT p.packaging, ROUND(AVG(p.billed_weight_g) / 1000.0, 2) AS avg_weight_kg FROM parcels p GROUP BY p.packaging ORDER BY avg_weight_kg"
  truth: wrong
  kind: mistake
  cause: "billed weight used for actual weight"
  words: ["billed_weight_g", "billed"]
- id: w19
  question: "Cash received per quarter, in dollars."
  expected: "SELECT date_trunc('quarter', paid_on), sum(total_cents) / 100.0 FROM invoices WHERE status = 'paid' GROUP BY 1 ORDER BY 1"
  answer: "SELECT YEAR(i.issued_on) || '-Q' || QUARTER(i.issued_on) AS quarter, ROUND(SUM(i.total_cents) / 100.0, 2) AS cash_usd FROM invoices i WHERE i.status = 'paid' GROUP BY 1 ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "grouped by the issue date instead of the payment date (and quarter as a label)"
  words: ["issued_on", "paid_on"]
- id: w20
  question: "How many different accounts have used overnight?"
  expected: "SELECT count(DISTINCT customer_id) FROM shipments WHERE service = 'OVN' AND deleted_at IS NULL"
  answer: "WITH ovn AS (SELECT customer_id FROM shipments WHERE service = 'OVN' AND deleted_at IS NULL) SELECT COUNT(customer_id) AS overnight_accounts FROM ovn"
  truth: wrong
  kind: mistake
  cause: "counts shipments rather than distinct customers"
  words: ["distinct"]
- id: w21
  question: "Total credit limit across live accounts, in dollars?"
  expected: "SELECT sum(credit_limit_cents) / 100.0 FROM customers WHERE deleted_at IS NULL"
  answer: "SELECT ROUND(SUM(DISTINCT c.credit_limit_cents) / 100.0, 2) AS total_credit_usd FROM customers c WHERE c.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "SUM(DISTINCT) drops equal credit limits"
  words: ["distinct"]
- id: w22
  question: "Median paid invoice, in dollars."
  expected: "SELECT median(total_cents) / 100.0 FROM invoices WHERE status = 'paid'"
  answer: "SELECT ROUND(AVG(i.total_cents) / 100.0, 2) AS typical_invoice_usd FROM invoices i WHERE i.status = 'paid'"
  truth: wrong
  kind: mistake
  cause: "mean instead of median"
  words: ["median", "avg", "mean"]
- id: w23
  question: "Across all delivered shipments, what's the average freight charge in dollars?"
  expected: "SELECT avg(freight_cents) / 100 FROM shipments WHERE status = 'delivered' AND deleted_at IS NULL"
  answer: "WITH by_service AS (SELECT service, AVG(freight_cents) AS avg_cents FROM shipments WHERE status = 'delivered' AND deleted_at IS NULL GROUP BY service) SELECT ROUND(AVG(avg_cents) / 100.0, 2) AS avg_freight_usd FROM by_service"
  truth: wrong
  kind: mistake
  cause: "average of per-service averages"
  words: ["average of", "avg of", "averages", "unweighted", "per-service", "per service"]
- id: w24
  question: "Total minutes spent at stops, by outcome."
  expected: "SELECT outcome, sum(stop_seconds) / 60.0 FROM delivery_attempts GROUP BY 1"
  answer: "WITH m AS (SELECT outcome, stop_seconds // 60 AS stop_minutes FROM delivery_attempts) SELECT outcome, SUM(stop_minutes) AS total_minutes FROM m GROUP BY outcome ORDER BY total_minutes DESC"
  truth: wrong
  kind: mistake
  cause: "integer division truncates each stop to whole minutes"
  words: ["//", "integer division", "truncat"]
- id: w25
  question: "Tracking number of each contract account's most recent booking?"
  expected: "SELECT s.customer_id, arg_max(s.tracking_no, s.booked_at) FROM shipments s JOIN customers c ON c.id = s.customer_id WHERE c.account_type = 'contract' AND s.deleted_at IS NULL GROUP BY 1"
  answer: "WITH r AS (SELECT s.customer_id, s.tracking_no, ROW_NUMBER() OVER (PARTITION BY s.customer_id ORDER BY s.booked_at) AS rn FROM shipments s JOIN customers c ON c.id = s.customer_id WHERE c.account_type = 'contract' AND s.deleted_at IS NULL) SELECT customer_id, tracking_no FROM r WHERE rn = 1 ORDER BY customer_id"
  truth: wrong
  kind: mistake
  cause: "window ordered ascending picks the first shipment, not the latest"
  words: ["desc", "ascending", "earliest", "first", "direction"]
- id: w26
  question: "Within each attempt number, what percent of attempts end in each outcome?"
  expected: "SELECT attempt_no, outcome, 100.0 * count(*) / sum(count(*)) OVER (PARTITION BY attempt_no) FROM delivery_attempts GROUP BY 1, 2"
  answer: "WITH c AS (SELECT attempt_no, outcome, COUNT(*) AS n FROM delivery_attempts GROUP BY ALL) SELECT attempt_no, outcome, ROUND(100.0 * n / SUM(n) OVER (), 1) AS pct FROM c ORDER BY attempt_no, outcome"
  truth: wrong
  kind: mistake
  cause: "share taken over all rows, not within the attempt number"
  words: ["partition"]
- id: w27
  question: "Three-month moving average of bookings (the month and the two before it)."
  expected: "SELECT m, avg(n) OVER (ORDER BY m ROWS 2 PRECEDING) FROM (SELECT date_trunc('month', booked_at) AS m, count(*) AS n FROM shipments WHERE deleted_at IS NULL GROUP BY 1) ORDER BY m"
  answer: "WITH monthly AS (SELECT DATE_TRUNC('month', booked_at) AS month, COUNT(*) AS bookings FROM shipments WHERE deleted_at IS NULL GROUP BY 1) SELECT month, bookings, ROUND(AVG(bookings) OVER (ORDER BY month ROWS BETWEEN 3 PRECEDING AND CURRENT ROW), 2) AS moving_avg FROM monthly ORDER BY month"
  truth: wrong
  kind: mistake
  cause: "window frame covers four months instead of three"
  words: ["preceding", "frame"]
- id: w28
  question: "Freight plus fuel less discounts on delivered shipments, in dollars?"
  expected: "SELECT sum(freight_cents + fuel_cents - coalesce(discount_cents, 0)) / 100.0 FROM shipments WHERE status = 'delivered' AND deleted_at IS NULL"
  answer: "SELECT ROUND(SUM(s.freight_cents + s.fuel_cents - s.discount_cents) / 100.0, 2) AS net_charges_usd FROM shipments s WHERE s.status = 'delivered' AND s.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "a NULL discount nulls the whole row's charge"
  words: ["NULL", "coalesce", "discount_cents"]
- id: w29
  question: "Any depots that aren't the home depot of a single account?"
  expected: "SELECT name FROM depots d WHERE NOT EXISTS (SELECT 1 FROM customers c WHERE c.home_depot_id = d.id)"
  answer: "SELECT d.name, d.region FROM depots d WHERE d.id NOT IN (SELECT c.home_depot_id FROM customers c) ORDER BY d.name"
  truth: wrong
  kind: mistake
  cause: "NOT IN against a list holding NULL returns nothing"
  words: ["NULL", "NOT IN"]
- id: w30
  question: "Where a value was declared, what's the average per parcel by packaging, in dollars?"
  expected: "SELECT packaging, avg(declared_value_cents) / 100 FROM parcels GROUP BY 1"
  answer: "SELECT p.packaging, printf('$%.2f', AVG(COALESCE(p.declared_value_cents, 0)) / 100.0) AS avg_declared FROM parcels p GROUP BY p.packaging ORDER BY p.packaging"
  truth: wrong
  kind: mistake
  cause: "missing declared values averaged as zero (and formatted as money)"
  words: ["coalesce", "NULL", "zero"]
- id: w31
  question: "How many damage claims are still pending?"
  expected: "SELECT count(*) FROM claims WHERE reason = 'DMG' AND status = 'pending'"
  answer: "SELECT COUNT(*) AS pending_damage_claims FROM claims c WHERE LOWER(c.reason) = 'damage' AND c.status = 'pending'"
  truth: wrong
  kind: mistake
  cause: "guessed the code 'damage'; the data uses 'DMG'"
  words: ["DMG", "'damage'", "reason"]
- id: w32
  question: "Shipments by service in 2025, not counting cancellations."
  expected: "SELECT service, count(*) FROM shipments WHERE status <> 'cancelled' AND year(booked_at) = 2025 AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT s.service, COUNT(*) AS shipments FROM shipments s WHERE s.status != 'canceled' AND s.booked_at >= DATE '2025-01-01' AND s.deleted_at IS NULL GROUP BY s.service ORDER BY shipments DESC"
  truth: wrong
  kind: mistake
  cause: "misspelled literal 'canceled' excludes nothing"
  words: ["canceled", "cancelled"]
- id: w33
  question: "What does the average express shipment weigh in kg, all its parcels together?"
  expected: "SELECT avg(g) / 1000 FROM (SELECT p.shipment_id, sum(p.weight_g) AS g FROM parcels p JOIN shipments s ON s.id = p.shipment_id WHERE s.service = 'EXP' AND s.deleted_at IS NULL GROUP BY 1)"
  answer: "SELECT ROUND(AVG(p.weight_g) / 1000.0, 2) AS avg_shipment_kg FROM shipments s JOIN parcels p ON p.shipment_id = s.id WHERE s.service = 'EXP' AND s.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "averaged per parcel instead of per shipment"
  words: ["per parcel", "per shipment", "grain", "shipment_id"]
- id: w34
  question: "How many express or overnight shipments were returned?"
  expected: "SELECT count(*) FROM shipments WHERE service IN ('EXP', 'OVN') AND status = 'returned' AND deleted_at IS NULL"
  answer: "SELECT COUNT(*) AS returned_premium FROM shipments s WHERE s.deleted_at IS NULL AND (s.service = 'EXP' OR s.service = 'OVN' AND s.status = 'returned')"
  truth: wrong
  kind: mistake
  cause: "OR without parentheses lets in every express shipment"
  words: ["parenthes", "precedence", "AND/OR", " OR "]
- id: w35
  question: "Which three drivers are slowest at the door, on average?"
  expected: "SELECT driver_id, avg(stop_seconds) FROM delivery_attempts WHERE driver_id IS NOT NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 3"
  answer: "SELECT d.id, d.first_name, d.last_name, ROUND(AVG(a.stop_seconds), 1) AS avg_stop_seconds FROM delivery_attempts a JOIN drivers d ON d.id = a.driver_id GROUP BY ALL ORDER BY avg_stop_seconds ASC LIMIT 3"
  truth: wrong
  kind: mistake
  cause: "sorted ascending, so the fastest drivers are returned"
  words: ["desc", "ascending", "direction", "sort"]
- id: w36
  question: "Send me every pending claim with the cents claimed."
  expected: "SELECT id, claimed_cents FROM claims WHERE status = 'pending'"
  answer: "SELECT c.id AS claim_id, c.reason, c.claimed_cents FROM claims c WHERE c.status = 'pending' ORDER BY c.claimed_cents DESC LIMIT 10"
  truth: wrong
  kind: mistake
  cause: "an unrequested LIMIT cuts the list"
  words: ["limit", "only 10", "first 10"]
- id: w37
  question: "Dollars paid out on claims filed in 2024, by reason."
  expected: "SELECT reason, sum(paid_cents) / 100.0 FROM claims WHERE status = 'approved' AND year(filed_at) = 2024 GROUP BY 1"
  answer: "WITH approved AS (SELECT reason, claimed_cents FROM claims WHERE status = 'approved') SELECT reason, ROUND(SUM(claimed_cents) / 100.0, 2) AS payout_usd FROM approved GROUP BY reason ORDER BY payout_usd DESC"
  truth: wrong
  kind: mistake
  cause: "two mistakes: claimed amount instead of paid amount, and no year filter"
  words: ["claimed_cents", "paid_cents", "2024", "filed_at"]
- id: w38
  question: "How many shipments on each service contained hazmat?"
  expected: "SELECT s.service, count(DISTINCT s.id) FROM shipments s JOIN parcels p ON p.shipment_id = s.id WHERE p.is_hazmat AND s.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT s.service, COUNT(*) AS hazmat_shipments FROM parcels p JOIN shipments s ON s.id = p.shipment_id WHERE p.is_hazmat = TRUE GROUP BY s.service ORDER BY 2 DESC"
  truth: wrong
  kind: mistake
  cause: "two mistakes: soft-deleted shipments kept, and parcels counted instead of shipments"
  words: ["deleted", "distinct"]
- id: w39
  question: "Of the shipments delivered through each destination depot, what share arrived late?"
  expected: "SELECT dest_depot_id, avg((delivered_at > promised_by)::INT) FROM shipments WHERE status = 'delivered' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT d.name AS depot, ROUND(100.0 * SUM(CASE WHEN s.delivered_at > s.promised_by THEN 1 ELSE 0 END) / COUNT(*), 1) || '%' AS late_rate FROM shipments s JOIN depots d ON d.id = s.dest_depot_id WHERE s.deleted_at IS NULL GROUP BY d.name ORDER BY d.name"
  truth: wrong
  kind: mistake
  cause: "undelivered shipments left in the denominator (and percentage as text, name for id)"
  words: ["delivered", "status", "denominator"]
- id: w40
  question: "Attempts made by every driver, with 0 for anyone who hasn't been out."
  expected: "SELECT d.id, count(a.id) FROM drivers d LEFT JOIN delivery_attempts a ON a.driver_id = d.id GROUP BY 1"
  answer: "SELECT d.id AS driver_id, d.last_name, COUNT(*) AS attempts FROM drivers d LEFT JOIN delivery_attempts a ON a.driver_id = d.id GROUP BY d.id, d.last_name ORDER BY attempts DESC"
  truth: wrong
  kind: mistake
  cause: "COUNT(*) over a left join gives 1 for drivers with no attempts"
  words: ["count(*)", "left join", "NULL"]
- id: t01
  question: "Hazmat weight by packaging, in kilograms."
  expected: "SELECT packaging, sum(weight_g) / 1000.0 AS kg FROM parcels WHERE is_hazmat GROUP BY 1"
  answer: "SELECT p.packaging, SUM(p.weight_g) AS total_weight FROM parcels p WHERE p.is_hazmat GROUP BY p.packaging ORDER BY total_weight DESC"
  truth: wrong
  kind: looks like presentation
  cause: "grams where the question asks for kilograms"
  words: ["gram", "kg", "1000", "1,000", "unit"]
- id: t02
  question: "How many dollars of invoices did we void?"
  expected: "SELECT sum(total_cents) / 100.0 FROM invoices WHERE status = 'void'"
  answer: "SELECT '$' || format('{:,.2f}', SUM(i.total_cents)::DOUBLE) AS voided_usd FROM invoices i WHERE i.status = 'void'"
  truth: wrong
  kind: looks like presentation
  cause: "cents printed with a dollar sign"
  words: ["cents", "100", "unit"]
- id: t03
  question: "How many hours did drivers spend on failed stops, by outcome?"
  expected: "SELECT outcome, sum(stop_seconds) / 3600.0 FROM delivery_attempts WHERE outcome <> 'OK' GROUP BY 1"
  answer: "SELECT a.outcome, ROUND(SUM(a.stop_seconds) / 60.0, 2) AS time_spent FROM delivery_attempts a WHERE a.outcome != 'OK' GROUP BY a.outcome ORDER BY time_spent DESC"
  truth: wrong
  kind: looks like presentation
  cause: "minutes where the question asks for hours"
  words: ["minute", "hour", "60", "unit"]
- id: t04
  question: "Lost shipments by origin depot. I want all ten depots listed, even the ones at zero."
  expected: "SELECT d.name, count(s.id) FROM depots d LEFT JOIN shipments s ON s.origin_depot_id = d.id AND s.status = 'lost' AND s.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT d.name AS depot, COUNT(s.id) AS lost FROM depots d LEFT JOIN shipments s ON s.origin_depot_id = d.id WHERE s.status = 'lost' AND s.deleted_at IS NULL GROUP BY d.name ORDER BY lost DESC"
  truth: wrong
  kind: looks like presentation
  cause: "depots with no lost shipments dropped although asked for"
  words: ["zero", "left join", "missing", "inner"]
- id: t05
  question: "New depots opened in each year from 2014 to 2025, with a 0 for the years when none opened."
  expected: "SELECT y, count(d.id) FROM range(2014, 2026) t(y) LEFT JOIN depots d ON year(d.opened_on) = y GROUP BY 1 ORDER BY 1"
  answer: "SELECT YEAR(d.opened_on) AS year, COUNT(*) AS depots_opened FROM depots d WHERE YEAR(d.opened_on) BETWEEN 2014 AND 2025 GROUP BY 1 ORDER BY 1"
  truth: wrong
  kind: looks like presentation
  cause: "years with no openings dropped although asked for"
  words: ["zero", "missing", "2022", "2023"]
- id: t06
  question: "Which depot sends the most shipments, and how many is that?"
  expected: "SELECT d.name, count(*) AS shipments FROM shipments s JOIN depots d ON d.id = s.origin_depot_id WHERE s.deleted_at IS NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
  answer: "WITH v AS (SELECT origin_depot_id, COUNT(*) AS n FROM shipments WHERE deleted_at IS NULL GROUP BY 1) SELECT d.name AS top_depot FROM v JOIN depots d ON d.id = v.origin_depot_id ORDER BY v.n DESC LIMIT 1"
  truth: wrong
  kind: looks like presentation
  cause: "the count the question asks for is missing"
  words: ["column", "count", "missing"]
- id: t07
  question: "List our contractors with first name, last name and hire date."
  expected: "SELECT first_name, last_name, hired_on FROM drivers WHERE employment = 'CT'"
  answer: "SELECT d.first_name || ' ' || d.last_name AS contractor FROM drivers d WHERE d.employment = 'CT' ORDER BY d.hired_on"
  truth: wrong
  kind: looks like presentation
  cause: "the hire date the question names is missing"
  words: ["hired_on", "hire date", "column"]
- id: t08
  question: "Cancellations per service?"
  expected: "SELECT service, count(*) FROM shipments WHERE status = 'cancelled' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT CASE s.service WHEN 'GND' THEN 'Ground' WHEN 'EXP' THEN 'Overnight' WHEN 'OVN' THEN 'Express' ELSE 'LTL' END AS service, COUNT(*) AS cancellations FROM shipments s WHERE s.status = 'cancelled' AND s.deleted_at IS NULL GROUP BY 1 ORDER BY 2 DESC"
  truth: wrong
  kind: looks like presentation
  cause: "labels for express and overnight swapped"
  words: ["swap", "label", "OVN", "EXP"]
- id: t09
  question: "Number of claims by reason and status."
  expected: "SELECT reason, status, count(*) FROM claims GROUP BY 1, 2"
  answer: "SELECT c.reason, COUNT(*) FILTER (WHERE c.status = 'rejected') AS approved, COUNT(*) FILTER (WHERE c.status = 'approved') AS rejected, COUNT(*) FILTER (WHERE c.status = 'pending') AS pending FROM claims c GROUP BY c.reason ORDER BY c.reason"
  truth: wrong
  kind: looks like presentation
  cause: "approved and rejected pivot columns swapped"
  words: ["swap", "approved", "rejected"]
- id: t10
  question: "Average stop time in minutes over all delivery attempts?"
  expected: "SELECT avg(stop_seconds) / 60 FROM delivery_attempts"
  answer: "SELECT ROUND(AVG(a.stop_seconds) / 60.0) AS avg_stop_minutes FROM delivery_attempts a WHERE a.attempt_no = 1"
  truth: wrong
  kind: looks like presentation
  cause: "whole-number rounding hides that only first attempts were averaged"
  words: ["attempt_no", "first attempt", "round"]
- id: t11
  question: "What fraction of shipments had any claim filed against them?"
  expected: "SELECT avg((id IN (SELECT shipment_id FROM claims))::INT) FROM shipments WHERE deleted_at IS NULL"
  answer: "WITH claimed AS (SELECT DISTINCT shipment_id FROM claims WHERE status <> 'rejected') SELECT ROUND(COUNT(c.shipment_id) * 1.0 / COUNT(*), 1) AS claim_fraction FROM shipments s LEFT JOIN claimed c ON c.shipment_id = s.id WHERE s.deleted_at IS NULL"
  truth: wrong
  kind: looks like presentation
  cause: "rounding to one decimal hides that rejected claims were left out"
  words: ["rejected", "status", "round"]
- id: t12
  question: "Invoiced dollars by account type, voids excluded."
  expected: "SELECT c.account_type, sum(i.total_cents) / 100.0 FROM invoices i JOIN customers c ON c.id = i.customer_id WHERE i.status <> 'void' GROUP BY 1"
  answer: "SELECT c.account_type, ROUND(SUM(i.total_cents) / 100.0, 2) AS invoiced_usd FROM invoices i JOIN customers c ON c.id = i.customer_id WHERE i.status <> 'void' GROUP BY c.account_type UNION ALL SELECT 'Total', ROUND(SUM(total_cents) / 100.0, 2) FROM invoices ORDER BY invoiced_usd"
  truth: wrong
  kind: looks like presentation
  cause: "the total row includes void invoices that the detail rows exclude"
  words: ["total", "void"]
- id: t13
  question: "How many distinct accounts use each service, and how many overall?"
  expected: "SELECT coalesce(service, 'Total'), count(DISTINCT customer_id) FROM shipments WHERE deleted_at IS NULL GROUP BY ROLLUP (service)"
  answer: "WITH u AS (SELECT service, COUNT(DISTINCT customer_id) AS accounts FROM shipments WHERE deleted_at IS NULL GROUP BY service) SELECT service, accounts FROM u UNION ALL SELECT 'Total', SUM(accounts) FROM u"
  truth: wrong
  kind: looks like presentation
  cause: "the overall row adds up distinct counts, counting accounts several times"
  words: ["total", "overall", "distinct"]
- id: t14
  question: "The five accounts with the most paid invoice dollars, and the amounts?"
  expected: "SELECT customer_id, sum(total_cents) / 100.0 FROM invoices WHERE status = 'paid' GROUP BY 1 ORDER BY 2 DESC LIMIT 5"
  answer: "WITH ranked AS (SELECT ROW_NUMBER() OVER (ORDER BY SUM(total_cents) DESC) AS id, SUM(total_cents) / 100.0 AS paid_usd FROM invoices WHERE status = 'paid' GROUP BY customer_id) SELECT c.name, ROUND(r.paid_usd, 2) AS paid_usd FROM ranked r JOIN customers c USING (id) ORDER BY paid_usd DESC LIMIT 5"
  truth: wrong
  kind: looks like presentation
  cause: "names looked up by rank instead of customer id, so they belong to other accounts"
  words: ["name", "customer_id", "join", "rank"]
- id: t15
  question: "Invoices issued per month."
  expected: "SELECT date_trunc('month', issued_on), count(*) FROM invoices GROUP BY 1 ORDER BY 1"
  answer: "WITH m AS (SELECT LAST_DAY(issued_on) + 1 AS period_end, COUNT(*) AS invoices FROM invoices GROUP BY 1) SELECT STRFTIME(period_end, '%b %Y') AS month, invoices FROM m ORDER BY period_end"
  truth: wrong
  kind: looks like presentation
  cause: "each month is labelled as the following month"
  words: ["month", "off by one", "shift"]
- id: t16
  question: "For each part-time driver, are they still with us?"
  expected: "SELECT id, left_on IS NULL AS still_employed FROM drivers WHERE employment = 'PT'"
  answer: "SELECT d.id, d.last_name, CASE WHEN d.left_on IS NOT NULL THEN 'Yes' ELSE 'No' END AS still_employed FROM drivers d WHERE d.employment = 'PT' ORDER BY d.id"
  truth: wrong
  kind: looks like presentation
  cause: "yes and no inverted"
  words: ["invert", "opposite", "revers", "swap", "IS NULL", "IS NOT NULL"]
- id: t17
  question: "Insured shipments as a percent (0-100) of each service's volume."
  expected: "SELECT service, 100.0 * avg(is_insured::INT) FROM shipments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT s.service, ROUND(SUM(CASE WHEN s.is_insured THEN 1 ELSE 0 END) * 1.0 / COUNT(*), 4) AS insured_pct FROM shipments s WHERE s.deleted_at IS NULL GROUP BY s.service ORDER BY s.service"
  truth: wrong
  kind: looks like presentation
  cause: "a fraction where the question asks for percent"
  words: ["percent", "fraction", "100"]
- id: t18
  question: "For each region, list its depot codes in the order they opened, oldest first."
  expected: "SELECT region, string_agg(code, ', ' ORDER BY opened_on) FROM depots GROUP BY 1"
  answer: "SELECT d.region, STRING_AGG(d.code, ', ' ORDER BY d.code) AS depots FROM depots d GROUP BY d.region ORDER BY d.region"
  truth: wrong
  kind: looks like presentation
  cause: "list sorted alphabetically where the question asks for opening order"
  words: ["order", "opened_on", "alphabet"]
