{{ config(alias='Revenue by shop') }}
select shop_id, sum(amount) as revenue, count(*) as large from {{ ref('large_orders') }} group by 1
