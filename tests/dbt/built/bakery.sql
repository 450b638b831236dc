CREATE SCHEMA IF NOT EXISTS main;
CREATE SCHEMA IF NOT EXISTS main_history;
CREATE SCHEMA IF NOT EXISTS main_staging;
CREATE SCHEMA IF NOT EXISTS raw;
CREATE TABLE "Revenue by shop"(shop_id INTEGER, revenue DOUBLE, "large" BIGINT);
INSERT INTO main."Revenue by shop" (shop_id, revenue, large) VALUES (1, 12.0, 1), (2, 8.0, 1);
CREATE TABLE orders(id INTEGER, shop_id INTEGER, amount DOUBLE, status VARCHAR);
INSERT INTO main."orders" (id, shop_id, amount, status) VALUES (1, 1, 4.5, 'paid'), (2, 1, 12.0, 'paid'), (3, 2, 3.0, 'refunded'), (4, 2, 8.0, 'paid');
COMMENT ON TABLE main."orders" IS 'One row for each order.
Test sales are left out.
';
CREATE TABLE prices_v1(price INTEGER);
INSERT INTO main."prices_v1" (price) VALUES (2);
CREATE TABLE prices_v2(price INTEGER);
INSERT INTO main."prices_v2" (price) VALUES (3);
CREATE TABLE prices_v3(price INTEGER);
INSERT INTO main."prices_v3" (price) VALUES (4);
CREATE TABLE shops(id INTEGER, town VARCHAR);
INSERT INTO main."shops" (id, town) VALUES (1, 'Leeds'), (2, 'York'), (3, 'Hull');
CREATE TABLE main_history.shop_history(id INTEGER, town VARCHAR, dbt_scd_id VARCHAR, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP);
INSERT INTO main_history."shop_history" (id, town) VALUES (1, 'Leeds'), (2, 'York'), (3, 'Hull');
CREATE TABLE raw.orders(id INTEGER, shop_id INTEGER, cents INTEGER, status VARCHAR);
INSERT INTO raw."orders" (id, shop_id, cents, status) VALUES (1, 1, 450, 'paid'), (2, 1, 1200, 'paid'), (3, 2, 300, 'refunded'), (4, 2, 800, 'paid'), (5, 1, 9900, 'test');
CREATE VIEW flours AS SELECT 'rye' AS flour;
CREATE VIEW main_staging.stg_orders AS SELECT id, shop_id, (cents / 100) AS amount, status FROM raw.orders WHERE (status != 'test');
