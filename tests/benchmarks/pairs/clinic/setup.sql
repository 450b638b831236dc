-- Warehouse of a chain of outpatient clinics. Deterministic; primary keys only. Data as of 2025-06-30.
CREATE TABLE clinics (clinic_id INTEGER PRIMARY KEY, clinic_name VARCHAR, city VARCHAR, region VARCHAR, opened_on DATE, closed_on DATE, exam_rooms INTEGER);
INSERT INTO clinics VALUES
 (1,'Riverside Family Care','Portland','north','2012-03-05',NULL,12),
 (2,'Alder Street Clinic','Portland','north','2016-09-12',NULL,8),
 (3,'Capitol Health Center','Salem','central','2014-01-20',NULL,10),
 (4,'Juniper Medical','Bend','central','2019-06-03',NULL,6),
 (5,'Willow Creek Clinic','Eugene','south','2018-11-15',NULL,7),
 (6,'Orchard Walk-In','Medford','south','2021-04-01',NULL,4),
 (7,'Harbor Point Clinic','Astoria','coast','2025-06-23',NULL,5),
 (8,'Old Mill Practice','Salem','central','2009-08-17','2023-10-31',3);

CREATE TABLE providers (provider_id INTEGER PRIMARY KEY, first_name VARCHAR, last_name VARCHAR, specialty VARCHAR, home_clinic_id INTEGER, supervisor_id INTEGER, hired_on DATE, left_on DATE, fte DECIMAL(3,2), accepts_new_patients BOOLEAN);
INSERT INTO providers VALUES
 (101,'Amara','Okafor','family_medicine',1,NULL,'2012-03-05',NULL,1.00,false),
 (102,'Daniel','Reyes','cardiology',1,101,'2015-07-13',NULL,0.80,true),
 (103,'Mei','Chen','dermatology',1,101,'2018-11-26',NULL,1.00,true),
 (104,'Tomas','Novak','family_medicine',2,101,'2016-09-12',NULL,1.00,true),
 (105,'Priya','Shah','physical_therapy',2,104,'2020-02-03',NULL,0.60,false),
 (106,'Helen','Brandt','family_medicine',3,NULL,'2014-01-20',NULL,1.00,true),
 (107,'Victor','Chen','cardiology',3,106,'2019-10-07',NULL,0.50,false),
 (108,'Sofia','Marino','endocrinology',3,106,'2021-08-16',NULL,1.00,true),
 (109,'Owen','Pryce','family_medicine',4,106,'2019-06-03',NULL,0.90,true),
 (110,'Leila','Haddad','dermatology',5,111,'2022-12-05',NULL,0.80,true),
 (111,'Grace','Lindqvist','family_medicine',5,NULL,'2018-11-15',NULL,1.00,false),
 (112,'Marcus','Bell','physical_therapy',6,111,'2021-04-01',NULL,0.75,true),
 (113,'Ingrid','Sato','family_medicine',7,101,'2025-06-16',NULL,1.00,true),
 (114,'Walter','Finch','family_medicine',8,106,'2009-08-17','2023-10-31',1.00,false),
 (115,'Nadia','Petrov','cardiology',2,104,'2017-05-22','2023-12-15',0.60,false);

-- is_test: training records. deleted_at: soft delete. insurance_code: COM commercial, MCR Medicare, MCD Medicaid, NULL uninsured.
CREATE TABLE patients (patient_id INTEGER PRIMARY KEY, mrn VARCHAR, first_name VARCHAR, last_name VARCHAR, birth_date DATE, sex VARCHAR, insurance_code VARCHAR, email VARCHAR, home_clinic_id INTEGER, registered_at TIMESTAMP, is_test BOOLEAN, deleted_at TIMESTAMP);
INSERT INTO patients
SELECT i, 'MRN' || lpad((4000+i*7)::VARCHAR,6,'0'),
 CASE WHEN i%29=0 THEN 'Test' ELSE ['Ava','Ben','Carla','Dev','Elena','Frank','Gina','Hugo','Iris','Jon','Kira','Luis','Mona','Ned','Olga','Paul','Rita'][1+i%17] END,
 ['Adams','Baker','Cruz','Diaz','Evans','Fox','Gray','Hill','Ito','Jones','Kim','Lopez','Moore'][1+(i*5)%13],
 DATE '1940-01-01' + ((i*i*53+i*7919)%27011)::INT,
 CASE WHEN i%37=0 THEN 'U' WHEN (i*i*3+i*11)%101<54 THEN 'F' ELSE 'M' END,
 CASE WHEN (i*i*7+i*31)%103<48 THEN 'COM' WHEN (i*i*7+i*31)%103<73 THEN 'MCR' WHEN (i*i*7+i*31)%103<90 THEN 'MCD' END,
 CASE WHEN i%7<>3 THEN 'patient' || i || CASE WHEN i%11=0 THEN '@Example.ORG' WHEN i%3=0 THEN '@example.org' ELSE '@example.com' END END,
 [1,1,1,2,2,3,3,4,5,5,6][1+((i*i*13+i*17)%499)%11],
 TIMESTAMP '2021-05-01 08:00:00' + to_days(((i*i*19+i*211)%967)::INT) + to_minutes((i*47)%540),
 i%29=0, CASE WHEN i%23=0 THEN TIMESTAMP '2025-06-01 12:00:00' + to_hours(i) END
FROM range(1,301) t(i);

-- status_code: CMP completed, NOS no-show, CXL cancelled, SCH scheduled. visit_type: NEW, FUP follow-up, TEL telehealth, URG urgent.
-- deleted_at: entered in error (soft delete). satisfaction: 1-5, NULL when not surveyed.
CREATE TABLE appointments (appointment_id INTEGER PRIMARY KEY, patient_id INTEGER, provider_id INTEGER, clinic_id INTEGER, booked_at TIMESTAMP, scheduled_at TIMESTAMP, status_code VARCHAR, visit_type VARCHAR, booking_channel VARCHAR, wait_minutes INTEGER, duration_minutes INTEGER, satisfaction INTEGER, deleted_at TIMESTAMP);
INSERT INTO appointments
WITH r AS (SELECT i, (i*i*31+i*977)%10007 a, (i*i*57+i*613)%9973 b, (i*i*83+i*389)%7919 c, (i*i*101+i*271)%6007 d, (i*i*139+i*853)%8191 e FROM range(1,1451) t(i)),
s AS (SELECT *, 101+[0,0,0,1,1,2,3,3,4,5,5,6,7,8,8,9,10,10,11][1+b%19] prov,
 TIMESTAMP '2024-01-02 08:00:00' + to_days(((i-1)*570//1450)::INT) + to_minutes(15*(c%38)) ts FROM r),
u AS (SELECT *, CASE WHEN ts>=TIMESTAMP '2025-07-01' THEN 'SCH' WHEN d%100<74 THEN 'CMP' WHEN d%100<86 THEN 'NOS' ELSE 'CXL' END st FROM s)
SELECT 10000+i, 1+a%281, prov, CASE WHEN e%13=0 THEN 1+e%6 ELSE p.home_clinic_id END,
 least(ts - to_days((1+e%41)::INT) - to_minutes(a%50), TIMESTAMP '2025-06-30 09:00:00' - to_minutes(a%3000)), ts, st,
 ['NEW','FUP','FUP','FUP','TEL','TEL','URG','FUP','NEW'][1+(c//7)%9],
 ['phone','web','phone','app','web','phone',NULL][1+(a//11)%7],
 CASE WHEN st='CMP' AND b%14<>0 THEN 1+e%27+CASE WHEN a%9=0 THEN 20+c%31 ELSE 0 END END,
 CASE WHEN st='CMP' THEN 10+5*((d//100)%9) END,
 CASE WHEN st='CMP' AND (e//5)%10<6 THEN [5,4,5,3,4,5,2,4,1,5,3][1+(b//19)%11] END,
 CASE WHEN i%22=5 AND st<>'SCH' THEN ts + to_hours(3) END
FROM u JOIN providers p ON p.provider_id=prov ORDER BY i;

CREATE TABLE diagnoses (appointment_id INTEGER, seq INTEGER, icd10_code VARCHAR, is_primary BOOLEAN, PRIMARY KEY (appointment_id, seq));
INSERT INTO diagnoses
SELECT appointment_id, n, ['I10','E11.9','J06.9','M54.50','I10','E11.65','L70.0','F41.1','Z00.00','E78.5','J06.9','E10.9','I10'][1+((appointment_id::BIGINT*appointment_id*7)%1009+n)%13], n=1
FROM appointments, range(1,4) t(n)
WHERE status_code='CMP' AND (n=1 OR (n=2 AND appointment_id%4=0) OR (n=3 AND appointment_id%12=0)) ORDER BY 1,2;

-- Money in cents. invoice_status: paid, open, void (void invoices do not count as billed).
CREATE TABLE invoices (invoice_id INTEGER PRIMARY KEY, appointment_id INTEGER, issued_on DATE, due_on DATE, amount_cents INTEGER, discount_cents INTEGER, invoice_status VARCHAR);
INSERT INTO invoices
SELECT appointment_id+40000, appointment_id, least(scheduled_at::DATE+appointment_id%6, DATE '2025-06-30'), least(scheduled_at::DATE+appointment_id%6, DATE '2025-06-30')+30,
 6000+duration_minutes*310+(appointment_id%17)*425+(appointment_id%3)*33, CASE WHEN appointment_id%8=1 THEN 500+250*(appointment_id%5) END,
 CASE WHEN appointment_id%19=2 THEN 'void' WHEN appointment_id%7=4 OR scheduled_at>=TIMESTAMP '2025-06-05' THEN 'open' ELSE 'paid' END
FROM appointments WHERE status_code='CMP' AND deleted_at IS NULL AND appointment_id%31<>0 ORDER BY 1;

-- Money in dollars. Refunds are negative rows.
CREATE TABLE payments (payment_id INTEGER PRIMARY KEY, invoice_id INTEGER, paid_at TIMESTAMP, method VARCHAR, amount_usd DECIMAL(10,2));
INSERT INTO payments
WITH b AS (SELECT *, amount_cents-coalesce(discount_cents,0) net, issued_on::TIMESTAMP+to_minutes(480+(invoice_id*37)%560) t0 FROM invoices WHERE invoice_status='paid'),
x AS (
 SELECT invoice_id, t0+to_days(invoice_id%18) t, CASE WHEN invoice_id%5<2 THEN 'insurer_eft' ELSE ['card','card','cash','check','card','insurer_eft','card','check','insurer_eft','card','cash'][1+invoice_id%11] END m, net-CASE WHEN invoice_id%5<2 THEN 2500 ELSE 0 END c FROM b
 UNION ALL SELECT invoice_id, t0-to_minutes(5), CASE WHEN invoice_id%3=0 THEN 'cash' ELSE 'card' END, 2500 FROM b WHERE invoice_id%5<2
 UNION ALL SELECT invoice_id, t0+to_days(19), 'card', -(1000+(invoice_id%7)*350) FROM b WHERE invoice_id%27=3)
SELECT row_number() OVER (ORDER BY t, invoice_id, c), invoice_id, t, m, c/100.0 FROM x;

-- abnormal_flag: H high, L low, N normal, NULL while pending.
CREATE TABLE lab_results (lab_id INTEGER PRIMARY KEY, patient_id INTEGER, test_code VARCHAR, collected_at TIMESTAMP, resulted_at TIMESTAMP, result_value DOUBLE, unit VARCHAR, abnormal_flag VARCHAR);
INSERT INTO lab_results
WITH r AS (SELECT i, 1+((i*i*17+i*331)%4999)%220 p, 1+((i*i*29+i*113)%1013)%4 k, ((i*i*43+i*577)%3001)%100 v, TIMESTAMP '2024-01-03 07:30:00'+to_days((i*540//700)::INT)+to_minutes((i*53)%500) t, i%33=0 pending FROM range(1,701) t(i))
SELECT i, p, ['A1C','LDL','TSH','GLU'][k], t, CASE WHEN NOT pending THEN t+to_minutes(90*k+(i*i*7)%1999) END,
 CASE WHEN NOT pending THEN round([3.8+v*0.045,38+v*1.4,0.2+v*0.055,62+v*0.7][k],1) END, ['%','mg/dL','mIU/L','mg/dL'][k],
 CASE WHEN pending THEN NULL WHEN v>=68 THEN 'H' WHEN v<8 THEN 'L' ELSE 'N' END FROM r;
