"""A product's dbt project: its manifest, its relations in a database, and SQL that names them."""
