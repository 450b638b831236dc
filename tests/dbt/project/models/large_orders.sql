{{ config(materialized='ephemeral') }}
select * from {{ ref('paid_orders') }} where amount > 5
