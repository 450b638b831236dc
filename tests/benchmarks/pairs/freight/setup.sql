-- A small parcel carrier. Deterministic: every value is arithmetic on a row number.
-- Money is in US cents, weights in grams, distances in metres, durations in seconds.
CREATE TABLE depots (
  id INTEGER PRIMARY KEY, code VARCHAR NOT NULL UNIQUE, name VARCHAR NOT NULL,
  region VARCHAR NOT NULL, is_hub BOOLEAN NOT NULL, opened_on DATE NOT NULL);
INSERT INTO depots VALUES
 (1,'CHI','Chicago Gateway','Midwest',true,'2015-03-02'), (2,'DET','Detroit Riverside','Midwest',false,'2017-06-12'),
 (3,'ATL','Atlanta Crossdock','South',true,'2016-01-18'), (4,'DAL','Dallas Trinity','South',false,'2018-09-03'),
 (5,'EWR','Newark Port','Northeast',true,'2014-11-10'), (6,'BOS','Boston Harbor','Northeast',false,'2020-02-24'),
 (7,'OAK','Oakland Bay','West',false,'2019-05-06'), (8,'DEN','Denver Plains','West',false,'2021-08-16'),
 (9,'MIA','Miami Doral','South',false,'2024-12-02'), (10,'SEA','Seattle Sound','West',false,'2025-01-13');

CREATE TABLE customers (
  id INTEGER PRIMARY KEY, name VARCHAR NOT NULL UNIQUE,
  account_type VARCHAR NOT NULL,   -- standard | contract | internal | demo
  industry VARCHAR, state VARCHAR NOT NULL,
  home_depot_id INTEGER REFERENCES depots(id), credit_limit_cents BIGINT,
  created_at TIMESTAMP NOT NULL, deleted_at TIMESTAMP);
INSERT INTO customers
SELECT i,
 ['Alder','Birchline','Cobalt','Dunmore','Eastgate','Foxglove','Granite','Halcyon','Ironwood','Juniper'][1+i%10] || ' ' ||
 ['Supply','Trading','Works','Outfitters','Labs','Goods'][1+(i-1)//10],
 CASE WHEN i IN (3,17,41) THEN 'internal' WHEN i IN (8,29,56) THEN 'demo' WHEN i%3=1 THEN 'contract' ELSE 'standard' END,
 CASE WHEN i%11=0 THEN NULL ELSE ['retail','automotive','pharma','electronics','food'][1+(i*i+i//3)%97%5] END,
 ['IL','TX','CA','NY','GA','MI'][1+(i*i*3+i)%101%6],
 CASE WHEN i%13=0 THEN NULL ELSE 1+(i*5+i//7)%8 END,
 CASE WHEN i%7=0 THEN NULL ELSE 50000*(1+i*17%23) END,
 TIMESTAMP '2022-01-10 09:00:00' + to_days((i*131%640)::INT) + to_minutes(i*37%480),
 CASE WHEN i IN (12,25,38,58) THEN TIMESTAMP '2025-03-20 10:00:00' + to_hours(i) END
FROM range(1,61) t(i);

CREATE TABLE drivers (
  id INTEGER PRIMARY KEY, first_name VARCHAR NOT NULL, last_name VARCHAR NOT NULL,
  depot_id INTEGER NOT NULL REFERENCES depots(id),
  employment VARCHAR NOT NULL,     -- FT | PT | CT (contractor)
  hourly_rate_cents INTEGER, hired_on DATE NOT NULL, left_on DATE);
INSERT INTO drivers
SELECT i, ['Ana','Boris','Carmen','Dev','Elena','Farid','Grace'][1+i%7],
 ['Okafor','Lindqvist','Moreno','Tanaka','Whitfield'][1+i%5], 1+(i*i+i//2)%53%8,
 CASE WHEN i%6=0 THEN 'CT' WHEN i%4=1 THEN 'PT' ELSE 'FT' END,
 CASE WHEN i%12=0 THEN NULL ELSE 1900+i*137%1300 END,
 DATE '2021-09-01' + (i*89%800)::INT, CASE WHEN i%9=4 THEN DATE '2025-03-15' + (i//3)::INT END
FROM range(1,33) t(i);

CREATE TABLE shipments (
  id INTEGER PRIMARY KEY, tracking_no VARCHAR NOT NULL UNIQUE,
  customer_id INTEGER NOT NULL REFERENCES customers(id),
  origin_depot_id INTEGER NOT NULL REFERENCES depots(id), dest_depot_id INTEGER NOT NULL REFERENCES depots(id),
  service VARCHAR NOT NULL,        -- GND ground | EXP express | OVN overnight | LTL freight
  status VARCHAR NOT NULL,         -- delivered | in_transit | returned | lost | cancelled
  channel VARCHAR,                 -- api | portal | phone
  booked_at TIMESTAMP NOT NULL, promised_by TIMESTAMP NOT NULL, delivered_at TIMESTAMP,
  distance_m INTEGER NOT NULL, freight_cents INTEGER NOT NULL, fuel_cents INTEGER NOT NULL, discount_cents INTEGER,
  is_insured BOOLEAN NOT NULL, deleted_at TIMESTAMP);
INSERT INTO shipments
WITH r AS (
 SELECT i, (i*i*31+i*17)%1009 a, (i*i*57+i*101)%1013 b, (i*i*13+i*211)%1019 c, (i*i*71+i*7)%1021 d, (i*i*43+i*307)%1031 e,
  TIMESTAMP '2024-01-01 06:00:00' + to_days((i*0.36+i*i*0.00014)::INT) + to_minutes(i*173%900) bk
 FROM range(1,901) t(i)),
s AS (
 SELECT *, CASE WHEN a%20<9 THEN 'GND' WHEN a%20<15 THEN 'EXP' WHEN a%20<18 THEN 'OVN' ELSE 'LTL' END sv,
  CASE WHEN i>885 THEN 'in_transit' WHEN b%50<4 THEN 'cancelled' WHEN b%50<7 THEN 'returned' WHEN i%113=40 THEN 'lost' ELSE 'delivered' END st,
  1+least(c%8,(c//8)%11) o FROM r),
u AS (SELECT *, CASE sv WHEN 'GND' THEN 120 WHEN 'EXP' THEN 48 WHEN 'OVN' THEN 24 ELSE 168 END h,
  CASE sv WHEN 'GND' THEN 900+e*3 WHEN 'EXP' THEN 2100+e*5 WHEN 'OVN' THEN 3900+e*7 ELSE 18000+e*41 END + i%7 f FROM s)
SELECT i, 'FX' || (700000+i*37), 1+least(d%54,(e*7+d)%79), o, 1+(o+e%7)%8, sv, st,
 CASE WHEN d%14=0 THEN NULL WHEN d%7<4 THEN 'api' WHEN d%7<6 THEN 'portal' ELSE 'phone' END,
 bk, bk+to_hours(h), CASE WHEN st='delivered' THEN bk+to_minutes((h*60*(450+(c*3+i)%660))//1000) END,
 40000+b*2311+i, f, f*(6+c%9)//100, CASE WHEN c%4=0 THEN f*(5+a%11)//100 END, e%10<3,
 CASE WHEN i%23=5 THEN bk+to_days(9) END
FROM u;

CREATE TABLE parcels (
  id INTEGER PRIMARY KEY, shipment_id INTEGER NOT NULL REFERENCES shipments(id),
  packaging VARCHAR NOT NULL, weight_g INTEGER NOT NULL, billed_weight_g INTEGER NOT NULL,
  declared_value_cents INTEGER, is_hazmat BOOLEAN NOT NULL);
INSERT INTO parcels
WITH p AS (
 SELECT row_number() OVER (ORDER BY s.id,k) n, s.id sid, s.service FROM shipments s, range(1,4) t(k)
 WHERE k=1 OR (k=2 AND s.id%5<2) OR (k=3 AND s.id%10=0)),
w AS (SELECT *, CASE WHEN service='LTL' THEN 60000+(n*n*37+n*911)%240007 ELSE 150+(n*n*19+n*733)%17989 END g FROM p)
SELECT n, sid, CASE WHEN service='LTL' THEN 'pallet' WHEN g<1800 THEN 'envelope' WHEN n%9=0 THEN 'tube' ELSE 'box' END,
 g, (g//500+1+n%4)*500, CASE WHEN n%6<>0 THEN 1500+n*n*53%90001 END, n%29=3 OR n%97=4 FROM w;

CREATE TABLE delivery_attempts (
  id INTEGER PRIMARY KEY, shipment_id INTEGER NOT NULL REFERENCES shipments(id),
  driver_id INTEGER REFERENCES drivers(id), attempt_no INTEGER NOT NULL, attempted_at TIMESTAMP NOT NULL,
  outcome VARCHAR NOT NULL,        -- OK delivered | NH nobody home | BA bad address | RF refused
  stop_seconds INTEGER);
INSERT INTO delivery_attempts
WITH s AS (SELECT *, CASE WHEN status='returned' THEN 2+id%2 WHEN id%19=0 THEN 3 WHEN id%6=1 THEN 2 ELSE 1 END m
 FROM shipments WHERE status IN ('delivered','returned')),
a AS (SELECT row_number() OVER (ORDER BY s.id,k) n, s.*, k FROM s, range(1,4) t(k) WHERE k<=m)
SELECT n, id, CASE WHEN n%47<>0 THEN 1+(n*n*11+n*5)%1033%29 END, k,
 coalesce(delivered_at,promised_by) - to_hours((m-k)*4),
 CASE WHEN k=m AND status='delivered' THEN 'OK' WHEN n%7<4 THEN 'NH' WHEN n%7<6 THEN 'BA' ELSE 'RF' END,
 CASE WHEN n%12<>0 THEN 45+(n*n*7+n*61)%613 + CASE WHEN service='LTL' THEN 900 ELSE 0 END END FROM a;

CREATE TABLE invoices (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers(id),
  issued_on DATE NOT NULL, due_on DATE NOT NULL, paid_on DATE,
  status VARCHAR NOT NULL,         -- paid | open | void
  net_cents BIGINT NOT NULL, tax_cents BIGINT NOT NULL, total_cents BIGINT NOT NULL);
INSERT INTO invoices
WITH m AS (SELECT customer_id, last_day(booked_at) d, sum(freight_cents+fuel_cents-coalesce(discount_cents,0))::BIGINT net
 FROM shipments WHERE status<>'cancelled' AND deleted_at IS NULL GROUP BY 1,2),
n AS (SELECT row_number() OVER (ORDER BY d,customer_id) i, * FROM m),
s AS (SELECT *, CASE WHEN i%21=0 THEN 'void' WHEN i%8=3 OR d>DATE '2025-02-28' THEN 'open' ELSE 'paid' END st FROM n)
SELECT i, customer_id, d, d+30, CASE WHEN st='paid' THEN d+(3+i*17%43)::INT END, st, net, net*7//100, net+net*7//100 FROM s;

CREATE TABLE claims (
  id INTEGER PRIMARY KEY, shipment_id INTEGER NOT NULL REFERENCES shipments(id),
  reason VARCHAR NOT NULL,         -- DMG damage | LOS loss | DLY delay
  status VARCHAR NOT NULL,         -- approved | rejected | pending
  filed_at TIMESTAMP NOT NULL, claimed_cents INTEGER NOT NULL, paid_cents INTEGER);
INSERT INTO claims
WITH c AS (SELECT row_number() OVER (ORDER BY s.id,k) n, s.* FROM shipments s, range(1,3) t(k)
 WHERE status IN ('delivered','returned','lost') AND ((k=1 AND (status='lost' OR s.id%11=2)) OR (k=2 AND s.id%55=2)))
SELECT n, id, CASE WHEN status='lost' THEN 'LOS' WHEN n%3=0 THEN 'DLY' ELSE 'DMG' END,
 CASE WHEN n%7<4 THEN 'approved' WHEN n%7<6 THEN 'rejected' ELSE 'pending' END,
 promised_by+to_days((2+n%9)::INT), 2500+n*n*211%48017,
 CASE WHEN n%7<4 THEN (2500+n*n*211%48017)*(60+n%5*10)//100 END FROM c;
