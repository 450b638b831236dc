-- A result's place in its conversation: the id of the first turn, and its own number from 1.
ALTER TABLE results ADD COLUMN conversation TEXT NOT NULL DEFAULT '';
ALTER TABLE results ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
CREATE INDEX results_in_conversations ON results (run, conversation, attempt) WHERE turn > 0;
-- It repeats what grade_json holds, so that scores read no JSON.
ALTER TABLE results ADD COLUMN asked_back INTEGER NOT NULL DEFAULT 0;
