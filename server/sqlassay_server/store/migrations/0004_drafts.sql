-- Apart from the cases, so that no run, export or hash can see one. An approved or rejected draft
-- stays, so that it is not drafted again.
CREATE TABLE drafts (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    product TEXT NOT NULL REFERENCES products ON DELETE CASCADE,
    id TEXT NOT NULL,
    etag TEXT NOT NULL,
    updated_at REAL NOT NULL,
    state TEXT NOT NULL,
    -- It repeats what draft_json holds, for the order of a listing.
    disliked INTEGER NOT NULL,
    draft_json TEXT NOT NULL,
    UNIQUE (product, id)
);

-- The first rows of a draft's query. They expire as comparisons do.
CREATE TABLE draft_rows (
    draft INTEGER PRIMARY KEY REFERENCES drafts ON DELETE CASCADE,
    executed_at REAL NOT NULL,
    side_json TEXT NOT NULL,
    arrow_ipc BLOB NOT NULL
);

-- Every query that a user disliked, drafted or not, so that no later source makes it expected.
CREATE TABLE disliked_queries (
    product TEXT NOT NULL REFERENCES products ON DELETE CASCADE,
    sql TEXT NOT NULL,
    UNIQUE (product, sql)
);
