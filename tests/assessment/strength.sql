CREATE TABLE customers (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE, city TEXT,
    is_test BOOLEAN NOT NULL
);
INSERT INTO customers VALUES
    (1, 'Ana', 'ana@a.example', 'Lisbon', FALSE), (2, 'Bo', 'bo@b.example', 'Lisbon', FALSE),
    (3, 'Cy', 'cy@c.example', 'Oslo', FALSE), (4, 'Di', 'di@d.example', NULL, FALSE);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id),
    status TEXT NOT NULL, units INTEGER NOT NULL CHECK (units > 0), net_cents INTEGER NOT NULL,
    gross_cents INTEGER NOT NULL, rebate INTEGER, placed DATE NOT NULL, shipped DATE
);
INSERT INTO orders VALUES
    (11, 1, 'paid', 1, 900000, 900001, 0, '2024-01-05', '2024-01-07'),
    (12, 1, 'paid', 3, 200000, 200000, 50, '2024-02-01', '2024-02-03'),
    (13, 2, 'paid', 2, 300000, 300000, 0, '2024-02-11', '2024-02-12'),
    (14, 3, 'paid', 5, 700000, 700000, 70, '2024-03-09', '2024-03-20');
CREATE TABLE transfers (
    id INTEGER PRIMARY KEY, sender_id INTEGER NOT NULL REFERENCES customers (id),
    receiver_id INTEGER NOT NULL REFERENCES customers (id), kind TEXT NOT NULL
);
INSERT INTO transfers VALUES (1, 1, 2, 'gift'), (2, 2, 1, 'loan');
CREATE TABLE stg_web__visits (visit_id INTEGER, customer_id INTEGER);
INSERT INTO stg_web__visits VALUES (1, 1), (2, 1);
