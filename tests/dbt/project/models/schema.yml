sources:
  - name: till
    schema: raw
    tables:
      - name: sales
        identifier: orders
        description: Every sale as the till sent it, test sales included.
        columns:
          - {name: cents, description: The price in euro cents.}
models:
  - name: orders
    description: |
      One row for each order.
      Test sales are left out.
    config:
      persist_docs: {relation: true}
    columns:
      - {name: AMOUNT, description: "In euros, with tax."}
      - {name: dropped, description: No longer there.}
  - name: prices
    latest_version: 2
    versions: [{v: 1}, {v: 2}, {v: 3}]
