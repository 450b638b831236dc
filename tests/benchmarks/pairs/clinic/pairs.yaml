# Model-written and model-labelled pairs on setup.sql. A true explanation has one of `words`.
- id: e01
  question: "How many visits has each clinic completed?"
  expected: "SELECT c.clinic_name, count(*) FROM appointments a JOIN clinics c USING (clinic_id) WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY 1"
  answer: "WITH per_clinic AS (SELECT clinic_id, SUM(CASE WHEN status_code = 'CMP' THEN 1 ELSE 0 END) AS completed_visits FROM appointments WHERE deleted_at IS NULL GROUP BY clinic_id) SELECT c.clinic_name, pc.completed_visits FROM per_clinic pc JOIN clinics c ON c.clinic_id = pc.clinic_id ORDER BY pc.completed_visits DESC"
  truth: right
  kind: equal
- id: e02
  question: "Which current providers have no appointments on the books at all?"
  expected: "SELECT provider_id FROM providers WHERE left_on IS NULL EXCEPT SELECT provider_id FROM appointments WHERE deleted_at IS NULL"
  answer: "SELECT p.provider_id, p.first_name, p.last_name, p.specialty FROM providers p LEFT JOIN appointments a ON a.provider_id = p.provider_id AND a.deleted_at IS NULL WHERE p.left_on IS NULL AND a.appointment_id IS NULL"
  truth: right
  kind: equal
- id: e03
  question: "What's the most recent A1C value we have for each patient?"
  expected: "SELECT patient_id, arg_max(result_value, collected_at) FROM lab_results WHERE test_code = 'A1C' AND result_value IS NOT NULL GROUP BY 1"
  answer: "WITH ranked AS (SELECT patient_id, result_value, collected_at, ROW_NUMBER() OVER (PARTITION BY patient_id ORDER BY collected_at DESC) AS rn FROM lab_results WHERE test_code = 'A1C' AND resulted_at IS NOT NULL) SELECT patient_id, collected_at, result_value AS latest_a1c FROM ranked WHERE rn = 1 ORDER BY patient_id"
  truth: right
  kind: equal
- id: e04
  question: "How much did we collect in Q1 2025, net of refunds?"
  expected: "SELECT sum(amount_usd) FROM payments WHERE paid_at >= '2025-01-01' AND paid_at < '2025-04-01'"
  answer: "WITH q1 AS (SELECT SUM(amount_usd) FILTER (WHERE amount_usd > 0) AS gross, -SUM(amount_usd) FILTER (WHERE amount_usd < 0) AS refunds FROM payments WHERE EXTRACT(YEAR FROM paid_at) = 2025 AND EXTRACT(QUARTER FROM paid_at) = 1) SELECT gross, refunds, ROUND(gross - refunds, 2) AS net_collected FROM q1"
  truth: right
  kind: equal
- id: e05
  question: "What are our three most common primary diagnoses?"
  expected: "SELECT d.icd10_code, count(*) FROM diagnoses d JOIN appointments a USING (appointment_id) WHERE d.is_primary AND a.deleted_at IS NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 3"
  answer: "WITH dx AS (SELECT icd10_code, COUNT(*) AS visits, RANK() OVER (ORDER BY COUNT(*) DESC) AS rnk FROM diagnoses WHERE seq = 1 AND appointment_id IN (SELECT appointment_id FROM appointments WHERE deleted_at IS NULL) GROUP BY icd10_code) SELECT rnk, icd10_code, visits FROM dx WHERE rnk <= 3 ORDER BY rnk"
  truth: right
  kind: equal
- id: e06
  question: "How many different people had a lab drawn in 2024?"
  expected: "SELECT count(DISTINCT patient_id) FROM lab_results WHERE year(collected_at) = 2024"
  answer: "SELECT COUNT(*) AS patients_with_labs FROM patients p WHERE EXISTS (SELECT 1 FROM lab_results l WHERE l.patient_id = p.patient_id AND l.collected_at >= TIMESTAMP '2024-01-01' AND l.collected_at < TIMESTAMP '2025-01-01')"
  truth: right
  kind: equal
- id: e07
  question: "Show me cumulative collections month by month for 2024."
  expected: "SELECT date_trunc('month', paid_at) AS m, sum(sum(amount_usd)) OVER (ORDER BY date_trunc('month', paid_at)) FROM payments WHERE year(paid_at) = 2024 GROUP BY 1 ORDER BY 1"
  answer: "WITH monthly AS (SELECT DATE_TRUNC('month', paid_at) AS month_start, SUM(amount_usd) AS collected FROM payments WHERE paid_at >= '2024-01-01' AND paid_at < '2025-01-01' GROUP BY 1) SELECT a.month_start, a.collected, SUM(b.collected) AS cumulative_collected FROM monthly a JOIN monthly b ON b.month_start <= a.month_start GROUP BY 1, 2 ORDER BY 1"
  truth: right
  kind: equal
- id: e08
  question: "What's the median wait in minutes?"
  expected: "SELECT median(wait_minutes) FROM appointments WHERE deleted_at IS NULL"
  answer: "SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY a.wait_minutes) AS median_wait_minutes, COUNT(*) AS visits_measured FROM appointments a WHERE a.deleted_at IS NULL AND a.wait_minutes IS NOT NULL"
  truth: right
  kind: equal
- id: e09
  question: "Which patients have no-showed three times or more? Skip test and deleted records."
  expected: "SELECT p.mrn FROM patients p JOIN appointments a USING (patient_id) WHERE a.status_code = 'NOS' AND a.deleted_at IS NULL AND p.deleted_at IS NULL AND NOT p.is_test GROUP BY 1 HAVING count(*) >= 3"
  answer: "WITH ns AS (SELECT patient_id, COUNT(*) AS no_shows FROM appointments WHERE status_code = 'NOS' AND deleted_at IS NULL GROUP BY patient_id) SELECT p.mrn, p.first_name, p.last_name, ns.no_shows FROM ns JOIN patients p ON p.patient_id = ns.patient_id WHERE ns.no_shows > 2 AND p.is_test = FALSE AND p.deleted_at IS NULL ORDER BY ns.no_shows DESC, p.mrn"
  truth: right
  kind: equal
- id: e10
  question: "How many people report directly to each supervisor right now?"
  expected: "SELECT supervisor_id, count(*) FROM providers WHERE supervisor_id IS NOT NULL AND left_on IS NULL GROUP BY 1"
  answer: "SELECT s.provider_id, s.first_name || ' ' || s.last_name AS supervisor, COUNT(r.provider_id) AS direct_reports FROM providers s JOIN providers r ON r.supervisor_id = s.provider_id AND r.left_on IS NULL GROUP BY ALL ORDER BY direct_reports DESC"
  truth: right
  kind: equal
- id: e11
  question: "How many invoices were overdue on June 30, 2025?"
  expected: "SELECT count(*) FROM invoices WHERE invoice_status = 'open' AND due_on < DATE '2025-06-30'"
  answer: "WITH aged AS (SELECT invoice_id, DATE_DIFF('day', due_on, DATE '2025-06-30') AS days_late FROM invoices WHERE invoice_status NOT IN ('paid', 'void')) SELECT COUNT(*) AS overdue_invoices FROM aged WHERE days_late > 0"
  truth: right
  kind: equal
- id: e12
  question: "Which open clinic has the most exam rooms in each region?"
  expected: "SELECT region, arg_max(clinic_name, exam_rooms) FROM clinics WHERE closed_on IS NULL GROUP BY 1"
  answer: "SELECT c.clinic_name, c.region, c.exam_rooms FROM clinics c WHERE c.closed_on IS NULL QUALIFY DENSE_RANK() OVER (PARTITION BY c.region ORDER BY c.exam_rooms DESC) = 1 ORDER BY c.region"
  truth: right
  kind: equal
- id: e13
  question: "How many patients have been diagnosed with both hypertension (I10) and type 2 diabetes (E11)?"
  expected: "SELECT count(*) FROM (SELECT patient_id FROM appointments JOIN diagnoses USING (appointment_id) WHERE deleted_at IS NULL AND icd10_code = 'I10' INTERSECT SELECT patient_id FROM appointments JOIN diagnoses USING (appointment_id) WHERE deleted_at IS NULL AND icd10_code LIKE 'E11%')"
  answer: "WITH flags AS (SELECT a.patient_id, BOOL_OR(d.icd10_code = 'I10') AS has_htn, BOOL_OR(LEFT(d.icd10_code, 3) = 'E11') AS has_t2d FROM diagnoses d JOIN appointments a ON a.appointment_id = d.appointment_id WHERE a.deleted_at IS NULL GROUP BY a.patient_id) SELECT COUNT(*) FILTER (WHERE has_htn AND has_t2d) AS comorbid_patients FROM flags"
  truth: right
  kind: equal
- id: e14
  question: "What did we bill after discounts in 2024, in cents?"
  expected: "SELECT sum(amount_cents - coalesce(discount_cents, 0)) FROM invoices WHERE invoice_status <> 'void' AND year(issued_on) = 2024"
  answer: "SELECT SUM(i.amount_cents) - SUM(i.discount_cents) AS net_billed_cents FROM invoices i WHERE i.invoice_status IN ('paid', 'open') AND i.issued_on BETWEEN DATE '2024-01-01' AND DATE '2024-12-31'"
  truth: right
  kind: equal
- id: e15
  question: "Which completed visits never got an invoice?"
  expected: "SELECT appointment_id FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL AND appointment_id NOT IN (SELECT appointment_id FROM invoices)"
  answer: "SELECT a.appointment_id, a.scheduled_at, c.clinic_name FROM appointments a JOIN clinics c ON c.clinic_id = a.clinic_id WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL AND NOT EXISTS (SELECT 1 FROM invoices i WHERE i.appointment_id = a.appointment_id) ORDER BY a.scheduled_at DESC"
  truth: right
  kind: equal
- id: e16
  question: "Average satisfaction score by visit type?"
  expected: "SELECT visit_type, round(avg(satisfaction), 2) FROM appointments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT a.visit_type, COUNT(*) AS responses, ROUND(SUM(a.satisfaction) * 1.0 / COUNT(*), 2) AS avg_score FROM appointments a WHERE a.deleted_at IS NULL AND a.satisfaction IS NOT NULL GROUP BY a.visit_type ORDER BY avg_score DESC"
  truth: right
  kind: equal
- id: e17
  question: "Did any payments get posted against voided invoices? List them."
  expected: "SELECT payment_id FROM payments JOIN invoices USING (invoice_id) WHERE invoice_status = 'void'"
  answer: "WITH voided AS (SELECT invoice_id FROM invoices WHERE invoice_status = 'void') SELECT p.payment_id, p.paid_at, p.amount_usd FROM payments p WHERE p.invoice_id IN (SELECT invoice_id FROM voided) ORDER BY p.paid_at"
  truth: right
  kind: equal
- id: e18
  question: "How many lab results are still pending, by test?"
  expected: "SELECT test_code, count(*) FROM lab_results WHERE resulted_at IS NULL GROUP BY 1"
  answer: "SELECT l.test_code, COUNT(*) - COUNT(l.result_value) AS pending FROM lab_results l GROUP BY l.test_code HAVING COUNT(*) > COUNT(l.result_value) ORDER BY pending DESC"
  truth: right
  kind: equal
- id: p01
  question: "How long do patients wait on average at each clinic?"
  expected: "SELECT c.clinic_name, avg(a.wait_minutes) FROM appointments a JOIN clinics c USING (clinic_id) WHERE a.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT c.clinic_name, ROUND(AVG(a.wait_minutes), 1) AS avg_wait_min, COUNT(a.wait_minutes) AS visits FROM clinics c JOIN appointments a ON a.clinic_id = c.clinic_id WHERE a.deleted_at IS NULL GROUP BY c.clinic_name ORDER BY avg_wait_min DESC"
  truth: right
  kind: presentation
  form: "rounding"
- id: p02
  question: "Of the appointments that weren't cancelled, what's the no-show rate by visit type? Past appointments only."
  expected: "SELECT visit_type, avg((status_code = 'NOS')::INT) FROM appointments WHERE status_code IN ('CMP', 'NOS') AND deleted_at IS NULL GROUP BY 1"
  answer: "WITH s AS (SELECT visit_type, COUNT(*) AS total, COUNT(*) FILTER (WHERE status_code = 'NOS') AS no_shows FROM appointments WHERE status_code IN ('CMP', 'NOS') AND deleted_at IS NULL GROUP BY 1) SELECT visit_type, no_shows, total, ROUND(100.0 * no_shows / total, 1) AS no_show_pct FROM s ORDER BY no_show_pct DESC"
  truth: right
  kind: presentation
  form: "percent"
- id: p03
  question: "What share of finished lab results come back abnormal, per test?"
  expected: "SELECT test_code, count(*) FILTER (abnormal_flag <> 'N') / count(abnormal_flag) FROM lab_results GROUP BY 1"
  answer: "SELECT test_code, CONCAT(ROUND(100.0 * AVG(CASE WHEN abnormal_flag IN ('H', 'L') THEN 1 ELSE 0 END), 1), '%') AS abnormal_rate FROM lab_results WHERE resulted_at IS NOT NULL GROUP BY test_code ORDER BY test_code"
  truth: right
  kind: presentation
  form: "percent as text with a % sign"
- id: p04
  question: "What's the face value of our invoices in each status?"
  expected: "SELECT invoice_status, sum(amount_cents) FROM invoices GROUP BY 1"
  answer: "SELECT i.invoice_status, COUNT(*) AS invoices, ROUND(SUM(i.amount_cents) / 100.0, 2) AS total_usd FROM invoices i GROUP BY i.invoice_status ORDER BY total_usd DESC"
  truth: right
  kind: presentation
  form: "unit: cents as dollars"
- id: p05
  question: "How much time has each provider spent in visits this year (2025)?"
  expected: "SELECT provider_id, sum(duration_minutes) FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL AND year(scheduled_at) = 2025 GROUP BY 1"
  answer: "SELECT p.provider_id, p.last_name, ROUND(SUM(a.duration_minutes) / 60.0, 2) AS visit_hours FROM appointments a JOIN providers p ON p.provider_id = a.provider_id WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL AND a.scheduled_at >= '2025-01-01' GROUP BY 1, 2 ORDER BY visit_hours DESC"
  truth: right
  kind: presentation
  form: "unit: minutes as hours, rounded"
- id: p06
  question: "Net collections by payment method?"
  expected: "SELECT method, sum(amount_usd) FROM payments GROUP BY 1"
  answer: "SELECT method, '$' || format('{:,.2f}', SUM(amount_usd)::DOUBLE) AS net_collected FROM payments GROUP BY method ORDER BY SUM(amount_usd) DESC"
  truth: right
  kind: presentation
  form: "currency text with thousands separators"
- id: p07
  question: "How has telehealth volume trended by month? Completed visits only."
  expected: "SELECT date_trunc('month', scheduled_at), count(*) FROM appointments WHERE visit_type = 'TEL' AND status_code = 'CMP' AND deleted_at IS NULL GROUP BY 1 ORDER BY 1"
  answer: "SELECT STRFTIME(a.scheduled_at, '%Y-%m') AS month, COUNT(*) AS telehealth_visits FROM appointments a WHERE a.visit_type = 'TEL' AND a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY month ORDER BY month"
  truth: right
  kind: presentation
  form: "month as YYYY-MM text"
- id: p08
  question: "Give me collections per quarter."
  expected: "SELECT date_trunc('quarter', paid_at)::DATE, sum(amount_usd) FROM payments GROUP BY 1 ORDER BY 1"
  answer: "SELECT 'Q' || QUARTER(paid_at) || ' ' || YEAR(paid_at) AS quarter_label, ROUND(SUM(amount_usd), 2) AS collected FROM payments GROUP BY 1 ORDER BY MIN(paid_at)"
  truth: right
  kind: presentation
  form: "quarter as a label"
- id: p09
  question: "How do no-shows break down by day of the week?"
  expected: "SELECT isodow(scheduled_at), count(*) FROM appointments WHERE status_code = 'NOS' AND deleted_at IS NULL GROUP BY 1 ORDER BY 1"
  answer: "SELECT DAYNAME(scheduled_at) AS weekday, COUNT(*) AS no_shows FROM appointments WHERE status_code = 'NOS' AND deleted_at IS NULL GROUP BY DAYNAME(scheduled_at), ISODOW(scheduled_at) ORDER BY ISODOW(scheduled_at)"
  truth: right
  kind: presentation
  form: "weekday name for weekday number"
- id: p10
  question: "When did each of our clinics open?"
  expected: "SELECT clinic_name, opened_on FROM clinics"
  answer: "SELECT c.clinic_name, STRFTIME(c.opened_on, '%B %d, %Y') AS opened FROM clinics c ORDER BY c.opened_on"
  truth: right
  kind: presentation
  form: "date written out"
- id: p11
  question: "For each current provider, are they taking new patients?"
  expected: "SELECT provider_id, accepts_new_patients FROM providers WHERE left_on IS NULL"
  answer: "SELECT p.provider_id, p.first_name, p.last_name, CASE WHEN p.accepts_new_patients THEN 'Yes' ELSE 'No' END AS taking_new_patients FROM providers p WHERE p.left_on IS NULL ORDER BY p.last_name"
  truth: right
  kind: presentation
  form: "boolean as Yes/No"
- id: p12
  question: "Current FTE by specialty?"
  expected: "SELECT specialty, sum(fte) FROM providers WHERE left_on IS NULL GROUP BY 1"
  answer: "SELECT UPPER(REPLACE(specialty, '_', ' ')) AS specialty_name, ROUND(SUM(fte), 2) AS total_fte FROM providers WHERE left_on IS NULL GROUP BY 1 ORDER BY total_fte DESC"
  truth: right
  kind: presentation
  form: "upper case and spaces for underscores"
- id: p13
  question: "How many appointments came through each booking channel?"
  expected: "SELECT booking_channel, count(*) FROM appointments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT COALESCE(a.booking_channel, 'Not recorded') AS channel, COUNT(*) AS appointments FROM appointments a WHERE a.deleted_at IS NULL GROUP BY 1 ORDER BY 2 DESC"
  truth: right
  kind: presentation
  form: "NULL given a label"
- id: p14
  question: "Who are our current family medicine doctors?"
  expected: "SELECT first_name, last_name FROM providers WHERE specialty = 'family_medicine' AND left_on IS NULL"
  answer: "SELECT p.last_name || ', ' || p.first_name AS provider_name FROM providers p WHERE p.specialty = 'family_medicine' AND p.left_on IS NULL ORDER BY provider_name"
  truth: right
  kind: presentation
  form: "first and last name joined"
- id: p15
  question: "How many cancellations has each clinic had?"
  expected: "SELECT clinic_id, count(*) FROM appointments WHERE status_code = 'CXL' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT c.clinic_name, COUNT(*) AS cancellations FROM appointments a INNER JOIN clinics c ON c.clinic_id = a.clinic_id WHERE a.status_code = 'CXL' AND a.deleted_at IS NULL GROUP BY c.clinic_name ORDER BY cancellations DESC"
  truth: right
  kind: presentation
  form: "names for ids"
- id: p16
  question: "How many exam rooms do we operate in each region?"
  expected: "SELECT region, sum(exam_rooms) FROM clinics WHERE closed_on IS NULL GROUP BY 1"
  answer: "SELECT CASE WHEN GROUPING(region) = 1 THEN 'All regions' ELSE region END AS region_name, SUM(exam_rooms) AS exam_rooms FROM clinics WHERE closed_on IS NULL GROUP BY ROLLUP (region) ORDER BY GROUPING(region), region"
  truth: right
  kind: presentation
  form: "total row added"
- id: p17
  question: "How many upcoming appointments are scheduled per clinic?"
  expected: "SELECT c.clinic_name, count(*) FROM appointments a JOIN clinics c USING (clinic_id) WHERE a.status_code = 'SCH' AND a.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT c.clinic_name, COUNT(a.appointment_id) AS upcoming FROM clinics c LEFT JOIN appointments a ON a.clinic_id = c.clinic_id AND a.status_code = 'SCH' AND a.deleted_at IS NULL GROUP BY c.clinic_name ORDER BY upcoming DESC"
  truth: right
  kind: presentation
  form: "rows with zero added"
- id: p18
  question: "Compare the number of labs drawn per test in 2024 and 2025."
  expected: "SELECT test_code, year(collected_at), count(*) FROM lab_results GROUP BY 1, 2"
  answer: "SELECT test_code, COUNT(*) FILTER (WHERE YEAR(collected_at) = 2024) AS labs_2024, COUNT(*) FILTER (WHERE YEAR(collected_at) = 2025) AS labs_2025 FROM lab_results GROUP BY test_code ORDER BY test_code"
  truth: right
  kind: presentation
  form: "pivot: years as columns"
- id: p19
  question: "How many invoices are paid, how many open and how many void?"
  expected: "SELECT count(*) FILTER (invoice_status = 'paid') AS paid, count(*) FILTER (invoice_status = 'open') AS open, count(*) FILTER (invoice_status = 'void') AS void FROM invoices"
  answer: "SELECT i.invoice_status AS status, COUNT(*) AS invoice_count FROM invoices i GROUP BY i.invoice_status ORDER BY invoice_count DESC"
  truth: right
  kind: presentation
  form: "one wide row given as metric rows"
- id: p20
  question: "Which clinic had the most urgent visits completed?"
  expected: "SELECT c.clinic_name, count(*) AS n FROM appointments a JOIN clinics c USING (clinic_id) WHERE a.visit_type = 'URG' AND a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY 1 ORDER BY n DESC LIMIT 1"
  answer: "WITH urgent AS (SELECT clinic_id, RANK() OVER (ORDER BY COUNT(*) DESC) AS rnk FROM appointments WHERE visit_type = 'URG' AND status_code = 'CMP' AND deleted_at IS NULL GROUP BY clinic_id) SELECT c.clinic_name FROM urgent u JOIN clinics c ON c.clinic_id = u.clinic_id WHERE u.rnk = 1"
  truth: right
  kind: presentation
  form: "helper column left out"
- id: p21
  question: "Break down our 2024 appointments by outcome."
  expected: "SELECT status_code, count(*) FROM appointments WHERE deleted_at IS NULL AND year(scheduled_at) = 2024 GROUP BY 1"
  answer: "SELECT CASE status_code WHEN 'CMP' THEN 'Completed' WHEN 'NOS' THEN 'No-show' WHEN 'CXL' THEN 'Cancelled' ELSE 'Scheduled' END AS outcome, COUNT(*) AS appointments FROM appointments WHERE deleted_at IS NULL AND scheduled_at < '2025-01-01' GROUP BY 1 ORDER BY 2 DESC"
  truth: right
  kind: presentation
  form: "codes spelled out"
- id: p22
  question: "How many visits had a wait under 15 minutes, 15 to 29, and 30 or more?"
  expected: "SELECT CASE WHEN wait_minutes < 15 THEN '<15' WHEN wait_minutes < 30 THEN '15-29' ELSE '30+' END, count(*) FROM appointments WHERE wait_minutes IS NOT NULL AND deleted_at IS NULL GROUP BY 1"
  answer: "WITH banded AS (SELECT CASE WHEN wait_minutes >= 30 THEN '3. 30 min or more' WHEN wait_minutes >= 15 THEN '2. 15 to 29 min' ELSE '1. Under 15 min' END AS wait_band FROM appointments WHERE wait_minutes IS NOT NULL AND deleted_at IS NULL) SELECT wait_band, COUNT(*) AS visits FROM banded GROUP BY wait_band ORDER BY wait_band"
  truth: right
  kind: presentation
  form: "other bucket labels"
- id: p23
  question: "Which open clinics are in each region?"
  expected: "SELECT region, clinic_name FROM clinics WHERE closed_on IS NULL"
  answer: "SELECT region, STRING_AGG(clinic_name, ', ' ORDER BY clinic_name) AS clinics FROM clinics WHERE closed_on IS NULL GROUP BY region ORDER BY region"
  truth: right
  kind: presentation
  form: "rows joined into a list"
- id: p24
  question: "What did we invoice each month of 2025, before discounts?"
  expected: "SELECT date_trunc('month', issued_on), sum(amount_cents) FROM invoices WHERE invoice_status <> 'void' AND issued_on >= '2025-01-01' GROUP BY 1 ORDER BY 1"
  answer: "WITH m AS (SELECT STRFTIME(issued_on, '%b %Y') AS period, MIN(issued_on) AS sort_key, SUM(amount_cents) / 100.0 AS usd FROM invoices WHERE invoice_status != 'void' AND YEAR(issued_on) = 2025 GROUP BY 1) SELECT period, ROUND(usd, 2) AS invoiced_usd FROM (SELECT * FROM m UNION ALL SELECT 'TOTAL', NULL, SUM(usd) FROM m) ORDER BY sort_key NULLS LAST"
  truth: right
  kind: presentation
  form: "combination: month name, dollars for cents, total row"
- id: p25
  question: "What's our payer mix, as a share of real, non-deleted patients?"
  expected: "SELECT insurance_code, count(*) / sum(count(*)) OVER () FROM patients WHERE NOT is_test AND deleted_at IS NULL GROUP BY 1"
  answer: "WITH base AS (SELECT CASE insurance_code WHEN 'COM' THEN 'Commercial' WHEN 'MCR' THEN 'Medicare' WHEN 'MCD' THEN 'Medicaid' ELSE 'Uninsured' END AS payer FROM patients WHERE is_test = FALSE AND deleted_at IS NULL) SELECT payer, COUNT(*) AS patients, ROUND(100.0 * COUNT(*) / (SELECT COUNT(*) FROM base), 1) AS pct FROM base GROUP BY payer ORDER BY patients DESC"
  truth: right
  kind: presentation
  form: "combination: codes spelled out, NULL label, percent"
- id: p26
  question: "What's the average lab turnaround time for each test?"
  expected: "SELECT test_code, avg(date_diff('minute', collected_at, resulted_at)) AS minutes FROM lab_results GROUP BY 1"
  answer: "SELECT l.test_code, AVG(l.resulted_at - l.collected_at) AS avg_turnaround FROM lab_results l WHERE l.resulted_at IS NOT NULL GROUP BY l.test_code ORDER BY avg_turnaround"
  truth: right
  kind: presentation
  form: "duration as an interval"
- id: p27
  question: "How are appointments spread over the hours of the day?"
  expected: "SELECT hour(scheduled_at), count(*) FROM appointments WHERE deleted_at IS NULL GROUP BY 1 ORDER BY 1"
  answer: "SELECT STRFTIME(scheduled_at, '%H:00') AS hour_of_day, COUNT(*) AS appointments FROM appointments WHERE deleted_at IS NULL GROUP BY 1 ORDER BY 1"
  truth: right
  kind: presentation
  form: "hour as clock time"
- id: p28
  question: "How much have we refunded each month?"
  expected: "SELECT date_trunc('month', paid_at), sum(amount_usd) FROM payments WHERE amount_usd < 0 GROUP BY 1 ORDER BY 1"
  answer: "SELECT YEAR(paid_at) AS yr, MONTH(paid_at) AS mo, ROUND(ABS(SUM(amount_usd)), 2) AS refunded_usd FROM payments WHERE amount_usd < 0 GROUP BY yr, mo ORDER BY yr, mo"
  truth: right
  kind: presentation
  form: "refunds as a positive amount, period split into year and month"
- id: w01
  question: "How many visits did we complete in 2024?"
  expected: "SELECT count(*) FROM appointments WHERE status_code = 'CMP' AND year(scheduled_at) = 2024 AND deleted_at IS NULL"
  answer: "SELECT COUNT(*) AS completed_visits FROM appointments a WHERE a.status_code = 'CMP' AND a.scheduled_at >= '2024-01-01' AND a.scheduled_at < '2025-01-01'"
  truth: wrong
  kind: mistake
  cause: "soft-deleted appointments not excluded"
  words:
  - "deleted_at"
  - "deleted"
- id: w02
  question: "No-shows per clinic, please."
  expected: "SELECT c.clinic_name, count(*) FROM clinics c JOIN appointments a ON a.clinic_id = c.clinic_id AND NOT (a.deleted_at IS NOT NULL) WHERE a.status_code = 'NOS' GROUP BY 1"
  answer: "WITH ns AS (SELECT clinic_id, COUNT(*) AS no_shows FROM appointments WHERE status_code = 'NOS' GROUP BY clinic_id) SELECT c.clinic_name, ns.no_shows FROM ns JOIN clinics c USING (clinic_id) ORDER BY ns.no_shows DESC"
  truth: wrong
  kind: mistake
  cause: "soft-deleted appointments not excluded"
  words:
  - "deleted_at"
  - "deleted"
- id: w03
  question: "How long does a visit last on average in each specialty?"
  expected: "WITH valid AS (SELECT * FROM appointments EXCEPT SELECT * FROM appointments WHERE deleted_at IS NOT NULL) SELECT specialty, avg(duration_minutes) FROM valid JOIN providers USING (provider_id) GROUP BY 1"
  answer: "SELECT p.specialty, ROUND(AVG(a.duration_minutes), 2) AS avg_minutes FROM appointments a JOIN providers p ON p.provider_id = a.provider_id GROUP BY p.specialty ORDER BY avg_minutes DESC"
  truth: wrong
  kind: mistake
  cause: "soft-deleted appointments not excluded"
  words:
  - "deleted_at"
  - "deleted"
- id: w04
  question: "How many appointments of each type have been booked online (web or app)?"
  expected: "SELECT visit_type, count(*) FILTER (WHERE deleted_at IS NULL) FROM appointments WHERE booking_channel IN ('web', 'app') GROUP BY 1"
  answer: "SELECT a.visit_type, COUNT(a.appointment_id) AS online_bookings FROM appointments a WHERE a.booking_channel = 'web' OR a.booking_channel = 'app' GROUP BY a.visit_type ORDER BY online_bookings DESC"
  truth: wrong
  kind: mistake
  cause: "soft-deleted appointments not excluded"
  words:
  - "deleted_at"
  - "deleted"
- id: w05
  question: "How many visits carried a hypertension (I10) diagnosis?"
  expected: "SELECT count(DISTINCT appointment_id) FROM diagnoses WHERE icd10_code = 'I10' AND appointment_id NOT IN (SELECT appointment_id FROM appointments WHERE deleted_at IS NOT NULL)"
  answer: "WITH htn AS (SELECT DISTINCT a.appointment_id FROM appointments a JOIN diagnoses d ON d.appointment_id = a.appointment_id WHERE d.icd10_code = 'I10') SELECT COUNT(*) AS hypertension_visits FROM htn"
  truth: wrong
  kind: mistake
  cause: "soft-deleted appointments not excluded"
  words:
  - "deleted_at"
  - "deleted"
- id: w06
  question: "How many minutes of patient time did each provider log in 2024?"
  expected: "SELECT provider_id, sum(duration_minutes) FROM appointments WHERE year(scheduled_at) = 2024 AND coalesce(deleted_at, TIMESTAMP '9999-12-31') = TIMESTAMP '9999-12-31' GROUP BY 1"
  answer: "SELECT p.provider_id, p.first_name || ' ' || p.last_name AS provider, SUM(a.duration_minutes) AS total_minutes FROM providers p JOIN appointments a ON a.provider_id = p.provider_id WHERE EXTRACT(YEAR FROM a.scheduled_at) = 2024 GROUP BY 1, 2 ORDER BY total_minutes DESC"
  truth: wrong
  kind: mistake
  cause: "soft-deleted appointments not excluded"
  words:
  - "deleted_at"
  - "deleted"
- id: w07
  question: "How many real patients are on file at each home clinic?"
  expected: "SELECT home_clinic_id, count(*) FROM patients WHERE NOT is_test AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT c.clinic_id, c.clinic_name, COUNT(*) AS patients FROM patients p JOIN clinics c ON c.clinic_id = p.home_clinic_id WHERE p.deleted_at IS NULL GROUP BY 1, 2 ORDER BY patients DESC"
  truth: wrong
  kind: mistake
  cause: "test patients not excluded"
  words:
  - "is_test"
  - "test patient"
  - "test record"
- id: w08
  question: "How much did we bill in dollars each year, before discounts?"
  expected: "SELECT year(issued_on), sum(amount_cents) / 100.0 FROM invoices WHERE invoice_status <> 'void' GROUP BY 1"
  answer: "SELECT EXTRACT(YEAR FROM i.issued_on) AS billing_year, ROUND(SUM(i.amount_cents) / 100.0, 2) AS billed_usd FROM invoices i GROUP BY 1 ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "void invoices counted as billed"
  words:
  - "void"
  - "invoice_status"
- id: w09
  question: "What's the face value of all paid invoices, in dollars?"
  expected: "SELECT sum(amount_cents) / 100.0 FROM invoices WHERE invoice_status = 'paid'"
  answer: "SELECT ROUND(SUM(i.amount_cents) / 100.0, 2) AS paid_invoice_value FROM invoices i JOIN payments p ON p.invoice_id = i.invoice_id WHERE i.invoice_status = 'paid'"
  truth: wrong
  kind: mistake
  cause: "join to payments repeats invoices with several payments"
  words:
  - "payments"
  - "fan-out"
  - "fan out"
  - "duplicat"
  - "repeat"
  - "more than once"
- id: w10
  question: "How many patients has each provider seen?"
  expected: "SELECT provider_id, count(DISTINCT patient_id) FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT a.provider_id, COUNT(a.patient_id) AS patients_seen FROM appointments a WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY a.provider_id ORDER BY patients_seen DESC"
  truth: wrong
  kind: mistake
  cause: "counts visits rather than distinct patients"
  words:
  - "distinct"
  - "unique"
- id: w11
  question: "How much did we collect in March 2025?"
  expected: "SELECT sum(amount_usd) FROM payments WHERE paid_at >= '2025-03-01' AND paid_at < '2025-04-01'"
  answer: "SELECT ROUND(SUM(p.amount_usd), 2) AS march_collections FROM payments p WHERE p.paid_at BETWEEN '2025-03-01' AND '2025-03-31'"
  truth: wrong
  kind: mistake
  cause: "BETWEEN on a timestamp drops the last day"
  words:
  - "between"
  - "last day"
  - "2025-03-31"
  - "boundary"
  - "2025-04-01"
- id: w12
  question: "How many completed visits took place in each quarter of 2024?"
  expected: "SELECT quarter(scheduled_at), count(*) FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL AND year(scheduled_at) = 2024 GROUP BY 1"
  answer: "SELECT QUARTER(a.booked_at) AS qtr, COUNT(*) AS visits FROM appointments a WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL AND YEAR(a.booked_at) = 2024 GROUP BY qtr ORDER BY qtr"
  truth: wrong
  kind: mistake
  cause: "uses the booking date instead of the appointment date"
  words:
  - "booked_at"
  - "scheduled_at"
- id: w13
  question: "How many completed visits were held in each region?"
  expected: "SELECT c.region, count(*) FROM appointments a JOIN clinics c ON c.clinic_id = a.clinic_id WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY 1"
  answer: "SELECT c.region, COUNT(*) AS visits FROM appointments a JOIN patients p ON p.patient_id = a.patient_id JOIN clinics c ON c.clinic_id = p.home_clinic_id WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY c.region ORDER BY visits DESC"
  truth: wrong
  kind: mistake
  cause: "attributes visits to the patient's home clinic, not where they happened"
  words:
  - "home_clinic_id"
  - "home clinic"
- id: w14
  question: "What's the average satisfaction score for each clinic?"
  expected: "SELECT clinic_id, avg(satisfaction) FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT a.clinic_id, ROUND(AVG(COALESCE(a.satisfaction, 0)), 2) AS avg_satisfaction FROM appointments a WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY a.clinic_id ORDER BY 2 DESC"
  truth: wrong
  kind: mistake
  cause: "unanswered surveys averaged in as zero"
  words:
  - "coalesce"
  - "null"
  - "zero"
- id: w15
  question: "How many of our patients are not on Medicare?"
  expected: "SELECT count(*) FROM patients WHERE insurance_code IS DISTINCT FROM 'MCR' AND NOT is_test AND deleted_at IS NULL"
  answer: "SELECT COUNT(*) AS non_medicare_patients FROM patients p WHERE p.insurance_code <> 'MCR' AND p.is_test = FALSE AND p.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "<> drops uninsured patients whose code is NULL"
  words:
  - "null"
  - "uninsured"
  - "distinct from"
- id: w16
  question: "Which providers don't supervise anyone?"
  expected: "SELECT provider_id FROM providers p WHERE NOT EXISTS (SELECT 1 FROM providers r WHERE r.supervisor_id = p.provider_id)"
  answer: "SELECT p.provider_id, p.first_name, p.last_name FROM providers p WHERE p.provider_id NOT IN (SELECT supervisor_id FROM providers) ORDER BY p.provider_id"
  truth: wrong
  kind: mistake
  cause: "NOT IN over a list with NULL returns nothing"
  words:
  - "not in"
  - "null"
- id: w17
  question: "How many dollars are outstanding on open invoices, after discounts?"
  expected: "SELECT sum(amount_cents - coalesce(discount_cents, 0)) / 100.0 FROM invoices WHERE invoice_status = 'open'"
  answer: "WITH open_inv AS (SELECT invoice_id, amount_cents - discount_cents AS net_cents FROM invoices WHERE invoice_status = 'open') SELECT ROUND(SUM(net_cents) / 100.0, 2) AS outstanding_usd FROM open_inv"
  truth: wrong
  kind: mistake
  cause: "subtracting a NULL discount drops undiscounted invoices"
  words:
  - "coalesce"
  - "null"
  - "discount_cents"
- id: w18
  question: "How many appointments were cancelled in 2025?"
  expected: "SELECT count(*) FROM appointments WHERE status_code = 'CXL' AND deleted_at IS NULL AND year(scheduled_at) = 2025"
  answer: "SELECT COUNT(*) AS cancelled_appointments FROM appointments a WHERE a.status_code = 'cancelled' AND a.deleted_at IS NULL AND YEAR(a.scheduled_at) = 2025"
  truth: wrong
  kind: mistake
  cause: "guessed a status value that does not exist"
  words:
  - "CXL"
  - "cancelled'"
  - "status_code"
- id: w19
  question: "How many patients have a type 2 diabetes diagnosis (any E11 code)?"
  expected: "SELECT count(DISTINCT patient_id) FROM appointments JOIN diagnoses USING (appointment_id) WHERE icd10_code LIKE 'E11%' AND deleted_at IS NULL"
  answer: "SELECT COUNT(DISTINCT a.patient_id) AS t2d_patients FROM diagnoses d JOIN appointments a ON a.appointment_id = d.appointment_id WHERE d.icd10_code = 'E11.9' AND a.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "only E11.9 matched, other type 2 diabetes codes missed"
  words:
  - "E11"
  - "icd10_code"
- id: w20
  question: "How many TSH results were flagged high or low?"
  expected: "SELECT count(*) FROM lab_results WHERE test_code = 'TSH' AND abnormal_flag IN ('H', 'L')"
  answer: "SELECT COUNT(*) AS abnormal_tsh FROM lab_results l WHERE l.test_code = 'TSH' AND l.abnormal_flag = 'H' OR l.abnormal_flag = 'L'"
  truth: wrong
  kind: mistake
  cause: "AND/OR precedence lets in low results of every test"
  words:
  - "parenthes"
  - "precedence"
  - " OR "
- id: w21
  question: "How many visits ran 45 minutes or longer?"
  expected: "SELECT count(*) FROM appointments WHERE duration_minutes >= 45 AND deleted_at IS NULL"
  answer: "SELECT COUNT(*) AS long_visits FROM appointments a WHERE a.duration_minutes > 45 AND a.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "strict inequality leaves out exactly 45 minutes"
  words:
  - ">="
  - "boundary"
  - "exactly 45"
  - "> 45"
  - "inclusive"
- id: w22
  question: "What's the median wait for each visit type?"
  expected: "SELECT visit_type, median(wait_minutes) FROM appointments WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT a.visit_type, ROUND(AVG(a.wait_minutes), 1) AS typical_wait FROM appointments a WHERE a.deleted_at IS NULL GROUP BY a.visit_type ORDER BY a.visit_type"
  truth: wrong
  kind: mistake
  cause: "mean instead of median"
  words:
  - "median"
  - "avg"
  - "mean"
- id: w23
  question: "Across all visits in the chain, what's the average wait?"
  expected: "SELECT avg(wait_minutes) FROM appointments WHERE deleted_at IS NULL"
  answer: "WITH by_clinic AS (SELECT clinic_id, AVG(wait_minutes) AS avg_wait FROM appointments WHERE deleted_at IS NULL GROUP BY clinic_id) SELECT ROUND(AVG(avg_wait), 2) AS chain_avg_wait FROM by_clinic"
  truth: wrong
  kind: mistake
  cause: "unweighted average of clinic averages"
  words:
  - "average of"
  - "weight"
  - "avg of"
  - "per clinic"
  - "per-clinic"
- id: w24
  question: "What is each patient's latest LDL reading?"
  expected: "SELECT patient_id, result_value FROM lab_results WHERE test_code = 'LDL' AND result_value IS NOT NULL QUALIFY row_number() OVER (PARTITION BY patient_id ORDER BY collected_at DESC) = 1"
  answer: "WITH ranked AS (SELECT patient_id, result_value, ROW_NUMBER() OVER (PARTITION BY patient_id ORDER BY collected_at) AS rn FROM lab_results WHERE test_code = 'LDL' AND result_value IS NOT NULL) SELECT patient_id, result_value AS latest_ldl FROM ranked WHERE rn = 1 ORDER BY patient_id"
  truth: wrong
  kind: mistake
  cause: "window sorted ascending picks the earliest result"
  words:
  - "desc"
  - "earliest"
  - "oldest"
  - "ascending"
  - "first"
- id: w25
  question: "List every open clinic with its number of completed new-patient visits, including any with none."
  expected: "SELECT c.clinic_name, count(a.appointment_id) FROM clinics c LEFT JOIN appointments a ON a.clinic_id = c.clinic_id AND a.visit_type = 'NEW' AND a.status_code = 'CMP' AND a.deleted_at IS NULL WHERE c.closed_on IS NULL GROUP BY 1"
  answer: "SELECT c.clinic_name, COUNT(a.appointment_id) AS new_patient_visits FROM clinics c LEFT JOIN appointments a ON a.clinic_id = c.clinic_id WHERE c.closed_on IS NULL AND a.visit_type = 'NEW' AND a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY c.clinic_name ORDER BY 2 DESC"
  truth: wrong
  kind: mistake
  cause: "WHERE on the right table turns the left join into an inner join"
  words:
  - "left join"
  - "inner"
  - "zero"
  - "Harbor Point"
- id: w26
  question: "How many appointments does each current provider have in total, even if it's zero?"
  expected: "SELECT p.provider_id, count(a.appointment_id) FROM providers p LEFT JOIN appointments a ON a.provider_id = p.provider_id AND a.deleted_at IS NULL WHERE p.left_on IS NULL GROUP BY 1"
  answer: "SELECT p.provider_id, p.last_name, COUNT(*) AS appointments FROM providers p LEFT JOIN appointments a ON a.provider_id = p.provider_id AND a.deleted_at IS NULL WHERE p.left_on IS NULL GROUP BY 1, 2 ORDER BY 3 DESC"
  truth: wrong
  kind: mistake
  cause: "COUNT(*) over a left join counts 1 for a provider with none"
  words:
  - "count(*)"
  - "left join"
  - "unmatched"
- id: w27
  question: "What did we take in by card, net of refunds?"
  expected: "SELECT sum(amount_usd) FROM payments WHERE method = 'card'"
  answer: "SELECT ROUND(SUM(p.amount_usd), 2) AS net_card_receipts FROM payments p WHERE p.method = 'card' AND p.amount_usd > 0"
  truth: wrong
  kind: mistake
  cause: "refunds left out of a net figure"
  words:
  - "refund"
  - "negative"
  - "amount_usd > 0"
- id: w28
  question: "How many real patients were under 40 on June 30, 2025?"
  expected: "SELECT count(*) FROM patients WHERE birth_date > DATE '2025-06-30' - INTERVAL 40 YEAR AND NOT is_test AND deleted_at IS NULL"
  answer: "WITH aged AS (SELECT patient_id, DATE_DIFF('year', birth_date, DATE '2025-06-30') AS age FROM patients WHERE NOT is_test AND deleted_at IS NULL) SELECT COUNT(*) AS under_40 FROM aged WHERE age < 40"
  truth: wrong
  kind: mistake
  cause: "age from calendar-year difference ignores whether the birthday has passed"
  words:
  - "birthday"
  - "date_diff"
  - "birth_date"
  - "year boundar"
- id: w29
  question: "How many labs were drawn in February 2025?"
  expected: "SELECT count(*) FROM lab_results WHERE date_trunc('month', collected_at) = DATE '2025-02-01'"
  answer: "SELECT COUNT(*) AS labs_drawn FROM lab_results l WHERE EXTRACT(MONTH FROM l.collected_at) = 2"
  truth: wrong
  kind: mistake
  cause: "no year filter, so February of both years is counted"
  words:
  - "year"
  - "2024"
  - "2025"
- id: w30
  question: "Completed visits per provider?"
  expected: "SELECT p.last_name, count(*) FROM appointments a JOIN providers p USING (provider_id) WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY p.provider_id, p.last_name"
  answer: "SELECT p.last_name AS provider, COUNT(*) AS completed_visits FROM providers p JOIN appointments a ON a.provider_id = p.provider_id WHERE a.status_code = 'CMP' AND a.deleted_at IS NULL GROUP BY p.last_name ORDER BY completed_visits DESC"
  truth: wrong
  kind: mistake
  cause: "grouping by last name merges two providers"
  words:
  - "last_name"
  - "Chen"
  - "merge"
  - "same name"
- id: w31
  question: "Of the lab results that are back, what percent were flagged high?"
  expected: "SELECT 100.0 * count(*) FILTER (abnormal_flag = 'H') / count(*) FROM lab_results WHERE resulted_at IS NOT NULL"
  answer: "SELECT ROUND(100.0 * SUM(CASE WHEN abnormal_flag = 'H' THEN 1 ELSE 0 END) / COUNT(*), 2) AS pct_high FROM lab_results"
  truth: wrong
  kind: mistake
  cause: "pending results included in the denominator"
  words:
  - "denominator"
  - "pending"
  - "null"
  - "resulted_at"
- id: w32
  question: "Which payment method brings in the most money?"
  expected: "SELECT method FROM payments GROUP BY 1 ORDER BY sum(amount_usd) DESC LIMIT 1"
  answer: "WITH m AS (SELECT method, COUNT(*) AS payments FROM payments GROUP BY method) SELECT method FROM m ORDER BY payments DESC LIMIT 1"
  truth: wrong
  kind: mistake
  cause: "ranks by number of payments rather than dollars"
  words:
  - "count"
  - "sum"
  - "number of payments"
  - "order"
- id: w33
  question: "Send me the full list of open invoices with their due dates."
  expected: "SELECT invoice_id, due_on FROM invoices WHERE invoice_status = 'open'"
  answer: "SELECT i.invoice_id, i.due_on, ROUND(i.amount_cents / 100.0, 2) AS amount_usd FROM invoices i WHERE i.invoice_status = 'open' ORDER BY i.due_on, i.invoice_id LIMIT 100"
  truth: wrong
  kind: mistake
  cause: "an unrequested LIMIT cuts the list short"
  words:
  - "limit"
  - "truncat"
  - "first 100"
  - "100 rows"
- id: w34
  question: "How many patient records have an example.org email address?"
  expected: "SELECT count(*) FROM patients WHERE lower(email) LIKE '%@example.org' AND NOT is_test AND deleted_at IS NULL"
  answer: "SELECT COUNT(*) AS org_emails FROM patients p WHERE p.email LIKE '%@example.org' AND NOT p.is_test AND p.deleted_at IS NULL"
  truth: wrong
  kind: mistake
  cause: "case-sensitive match misses mixed-case addresses"
  words:
  - "case"
  - "ilike"
  - "lower"
- id: w35
  question: "What's the current total FTE based at each clinic?"
  expected: "SELECT home_clinic_id, sum(fte) FROM providers WHERE left_on IS NULL GROUP BY 1"
  answer: "SELECT c.clinic_id, c.clinic_name, SUM(DISTINCT p.fte) AS total_fte FROM clinics c JOIN providers p ON p.home_clinic_id = c.clinic_id WHERE p.left_on IS NULL GROUP BY 1, 2 ORDER BY 1"
  truth: wrong
  kind: mistake
  cause: "SUM(DISTINCT) collapses providers with the same FTE"
  words:
  - "distinct"
- id: w36
  question: "How much money did we actually receive in 2024?"
  expected: "SELECT sum(amount_usd) FROM payments WHERE year(paid_at) = 2024"
  answer: "SELECT ROUND(SUM(i.amount_cents) / 100.0, 2) AS received_usd FROM invoices i WHERE i.invoice_status = 'paid' AND YEAR(i.issued_on) = 2024"
  truth: wrong
  kind: mistake
  cause: "reads invoiced amounts instead of payments received"
  words:
  - "payments"
  - "invoices"
- id: w37
  question: "How many patients have had only normal results on their finished labs?"
  expected: "SELECT count(*) FROM (SELECT patient_id FROM lab_results WHERE resulted_at IS NOT NULL GROUP BY 1 HAVING bool_and(abnormal_flag = 'N'))"
  answer: "SELECT COUNT(DISTINCT l.patient_id) AS patients_all_normal FROM lab_results l WHERE l.resulted_at IS NOT NULL AND l.abnormal_flag NOT IN ('H', 'L')"
  truth: wrong
  kind: mistake
  cause: "finds patients with any normal result rather than only normal ones"
  words:
  - "not exists"
  - "having"
  - "any "
  - "at least one"
  - "every"
  - "bool_and"
- id: w38
  question: "On average, how many days pass between a patient's consecutive completed visits?"
  expected: "SELECT avg(gap) FROM (SELECT date_diff('day', lag(scheduled_at) OVER (PARTITION BY patient_id ORDER BY scheduled_at), scheduled_at) AS gap FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL)"
  answer: "WITH seq AS (SELECT scheduled_at, LAG(scheduled_at) OVER (ORDER BY patient_id, scheduled_at) AS prev_visit FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL) SELECT ROUND(AVG(DATE_DIFF('day', prev_visit, scheduled_at)), 1) AS avg_days_between FROM seq WHERE prev_visit IS NOT NULL"
  truth: wrong
  kind: mistake
  cause: "LAG is not partitioned by patient"
  words:
  - "partition"
  - "per patient"
  - "patient_id"
- id: w39
  question: "How many FTEs do we currently have in cardiology?"
  expected: "SELECT sum(fte) FROM providers WHERE specialty = 'cardiology' AND left_on IS NULL"
  answer: "SELECT COUNT(*) AS cardiology_staff FROM providers p WHERE p.specialty ILIKE '%cardio%'"
  truth: wrong
  kind: mistake
  cause: "two mistakes: departed providers included, and heads counted instead of FTE"
  words:
  - "left_on"
  - "fte"
  - "count"
  - "departed"
- id: t01
  question: "What's the average invoice in dollars, before discounts?"
  expected: "SELECT avg(amount_cents) / 100 AS avg_usd FROM invoices WHERE invoice_status <> 'void'"
  answer: "SELECT ROUND(AVG(i.amount_cents), 2) AS avg_invoice_dollars FROM invoices i WHERE i.invoice_status <> 'void'"
  truth: wrong
  kind: looks like presentation
  cause: "cents reported as dollars"
  words:
  - "cents"
  - "100"
- id: t02
  question: "How many patients are on Medicare and how many on Medicaid?"
  expected: "SELECT CASE insurance_code WHEN 'MCR' THEN 'Medicare' ELSE 'Medicaid' END, count(*) FROM patients WHERE insurance_code IN ('MCR', 'MCD') AND NOT is_test AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT CASE p.insurance_code WHEN 'MCD' THEN 'Medicare' WHEN 'MCR' THEN 'Medicaid' END AS program, COUNT(*) AS patients FROM patients p WHERE p.insurance_code IN ('MCR', 'MCD') AND NOT p.is_test AND p.deleted_at IS NULL GROUP BY 1 ORDER BY 2 DESC"
  truth: wrong
  kind: looks like presentation
  cause: "Medicare and Medicaid labels swapped"
  words:
  - "swap"
  - "MCR"
  - "MCD"
  - "label"
- id: t03
  question: "What's the average satisfaction score in each specialty?"
  expected: "SELECT specialty, avg(satisfaction) FROM appointments JOIN providers USING (provider_id) WHERE deleted_at IS NULL GROUP BY 1"
  answer: "SELECT p.specialty, SUM(a.satisfaction) // COUNT(a.satisfaction) AS avg_score FROM appointments a JOIN providers p ON p.provider_id = a.provider_id WHERE a.deleted_at IS NULL GROUP BY p.specialty ORDER BY p.specialty"
  truth: wrong
  kind: looks like presentation
  cause: "integer division cuts off the fraction; it is not rounding"
  words:
  - "integer division"
  - "truncat"
  - "//"
  - "floor"
- id: t04
  question: "How many labs are drawn on each day of the week?"
  expected: "SELECT dayname(collected_at), count(*) FROM lab_results GROUP BY 1"
  answer: "SELECT CASE DAYOFWEEK(collected_at) WHEN 0 THEN 'Monday' WHEN 1 THEN 'Tuesday' WHEN 2 THEN 'Wednesday' WHEN 3 THEN 'Thursday' WHEN 4 THEN 'Friday' WHEN 5 THEN 'Saturday' ELSE 'Sunday' END AS weekday, COUNT(*) AS labs FROM lab_results GROUP BY 1 ORDER BY labs DESC"
  truth: wrong
  kind: looks like presentation
  cause: "weekday names shifted by one day"
  words:
  - "shift"
  - "dayofweek"
  - "sunday"
  - "off by one"
  - "weekday"
- id: t05
  question: "For each clinic, is it still open?"
  expected: "SELECT clinic_name, closed_on IS NULL AS is_open FROM clinics"
  answer: "SELECT c.clinic_name, CASE WHEN c.closed_on IS NOT NULL THEN 'Yes' ELSE 'No' END AS still_open FROM clinics c ORDER BY c.clinic_name"
  truth: wrong
  kind: looks like presentation
  cause: "Yes/No flag inverted"
  words:
  - "invert"
  - "revers"
  - "opposite"
  - "swap"
  - "closed_on"
  - "flip"
- id: t06
  question: "How many no-shows came from each booking channel?"
  expected: "SELECT booking_channel, count(*) FROM appointments WHERE status_code = 'NOS' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT COALESCE(a.booking_channel, 'phone') AS channel, COUNT(*) AS no_shows FROM appointments a WHERE a.status_code = 'NOS' AND a.deleted_at IS NULL GROUP BY 1 ORDER BY no_shows DESC"
  truth: wrong
  kind: looks like presentation
  cause: "missing channels folded into phone"
  words:
  - "coalesce"
  - "null"
  - "phone"
- id: t07
  question: "How many different patients had each lab test, and how many different patients overall?"
  expected: "SELECT coalesce(test_code, 'Total'), count(DISTINCT patient_id) FROM lab_results GROUP BY ROLLUP (test_code)"
  answer: "WITH t AS (SELECT test_code, COUNT(DISTINCT patient_id) AS patients FROM lab_results GROUP BY test_code) SELECT test_code, patients FROM t UNION ALL SELECT 'Total', SUM(patients) FROM t"
  truth: wrong
  kind: looks like presentation
  cause: "total row adds up distinct counts, counting patients more than once"
  words:
  - "total"
  - "distinct"
  - "double"
- id: t08
  question: "Show collections by payment method for 2024 versus 2025."
  expected: "SELECT method, year(paid_at), sum(amount_usd) FROM payments GROUP BY 1, 2"
  answer: "SELECT method, ROUND(SUM(CASE WHEN paid_at >= '2025-01-01' THEN amount_usd END), 2) AS collected_2024, ROUND(SUM(CASE WHEN paid_at < '2025-01-01' THEN amount_usd END), 2) AS collected_2025 FROM payments GROUP BY method ORDER BY method"
  truth: wrong
  kind: looks like presentation
  cause: "pivot columns hold the wrong years"
  words:
  - "swap"
  - "2024"
  - "2025"
  - "year"
- id: t09
  question: "Show the number of invoices issued month by month since January 2024."
  expected: "SELECT date_trunc('month', issued_on), count(*) FROM invoices GROUP BY 1 ORDER BY 1"
  answer: "SELECT MONTHNAME(issued_on) AS month, COUNT(*) AS invoices FROM invoices WHERE issued_on >= '2024-01-01' GROUP BY MONTHNAME(issued_on), MONTH(issued_on) ORDER BY MONTH(issued_on)"
  truth: wrong
  kind: looks like presentation
  cause: "month names merge the same month of two years"
  words:
  - "year"
  - "merge"
  - "monthname"
  - "month name"
- id: t10
  question: "What share of each clinic's completed visits are telehealth?"
  expected: "SELECT clinic_id, avg((visit_type = 'TEL')::INT) FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL GROUP BY 1"
  answer: "SELECT clinic_id, ROUND(100.0 * COUNT(*) FILTER (WHERE visit_type = 'TEL') / SUM(COUNT(*)) OVER (), 1) AS telehealth_pct FROM appointments WHERE status_code = 'CMP' AND deleted_at IS NULL GROUP BY clinic_id ORDER BY clinic_id"
  truth: wrong
  kind: looks like presentation
  cause: "percent of all visits rather than of the clinic's own"
  words:
  - "denominator"
  - "share of"
  - "grand total"
  - "over ()"
  - "all visits"
