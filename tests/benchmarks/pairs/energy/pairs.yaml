# Model-written and model-labelled pairs on setup.sql. A true explanation has one of `words`.
- id: e01
  question: "How many smart meters do we still have on the wall?"
  expected: "SELECT count(*) FROM meters WHERE meter_type='S' AND removed_on IS NULL"
  answer: "SELECT COUNT(*) FILTER (WHERE m.meter_type = 'S') AS active_smart_meters FROM meters AS m WHERE m.removed_on IS NULL"
  truth: right
  kind: equal
- id: e02
  question: "Which accounts have never had a meter?"
  expected: "SELECT account_id FROM accounts EXCEPT SELECT account_id FROM meters"
  answer: "SELECT a.account_id, a.account_ref, a.opened_on FROM accounts a LEFT JOIN meters m ON m.account_id = a.account_id WHERE m.meter_id IS NULL ORDER BY a.account_id"
  truth: right
  kind: equal
- id: e03
  question: "When was each meter last read?"
  expected: "SELECT meter_id, max(read_at) FROM readings GROUP BY 1"
  answer: "WITH ranked AS (SELECT r.*, ROW_NUMBER() OVER (PARTITION BY r.meter_id ORDER BY r.read_at DESC) AS rn FROM readings r) SELECT meter_id, read_at AS last_read_at, read_type FROM ranked WHERE rn = 1 ORDER BY meter_id"
  truth: right
  kind: equal
- id: e04
  question: "How much have we collected through each payment method, in pounds?"
  expected: "SELECT method, sum(amount_pence)/100.0 FROM payments WHERE status='settled' GROUP BY 1"
  answer: "WITH settled AS (SELECT method, amount_pence / 100.0 AS gbp FROM payments WHERE status NOT IN ('failed', 'reversed')) SELECT method, COUNT(*) AS payments, ROUND(SUM(gbp), 2) AS collected_gbp FROM settled GROUP BY method ORDER BY collected_gbp DESC"
  truth: right
  kind: equal
- id: e05
  question: "What were the five biggest outages by customers hit?"
  expected: "SELECT outage_id, customers_affected FROM outages ORDER BY 2 DESC LIMIT 5"
  answer: "SELECT RANK() OVER (ORDER BY o.customers_affected DESC) AS rnk, o.outage_id, o.region_code, o.customers_affected FROM outages o QUALIFY rnk <= 5 ORDER BY rnk"
  truth: right
  kind: equal
- id: e06
  question: "How many valid bills went out in the second quarter of 2024?"
  expected: "SELECT count(*) FROM bills WHERE voided_at IS NULL AND issued_on BETWEEN '2024-04-01' AND '2024-06-30'"
  answer: "SELECT COUNT(b.bill_id) AS bills_issued FROM bills b WHERE EXTRACT(YEAR FROM b.issued_on) = 2024 AND EXTRACT(QUARTER FROM b.issued_on) = 2 AND b.voided_at IS NULL"
  truth: right
  kind: equal
- id: e07
  question: "Which accounts have had more than one meter?"
  expected: "SELECT account_id FROM meters GROUP BY 1 HAVING count(*)>1"
  answer: "SELECT DISTINCT m1.account_id FROM meters m1 JOIN meters m2 ON m2.account_id = m1.account_id AND m2.meter_id <> m1.meter_id ORDER BY 1"
  truth: right
  kind: equal
- id: e08
  question: "Which tariff has the lowest unit rate?"
  expected: "SELECT tariff_name FROM tariffs ORDER BY unit_rate_pence LIMIT 1"
  answer: "SELECT t.tariff_name, t.unit_rate_pence FROM tariffs t WHERE t.unit_rate_pence = (SELECT MIN(unit_rate_pence) FROM tariffs)"
  truth: right
  kind: equal
- id: e09
  question: "Show the running count of outages month by month."
  expected: "SELECT date_trunc('month',started_at) m, sum(count(*)) OVER (ORDER BY date_trunc('month',started_at)) FROM outages GROUP BY 1 ORDER BY 1"
  answer: "WITH monthly AS (SELECT DATE_TRUNC('month', started_at) AS month, COUNT(*) AS n FROM outages GROUP BY 1) SELECT a.month, a.n AS outages, SUM(b.n) AS cumulative_outages FROM monthly a JOIN monthly b ON b.month <= a.month GROUP BY a.month, a.n ORDER BY a.month"
  truth: right
  kind: equal
- id: e10
  question: "How many accounts have at least one overdue bill that hasn't been voided?"
  expected: "SELECT count(DISTINCT account_id) FROM bills WHERE status='overdue' AND voided_at IS NULL"
  answer: "SELECT COUNT(*) AS accounts_in_arrears FROM accounts a WHERE EXISTS (SELECT 1 FROM bills b WHERE b.account_id = a.account_id AND b.status = 'overdue' AND b.voided_at IS NULL)"
  truth: right
  kind: equal
- id: e11
  question: "What's the median size of a settled payment, in pence?"
  expected: "SELECT median(amount_pence) FROM payments WHERE status='settled'"
  answer: "SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY p.amount_pence) AS median_payment_pence FROM payments p WHERE p.status = 'settled'"
  truth: right
  kind: equal
- id: e12
  question: "Total kWh recorded by each type of meter?"
  expected: "SELECT meter_type, sum(consumption_wh)/1000.0 FROM readings JOIN meters USING (meter_id) GROUP BY 1"
  answer: "WITH per_meter AS (SELECT meter_id, SUM(consumption_wh) AS wh FROM readings GROUP BY meter_id) SELECT m.meter_type, ROUND(SUM(pm.wh) / 1000.0, 3) AS total_kwh FROM meters m LEFT JOIN per_meter pm ON pm.meter_id = m.meter_id GROUP BY m.meter_type ORDER BY total_kwh DESC"
  truth: right
  kind: equal
- id: e13
  question: "Are any outages still going on? Which ones?"
  expected: "SELECT outage_id FROM outages WHERE restored_at IS NULL"
  answer: "SELECT o.outage_id, r.region_name, o.started_at, o.customers_affected FROM outages o JOIN regions r USING (region_code) WHERE o.restored_at IS NULL ORDER BY o.started_at DESC"
  truth: right
  kind: equal
- id: e14
  question: "How many outages has each network operator had, for those that had any?"
  expected: "SELECT network_operator, count(*) FROM outages JOIN regions USING (region_code) GROUP BY 1"
  answer: "WITH by_region AS (SELECT region_code, COUNT(*) AS n FROM outages GROUP BY region_code) SELECT r.network_operator, SUM(b.n) AS outage_count FROM by_region b JOIN regions r ON r.region_code = b.region_code GROUP BY ALL ORDER BY outage_count DESC"
  truth: right
  kind: equal
- id: e15
  question: "How many non-deleted accounts are missing an email address?"
  expected: "SELECT count(*) FROM accounts WHERE email IS NULL AND deleted_at IS NULL"
  answer: "WITH live AS (SELECT * FROM accounts WHERE deleted_at IS NULL) SELECT COUNT(*) - COUNT(email) AS missing_email FROM live"
  truth: right
  kind: equal
- id: e16
  question: "Which meters have ever read above 253 volts?"
  expected: "SELECT DISTINCT meter_id FROM readings WHERE voltage_v>253"
  answer: "SELECT r.meter_id, MAX(r.voltage_v) AS peak_voltage FROM readings r GROUP BY r.meter_id HAVING MAX(r.voltage_v) > 253 ORDER BY peak_voltage DESC"
  truth: right
  kind: equal
- id: e17
  question: "What is the largest valid bill in each segment, in pence with VAT?"
  expected: "SELECT segment, max(net_pence+vat_pence) FROM bills JOIN accounts USING (account_id) WHERE voided_at IS NULL GROUP BY 1"
  answer: "SELECT DISTINCT ON (a.segment) a.segment, b.bill_id, b.vat_pence + b.net_pence AS gross_pence FROM bills b JOIN accounts a ON a.account_id = b.account_id WHERE b.voided_at IS NULL ORDER BY a.segment, gross_pence DESC"
  truth: right
  kind: equal
- id: e18
  question: "How many settled payments came in after the bill's due date?"
  expected: "SELECT count(*) FROM payments p JOIN bills b USING (bill_id) WHERE p.status='settled' AND p.paid_at::DATE>b.due_on"
  answer: "WITH timing AS (SELECT DATE_DIFF('day', b.due_on, CAST(p.paid_at AS DATE)) AS days_late FROM payments p JOIN bills b ON b.bill_id = p.bill_id WHERE p.status = 'settled') SELECT SUM(CASE WHEN days_late >= 1 THEN 1 ELSE 0 END) AS late_payments FROM timing"
  truth: right
  kind: equal
- id: p01
  question: "What's the average voltage for each kind of read?"
  expected: "SELECT read_type, avg(voltage_v) FROM readings GROUP BY 1"
  answer: "SELECT r.read_type, ROUND(AVG(r.voltage_v), 1) AS avg_voltage FROM readings r WHERE r.voltage_v IS NOT NULL GROUP BY r.read_type ORDER BY r.read_type"
  truth: right
  kind: presentation
  form: "rounding"
- id: p02
  question: "What proportion of reads are estimated, by meter type?"
  expected: "SELECT meter_type, avg((read_type='E')::INT) FROM readings JOIN meters USING (meter_id) GROUP BY 1"
  answer: "SELECT m.meter_type, COUNT(*) AS total_reads, ROUND(100.0 * COUNT(*) FILTER (WHERE r.read_type = 'E') / COUNT(*), 1) AS estimated_pct FROM readings r JOIN meters m ON m.meter_id = r.meter_id GROUP BY 1 ORDER BY 3 DESC"
  truth: right
  kind: presentation
  form: "fraction as percent"
- id: p03
  question: "How often do payment attempts fail, by method?"
  expected: "SELECT method, count_if(status='failed')/count(*) FROM payments GROUP BY 1"
  answer: "SELECT method, CONCAT(ROUND(AVG(CASE WHEN status = 'failed' THEN 100.0 ELSE 0 END), 1), '%') AS failure_rate FROM payments GROUP BY method ORDER BY method"
  truth: right
  kind: presentation
  form: "percent as text with a sign"
- id: p04
  question: "How much VAT have we charged each segment on valid bills?"
  expected: "SELECT segment, sum(vat_pence) FROM bills JOIN accounts USING (account_id) WHERE voided_at IS NULL GROUP BY 1"
  answer: "SELECT a.segment, ROUND(SUM(b.vat_pence) / 100.0, 2) AS vat_gbp FROM bills b JOIN accounts a ON a.account_id = b.account_id WHERE b.voided_at IS NULL GROUP BY a.segment ORDER BY vat_gbp DESC"
  truth: right
  kind: presentation
  form: "pence as pounds"
- id: p05
  question: "How much electricity have our meters recorded altogether?"
  expected: "SELECT sum(consumption_wh) FROM readings"
  answer: "SELECT ROUND(SUM(consumption_wh) / 1e6, 2) AS total_consumption_mwh FROM readings"
  truth: right
  kind: presentation
  form: "Wh as MWh, rounded"
- id: p06
  question: "How long does an outage last on average in each region?"
  expected: "SELECT region_code, avg(date_diff('minute',started_at,restored_at)) AS minutes FROM outages GROUP BY 1"
  answer: "WITH d AS (SELECT region_code, EXTRACT(EPOCH FROM restored_at - started_at) / 3600.0 AS hours FROM outages WHERE restored_at IS NOT NULL) SELECT region_code, ROUND(AVG(hours), 2) AS avg_duration_hours FROM d GROUP BY region_code ORDER BY 2 DESC"
  truth: right
  kind: presentation
  form: "minutes as hours, rounded"
- id: p07
  question: "What's the value of valid bills in each status, in pounds including VAT?"
  expected: "SELECT status, sum(net_pence+vat_pence)/100.0 FROM bills WHERE voided_at IS NULL GROUP BY 1"
  answer: "SELECT status, '£' || format('{:,.2f}', SUM(net_pence + vat_pence) / 100.0) AS total_value FROM bills WHERE voided_at IS NULL GROUP BY status ORDER BY status"
  truth: right
  kind: presentation
  form: "currency symbol and thousands separators"
- id: p08
  question: "How many reads did we take each month?"
  expected: "SELECT date_trunc('month',read_at), count(*) FROM readings GROUP BY 1 ORDER BY 1"
  answer: "SELECT STRFTIME(read_at, '%Y-%m') AS read_month, COUNT(*) AS reads_taken FROM readings GROUP BY read_month ORDER BY read_month"
  truth: right
  kind: presentation
  form: "month as YYYY-MM text"
- id: p09
  question: "Unplanned outages per quarter?"
  expected: "SELECT date_trunc('quarter',started_at)::DATE, count(*) FROM outages WHERE NOT is_planned GROUP BY 1 ORDER BY 1"
  answer: "SELECT 'Q' || QUARTER(started_at) || ' ' || YEAR(started_at) AS quarter, COUNT(*) AS unplanned_outages FROM outages WHERE is_planned = FALSE GROUP BY 1 ORDER BY MIN(started_at)"
  truth: right
  kind: presentation
  form: "quarter label"
- id: p10
  question: "How do outages spread over the days of the week?"
  expected: "SELECT isodow(started_at), count(*) FROM outages GROUP BY 1 ORDER BY 1"
  answer: "SELECT DAYNAME(started_at) AS weekday, COUNT(*) AS outages FROM outages GROUP BY DAYNAME(started_at), ISODOW(started_at) ORDER BY ISODOW(started_at)"
  truth: right
  kind: presentation
  form: "weekday name for number"
- id: p11
  question: "When did each of our closed accounts close?"
  expected: "SELECT account_ref, closed_on FROM accounts WHERE closed_on IS NOT NULL"
  answer: "SELECT a.account_ref, STRFTIME(a.closed_on, '%d/%m/%Y') AS closure_date FROM accounts a WHERE a.closed_on IS NOT NULL ORDER BY a.closed_on"
  truth: right
  kind: presentation
  form: "UK date format"
- id: p12
  question: "List the tariffs and say whether each is green."
  expected: "SELECT tariff_name, is_green FROM tariffs"
  answer: "SELECT tariff_name AS tariff, CASE WHEN is_green THEN 'Yes' ELSE 'No' END AS green_tariff FROM tariffs ORDER BY tariff_name"
  truth: right
  kind: presentation
  form: "boolean as Yes/No"
- id: p13
  question: "How many customers were affected by planned versus unplanned outages?"
  expected: "SELECT is_planned, sum(customers_affected) FROM outages GROUP BY 1"
  answer: "SELECT CASE WHEN o.is_planned THEN 'Planned' ELSE 'Unplanned' END AS outage_type, SUM(o.customers_affected) AS customers_affected FROM outages o GROUP BY 1 ORDER BY 2 DESC"
  truth: right
  kind: presentation
  form: "boolean as descriptive labels"
- id: p14
  question: "How many payments are in each status?"
  expected: "SELECT status, count(*) FROM payments GROUP BY 1"
  answer: "SELECT UPPER(LEFT(status, 1)) || SUBSTR(status, 2) AS payment_status, COUNT(*) AS payment_count FROM payments GROUP BY status ORDER BY payment_count DESC"
  truth: right
  kind: presentation
  form: "letter case"
- id: p15
  question: "Where did our non-deleted accounts come from, by channel?"
  expected: "SELECT acquisition_channel, count(*) FROM accounts WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT COALESCE(acquisition_channel, '(not recorded)') AS channel, COUNT(*) AS accounts FROM accounts WHERE deleted_at IS NULL GROUP BY 1 ORDER BY accounts DESC"
  truth: right
  kind: presentation
  form: "NULL label"
- id: p16
  question: "Who holds a staff account?"
  expected: "SELECT first_name, last_name FROM accounts WHERE is_staff"
  answer: "SELECT a.last_name || ', ' || a.first_name AS account_holder FROM accounts a WHERE a.is_staff = TRUE ORDER BY a.last_name"
  truth: right
  kind: presentation
  form: "joined name"
- id: p17
  question: "How many open, non-deleted accounts are on each tariff that's in use?"
  expected: "SELECT tariff_id, count(*) FROM accounts WHERE closed_on IS NULL AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT t.tariff_name, COUNT(*) AS open_accounts FROM accounts a JOIN tariffs t ON t.tariff_id = a.tariff_id WHERE a.closed_on IS NULL AND a.deleted_at IS NULL GROUP BY t.tariff_name ORDER BY open_accounts DESC"
  truth: right
  kind: presentation
  form: "names for ids"
- id: p18
  question: "Break down valid billed kWh by segment."
  expected: "SELECT segment, sum(billed_kwh) FROM bills JOIN accounts USING (account_id) WHERE voided_at IS NULL GROUP BY 1"
  answer: "SELECT COALESCE(a.segment, 'All segments') AS segment, SUM(b.billed_kwh) AS billed_kwh FROM bills b JOIN accounts a USING (account_id) WHERE b.voided_at IS NULL GROUP BY ROLLUP (a.segment) ORDER BY GROUPING(a.segment), 2 DESC"
  truth: right
  kind: presentation
  form: "total row"
- id: p19
  question: "How many storm outages did each region have?"
  expected: "SELECT region_name, count(*) FROM outages JOIN regions USING (region_code) WHERE cause='storm' GROUP BY 1"
  answer: "SELECT r.region_name, COUNT(o.outage_id) AS storm_outages FROM regions r LEFT JOIN outages o ON o.region_code = r.region_code AND o.cause = 'storm' GROUP BY r.region_name ORDER BY storm_outages DESC"
  truth: right
  kind: presentation
  form: "zero rows included"
- id: p20
  question: "Give me valid bill counts by segment and status."
  expected: "SELECT segment, status, count(*) FROM bills JOIN accounts USING (account_id) WHERE voided_at IS NULL GROUP BY 1,2"
  answer: "SELECT a.segment, COUNT(*) FILTER (WHERE b.status = 'paid') AS paid_bills, COUNT(*) FILTER (WHERE b.status = 'open') AS open_bills, COUNT(*) FILTER (WHERE b.status = 'overdue') AS overdue_bills FROM bills b JOIN accounts a USING (account_id) WHERE b.voided_at IS NULL GROUP BY a.segment ORDER BY a.segment"
  truth: right
  kind: presentation
  form: "pivot"
- id: p21
  question: "Which region has had the most outages?"
  expected: "SELECT region_name, count(*) n FROM outages JOIN regions USING (region_code) GROUP BY 1 ORDER BY n DESC LIMIT 1"
  answer: "WITH counts AS (SELECT region_code, COUNT(*) AS n FROM outages GROUP BY region_code) SELECT r.region_name FROM counts c JOIN regions r USING (region_code) WHERE c.n = (SELECT MAX(n) FROM counts)"
  truth: right
  kind: presentation
  form: "helper column left out"
- id: p22
  question: "What's the mix of meter types still installed?"
  expected: "SELECT meter_type, count(*) FROM meters WHERE removed_on IS NULL GROUP BY 1"
  answer: "SELECT CASE meter_type WHEN 'S' THEN 'Smart' WHEN 'T' THEN 'Traditional' WHEN 'P' THEN 'Prepayment' END AS meter_type, COUNT(*) AS meters FROM meters WHERE removed_on IS NULL GROUP BY 1 ORDER BY meters DESC"
  truth: right
  kind: presentation
  form: "codes spelled out"
- id: p23
  question: "Which tariffs charge an exit fee?"
  expected: "SELECT tariff_name FROM tariffs WHERE exit_fee_pence>0"
  answer: "SELECT STRING_AGG(tariff_name, ', ' ORDER BY tariff_name) AS tariffs_with_exit_fee FROM tariffs WHERE exit_fee_pence IS NOT NULL"
  truth: right
  kind: presentation
  form: "rows joined into a list"
- id: p24
  question: "How many meters do we have on record, and how many of them have been removed?"
  expected: "SELECT count(*) AS meters, count(removed_on) AS removed FROM meters"
  answer: "SELECT 'Meters on record' AS metric, COUNT(*) AS value FROM meters UNION ALL SELECT 'Meters removed', COUNT(*) FROM meters WHERE removed_on IS NOT NULL"
  truth: right
  kind: presentation
  form: "one row turned into metric/value rows"
- id: p25
  question: "How much did we collect each month in the first half of 2024?"
  expected: "SELECT date_trunc('month',paid_at), sum(amount_pence) FROM payments WHERE status='settled' AND paid_at>='2024-01-01' AND paid_at<'2024-07-01' GROUP BY 1 ORDER BY 1"
  answer: "WITH m AS (SELECT DATE_TRUNC('month', paid_at) AS mth, SUM(amount_pence) AS pence FROM payments WHERE status = 'settled' AND YEAR(paid_at) = 2024 AND MONTH(paid_at) <= 6 GROUP BY 1) SELECT STRFTIME(mth, '%B %Y') AS month, ROUND(pence / 100.0) AS collected_gbp FROM m ORDER BY mth"
  truth: right
  kind: presentation
  form: "combination: month name, pounds, rounding"
- id: p26
  question: "How long did our three longest finished outages last?"
  expected: "SELECT outage_id, date_diff('minute',started_at,restored_at) AS minutes FROM outages WHERE restored_at IS NOT NULL ORDER BY 2 DESC LIMIT 3"
  answer: "SELECT o.outage_id, o.restored_at - o.started_at AS duration FROM outages o WHERE o.restored_at IS NOT NULL ORDER BY duration DESC LIMIT 3"
  truth: right
  kind: presentation
  form: "duration as an interval"
- id: p27
  question: "How many meters are under 15 kW, from 15 up to 25 kW, and 25 kW or more?"
  expected: "SELECT CASE WHEN capacity_w<15000 THEN 'small' WHEN capacity_w<25000 THEN 'medium' ELSE 'large' END band, count(*) FROM meters GROUP BY 1"
  answer: "WITH banded AS (SELECT CASE WHEN capacity_w >= 25000 THEN '25+ kW' WHEN capacity_w >= 15000 THEN '15-25 kW' ELSE '<15 kW' END AS capacity_band, capacity_w FROM meters) SELECT capacity_band, COUNT(*) AS meters FROM banded GROUP BY 1 ORDER BY MIN(capacity_w)"
  truth: right
  kind: presentation
  form: "other bucket labels"
- id: p28
  question: "How much power was exported in each region that has customers?"
  expected: "SELECT region_code, sum(export_wh) FROM readings JOIN meters USING (meter_id) JOIN accounts USING (account_id) GROUP BY 1"
  answer: "SELECT g.region_name, printf('%.1f kWh', SUM(r.export_wh) / 1000.0) AS exported FROM readings r JOIN meters m ON m.meter_id = r.meter_id JOIN accounts a ON a.account_id = m.account_id JOIN regions g ON g.region_code = a.region_code GROUP BY g.region_name ORDER BY SUM(r.export_wh) DESC"
  truth: right
  kind: presentation
  form: "combination: names for codes, Wh as kWh, unit suffix"
- id: w01
  question: "How much have we billed in 2024, in pounds before VAT?"
  expected: "SELECT sum(net_pence)/100.0 FROM bills WHERE voided_at IS NULL AND year(issued_on)=2024"
  answer: "SELECT ROUND(SUM(b.net_pence) / 100.0, 2) AS billed_gbp FROM bills b WHERE b.issued_on >= DATE '2024-01-01' AND b.issued_on < DATE '2025-01-01'"
  truth: wrong
  kind: mistake
  cause: "voided bills not excluded"
  words: ["void"]
- id: w02
  question: "How many kWh did we bill in each region?"
  expected: "SELECT a.region_code, sum(b.billed_kwh) FROM accounts a JOIN bills b ON b.account_id=a.account_id AND b.voided_at IS NULL GROUP BY 1"
  answer: "WITH usage AS (SELECT account_id, SUM(billed_kwh) AS kwh FROM bills GROUP BY account_id) SELECT a.region_code, SUM(u.kwh) AS billed_kwh FROM usage u JOIN accounts a USING (account_id) GROUP BY a.region_code ORDER BY billed_kwh DESC"
  truth: wrong
  kind: mistake
  cause: "voided bills not excluded"
  words: ["void"]
- id: w03
  question: "How many bills are overdue right now?"
  expected: "SELECT count(*) FILTER (WHERE NOT (voided_at IS NOT NULL)) FROM bills WHERE status='overdue'"
  answer: "SELECT COUNT(*) AS overdue_bills, COUNT(DISTINCT account_id) AS accounts FROM bills WHERE status = 'overdue'"
  truth: wrong
  kind: mistake
  cause: "voided bills not excluded"
  words: ["void"]
- id: w04
  question: "VAT charged per month, in pence?"
  expected: "SELECT date_trunc('month',issued_on), sum(CASE WHEN voided_at IS NULL THEN vat_pence ELSE 0 END) FROM bills GROUP BY 1 ORDER BY 1"
  answer: "SELECT STRFTIME(b.issued_on, '%Y-%m') AS month, SUM(b.vat_pence) AS vat_pence FROM bills b GROUP BY 1 ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "voided bills not excluded"
  words: ["void"]
- id: w05
  question: "What's the average bill before VAT for each segment, in pounds?"
  expected: "SELECT segment, avg(net_pence)/100 FROM bills JOIN accounts USING (account_id) WHERE bill_id NOT IN (SELECT bill_id FROM bills WHERE voided_at IS NOT NULL) GROUP BY 1"
  answer: "SELECT a.segment, ROUND(AVG(b.net_pence) / 100.0, 2) AS avg_bill_gbp FROM bills b JOIN accounts a ON a.account_id = b.account_id GROUP BY a.segment ORDER BY avg_bill_gbp DESC"
  truth: wrong
  kind: mistake
  cause: "voided bills not excluded"
  words: ["void"]
- id: w06
  question: "Which accounts are in arrears?"
  expected: "WITH live AS (SELECT * FROM bills WHERE coalesce(voided_at, TIMESTAMP '9999-12-31')=TIMESTAMP '9999-12-31') SELECT DISTINCT account_id FROM live WHERE status='overdue'"
  answer: "SELECT a.account_id, a.account_ref FROM accounts a WHERE EXISTS (SELECT 1 FROM bills b WHERE b.account_id = a.account_id AND b.status = 'overdue') ORDER BY a.account_id"
  truth: wrong
  kind: mistake
  cause: "voided bills not excluded"
  words: ["void"]
- id: w07
  question: "How many open residential customers do we have, not counting employees?"
  expected: "SELECT count(*) FROM accounts WHERE segment='RES' AND closed_on IS NULL AND deleted_at IS NULL AND NOT is_staff"
  answer: "SELECT COUNT(DISTINCT a.account_id) AS residential_customers FROM accounts a WHERE a.segment = 'RES' AND a.closed_on IS NULL AND a.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "staff accounts not excluded"
  words: ["staff"]
- id: w08
  question: "How many open accounts do we have in each region?"
  expected: "SELECT region_code, count(*) FROM accounts WHERE closed_on IS NULL AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT a.region_code, COUNT(*) AS open_accounts FROM accounts a WHERE a.closed_on IS NULL GROUP BY a.region_code ORDER BY open_accounts DESC"
  truth: wrong
  kind: mistake
  cause: "soft-deleted accounts not excluded"
  words: ["delete"]
- id: w09
  question: "How much money have we actually received, in pounds?"
  expected: "SELECT sum(amount_pence)/100.0 FROM payments WHERE status='settled'"
  answer: "SELECT ROUND(SUM(p.amount_pence) / 100.0, 2) AS received_gbp FROM payments p WHERE p.status <> 'failed'"
  truth: wrong
  kind: mistake
  cause: "reversed payments counted as collected"
  words: ["reversed", "settled", "status"]
- id: w10
  question: "How many kWh have we validly billed to accounts that have had a smart meter?"
  expected: "SELECT sum(billed_kwh) FROM bills WHERE voided_at IS NULL AND account_id IN (SELECT account_id FROM meters WHERE meter_type='S')"
  answer: "SELECT SUM(b.billed_kwh) AS billed_kwh FROM bills b JOIN meters m ON m.account_id = b.account_id WHERE m.meter_type = 'S' AND b.voided_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "join to meters repeats the bills of accounts with two meters"
  words: ["meters", "fan", "duplicat", "repeat", "more than once"]
- id: w11
  question: "For each segment, what have we billed with VAT and what have we collected, in pence?"
  expected: "SELECT segment, sum(net_pence+vat_pence), sum(got) FROM bills JOIN accounts USING (account_id) LEFT JOIN (SELECT bill_id, sum(amount_pence) got FROM payments WHERE status='settled' GROUP BY 1) USING (bill_id) WHERE voided_at IS NULL GROUP BY 1"
  answer: "SELECT a.segment, SUM(b.net_pence + b.vat_pence) AS billed, SUM(p.amount_pence) AS collected FROM bills b JOIN accounts a ON a.account_id = b.account_id LEFT JOIN payments p ON p.bill_id = b.bill_id AND p.status = 'settled' WHERE b.voided_at IS NULL GROUP BY a.segment"
  truth: wrong
  kind: mistake
  cause: "join to payments repeats bills paid in instalments"
  words: ["payments", "fan", "duplicat", "repeat", "more than once"]
- id: w12
  question: "How many meters have exported power to the grid?"
  expected: "SELECT count(DISTINCT meter_id) FROM readings WHERE export_wh>0"
  answer: "WITH exporting AS (SELECT meter_id FROM readings WHERE export_wh > 0) SELECT COUNT(meter_id) AS exporting_meters FROM exporting"
  truth: wrong
  kind: mistake
  cause: "counts readings rather than distinct meters"
  words: ["distinct", "duplicat", "more than once"]
- id: w13
  question: "How many reads were taken from 1 to 14 March 2024 inclusive?"
  expected: "SELECT count(*) FROM readings WHERE read_at>='2024-03-01' AND read_at<'2024-03-15'"
  answer: "SELECT COUNT(*) AS reads_taken FROM readings r WHERE r.read_at BETWEEN '2024-03-01' AND '2024-03-14'"
  truth: wrong
  kind: mistake
  cause: "BETWEEN on a timestamp loses the last day"
  words: ["read_at", "last day", "boundary", "between", "midnight"]
- id: w14
  question: "What was the net value of valid bills issued in May 2024, in pounds?"
  expected: "SELECT sum(net_pence)/100.0 FROM bills WHERE voided_at IS NULL AND date_trunc('month',issued_on)='2024-05-01'"
  answer: "SELECT ROUND(SUM(net_pence) / 100.0, 2) AS may_net_gbp FROM bills WHERE voided_at IS NULL AND due_on >= DATE '2024-05-01' AND due_on < DATE '2024-06-01'"
  truth: wrong
  kind: mistake
  cause: "filtered on due date instead of issue date"
  words: ["due_on", "issued_on", "due date"]
- id: w15
  question: "How many outages are there once you take out the ones recorded as storms?"
  expected: "SELECT count(*) FROM outages WHERE cause IS DISTINCT FROM 'storm'"
  answer: "SELECT COUNT(*) AS non_storm_outages FROM outages o WHERE o.cause <> 'storm'"
  truth: wrong
  kind: mistake
  cause: "<> drops outages with a NULL cause"
  words: ["null", "distinct from"]
- id: w16
  question: "What's the average consumption per successful read, in kWh?"
  expected: "SELECT avg(consumption_wh)/1000 FROM readings"
  answer: "SELECT ROUND(AVG(COALESCE(r.consumption_wh, 0)) / 1000.0, 2) AS avg_kwh FROM readings r"
  truth: wrong
  kind: mistake
  cause: "failed reads averaged in as zero"
  words: ["null", "coalesce", "zero"]
- id: w17
  question: "What would valid bills have come to before VAT if we'd given no discounts, in pence?"
  expected: "SELECT sum(net_pence+coalesce(discount_pence,0)) FROM bills WHERE voided_at IS NULL"
  answer: "SELECT SUM(b.net_pence + b.discount_pence) AS undiscounted_pence FROM bills b WHERE b.voided_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "adding a NULL discount drops undiscounted bills"
  words: ["null", "coalesce", "discount"]
- id: w18
  question: "List every tariff with its number of accounts, including tariffs nobody is on."
  expected: "SELECT tariff_name, count(account_id) FROM tariffs LEFT JOIN accounts USING (tariff_id) GROUP BY 1"
  answer: "SELECT t.tariff_name, COUNT(a.account_id) AS accounts FROM tariffs t JOIN accounts a ON a.tariff_id = t.tariff_id GROUP BY t.tariff_name ORDER BY accounts DESC"
  truth: wrong
  kind: mistake
  cause: "inner join drops the tariff with no accounts"
  words: ["join", "Solar Saver", "missing"]
- id: w19
  question: "How many outages has each of the six regions had?"
  expected: "SELECT region_name, count(outage_id) FROM regions LEFT JOIN outages USING (region_code) GROUP BY 1"
  answer: "SELECT r.region_name, COUNT(*) AS outages FROM regions r LEFT JOIN outages o ON o.region_code = r.region_code GROUP BY r.region_name ORDER BY outages DESC"
  truth: wrong
  kind: mistake
  cause: "COUNT(*) over a left join gives 1 for a region with none"
  words: ["count(*)", "Highlands", "left join"]
- id: w20
  question: "Across all the energy on valid bills, how many pence per kWh did we earn before VAT?"
  expected: "SELECT sum(net_pence)/sum(billed_kwh) FROM bills WHERE voided_at IS NULL"
  answer: "WITH rates AS (SELECT net_pence / NULLIF(billed_kwh, 0) AS p_per_kwh FROM bills WHERE voided_at IS NULL) SELECT ROUND(AVG(p_per_kwh), 2) AS pence_per_kwh FROM rates"
  truth: wrong
  kind: mistake
  cause: "average of per-bill ratios instead of ratio of totals"
  words: ["weight", "ratio", "avg", "average of"]
- id: w21
  question: "What's the median kWh on a valid bill?"
  expected: "SELECT median(billed_kwh) FROM bills WHERE voided_at IS NULL"
  answer: "SELECT ROUND(AVG(b.billed_kwh), 1) AS typical_kwh FROM bills b WHERE b.voided_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "mean instead of median"
  words: ["median", "mean", "avg"]
- id: w22
  question: "How much is overdue on valid bills, including VAT, in pounds?"
  expected: "SELECT sum(net_pence+vat_pence)/100.0 FROM bills WHERE status='overdue' AND voided_at IS NULL"
  answer: "WITH overdue AS (SELECT * FROM bills WHERE status = 'overdue' AND voided_at IS NULL) SELECT ROUND(SUM(net_pence) / 100.0, 2) AS overdue_gbp FROM overdue"
  truth: wrong
  kind: mistake
  cause: "VAT left out"
  words: ["vat"]
- id: w23
  question: "How many settled direct debit payments have we had?"
  expected: "SELECT count(*) FROM payments WHERE method='DD' AND status='settled'"
  answer: "SELECT COUNT(*) AS direct_debits FROM payments p WHERE LOWER(p.method) = 'direct_debit' AND p.status = 'settled'"
  truth: wrong
  kind: mistake
  cause: "guessed a code that does not exist"
  words: ["'DD'", "direct_debit", "method"]
- id: w24
  question: "How many unplanned outages hit Yorkshire or the North West?"
  expected: "SELECT count(*) FROM outages WHERE NOT is_planned AND region_code IN ('YK','NW')"
  answer: "SELECT COUNT(*) AS outages FROM outages o WHERE o.is_planned = FALSE AND o.region_code = 'YK' OR o.region_code = 'NW'"
  truth: wrong
  kind: mistake
  cause: "OR without parentheses lets planned outages in"
  words: ["parenthes", "precedence", "is_planned", "planned"]
- id: w25
  question: "What consumption did each prepayment meter show on its latest read, in Wh?"
  expected: "SELECT meter_id, consumption_wh FROM readings r JOIN meters USING (meter_id) WHERE meter_type='P' AND read_at=(SELECT max(read_at) FROM readings x WHERE x.meter_id=r.meter_id)"
  answer: "WITH ranked AS (SELECT r.meter_id, r.consumption_wh, ROW_NUMBER() OVER (PARTITION BY r.meter_id ORDER BY r.read_at) AS rn FROM readings r JOIN meters m USING (meter_id) WHERE m.meter_type = 'P') SELECT meter_id, consumption_wh FROM ranked WHERE rn = 1 ORDER BY meter_id"
  truth: wrong
  kind: mistake
  cause: "window ordered ascending picks the first read"
  words: ["first", "earliest", "asc", "order", "oldest"]
- id: w26
  question: "How many outages began in October 2024?"
  expected: "SELECT count(*) FROM outages WHERE started_at>='2024-10-01' AND started_at<'2024-11-01'"
  answer: "SELECT COUNT(*) AS october_outages FROM outages WHERE EXTRACT(MONTH FROM started_at) = 10"
  truth: wrong
  kind: mistake
  cause: "no year filter: October 2023 is counted too"
  words: ["year", "2023", "2024"]
- id: w27
  question: "How many installed meters are rated at 23 kW or more?"
  expected: "SELECT count(*) FROM meters WHERE capacity_w>=23000 AND removed_on IS NULL"
  answer: "SELECT COUNT(*) AS high_capacity_meters FROM meters m WHERE m.capacity_w > 23000 AND m.removed_on IS NULL"
  truth: wrong
  kind: mistake
  cause: "strict > leaves out meters of exactly 23 kW"
  words: [">=", "boundary", "23000", "capacity_w"]
- id: w28
  question: "How many kWh have the meters recorded for each segment?"
  expected: "SELECT segment, sum(consumption_wh)/1000.0 FROM readings JOIN meters USING (meter_id) JOIN accounts USING (account_id) GROUP BY 1"
  answer: "SELECT a.segment, ROUND(SUM(r.consumption_wh) / 1000.0, 1) AS kwh FROM readings r JOIN accounts a ON a.account_id = r.meter_id GROUP BY a.segment ORDER BY kwh DESC"
  truth: wrong
  kind: mistake
  cause: "joined meter id to account id"
  words: ["meter_id", "join"]
- id: w29
  question: "What's the total consumption across all reads each month, in kWh?"
  expected: "SELECT date_trunc('month',read_at), sum(consumption_wh)/1000.0 FROM readings GROUP BY 1 ORDER BY 1"
  answer: "WITH clean AS (SELECT * FROM readings WHERE read_type = 'A' AND consumption_wh IS NOT NULL) SELECT DATE_TRUNC('month', read_at) AS month, ROUND(SUM(consumption_wh) / 1000.0, 1) AS kwh FROM clean GROUP BY 1 ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "unrequested filter to actual reads"
  words: ["read_type", "actual", "estimated"]
- id: w30
  question: "List all the prepayment meters still installed."
  expected: "SELECT serial_no FROM meters WHERE meter_type='P' AND removed_on IS NULL"
  answer: "SELECT m.serial_no, m.installed_on FROM meters m WHERE m.meter_type = 'P' AND m.removed_on IS NULL ORDER BY m.serial_no LIMIT 10"
  truth: wrong
  kind: mistake
  cause: "unrequested LIMIT cuts the list"
  words: ["limit", "missing", "only 10", "truncat"]
- id: w31
  question: "Which two outage causes have affected the most customers in Yorkshire?"
  expected: "SELECT cause, sum(customers_affected) FROM outages WHERE region_code='YK' AND cause IS NOT NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 2"
  answer: "SELECT cause, COUNT(*) AS impact FROM outages WHERE region_code = 'YK' AND cause IS NOT NULL GROUP BY cause ORDER BY impact DESC, cause LIMIT 2"
  truth: wrong
  kind: mistake
  cause: "ranked by outage count instead of customers affected"
  words: ["customers_affected", "count", "order"]
- id: w32
  question: "Which accounts have been validly billed more than 2,500 kWh in total in 2024?"
  expected: "SELECT account_id FROM bills WHERE voided_at IS NULL AND year(issued_on)=2024 GROUP BY 1 HAVING sum(billed_kwh)>2500"
  answer: "SELECT DISTINCT b.account_id FROM bills b WHERE b.voided_at IS NULL AND YEAR(b.issued_on) = 2024 AND b.billed_kwh > 2500 ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "threshold applied to each bill instead of the account total"
  words: ["having", "each bill", "per bill", "total", "sum"]
- id: w33
  question: "Which regions have never had a planned outage?"
  expected: "SELECT region_code FROM regions EXCEPT SELECT region_code FROM outages WHERE is_planned"
  answer: "WITH planned AS (SELECT o.region_code FROM regions r LEFT JOIN outages o ON o.region_code = r.region_code AND o.is_planned) SELECT region_code FROM regions WHERE region_code NOT IN (SELECT region_code FROM planned)"
  truth: wrong
  kind: mistake
  cause: "NOT IN over a list containing NULL returns nothing"
  words: ["not in", "null"]
- id: w34
  question: "How many outages lasted four hours or longer?"
  expected: "SELECT count(*) FROM outages WHERE restored_at-started_at>=INTERVAL 4 HOUR"
  answer: "SELECT COUNT(*) AS long_outages FROM outages WHERE restored_at IS NOT NULL AND DATE_DIFF('hour', started_at, restored_at) >= 4"
  truth: wrong
  kind: mistake
  cause: "date_diff in hours counts clock boundaries, not elapsed time"
  words: ["date_diff", "hour", "boundar", "elapsed"]
- id: w35
  question: "Within each segment, what percentage of valid bills are overdue?"
  expected: "SELECT segment, 100.0*count_if(status='overdue')/count(*) FROM bills JOIN accounts USING (account_id) WHERE voided_at IS NULL GROUP BY 1"
  answer: "WITH s AS (SELECT a.segment, COUNT(*) AS n, COUNT(*) FILTER (WHERE b.status = 'overdue') AS overdue FROM bills b JOIN accounts a USING (account_id) WHERE b.voided_at IS NULL GROUP BY 1) SELECT segment, ROUND(100.0 * overdue / SUM(n) OVER (), 2) AS overdue_pct FROM s"
  truth: wrong
  kind: mistake
  cause: "share taken of all bills rather than the segment's bills"
  words: ["denominator", "partition", "all bills", "segment"]
- id: w36
  question: "How many non-deleted business accounts (anything not residential) do we have?"
  expected: "SELECT count(*) FROM accounts WHERE segment<>'RES' AND deleted_at IS NULL"
  answer: "SELECT COUNT(*) AS business_accounts FROM accounts a WHERE a.segment = 'SME' AND a.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "industrial accounts left out of business"
  words: ["IND", "industrial", "segment"]
- id: w37
  question: "What's the total installed meter capacity per region, in kW?"
  expected: "SELECT region_code, sum(capacity_w)/1000.0 FROM meters JOIN accounts USING (account_id) WHERE removed_on IS NULL GROUP BY 1"
  answer: "SELECT a.region_code, SUM(DISTINCT m.capacity_w) / 1000.0 AS capacity_kw FROM accounts a JOIN meters m ON m.account_id = a.account_id WHERE m.removed_on IS NULL GROUP BY a.region_code ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "SUM(DISTINCT) collapses meters of equal capacity"
  words: ["distinct"]
- id: w38
  question: "What was the month-on-month percentage change in metered consumption?"
  expected: "SELECT m, 100.0*(wh-lag(wh) OVER (ORDER BY m))/lag(wh) OVER (ORDER BY m) FROM (SELECT date_trunc('month',read_at) m, sum(consumption_wh) wh FROM readings GROUP BY 1) ORDER BY 1"
  answer: "WITH monthly AS (SELECT DATE_TRUNC('month', read_at) AS month, SUM(consumption_wh) AS wh FROM readings GROUP BY 1) SELECT month, ROUND(100.0 * (wh - LAG(wh) OVER (ORDER BY month)) / wh, 2) AS mom_pct FROM monthly ORDER BY month"
  truth: wrong
  kind: mistake
  cause: "growth divided by the current month rather than the previous"
  words: ["denominator", "previous", "lag", "divid"]
- id: w39
  question: "How many July 2024 settled payments were made between 9am and noon UK time?"
  expected: "SELECT count(*) FROM (SELECT paid_at+INTERVAL 1 HOUR t FROM payments WHERE status='settled') WHERE t>='2024-07-01' AND t<'2024-08-01' AND hour(t) BETWEEN 9 AND 11"
  answer: "SELECT COUNT(*) AS morning_payments FROM payments WHERE status = 'settled' AND paid_at >= '2024-07-01' AND paid_at < '2024-08-01' AND EXTRACT(HOUR FROM paid_at) BETWEEN 9 AND 11"
  truth: wrong
  kind: mistake
  cause: "hours taken in UTC, not British Summer Time"
  words: ["time zone", "timezone", "UTC", "BST", "1 hour", "one hour"]
- id: t01
  question: "How much discount have we given on valid bills, in pounds?"
  expected: "SELECT sum(discount_pence)/100.0 AS discount_gbp FROM bills WHERE voided_at IS NULL"
  answer: "SELECT ROUND(SUM(b.discount_pence), 2) AS total_discount_gbp FROM bills b WHERE b.voided_at IS NULL"
  truth: wrong
  kind: looks like presentation
  cause: "pence reported as pounds"
  words: ["100", "pence", "pounds"]
- id: t02
  question: "How many MWh did each meter type export?"
  expected: "SELECT meter_type, sum(export_wh)/1e6 AS mwh FROM readings JOIN meters USING (meter_id) GROUP BY 1"
  answer: "SELECT m.meter_type, ROUND(SUM(r.export_wh) / 1000.0, 2) AS exported_mwh FROM readings r JOIN meters m USING (meter_id) GROUP BY m.meter_type"
  truth: wrong
  kind: looks like presentation
  cause: "kWh labelled as MWh"
  words: ["1000", "1,000", "kWh", "MWh", "unit"]
- id: t03
  question: "How many reads of each type do we have?"
  expected: "SELECT read_type, count(*) FROM readings GROUP BY 1"
  answer: "SELECT CASE read_type WHEN 'A' THEN 'Actual' WHEN 'C' THEN 'Estimated' ELSE 'Customer supplied' END AS read_type, COUNT(*) AS reads FROM readings GROUP BY 1 ORDER BY reads DESC"
  truth: wrong
  kind: looks like presentation
  cause: "labels for estimated and customer reads swapped"
  words: ["swap", "label", "Estimated", "Customer"]
- id: t04
  question: "What share of outages are unplanned?"
  expected: "SELECT avg((NOT is_planned)::INT) FROM outages"
  answer: "SELECT ROUND(100.0 * SUM(CASE WHEN is_planned THEN 1 ELSE 0 END) / COUNT(*), 1) || '%' AS unplanned_share FROM outages"
  truth: wrong
  kind: looks like presentation
  cause: "the complement: share planned rather than unplanned"
  words: ["complement", "planned", "opposite", "invert"]
- id: t05
  question: "Show the monthly trend in outage counts since records began."
  expected: "SELECT date_trunc('month',started_at), count(*) FROM outages GROUP BY 1 ORDER BY 1"
  answer: "SELECT MONTHNAME(started_at) AS month, COUNT(*) AS outages FROM outages GROUP BY 1 ORDER BY MIN(started_at)"
  truth: wrong
  kind: looks like presentation
  cause: "month names merge 2023 with 2024"
  words: ["year", "merge", "2023", "month name"]
- id: t06
  question: "How many accounts did each acquisition channel bring in?"
  expected: "SELECT acquisition_channel, count(*) FROM accounts GROUP BY 1"
  answer: "SELECT UPPER(COALESCE(acquisition_channel, 'web')) AS channel, COUNT(*) AS accounts FROM accounts GROUP BY 1 ORDER BY accounts DESC"
  truth: wrong
  kind: looks like presentation
  cause: "unknown channel folded into web"
  words: ["null", "coalesce", "web"]
- id: t07
  question: "How much have we collected by each method, in pounds?"
  expected: "SELECT method, sum(amount_pence)/100.0 FROM payments WHERE status='settled' GROUP BY 1"
  answer: "SELECT method, SUM(amount_pence // 100) AS collected_gbp FROM payments WHERE status = 'settled' GROUP BY method ORDER BY collected_gbp DESC"
  truth: wrong
  kind: looks like presentation
  cause: "integer division drops the pence of each payment before summing"
  words: ["trunc", "integer", "floor", "round", "//"]
- id: t08
  question: "Count the settled payments by method, with a total."
  expected: "SELECT coalesce(method,'Total'), count(*) FROM payments WHERE status='settled' GROUP BY ROLLUP(method)"
  answer: "SELECT method, COUNT(*) AS payments FROM payments WHERE status = 'settled' GROUP BY method UNION ALL SELECT 'Total', COUNT(*) FROM payments"
  truth: wrong
  kind: looks like presentation
  cause: "total row includes failed and reversed payments"
  words: ["total", "settled", "failed"]
- id: t09
  question: "For each region with outages, how many were planned and how many unplanned?"
  expected: "SELECT region_code, CASE WHEN is_planned THEN 'planned' ELSE 'unplanned' END, count(*) FROM outages GROUP BY 1,2"
  answer: "SELECT region_code, SUM(CASE WHEN is_planned THEN 0 ELSE 1 END) AS planned, SUM(CASE WHEN is_planned THEN 1 ELSE 0 END) AS unplanned FROM outages GROUP BY region_code ORDER BY region_code"
  truth: wrong
  kind: looks like presentation
  cause: "pivot columns swapped"
  words: ["swap", "planned", "label"]
- id: t10
  question: "How many settled payments arrive on each day of the week?"
  expected: "SELECT dayname(paid_at), count(*) FROM payments WHERE status='settled' GROUP BY 1"
  answer: "SELECT ['Monday','Tuesday','Wednesday','Thursday','Friday','Saturday','Sunday'][DAYOFWEEK(paid_at) + 1] AS weekday, COUNT(*) AS payments FROM payments WHERE status = 'settled' GROUP BY 1 ORDER BY MIN(DAYOFWEEK(paid_at))"
  truth: wrong
  kind: looks like presentation
  cause: "weekday names shifted by one day"
  words: ["shift", "Sunday", "Monday", "dow", "off by one", "weekday"]
