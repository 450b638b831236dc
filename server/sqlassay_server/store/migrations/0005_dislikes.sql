-- Every query that a user disliked, drafted or not, so that no later source makes it expected.
CREATE TABLE disliked_queries (
    product TEXT NOT NULL REFERENCES products ON DELETE CASCADE,
    sql TEXT NOT NULL,
    UNIQUE (product, sql)
);
