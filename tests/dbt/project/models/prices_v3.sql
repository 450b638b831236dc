select 4 as price
