# For each engine: pairs that must not be split, pairs that must, and queries that get no search.
sqlite:
  script: |
    CREATE TABLE 'pets' (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE, kind TEXT, year TEXT NOT NULL,
      born TEXT NOT NULL, tame INT NOT NULL, "the ""age""" INT NOT NULL CHECK (pets."the ""age""" < 50),
      months INT AS ("the ""age""" * 12), photo BLOB);
    INSERT INTO pets VALUES (1, 'Rex', 'dog', 2014, '2014-03-01', 1, 9, x'00ff'),
      (2, 'Tom', 'cat', 2015, '2015-04-01', 0, 3, x'01'), (3, 'Tom', 'cat', 2015, '2015-04-01', 1, 3, x'01');
    CREATE TABLE loans (id INTEGER PRIMARY KEY, lent TEXT NOT NULL, back TEXT NOT NULL);
    INSERT INTO loans VALUES (1, '2024-01-05', '2024-02-20'), (2, '2024-01-05', '2024-02-20');
    CREATE TABLE loose (value ANY NOT NULL) STRICT;
    INSERT INTO loose VALUES ('5'), ('5'), ('7');
    CREATE VIEW dogs AS SELECT * FROM pets WHERE kind = 'dog';
    CREATE VIEW oldest AS SELECT id FROM pets ORDER BY months DESC LIMIT 1;
    CREATE VIEW lately AS SELECT id FROM pets WHERE born < date('now');
    CREATE VIRTUAL TABLE notes USING fts5(body);
  equivalent:
    affinity: [SELECT id FROM pets WHERE year = 2014, SELECT id FROM pets WHERE year = '2014']
    no affinity: [SELECT value FROM loose, SELECT value FROM loose WHERE typeof(value) = 'text']
    collation: [SELECT id FROM pets WHERE name = 'Rex', SELECT id FROM pets WHERE name = 'REX']
    a string in double quotes:
      [SELECT id FROM pets WHERE kind = "dog", SELECT id FROM main.pets WHERE main.pets.kind = 'dog']
    dates as text:
      - SELECT id FROM pets WHERE strftime('%Y', born) = '2014'
      - SELECT id FROM pets WHERE born LIKE '2014%'
    a flag: [SELECT id FROM pets WHERE tame = 1, SELECT id FROM pets WHERE tame <> 0]
    a generated column: [SELECT months FROM pets, 'SELECT [the "age"] * 12 FROM pets']
    a CHECK that names its table: [SELECT id FROM pets, 'SELECT id FROM pets WHERE [the "age"] < 50']
    a CTE named like the table under a view:
      - SELECT id FROM dogs
      - WITH pets AS (SELECT 99 AS id) SELECT id FROM dogs
    a bare column:
      [SELECT name FROM pets GROUP BY kind, SELECT max(name) FROM pets GROUP BY kind]
    a bare column beside max, over groups:
      - SELECT kind, max(n) FROM (SELECT kind, count(*) AS n FROM pets GROUP BY kind)
      - SELECT kind, count(*) FROM pets GROUP BY kind ORDER BY 2 DESC, 1 DESC LIMIT 1
    a bare column beside max, in rows that look alike:
      - SELECT kind, max(months) FROM pets
      - SELECT kind, months FROM pets WHERE months = (SELECT max(months) FROM pets)
    the first row of a subquery:
      - SELECT id FROM pets WHERE year = (SELECT year FROM pets WHERE kind = 'dog' GROUP BY year)
      - SELECT id FROM pets WHERE year IN (SELECT year FROM pets WHERE kind = 'dog')
    the order in group_concat:
      - SELECT group_concat(year) FROM (SELECT year FROM pets WHERE kind = 'cat' GROUP BY year)
      - SELECT group_concat(year) FROM (SELECT DISTINCT year FROM pets WHERE kind = 'cat' ORDER BY 1 DESC)
    a tie in the inner of two windows of one name:
      - WITH a AS (SELECT year, row_number() OVER w AS n FROM pets GROUP BY year WINDOW w AS (ORDER BY count(*) DESC))
        SELECT year, row_number() OVER w FROM a WHERE n = 1 WINDOW w AS (ORDER BY year)
      - SELECT year, 1 FROM pets GROUP BY year ORDER BY count(*) DESC, year LIMIT 1
    a tie inside a view:
      [SELECT id FROM oldest, "SELECT id FROM pets ORDER BY months DESC, id DESC LIMIT 1"]
    an offset before a comma:
      - SELECT id FROM pets ORDER BY months LIMIT 2, 1
      - SELECT id FROM pets ORDER BY months, born, id LIMIT 2, 1
  lucky:
    days between dates:
      - SELECT id FROM loans WHERE julianday(back) - julianday(lent) > 21
      - SELECT id FROM loans WHERE julianday(back) - julianday(lent) >= 21
    no collation: [SELECT id FROM pets WHERE kind = 'dog', SELECT id FROM pets WHERE kind LIKE 'dog']
    a string in double quotes:
      [SELECT id FROM pets WHERE kind = "fox", SELECT id FROM pets WHERE kind = "owl"]
    a bare column that the key settles:
      [SELECT name FROM pets WHERE year > 2000 GROUP BY id, SELECT name FROM pets]
    every column: [SELECT * FROM dogs, SELECT * FROM pets WHERE months > 100]
    a recursive CTE:
      - WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT i FROM n
      - SELECT id FROM pets
  refused:
    the clock: [SELECT id FROM pets WHERE born < date(), date() reads the clock]
    the clock in a view: [SELECT id FROM lately, "'now' reads the clock"]
    chance: [SELECT id FROM pets ORDER BY random(), random() is left to chance]
    rowid: [SELECT rowid FROM pets, rowid depends on how the rows are stored]
    a virtual table: [SELECT body FROM notes, notes is a virtual table]
    the catalogue:
      [SELECT name FROM sqlite_master, sqlite_master is not among the tables whose rows can be replaced]
    no table: [SELECT 1, neither query reads a table]

duckdb:
  script: |
    CREATE SCHEMA sales;
    CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
    CREATE TABLE deals (id INTEGER PRIMARY KEY, amount INTEGER NOT NULL);
    CREATE TABLE sales.deals (id UUID PRIMARY KEY, amount DECIMAL(5, 2) NOT NULL,
      who VARCHAR COLLATE NOCASE NOT NULL, feel mood NOT NULL, tags VARCHAR[], won BOOLEAN NOT NULL,
      seen TIMESTAMPTZ NOT NULL, raw BLOB, twice DOUBLE AS (amount * 2));
    INSERT INTO deals VALUES (1, 10), (2, 10), (3, 30);
    INSERT INTO sales.deals VALUES
      ('10000000-0000-0000-0000-000000000001', 10, 'Ann', 'sad', ['a,b', 'it''s'], true, '2024-01-01 10:00Z', '\xFF'),
      ('10000000-0000-0000-0000-000000000002', 10, 'Ann', 'sad', [], true, '2024-01-01 10:00Z', NULL),
      ('10000000-0000-0000-0000-000000000003', 30, 'Bob', 'glad', NULL, false, '2024-02-01 10:00Z', NULL);
    CREATE VIEW sales.big AS SELECT amount FROM deals WHERE amount > 20;
    CREATE MACRO total() AS (SELECT sum(amount) FROM deals);
  equivalent:
    qualified names: [SELECT amount FROM deals, SELECT main.deals.amount FROM data.main.DEALS]
    a view in another schema:
      [SELECT amount FROM sales.big, SELECT amount FROM sales.deals WHERE amount > 20]
    a CTE named like its table:
      - WITH deals AS (SELECT * FROM deals WHERE amount > 20) SELECT id FROM deals
      - WITH deals AS (SELECT 7) FROM main.deals SELECT id WHERE amount > 20
    collation:
      [SELECT id FROM sales.deals WHERE who = 'Ann', SELECT id FROM sales.deals WHERE who = 'ANN']
    the order of an enum:
      [SELECT id FROM sales.deals WHERE feel < 'ok'::mood, SELECT id FROM sales.deals WHERE feel = 'sad']
    a generated column: [SELECT twice FROM sales.deals, SELECT amount * 2 FROM sales.deals]
    a share of no rows:
      - SELECT sum(amount) / count(*) FROM deals WHERE amount = 30
      - SELECT 30 * count(*) / count(*) FROM deals WHERE amount = 30
    a tie in arg_max:
      - SELECT arg_max(amount, n) FROM (SELECT amount, count(*) AS n FROM deals GROUP BY ALL)
      - SELECT amount FROM deals GROUP BY ALL ORDER BY count(*) DESC, amount DESC LIMIT 1
    a tie in any_value:
      - SELECT any_value(amount) FROM (SELECT amount FROM deals WHERE id < 3 ORDER BY amount)
      - SELECT max(amount) FROM deals WHERE id < 3
    a tie in QUALIFY:
      - SELECT id FROM deals QUALIFY row_number() OVER (ORDER BY amount DESC) = 1
      - SELECT id FROM deals QUALIFY rank() OVER (ORDER BY amount DESC) = 1
  lucky:
    an hour that no row has:
      - SELECT id FROM sales.deals WHERE hour(seen) > 20
      - SELECT id FROM sales.deals WHERE hour(seen) >= 20
    two tables of one name: [SELECT amount FROM deals, SELECT amount FROM sales.deals]
    every type: [FROM sales.deals WHERE won, SELECT * FROM sales.deals WHERE seen < '2024-01-15']
    an enum value that no row has:
      [SELECT id FROM sales.deals WHERE feel = 'ok', SELECT id FROM sales.deals WHERE amount > 99]
    a LIMIT after ORDER BY ALL:
      - SELECT amount, id FROM deals ORDER BY ALL LIMIT 1
      - SELECT amount, id FROM deals ORDER BY id LIMIT 1
    an ordered list:
      - SELECT list(id ORDER BY amount) FROM deals WHERE id > 1
      - SELECT list(id ORDER BY id) FROM deals WHERE id > 1
  refused:
    a macro: [SELECT total() FROM deals, total() may read the real tables]
    a table function: [SELECT id FROM query_table('deals'), query_table() may read the real tables]
    a pivot: [PIVOT deals ON amount USING sum(id), the tables that PIVOT reads cannot be replaced]
    a sample: [SELECT id FROM deals USING SAMPLE 9, USING SAMPLE is left to chance]
    the clock: [SELECT id FROM sales.deals WHERE seen < current_date, current_date reads the clock]
    the clock in quotes: ['SELECT id FROM sales.deals WHERE seen < "now"()', '"now" reads the clock']
    a function after LATERAL:
      ["SELECT 1 FROM deals, LATERAL query_table('deals')", query_table() may read the real tables]
    a pivot under WITH:
      - WITH a AS (FROM deals) PIVOT a ON amount USING sum(id)
      - the tables that WITH reads cannot be replaced
    a recursive name:
      - WITH RECURSIVE deals AS (SELECT 1 AS id) SELECT id FROM deals
      - a recursive WITH reuses the name of a table

postgresql:
  script: |
    CREATE SCHEMA sales;
    CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
    CREATE TABLE deals (id INTEGER PRIMARY KEY, amount INTEGER NOT NULL, "Who" CHAR(4) NOT NULL,
      twice INTEGER GENERATED ALWAYS AS (amount * 2) STORED);
    CREATE TABLE sales."Deals" (id UUID PRIMARY KEY, deal INTEGER NOT NULL REFERENCES deals,
      feel mood NOT NULL, tags TEXT[], extra JSONB, won BOOLEAN NOT NULL, seen TIMESTAMPTZ NOT NULL,
      raw BYTEA, took INTERVAL, price MONEY, ratio REAL);
    INSERT INTO deals VALUES (1, 10, 'Ann'), (2, 10, 'Ann'), (3, 30, 'Bob');
    INSERT INTO sales."Deals" VALUES
      ('10000000-0000-0000-0000-000000000001', 1, 'sad', '{"a,b",it''s}', '{"a": "\\"}', true, '2024-01-01 10:00Z', '\xff', '1 day', 5, 'NaN'),
      ('10000000-0000-0000-0000-000000000002', 1, 'sad', '{}', NULL, true, '2024-01-01 10:00Z', NULL, NULL, 5, 0.1),
      ('10000000-0000-0000-0000-000000000003', 3, 'glad', NULL, NULL, false, '2024-02-01 10:00Z', NULL, NULL, 6, 0.1);
    CREATE MATERIALIZED VIEW sales.big(sum) AS SELECT amount FROM deals WHERE amount > 20;
    CREATE FUNCTION total() RETURNS bigint LANGUAGE sql AS 'SELECT sum(amount) FROM deals';
    CREATE TABLE loans (id INTEGER PRIMARY KEY, lent DATE NOT NULL, back DATE NOT NULL);
    INSERT INTO loans VALUES (1, '2024-01-05', '2024-02-20'), (2, '2024-01-05', '2024-02-20');
    CREATE TABLE events (day DATE) PARTITION BY RANGE (day);
    CREATE TABLE events_rest PARTITION OF events DEFAULT;
  equivalent:
    qualified names: [SELECT amount FROM deals, SELECT public.deals.amount FROM public.DEALS]
    a materialized view: [SELECT sum FROM sales.big, SELECT amount FROM deals WHERE amount > 20]
    a CTE named like its table:
      - WITH deals AS (SELECT * FROM deals WHERE amount > 20) SELECT id FROM deals
      - WITH deals AS (SELECT 7) SELECT id FROM public.deals WHERE amount > 20
    a key to another schema:
      - SELECT count(*) FROM sales."Deals"
      - SELECT count(*) FROM (sales."Deals" JOIN deals d ON d.id = "Deals".deal)
    padding: [SELECT id FROM deals WHERE "Who" = 'Ann', SELECT id FROM deals WHERE "Who" = 'Ann ']
    a generated column: [SELECT twice FROM deals, SELECT amount * 2 FROM deals]
    GROUP BY the key alone:
      - SELECT d.id, amount, count(*) FROM deals d JOIN sales."Deals" s ON deal = d.id GROUP BY 1
      - SELECT d.id, amount, count(*) FROM deals d JOIN sales."Deals" s ON deal = d.id GROUP BY 1, 2
    a tie in DISTINCT ON:
      - SELECT DISTINCT ON (amount) id FROM deals WHERE id > 1
      - SELECT max(id) FROM deals WHERE id > 1 GROUP BY amount
    a tie at FETCH:
      - SELECT id FROM deals ORDER BY amount DESC FETCH FIRST ROW ONLY
      - SELECT id FROM deals ORDER BY amount DESC FETCH FIRST ROW WITH TIES
    a tie at a LIMIT after brackets:
      - SELECT amount FROM ((SELECT amount, count(*) AS n FROM deals GROUP BY 1) ORDER BY n DESC LIMIT 1) t
      - SELECT amount FROM deals GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 1
    the order of an array:
      - SELECT ARRAY(SELECT id FROM deals WHERE amount > 20 GROUP BY id)
      - SELECT coalesce(array_agg(id ORDER BY id DESC), '{}') FROM deals WHERE amount > 20
    FROM in an expression:
      - SELECT id FROM sales."Deals" WHERE extract(year FROM seen) IS NOT DISTINCT FROM 2024
      - SELECT id FROM sales."Deals" WHERE seen >= '2024-01-01' AND seen < '2025-01-01'
  lucky:
    an interval between dates:
      - SELECT id FROM loans WHERE back > lent + INTERVAL '10 days'
      - SELECT id FROM loans WHERE back >= lent + INTERVAL '10 days'
    a month that no row has:
      - SELECT id FROM loans WHERE extract(month FROM lent) IN (6, 7, 8)
      - SELECT id FROM loans WHERE extract(month FROM lent) IN (7, 8)
    whole division: [SELECT amount / 2 FROM deals, SELECT amount / 2.0 FROM deals]
    every type:
      [SELECT * FROM sales."Deals" WHERE won, SELECT * FROM sales."Deals" WHERE seen < '2024-01-15']
    the rest of the last day:
      - SELECT id FROM sales."Deals" WHERE seen < '2024-02-01'
      - SELECT id FROM sales."Deals" WHERE seen <= '2024-01-31'
    GROUP BY the key alone:
      - SELECT "Who", count(*) FROM deals d JOIN sales."Deals" s ON deal = d.id GROUP BY d.id
      - SELECT "Who", count(*) FROM deals d JOIN sales."Deals" s ON deal = d.id GROUP BY 1
  refused:
    a function: [SELECT total() FROM deals, total() may read the real tables]
    a partition:
      [SELECT day FROM events_rest, events_rest is not among the tables whose rows can be replaced]
    ONLY: [SELECT id FROM ONLY deals, ONLY deals is not among the tables whose rows can be replaced]
    syntax that sqlglot lacks:
      - SELECT id FROM deals ORDER BY amount USING >
      - a query or one of its views has syntax that sqlassay cannot parse
    TABLE: [TABLE deals, the tables that TABLE reads cannot be replaced]
    the clock: [SELECT id FROM sales."Deals" WHERE seen < now(), now() reads the clock]
