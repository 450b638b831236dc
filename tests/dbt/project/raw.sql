CREATE SCHEMA raw;
CREATE TABLE raw.orders (id INTEGER, shop_id INTEGER, cents INTEGER, status TEXT);
INSERT INTO raw.orders VALUES
  (1, 1, 450, 'paid'), (2, 1, 1200, 'paid'), (3, 2, 300, 'refunded'), (4, 2, 800, 'paid'),
  (5, 1, 9900, 'test');
