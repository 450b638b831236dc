"""The work that the backend gives its workers, and `Databases`, through which it does so."""
