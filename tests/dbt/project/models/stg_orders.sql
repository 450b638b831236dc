{{ config(materialized='view', schema='staging') }}
select id, shop_id, cents / 100 as amount, status from {{ source('till', 'sales') }} where status <> 'test'
