snapshots:
  - name: shop_history
    relation: ref('shops')
    config: {schema: history, unique_key: id, strategy: check, check_cols: all}
