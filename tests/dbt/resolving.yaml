# On the bakery's build. Each resolves to `as`, gives the one value `gives`, or is `refused`.
- {sql: "select count(*) from {{ ref('orders') }}", as: select count(*) from orders, gives: 4}
- {sql: 'select count(*) from{{-ref("orders")-}}o', as: select count(*) from orders o, gives: 4}
- {sql: "select count(*) from {{\n  ref ( 'bakery', 'orders', )\n}}", gives: 4}
- {sql: "select max({{ ref('orders') }}.id) from {{ ref('orders') }}", gives: 4}
- {sql: "select count(*) from {{ source('till', 'sales') }}", as: select count(*) from raw.orders, gives: 5}
- {sql: "from {{ ref('stg_orders') }} select count(*)", as: from main_staging.stg_orders select count(*), gives: 4}
- {sql: "select count(*) from {{ ref('shops') }}", gives: 3}
- {sql: "select count(*) from {{ ref('shop_history') }}", gives: 3}
- {sql: "select sum(revenue) from {{ ref('shop_revenue') }}", as: select sum(revenue) from "Revenue by shop", gives: 20}
- {sql: "select flour from {{ ref('flours') }}", gives: rye}
- {sql: "select flour from {{ ref('extras', 'flours') }}", gives: rye}
- {sql: "select price from {{ ref('prices') }}", gives: 3}
- {sql: "select price from {{ ref('prices', v=1) }}", gives: 2}
- {sql: "select price from {{ ref('bakery', 'prices', version='3') }}", gives: 4}

- {sql: "{{ config(tags=['a']) }}\nselect price from {{ ref('prices') }}", as: select price from prices_v2, gives: 3}
- {sql: "{{ config(meta={'a': {'b': 1}}, post_hook='analyze {{ this }}') }} from {{ ref('flours') }}", gives: rye}

# A CTE may have the model's name.
- {sql: "with orders as (select * from {{ ref('orders') }}) select count(*) from orders", gives: 4}
- {sql: "with \"Orders\"(a) as (select 1) select count(*) from {{ ref('orders') }}", gives: 4}

# Ephemeral models
- {sql: "select count(*) from {{ ref('paid_orders') }};", gives: 3}
- {sql: "-- Both\nselect count(*) from {{ ref('paid_orders') }} p join {{ ref('large_orders') }} using (id)", gives: 2}
- {sql: "select count(*) from {{ ref('paid_orders') }} a, {{ ref('paid_orders') }} b", gives: 9}
- {sql: "with orders as (select * from {{ ref('large_orders') }}) select count(*) from orders", gives: 2}
- {sql: "with recursive n(i) as (select 1 union all select i + 1 from n where i < 2) select count(*) from n, {{ ref('paid_orders') }}", gives: 6}

# Text stays text.
- {sql: "select '{{ ref(''nope'') }}' from {{ ref('flours') }}", gives: "{{ ref('nope') }}"}
- {sql: "select $${% if %}$$ as \"{{ x }}\" -- {{ ref('nope') }}\n/* {# */", gives: "{% if %}"}
- {sql: "{# It's a count; no more #}\nselect count(*) from {{ ref('orders') }}", as: select count(*) from orders, gives: 4}
- {sql: "select {'a': {'b': 7}}.a.b", gives: 7}

- {sql: "from {{ ref('order') }}", refused: "no model, seed or snapshot `order`. Did you mean ref('orders')?"}
- {sql: "from {{ ref('sales') }}", refused: "Did you mean source('till', 'sales')?"}
- {sql: "from {{ source('til', 'sale') }}", refused: "no source `til.sale`. Did you mean source('till', 'sales')?"}
- {sql: "from {{ ref('zzz') }}", refused: "If it is new, run `dbt parse`."}
- {sql: "from {{ ref('old_orders') }}", refused: "`old_orders` is disabled"}
- {sql: "from {{ ref('extras', 'orders') }}", refused: "not in the dbt package `extras`, but in bakery"}
- {sql: "from {{ ref('prices', v=4) }}", refused: "no version 4. It has 1, 2, 3."}
- {sql: "from {{ ref('orders', v=1) }}", refused: "no version 1. It has none."}
- {sql: "select {{ 7 * 7 }}", refused: "`{{ 7 * 7 }}` is Jinja that sqlassay does not run"}
- {sql: "select {{ var('day') }}", refused: does not run}
- {sql: "{% set a = 1 %} select 1", refused: does not run}
- {sql: "from {{ ref('ord' ~ 'ers') }}", refused: does not run}
- {sql: "from {{ ref('orders').identifier }}", refused: does not run}
- {sql: "from {{ ref() }}", refused: does not run}
- {sql: "from {{ ref('orders', x=1) }}", refused: does not run}
- {sql: "from {{ source('till') }}", refused: does not run}
- {sql: "from {{ ref('orders) }}", refused: does not run}
- {sql: "select 1\nfrom {{ ref('orders')", refused: "The {{ on line 2 is never closed."}
