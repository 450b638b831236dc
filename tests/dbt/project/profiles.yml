bakery:
  target: dev
  outputs:
    dev: {type: duckdb, path: bakery.duckdb}
