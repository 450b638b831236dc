-- A small electricity retailer. Deterministic. Money is in pence, energy in Wh or kWh as named, timestamps are UTC.
CREATE TABLE regions (region_code VARCHAR PRIMARY KEY, region_name VARCHAR NOT NULL, network_operator VARCHAR NOT NULL);
INSERT INTO regions VALUES ('NW','North West','Pennine Grid'),('YK','Yorkshire','Pennine Grid'),('EM','East Midlands','Central Networks'),
 ('LN','London','Capital Power'),('SW','South West','Western Lines'),('HI','Highlands','Northern Hydro');

CREATE TABLE tariffs (tariff_id INTEGER PRIMARY KEY, tariff_name VARCHAR NOT NULL, rate_type VARCHAR NOT NULL, -- FIX, VAR, TOU
 unit_rate_pence DECIMAL(6,3) NOT NULL, standing_pence_per_day DECIMAL(6,2) NOT NULL, is_green BOOLEAN NOT NULL, exit_fee_pence INTEGER);
INSERT INTO tariffs VALUES (1,'Standard Variable','VAR',28.620,53.35,false,NULL),(2,'Fixed 12','FIX',25.415,48.10,false,5000),
 (3,'Fixed 24 Green','FIX',26.980,46.75,true,12500),(4,'Night Owl','TOU',21.340,58.20,true,NULL),
 (5,'Business Flex','VAR',31.075,82.40,false,20000),(6,'Solar Saver','TOU',23.890,44.00,true,7500);

CREATE TABLE accounts (account_id INTEGER PRIMARY KEY, account_ref VARCHAR UNIQUE, first_name VARCHAR, last_name VARCHAR, email VARCHAR,
 segment VARCHAR NOT NULL, -- RES residential, SME small business, IND industrial
 region_code VARCHAR REFERENCES regions, tariff_id INTEGER REFERENCES tariffs, acquisition_channel VARCHAR,
 is_staff BOOLEAN NOT NULL, paperless BOOLEAN, opened_on DATE NOT NULL, closed_on DATE, deleted_at TIMESTAMP);
INSERT INTO accounts SELECT i, 'EL-' || lpad((4000+i*7)::VARCHAR,6,'0'),
 ['Aisha','Ben','Cerys','Dev','Elin','Femi','Greta','Hamish','Ines','Jonah','Kavita','Lewis','Maeve'][1+i%13],
 ['Okafor','Price','Quinn','Rahman','Stokes','Tran','Usher','Vance','Whitlock','Young','Zielinski'][1+i%11],
 CASE WHEN i%14<>0 THEN 'holder'||i||'@example.org' END,
 CASE WHEN i%16=5 THEN 'IND' WHEN i%5=2 THEN 'SME' ELSE 'RES' END,
 ['NW','LN','YK','LN','EM','SW','NW','LN','YK','NW','SW','LN','EM','LN','YK','NW','LN'][1+(i*5)%17],
 [1,2,1,3,4,2,1,5,3,1,2,4,1,5,1,2,3,1,2][1+(i*7)%19],
 ['web','broker',NULL,'web','phone','web','referral','broker','web'][1+(i*4)%9],
 i%13=4, CASE WHEN i%8<>3 THEN i%3<>0 END,
 DATE '2021-01-10' + ((i*97)%1070)::INT,
 CASE WHEN i%12=7 THEN DATE '2024-09-01' + ((i*11)%110)::INT END,
 CASE WHEN i%23=9 THEN TIMESTAMP '2024-12-02 10:15:00' + to_hours(i*3) END
FROM range(1,121) t(i);

CREATE TABLE meters (meter_id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts, serial_no VARCHAR UNIQUE,
 meter_type VARCHAR NOT NULL, -- S smart, T traditional, P prepayment
 capacity_w INTEGER NOT NULL, installed_on DATE NOT NULL, removed_on DATE);
INSERT INTO meters SELECT i, CASE WHEN i<=114 THEN i ELSE (i-114)*3 END, 'K'||(21+i%3)||'M'||lpad((i*173)::VARCHAR,5,'0'),
 ['S','T','S','S','P','S','T'][1+i%7], [13800,18400,23000,18400,69000][1+(i*3)%5],
 DATE '2016-03-01' + ((i*211)%2800)::INT, CASE WHEN i%15=8 THEN DATE '2024-11-01' + (i%50)::INT END
FROM range(1,145) t(i);

-- One row per meter and read; consumption_wh is the use since the read before, NULL when the read failed.
CREATE TABLE readings (reading_id INTEGER PRIMARY KEY, meter_id INTEGER REFERENCES meters, read_at TIMESTAMP NOT NULL,
 read_type VARCHAR NOT NULL, -- A actual, E estimated, C customer supplied
 consumption_wh BIGINT, export_wh BIGINT, voltage_v DOUBLE);
INSERT INTO readings SELECT row_number() OVER (ORDER BY m,k), m,
 TIMESTAMP '2024-01-01' + to_months(k::INT) + to_days(((m*7+k*3)%28)::INT) + to_minutes((m*131+k*277)%1440),
 ['A','A','E','A','C','A','A','E','A','A','A'][1+(m*3+k*k)%11],
 CASE WHEN (m*10+k)%37<>0 THEN 90000+(m*7919+k*k*10473+m*k*613)%310000+abs(k-6)*19317+CASE WHEN m%16=5 THEN 1400000 ELSE 0 END END,
 CASE WHEN m%6=1 THEN 8000+(m*977+k*5431)%70000 END,
 CASE WHEN m%7 IN (0,2,3,5) THEN 221+((m*37+k*53)%330)/10.0 END
FROM range(1,141) a(m), range(0,10) b(k) WHERE (m+k*3)%19<>0;

CREATE TABLE bills (bill_id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts, issued_on DATE NOT NULL, due_on DATE NOT NULL,
 billed_kwh DECIMAL(10,1) NOT NULL, net_pence INTEGER NOT NULL, vat_pence INTEGER NOT NULL, discount_pence INTEGER, -- amount due is net + VAT; the discount is already in net
 status VARCHAR NOT NULL, -- paid, open, overdue
 voided_at TIMESTAMP); -- a voided bill keeps its last status and counts for nothing
INSERT INTO bills SELECT n, a, d, d+21, kwh, net, round(net*CASE WHEN segment='RES' THEN 0.05 ELSE 0.2 END), disc,
 CASE WHEN (a*a+k*5)%13=3 THEN 'overdue' WHEN k>=10 AND a%3<>0 THEN 'open' ELSE 'paid' END,
 CASE WHEN n%17=6 THEN d + INTERVAL 62 HOUR END
FROM (SELECT *, round(kwh*unit_rate_pence+30*standing_pence_per_day)-coalesce(disc,0) net FROM (
 SELECT row_number() OVER (ORDER BY k,account_id) n, account_id a, k, segment, unit_rate_pence, standing_pence_per_day,
  (DATE '2023-11-01' + to_months(k::INT))::DATE + ((account_id*5+k)%28)::INT d,
  ((1200+(account_id*389+k*k*157+account_id*k*31)%2900+abs(k-8)*143)*CASE segment WHEN 'IND' THEN 6 WHEN 'SME' THEN 2 ELSE 1 END)/10.0 kwh,
  CASE WHEN (account_id+k)%6=0 THEN 250+(account_id%5)*175 END disc
 FROM accounts JOIN tariffs USING (tariff_id), range(0,12) r(k) WHERE account_id<=114 AND (account_id*3+k)%22<>0))
WHERE d >= (SELECT opened_on FROM accounts WHERE account_id=a);

CREATE TABLE payments (payment_id INTEGER PRIMARY KEY, bill_id INTEGER REFERENCES bills, paid_at TIMESTAMP NOT NULL, amount_pence INTEGER NOT NULL,
 method VARCHAR NOT NULL, -- DD direct debit, CARD, BACS, CASH
 status VARCHAR NOT NULL); -- settled, failed, reversed
INSERT INTO payments SELECT row_number() OVER (ORDER BY bill_id,j), bill_id,
 issued_on + to_days((2+(bill_id*7)%26+j*3)::INT) + to_minutes((bill_id*173+j*59)%1440),
 CASE WHEN bill_id%6=0 AND status='paid' THEN (net_pence+vat_pence+j)//2 ELSE net_pence+vat_pence END,
 ['DD','CARD','DD','BACS','DD','CARD','DD','DD','CASH','CARD','DD'][1+(account_id*3+j)%11],
 CASE WHEN status='paid' THEN 'settled' WHEN bill_id%4=0 THEN 'reversed' ELSE 'failed' END
FROM bills, range(0,2) r(j) WHERE voided_at IS NULL AND ((status='paid' AND (j=0 OR bill_id%6=0)) OR (status='overdue' AND j=0));

CREATE TABLE outages (outage_id INTEGER PRIMARY KEY, region_code VARCHAR REFERENCES regions, started_at TIMESTAMP NOT NULL, restored_at TIMESTAMP,
 cause VARCHAR, is_planned BOOLEAN NOT NULL, customers_affected INTEGER NOT NULL);
INSERT INTO outages SELECT i, ['NW','YK','SW','NW','EM','LN','SW','NW','YK','SW','NW'][1+(i*4)%11], s,
 CASE WHEN i<88 THEN s+to_minutes(12+(i*i*17+i*29)%610) END,
 CASE WHEN i%5=0 THEN 'maintenance' ELSE ['storm','equipment','storm',NULL,'vegetation','equipment','storm'][1+i%7] END, i%5=0, 15+(i*i*41+i*7)%1900
FROM (SELECT i, TIMESTAMP '2023-09-03' + to_minutes(i*6700+(i*i*397)%6000) s FROM range(1,91) t(i));
