CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT, tier TEXT, rating TEXT);
INSERT INTO customers VALUES
    (1, 'Ana', 'New York', 'gold', '9'), (2, 'Bo', 'Lisbon', 'gold', '10'),
    (3, 'Cy', 'Lisbon', 'basic', '7'), (4, 'Di', 'St. John''s', 'basic', '100'),
    (5, 'Ed', NULL, 'basic', '8');
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER, amount DOUBLE PRECISION, units INTEGER,
    status TEXT, placed DATE, depot TEXT
);
INSERT INTO orders VALUES
    (10001, 1, 58.7449, 3, 'paid', '2024-01-05', ' LIS'), (10002, 1, 20.5, 3, 'paid', '2024-02-01', ' NYC'),
    (10003, 2, 31.256, 1, 'open', '2024-02-11', ' LIS'), (10004, 3, 7.125, 2, 'paid', '2024-03-09', ' LIS'),
    (10005, 3, 12.0, NULL, 'refunded', '2024-03-30', ' NYC');
CREATE TABLE depots (code TEXT, name TEXT);
INSERT INTO depots VALUES ('LIS', 'Lisbon'), ('NYC', 'New York');
CREATE VIEW paid AS SELECT id, amount FROM orders WHERE status = 'paid';
CREATE VIEW past AS SELECT id FROM orders WHERE placed < CURRENT_DATE;
CREATE VIEW past_count AS SELECT count(*) AS n FROM past;
