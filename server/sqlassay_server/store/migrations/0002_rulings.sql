-- Both repeat what grade_json holds, so that scores and filters read no JSON.
ALTER TABLE results ADD COLUMN ruling TEXT;
ALTER TABLE results ADD COLUMN expected_finds_nothing INTEGER NOT NULL DEFAULT 0;
