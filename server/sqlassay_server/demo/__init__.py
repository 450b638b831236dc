"""A sample product that needs no key and no network: a web shop, its cases and some answers."""
