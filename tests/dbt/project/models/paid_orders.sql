{{ config(materialized='ephemeral') }}
select * from {{ ref('orders') }} where status = 'paid' -- refunds are no revenue
