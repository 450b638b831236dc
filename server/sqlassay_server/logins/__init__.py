"""The vendors' logins for machines, which their agents and their warehouses share."""
